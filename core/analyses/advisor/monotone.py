"""Where more of an attribute raises its alternative's utility, in a fitted model as a whole.

Each column is swept over its whole range and somewhat past it, for every value of whatever it interacts with, in each
latent class, and for people at the middle and at both ends of the tastes.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.analyses.advisor.roles import Roles
from core.analyses.advisor.stage import Stage
from core.data.choices import Columns
from core.data.keys import distinct
from core.estimation.draws import quantiles
from core.formula import Array, Call, Evaluator, Labels, Name, Node, Number, Value, add, addends, names, numeric, walk

_POINTS = 40
_NUDGE = 1e-5  # of the range
_PAST = 1.25  # times the largest value, which new data may reach
_ROUNDING = 1e-11
_MIDDLE, _TASTES = 1 << 15, (1 << 15, 0, -1)  # places among a draw's quantiles


class Spot(NamedTuple):
    column: str
    alternative: int
    segment: int
    taste: int
    past: bool  # beyond the data's range


class Watch:
    def __init__(self, roles: Roles) -> None:
        self.roles, data = roles, roles.data

        def column(name: str) -> Array | Labels:
            return data.columns[name] if name in data.columns else data.evaluator().numbers(roles.derived[name])

        # A time that is made of no other times, such as distance / speed, is swept as if it were a column.
        self._data = replace(data, columns=Columns([*data.columns, *roles.derived], column))
        self._derived = {text: node for text, node in roles.derived.items() if names(node).isdisjoint(roles.falling)}
        self._watched: dict[str, bool] = {}
        self._points: dict[str, Array] = {}
        self._cells: dict[tuple[str, tuple[int, ...]], Array] = {}

    def rises(self, stage: Stage) -> dict[Spot, bool]:
        """For each attribute that the model reads."""
        structure, found = stage.structure, dict[Spot, bool]()
        for segment, each in enumerate(structure.segments):
            for group in each.utilities:
                for column, terms in self._reading(group.formula):
                    for taste in _TASTES:
                        if taste == _MIDDLE or not names(add(*terms)).isdisjoint(structure.draws):
                            draws = {name: float(quantiles(shape)[taste]) for name, shape in structure.draws.items()}
                            zones = self._rises(column, terms, group.positions, stage.known | draws)
                        for past, rises in enumerate(zones):
                            found |= {Spot(column, j, segment, taste, bool(past)): rises for j in group.positions}
        return found

    def _reading(self, utility: Node) -> Iterator[tuple[str, list[Node]]]:
        """Each watched column, with the terms that read it."""
        inside = set(walk(utility))
        derived = {text: _named(utility, node, text) for text, node in self._derived.items() if node in inside}
        for column, formula in (dict.fromkeys(names(utility), utility) | derived).items():
            if self.is_watched(column):
                yield column, [term for term in addends(formula) if column in names(term)]

    def broken(self, before: Mapping[Spot, bool], after: Mapping[Spot, bool]) -> set[str]:
        """The times and costs that have come to attract, and the other attributes that used to deter."""
        falling = self.roles.falling
        return {
            spot.column for spot, rises in after.items() if rises and not before.get(spot, spot.column not in falling)
        }

    def wrong(self, rises: Mapping[Spot, bool]) -> set[str]:
        """The times and costs that attract ordinary people within the data's range."""
        usual = (spot for spot, up in rises.items() if up and spot.taste == _MIDDLE and not spot.past)
        return {spot.column for spot in usual} & self.roles.falling

    def is_watched(self, name: str) -> bool:
        if name not in self._watched:
            roles = self.roles
            is_attribute = name in roles.falling or (
                name in self._data.columns
                and roles.joint_owners(names(roles.derived.get(name, Name(name)))) is not None
            )
            self._watched[name] = is_attribute and len(self._range(name)) > 1
        return self._watched[name]

    def _range(self, column: str) -> Array:
        if column not in self._points:
            values = numeric(self._data.columns[column])
            values = values[self._data.available] if values.ndim == 2 else values
            values = np.unique(values[np.isfinite(values)])
            if len(values) > _POINTS:
                values = np.union1d(_spaced(values), np.linspace(values[0], values[-1], _POINTS))
            self._points[column] = values
        return self._points[column]

    def _rises(
        self, column: str, terms: list[Node], positions: tuple[int, ...], given: Mapping[str, float]
    ) -> tuple[bool, bool]:
        """Within the data's range, and past it."""
        points = self._range(column)
        low, high, nudge = points[0], points[-1], _NUDGE * np.ptp(points)
        if len(points) > _POINTS:  # the slope is extreme on either side of a knot
            knots = np.abs([each.value for each in walk(add(*terms)) if isinstance(each, Number)])
            points = np.union1d(points, np.clip([*knots, *(knots - 2 * nudge), high - nudge], low, high))
        points = np.append(points, high + (_PAST - 1) * max(high, high - low))[:, None]
        worst = np.zeros((2, len(points) - 1))
        for others, part in _apart(terms, {column, *given}):
            known: dict[str, Value] = {**given, **self._samples(sorted(others), positions), column: points}
            usual = Evaluator(known.__getitem__).numbers(part)
            nudged = Evaluator((known | {column: points + nudge}).__getitem__, known.__getitem__).numbers(part)
            with np.errstate(invalid="ignore"):
                changes = np.array([np.diff(usual, axis=0), (nudged - usual)[:-1]])
            worst += np.nan_to_num(np.fmax.reduce(changes, axis=2), posinf=1, neginf=-1e300)
        return bool((worst[:, :-1] > _ROUNDING).any()), bool((worst[:, -1] > _ROUNDING).any())

    def _samples(self, columns: list[str], positions: tuple[int, ...]) -> dict[str, Value]:
        """The columns' values in cells that between them span each one's range."""
        if not columns:
            return {}
        alternatives, situations = np.hstack([self._spanning(column, positions) for column in columns])
        found = {column: self._data.columns[column] for column in columns}
        return {name: each[(alternatives, situations)[-each.ndim :]] for name, each in found.items()}

    def _spanning(self, column: str, positions: tuple[int, ...]) -> Array:
        if (column, positions) not in self._cells:
            rows, situations = np.nonzero(self._data.available[list(positions)])
            cells, values = np.array([np.array(positions)[rows], situations]), self._data.columns[column]
            ranks, first = np.unique(distinct(values[tuple(cells)[-values.ndim :]])[0], return_index=True)
            self._cells[column, positions] = cells[:, _spaced(first[ranks >= 0] if ranks[-1] >= 0 else first)]
        return self._cells[column, positions]


def _named(formula: Node, part: Node, name: str) -> Node:
    if formula == part:
        return Name(name)
    return (
        Call(formula.op, *(_named(arg, part, name) for arg in formula.args)) if isinstance(formula, Call) else formula
    )


def _spaced(values: Array) -> Array:
    return values[np.unique(np.linspace(0, len(values) - 1, _POINTS).round().astype(int))]


def _apart(terms: list[Node], ignored: Collection[str]) -> Iterator[tuple[frozenset[str], Node]]:
    """Sums of terms that have no other column in common, so that each can be at its worst at once."""
    parts: dict[frozenset[str], list[Node]] = {}
    for term in terms:
        others, joined = names(term).difference(ignored), [term]
        for columns in [columns for columns in parts if columns & others or columns == others]:
            others, joined = others | columns, parts.pop(columns) + joined
        parts[others] = joined
    return ((others, add(*joined)) for others, joined in parts.items())
