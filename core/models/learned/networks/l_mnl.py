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
from core.models.learned.networks.layers import joined
from core.models.learned.networks.network import with_traits
from core.models.learned.plan import Examples, Plan
from core.results import Progress

_RIDGE = 0.1
_MOST_STEPS = 30


class LearningLogit(AlternativeSpecific):
    final: Tensor
    mimic: Tensor

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.coefficients = Coefficients(plan)
        size = len(plan.encoder.falls) + plan.encoder.traits + self.settings.width + 1
        # Set by `conclude`: the terms' weights in prediction, and what the network gives back as they move there.
        self.register_buffer("final", torch.full((len(plan.start),), torch.nan))
        self.register_buffer("mimic", torch.zeros(plan.owners, size, 1))

    def learned(self, batch: Features) -> Tensor:
        """Each member's network."""
        return super().forward(batch) * bool(self.plan.encoder.coded)

    def basis(self, batch: Features) -> Tensor:
        """What such a network can do: the inputs, the first member's last hidden units, and a constant."""
        hidden = self.value(self.layers(batch)[0], active=True, members=slice(1))
        return joined(with_traits(batch), hidden, torch.ones_like(hidden[..., :1])) * bool(self.plan.encoder.coded)

    def forward(self, batch: Features) -> Tensor:
        if self.final.isnan().any():
            return linear_utilities(batch, self.coefficients()) + self.learned(batch)
        network = self._network(batch) if len(self.plan.encoder.falls) else self.by_traits(self._network, batch)
        return linear_utilities(batch, self.final) + network[..., 0]

    def _network(self, batch: Features) -> Tensor:
        return self.learned(batch)[..., None] - (self.mimic.mT[:, None] @ self.basis(batch).mT).mT

    def conclude(self, examples: Examples, progress: Progress) -> Estimates:
        terms, size, written = examples.features.terms, len(self.final), self.coefficients.terms
        start, learned = self.coefficients().mean(dim=(0, 1)).numpy(), self._held_out(examples, progress)
        utilities = terms @ start + examples.features.offset + learned
        width = size + 1 + self.mimic.numel()

        def designs() -> Iterator[tuple[slice, Array]]:
            """The terms, the network and the basis."""
            for rows, batch in self.in_batches(examples, progress, width):
                basis = spread_out(self.basis(batch)[:, 0], self.plan.owners)
                yield rows, np.dstack([terms[:, rows], learned[:, rows], basis])

        information = np.zeros((width, width))
        for rows, design in designs():
            information += slopes(design, utilities[:, rows], examples, rows)[1]

        # Each column below combines those of the design. What constants can do is theirs, and not the network's.
        columns, constants = np.eye(width), [number for number in range(size) if not written.reads(number)]
        among_constants = np.linalg.pinv(information[np.ix_(constants, constants)])
        columns[constants, size:] = -among_constants @ information[constants, size:]
        start_levelled, basis = start - columns[:size, size], columns[:, size + 1 :]
        ridge = _RIDGE * np.eye(basis.shape[1])
        mimicked = basis @ np.linalg.solve(basis.T @ information @ basis + ridge, basis.T @ information[:, :size])
        unmimicked = columns[:, :size] - mimicked

        own = np.concatenate([design @ unmimicked for _, design in designs()], axis=1)
        values, scores, information = self._climb(own, utilities, start_levelled, examples, progress)
        moves = unmimicked @ (values - start_levelled)
        self.final = torch.tensor(start + moves[:size])
        self.mimic = torch.tensor(-moves[size + 1 :]).reshape(self.mimic.shape)
        root = Quadratic(information).root()
        covariance = root @ root.T
        return Estimates(written.names, values, covariance, covariance @ _score_spread(scores, examples) @ covariance)

    def _held_out(self, examples: Examples, progress: Progress) -> Array:
        """Each situation's network from the members that did not train on it, or failing those from all."""
        votes = np.where(examples.held_out.any(axis=0), examples.held_out, True)
        shares = votes / votes.sum(axis=0)
        found = ((rows, self.learned(batch).numpy()) for rows, batch in self.in_batches(examples, progress))
        return np.hstack([(learned * shares[:, rows]).sum(axis=1) for rows, learned in found])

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
