"""Sets inputs of a model to other values, and reads the probabilities."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.analyses import common
from core.analyses.explain.inputs import Input, Inputs
from core.analyses.groups import picked, quantiles, with_unit
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Axis, Finding, InputError, Progress, Rug, floats
from core.results.numbers import amount
from core.results.words import count
from core.study.study import Study

MOST_INPUTS = 15  # in a chart
# Amounts of work, in logit probabilities.
THOROUGH = 1e8
_AT_ONCE = 4e6
_HELD = 1.5e7  # probabilities in memory
_MOST_COPIED = 1 << 20  # values of inputs, at once
_TAIL = 0.01  # of the data, left off each end of a grid
_TICKS = 200


def rounded(value: float) -> str:
    return amount(float(f"{value:.3g}") if abs(value) < 100 else round(value))


@dataclass(frozen=True, eq=False)
class Grid:
    """The values that an input is set to."""

    source: Input
    points: Array
    shares: Array  # of the data, nearest to each point
    categorical: bool
    ticks: Array  # evenly spaced quantiles
    deviation: float

    @property
    def title(self) -> str:
        return self.source.label + f", {self.source.unit}" * bool(self.source.unit and not self.categorical)

    @property
    def positions(self) -> tuple[float, ...]:
        return floats(range(len(self.points)) if self.categorical else self.points)

    @property
    def cells(self) -> list[str | float]:
        return [self.source.text(point) if self.categorical else float(point) for point in self.points]

    @property
    def axis(self) -> Axis:
        if not self.categorical:
            return Axis(self.title)
        names = (f"{name} ({share:.0%} of the data)" for name, share in zip(self.cells, self.shares, strict=True))
        return Axis(self.title, tuple(names))

    @property
    def rug(self) -> tuple[Rug, ...]:
        return () if self.categorical else (Rug(floats(np.unique(self.ticks))),)

    def words(self, value: float) -> str:
        if self.categorical:
            return f"“{self.source.text(value)}”"
        return with_unit(rounded(value), self.source.unit)


class Probe:
    def __init__(self, study: Study, name: str) -> None:
        self.model, self.data = study.results[name].model, study.choices()
        self.shown = common.in_view(self.data)
        self.inputs = Inputs(self.model, self.data, study.setup, common.largest(self.data, 20))
        self.seed = self.inputs.seed

    def number(self, key: str) -> int:
        if not self.inputs:
            raise InputError.of("The model reads no column.", "Add one to a utility.")
        return picked(key, {each.key: number for number, each in enumerate(self.inputs)}, "input of the model")

    def alternative(self, name: str, number: int, swings: Array) -> int:
        """The one named, or the input's own, or else the one that it moves most."""
        if name:
            return picked(name, {each: j for j, each in enumerate(self.data.alternatives)}, "alternative")
        readers = list(self.inputs[number].readers)
        return readers[int(np.argmax(swings[readers]))]

    def in_use(self, *numbers: int) -> Array:
        """The situations that have all these inputs."""
        masks = [self.inputs[number].situations(self.data) for number in numbers]
        found = np.flatnonzero(np.all([self.data.weight > 0, *masks], axis=0))
        if not len(found):
            labels = " and ".join(self.inputs[number].label for number in numbers)
            raise InputError.of(f"No situation has {labels}.", "Choose another input.")
        return found

    def sample(self, among: Array, size: int) -> Array:
        """A larger sample holds every smaller one."""
        return np.sort(np.random.default_rng(self.seed).permutation(among)[:size])

    def size(self, predictions: int, among: int, rows: int) -> int:
        """The situations in a final finding: the `rows` asked for, or as many as time and memory allow."""
        cells = min(THOROUGH, _HELD * self.model.effort)
        return min(rows or common.affordable(self.model, self.data, predictions, cells, 200), among)

    def refined(
        self, predictions: int, among: int, rows: int, progress: Progress, work: Callable[[int], Finding]
    ) -> Finding:
        size = self.size(predictions, among, rows)
        finding = common.refined(self.model, self.data, predictions, size, progress, work)
        return replace(finding, method=finding.method + self.inputs.remark)

    def swept(
        self, data: ChoiceData, numbers: list[int], settings: Array, progress: Progress, utilities: bool = False
    ) -> Array:
        """(settings, alternatives, situations), from settings of (settings, numbers, situations or 1)."""
        values, size = self.inputs.values(data), len(data)
        settings = np.broadcast_to(settings, (len(settings), len(numbers), size))
        found = np.empty((len(data.codes), len(settings) * size))
        batch = common.affordable(self.model, data, 1 + len(self.inputs) // len(data.codes) // 10, _AT_ONCE)
        batch = min(batch, _MOST_COPIED // len(self.inputs))
        for first in range(0, found.shape[1], batch):
            progress.report(f"Changing {self.inputs[numbers[0]].label}", first / found.shape[1])
            setting, situation = np.divmod(np.arange(first, min(first + batch, found.shape[1])), size)
            copies = values[:, situation]
            copies[numbers] = settings[setting, :, situation].T
            built = self.inputs.build(data, copies, situation)
            found[:, first : first + batch] = (
                self.model.member_scores(built).mean(axis=1) if utilities else self.model.probabilities(built)
            )
        return found.reshape(-1, len(settings), size).swapaxes(0, 1)

    def grid(self, number: int, size: int, among: Array | None = None) -> Grid:
        """Values that occur where the input is in use, spread half by the data and half evenly."""
        source = self.inputs[number]
        among = self.in_use(number) if among is None else among
        among = among[np.isfinite(source.values(self.data)[among])]
        if not len(among):
            raise InputError.of(f"{source.label} is blank wherever it is read.", "Choose another input.")
        values, weight = source.values(self.data)[among], self.data.weight[among]
        points, place = np.unique(values, return_inverse=True)
        shares = np.bincount(place, weight) / weight.sum()
        deviation = float(np.sqrt((points - points @ shares) ** 2 @ shares))
        if source.categorical or len(points) <= 2:
            kept = np.sort(np.argsort(-shares, kind="stable")[:MOST_INPUTS])
            return Grid(source, points[kept], shares[kept], True, np.zeros(0), deviation)
        ticks = quantiles(points, shares, np.linspace(_TAIL, 1 - _TAIL, _TICKS))
        kept = (points >= ticks[0]) & (points <= ticks[-1]) | (len(np.unique(ticks)) < 3)
        points, shares = points[kept], shares[kept]
        grid = points
        if len(points) > size:
            along = np.cumsum(shares) + (points - points[0]) / np.ptp(points)
            grid = np.unique(points[np.searchsorted(along, np.linspace(along[0], along[-1], size))])
        nearest = np.searchsorted((grid[1:] + grid[:-1]) / 2, points)
        return Grid(source, grid, np.bincount(nearest, shares, len(grid)), False, ticks, deviation)

    def rows_used(self, size: int, among: int) -> str:
        which = count(among, "situation") + " that have the input" * bool(among < np.count_nonzero(self.data.weight))
        return f"all {which}" if size >= among else f"a random {size:,} of the {which} (seed {self.seed})"


def input_menu(study: Study, name: str) -> dict[str, str]:
    return {each.key: each.label for each in Probe(study, name).inputs}


def alternative_menu(study: Study, name: str) -> dict[str, str]:
    data = study.choices()
    return {"": "Automatic"} | {data.alternatives[j]: data.alternatives[j] for j in common.largest(data, 50)}


MENUS: Mapping[str, Callable[[Study, str], dict[str, str]]] = {"input": input_menu, "alternative": alternative_menu}
