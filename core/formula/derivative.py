"""The derivative of a tree, as a tree."""

import math

from core.formula.algebra import add, choose, divide, multiply, negate
from core.formula.tree import ONE, TESTS, ZERO, Call, Node, Number, names


def derivative(node: Node, name: str) -> Node:
    if name not in names(node):
        return ZERO
    if not isinstance(node, Call):
        return ONE
    if node.op in TESTS:
        return ZERO
    slopes = [derivative(arg, name) for arg in node.args]
    match node.op:
        case "+":
            return add(*slopes)
        case "neg":
            return negate(slopes[0])
        case "where":
            return choose(node.args[0], slopes[1], slopes[2])
        case "min" | "max":
            return choose(Call("<=" if node.op == "min" else ">=", *node.args), *slopes)
    return add(*map(multiply, slopes, _partials(node)))


def _partials(node: Call) -> list[Node]:
    """The derivative in each argument."""
    match node.op, node.args:
        case "*", (a, b):
            return [b, a]
        case "/", (_, b):
            return [divide(ONE, b), negate(divide(node, b))]
        case "**", (a, b):
            return [multiply(b, Call("**", a, add(b, Number(-1.0)))), multiply(node, Call("log", a))]
        case "boxcox", (x, power):
            return [Call("**", x, add(power, Number(-1.0))), Call("boxcox_slope", x, power)]
        case "log", (x,):
            return [divide(ONE, x)]
        case "exp", _:
            return [node]
        case "sqrt", _:
            return [divide(Number(0.5), node)]
        case "abs", (x,):
            return [Call("sign", x)]
        case "log_normal_cdf", (x,):
            return [Call("exp", add(_log_density(x), negate(node)))]
        case "normal_quantile_of_log", (x,):
            return [Call("exp", add(x, negate(_log_density(node))))]
    raise NotImplementedError(node.op)


def _log_density(x: Node) -> Node:
    return add(multiply(Number(-0.5), multiply(x, x)), Number(-0.5 * math.log(2 * math.pi)))
