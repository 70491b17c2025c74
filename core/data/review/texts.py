"""Tests that are most likely slips, such as quoted text that its column never holds."""

import difflib
from collections.abc import Iterable, Iterator, Mapping

from core.data.table import TableReader
from core.formula import Call, Labels, Name, Node, Number, Text, identity, names, numeric, spelled, to_text, walk
from core.formula.values import EXACT
from core.results import Problem
from core.results.words import listing


def text_problems(reader: TableReader, formulas: Iterable[Node]) -> Iterator[Problem]:
    quoted: dict[str, dict[str, None]] = {}
    for node in (node for formula in formulas for node in walk(formula) if isinstance(node, Call)):
        yield from _as_spoken(node)
        if node.op in ("==", "!=", "in"):
            for column in (arg.name for arg in node.args if isinstance(arg, Name) and arg.name in reader.columns):
                quoted.setdefault(column, {}).update({arg.value: None for arg in node.args if isinstance(arg, Text)})
    for column, texts in quoted.items():
        if not texts:
            continue
        if not isinstance(values := reader.columns[column], Labels):
            yield from _among_numbers(column, texts, reader.survey.value_labels.get(column, {}))
            continue
        held, named = set(map(identity, values.labels)), set(map(identity, texts))
        for text in (text for text in texts if identity(text) not in held):
            others = {label.casefold(): label for label in values.labels if identity(label) not in named}
            near = [] if any(map(str.isdigit, text)) else difflib.get_close_matches(text.casefold(), others, 1, 0.75)
            remedy = f"Did you mean “{others[near[0]]}”?" if near else f"It holds {listing(values.labels)}."
            yield Problem(f"{column} is never “{text}”.", remedy, "error" if near else "advice")


def _as_spoken(node: Call) -> Iterator[Problem]:
    """`x == 1 or 2` is always true, and `x in (1-3)` asks for -2."""
    first, *rest = node.args
    is_test = isinstance(first, Call) and first.op in ("==", "!=")
    is_bare = node.op in ("and", "or") and is_test and any(isinstance(each, Number | Text) for each in rest)
    is_range = node.op == "in" and any(isinstance(each, Call) and each.op == "+" and not names(each) for each in rest)
    if is_bare or is_range:
        cause = "a value stands alone, with no test" if is_bare else "the numbers are subtracted, and make no range"
        yield Problem(f"In “{to_text(node)}”, {cause}.", "List each value: x in (1, 2, 3), or x not in (1, 2, 3).")


def _among_numbers(column: str, texts: Iterable[str], labels: Mapping[float, str]) -> Iterator[Problem]:
    """A column answers to its labels only if every number in it has one."""
    codes = {identity(label): code for code, label in labels.items()}
    for text in (text for text in texts if not abs(numeric(text)) < EXACT):
        cause, code = f"{column} is never “{text}”: it holds numbers.", codes.get(identity(text))
        if code is None:
            yield Problem(cause, "Write the code that stands for it.", "advice")
        else:
            yield Problem(cause, f"Not all of them have a label, so write its code, {spelled(code)}.")
