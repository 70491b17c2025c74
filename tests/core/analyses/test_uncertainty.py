"""Intervals that come from a sample of a large survey."""

from dataclasses import replace

import numpy as np
import pytest

from core.analyses.uncertainty import intervals
from tests.core import kit
from tests.core.analyses.kit import UNITS, column, run, weighted
from tests.core.forecasts import CUT, change, with_calibrated, with_scenario


@pytest.fixture(scope="module")
def uneven():
    """Weights are skewed, c is seldom on offer, few people are old, and the scenario reaches fewer still."""
    frame, random = kit.attributes(10_000)
    frame = frame.assign(av_c=1 * (frame.id % 150 == 1), w=random.lognormal(0, 1.5, 10_000)[frame.id])
    frame = kit.with_choices(
        frame.assign(old=1 * (frame.id % 97 == 0)), kit.utilities(frame) + random.gumbel(size=(3, 20_000))
    )
    study = kit.fitted(frame, kit.model_text('person = "id"\nweight = "w"', tables=UNITS))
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


@pytest.mark.parametrize("people", [5999, 6000])
def test_a_forecast_year_holds_other_people_even_if_it_has_as_many_rows(monkeypatch, people):
    study = with_scenario(kit.fitted(weighted(6000), kit.model_text('weight = "w"')), CUT, file="later")
    study = replace(study, tables={"later": kit.survey_of(kit.attributes(people, seed=4)[0].assign(w=2))})

    def widths(work):
        monkeypatch.setattr(intervals, "_WORK", work)
        finding = run("shares", study)
        return np.subtract(*(column(finding, "shares", f"change_{end}", scenario="S") for end in ("high", "low")))

    assert widths(0) == pytest.approx(widths(1e12), rel=0.06)


def test_a_calibrated_demand_curve_errs_by_little_of_its_band_even_where_that_nearly_closes(monkeypatch):
    study = with_calibrated(kit.fitted(weighted(6000), kit.model_text('weight = "w"', tables=UNITS)), {"a": 0.2})

    def widths(work):
        monkeypatch.setattr(intervals, "_WORK", work)
        finding = run("demand", study, "n")
        return np.subtract(*(column(finding, "demand", f"revenue_{end}") for end in ("high", "low")))

    exact = widths(1e12)
    assert widths(0) == pytest.approx(exact, abs=0.02 * exact.max())
