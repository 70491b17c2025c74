"""A few situations, worked out at every point of the parameters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.analyses.uncertainty.sampling import Sample
from core.analyses.uncertainty.targets import Targets
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel, Parametric
from core.results import Progress
from core.study.scenarios.world import World


@dataclass(frozen=True, eq=False)
class Few:
    sample: Sample
    points: Array
    targets: Targets | None  # of a calibrated model
    progress: Progress

    def probabilities(self, world: World) -> Iterator[Array]:
        """Of the world's few, at each point. Nothing, if the model has no errors."""
        if len(self.points) > 1 and isinstance(world.model, Parametric):
            data = self.sample.of(world.data)
            found = world.model.probabilities_at(data, self.points)
            for each in self.targets.held(replace(world, data=data), found) if self.targets else found:
                self.progress.check()
                yield each

    def shares(self, model: FittedModel, data: ChoiceData) -> Array:
        """(points, alternatives)"""
        few = self.sample.of(data)
        found = [few.shares(each) for each in self.probabilities(World(model, data))]
        return np.array(found or [np.zeros(len(data.codes))])
