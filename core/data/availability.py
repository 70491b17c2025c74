"""Which alternatives each situation offers."""

from dataclasses import replace

import numpy as np

from core.data.choices import ChoiceData
from core.data.table import TableReader
from core.formula import Array, Node, literal, spelled, to_text
from core.results import Problem, Repair
from core.results.words import listing
from core.spec import EVERY_OTHER


def with_availability(
    data: ChoiceData, reader: TableReader, remaining: Array | bool = True
) -> tuple[ChoiceData, list[tuple[Problem, Array]]]:
    """The data with each availability formula applied, and the situations where one gives no clear answer."""
    setup = reader.setup
    available = data.available.copy()
    groups: dict[str, list[int]] = {}
    for position, name in enumerate(data.alternatives):
        groups.setdefault(name if name in setup.alternatives else EVERY_OTHER, []).append(position)
    doubts = []
    for name, positions in groups.items():
        if not (formula := setup.alternative(name).available):
            continue
        node = reader.scope.column(formula, f"the availability of {name}", name)
        asked = np.zeros_like(available)
        asked[positions] = data.available[positions] & remaining
        values = np.broadcast_to(data.evaluator().numbers(node), available.shape)
        available[positions] &= values[positions] != 0
        if (blank := asked & np.isnan(values)).any():
            doubts.append((_blank(data, reader, name, node, blank), blank.any(axis=0)))
        if (odd := asked & ~blank & (values != 0) & (values != 1)).any():
            found = np.unique(values[asked & ~blank]).tolist()
            if found != list(range(len(found))):  # a count from 0, of cars say, is clear
                chosen = np.unique(values[asked & ~blank & data.picked]).tolist()
                doubts.append((_unclear(name, node, found, chosen), odd.any(axis=0)))
    return replace(data, available=available), doubts


def _blank(data: ChoiceData, reader: TableReader, name: str, node: Node, cells: Array) -> Problem:
    text = to_text(reader.scope.written(reader.setup.alternative(name).available or "", name))
    repairs = [
        Repair(label, "set_availability", {"name": name, "formula": f"where(missing({text}), {value}, {text})"})
        for label, value in (("Blank means not available", 0), ("Blank means available", 1))
    ]
    cause = f"The availability of {name}, {to_text(node)}, is blank or not a number in {data.where(cells)}."
    return Problem(cause, "Say what a blank means, or correct the file.", repairs=tuple(repairs))


def _unclear(name: str, node: Node, found: list[float], chosen: list[float]) -> Problem:
    """Where it was ever chosen, it was available."""
    text, likely = to_text(node, above=4), chosen or found[-1:]
    test = f"{text} {'==' if len(likely) == 1 else '>='} {literal(likely[0])}"
    return Problem(
        f"The availability of {name} should be 0 or 1, but {text} holds {listing(list(map(spelled, found)))}.",
        f"Say which values mean available, as in {test}.",
        repairs=(Repair(f"Available if {test}", "set_availability", {"name": name, "formula": test}),),
    )
