"""Proves from their formulas that one model is another with some parameters held or made equal."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from core.data.choices import ChoiceData
from core.formula import ONE, Name, Node, addends, names, parse, separate
from core.models.utility.structure.utilities import resolved_utilities
from core.spec import Model, Parameter, Spec
from core.spec.scope import Scope

_CENTRED = ("normal", "uniform", "triangular")  # without a spread, these are the plain coefficient


@dataclass(frozen=True)
class Restriction:
    targets: dict[str, str]  # for the larger model's parameters that stay, their names in the smaller
    on_boundary: bool  # some parameter is held at the edge of its range


class _Unproven(Exception):
    pass


def restriction(small: Spec, large: Spec, data: ChoiceData) -> Restriction | None:
    """Both are random-utility models that have been fitted on this data. None where there is no proof."""
    try:
        # Neither likelihood has the usual distribution: one is a pseudo-likelihood, and the other a second stage.
        _require(not any(each.model.influence or each.model.control for each in (small, large)))
        targets = _targets(small, large, data)
        edges = [*_parameters(small.model, large.model, targets), *_nests(small.model, large.model)]
        _require_the_rest_alike(small.model, large.model, targets)
    except _Unproven:
        return None
    return Restriction({name: target for name, target in targets.items() if target}, any(edges))


def _require(condition: object) -> None:
    if not condition:
        raise _Unproven


def _cells(spec: Spec, data: ChoiceData) -> tuple[dict[tuple[int, Node], str], set[tuple[int, Node, Node]]]:
    """The one coefficient on each variable of each alternative, and the terms that have no such form."""
    declared = spec.model.parameters.keys()
    plain: dict[tuple[int, Node], str] = {}
    tangled: set[tuple[int, Node, Node]] = set()
    for group in resolved_utilities(spec, Scope(spec.setup, data.columns), data.alternatives):
        terms, rest = separate(group.formula, declared)
        pairs = [(factor, x) for factor, term in (*terms.items(), (ONE, rest)) for x in addends(term)]
        _require(len(set(pairs)) == len(pairs))
        for factor, x in pairs:
            for j in group.positions:
                if isinstance(factor, Name):
                    _require(plain.setdefault((j, x), factor.name) == factor.name)
                else:
                    tangled.add((j, factor, x))
    return plain, tangled


def _targets(small: Spec, large: Spec, data: ChoiceData) -> dict[str, str]:
    """What each parameter in the larger model's utilities must become: one of the smaller's, or "" for 0."""
    (few, tangled), (many, also_tangled) = _cells(small, data), _cells(large, data)
    _require(few.keys() <= many.keys() and tangled == also_tangled)
    kept = {name for _, *nodes in tangled for node in nodes for name in names(node)}
    targets = {name: name for name in kept & large.model.parameters.keys()}
    for cell, name in many.items():
        _require(targets.setdefault(name, few.get(cell, "")) == few.get(cell, ""))
    return targets


def _parameters(small: Model, large: Model, targets: dict[str, str]) -> Iterator[bool]:
    """For each restriction, whether it is at an edge."""
    for name, target in targets.items():
        wide, narrow = large.parameters[name], small.parameters[target] if target else Parameter(fixed=0.0)
        _require(narrow.by_class <= wide.by_class and narrow.shift == wide.shift)
        if narrow.distribution:
            _require((narrow.distribution, narrow.side) == (wide.distribution, wide.side))
            _require(list(targets.values()).count(target) == 1)  # or it would take two draws for one
            _require(small.parameters.get(f"{target}_sd") == large.parameters.get(f"{name}_sd"))
        elif wide.distribution:
            _require(wide.distribution in _CENTRED and name not in large.options.correlated)
            _require(large.parameters.get(f"{name}_sd", Parameter()).but(start=None) == Parameter())
            yield True
        (low, high), (least, most) = _range(wide), _range(narrow)
        _require(low <= least and most <= high)
        yield low < high and least == most and least in (low, high)


def _range(parameter: Parameter) -> tuple[float, float]:
    if parameter.fixed is not None:
        return parameter.fixed, parameter.fixed
    low, high = parameter.lower, parameter.upper
    return -math.inf if low is None else low, math.inf if high is None else high


def _nests(small: Model, large: Model) -> Iterator[bool]:
    """A nest that stands apart from all others vanishes when its λ is 1."""
    _require(all(large.nests.get(name) == nest for name, nest in small.nests.items()))
    members = [member for nest in large.nests.values() for member in nest.members]
    for name, nest in large.nests.items():
        if name not in small.nests:
            _require(name not in members and not nest.members.keys() & large.nests.keys())
            _require(all(share == "1" and members.count(member) == 1 for member, share in nest.members.items()))
            _require(nest.lambda_ in large.parameters and nest.lambda_ not in small.parameters)
            low, high = _range(large.parameters[nest.lambda_])
            _require(low <= 1 <= high)
            yield high in (1, math.inf) or low == 1


def _require_the_rest_alike(small: Model, large: Model, targets: dict[str, str]) -> None:
    _require(small.options.family == large.options.family and small.classes == large.classes)
    _require(small.options.correlated in ((), tuple(targets.get(name) for name in large.options.correlated)))
    for name in _outside_utilities(small):
        _require(targets.get(name, name) == name)
        _require(small.parameters[name].but(start=None) == large.parameters.get(name, Parameter()).but(start=None))
    for name in large.parameters.keys() - targets.keys() - _outside_utilities(large):  # such as a probit's factor
        _require(
            name.removesuffix("_sd") in targets or large.parameters[name] == small.parameters.get(name, Parameter())
        )


def _outside_utilities(model: Model) -> set[str]:
    """The parameters of nests, classes and shifts."""
    texts = [*model.other_formulas, *(each.shift for each in model.parameters.values() if each.shift)]
    return {name for text in texts for name in names(parse(text))} & model.parameters.keys()
