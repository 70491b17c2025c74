"""SHAP values of some rows by the planned route, and what their findings share."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from core.analyses import common
from core.analyses.explain import views
from core.analyses.explain.background import Background
from core.analyses.explain.inputs import Inputs, of_mixtures
from core.analyses.explain.shap.game import BETWEEN_REPORTS, Route
from core.analyses.explain.shap.planning import Request, planned
from core.analyses.explain.shap.sampled import SampledOrders
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.results import Finding, Progress
from core.results.words import count

_LANES = 256  # background rows at a time
_GLANCE = 1.5e7  # work, for a first chart
_KEPT = 4  # results, for each model


@dataclass(frozen=True)
class Attribution:
    inputs: Inputs
    rows: ChoiceData
    scale: str
    background: int  # its true size
    sums: Array  # (rows, the model and then any members, explained alternatives, inputs and then the base)
    variances: Array | None  # where the values are sampled

    def _widened(self, found: Array) -> Array:
        """To every alternative, along the second axis. Those not explained have 0."""
        wide = np.zeros((len(found), len(self.rows.codes), *found.shape[2:]))
        wide[:, self.inputs.among] = found
        return wide

    @cached_property
    def errors(self) -> Array | None:
        return None if self.variances is None else self._widened(np.sqrt(self.variances))

    @cached_property
    def values(self) -> Array:
        """(rows, alternatives, inputs)"""
        return self._widened(self.sums[:, 0, :, :-1])

    @property
    def base(self) -> Array:
        return self._widened(self.sums[:, 0, :, -1])

    @property
    def on_probability(self) -> bool:
        return self.scale == "probability"

    @cached_property
    def mass(self) -> Array:
        """(layers, alternatives, inputs): the weighted mean of |SHAP|."""
        return self._widened(np.average(np.abs(self.sums[..., :-1]), axis=0, weights=self.rows.weight + 1e-300))

    def amount(self, value: float) -> str:
        return f"{100 * value:.1f} percentage points" if self.on_probability else f"{value:.3g}"

    def method(self, whose: str = "") -> str:
        whose = whose or common.rows_used(self.rows, self.inputs.training)
        text = (
            f"{'Exact' if self.errors is None else 'Sampled'} SHAP values of the {self.scale} for {whose}, against a "
            f"weighted background of {count(self.background, 'training row')} (seed {self.inputs.seed}). Each row "
            "keeps its own choice set, and placeholders of unavailable alternatives are not in the background."
        )
        if self.variances is not None:
            errors = np.sqrt(self.variances)
            text += (
                " The orders in which the inputs join are sampled: a value's standard error "
                f"is {errors.mean():.2g} on average and {errors.max():.2g} at most."
            )
        if not self.inputs.complete:
            text += f" Only {len(self.inputs.among)} alternatives are explained; the others stay as in each row."
        return text + self.inputs.remark


_known: WeakKeyDictionary[FittedModel, dict[object, Attribution]] = WeakKeyDictionary()


def of_sample(
    model: FittedModel,
    inputs: Inputs,
    request: Request,
    progress: Progress,
    write_up: Callable[[Attribution], Finding] | None = None,
) -> Attribution:
    """`write_up` makes rough findings on the way. The result is kept, since several findings are views of it."""
    known, key = _known.setdefault(model, {}), (request, tuple(inputs))
    if key not in known:
        route, background, rows = planned(model, inputs, request, progress)
        work, sample = route.work * len(background.weights), common.sampled(inputs.training, rows, inputs.seed)
        show = write_up if progress.watched and work * len(sample) > 2 * _GLANCE else None
        shown_at, rough_rows = time.monotonic(), 0
        if show:
            quick, few = SampledOrders(route.game, 2), inputs.background(min(len(background.weights), 6))
            rough_rows = int(np.clip(_GLANCE / quick.work / len(few.weights), 5, 100))
            rough = attribute(quick, common.sampled(sample, rough_rows, inputs.seed), few)
            progress.show(show(rough))
        for found in _growing(route, sample, background):
            if show and rough_rows <= len(found.rows) < len(sample) and time.monotonic() > shown_at + 2:
                progress.show(show(found))
                shown_at = time.monotonic()
        known[key] = found
        for old in list(known)[:-_KEPT]:
            del known[old]
    return known[key]


def attribute(route: Route, rows: ChoiceData, background: Background) -> Attribution:
    *_, found = _growing(route, rows, background)
    return found


def _growing(route: Route, rows: ChoiceData, background: Background) -> Iterator[Attribution]:
    """Of ever more rows, and at last of all."""
    game, size = route.game, len(background.weights)
    scale, step = "utility" if game.on_utility else "probability", max(int(BETWEEN_REPORTS / route.work / size), 1)
    most = int(np.clip(route.most_at_once / route.work, 1, _LANES))
    lanes = [Background(*(each[..., at : at + most] for each in background)) for at in range(0, size, most)]
    sums, variances = [], []
    for first in range(0, len(rows), step):
        some, parts = rows.take(slice(first, first + step)), []
        for number, part in enumerate(lanes):  # against a large background, even one row is a long wait
            game.progress.report("Working out SHAP values", (first + len(some) * number / len(lanes)) / len(rows))
            with np.errstate(all="ignore"):
                parts.append(route.explain(some, part))
        found, variance = (np.sum(each, axis=0) for each in zip(*parts, strict=True))
        found = of_mixtures(found, "SHAP")
        found[np.abs(found) < views.NOTHING] = 0  # as for an input that a row lacks, or that never varies
        sums.append(found)
        variances += [variance] if np.ndim(variance) else []
        done = rows.take(slice(first + step))
        yield Attribution(
            game.inputs, done, scale, size, np.concatenate(sums), np.vstack(variances) if variances else None
        )
