"""A model's nests as a diagram. It needs no fit, so the nest editor draws it too."""

import graphlib
from collections.abc import Mapping, Sequence

import numpy as np

from core.results import Axis, Boxes, Chart, Links, floats
from core.spec import Model

_MOST_LEAVES = 4  # of one nest, once there are many alternatives
_MANY = 16


def nest_diagram(model: Model, alternatives: Sequence[str], values: Mapping[str, str] | None = None) -> Chart:
    """`values` are texts to show in place of formulas, such as estimates."""
    values, root = values or {}, ""
    nested = {member for nest in model.nests.values() for member in nest.members}
    children = {name: dict(nest.members) for name, nest in model.nests.items()}
    children[root] = {name: "1" for name in [*alternatives, *model.nests] if name not in nested}
    texts = {name: f"{name}\nλ = {values.get(nest.lambda_, nest.lambda_)}" for name, nest in model.nests.items()}
    texts[root] = "Choice"
    for parent, members in children.items() if len(alternatives) > _MANY else ():
        leaves = [member for member in members if member not in children]
        if rest := leaves[_MOST_LEAVES - 1 :] * (len(leaves) > _MOST_LEAVES):
            children[parent] = {member: share for member, share in members.items() if member not in rest}
            children[parent][f"{parent}\0"], texts[f"{parent}\0"] = "1", f"{len(rest)} more"

    try:
        order = list(graphlib.TopologicalSorter(children).static_order())
    except graphlib.CycleError:
        return Chart("Nests", Axis(hidden=True), Axis(hidden=True), ())
    # A leaf in several nests goes between them, so that fewer lines cross.
    homes: dict[str, list[int]] = {}
    for number, branch in enumerate(children[root]):
        for leaf in _leaves(branch, children):
            homes.setdefault(leaf, []).append(number)
    leaves = sorted(homes, key=lambda leaf: float(np.mean(homes[leaf]))) or [root]
    x, y = {name: float(place) for place, name in enumerate(leaves)}, dict.fromkeys(leaves, 0.0)
    for name in (name for name in order if children.get(name)):
        x[name] = float(np.mean([x[member] for member in children[name]]))
        y[name] = 1 + max(y[member] for member in children[name])
    nests = [name for name in children if name in x]
    for level in {y[name] for name in nests}:
        row = sorted((name for name in nests if y[name] == level), key=x.__getitem__)
        if (np.diff([x[name] for name in row]) < 0.9).any():  # crossed nests would lie on each other
            x |= dict(zip(row, floats(np.linspace(0, len(leaves) - 1, len(row))), strict=True))

    edges = [(parent, member, share) for parent in nests for member, share in children[parent].items()]
    links = Links(
        tuple((x[parent], y[parent], x[member], y[member]) for parent, member, _ in edges),
        tuple("" if share == "1" else values.get(share, share) for _, _, share in edges),
    )

    def boxes(names: list[str], colour: str) -> Boxes:
        places = floats(x[name] for name in names), floats(y[name] for name in names)
        return Boxes(*places, tuple(texts.get(name, name) for name in names), colour=colour)  # type: ignore[arg-type]

    marks = links, boxes([name for name in leaves if name not in children], "muted"), boxes(nests, "accent")
    return Chart("Nests", Axis(hidden=True), Axis(hidden=True), marks)


def _leaves(name: str, children: Mapping[str, Mapping[str, str]]) -> list[str]:
    members = children.get(name)
    return [leaf for member in members for leaf in _leaves(member, children)] if members else [name]
