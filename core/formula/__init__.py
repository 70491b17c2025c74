"""Parse, print, evaluate and differentiate formulas. Nothing here calls `eval`."""

from core.formula.algebra import add, addends, choose, divide, multiply, negate, separate
from core.formula.derivative import derivative
from core.formula.evaluator import Evaluator
from core.formula.parser import FUNCTIONS, FormulaError, parse
from core.formula.printer import literal, quoted, spelled, to_text
from core.formula.tree import ONE, ZERO, Call, Name, Node, Number, Text, names, quantities, substitute, walk
from core.formula.values import Array, Labels, Value, identity, is_missing, numeric

__all__ = [
    "FUNCTIONS",
    "ONE",
    "ZERO",
    "Array",
    "Call",
    "Evaluator",
    "FormulaError",
    "Labels",
    "Name",
    "Node",
    "Number",
    "Text",
    "Value",
    "add",
    "addends",
    "choose",
    "derivative",
    "divide",
    "identity",
    "is_missing",
    "literal",
    "multiply",
    "names",
    "negate",
    "numeric",
    "parse",
    "quantities",
    "quoted",
    "separate",
    "spelled",
    "substitute",
    "to_text",
    "walk",
]
