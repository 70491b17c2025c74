import pytest

from core.formula import parse
from gui.tabs.data import recipes


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("A * (B == 0)", "A times (B is 0)"),
        ("A in (1, 3) or missing(B)", "A is 1 or 3 or B is blank"),
        ('`a b` not in ("x", "y, z")', "a b is not x or y, z"),
        ("not missing(A) and A >= -2", "A is not blank and A is at least -2"),
        ("(A + B - C) / 60", "(A + B - C) / 60"),
        ("log(A) / B", "log(A) divided by B"),
    ],
)
def test_what_the_menus_read_they_write_again(formula, words):
    assert parse(recipes.written(recipes.read(formula))) == parse(formula)
    assert recipes.in_words(formula) == words


@pytest.mark.parametrize("formula", ["A + B * C", "A > B", "where(A, 1, 2)", "A +"])
def test_other_formulas_are_beyond_the_menus(formula):
    assert recipes.read(formula) is None


def test_a_repair_is_listed_in_words():
    assert recipes.in_words("where(GA == 1, 0, SM_CO)") == "0 where GA is 1, otherwise SM_CO"
