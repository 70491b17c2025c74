import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.formula import ONE, Name, names, parse
from core.results import InputError
from core.spec import Model, Parameter, Setup
from core.spec.file import read_spec
from core.spec.terms import Grid, Shape, Term, Vocabulary, edits, parameters, sharing, wording
from core.spec.terms.term import condition

ATOMS = st.sampled_from(
    [
        *("p", "q", "r", "s") * 3,
        "time",
        "cost",
        "`a b`",
        "2",
        "-3",
        "1",
        "(ga == 0)",
        "(ga == 1)",
        "(age > 1)",
        "log(time / 10)",
        "cost ** 2",
        "boxcox(time, s)",
        "min(time, 2)",
        "max(time - 2, 0)",
        "exp(p)",
        "where(source == 1, r, 1)",
        "max(min(time, 3) - 2, 0)",
    ]
)
FORMULAS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds("{} * {}".format, inner, inner),
        st.builds("{} + {}".format, inner, inner),
        st.builds("({} - {})".format, inner, inner),
        st.builds("{} / {}".format, inner, st.sampled_from(["income", "100", "-2", "q", "(cost * 2)"])),
        st.builds("-({})".format, inner),
    ),
    max_leaves=10,
)
UTILITIES = st.fixed_dictionaries(dict.fromkeys(("car", "bus", "rail"), FORMULAS))
EDITS = (
    sharing.shared,
    sharing.per_alternative,
    lambda grid, term: edits.reshaped(grid, term, transform="log", scale=7.0),
    lambda grid, term: edits.reshaped(grid, term, transform="boxcox", divisor=Name("income")),
    lambda grid, term: edits.reshaped(grid, term, transform="piecewise", knots=(1.0, 2.5)),
    lambda grid, term: edits.reshaped(grid, term, transform="categories", levels=(1.0, 2.0)),
    lambda grid, term: edits.interacted(grid, term, condition("ga", "==", 0)),
)
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def rows(grid):
    return [(wording.title(grid, term), wording.details(grid, term), list(term.cells)) for term in grid.terms]


def after(grid, model):
    return Grid.read(model, grid.words)


@seeded
@given(utilities=UTILITIES)
def test_the_rows_add_up_to_any_formula(grid_of, value, utilities):
    grid = grid_of(**utilities)
    for key, text in utilities.items():
        np.testing.assert_allclose(value(grid.utility(key)), value(text), rtol=1e-9, atol=1e-9)


@seeded
@given(utilities=UTILITIES, data=st.data())
def test_an_edit_of_one_row_leaves_the_rest_of_each_utility(grid_of, value, utilities, data):
    grid = grid_of(**utilities)
    term = data.draw(st.sampled_from(grid.terms))
    model = edits.removed(grid, term)
    for key, text in utilities.items():
        own = value(term.cells[key].formula(term.shape)) * value(grid.scale) if key in term.cells else 0
        np.testing.assert_allclose(value(model.utilities[key]) + own, value(text), rtol=1e-9, atol=1e-7)
    if term.is_formula or term.variable == ONE:
        return
    # With the row's coefficients at zero, old and new, what is left is the other rows.
    edited = data.draw(st.sampled_from(EDITS))(grid, term)
    new = edited.parameters.keys() - grid.model.parameters.keys()
    zeros = dict.fromkeys([*term.coefficients, *new], 0.0)
    for key in utilities:
        assert names(parse(edited.utilities[key])) <= grid.words.data_names | edited.parameters.keys()
        left, expected = value(edited.utilities[key], **zeros), value(model.utilities[key], **zeros)
        defined = np.isfinite(left) & np.isfinite(expected)
        np.testing.assert_allclose(left[defined], expected[defined], rtol=1e-9, atol=1e-7)


def test_every_reference_model_reads_as_plain_rows(shared):
    specs = {path.stem: read_spec(path) for path in (shared / "reference").glob("*.toml")}
    grids = {
        name: Grid.read(spec.model, Vocabulary(spec.setup, tuple(spec.setup.alternatives)))
        for name, spec in specs.items()
        if not spec.setup.network
    }
    for name, grid in grids.items():
        assert not any(term.is_formula for term in grid.terms), name
        assert sum(term.is_constant for term in grid.terms) <= 1, name
        assert grid.written(grid.terms) == specs[name].model, name
    described = [row[:2] for row in rows(grids["swissmetro-boxcox"])]
    assert described[1:] == [("time", "÷ 100 · Box-Cox"), ("cost", "÷ 100 · when GA is 0")]
    assert len(terms := grids["mtc-nested"].terms) == 8
    assert list(sharing.groups(terms[1]).values()) == ["motor"] * 4 + ["nonmotor"] * 2


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (Shape(scale=60), "b_time * time / 60"),
        (Shape("log", scale=60), "b_time * log(time / 60)"),
        (Shape("log1p", scale=60), "b_time * log(1 + time / 60)"),
        (Shape("square", divisor=Name("income")), "b_time * time ** 2 / income"),
        (Shape("categories", levels=(2.0, "a b")), 'b_time_2 * (time == 2) + b_time_a_b * (time == "a b")'),
        (
            Shape("piecewise", knots=(-1.0, 0.0, 2.5), scale=10),
            "b_time_to_minus_1 * min(time, -1) / 10 + b_time_minus_1_to_0 * max(min(time, 0) + 1, 0) / 10"
            " + b_time_0_to_2_5 * max(min(time, 2.5) + 0, 0) / 10 + b_time_over_2_5 * max(time - 2.5, 0) / 10",
        ),
    ],
)
def test_a_transform_is_written_and_read_back(grid_of, shape, expected):
    grid = grid_of(car="b_time * time", bus="b_time * time", rail="0")
    changed = after(grid, edits.reshaped(grid, grid.terms[0], **vars(shape)))
    assert changed.model.utilities == {"car": expected, "bus": expected, "rail": "0"}
    assert [term.shape for term in changed.terms] == [shape]
    assert edits.reshaped(changed, changed.terms[0], **vars(Shape())) == grid.model


def test_a_term_that_was_subtracted_is_written_so(grid_of):
    grid = grid_of(car="b_time * time - b_cost * cost / 10")
    changed = edits.reshaped(grid, grid.terms[0], transform="log")
    assert changed.utilities["car"] == "b_time * log(time) - b_cost * cost / 10"


def test_piecewise_segments_with_one_slope_are_the_straight_line(value):
    segments = Shape("piecewise", knots=(1.0, 2.0, 3.5)).values(Name("time"))
    np.testing.assert_allclose(sum(map(value, segments)), value("time"))


def test_a_box_cox_power_starts_at_one_and_goes_with_the_transform(grid_of):
    grid = grid_of(car="b_time * time")
    grid = after(grid, edits.reshaped(grid, grid.terms[0], transform="boxcox"))
    assert grid.model.parameters["power_time"] == Parameter(start=1.0)
    assert list(edits.reshaped(grid, grid.terms[0], transform="log").parameters) == ["b_time"]


def test_a_trait_enters_all_but_the_base_under_names_that_no_column_has(grid_of):
    grid = grid_of(car="asc_car", bus="0", rail="asc_rail")
    assert list(edits.added(grid, Term(Name("income")), each=True).parameters)[2:] == ["b_income_car", "b_income_rail"]
    assert edits.added(grid, Term(Name("age"))).utilities["bus"] == "b_age2 * age"
    assert edits.added(grid, Term(Name("a b"))).utilities["bus"] == "b_a_b * `a b`"
    assert rows(after(grid, edits.added(grid, Term(Name("headway")))))[1] == ("headway", "", ["bus"])


def test_a_second_row_of_a_variable_is_named_after_what_sets_it_apart(grid_of):
    grid = grid_of(car="b_time * time", bus="b_time * time", rail="b_time * time")
    grid = after(grid, edits.added(grid, Term(Name("time"))))
    model = edits.interacted(grid, grid.terms[1], Name("ga"))
    assert model.utilities["car"] == "b_time * time + b_time_ga * time * ga"


def test_sharing_keeps_settings_and_the_order_of_the_rows(grid_of):
    grid = grid_of(**dict.fromkeys(("car", "bus", "rail"), "b_time * time + b_cost * cost"))
    grid = after(grid, grid.model.with_parameter("b_time", upper=0.0).with_parameter("b_cost", fixed=-1.0))
    each = after(grid, sharing.per_alternative(grid, grid.terms[0]))
    grouped = after(grid, sharing.regrouped(each, each.terms[0], {"bus": "Public", "rail": "public"}))
    assert [sharing.sharing(g, g.terms[0]) for g in (grid, each, grouped)] == ["shared", "each", "groups"]
    assert list(grouped.model.parameters) == ["b_time_car", "b_time_public", "b_cost"]
    assert grouped.model.parameters["b_time_public"].upper == 0
    assert sharing.shared(grouped, grouped.terms[0]) == grid.model


def test_numbered_alternatives_keep_their_whole_names_as_groups():
    words = Vocabulary(Setup(), ("mode 1", "mode 2", "mode 3"), ("x",))
    grid = Grid.read(Model(), words)
    grid = after(grid, edits.added(grid, Term(ONE), each=True))
    assert list(edits.ticked(grid, grid.terms[0], "mode 1").parameters) == ["asc_mode_2", "asc_mode_3", "asc_mode_1"]


def test_unused_parameters_go_with_their_shifts_and_correlation(grid_of):
    grid = grid_of(car="b_time * time + b_cost * cost")
    model = grid.model.with_parameter("g").with_parameter("b_time", distribution="normal", shift="g * income")
    model = model.with_parameter("b_cost", distribution="normal").with_options(correlated=("b_time", "b_cost"))
    grid = after(grid, model)
    assert "g" in edits.removed(grid, grid.terms[1]).parameters
    left = edits.removed(grid, grid.terms[0])
    assert (list(left.parameters), left.options.correlated) == (["b_cost"], ("b_cost",))
    renamed = parameters.renamed(model, grid.words, "g", "g income")
    assert renamed.parameters["b_time"].shift == "`g income` * income"


def test_untouched_and_mistaken_formulas_keep_their_text(grid_of):
    grid = grid_of(car="asc_car+time*b\n + exp(k*cost)", bus="b * time", rail="c")
    grid = after(grid, grid.model.but(utilities=grid.model.utilities | {"rail": "c * (time"}))
    assert [term.is_formula for term in grid.terms] == [False, False, True]
    model = edits.unticked(grid, grid.terms[1], "bus")
    assert model == grid.model.but(utilities=grid.model.utilities | {"bus": "0"})


def test_zones_share_a_column_until_one_gets_its_own_utility():
    words = Vocabulary(Setup(), tuple(map(str, range(500))), ("size",))
    grid = Grid.read(Model(), words)
    model = edits.added(grid, Term(Name("size"), Shape("log")))
    assert model.utilities == {"*": "b_size * log(size)"}
    grid = after(grid, edits.with_own_utility(model, "7"))
    assert [wording.column_title(grid, key) for key in grid.columns] == ["7", "499 others"]
    assert edits.without_own_utility(grid.model, "7") == model


@pytest.mark.parametrize(
    ("edit", "words_said"),
    [
        (lambda g: edits.reshaped(g, g.terms[0], scale=0.0), "above zero"),
        (lambda g: edits.reshaped(g, g.terms[0], transform="piecewise"), "needs a knot"),
        (lambda g: edits.interacted(g, g.terms[0], Name("headway")), "car has no headway"),
        (lambda g: parameters.renamed(g.model, g.words, "b", "income"), "already in use"),
        (lambda g: parameters.limited(g.model, "b", lower=1.0, upper=0.0), "below its upper bound"),
        (lambda g: parameters.limited(g.model, "b", start=1.0, upper=0.0), "can't start at 1"),
    ],
)
def test_an_impossible_edit_is_explained(grid_of, edit, words_said):
    with pytest.raises(InputError, match=words_said):
        edit(grid_of(car="b * time"))


def test_a_minus_sign_reads_well_wherever_its_row_comes(grid_of):
    grid = grid_of(car="-exp(b) * cost", bus="k - exp(b) * cost", rail="-2 * time + -c * age")
    assert [list(term.cells) for term in grid.terms if "b" in grid.parameters(term)] == [["car", "bus"]]
    model = edits.added(grid, Term(ONE), each=True, columns=["car", "rail"])
    assert model.utilities["car"] == "asc_car - exp(b) * cost"
    assert model.utilities["rail"] == "asc_rail - c * age - 2 * time"
    constants = next(term for term in grid.terms if term.is_constant)
    assert edits.removed(grid, constants).utilities["bus"] == "-exp(b) * cost"
