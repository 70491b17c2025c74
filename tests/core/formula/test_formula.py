import math
import re
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.formula import Evaluator, FormulaError, Labels, derivative, names, parse, quoted, separate, to_text

seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)
NAN = math.nan


def value(text, **columns):
    return Evaluator(columns.__getitem__).numbers(parse(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("-2 ** 2", -4),
        ("2 ** -1", 0.5),
        ("2 ** 3 ** 2", 512),
        ("10 - 3 - 2", 5),
        ("12 / 3 / 2 * 5", 10),
        ("1 < 2 < 3", 1),
        ("3 > 2 > 2", 0),
        ("not 1 == 2", 1),
        ("1 or 0 and 0", 1),
        ("2 in (1, 2)", 1),
        ("2 not in (1, 2,)", 0),
        ("min(3, 1, 2) + max(1, 4) + abs(-2)", 7),
        ("1e-3 + .5 + 2.", 2.501),
    ],
)
def test_precedence_is_the_usual_one(text, expected):
    assert value(text) == pytest.approx(expected)


def test_names_may_be_any_letters_or_quoted():
    columns = {"所要時間": 2.0, "cost.bus": 3.0, "in": 5.0, "a`b": 7.0, "income": 1.0, "ｼﾞｶﾝ": 1.0, "class": 1.0}
    assert value("所要時間 *\n `cost.bus` * `in` * `a``b` * income * ｼﾞｶﾝ * class", **columns) == 210


def test_a_blank_is_never_taken_for_zero():
    x = np.array([1, NAN, 0])
    for text in (
        "x == 0",
        "x != 0",
        "x > 0",
        "not x",
        "x in (1, 2)",
        "x and 1",
        "x or 0",
        "where(x, 1, 2)",
        "min(x, 1)",
    ):
        assert np.isnan(value(text, x=x)).tolist() == [False, True, False], text
    assert value("not missing(x) and x > 0", x=x).tolist() == [1, 0, 0]
    assert value("missing(x) or x > 0", x=x).tolist() == [1, 1, 0]
    assert value("where(missing(x), 9, x)", x=x).tolist() == [1, 9, 0]


def test_zero_times_a_blank_is_zero():
    x = np.array([1, NAN, 0, NAN])
    np.testing.assert_array_equal(value("flag * log(x)", x=x, flag=np.array([1.0, 0, 0, 1])), [0, 0, 0, NAN])


def test_text_compares_as_people_read_it():
    mode = Labels(np.array([0, 1, 2, -1]), ("Car", "bus", "007"))
    np.testing.assert_array_equal(value("mode == ' car'", mode=mode), [1, 0, 0, NAN])
    np.testing.assert_array_equal(value('mode in ("BUS", 7)', mode=mode), [0, 1, 1, NAN])
    assert value("owns == 'Yes'", owns=np.array([1.0, 0])).tolist() == [1, 0]
    labelled = Labels(np.array([0, 1]), ("train", "car"), (1.0, 3.0))
    assert value("(m == 3) + (m == 'train')", m=labelled).tolist() == [1, 1]


@pytest.mark.parametrize("sign", ["", "-"])
def test_a_long_id_is_not_taken_for_its_neighbours(sign):
    stem = f"{sign}20240101000000000"
    ids = Labels(np.arange(3), tuple(stem + last for last in "678"))
    assert value(f"id != {stem}7", id=ids).tolist() == value(f"id != '{stem}7'", id=ids).tolist() == [1, 0, 1]
    assert value(f"id in ({stem}6, {stem}8)", id=ids).tolist() == [1, 0, 1]
    assert value(f"id == -{stem}7", id=ids).tolist() == [0, 0, 0]
    assert value(f"x == {sign}100000000000000000", x=np.array([float(f"{sign}1e17"), 1])).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("text", "piece", "words"),
    [
        ("a + * b", "*", "not expected"),
        ("GA = 1", "=", "=="),
        ("time ^ 2", "^", "**"),
        ("ln(x)", "ln", "Did you mean log?"),
        ("log(a, b)", "log", "log(x)"),
        ("b_time time", "time", "operator"),
        ("(a + b", "b", "Close the bracket"),
        ("cost.bus", ".", "backticks"),
        ("0,5 * x", ",", "point"),
        ("min(x, 2,5)", "min", "with a point"),
        ("x == 1 or 2", "or", "List each value"),
        ('x != "bus" and "car"', "and", "List each value"),
        ("x not in (1-3)", "in", "no range"),
        ("a AND b", "AND", "small letters"),
        ("__import__('os')", "__import__", "not a function"),
    ],
)
def test_a_mistake_is_located_and_explained(text, piece, words):
    with pytest.raises(FormulaError, match=re.escape(words)) as caught:
        parse(text)
    assert text[slice(*caught.value.span)] == piece


def test_depth_is_limited_but_a_long_sum_is_not_deep():
    for text in ("log(" * 5000 + "x" + ")" * 5000, "-" * 5000 + "x", "x * " * 5000 + "x"):
        with pytest.raises(FormulaError, match="deep"):
            parse(text)
    assert value(" + ".join(["x"] * 5000), x=1.0) == 5000


PIECES = [
    *"ab12.,()+-*/<>=!'\"` \n[]e",
    "**",
    " and ",
    " or ",
    "not ",
    " in ",
    "log(",
    "where(",
    "min(",
    "missing(",
    "é",
]


@seeded
@given(st.one_of(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.text(max_size=20)))
def test_any_text_gives_a_value_or_a_located_error(text):
    try:
        node = parse(text)
    except FormulaError as error:
        assert 0 <= error.span[0] <= error.span[1] <= len(text)
    else:
        assert np.asarray(Evaluator(lambda name: np.array([0.0, 2, NAN])).numbers(node)).dtype == float


def formulas(templates):
    leaves = st.sampled_from(["a", "b", "x", "y", "2", "0.5", "-1.5"])

    def grown(inner):
        return st.builds(str.format, st.sampled_from(templates), inner, inner)

    return st.recursive(leaves, grown, max_leaves=8)


SMOOTH = [
    *("({} + {})", "({} - {})", "({} * {})", "({} / (1 + {} ** 2))", "-({}) + {}", "exp({} / 9) * {}"),
    *("log(1 + ({}) ** 2) * {}", "sqrt(1 + ({}) ** 2) - {}", "x ** ({} / 9) + {}", "boxcox(x, {} / 9) * {}"),
    *("boxcox(1 + a * a, {} / 9) + {}", "where(x > 1, {}, {})", "min({}, {} + 0.123)", "abs({} + 0.123) * {}"),
]
POINT = {"a": 0.7, "b": -0.4, "x": np.array([0.6, 1.9]), "y": np.array([-1.1, 0.3])}


@seeded
@given(
    formulas([*SMOOTH, "({} < {})", "({} and not {})", "({} or ({} or x))", "({} in (2 * {}, 'é\"'))", "({} ** {})"])
)
def test_printing_and_parsing_give_the_same_tree(text):
    assert parse(to_text(parse(text))) == parse(text)


@seeded
@given(st.text(min_size=1, max_size=8))
def test_any_name_can_be_written(name):
    assert names(parse(quoted(name))) == {name}


@seeded
@given(formulas(SMOOTH))
def test_derivatives_equal_finite_differences(text):
    slope = Evaluator(POINT.__getitem__).numbers(derivative(parse(text), "a"))
    above, below = (value(text, **POINT | {"a": 0.7 + nudge}) for nudge in (1e-6, -1e-6))
    np.testing.assert_allclose(slope + 0 * above, (above - below) / 2e-6, rtol=1e-5, atol=1e-6)


@seeded
@given(formulas(SMOOTH))
def test_separated_formulas_add_up_to_the_whole(text):
    terms, rest = separate(parse(text), {"a"}, {"b"})
    numbers = Evaluator(POINT.__getitem__).numbers
    assert all(names(f) <= {"a", "b"} and "a" not in names(x) for f, x in terms.items())
    total = sum(numbers(f) * numbers(x) for f, x in terms.items()) + numbers(rest)
    np.testing.assert_allclose(total, value(text, **POINT), rtol=1e-9, atol=1e-12)


def test_boxcox_passes_smoothly_through_the_log():
    slope = derivative(parse("boxcox(x, l)"), "l")
    for power in (0.0, 1e-9, -1e-5):
        evaluator = Evaluator({"x": 3.0, "l": power}.__getitem__)
        assert evaluator.numbers(parse("boxcox(x, l)")) == pytest.approx(math.log(3), rel=1e-5)
        assert evaluator.numbers(slope) == pytest.approx(math.log(3) ** 2 / 2, rel=1e-5)
    assert Evaluator({"x": 0.0, "l": 0.5}.__getitem__).numbers(slope) == 4


def test_a_long_sum_holds_few_terms_at_once():
    x, formula = np.ones(100_000), parse(" + ".join(f"{n} * x" for n in range(100)))
    tracemalloc.start()
    total = Evaluator(lambda _: x).numbers(formula)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total[0] == 4950
    assert peak < 10 * x.nbytes
