"""Where a term's minus sign is written: -exp(b) * x at the start of a sum, and k - exp(b) * x after that."""

from collections.abc import Iterable

from core.formula import Call, Node, Number, add, negate


def sum_of(terms: Iterable[Node]) -> Node:
    return add(*(_sign_outside(term) if at else sign_inside(term) for at, term in enumerate(terms)))


def sign_inside(term: Node) -> Node:
    match term:
        case Call("neg", (product,)):
            return _turned(product)
    return term


def _sign_outside(term: Node) -> Node:
    first = _first_factor(term)
    is_negative = first.value < 0 if isinstance(first, Number) else isinstance(first, Call) and first.op == "neg"
    return negate(_turned(term)) if is_negative else term


def _first_factor(node: Node) -> Node:
    return _first_factor(node.args[0]) if isinstance(node, Call) and node.op in ("*", "/") else node


def _turned(node: Node) -> Node:
    """With the sign of its first factor turned over."""
    match node:
        case Call("*" | "/" as operator, (left, right)):
            return Call(operator, _turned(left), right)
    return negate(node)
