"""L-MNL (Sifringer and others, 2020): the user's utilities, plus a network on the inputs that they leave out.

Errors that took the network as known would be too small, and a network that stops early leaves some of its work to any
term that is correlated with its inputs. So the coefficients are estimated again, as in debiased machine learning:
each situation gets the network of a member that did not train on it, and each term counts only for the part
that the network's inputs can't mimic.
"""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from core.estimation.estimates import Estimates
from core.estimation.optimiser import Quadratic
from core.formula import Array
from core.models.learned.encoder import Features
from core.models.learned.networks.asu_dnn import AlternativeSpecific
from core.models.learned.networks.hybrid import Coefficients, linear_utilities
from core.models.learned.networks.last_layer import slopes, spread_out
from core.models.learned.networks.network import with_traits
from core.models.learned.plan import Examples, Plan
from core.results import Progress

_RIDGE = 0.1
_MOST_STEPS = 30


class LearningLogit(AlternativeSpecific):
    final: Tensor
    mimic: Tensor
    level: Tensor

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.coefficients = Coefficients(plan)
        size = len(plan.encoder.falls) + plan.encoder.traits + self.settings.width
        # Set by `conclude`: the coefficients, and what the network gives back to them as they move there.
        self.register_buffer("final", torch.full((len(plan.start),), torch.nan))
        self.register_buffer("mimic", torch.zeros(plan.owners, size, 1))
        self.register_buffer("level", torch.zeros(plan.owners, 1, 1))

    def parts(self, batch: Features) -> tuple[Tensor, Tensor]:
        """Each member's network, and a basis (alternatives, situations, features) for what such a network can do."""
        hidden, learned = self.layers(batch)
        present = bool(self.plan.encoder.coded)
        return learned * present, torch.cat([with_traits(batch)[:, 0], hidden[:, 0]], dim=-1) * present

    def forward(self, batch: Features) -> Tensor:
        learned, basis = self.parts(batch)
        if self.final.isnan().any():
            return linear_utilities(batch, self.coefficients()) + learned
        return linear_utilities(batch, self.final) + learned - (basis @ self.mimic).mT - self.level

    def conclude(self, examples: Examples, progress: Progress) -> Estimates:
        terms, size = examples.features.terms, len(self.final)
        learned, level, centre = self._centred(examples, progress)
        start = self.coefficients().mean(dim=(0, 1)).numpy()
        utilities = terms @ start + examples.features.offset + learned + level
        width = size + centre.numel()

        def bases() -> Iterator[tuple[slice, Array]]:
            for rows, batch in self.in_batches(examples, progress, width):
                yield rows, spread_out(self.parts(batch)[1] - centre, self.plan.owners)

        information = sum(
            (
                slopes(np.dstack([terms[:, rows], basis]), utilities[:, rows], examples, rows)[1]
                for rows, basis in bases()
            ),
            np.zeros((width, width)),
        )
        mimic = np.linalg.solve(information[size:, size:] + _RIDGE * np.eye(width - size), information[size:, :size])
        own = np.concatenate([terms[:, rows] - basis @ mimic for rows, basis in bases()], axis=1)
        # The network's mean goes to the constants, as far as the user's utilities have them.
        constants = self._constants_for(level, examples)
        values, scores, information = self._climb(own, utilities, start + constants, examples, progress)

        self.final = torch.tensor(values)
        self.mimic = torch.tensor(mimic @ (values - start - constants)).reshape(self.mimic.shape)
        taken = np.average(terms @ constants, axis=1, weights=examples.features.available + 1e-300)
        self.level = torch.tensor(taken[: self.plan.owners, None, None]) - centre @ self.mimic
        covariance = np.linalg.pinv(information, hermitian=True)
        robust = covariance @ _score_spread(scores, examples) @ covariance
        return Estimates(self.coefficients.terms.names, values, covariance, robust)

    def _centred(self, examples: Examples, progress: Progress) -> tuple[Array, Array, Tensor]:
        """The held-out networks less their mean for each alternative, that mean, and the basis's."""
        held, available = examples.held_out, examples.features.available
        votes = np.where(held.any(axis=0), held, True)
        weights = available * examples.data.fit_weight
        weights = weights / np.maximum(weights.sum(axis=None if self.plan.zonal else 1, keepdims=True), 1e-300)
        pieces, centre = [], torch.zeros(())
        for rows, batch in self.in_batches(examples, progress):
            learned, basis = self.parts(batch)
            pieces.append((learned.numpy() * votes[:, rows]).sum(axis=1) / votes[:, rows].sum(axis=0))
            centre = centre + torch.tensor(weights[:, None, rows]) @ basis
        joined, axis = np.hstack(pieces), None if self.plan.zonal else 1
        level = (joined * weights).sum(axis=axis, keepdims=True)
        return joined - level, level, centre.sum(dim=0, keepdim=True) if self.plan.zonal else centre

    def _constants_for(self, level: Array, examples: Examples) -> Array:
        """The change in the constants that comes nearest to these levels, up to a shift of them all."""
        terms, moves = self.coefficients.terms, np.zeros(len(self.final))
        constants = [number for number in range(len(moves)) if not terms.reads(number)]
        if constants and not self.plan.zonal:
            table = examples.features.terms[np.arange(len(level)), examples.features.available.argmax(axis=1)]
            design = np.column_stack([table[:, constants], np.ones(len(level))])
            moves[constants] = np.linalg.lstsq(design, level[:, 0])[0][:-1]
        return moves

    def _climb(
        self, own: Array, utilities: Array, start: Array, examples: Examples, progress: Progress
    ) -> tuple[Array, Array, Array]:
        """Newton steps in the coefficients, within their bounds. Gives them, the scores and the information."""
        values, limits = start, self.coefficients.terms.structure.limits
        for _ in range(_MOST_STEPS):
            progress.check()
            scores, information = slopes(own, utilities + own @ (values - start), examples, slice(None))
            gradient = examples.data.fit_weight @ scores
            step = Quadratic(information).step(values, gradient, limits)
            values = values + step
            if abs(step @ information @ step) < 1e-10:
                break
        return values, scores, information


def _score_spread(scores: Array, examples: Examples) -> Array:
    """The middle of the sandwich. Without people, a row that counts twice is two independent rows."""
    data = examples.data
    if data.cluster is None:
        return scores.T * data.fit_weight ** (1 if data.counts else 2) @ scores
    totals = np.array([np.bincount(data.cluster, each * data.fit_weight) for each in scores.T])
    return totals @ totals.T
