"""Quoted text that its column never holds: a test that can never be true is most often a typo."""

import difflib
from collections.abc import Iterable, Iterator

from core.data.table import TableReader
from core.formula import Call, Labels, Name, Node, Text, identity, walk
from core.results import Problem
from core.results.words import listing


def text_problems(reader: TableReader, formulas: Iterable[Node]) -> Iterator[Problem]:
    quoted: dict[str, dict[str, None]] = {}
    for node in (node for formula in formulas for node in walk(formula)):
        if isinstance(node, Call) and node.op in ("==", "!=", "in"):
            for column in (arg.name for arg in node.args if isinstance(arg, Name) and arg.name in reader.columns):
                quoted.setdefault(column, {}).update({arg.value: None for arg in node.args if isinstance(arg, Text)})
    for column, texts in quoted.items():
        values = reader.columns[column] if texts else None
        if not isinstance(values, Labels):
            continue
        held, named = set(map(identity, values.labels)), set(map(identity, texts))
        for text in (text for text in texts if identity(text) not in held):
            others = {label.casefold(): label for label in values.labels if identity(label) not in named}
            near = [] if any(map(str.isdigit, text)) else difflib.get_close_matches(text.casefold(), others, 1, 0.75)
            remedy = f"Did you mean “{others[near[0]]}”?" if near else f"It holds {listing(values.labels)}."
            yield Problem(f"{column} is never “{text}”.", remedy, "error" if near else "advice")
