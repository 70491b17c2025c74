"""What passes between the one fitted-model class and the code that trains a family."""

import importlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol, TypeVar, cast, runtime_checkable

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import Array
from core.models.learned.encoder import Encoder, Features
from core.results import Progress
from core.spec import Spec
from core.spec.families import Settings

Out = TypeVar("Out")
Point = tuple[float, float, float | None]  # as in Training.history


@dataclass(frozen=True, eq=False)
class Plan:
    """All that decides a model's shape."""

    spec: Spec
    encoder: Encoder
    zonal: bool  # whether all alternatives share their weights
    start: tuple[float, ...] = ()  # a hybrid's coefficients in the plain logit
    steps: tuple[float, ...] = ()  # the change in each that moves utilities by about 1
    offsets: tuple[float, ...] = ()  # of a calibrated model: what is added to each alternative's score afterwards

    @property
    def settings(self) -> Settings:
        return self.spec.model.settings

    @property
    def owners(self) -> int:
        """How many sets of weights the alternatives have."""
        return 1 if self.zonal else len(self.encoder.alternatives)


@dataclass(frozen=True, eq=False)
class Examples:
    """What a model learns from. Of many zones, each situation has the chosen one and a sample."""

    data: ChoiceData
    features: Features
    chosen: Array
    held_out: Array  # (members, situations); all False without early stopping

    def held_out_loss(self, losses: Array) -> float:
        """The weighted mean of (members, situations) over what each member did not train on."""
        return float(np.average(losses, weights=self.held_out * self.data.fit_weight))


@dataclass(frozen=True)
class Trained:
    arrays: dict[str, Array]
    parameters: int
    history: list[Point]
    kept: Point
    estimates: Estimates | None = None  # of a hybrid's free coefficients
    device: str = "cpu"


class Predictor(Protocol):
    """Each result is in float64, with members or draws on the second axis and situations on the third."""

    def scores(self, features: Features) -> Array:
        """(alternatives, members, situations): the logit of their mean over members gives the probabilities."""

    def repeated_scores(self, encoder: Encoder, data: ChoiceData) -> Array | None:
        """The same, if it has a faster way for situations that are as much alike as these."""

    def draws(self, features: Features) -> Array | None:
        """Like `scores`, from the posterior."""

    def tastes(self, features: Features) -> dict[str, Array]: ...


@runtime_checkable
class Mixer(Protocol):
    def mixed_scores(self, corners: Features, subsets: Array) -> Array:
        """(alternatives, members, sets, subsets): the scores with every subset of some changes made.

        The situations come in sets: one as it is, and then that one with each change. No two changes touch the same
        feature. `subsets` is (subsets, changes), and the bits of a subset's number say which changes it has.
        """


class Learner(Protocol):
    """The module that trains a family."""

    train: Callable[[Plan, Examples, Progress], Trained]
    predictor: Callable[[Plan, dict[str, Array]], Predictor]


def learner(spec: Spec, progress: Progress) -> Learner:
    family = spec.model.options.family
    module = "networks.learner" if spec.model.family.smooth else f"trees.{family}"
    return cast(Learner, interruptible(lambda: importlib.import_module(f"{__package__}.{module}"), progress))


def interruptible(work: Callable[[], Out], progress: Progress) -> Out:
    """For a library's long call: another thread makes it, while this one listens for Cancel."""
    threads = ThreadPoolExecutor(1, "learning")
    running = threads.submit(work)
    threads.shutdown(wait=False)
    while wait([running], timeout=0.05).not_done:
        progress.check()
    return running.result()


def batches(total: int, each: float, room: int = 1 << 20) -> list[slice]:
    """Slices of `total` situations that hold about `room` numbers, at `each` for a situation."""
    size = max(int(room / each), 1)
    return [slice(first, first + size) for first in range(0, max(total, 1), size)]
