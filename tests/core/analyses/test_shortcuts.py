"""What saves work on a large survey gives the same answer, within the error that it states."""

import numpy as np
import pytest

from core.analyses.fit import refits
from core.analyses.response import interpolation
from core.analyses.uncertainty import intervals
from core.results import Progress
from core.study import predicting
from core.study.predicting import predicted, repredicted
from tests.core import kit
from tests.core.forecasts import UNITS, change, column, fitted, run, with_calibrated, with_scenario

FRAME, LARGE = (kit.logit_survey(people).assign(w=lambda frame: 1 + frame.id % 3) for people in (1500, 8000))


def with_and_without(monkeypatch, module, analysis, study, **options):
    exact = run(analysis, study, **options)
    monkeypatch.setattr(module, "_CHEAP", 0)
    return run(analysis, study, **options), exact


@pytest.mark.parametrize(("analysis", "key"), [("demand", "revenue_high"), ("sensitivity", "share_a")])
def test_a_smooth_curve_is_interpolated(monkeypatch, analysis, key):
    study = fitted(FRAME, kit.model_text(tables=UNITS))
    short, exact = with_and_without(monkeypatch, interpolation, analysis, study, span=90)
    assert "steps were predicted" in short.method and "steps" not in exact.method
    expected = column(exact, analysis, key)
    assert column(short, analysis, key) == pytest.approx(expected, abs=2e-4 * max(expected))


@pytest.mark.parametrize("analysis", ["demand", "sensitivity"])
@pytest.mark.parametrize("term", ["(cost > 2.25)", "(cost > 2.15 and cost < 2.45)", "abs(cost - 2.25)"])
def test_a_curve_with_a_jump_a_band_or_a_kink_is_predicted_at_every_step(monkeypatch, analysis, term):
    frame = FRAME.assign(cost_a=np.where(FRAME.female, 2.0, 1.0))
    study = fitted(frame, kit.model_text(tables=UNITS, extra={"a": f"- 0.8 * {term}"}))
    options = {"variable": "cost_a"} if analysis == "sensitivity" else {}
    short, exact = with_and_without(monkeypatch, interpolation, analysis, study, **options)
    assert (short.tables, short.method) == (exact.tables, exact.method)


@pytest.mark.parametrize("data", ['person = "id"\nweight = "w"', 'weight = "w"\nweight_kind = "count"'])
def test_one_newton_step_stands_for_a_refit(monkeypatch, data):
    short, exact = with_and_without(monkeypatch, refits, "bootstrap", fitted(LARGE, kit.model_text(data)), repeats=60)
    assert "Newton" in short.method and "Newton" not in exact.method
    errors = np.array(column(exact, "bootstrap", "robust_std_err"))
    assert column(short, "bootstrap", "bootstrap_std_err") == pytest.approx(
        column(exact, "bootstrap", "bootstrap_std_err"), rel=0.02
    )
    for end in ("low", "high"):
        gaps = np.subtract(column(short, "bootstrap", end), column(exact, "bootstrap", end)) / errors
        assert np.abs(gaps).max() < 0.19  # what chance moves them by, with 200 resamples


def test_a_calibration_plays_no_part_in_the_one_step(monkeypatch):
    monkeypatch.setattr(refits, "_CHEAP", 0)
    study = fitted(LARGE, kit.model_text())
    study = with_calibrated(study, {"b": study.choices().shares()[1] + 0.005})
    plain, calibrated = (run("bootstrap", study, name) for name in "mn")
    assert "Newton" in calibrated.method
    assert column(calibrated, "bootstrap", "low")[:4] == pytest.approx(column(plain, "bootstrap", "low"))


@pytest.fixture(scope="module")
def uneven():
    """Weights are skewed, c is seldom on offer, few people are old, and the scenario reaches fewer still."""
    frame, random = kit.attributes(10_000)
    frame = frame.assign(av_c=1 * (frame.id % 150 == 1), w=random.lognormal(0, 1.5, 10_000)[frame.id])
    frame = kit.with_choices(
        frame.assign(old=1 * (frame.id % 97 == 0)), kit.utilities(frame) + random.gumbel(size=(3, 20_000))
    )
    study = fitted(frame, kit.model_text('person = "id"\nweight = "w"', tables=UNITS))
    return with_scenario(study, change("scale", "cost", "b", 0.5, where="id < 20"))


@pytest.mark.parametrize(
    ("analysis", "options", "table", "ends"),
    [
        ("shares", {}, "shares", "change_"),
        ("shares", {"segment": "old"}, "segments", ""),
        ("diversion", {}, "arc_elasticities", ""),
        ("diversion", {}, "revenue", "change_"),
        ("welfare", {}, "welfare", ""),
        ("demand", {"price": "cost[c]"}, "demand", "revenue_"),
        ("elasticities", {}, "elasticities", ""),
    ],
)
def test_intervals_from_a_sample_are_as_wide_as_from_everyone(monkeypatch, uneven, analysis, options, table, ends):
    def widths(work):
        monkeypatch.setattr(intervals, "_WORK", work)
        finding = run(analysis, uneven, **options)
        assert ("weighted sample" in finding.method) == (not work)
        return np.subtract(*(np.array(column(finding, table, ends + end), float) for end in ("high", "low")))

    assert widths(0) == pytest.approx(widths(1e12), rel=0.1, abs=1e-9, nan_ok=True)


def test_a_term_that_rests_on_a_few_people_is_refitted_in_full(monkeypatch):
    text = kit.model_text('person = "id"', extra={"b": "+ b_few * (id < 6)"}, b_few="")
    short, exact = with_and_without(monkeypatch, refits, "bootstrap", fitted(LARGE, text), repeats=20)
    assert (short.tables, short.method) == (exact.tables, exact.method)


def test_a_prediction_in_pieces_is_the_same_and_is_made_once(monkeypatch):
    study = fitted(FRAME, kit.model_text())
    model, data = study.results["m"].model, study.choices()
    monkeypatch.setattr(predicting, "_PIECE", 1000)
    found = predicted(model, data, Progress())
    assert found == pytest.approx(model.probabilities(data)) and predicted(model, data, Progress()) is found


@pytest.fixture(scope="module")
def zones():
    names = tuple(f"z{number}" for number in range(24))
    frame, random = kit.attributes(400, 1, modes=names)
    scores = -frame.filter(like="time_").to_numpy().T - 0.6 * frame.filter(like="cost_").to_numpy().T
    frame = kit.as_long(kit.with_choices(frame, scores + random.gumbel(size=scores.shape), names), names)
    text = f"""[data]\nsituation = ["id", "task"]\nalternative = "mode"\nchoice = "chosen"\n{UNITS}
        [alternatives."*"]\nattributes = {{ time = "time", cost = "cost" }}
        [model]\nfamily = "asu_dnn"\n[learning]\nepochs = 30\nwidth = 8\nmembers = 1"""
    return fitted(frame, text)


def test_a_network_for_zones_scores_only_those_that_change(zones, monkeypatch):
    model, data = zones.results["m"].model, zones.choices()
    changed = data.with_column("cost", data.columns["cost"] + np.isin(np.arange(24), (2, 5))[:, None])
    usual, expected = model.probabilities(data), model.probabilities(changed)
    monkeypatch.setattr(predicting, "predicted", None)
    assert repredicted(model, data, usual, changed, Progress()) == pytest.approx(expected, abs=1e-7)


def test_a_network_for_zones_values_time_near_the_truth(zones):
    assert column(run("value_of_time", zones), "values", "value") == pytest.approx([60 / 0.6], rel=0.35)


def test_the_interval_of_an_elasticity_from_a_sample_holds_that_of_everyone():
    study = fitted(LARGE, kit.model_text('weight = "w"'))
    exact, rough = run("elasticities", study), run("elasticities", study, rows=200)
    low, value, high = (np.array(column(rough, "elasticities", key)) for key in ("low", "elasticity", "high"))
    misses = (value - column(exact, "elasticities", "elasticity")) / (high - low) * 3.92
    assert 0.5 < np.sqrt(np.mean(misses**2)) < 1.5
