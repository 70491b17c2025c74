import numpy as np
import pytest
from scipy.optimize import approx_fprime

from core.project import open_project, save_project
from core.spec.file import spec_text
from tests.core import kit
from tests.core.analyses.kit import column, refusal, run
from tests.core.forecasts import CUT, change, estimates, with_calibrated, with_scenario
from tests.core.kit import fitted, logit, logsum, offered
from tests.core.models.families import NEST

FRAME = kit.logit_survey(300).assign(w=lambda frame: frame.income)
TARGETS = {"a": 0.1, "b": 0.3, "c": 0.6}


@pytest.fixture(scope="module")
def study():
    return fitted(FRAME, kit.model_text('weight = "w"'))


def test_the_constants_give_the_targets_with_unequal_choice_sets(study):
    added = column(run("calibrate", study, targets="a=10,b=30,c=60"), "calibration", "constant")
    found = logit(kit.utilities(FRAME, **estimates(study)) + np.array(added)[:, None], offered(FRAME))
    assert np.average(found, axis=1, weights=FRAME.w) == pytest.approx(list(TARGETS.values()), abs=1e-9)


def test_constants_alone_move_by_the_log_of_the_ratio_of_shares():
    frame = FRAME[FRAME.av_c == 1]
    study = fitted(frame, kit.model_text(term="0", b_time=None, b_cost=None))
    ratios = np.log(np.array(list(TARGETS.values())) / frame.choice.value_counts().sort_index().to_numpy())
    assert column(run("calibrate", study, targets=TARGETS), "calibration", "constant") == pytest.approx(
        ratios - ratios[2], abs=1e-6
    )


def test_the_new_model_works_at_once_and_stays_calibrated(study, tmp_path):
    made = with_calibrated(study, TARGETS)
    assert made.is_current("n") and made.results["m"] is study.results["m"]
    save_project(made, tmp_path / "p.whichway")
    again = fitted(FRAME, spec_text(made.spec("n")))
    for each, name in ((made, "n"), (open_project(tmp_path / "p.whichway"), "n"), (again, "m")):
        found = column(run("shares", with_scenario(each), name), "shares", "share", scenario="Today")
        assert found == pytest.approx(list(TARGETS.values()), abs=1e-9)
    assert run("value_of_time", again).tables == run("value_of_time", study).tables
    assert column(run("shares_by_model", with_scenario(made)), "shares", "model")[:2] == ["m", "n"]


def test_those_without_a_target_share_the_rest(study):
    finding = run("calibrate", study, targets={"b": 0.05})
    assert column(finding, "calibration", "after")[1] == pytest.approx(0.05, abs=1e-9)
    assert column(finding, "calibration", "constant")[::2] == [0, 0]


@pytest.mark.parametrize(
    ("targets", "words"),
    [
        ("a=5,b=5,c=90", "c can't have a share of 90.0%: it is available in only"),
        ("a=0,b=50,c=50", "no constant takes it to 0"),
        ("a=50,b=50,c=50", "add up to 150.0%"),
        ("a=50,b=50", "leaves none for c"),
        ("d=0.5", "d, which is not an alternative"),
    ],
)
def test_an_impossible_target_is_refused(study, targets, words):
    assert words in refusal("calibrate", study, targets=targets)


def test_targets_that_are_impossible_only_together_are_refused():
    frame, random = kit.attributes(200)
    frame = frame.assign(av_b=frame.av_c)
    study = fitted(kit.with_choices(frame, kit.utilities(frame) + random.gumbel(size=(3, 400))), kit.model_text())
    assert "together" in refusal("calibrate", study, targets={"b": 0.45, "c": 0.45})


def test_a_model_whose_targets_have_become_impossible_can_drop_them():
    text = kit.model_text(tables="[calibration]\nc = 0.9")
    (problem,) = kit.refusal(FRAME, text)
    assert not kit.study_of(FRAME, text).repaired("m", problem.repairs[0]).models["m"].calibration


@pytest.mark.parametrize("targets", [TARGETS, {"a": 0.1}])
def test_a_calibrated_models_intervals_know_the_targets_and_what_is_withdrawn(study, targets):
    made = with_scenario(with_calibrated(study, targets), change("withdraw", alternatives="a"))
    rows = {row[:2]: row[2:] for row in run("shares", made, "n").tables["shares"].rows}
    assert rows["Today", "a"][:3] == pytest.approx([0.1] * 3, abs=1e-6)
    assert rows["S", "a"] == pytest.approx([0, 0, 0, -0.1, -0.1, -0.1], abs=1e-6)
    assert (rows["Today", "b"][2] - rows["Today", "b"][1] > 0.01) == ("b" not in targets)


def test_revenue_and_surplus_vary_as_if_calibrated_afresh_at_each_value_of_the_parameters(study):
    def results(values):
        given = dict(zip(fit.names, values, strict=True))
        before, after = (kit.utilities(each, **given) for each in (FRAME, FRAME.assign(cost_b=0.8 * FRAME.cost_b)))
        for _ in range(80):
            move = np.log(list(TARGETS.values()) / np.average(logit(before, offered(FRAME)), 1, FRAME.w))[:, None]
            before, after = before + move, after + move
        spent = FRAME.cost_b * (0.8 * logit(after, offered(FRAME))[1] - logit(before, offered(FRAME))[1])
        gain = (logsum(after, offered(FRAME)) - logsum(before, offered(FRAME))) / -given["b_cost"]
        return np.average([len(FRAME) * spent, gain], 1, FRAME.w)

    fit, made = study.results["m"].model.estimates, with_scenario(with_calibrated(study, TARGETS), CUT)
    slopes = approx_fprime(fit.values, results, 1e-6)
    expected = results(fit.values) + 1.96 * np.sqrt(np.diag(slopes @ fit.robust_covariance @ slopes.T))
    found = column(run("diversion", made, "n"), "revenue", "change_high", scenario="S", alternative="b")
    found += column(run("welfare", made, "n"), "welfare", "high")
    assert found - results(fit.values) == pytest.approx(expected - results(fit.values), rel=0.01)


@pytest.mark.parametrize(
    ("text", "left"),  # a probit's surplus is simulated, which leaves some noise in its interval
    [(kit.model_text(tables=NEST, l=""), 0.05), (kit.model_text(tables='[model]\nfamily = "probit"'), 0.25)],
    ids=["nested", "probit"],
)
def test_a_small_charge_costs_people_its_size_times_the_target_share_whatever_the_parameters(text, left):
    plain, charge = fitted(FRAME, text), change("add", "cost", "b", 0.01)
    made = with_scenario(with_calibrated(plain, TARGETS), charge)
    (known,), (unknown,) = (run("welfare", made, name).tables["welfare"].records() for name in "nm")
    assert known["per_choice"] == pytest.approx(-0.003, rel=0.02)
    assert known["high"] - known["low"] < left * (unknown["high"] - unknown["low"])
    today = run("sensitivity", made, "n").parts[0].marks[1]
    assert today.high[10] - today.low[10] < 1e-6 < today.high[0] - today.low[0]
