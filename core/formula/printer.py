"""A tree back to text that parses to the same tree."""

import re

from core.formula.parser import KEYWORDS, PLAIN_NAME
from core.formula.tree import COMPARISONS, Call, Name, Node, Number, Text

_RANK = {"or": 1, "and": 2, "not": 3, "in": 4, "+": 5, "*": 6, "/": 6, "neg": 7, "**": 8}
_RANK |= dict.fromkeys(COMPARISONS, _RANK["in"])
_ATOM = 9


def quoted(name: str) -> str:
    """A name as it is written in a formula."""
    if re.fullmatch(PLAIN_NAME, name) and name not in KEYWORDS:
        return name
    return "`" + name.replace("`", "``") + "`"


def literal(value: float | str) -> str:
    """A number or a text as it is written in a formula."""
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return repr(float(value) + 0.0).removesuffix(".0")


def spelled(value: float | str) -> str:
    """A value as the file shows it."""
    return value if isinstance(value, str) else literal(value)


def to_text(node: Node, above: int = 0) -> str:
    """The formula, in brackets if it binds no tighter than `above`."""
    match node:
        case Name(name):
            return quoted(name)
        case Text(text):
            return literal(text)
        case Number(value):
            return f"({literal(value)})" if value < 0 and above >= _RANK["neg"] else literal(value)
    rank = _RANK.get(node.op, _ATOM)
    return f"({_call(node, rank)})" if rank <= above else _call(node, rank)


def _call(node: Call, rank: int) -> str:
    first, *rest = node.args
    match node.op:
        case "+":
            return to_text(first, rank) + "".join(map(_addend, rest))
        case "neg":
            return "-" + to_text(first, rank)
        case "not":
            return "not " + to_text(first, rank - 1)
        case "in":
            return f"{to_text(first, rank)} in ({', '.join(to_text(option, rank) for option in rest)})"
        case "*" | "/":
            return f"{to_text(first, rank - 1)} {node.op} {to_text(rest[0], rank)}"
        case op if op in _RANK:
            return f" {op} ".join(to_text(arg, rank) for arg in node.args)
    return f"{node.op}({', '.join(map(to_text, node.args))})"


def _addend(node: Node) -> str:
    match node:
        case Call("neg", (inner,)):
            return " - " + to_text(inner, _RANK["+"])
        case Number(value) if value < 0:
            return " - " + literal(-value)
    return " + " + to_text(node, _RANK["+"])
