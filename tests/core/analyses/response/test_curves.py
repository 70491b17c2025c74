"""The sensitivity curve, and the interpolation that it shares with the demand curve."""

import numpy as np
import pytest

from core.analyses.response import interpolation
from core.results import InputError
from tests.core import kit
from tests.core.analyses.kit import UNITS, column, run, weighted, weighted_by_income, with_and_without_shortcut


def test_the_sensitivity_curve_ignores_placeholders():
    frame, study = weighted_by_income()
    coded = kit.fitted(
        frame.assign(cost_c=frame.cost_c.where(frame.av_c == 1, -999)), kit.model_text('weight = "income"')
    )
    last = run("sensitivity", coded, variable="cost_c", span=30).tables["sensitivity"].records()[-1]
    expected = kit.probabilities(frame.assign(cost_c=frame.cost_c * 1.3), **kit.values(study.results["m"].model))
    assert [last[f"share_{mode}"] for mode in "abc"] == pytest.approx(
        np.average(expected, axis=1, weights=frame.income)
    )
    assert last["mean"] == pytest.approx(1.3 * np.average(frame.cost_c, weights=frame.income * frame.av_c))
    with pytest.raises(InputError, match="Did you mean cost_c"):
        run("sensitivity", coded, variable="cost_cc")


@pytest.mark.parametrize(("analysis", "key"), [("demand", "revenue_high"), ("sensitivity", "share_a")])
def test_a_smooth_curve_is_interpolated(monkeypatch, analysis, key):
    study = kit.fitted(weighted(1500), kit.model_text(tables=UNITS))
    short, exact = with_and_without_shortcut(monkeypatch, interpolation, analysis, study, span=90)
    assert "steps were predicted" in short.method and "steps" not in exact.method
    expected = column(exact, analysis, key)
    assert column(short, analysis, key) == pytest.approx(expected, abs=2e-4 * max(expected))


@pytest.mark.parametrize("analysis", ["demand", "sensitivity"])
@pytest.mark.parametrize("term", ["(cost > 2.25)", "(cost > 2.15 and cost < 2.45)", "abs(cost - 2.25)"])
def test_a_curve_with_a_jump_a_band_or_a_kink_is_predicted_at_every_step(monkeypatch, analysis, term):
    frame = weighted(1500).assign(cost_a=lambda each: np.where(each.female, 2.0, 1.0))
    study = kit.fitted(frame, kit.model_text(tables=UNITS, extra={"a": f"- 0.8 * {term}"}))
    options = {"variable": "cost_a"} if analysis == "sensitivity" else {}
    short, exact = with_and_without_shortcut(monkeypatch, interpolation, analysis, study, **options)
    assert (short.tables, short.method) == (exact.tables, exact.method)
