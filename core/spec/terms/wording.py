"""The grid's rows in words, with the labels and units of the set-up."""

from collections.abc import Iterable

from core.formula import ONE, Call, Name, Node, Number, Text, literal, names, spelled, to_text
from core.formula.tree import TESTS
from core.results.words import count, listing
from core.spec.setup import EVERY_OTHER, Setup
from core.spec.terms.grid import Grid
from core.spec.terms.parameters import parsed
from core.spec.terms.sharing import stem
from core.spec.terms.term import Term
from core.spec.terms.thresholds import Threshold

COMPARISONS = {
    "==": "is",
    "!=": "is not",
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
}


def spoken(node: Node, setup: Setup) -> str:
    match node:
        case Name(name):
            return setup.label(name)
        case Call(op, (Name(name), Number(value) | Text(value))) if op in COMPARISONS:
            return f"{setup.label(name)} {COMPARISONS[op]} {spelled(value)}"
        case Call("in", (Name(name), *options)) if not any(map(names, options)):
            levels = (spelled(each.value) if isinstance(each, Number | Text) else to_text(each) for each in options)
            return f"{setup.label(name)} is {' or '.join(levels)}"
        case Call("missing", (Name(name),)):
            return f"{setup.label(name)} is blank"
        case Call("not", (Call("missing", (Name(name),)),)):
            return f"{setup.label(name)} is not blank"
        case Call("not", (test,)):
            return f"not ({spoken(test, setup)})"
        case Call("and" | "or" as op, tests):
            joined = (isinstance(each, Call) and each.op in ("and", "or") for each in tests)
            words = zip((spoken(each, setup) for each in tests), joined, strict=True)
            return f" {op} ".join(f"({text})" if is_joined else text for text, is_joined in words)
    if (threshold := Threshold.of(node)) and isinstance(threshold.variable, Name):
        return f"{threshold_lead(threshold, setup)} {literal(threshold.at)}"
    return to_text(node)


def said(text: str, setup: Setup) -> str:
    """A formula, or a column's name without backticks."""
    node = None if text in setup.columns else parsed(text)
    return spoken(node, setup) if node else setup.label(text)


def listed(columns: Iterable[str], setup: Setup) -> str:
    return listing([setup.label(name) for name in columns])


def threshold_lead(threshold: Threshold, setup: Setup) -> str:
    """The words before its number."""
    sides = {**COMPARISONS, "max": "beyond", "min": "up to"}
    return f"{spoken(threshold.variable, setup)} {sides[threshold.operator]}"


def title(grid: Grid, term: Term) -> str:
    if term.is_constant:
        return "Error component" if grid.is_error_component(term) else "Constant"
    if term.variable is None:
        return stem(term).removeprefix("b_").removeprefix("wtp_")
    return spoken(term.variable, grid.words.setup)


def details(grid: Grid, term: Term) -> str:
    """What is done to the variable, as "minutes · ÷ 100 · when GA is 0"."""
    shape, setup = term.shape, grid.words.setup
    transforms = {
        "log": "logarithm",
        "log1p": "logarithm of 1 + x",
        "square": "squared",
        "boxcox": "Box-Cox",
        "piecewise": count(len(shape.parts), "segment"),
        "categories": f"is {shape.parts[0]}" if len(shape.levels) == 1 else "categories",
        "formula": "formula",
    }
    words = [
        setup.note(term.variable.name).unit if isinstance(term.variable, Name) else "",
        f"÷ {literal(shape.scale)}" if shape.scale != 1 else "",
        transforms.get(shape.transform, ""),
        *(interaction_text(each, setup) for each in term.all_interactions),
        f"÷ {spoken(shape.divisor, setup)}" if shape.divisor != ONE else "",
        "in money" if shape.money else "",
    ]
    return " · ".join(filter(None, words))


def interaction_text(node: Node, setup: Setup) -> str:
    is_test = isinstance(node, Call) and node.op in TESTS
    return f"{'when' if is_test else '×'} {spoken(node, setup)}"


def column_title(grid: Grid, column: str) -> str:
    if column != EVERY_OTHER:
        return column
    number = len(grid.columns[column])
    if len(grid.columns) > 1:
        return count(number, "other")
    return "Both alternatives" if number == 2 else f"All {count(number, 'alternative')}"


def titles_by_parameter(grid: Grid) -> dict[str, str]:
    titled = ((title(grid, term), term) for term in grid.terms)
    return {name: text for text, term in titled for name in grid.parameters(term)}
