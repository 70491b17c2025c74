import pytest

from core.analyses.forecast.money import between, in_money, one_of, units_per_hour


def test_units_of_time_are_read_and_sums_of_money_worded():
    assert [*map(units_per_hour, ("Minutes", "h", "10 min", "秒", "km"))] == [60, 1, 6, 3600, None]
    assert (in_money(-3.2, "£"), in_money(250, "pence")) == ("−£3.20", "250 pence (2.50 pounds)")
    assert [*map(one_of, ("weeks", "10 miles", "km", "bus", "inches"))] == ["week", "10 miles", "km", "bus", "inches"]
    assert in_money(35, "$1,000") == "$35,000"


@pytest.mark.parametrize(
    ("figures", "unit", "expected"),
    [
        ((0.09466, 0.0907, 0.1104), "£", "£0.09466 (95% £0.09070 to £0.11040)"),
        ((0.12, -0.0312, 0.27), "£", "£0.12 (95% −£0.03 to £0.27)"),
        ((12.0, 9.4567, 14.5), "CHF", "12.00 CHF (95% 9.46 to 14.50)"),
    ],
)
def test_a_value_and_its_interval_have_the_same_decimals(figures, unit, expected):
    assert in_money(figures[0], unit, padded=True) + between(*figures, unit, "95%") == expected
