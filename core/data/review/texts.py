"""Quoted text that its column never holds: a test that can never be true is most often a typo."""

import difflib
from collections.abc import Iterable, Iterator, Mapping

from core.data.table import TableReader
from core.formula import Call, Labels, Name, Node, Text, identity, spelled, walk
from core.results import Problem
from core.results.words import listing


def text_problems(reader: TableReader, formulas: Iterable[Node]) -> Iterator[Problem]:
    quoted: dict[str, dict[str, None]] = {}
    for node in (node for formula in formulas for node in walk(formula)):
        if isinstance(node, Call) and node.op in ("==", "!=", "in"):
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


def _among_numbers(column: str, texts: Iterable[str], labels: Mapping[float, str]) -> Iterator[Problem]:
    """A column answers to its labels only if every number in it has one."""
    codes = {identity(label): code for code, label in labels.items()}
    for text in (text for text in texts if isinstance(identity(text), str)):
        cause, code = f"{column} is never “{text}”: it holds numbers.", codes.get(identity(text))
        if code is None:
            yield Problem(cause, "Write the code that stands for it.", "advice")
        else:
            yield Problem(cause, f"Not all of them have a label, so write its code, {spelled(code)}.")
