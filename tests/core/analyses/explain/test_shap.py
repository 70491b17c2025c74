import json

import numpy as np
import pandas as pd
import pytest
import shap

from core.analyses import BY_NAME
from core.analyses.explain.focus import inputs_of
from core.analyses.explain.inputs import Inputs
from core.analyses.explain.shap.exhaustive import Corners, Kernel
from core.analyses.explain.shap.game import Game
from core.analyses.explain.shap.sampled import SampledOrders
from core.analyses.explain.shap.separable import Separable
from core.analyses.explain.shap.values import attribute, best_route
from core.commands.cli import run
from core.project import open_project, save_project
from core.results import InputError, Progress
from core.spec.families import FAMILIES
from tests.core import kit
from tests.core.models.families import EXTENDED, MODES

TRAITS = 'person = "id"\ntraits = ["income", "female"]'
NEST = '[nests.bc]\nmembers = ["b", "c"]\nlambda = 0.6'


def found(analysis, study, progress=None, **settings):
    return BY_NAME[analysis].run(study, "m", BY_NAME[analysis].parse(settings), progress or Progress())


def frame_of(finding, table):
    return pd.DataFrame(finding.tables[table].records())


def fitted(frame, *arguments, **keywords):
    return kit.estimated(kit.study_of(frame, kit.model_text(*arguments, **keywords)))


def learned(frame, family, learning="members = 2"):
    return fitted(frame, TRAITS, tables=f'[model]\nfamily = "{family}"\n[learning]\nepochs = 3\nwidth = 8\n{learning}')


def assert_adds_up(finding):
    totals = frame_of(finding, "totals").set_index(["row", "alternative"])
    sums = frame_of(finding, "values").groupby(["row", "alternative"]).value.sum()
    assert np.abs(totals.base + sums - totals.probability).max(skipna=False) < 1e-9


def assert_matches_shap(study, size=12):
    """shap predicts through a table of its own, so nothing of ours perturbs the data."""
    finding, inputs, model = (
        found("shap", study, rows=4, background=size),
        inputs_of(study, "m"),
        study.results["m"].model,
    )
    values, frame = frame_of(finding, "values"), study.survey.frame
    for row, own in values.groupby("row"):

        def predict(matrix, row=row):
            copies = frame.iloc[[row - 1] * len(matrix)].copy()
            for each, column in zip(inputs, matrix.T, strict=True):
                copies[each.key] = np.array(each.labels)[column.astype(int)] if each.labels else column
            return model.probabilities(type(study)(kit.survey_of(copies), study.setup).choices()).T

        explainer = shap.KernelExplainer(predict, inputs.background(size).values.T)
        expected = explainer.shap_values(inputs.values(study.choices())[:, row - 1], l1_reg=0, silent=True)
        assert own.value.to_numpy().reshape(3, -1) == pytest.approx(expected.T, abs=1e-6)
    assert_adds_up(finding)


@pytest.fixture(scope="module")
def survey():
    frame = kit.logit_survey(100)
    frame.loc[frame.av_c == 0, ["time_c", "cost_c"]] = 0  # placeholders
    return frame.assign(purpose=np.resize(["work", "shop", "work", "school", "shop"], len(frame)), w=1 + frame.id % 4)


@pytest.fixture(scope="module")
def logit(survey):
    return fitted(survey)


def test_utilities_of_a_linear_logit_have_a_closed_form(survey):
    study = fitted(survey, 'weight = "w"')
    b, values = (
        kit.values(study.results["m"].model),
        frame_of(found("shap", study, scale="utility", background=200), "values"),
    )
    for mode, other in (("a", "b"), ("b", "a")):
        for kind in ("time", "cost"):
            column = survey[f"{kind}_{mode}"]
            own = values[values.variable == column.name].set_index("alternative").value
            expected = b[f"b_{kind}"] * (column - np.average(column, weights=survey.w))
            assert own[mode].to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-10)
            assert np.abs(own[other]).max() < 1e-12


def test_a_logit_matches_shap_with_derived_columns_and_categories(survey):
    extra = {"b": '+ b_work * (purpose == "work") + b_burden * burden', "c": "+ b_rich * (income > 3) * time"}
    tables = '[variables]\nburden = "log(cost_b / income)"'
    assert_matches_shap(fitted(survey, extra=extra, tables=tables, b_work="", b_burden="", b_rich=""))


CROSSED = (
    "[nests.ab]\nmembers = { a = 1, b = 0.3 }\nlambda = 0.5\n[nests.bc]\nmembers = { b = 0.7, c = 1 }\nlambda = 0.8"
)
NETWORK = NEST + '\n[nests.top]\nmembers = ["a", "bc"]\nlambda = 0.9'
CLASSES = '[classes.x]\nmembership = "g + g_income * income * female"\n[classes.y]'
BY_CLASS = {"g": "fixed = -0.3", "g_income": "fixed = 0.4", "asc_b": "by_class = true"}
NORMAL = {"b_time": 'distribution = "normal", shift = "s * income"', "b_time_sd": "fixed = 0.7", "s": ""}
WILD = {"b_cost": 'distribution = "negative_lognormal"', "b_cost_sd": "fixed = 3"}  # its exponentials underflow
DRAWS = "\n[model]\ndraws = 16\n"


@pytest.mark.parametrize(
    "tables, declared",
    [
        (NEST, {}),
        (CROSSED, {}),
        (NETWORK, {}),
        (DRAWS, NORMAL),
        (DRAWS, WILD),
        (NEST + DRAWS, NORMAL),
        (CLASSES, BY_CLASS),
        (f"{CLASSES}\n{NEST}{DRAWS}", BY_CLASS | NORMAL),
    ],
)
def test_every_logit_family_takes_the_fast_route_and_matches_shap(survey, tables, declared):
    study = fitted(survey, 'person = "id"', tables=tables, **declared)
    model, inputs, data = study.results["m"].model, inputs_of(study, "m"), study.choices()
    rows = data.take(np.concatenate([np.flatnonzero(data.available[2] == has)[:2] for has in (False, True)]))
    route, background = best_route(model, inputs, 5, "probability", Progress()), inputs.background(5)
    assert isinstance(route, Separable)
    for row, values in enumerate(attribute(route, rows, background).values):

        def predict(matrix, row=row):
            return model.probabilities(inputs.build(rows, matrix.T.copy(), np.full(len(matrix), row))).T

        explainer = shap.KernelExplainer(predict, background.values.T)
        assert pytest.approx(explainer.shap_values(inputs.values(rows)[:, row], l1_reg=0), abs=1e-10) == values.T


@pytest.mark.parametrize(
    "nests",
    [
        "",
        '[nests.n]\nmembers = ["c", "e"]\nlambda = 0.1',  # sometimes empty
        '[nests.n]\nmembers = ["a", "e"]\nlambda = 0.01',  # its powers underflow
    ],
)
def test_five_alternatives_in_any_nests_match_the_general_route(nests):
    modes = (*MODES, "e")
    frame = kit.logit_survey(100, modes=modes).assign(av_e=lambda f: f.av_c | (f.choice == "e"))
    study = fitted(frame, term="b_time * time", tables=nests, modes=modes, b_cost=None, b_time="fixed = -3")
    model, inputs = study.results["m"].model, inputs_of(study, "m")
    route, rows = best_route(model, inputs, 9, "probability", Progress()), study.choices().take(slice(12))
    fast, general = (attribute(each, rows, inputs.background(9)).sums for each in (route, Kernel(route.game)))
    assert isinstance(route, Separable) and not rows.available[4].all() and fast == pytest.approx(general, abs=1e-12)


@pytest.mark.parametrize("family", EXTENDED)
def test_a_model_with_a_term_of_its_own_takes_the_fast_route(family):
    frame = kit.logit_survey(100, modes=MODES)
    frame = frame.assign(cost_a=frame.cost_a + frame.income, time_b=frame.time_b.round(), cost_b=frame.cost_b.round())
    study = kit.estimated(kit.study_of(frame, EXTENDED[family]))
    model, inputs = study.results["m"].model, inputs_of(study, "m")
    route, rows = best_route(model, inputs, 3, "probability", Progress()), study.choices().take(slice(12))
    fast, general = (attribute(each, rows, inputs.background(3)).sums for each in (route, Kernel(route.game)))
    assert isinstance(route, Separable) and fast == pytest.approx(general, abs=1e-12)
    assert fast[:, 0].sum(axis=-1) == pytest.approx(model.probabilities(rows).T, abs=1e-12)


def test_a_probit_goes_through_shap(survey):
    study = fitted(survey, tables='[model]\nfamily = "probit"\ndraws = 16')
    assert isinstance(best_route(study.results["m"].model, inputs_of(study, "m"), 2, "probability", Progress()), Kernel)
    assert_matches_shap(study, 2)


@pytest.mark.parametrize("family, learning", [("asu_dnn", 'preset = "paper"'), ("asu_dnn", ""), ("f_dnn", "")])
def test_networks_match_shap(survey, family, learning):
    assert_matches_shap(learned(survey, family, learning), 5)


@pytest.mark.parametrize("family", [name for name, each in FAMILIES.items() if each.learned])
def test_every_learned_family_is_explained(survey, family):
    study = learned(survey, family)
    model, inputs = study.results["m"].model, inputs_of(study, "m")
    assert_adds_up(found("shap", study, rows=6, background=3))
    route, given = (
        best_route(model, inputs, 3, "probability", Progress()),
        (study.choices().take(slice(6)), inputs.background(3)),
    )
    assert isinstance(route, Separable) == FAMILIES[family].takes_zones
    assert isinstance(route, Corners) == (family in ("f_dnn", "skip_nn", "tree", "boosted_trees"))
    assert attribute(route, *given).sums == pytest.approx(attribute(Kernel(route.game), *given).sums, abs=1e-12)
    assert 0 <= found("theory", study, rows=6, background=3).tables["theory"].rows[0][1] <= 1


@pytest.mark.parametrize("family", ["skip_nn", "tree", "boosted_trees"])
@pytest.mark.parametrize("traits, route", [("purpose", Corners), ("burden", Kernel)])
def test_mixtures_follow_from_corners_unless_a_feature_is_made_of_two_inputs(family, traits, route):
    frame = kit.logit_survey(600).assign(purpose=lambda frame: np.array(["work", "shop", "school"])[frame.id % 3])
    frame.loc[::2, "purpose"] = "work"
    tables = (
        f'[variables]\nburden = "time_a / income"\n[model]\nfamily = "{family}"\n[learning]\nepochs = 12\nmembers = 2'
    )
    study = fitted(frame, f'traits = ["{traits}"]', tables=tables)
    assert type(best_route(study.results["m"].model, inputs_of(study, "m"), 4, "probability", Progress())) is route
    assert_matches_shap(study, 4)


def test_the_published_network_takes_eight_predictions_for_256_subsets(survey):
    study = learned(survey, "asu_dnn", 'preset = "paper"')
    assert best_route(study.results["m"].model, inputs_of(study, "m"), 9, "probability", Progress()).predictions == 8


def test_long_data_gives_what_wide_data_does(survey):
    full = survey[survey.av_c == 1]
    wide, long = (
        frame_of(found("shap", study, background=500), "values")
        for study in (fitted(full), fitted(kit.as_long(full), long=True))
    )
    assert list(long.variable[:6]) == ["time[a]", "cost[a]", "time[b]", "cost[b]", "time[c]", "cost[c]"]
    assert list(long.row) == list(3 * wide.row - 2)
    assert long.value.to_numpy() == pytest.approx(wide.value.to_numpy(), abs=1e-7)


@pytest.mark.parametrize("long", [False, True])
def test_a_missing_alternative_gets_nothing_and_gives_no_placeholder(survey, long):
    study = fitted(kit.as_long(survey), long=True) if long else fitted(survey)
    finding = found("shap", study, background=200)
    values = frame_of(finding, "values").value.to_numpy().reshape(len(survey), 3, 6)[survey.av_c == 0]
    assert not values[:, 2].any() and not values[:, :, 4:].any() and values[:, :2, :4].all()
    assert set(inputs_of(study, "m").background(200).values[4]) == set(survey.time_c[survey.av_c == 1])
    totals = frame_of(finding, "totals")
    assert totals[totals.alternative == "a"].base.round(12).nunique() == 2  # one for each choice set
    assert "200 training rows" in finding.method
    assert_adds_up(finding)


def test_a_column_that_never_varies_gets_exactly_nothing(survey):
    values = frame_of(found("shap", fitted(survey.assign(cost_a=0.3))), "values")
    assert not values.value[values.variable == "cost_a"].any()


def test_the_background_is_drawn_by_weight(survey):
    study = fitted(survey.assign(w=np.where(survey.time_a > 2, 9, 1)), 'weight = "w"')
    background, heavy = inputs_of(study, "m").background(100), (survey.time_a > 2).mean()
    assert background.weights @ (background.values[0] > 2) == pytest.approx(9 * heavy / (1 + 8 * heavy), abs=0.07)


def test_blanks_are_filled_only_where_the_model_skips_them(survey):
    frame = survey.assign(fee=np.where(survey.female == 1, np.nan, survey.income))
    for term, stays in (("(female == 0) * fee", False), ("where(missing(fee), 9, fee)", True)):
        study = fitted(frame, extra={"b": f"+ b_fee * {term}"}, b_fee="")
        inputs = Inputs(study.results["m"].model, study.choices(), study.setup)
        assert np.isnan(inputs.values(study.choices())).any() == stays
        assert_adds_up(found("shap", study, rows=20))


def test_sampled_values_are_as_far_from_exact_as_their_errors_say(logit):
    inputs, rows = inputs_of(logit, "m"), logit.choices().take(np.flatnonzero(logit.choices().available[2])[:40])
    route = best_route(logit.results["m"].model, inputs, 100, "probability", Progress())
    exact, sampled = (attribute(each, rows, inputs.background(100)) for each in (route, SampledOrders(route.game, 2)))
    assert 0.7 < ((sampled.values - exact.values) / sampled.errors).std() < 1.4
    assert sampled.errors.max() < 0.02
    assert sampled.sums.sum(axis=-1) == pytest.approx(exact.sums.sum(axis=-1), abs=1e-12)


@pytest.mark.parametrize("scale", ["probability", "utility"])
@pytest.mark.parametrize("term, adds_up", [("b_cost * log(cost)", True), ("b_cost * cost / income", False)])
def test_sampled_mixtures_follow_from_corners_where_the_inputs_add_up(survey, term, adds_up, scale):
    study = fitted(survey, term=f"b_time * time + {term}", extra={"b": '+ b_work * (purpose == "work")'}, b_work="")
    inputs, rows = inputs_of(study, "m"), study.choices().take(slice(20))
    quick, whole = (Game(study.results["m"].model, inputs, scale == "utility", Progress()) for _ in range(2))
    vars(whole)["adds_up"] = False
    one, other = (attribute(SampledOrders(game, 2), rows, inputs.background(4)).sums for game in (quick, whole))
    assert quick.adds_up == adds_up and one == pytest.approx(other, abs=1e-12)


def test_a_small_background_is_as_typical_as_a_far_larger_random_one():
    study = fitted(kit.logit_survey(1000).assign(w=lambda f: 1 + 3 * (f.time_a > 2)), 'weight = "w"')
    inputs = inputs_of(study, "m")
    whole, small = inputs.background(2000), inputs.background(20)
    gaps = small.values @ small.weights - whole.values @ whole.weights
    assert np.abs(gaps).max() < 1.1 / np.sqrt(100)  # each input's spread is 1.1
    assert small.values[1:].std(axis=1).mean() == pytest.approx(1.1, abs=0.1)  # and they do not huddle at the mean


@pytest.mark.parametrize("zones, explained", [(12, 12), (24, 6)])
def test_many_alternatives_are_sampled_and_add_up(zones, explained):
    modes = tuple(f"z{number}" for number in range(zones))
    constants = {f"asc_{mode}": "fixed = 0" for mode in modes[1:]}
    study = fitted(kit.as_long(kit.logit_survey(60, modes=modes), modes), modes=modes, long=True, **constants)
    finding = found("shap", study, rows=5, background=10)
    values = frame_of(finding, "values")
    assert (values.alternative.nunique(), values.variable.nunique()) == (explained, 2 * explained)
    assert values.std_err.max() > 0 and "standard error" in finding.method
    assert finding.charts[0].y.categories[-1] == "9 other" or zones == 24
    assert_adds_up(finding)
    assert found("shap_row", study, background=10).charts and found("theory", study, rows=5, background=10).charts


@pytest.mark.parametrize("family", ["logit", "asu_dnn", "tastenet"])
@pytest.mark.parametrize("scale", ["probability", "utility"])
def test_zones_that_are_not_explained_count_through_their_logsum(family, scale):
    modes = ("c", *(f"z{number}" for number in range(23)))  # c is not always there
    tables = (
        f'[alternatives."*"]\nutility = "b_time * time + b_cost * cost / income + asc_c"\n[model]\nfamily = "{family}"'
    )
    tables += "\n[learning]\nepochs = 2\nwidth = 4\nmembers = 2"
    text = kit.model_text('traits = ["income"]', tables=tables, modes=("z3",), long=True, asc_c="")
    text = text.replace("utility =", 'attributes = { time = "time", cost = "cost" }\nutility =')
    study = kit.estimated(kit.study_of(kit.as_long(kit.logit_survey(60, modes=modes), modes), text))
    inputs, rows = inputs_of(study, "m", [0, 5, 9, 23]), study.choices().take(slice(8))
    quick, whole = (Game(study.results["m"].model, inputs, scale == "utility", Progress()) for _ in range(2))
    vars(whole)["zones"] = None
    one, other = (attribute(SampledOrders(game, 2), rows, inputs.background(4)).sums for game in (quick, whole))
    assert quick.zones and one == pytest.approx(other, abs=1e-10)


def test_the_ranking_has_a_range_across_members_and_retrainings(survey):
    for learning, settings in (("members = 3", {}), ("members = 1", {"retrainings": 2})):
        finding = found("shap", learned(survey, "asu_dnn", learning), rows=20, background=5, **settings)
        ranking = frame_of(finding, "importance")
        assert (ranking.low < ranking.high).all() and (ranking.best_rank <= ranking.worst_rank).all()
        assert " of 3 " in finding.summary


def test_the_waterfall_and_dependence_plot_show_the_same_values(logit, survey):
    values = frame_of(found("shap", logit), "values").query("alternative == 'b'")
    waterfall = found("shap_row", logit, row=7, alternative="b")
    expected = values[values.row == 7].set_index("variable").value.to_dict()
    assert frame_of(waterfall, "contributions").set_index("variable").value.to_dict() == pytest.approx(expected)
    probability = logit.results["m"].model.probabilities(logit.choices())[1, 6]
    assert waterfall.charts[0].marks[1].at == pytest.approx(probability)
    dots = found("shap_dependence", logit, variable="time_b").charts[0].marks[-1]
    assert dots.x == tuple(survey.time_b) and dots.y == tuple(values[values.variable == "time_b"].value)
    assert dots.rows == tuple(range(1, 201))


def test_a_slow_explanation_shows_a_rough_one_first(survey):
    study, steps = fitted(survey, b_time='distribution = "normal"', tables="[model]\ndraws = 20"), []

    def listen(step):
        steps.append(step)
        if step.rough:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        found("shap", study, Progress(listen))
    assert_adds_up(steps[-1].rough)
    with pytest.raises(InputError, match="no single utility"):
        found("shap", study, scale="utility")


def test_mistakes_are_named(logit, survey):
    lacking = int(np.flatnonzero(survey.av_c == 0)[0]) + 1
    for analysis, settings, message in (
        ("shap_row", {"row": 999}, "Row 999 is not among"),
        ("lime", {"row": lacking, "alternative": "c"}, "c is not available"),
        ("shap", {"alternative": "bus"}, "bus is not an alternative"),
        ("shap_dependence", {"variable": "time"}, "no input of the model called time"),
    ):
        with pytest.raises(InputError, match=message):
            found(analysis, logit, **settings)
    study = fitted(survey.assign(door=survey.time_a + survey.cost_b), extra={"a": "+ b * log(door - time)"}, b="")
    with pytest.raises(InputError, match="some mixtures"):
        found("shap", study, rows=5)


def test_the_command_line_gives_the_fixed_tables(survey, tmp_path, capsys):
    survey.to_csv(tmp_path / "s.csv", index=False)
    (tmp_path / "m.toml").write_text(kit.model_text('file = "s.csv"'))
    assert (
        run(["analyse", "shap", str(tmp_path / "m.toml"), "--set", "rows=3", "--set", "background=150", "--json"]) == 0
    )
    tables = json.loads(capsys.readouterr().out)["tables"]
    assert list(tables["values"][0]) == ["row", "alternative", "variable", "value"] and len(tables["values"]) == 54
    assert list(tables["totals"][0]) == ["row", "alternative", "base", "probability"] and len(tables["totals"]) == 9


def test_findings_are_saved_in_the_project(logit, tmp_path):
    study = logit
    for name in ("shap", "shap_row", "shap_dependence", "lime", "theory"):
        study = study.with_finding("m", name, found(name, logit))
    save_project(study, tmp_path / "p.whichway")
    assert repr(open_project(tmp_path / "p.whichway").results["m"].findings) == repr(study.results["m"].findings)


def test_lime_is_the_same_whatever_came_before(logit):
    first = found("lime", logit, row=7, samples=500)
    other = found("lime", logit, row=8, samples=500)
    assert found("lime", logit, row=7, samples=500).parts == first.parts != other.parts


def test_lime_finds_the_mean_difference_that_each_condition_makes(survey):
    """The inputs are drawn independently, so in a nearly linear logit a weight has a closed form."""
    fixed = {name: f"fixed = {value}" for name, value in (("b_time", -0.05), ("b_work", 0.1), ("b_cost", 0))}
    study = fitted(survey, extra={"a": '+ b_work * (purpose == "work")'}, **fixed)
    row = survey.query("av_c == 0 and purpose == 'work'").time_a.idxmax()
    finding = found("lime", study, row=row + 1, alternative="a")
    weights, (fit,) = frame_of(finding, "weights").set_index("variable"), finding.tables["fit"].records()
    slope, top = fit["probability"] * (1 - fit["probability"]), survey.time_a > survey.time_a.quantile(0.75)
    gap = survey.time_a[top].mean() - survey.time_a[~top].mean()
    assert weights.weight["time_a"] == pytest.approx(-0.05 * gap * slope, rel=0.1)
    assert weights.weight["purpose"] == pytest.approx(0.1 * slope, rel=0.1)
    assert weights.condition["purpose"] == "purpose = work" and "time_c" not in weights.index
    assert float(weights.condition["time_a"].removeprefix("time (a) over ")) == pytest.approx(
        survey.time_a[top].min(), abs=0.05
    )
    assert fit["probability"] == pytest.approx(study.results["m"].model.probabilities(study.choices())[0, row])


def test_the_theory_check_passes_a_sound_logit(logit):
    own, *wrong = frame_of(found("theory", logit), "theory").share
    values = frame_of(found("shap", logit), "values")
    is_own = values.variable.str[-1] == values.alternative
    assert own == pytest.approx(values.value[is_own].abs().sum() / values.value.abs().sum())
    assert wrong == [0, 0, 0]


def test_the_theory_check_counts_those_who_like_to_pay(survey):
    frame = survey.assign(av_c=1, time_c=survey.time_c + 1, cost_c=survey.cost_c + 1)
    fixed = {"b_cost": "fixed = 0.1", "b_time": "fixed = -1"}
    study = fitted(frame, TRAITS + '\nweight = "w"', "b_time * time + b_cost * cost * (2 * female - 1)", **fixed)
    women = np.average(frame.female, weights=frame.w)
    assert list(frame_of(found("theory", study), "theory").share[1:]) == pytest.approx([women, women / 2, women])
    labelled = study.with_setup(study.setup.with_note("cost_a", label="Fare").with_note("cost_b", label="Fare"))
    assert "Look first at Fare" in found("theory", labelled).summary


def test_the_letter_of_alternative_c_does_not_make_its_columns_costs(survey):
    study = fitted(survey.assign(seats_c=survey.income), extra={"c": "+ b_seats * seats_c"}, b_seats="fixed = 0.2")
    signs = frame_of(found("theory", study), "signs").set_index("variable")
    assert "seats_c" not in signs.index and signs.negative["time_c"] == 0


def test_a_slow_model_gives_up_background_rows_before_explained_ones(survey, monkeypatch):
    study = fitted(survey)
    route = best_route(study.results["m"].model, inputs_of(study, "m"), 100, "probability", Progress())
    monkeypatch.setattr("core.analyses.explain.shap.values._BUDGET", route.work * 200 * 30.1)
    whole = found("shap", study)
    assert "all 200 situations" in whole.method and "of 30 training rows" in whole.method
    assert "of 30 training rows" in found("shap_row", study).method
    assert "a random 180 of" in found("shap", study, background=100).method


@pytest.mark.parametrize("zones", [3, 24])
def test_a_network_gives_repeated_situations_the_scores_that_each_has_alone(zones):
    modes = ("c", *(f"z{number}" for number in range(zones - 1)))  # c is not always there
    frame = kit.as_long(kit.logit_survey(60, modes=modes), modes)
    frame = frame.assign(
        job=np.array(["none", "part", "full"])[frame.id % 3], seat=np.resize(list("xyyxy"), len(frame))
    )
    tables = '[model]\nfamily = "asu_dnn"\n[learning]\nepochs = 2\nwidth = 6\nmembers = 3\n[alternatives."*"]\n'
    tables += 'attributes = { time = "time", cost = "cost / income", seat = "seat" }'
    study = kit.estimated(
        kit.study_of(
            frame,
            kit.model_text('traits = ["income", "job"]', tables=tables, modes=(), long=True, b_time=None, b_cost=None),
        )
    )
    model, data = study.results["m"].model, study.choices()
    copies = np.random.default_rng(0).integers(len(data), size=3000)
    assert model.predictor.repeated_scores(model.encoder(), data.take(copies)) is not None
    assert model.member_scores(data.take(copies)) == pytest.approx(model.member_scores(data)[..., copies], abs=1e-12)
