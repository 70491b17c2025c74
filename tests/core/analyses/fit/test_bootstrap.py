import numpy as np
import pytest

from core.analyses.fit import refits
from core.data.resampling import resampled
from core.models.utility.assembly import Assembly
from core.results import Progress
from tests.core import kit
from tests.core.analyses.kit import column, rows, run, weighted, with_and_without_shortcut
from tests.core.forecasts import with_calibrated
from tests.core.models.families import DRAWS, NEST, NORMAL


def test_the_bootstrap_resamples_people_not_rows():
    frame = kit.logit_survey(400, 1)
    copies = kit.fitted(frame.loc[frame.index.repeat(4)], kit.model_text('person = "id"'))
    expected = kit.errors(kit.fit(frame, kit.model_text()))
    found = rows(run("bootstrap", copies, repeats=400), "bootstrap", "parameter")
    assert {name: row["bootstrap_std_err"] for name, row in found.items()} == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize("data", ['person = "id"\nweight = "w"', 'weight = "w"\nweight_kind = "count"'])
def test_one_newton_step_stands_for_a_refit(monkeypatch, data):
    short, exact = with_and_without_shortcut(
        monkeypatch, refits, "bootstrap", kit.fitted(weighted(8000), kit.model_text(data)), repeats=60
    )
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
    study = kit.fitted(weighted(8000), kit.model_text())
    study = with_calibrated(study, {"b": study.choices().shares()[1] + 0.005})
    plain, calibrated = (run("bootstrap", study, name) for name in "mn")
    assert "Newton" in calibrated.method
    assert column(calibrated, "bootstrap", "low")[:4] == pytest.approx(column(plain, "bootstrap", "low"))


def test_a_term_that_rests_on_a_few_people_is_refitted_in_full(monkeypatch):
    text = kit.model_text('person = "id"', extra={"b": "+ b_few * (id < 6)"}, b_few="")
    short, exact = with_and_without_shortcut(
        monkeypatch, refits, "bootstrap", kit.fitted(weighted(8000), text), repeats=20
    )
    assert (short.tables, short.method) == (exact.tables, exact.method)


def with_random(people, tasks, seed, spread, *names):
    """Only the taste for time varies, by `spread`."""
    frame, random = kit.attributes(people, tasks, seed)
    scores = kit.utilities(frame, b_time=random.normal(-1, spread, people).repeat(tasks))
    text = kit.model_text('person = "id"', tables=DRAWS, **dict.fromkeys(names, NORMAL))
    return kit.fitted(kit.with_choices(frame, scores + random.gumbel(size=scores.shape)), text)


@pytest.mark.parametrize(
    ("survey", "steps"),
    [((8000, 2, 1, 0, "b_time"), "1 Newton step:"), ((1000, 6, 5, 0.4, "b_time", "b_cost"), "2 Newton steps:")],
)
def test_newton_steps_stand_for_refits_where_a_spread_is_near_zero(monkeypatch, survey, steps):
    study = with_random(*survey)
    monkeypatch.setattr(refits, "_CHEAP", np.inf)
    short, exact = with_and_without_shortcut(monkeypatch, refits, "bootstrap", study, repeats=60)
    assert steps in short.method and "Newton" not in exact.method
    errors = np.array(column(exact, "bootstrap", "bootstrap_std_err"))
    assert column(short, "bootstrap", "bootstrap_std_err") == pytest.approx(errors, rel=0.05)
    for end in ("low", "high"):
        gaps = np.subtract(column(short, "bootstrap", end), column(exact, "bootstrap", end)) / errors
        assert np.abs(gaps).max() < 0.19


def test_a_refit_does_not_stay_at_a_spread_of_zero_when_its_top_is_elsewhere():
    study = with_random(1000, 6, 5, 0.4, "b_time", "b_cost")
    model, data, random = study.results["m"].model, study.choices(), np.random.default_rng(1)
    assert model.estimates.names[-1] == "b_cost_sd" and abs(model.estimates.values[-1]) < 0.01
    for _ in range(200):
        resample = resampled(data, random)
        found = model.optimum_on(resample, Progress())
        likelihood = Assembly(model.structure(), resample, 64, 1, as_in_whole=True).likelihood(Progress())
        above, below = (likelihood(found + nudge * np.eye(6)[-1]).gradient[-1] for nudge in (1e-3, -1e-3))
        assert above < below


def test_a_lambda_that_resamples_take_to_its_bound_is_refitted_in_full(monkeypatch):
    study = kit.fitted(kit.logit_survey(8000, seed=8), kit.model_text(tables=NEST, l=""))
    model = study.results["m"].model
    assert 0 < 1 - kit.values(model)["l"] < kit.errors(model)["l"]
    monkeypatch.setattr(refits, "_CHEAP", 0)
    assert "Newton" not in run("bootstrap", study, repeats=20).method


@pytest.mark.parametrize("cheap", [0, np.inf], ids=["steps", "refits"])
def test_a_spread_that_ends_on_exactly_zero_still_varies_between_resamples(monkeypatch, cheap):
    """Uniform draws are symmetric, so nothing tips it off 0. Its square is about normal, cut off there."""
    monkeypatch.setattr(refits, "_CHEAP", cheap)
    text = kit.model_text('person = "id"', tables=DRAWS, b_cost='distribution = "uniform"')
    study = kit.fitted(kit.logit_survey(2000, 3, 1), text)
    row = rows(run("bootstrap", study, repeats=60), "bootstrap", "parameter")["b_cost_sd"]
    assert row["estimate"] < 1e-4 and row["low"] < 0.01 and 0.15 < row["high"] < 0.5
