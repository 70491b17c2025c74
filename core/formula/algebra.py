"""Building trees without needless zeros and ones, and taking them apart."""

from collections.abc import Iterator, Set

from core.formula.tree import ONE, ZERO, Call, Name, Node, Number, names

_MOST_PRODUCTS = 400  # past this, multiplying out costs more than it saves


def add(*terms: Node) -> Node:
    kept = [term for term in terms if term != ZERO]
    return Call("+", *kept) if len(kept) > 1 else kept[0] if kept else ZERO


def negate(node: Node) -> Node:
    match node:
        case Number(value):
            return Number(0.0 - value)
        case Call("neg", (inner,)):
            return inner
    return Call("neg", node)


def multiply(left: Node, right: Node) -> Node:
    if ZERO in (left, right):
        return ZERO
    return right if left == ONE else left if right == ONE else Call("*", left, right)


def divide(top: Node, bottom: Node) -> Node:
    return top if top == ZERO or bottom == ONE else Call("/", top, bottom)


def choose(test: Node, a: Node, b: Node) -> Node:
    return ZERO if a == b == ZERO else Call("where", test, a, b)


def addends(node: Node) -> Iterator[Node]:
    """The terms of a sum, through brackets and minus signs."""
    match node:
        case Call("+", terms):
            for term in terms:
                yield from addends(term)
        case Call("neg", (inner,)):
            yield from map(negate, addends(inner))
        case _ if node != ZERO:
            yield node


def separate(node: Node, inner: Set[str], shared: Set[str] = frozenset()) -> tuple[dict[Node, Node], Node]:
    """Write a formula as Σ f × x + rest, and return ({f: x}, rest).

    Each f reads only `inner` and `shared` names, and no x reads an `inner` name. What has no such form,
    like boxcox(time, power) with power inner, is the rest. The part with no inner name has f = 1.
    """
    grouped: dict[Node, list[Node]] = {}
    rest = []
    for term in addends(node):
        products = _products(term, inner, shared)
        if products is None:
            rest.append(term)
        for f, x in products or ():
            grouped.setdefault(f, []).append(x)
    return {f: add(*xs) for f, xs in grouped.items()}, add(*rest)


def _products(node: Node, inner: Set[str], shared: Set[str]) -> list[tuple[Node, Node]] | None:
    used = names(node)
    if used.isdisjoint(inner):
        return [(ONE, node)]
    if isinstance(node, Name):
        return [(node, ONE)]
    assert isinstance(node, Call)
    op, args = node.op, node.args
    if op in ("+", "neg", "*", "/", "exp", "where"):
        parts = [_products(arg, inner, shared) for arg in args]
        found = None if None in parts else _combine(node, [part or [] for part in parts], inner, shared)
        if found is not None:
            return found
    return [(node, ONE)] if all(name in inner or name in shared for name in used) else None


def _combine(
    node: Call, parts: list[list[tuple[Node, Node]]], inner: Set[str], shared: Set[str]
) -> list[tuple[Node, Node]] | None:
    match node.op, parts:
        case "+", _:
            return [product for part in parts for product in part]
        case "neg", [part]:
            return [(f, negate(x)) for f, x in part]
        case "*", [left, right] if len(left) * len(right) <= _MOST_PRODUCTS:
            return [(multiply(f, g), multiply(x, y)) for f, x in left for g, y in right]
        case "/", [top, [(g, y)]]:
            return [(divide(f, g), divide(x, y)) for f, x in top]
        case "exp", [part] if all(f == ONE or names(x) <= shared for f, x in part):
            inside = add(*(multiply(x, f) for f, x in part if f != ONE))
            outside = add(*(x for f, x in part if f == ONE))
            return [(Call("exp", inside), ONE if outside == ZERO else Call("exp", outside))]
        case "where", [_, a, b] if names(test := node.args[0]).isdisjoint(inner):
            return [(f, choose(test, x, ZERO)) for f, x in a] + [(f, choose(test, ZERO, x)) for f, x in b]
    return None
