"""Carries out the one-click repairs that problems offer."""

from collections.abc import Callable
from typing import Any

from core.formula import ONE, Call, Node, add, literal, parse, quoted, substitute, to_text
from core.results import Repair
from core.spec.spec import Spec

BY_LIKELIHOOD = Repair("Use maximum likelihood", "set_options", {"method": "likelihood"})
_ACTIONS: dict[str, Callable[..., Spec]] = {}


def apply_repair(spec: Spec, repair: Repair) -> Spec:
    return _ACTIONS[repair.action](spec, **repair.arguments)


def _action(function: Callable[..., Spec]) -> Callable[..., Spec]:
    _ACTIONS[function.__name__] = function
    return function


@_action
def set_data(spec: Spec, **changes: Any) -> Spec:
    return spec.but(setup=spec.setup.with_data(**changes))


@_action
def leave_out_trips(spec: Spec, trips: list[str]) -> Spec:
    network = spec.setup.network
    assert network
    return spec.but(setup=spec.setup.but(network=network.but(leave_out=(*network.leave_out, *trips))))


@_action
def set_model(spec: Spec, **changes: Any) -> Spec:
    return spec.but(model=spec.model.but(**changes))


@_action
def set_note(spec: Spec, name: str, **changes: Any) -> Spec:
    return spec.but(setup=spec.setup.with_note(name, **changes))


@_action
def set_parameter(spec: Spec, name: str, **changes: Any) -> Spec:
    return spec.but(model=spec.model.with_parameter(name, **changes))


@_action
def remove_parameter(spec: Spec, name: str) -> Spec:
    parameters = {key: each for key, each in spec.model.parameters.items() if key != name}
    correlated = tuple(key for key in spec.model.options.correlated if key != name)
    return spec.but(model=spec.model.but(parameters=parameters).with_options(correlated=correlated))


@_action
def withdraw(spec: Spec, names: list[str], parameters: list[str]) -> Spec:
    """Make alternatives unavailable throughout, and fix the parameters that only they had."""
    for name in names:
        spec = set_availability(spec, name, "0")
    for name in parameters:
        spec = set_parameter(spec, name, fixed=0.0)
    return spec


@_action
def shift_logs(spec: Spec, written: list[str]) -> Spec:
    """Each of these logs becomes one of 1 + x, in every utility."""
    model, logs = spec.model, set(map(parse, written))

    def shifted(node: Node) -> Node:
        if node in logs and isinstance(node, Call):
            return Call("log", add(ONE, *node.args))
        return Call(node.op, *map(shifted, node.args)) if isinstance(node, Call) else node

    return spec.but(model=model.but(utilities={k: to_text(shifted(parse(u))) for k, u in model.utilities.items()}))


@_action
def mark_missing(spec: Spec, column: str, codes: list[float | str]) -> Spec:
    return set_note(spec, column, missing=(*(spec.setup.note(column).missing or ()), *codes))


@_action
def set_options(spec: Spec, **changes: Any) -> Spec:
    return spec.but(model=spec.model.with_options(**changes))


@_action
def set_learning(spec: Spec, **changes: Any) -> Spec:
    return spec.but(model=spec.model.with_learning(**changes))


@_action
def set_attributes(spec: Spec, formulas: dict[str, str | None]) -> Spec:
    """Give every alternative these attributes, in place of traits of the same names. None removes one."""
    alternatives = {
        name: each.but(attributes={key: text for key, text in (each.attributes | formulas).items() if text})
        for name, each in spec.setup.alternatives.items()
    }
    data, gone = spec.setup.data, {name for name, text in formulas.items() if not text}
    return set_data(
        spec.but(setup=spec.setup.but(alternatives=alternatives)),
        traits=tuple(name for name in data.traits if name not in formulas),
        categorical=tuple(name for name in data.categorical if name not in gone),
        less_is_better=tuple(name for name in data.less_is_better if name not in gone),
    )


@_action
def set_attribute(spec: Spec, alternatives: list[str], name: str, formula: str) -> Spec:
    known = spec.setup.alternatives
    changed = {key: known[key].but(attributes=known[key].attributes | {name: formula}) for key in alternatives}
    return spec.but(setup=spec.setup.but(alternatives=known | changed))


@_action
def skip(spec: Spec, kind: str) -> Spec:
    return set_data(spec, skip=tuple(dict.fromkeys([*spec.setup.data.skip, kind])))


@_action
def keep_only(spec: Spec, formula: str) -> Spec:
    keep = spec.setup.data.keep
    return set_data(spec, keep=" and ".join(to_text(parse(each), 1) for each in (keep, formula)) if keep else formula)


@_action
def set_availability(spec: Spec, name: str, formula: str) -> Spec:
    changed = spec.setup.alternative(name).but(available=formula)
    return spec.but(setup=spec.setup.but(alternatives={**spec.setup.alternatives, name: changed}))


@_action
def leave_out(spec: Spec, formula: str) -> Spec:
    return set_data(spec, leave_out=tuple(dict.fromkeys([*spec.setup.data.leave_out, formula])))


@_action
def redefine(spec: Spec, column: str, formula: str) -> Spec:
    """Put a formula in a column's place. In it, the column's name means the column as it was."""
    variables = spec.setup.variables
    if column in variables:
        earlier = {column: parse(variables[column])}
        variables = {**variables, column: to_text(substitute(parse(formula), earlier))}
    else:
        variables = {column: formula, **variables}  # first, so that other derived columns read it
    return spec.but(setup=spec.setup.but(variables=variables))


@_action
def fill(spec: Spec, column: str, value: float) -> Spec:
    """Fill a column's blanks, and add a 0/1 column that marks them."""
    indicator, name = f"{column}_unknown", quoted(column)
    spec = redefine(spec, column, f"where(missing({name}), {literal(value)}, {name})")
    variables = {indicator: f"missing({name})", **spec.setup.variables}
    return spec.but(setup=spec.setup.but(variables=variables))


@_action
def redefine_all(spec: Spec, formulas: dict[str, str]) -> Spec:
    for column, formula in formulas.items():
        spec = redefine(spec, column, formula)
    return spec
