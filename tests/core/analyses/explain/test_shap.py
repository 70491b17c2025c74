"""What the SHAP findings say."""

import json

import numpy as np
import pytest

from core.analyses import BY_NAME
from core.analyses.explain.focus import inputs_of
from core.analyses.explain.inputs import Inputs
from core.commands import cli
from core.project import open_project, save_project
from core.results import InputError, Progress
from tests.core import kit
from tests.core.analyses.explain.kit import (
    assert_adds_up,
    fitted,
    frame_of,
    learned,
)
from tests.core.analyses.kit import run


def test_utilities_of_a_linear_logit_have_a_closed_form(survey):
    study = fitted(survey, 'weight = "w"')
    b, values = (
        kit.values(study.results["m"].model),
        frame_of(run("shap", study, scale="utility", background=200), "values"),
    )
    for mode, other in (("a", "b"), ("b", "a")):
        for kind in ("time", "cost"):
            column = survey[f"{kind}_{mode}"]
            own = values[values.variable == column.name].set_index("alternative").value
            expected = b[f"b_{kind}"] * (column - np.average(column, weights=survey.w))
            assert own[mode].to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-10)
            assert np.abs(own[other]).max() < 1e-12


def test_long_data_gives_what_wide_data_does(survey):
    full = survey[survey.av_c == 1]
    wide, long = (
        frame_of(run("shap", study, background=500), "values")
        for study in (fitted(full), fitted(kit.as_long(full), long=True))
    )
    assert list(long.variable[:6]) == ["time[a]", "cost[a]", "time[b]", "cost[b]", "time[c]", "cost[c]"]
    assert list(long.row) == list(3 * wide.row - 2)
    assert long.value.to_numpy() == pytest.approx(wide.value.to_numpy(), abs=1e-7)


@pytest.mark.parametrize("long", [False, True])
def test_a_missing_alternative_gets_nothing_and_gives_no_placeholder(survey, long):
    study = fitted(kit.as_long(survey), long=True) if long else fitted(survey)
    finding = run("shap", study, background=200)
    values = frame_of(finding, "values").value.to_numpy().reshape(len(survey), 3, 6)[survey.av_c == 0]
    assert not values[:, 2].any() and not values[:, :, 4:].any() and values[:, :2, :4].all()
    assert set(inputs_of(study, "m").background(200).values[4]) == set(survey.time_c[survey.av_c == 1])
    totals = frame_of(finding, "totals")
    assert totals[totals.alternative == "a"].base.round(12).nunique() == 2  # one for each choice set
    assert "200 training rows" in finding.method
    assert_adds_up(finding)


def test_a_column_that_never_varies_gets_exactly_nothing(survey):
    values = frame_of(run("shap", fitted(survey.assign(cost_a=0.3))), "values")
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
        assert_adds_up(run("shap", study, rows=20))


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
    finding = run("shap", study, rows=5, background=10)
    values = frame_of(finding, "values")
    assert (values.alternative.nunique(), values.variable.nunique()) == (explained, 2 * explained)
    assert values.std_err.max() > 0 and "standard error" in finding.method
    if zones == 12:
        ranked = values.assign(size=values.value.abs()).groupby("variable")["size"].sum().nlargest(24).to_numpy()
        bars = sum(np.array(each.values) for each in finding.charts[0].marks)
        assert finding.charts[0].y.categories[-1] == "9 other, on average"
        assert bars[-1] / bars[0] == pytest.approx(ranked[15:].mean() / ranked[0])
    assert_adds_up(finding)
    assert run("shap_row", study, background=10).charts and run("theory", study, rows=5, background=10).charts


def test_the_ranking_has_a_range_across_members_and_retrainings(survey):
    for learning, settings in (("members = 3", {}), ("members = 1", {"retrainings": 2})):
        finding = run("shap", learned(survey, "asu_dnn", learning), rows=20, background=5, **settings)
        ranking = frame_of(finding, "importance")
        assert (ranking.low < ranking.high).all() and (ranking.best_rank <= ranking.worst_rank).all()
        assert " of 3 " in finding.summary


def test_the_waterfall_and_dependence_plot_show_the_same_values(logit, survey):
    values = frame_of(run("shap", logit), "values").query("alternative == 'b'")
    waterfall = run("shap_row", logit, row=7, alternative="b")
    expected = values[values.row == 7].set_index("variable").value.to_dict()
    assert frame_of(waterfall, "contributions").set_index("variable").value.to_dict() == pytest.approx(expected)
    probability = logit.results["m"].model.probabilities(logit.choices())[1, 6]
    assert waterfall.charts[0].marks[1].at == pytest.approx(probability)
    dots = run("shap_dependence", logit, variable="time_b").charts[0].marks[-1]
    assert dots.x == tuple(survey.time_b) and dots.y == tuple(values[values.variable == "time_b"].value)
    assert dots.rows == tuple(range(1, 201))


def test_a_slow_explanation_shows_a_rough_one_first(survey):
    study, steps = fitted(survey, b_time='distribution = "normal"', tables="[model]\ndraws = 20"), []

    def listen(step):
        steps.append(step)
        if step.rough:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        BY_NAME["shap"].run(study, "m", None, Progress(listen))
    assert_adds_up(steps[-1].rough)
    with pytest.raises(InputError, match="no single utility"):
        run("shap", study, scale="utility")


def test_mistakes_are_named(logit, survey):
    lacking = int(np.flatnonzero(survey.av_c == 0)[0]) + 1
    for analysis, settings, message in (
        ("shap_row", {"row": 999}, "Row 999 is not among"),
        ("lime", {"row": lacking, "alternative": "c"}, "c is not available"),
        ("shap", {"alternative": "bus"}, "bus is not an alternative"),
        ("shap_dependence", {"variable": "time"}, "no input of the model called time"),
    ):
        with pytest.raises(InputError, match=message):
            run(analysis, logit, **settings)
    study = fitted(survey.assign(door=survey.time_a + survey.cost_b), extra={"a": "+ b * log(door - time)"}, b="")
    with pytest.raises(InputError, match="some mixtures"):
        run("shap", study, rows=5)


def test_the_command_line_gives_the_fixed_tables(survey, tmp_path, capsys):
    survey.to_csv(tmp_path / "s.csv", index=False)
    (tmp_path / "m.toml").write_text(kit.model_text('file = "s.csv"'))
    assert (
        cli.run(["analyse", "shap", str(tmp_path / "m.toml"), "--set", "rows=3", "--set", "background=150", "--json"])
        == 0
    )
    tables = json.loads(capsys.readouterr().out)["tables"]
    assert list(tables["values"][0]) == ["row", "alternative", "variable", "value"] and len(tables["values"]) == 54
    assert list(tables["totals"][0]) == ["row", "alternative", "base", "probability"] and len(tables["totals"]) == 9


def test_findings_are_saved_in_the_project(logit, tmp_path):
    study = logit
    for name in ("shap", "shap_row", "shap_dependence", "lime", "theory"):
        study = study.with_finding("m", name, run(name, logit))
    save_project(study, tmp_path / "p.whichway")
    assert repr(open_project(tmp_path / "p.whichway").results["m"].findings) == repr(study.results["m"].findings)
