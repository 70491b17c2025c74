"""The ordinary model that is left once some parameters are 0."""

from collections.abc import Collection, Set

from core.formula import ZERO, Call, Name, Node, add, divide, multiply, names, negate, parse, to_text
from core.spec import Model
from core.spec.sparsity import Sparsity


def remainder(model: Model, dropped: Collection[str]) -> Model:
    """Their terms are taken out, so the columns that only they read are no longer needed."""
    gone = frozenset(dropped)

    def shortened(text: str) -> str:
        return text if names(node := parse(text)).isdisjoint(gone) else to_text(_without(node, gone))

    parameters = {
        name: each.but(shift=each.shift and shortened(each.shift), exempt=None, group=None)
        for name, each in model.parameters.items()
        if name not in gone
    }
    utilities = {name: shortened(text) for name, text in model.utilities.items()}
    return model.but(utilities=utilities, parameters=parameters, lasso=Sparsity()).with_options(method="likelihood")


def _without(node: Node, gone: Set[str]) -> Node:
    if names(node).isdisjoint(gone):
        return node
    if isinstance(node, Name):
        return ZERO
    assert isinstance(node, Call)
    args = [_without(arg, gone) for arg in node.args]
    match node.op:
        case "+":
            return add(*args)
        case "*":
            return multiply(*args)
        case "/":
            return divide(*args)
        case "neg":
            return negate(*args)
    return Call(node.op, *args)
