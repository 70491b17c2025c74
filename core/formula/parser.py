"""Text to a tree. A mistake is reported with its position, so an editor can underline it."""

import functools
import itertools
import math
from typing import Any

import lark

from core.formula.tree import Call, Name, Node, Number, Text
from core.formula.values import EXACT
from core.results.words import suggestion

MOST_DEPTH = 100
MOST_CHARACTERS = 200_000

# Each function's fewest and most arguments, and how it is called.
FUNCTIONS: dict[str, tuple[int, float, str]] = {
    "log": (1, 1, "log(x)"),
    "exp": (1, 1, "exp(x)"),
    "sqrt": (1, 1, "sqrt(x)"),
    "abs": (1, 1, "abs(x)"),
    "min": (2, math.inf, "min(a, b)"),
    "max": (2, math.inf, "max(a, b)"),
    "boxcox": (2, 2, "boxcox(x, l)"),
    "where": (3, 3, "where(test, a, b)"),
    "missing": (1, 1, "missing(x)"),
}
KEYWORDS = ("and", "or", "not", "in")
PLAIN_NAME = r"[^\W\d][\w\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e\u3099\u309a]*"  # letters with their marks

_GRAMMAR = rf"""
?start: either
?either: both (OR both)*
?both: negation (AND negation)*
?negation: _NOT negation -> denial | comparison
?comparison: sum (COMPARE sum)* | sum IN options -> among | sum _NOT IN options -> not_among
options: "(" sum ("," sum)* ","? ")" | "[" sum ("," sum)* ","? "]"
?sum: product (SIGN product)*
?product: product TIMES signed | signed
?signed: SIGN signed | power
?power: atom "**" signed | atom
?atom: NUMBER -> number | STRING -> text | NAME -> name | QUOTED -> name
     | NAME "(" either ("," either)* ")" -> function | "(" either ")"
OR.2: /or\b/
AND.2: /and\b/
_NOT.2: /not\b/
IN.2: /in\b/
COMPARE: /[=!<>]=|[<>]/
SIGN: /[-+−–]/
TIMES: /\*(?!\*)|[\/×÷]/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
STRING: /"([^"]|"")*"|'([^']|'')*'/
QUOTED: /`([^`]|``)+`/
NAME: /{PLAIN_NAME}/
%ignore /\s+/
"""
_LIST = "List each value: x in (1, 2, 3), or x not in (1, 2, 3)."
_HINTS = {
    "=": "Write == to compare.",
    "^": "Write ** for a power.",
    "&": "Write and.",
    "|": "Write or.",
    "!": "Write not, or != for “differs from”.",
    ">": "Write != for “differs from”, or add what is missing before it.",
    **{word.upper(): f"Write {word} in small letters." for word in KEYWORDS},
    ",": "Decimals are written with a point.",
    ".": "Put a name that has a dot between backticks, as in `cost.bus`.",
    ")": "Remove it, or add what is missing before it.",
    **dict.fromkeys("\"'`", "Close the quotation."),
    **dict.fromkeys("“”‘’", "Use straight quotes."),
}


class FormulaError(Exception):
    def __init__(self, message: str, span: tuple[int, int]) -> None:
        super().__init__(message)
        self.span = span


def _span(token: lark.Token) -> tuple[int, int]:
    return token.start_pos or 0, token.end_pos or 0


def _unquoted(token: str) -> str:
    return token[1:-1].replace(token[0] * 2, token[0])


def _test(op: str, *sides: Node) -> Node:
    """A long id is matched as text: as a number it would equal its neighbours too."""

    def exact(node: Node) -> Node:
        if isinstance(node, Number) and abs(node.value) >= EXACT and node.typed.isdigit():
            return Text("-" * (node.value < 0) + node.typed)
        return node

    return Call(op, *(map(exact, sides) if op in ("==", "!=", "in") else sides))


@lark.v_args(inline=True)
class _Builder(lark.Transformer):
    def number(self, token: lark.Token) -> Node:
        if math.isinf(float(token)):
            raise FormulaError(f"{token} is too large a number.", _span(token))
        return Number(float(token), str(token))

    def text(self, token: lark.Token) -> Node:
        return Text(_unquoted(token))

    def name(self, token: lark.Token) -> Node:
        return Name(_unquoted(token) if token.type == "QUOTED" else str(token), _span(token))

    def function(self, token: lark.Token, *args: Node) -> Node:
        if token not in FUNCTIONS:
            hint = suggestion({"ln": "log", "if": "where"}.get(token.lower(), token), FUNCTIONS)
            raise FormulaError(f"{token} is not a function. {hint or 'To multiply, write *.'}", _span(token))
        fewest, most, usage = FUNCTIONS[token]
        if not fewest <= len(args) <= most:
            raise FormulaError(f"{token} has the wrong number of values. Write {usage}.", _span(token))
        if token in ("min", "max"):
            bare = [isinstance(each, Number) for each in args]
            if not all(bare) and any(map(all, itertools.pairwise(bare))):
                remedy = "Write decimals with a point, and thousands with no comma."
                raise FormulaError(f"{token} has a comma between two numbers. {remedy}", _span(token))
            return functools.reduce(lambda a, b: Call(str(token), a, b), args)
        return Call(str(token), *args)

    def power(self, base: Node, exponent: Node) -> Node:
        return Call("**", base, exponent)

    def signed(self, sign: str, node: Node) -> Node:
        if sign == "+":
            return node
        return Number(-node.value, node.typed) if isinstance(node, Number) else Call("neg", node)

    def product(self, left: Node, op: str, right: Node) -> Node:
        return Call("*" if op in "*×" else "/", left, right)

    def sum(self, first: Node, *rest: Node) -> Node:
        return Call("+", first, *map(self.signed, map(str, rest[::2]), rest[1::2]))

    def comparison(self, *chain: Node) -> Node:
        tests = [_test(str(chain[i]), chain[i - 1], chain[i + 1]) for i in range(1, len(chain), 2)]
        return tests[0] if len(tests) == 1 else Call("and", *tests)

    def options(self, *nodes: Node) -> tuple[Node, ...]:
        return nodes

    def among(self, node: Node, token: lark.Token, options: tuple[Node, ...]) -> Node:
        if any(isinstance(each, Call) and each.op == "+" and not each.names for each in options):
            raise FormulaError(f"A minus sign subtracts, and makes no range. {_LIST}", _span(token))
        return _test("in", node, *options)

    def not_among(self, node: Node, token: lark.Token, options: tuple[Node, ...]) -> Node:
        return Call("not", self.among(node, token, options))

    def denial(self, node: Node) -> Node:
        return Call("not", node)

    def either(self, first: Node, *rest: Any) -> Node:
        """`x == 1 or 2` would always be true. A bare 0 or 1 may be an attribute that was written out."""
        for token, node in zip(rest[::2], rest[1::2], strict=True):
            if isinstance(node, Number | Text) and node.value not in (0, 1):
                raise FormulaError(f"After {token}, a value stands alone with no test. {_LIST}", _span(token))
        return Call(str(rest[0]), first, *rest[1::2])

    both = either


@functools.cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


@functools.lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    if len(text) > MOST_CHARACTERS:
        raise FormulaError(f"The formula is longer than {MOST_CHARACTERS:,} characters. Shorten it.", (0, 1))
    try:
        node: Node = _parser().parse(text)  # type: ignore[assignment]
    except lark.UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        raise _unexpected(text[at], (at, at + 1), "Remove it, or put the whole name between backticks.") from None
    except lark.UnexpectedToken as error:
        if error.token.type != "$END":
            raise _unexpected(error.token, _span(error.token), "An operator or a value is missing before it.") from None
        remedy = "Close the bracket." if text.count("(") > text.count(")") else "Add a number or a name."
        end = len(text.rstrip())
        raise FormulaError(f"The formula ends too soon. {remedy}", (max(end - 1, 0), end)) from None
    if isinstance(node, Call) and node.depth > MOST_DEPTH:
        raise FormulaError(f"The formula is nested over {MOST_DEPTH} deep. Simplify it.", (0, len(text)))
    return node


def _unexpected(piece: str, span: tuple[int, int], remedy: str) -> FormulaError:
    return FormulaError(f"“{piece}” is not expected here. {_HINTS.get(piece, remedy)}", span)
