"""A formula as an immutable tree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
TESTS = frozenset({*COMPARISONS, "in", "and", "or", "not", "missing"})  # these give 1 or 0


@dataclass(frozen=True)
class Number:
    value: float
    typed: str = field(default="", compare=False, repr=False)  # unsigned, with any digits that the value has lost


@dataclass(frozen=True)
class Text:
    value: str


@dataclass(frozen=True)
class Name:
    name: str
    span: tuple[int, int] = field(default=(0, 0), compare=False, repr=False)  # where it was typed


class Call:
    """An operator or function with its arguments. "+" takes any number; a - b is a + neg(b)."""

    __slots__ = ("_hash", "args", "depth", "names", "op", "size")
    __match_args__ = ("op", "args")

    def __init__(self, op: str, *args: "Node") -> None:
        self.op = op
        self.args = args
        calls = [arg for arg in args if isinstance(arg, Call)]
        self.depth: int = 1 + max((call.depth for call in calls), default=0)
        self.size: int = len(args) + sum(call.size for call in calls)
        self.names: frozenset[str] = frozenset().union(*map(names, args))
        self._hash = hash((op, args))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and (self._hash, self.op, self.args) == (other._hash, other.op, other.args)

    def __repr__(self) -> str:
        return f"Call{(self.op, *self.args)}"


Node = Number | Text | Name | Call
ZERO, ONE = Number(0.0), Number(1.0)


def names(node: Node) -> frozenset[str]:
    if isinstance(node, Call):
        return node.names
    return frozenset({node.name} if isinstance(node, Name) else ())


def walk(node: Node) -> Iterator[Node]:
    """Every node, parents first and left to right."""
    yield node
    if isinstance(node, Call):
        for arg in node.args:
            yield from walk(arg)


def quantities(node: Node) -> Iterator[str]:
    """The names that count as amounts, in order: those outside comparisons and other tests."""
    match node:
        case Name(name):
            yield name
        case Call(op, args) if op not in TESTS:
            for arg in args[op == "where" :]:
                yield from quantities(arg)


def substitute(node: Node, replacements: Mapping[str, Node]) -> Node:
    if isinstance(node, Name):
        return replacements.get(node.name, node)
    if isinstance(node, Call) and any(name in replacements for name in node.names):
        return Call(node.op, *(substitute(arg, replacements) for arg in node.args))
    return node
