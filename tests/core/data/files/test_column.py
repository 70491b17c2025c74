from math import nan

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.data.files import Unclear
from core.data.table import TableReader
from core.formula import numeric
from core.spec import Setup


@pytest.fixture
def column(read):
    def column(*cells, **reading):
        return read("id;x\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(cells)), **reading)["x"]

    return column


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2,000", "12"], [1234.5, 2000, 12]),
        (["1.234,5", "2.000", "12"], [1234.5, 2000, 12]),
        (["1.234.567", "2.000"], [1234567, 2000]),
        (["0,125", "2,500"], [0.125, 2.5]),
        (["1'234.50", "1 000", "12,34,567"], [1234.5, 1000, 1234567]),
        (["$3.50", "-$2", "$ 1,000.00", "0"], [3.5, -2, 1000, 0]),
        (["3,5 €", "12 €"], [3.5, 12]),
        (["CHF 4.20", "CHF 7"], [4.2, 7]),
        (["15%", "2.5 %"], [15, 2.5]),
        (["−3", "(4.5)", "6-", "+7"], [-3, -4.5, -6, 7]),
        (["１２", "1e3", ".5"], [12, 1000, 0.5]),
        (["1", "NA", "", ".", "-", "#DIV/0!", " n/a "], [1, *[None] * 6]),
        (["yes", "No", "TRUE", "false", "", "NA", "1"], [1, 0, 1, 0, None, None, 1]),
    ],
)
def test_numbers(column, cells, values):
    assert column(*cells) == values


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "120"],
        ["12345678901234567", "12345678901234568"],
        ["car", "None", "NA", "-"],
        ["yes", "no", "maybe"],
        ["$5", "€5"],
        ["08:30", "17:05"],
        ["1h", "2h"],
        ["Free", "-"],
        ["31.01.2024", "01.02.2024"],
        ["1-2", "3-5", "6+"],
        ["=1+1", "<b>x</b>", "a&b"],
        ["(1", "2)"],
    ],
)
def test_what_stays_text(column, cells):
    assert column(*cells) == cells


def test_a_unit_in_the_cells_goes_into_the_label(imported):
    survey = imported("a;b (€);c;d;e\n£2.50;3 €;25 min;1:05;5%\n£3;4 €;1 h;0:40;6%\n").survey
    assert survey.column_labels == {"a": "a (£)", "c": "c (min)"}


@pytest.mark.parametrize(
    ("cells", "amounts"),
    [
        (["25 min", "1 h 10", "1hr 5m", "1,5 hours", "2 Std.", "0", "-"], [25, 70, 65, 90, 120, 0, nan]),
        (["0:25", "1:05", "01:05:30"], [25, 65, 65.5]),
        (["£2.50", "80p", "Free"], [2.5, 0.8, 0]),
        (["2,50 €", "gratis", "gratis", "NA"], [2.5, 0, 0, nan]),
        (["Free", "Free"], [0, 0]),
        (["08:30", "17:05"], [nan, nan]),
        (["15", "1 h"], [15, nan]),
        (["5 m", "10 m"], [nan, nan]),
        (["10 min", "over 30 min"], [nan, nan]),
        (["10 min", "80p"], [nan, nan]),
        (["2.5", "80p"], [2.5, nan]),
        (["Free", "No"], [nan, 0]),
        (["Free", "-"], [nan, nan]),
    ],
)
def test_a_column_of_prices_or_durations_counts_as_amounts(imported, cells, amounts):
    survey = imported("id;x\n" + "".join(f"{at};{cell}\n" for at, cell in enumerate(cells))).survey
    assert numeric(survey.values("x")) == pytest.approx(amounts, nan_ok=True)


def test_a_formula_may_quote_prices_and_durations_and_free_is_not_no(imported):
    reader = TableReader(imported("time;cost;wifi\n25 min;Free;No\n1 h;£2;Yes\n1 h;50p;No\n").survey, Setup())
    assert reader.formula('time == "25 min" and cost == "free"').tolist() == [1, 0, 0]
    assert reader.formula('cost in ("50p", 2)').tolist() == [0, 1, 1]
    assert reader.formula('wifi == "Free"').tolist() == [0, 0, 0]


def test_bands_written_with_an_underscore_are_not_numbers(column):
    assert column("18_24", "1_824", "25_34") == ["18_24", "1_824", "25_34"]


def test_a_percentage_among_fractions_is_no_number(column):
    assert column("0.2", "0.3", "15%") == ["0.2", "0.3", "15%"]


def test_numbers_among_stray_words_are_written_one_way(column):
    assert column("1,5", "1,50", "2.000,0", "refused", "NA") == ["1.5", "1.5", "2000", "refused", None]


def test_even_where_most_rows_have_the_word(column):
    assert column("1.200", "2,5", *["no bus"] * 5)[:3] == ["1200", "2.5", "no bus"]
    with pytest.raises(Unclear):
        column("1.200", *["no bus"] * 5)


def test_labels_take_their_usual_spelling(column):
    cells = column("CAR", "Car", " Car", "Car", "car.", "ｃａｒ", "ve\u0301lo", "vélo", "on  foot", "")
    assert cells == [*["Car"] * 6, "vélo", "vélo", "on foot", None]


def test_negative_long_ids_keep_every_digit(column):
    ids = [f"-20240101000000000{last}" for last in "678"]
    assert column(*ids) == ids


def test_a_long_code_for_no_answer_leaves_numbers_as_they_are(column):
    assert column("1.5", "-9999999999999999") == [1.5, -1e16]


def test_case_counts_in_ids(column):
    ids = [f"R_{letter}{n}" for n in range(150) for letter in "aA"]
    assert column(*ids) == ids


def test_the_order_of_rows_does_not_change_the_categories(imported):
    for text in "a,b\nx,1\ny,2\n", "a,b\ny,2\nx,1\n":
        assert imported(text).survey.values("a").labels == ("x", "y")


@pytest.mark.parametrize(("cell", "point", "comma"), [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)])
def test_thousands_or_decimal_is_put_to_the_user(column, cell, point, comma):
    with pytest.raises(Unclear, match=f"has {cell} in column x, line 3.*decimal mark"):
        column("7", cell)
    assert column("7", cell, decimal=".") == [7, point]
    assert column("7", cell, decimal=",") == [7, comma]


def test_other_columns_or_the_separator_settle_it(read):
    assert read("a;b\n1.234;2,5\n")["a"] == [1234]
    assert read("a;b\n1.234;2.5\n")["a"] == [1.234]
    assert read("a,b\n1.234,2\n")["a"] == [1.234]
    with pytest.raises(Unclear):
        read("a;b;c\n1.234;2,5;2.5\n")


def test_the_evidence_may_be_far_down(column):
    assert column(*["1.234"] * 5000, "1.5")[0] == 1.234


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=6),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_amounts_in_any_convention(column, cents, marks):
    cells = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert column(*cells) == [amount / 100 for amount in cents]
