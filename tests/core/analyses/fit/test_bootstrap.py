import numpy as np
import pytest

from core.analyses.fit import refits
from tests.core import kit
from tests.core.analyses.kit import column, rows, run, weighted, with_and_without_shortcut
from tests.core.forecasts import with_calibrated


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
