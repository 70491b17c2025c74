"""A model with its inputs, and the samples of situations on which those are changed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.explain.grid import Grid, grid_of
from core.analyses.explain.inputs import Inputs
from core.analyses.groups import picked
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Finding, InputError, Progress
from core.results.words import count
from core.study.study import Study

# Amounts of work, in logit probabilities.
THOROUGH = 1e8
_AT_ONCE = 2e7
_MOST_CELLS = 1.5e7  # probabilities in all, however fast the model
_MOST_COPIED = 1 << 19  # probabilities and values of inputs, at once

Rows = Annotated[
    int, Field(ge=0, title="Choices to use", description="By default all of them, or a sample if there are very many.")
]


class Probe:
    def __init__(self, study: Study, name: str) -> None:
        self.model, self.data = study.choice_model(name), study.choices()
        self.shown = common.in_view(self.data)
        self.inputs = Inputs(self.model, self.data, study.setup, common.largest(self.data, 20))
        self.seed = self.inputs.seed

    def number(self, key: str) -> int:
        return self.inputs.required().number(key)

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
        cells = min(THOROUGH, _MOST_CELLS * self.model.effort)
        return min(rows or common.affordable(self.model, self.data, predictions, cells, 200), among)

    def refined(
        self, predictions: int, among: int, rows: int, progress: Progress, work: Callable[[int], Finding]
    ) -> Finding:
        size = self.size(predictions, among, rows)
        finding = common.refined(self.model, self.data, predictions, size, progress, work)
        return replace(finding, method=finding.method + self.inputs.remark)

    def pieces(self, data: ChoiceData, number: int, copies: int, progress: Progress) -> Iterator[slice]:
        """Of the situations, each to be copied so many times with this input changed."""
        affordable = common.affordable(self.model, data, copies, _AT_ONCE, 1)
        size = max(min(affordable, _MOST_COPIED // copies // (len(self.inputs) + len(data.codes))), 1)
        for first in range(0, len(data), size):
            progress.report(f"Changing {self.inputs[number].label}", first / len(data))
            yield slice(first, first + size)

    def grid(self, number: int, size: int, among: Array | None = None) -> Grid:
        return grid_of(self.inputs[number], self.data, self.in_use(number) if among is None else among, size)

    def rows_used(self, size: int, among: int) -> str:
        which = count(among, "situation") + " that have the input" * bool(among < np.count_nonzero(self.data.weight))
        return f"all {which}" if size >= among else f"a random {size:,} of the {which} (seed {self.seed})"


def input_menu(study: Study, name: str) -> dict[str, str]:
    return {each.key: each.label for each in Probe(study, name).inputs}


def alternative_menu(study: Study, name: str) -> dict[str, str]:
    data = study.choices()
    return {"": "Automatic"} | {data.alternatives[j]: data.alternatives[j] for j in common.largest(data, 50)}


MENUS: Mapping[str, Callable[[Study, str], dict[str, str]]] = {"input": input_menu, "alternative": alternative_menu}
