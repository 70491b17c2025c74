import pytest

from core.spec.terms.thresholds import moved, thresholds_in


@pytest.mark.parametrize(
    ("before", "at", "after"),
    [
        ("b_time_beyond_30_car * max(time - 30, 0)", 2.5, "b_time_beyond_2_5_car * max(time - 2.5, 0)"),
        ("b_time_beyond_0 * max(time, 0)", -4, "b_time_beyond_minus_4 * max(time + 4, 0)"),
        ("b_3 * max(time + cost - 3, 0)", 0, "b_3 * max(time + cost, 0)"),
        ("b_time * min(time, 30) / 60", 45, "b_time * min(time, 45) / 60"),
        ("b_age_over_3_mode_3 * (age > 3)", 4, "b_age_over_4_mode_3 * (age > 4)"),
        ("b_time_age_60 * time * (age >= 60)", 65, "b_time_age_65 * time * (age >= 65)"),
    ],
)
def test_a_threshold_moves_and_its_name_follows(grid_of, before, at, after):
    grid = grid_of(car=before, bus=before, rail="0")
    (term,) = grid.terms
    (threshold,) = thresholds_in(term)
    assert moved(grid, term, threshold, at) == grid_of(car=after, bus=after, rail="0").model


def test_each_alternative_s_own_column_moves_together_and_a_condition_by_itself(grid_of):
    grid = grid_of(car="b * max(t_car - 30, 0) * (age > 30)", bus="b * max(t_bus - 30, 0) * (age > 30)")
    times, _ = thresholds_in(grid.terms[0])
    utilities = moved(grid, grid.terms[0], times, 20).utilities
    assert [utilities[key] for key in ("car", "bus")] == [
        f"b * max(t_{k} - 20, 0) * (age > 30)" for k in ("car", "bus")
    ]


def test_other_terms_have_none(grid_of):
    grid = grid_of(car="a * time + b * (age == 3) + c * max(time, 5) + exp(d) * (age > 3)")
    assert not any(map(thresholds_in, grid.terms))
