import json

import numpy as np
import pytest

from core.commands import cli
from core.project import open_project, save_project
from core.results import Progress
from core.spec.file import parse_spec, spec_text
from core.study.doctor import diagnose
from tests.core import kit
from tests.core.analyses.kit import column, run
from tests.core.models import families
from tests.core.models.sparse.surveys import haystack, haystack_text

FRAME = kit.logit_survey(300).assign(job=lambda f: np.array(["clerk", "nurse", "pilot"])[f.id % 3])
NOISE = {"b": "+ inc_b * income", "c": "+ fem_c * female"}
JOBS = {m: f'+ nurse_{m} * (job == "nurse") + pilot_{m} * (job == "pilot")' for m in "bc"}
JOB_NAMES = dict.fromkeys(["nurse_b", "pilot_b", "nurse_c", "pilot_c"], "")


def text(data='person = "id"', lasso="", extra=NOISE, **declared):
    noise = {"inc_b": "", "fem_c": ""} if extra is NOISE else {}
    tables = f'[model]\nmethod = "lasso"\n[lasso]\n{lasso}'
    return kit.model_text(data, extra=extra, tables=tables, **noise | declared)


@pytest.mark.parametrize(("seed", "alternatives"), [(0, 2), (2, 3)])
def test_it_finds_5_true_variables_among_1000_in_300_rows(seed, alternatives):
    frame, true = haystack(seed, alternatives=alternatives)
    study = kit.study_of(frame, haystack_text(frame))
    assert diagnose(study, "m", Progress()) == ()
    rows = run("estimates", kit.estimated(study)).tables["parameters"].records()
    assert len(rows) == 1001
    assert {row["parameter"] for row in rows if row["estimate"]} == {"asc", *true}


def test_maximum_likelihood_on_too_many_terms_is_one_problem_that_the_lasso_repairs():
    frame, _ = haystack(0, 40, 60)
    study = kit.study_of(frame, haystack_text(frame).replace('"lasso"', '"likelihood"'))
    (problem,) = diagnose(study, "m", Progress())
    assert "40 choice situations can't settle 61 parameters" in problem.cause
    assert diagnose(study.repaired("m", problem.repairs[0]), "m", Progress()) == ()


def test_what_remains_is_the_ordinary_fit_and_its_table_says_how_it_was_chosen():
    study = kit.fitted(FRAME, text())
    model, plain = study.results["m"].model, kit.fit(FRAME, kit.model_text('person = "id"'))
    assert kit.values(model) == pytest.approx(kit.values(plain) | {"inc_b": 0, "fem_c": 0})
    assert model.estimates.robust_covariance == pytest.approx(plain.estimates.robust_covariance)
    assert model.inputs(study.choices()) == plain.inputs(study.choices())
    table = run("estimates", study).tables["parameters"]
    assert "selected on this data" in table.note
    assert [row[1].endswith("(dropped)") for row in table.rows] == [False] * 4 + [True] * 2
    outcomes = {row[0]: row[2] for row in run("selection", study).tables["selection"].rows}
    assert outcomes == {"b_time": "Kept", "b_cost": "Kept", "inc_b": "Dropped", "fem_c": "Dropped"}
    other = kit.fitted(FRAME, kit.model_text('person = "id"'))
    ours, theirs = (column(run("elasticities", each), "elasticities", "elasticity") for each in (study, other))
    assert ours == pytest.approx(theirs)


def test_units_origins_layout_and_the_order_of_rows_change_nothing():
    first = kit.fit(FRAME, text()).path
    changed = FRAME.assign(income=FRAME.income * 1000 + 1e6, **{f"time_{m}": FRAME[f"time_{m}"] / 60 for m in "abc"})
    for path in (kit.fit(changed[::-1], text()).path, kit.fit(kit.as_long(FRAME), text(long=True)).path):
        assert path.chosen == first.chosen and path.penalties == pytest.approx(first.penalties)
        assert path.values * path.spreads == pytest.approx(first.values * first.spreads, abs=1e-5)


def test_counts_are_repeated_rows_and_the_scale_of_survey_weights_is_nothing():
    frame = FRAME.assign(n=FRAME.id % 3)
    repeated = kit.fit(frame.loc[frame.index.repeat(frame.n)], text(""))
    counted = kit.fit(frame, text('weight = "n"\nweight_kind = "count"'))
    assert counted.path.losses == pytest.approx(repeated.path.losses)
    assert counted.path.errors == pytest.approx(repeated.path.errors, abs=1e-9)
    kit.assert_same_fit(counted, repeated)
    small, large = (kit.fit(frame, text(f'person = "id"\nweight = "n * {k}"')).path for k in (1, 1000))
    assert small.values == pytest.approx(large.values) and small.losses == pytest.approx(large.losses)


def test_exempt_terms_stay_and_constants_can_be_penalised():
    model = kit.fit(
        FRAME, text(lasso="penalty = 5", inc_b="exempt = true", asc_c="exempt = false", b_cost="upper = -0.1")
    )
    assert model.estimates.names == ("asc_b", "b_cost", "inc_b")


def test_with_nothing_left_it_predicts_equal_shares():
    study = kit.fitted(FRAME, text(lasso="penalty = 5", asc_b="exempt = false", asc_c="exempt = false"))
    fit = study.results["m"].model.fit
    assert fit.log_likelihood == pytest.approx(fit.null_log_likelihood)
    assert "kept none of the 6" in run("selection", study).summary
    assert not any(row["estimate"] for row in run("estimates", study).tables["parameters"].records())


def test_a_column_of_ones_for_one_alternative_is_a_constant():
    long = kit.as_long(FRAME).assign(is_b=lambda f: (f["mode"] == "b") * 1)
    shared = '[alternatives."*"]\nutility = \'asc_b * is_b + asc_c * (mode == "c") + b_time * time\''
    layout = '[data]\nsituation = ["id", "task"]\nalternative = "mode"\nchoice = "chosen"\n[model]\nmethod = "lasso"'
    model = kit.fit(long, f"{layout}\n{shared}\n[parameters]\nasc_b = {{}}\nasc_c = {{}}\nb_time = {{}}")
    assert model.path.names == ("b_time",)


@pytest.mark.parametrize(
    ("settings", "together"),
    [({}, list(JOB_NAMES)), ({"nurse_b": 'group = "g"', "b_time": 'group = "g"'}, ["nurse_b", "b_time"])],
)
def test_a_group_enters_as_one(settings, together):
    for kind, as_one in (("group", True), ("lasso", False)):
        path = kit.fit(FRAME, text(lasso=f'kind = "{kind}"', extra=JOBS, **JOB_NAMES | settings)).path
        entered = path.values[:, [path.names.index(name) for name in together]] != 0
        assert entered[-1].all() and (entered.all(axis=1) == entered.any(axis=1)).all() == as_one


def test_a_copy_of_a_kept_term_and_a_term_without_effect_are_dropped_with_a_reason():
    term = "b_time * time + b_cost * cost + b_hours * time / 60 + b_income * income"
    model = kit.fit(FRAME, text(lasso='kind = "elastic_net"', extra={}, term=term, b_hours="", b_income=""))
    assert model.dropped == ("b_hours", "b_income")
    assert model.fit.log_likelihood == pytest.approx(kit.fit(FRAME, kit.model_text()).fit.log_likelihood)
    assert ["b_income" in model.fit.problems[0].cause, "b_hours" in model.fit.problems[1].cause] == [True, True]


def test_a_term_that_separates_keeps_its_penalised_value():
    frame = FRAME.assign(never=(FRAME.choice != "b") * (FRAME.id < 100) * 1)
    model = kit.fit(frame, text(extra={"b": "+ g * never"}, g=""))
    assert model.fit.converged and "separation" in model.fit.problems[0].cause
    assert kit.values(model)["g"] == model.path.values[model.path.chosen, model.path.names.index("g")] < 0


@pytest.mark.parametrize(
    "family", ["box-cox", "willingness to pay", "scale", "nested", "shifted", "component", "classes", "probit"]
)
def test_any_family_is_refitted_without_a_useless_term(family):
    frame, spec = kit.logit_survey(250, modes=families.MODES), parse_spec(families.FAMILIES[family])
    frame["noise"] = np.random.default_rng(1).normal(size=len(frame))
    utilities = spec.model.utilities | {"a": spec.model.utilities["a"] + " + b_noise * noise"}
    wider = spec.model.but(utilities=utilities).with_parameter("b_noise").with_options(method="lasso")
    if family == "shifted":
        wider = wider.with_parameter("g", exempt=True)
    model, plain = kit.fit(frame, spec_text(spec.but(model=wider))), kit.fit(frame, families.FAMILIES[family])
    assert model.dropped == ("b_noise",)
    assert model.fit.log_likelihood == pytest.approx(plain.fit.log_likelihood)


@pytest.mark.parametrize(
    ("frame", "model", "words"),
    [
        (FRAME, text(extra={}, b_time="exempt = true", b_cost="fixed = -1"), "nothing to choose from"),
        (FRAME, text(extra={"a": "+ asc_a"}, asc_a=""), "The constants"),
        (FRAME.assign(income=FRAME.income.where(FRAME.id > 0)), text(), "income is blank in 2 rows"),
        (FRAME, text(extra={"b": "+ inc_b * incme"}, inc_b=""), "Did you mean income?"),
        (FRAME.assign(id=FRAME.id % 4), text(), "Use fewer folds"),
        (FRAME, text().replace("[model]", '[model]\nfamily = "tree"'), "a logit or a probit"),
    ],
)
def test_what_cannot_be_done_is_refused_in_words(frame, model, words):
    assert any(words in problem.message for problem in kit.refusal(frame, model))


def test_a_project_keeps_the_path(tmp_path):
    study = kit.fitted(FRAME, text())
    save_project(study, tmp_path / "p.whichway")
    again = open_project(tmp_path / "p.whichway")
    before, after = (each.results["m"].model for each in (study, again))
    assert again.is_current("m") and kit.values(after) == kit.values(before)
    assert (after.probabilities(again.choices()) == before.probabilities(study.choices())).all()
    assert run("selection", again).parts == run("selection", study).parts


def test_predictions_need_no_dropped_column(tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("survey.csv", index=False)
    FRAME.drop(columns=["income", "female"]).to_csv("new.csv", index=False)
    (tmp_path / "model.toml").write_text(text('file = "survey.csv"\nperson = "id"'))
    assert cli.run(["predict", "model.toml", "--on", "new.csv", "--json"]) == 0
    shares = np.mean([list(row.values()) for row in json.loads(capfd.readouterr().out)["probabilities"]], axis=0)
    assert shares == pytest.approx(FRAME.choice.value_counts(normalize=True).sort_index().to_numpy(), abs=1e-6)


def test_it_is_calibrated_like_any_logit():
    study = kit.fitted(FRAME, text(lasso="[calibration]\na = 0.5\nb = 0.3\nc = 0.2"))
    model, data = study.results["m"].model, study.choices()
    assert data.shares(model.probabilities(data)) == pytest.approx([0.5, 0.3, 0.2], abs=1e-5)
    assert model.dropped == ("inc_b", "fem_c")
    assert model.refit(data, Progress()) == pytest.approx(model.reported.values, abs=1e-4)
