"""The formulas that menus can build: pieces joined from left to right. Each is written, and read back."""

from dataclasses import dataclass

from core.formula import Call, Name, Node, Number, Text, spelled, to_text
from core.results.words import listing
from core.spec.terms.parameters import parsed

Value = float | str

JOINS = {"*": "times", "/": "divided by", "+": "plus", "-": "minus", "and": "and", "or": "or"}
TESTS = {
    "==": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "missing": "is blank",
    "present": "is not blank",
}
FORMS = {"": "as it is", **TESTS, "log": "its logarithm", "sqrt": "its square root", "abs": "without its sign"}
LISTING = ("==", "!=")  # these take one value or several
ORDERING = ("<", "<=", ">", ">=")  # and these one number


@dataclass(frozen=True)
class Piece:
    source: Value  # a column's name, or a number
    form: str = ""
    values: tuple[Value, ...] = ()
    join: str = ""  # to what comes before it

    @property
    def is_test(self) -> bool:
        return self.form in (*TESTS, "") and self.join in ("", "and", "or")


def written(pieces: list[Piece]) -> str:
    node = _node(pieces[0])
    for piece in pieces[1:]:
        op, right = ("+", Call("neg", _node(piece))) if piece.join == "-" else (piece.join, _node(piece))
        runs_on = isinstance(node, Call) and node.op == op and op in ("+", "and", "or")
        node = Call(op, *(node.args if runs_on and isinstance(node, Call) else (node,)), right)
    return to_text(node)


def _node(piece: Piece) -> Node:
    source = Name(piece.source) if isinstance(piece.source, str) else Number(piece.source)
    values = [Text(value) if isinstance(value, str) else Number(value) for value in piece.values]
    if piece.form == "present":
        return Call("not", Call("missing", source))
    if len(values) > 1:
        among = Call("in", source, *values)
        return among if piece.form == "==" else Call("not", among)
    return Call(piece.form, source, *values) if piece.form else source


def read(formula: str) -> list[Piece] | None:
    """None for a formula that the menus can't show."""
    node = parsed(formula)
    return _pieces(node) if node else None


def _pieces(node: Node) -> list[Piece] | None:
    if piece := _piece(node, ""):
        return [piece]
    if not isinstance(node, Call) or node.op not in JOINS or not (pieces := _pieces(node.args[0])):
        return None
    for arg in node.args[1:]:
        is_minus = node.op == "+" and isinstance(arg, Call) and arg.op == "neg"
        if not (piece := _piece(arg.args[0], "-") if is_minus and isinstance(arg, Call) else _piece(arg, node.op)):
            return None
        pieces.append(piece)
    return pieces


def _piece(node: Node, join: str) -> Piece | None:
    match node:
        case Name(source) | Number(source):
            return Piece(source, join=join)
        case Call("not", (Call("missing", (Name(name),)),)):
            return Piece(name, "present", join=join)
        case Call("not", (Call("in") as among,)) if inner := _piece(among, join):
            return Piece(inner.source, "!=", inner.values, join)
        case Call(op, (Name(name), *rest)) if op in FORMS or op == "in":
            values = tuple(each.value for each in rest if isinstance(each, Number | Text))
            if len(values) == len(rest):
                return Piece(name, "==" if op == "in" else op, values, join)
    return None


def in_words(formula: str) -> str:
    """A formula as the menus say it, or as it is written if they can't."""
    match parsed(formula):
        case Call("where", (test, Name() | Number() as then, Name() | Number() as otherwise)):
            return f"{to_text(then)} where {in_words(to_text(test))}, otherwise {to_text(otherwise)}"
    pieces = read(formula)
    if not pieces or len({piece.join for piece in pieces[1:]}) > 1:  # words have no brackets to give the order
        return formula
    amounts = len(pieces) > 1 and pieces[1].join not in ("and", "or")
    return " ".join(f"{JOINS.get(piece.join, '')} {_phrase(piece, amounts)}".strip() for piece in pieces)


def _phrase(piece: Piece, bracketed: bool) -> str:
    source = spelled(piece.source)
    if piece.form not in TESTS:
        return f"{piece.form}({source})" if piece.form else source
    values = [spelled(value) for value in piece.values]
    options = listing(values) if len(values) > 8 else " or ".join(filter(None, [", ".join(values[:-1]), *values[-1:]]))
    phrase = f"{source} {TESTS[piece.form]} {options}".strip()
    return f"({phrase})" if bracketed else phrase
