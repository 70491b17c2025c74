"""Score tests of many candidates against one fitted model, with no refit and clustered by person.

Each is Neyman's C(α) test on the probabilities row by row, which any family of logit has: the candidate is taken
net of how the model's own parameters move them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from core.analyses.advisor.candidates import Candidate
from core.analyses.advisor.cells import Cells
from core.analyses.advisor.factors import Factor
from core.analyses.advisor.stage import Stage
from core.analyses.common import p_value
from core.data.choices import ChoiceData
from core.estimation.pool import each
from core.formula import Array
from core.results import Progress

_NEW = 2e-4  # the least share of a term's variation that the model must lack
_ROUNDING = 1e-12  # of the mean square of values scaled to 1, in single precision
_FEWEST = 5  # cases that chose, and that did not, where a term is not 0
_AT_ONCE = 1 << 20  # numbers
_USUAL_NOISE = 1.25  # the most that is taken at face value: a few outliers can promise a gain that no fit delivers


@dataclass(frozen=True)
class Score:
    statistic: float  # chi-squared with one degree of freedom; 0 if it can't be added
    gain: float  # in log-likelihood, by the quadratic approximation
    trust: float  # the share of a gain that counts: less where it rests on a few people
    luck: float  # the gain that chance would give the best of its kind
    is_new: bool  # whether the model lacks it
    raises: bool  # whether its coefficient would be positive

    @property
    def merit(self) -> float:
        return self.worth(self.gain)

    def worth(self, gain: float) -> float:
        return gain * self.trust - self.luck

    @property
    def p(self) -> float:
        return p_value(math.sqrt(self.statistic))


class Features:
    """The factors' values, which all the stages on one set of data share."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self._known: dict[tuple[Factor, tuple[str, ...]], Array] = {}

    def of(self, factor: Factor, keys: tuple[str, ...]) -> Array:
        """(alternatives or 1, situations), scaled to a size that single precision suits."""
        cells, variable = self.cells, factor.variable
        keys = () if variable.is_trait else keys
        if (factor, keys) not in self._known:
            if variable.is_trait:
                key = next(iter(variable.nodes))
                values = cells.data.evaluator().numbers(cells.meaning(factor.node(key), key))[None]
            else:
                values = np.vstack([cells.numbers(factor.node(key), key) for key in keys])
            self._known[factor, keys] = (values / (np.abs(values).max() or 1)).astype(np.float32)
        return self._known[factor, keys]


class Tester:
    def __init__(self, stage: Stage, features: Features) -> None:
        data, self._features = stage.data, features
        self._shares, self._weight = stage.probabilities, data.fit_weight
        self._picked = data.picked
        self._contested = data.available & (data.available.sum(axis=0) > 1) & (data.weight > 0)
        self._inflation = 1.0 if data.counts else float(np.mean(self._weight**2))  # of a variance, by survey weights
        self._clusters = _clusters(data)
        rooted = stage.slopes()
        stage.progress.check()
        own = rooted[:, data.chosen, np.arange(len(data))] * self._weight
        rooted *= np.sqrt(self._shares * self._weight)
        flat = rooted.reshape(len(rooted), self._shares.size)  # a model may have no parameter
        whitening = _whitening(flat @ flat.T)
        # In these axes the parameters' information is the identity.
        self._axes = (whitening @ flat).astype(np.float32).reshape(len(whitening), *self._shares.shape)
        self._own_total = whitening @ own.sum(axis=1)
        self._own = (self._clusters @ (whitening @ own).T).astype(np.float32)

    def test(self, candidates: Sequence[Candidate], progress: Progress) -> dict[Candidate, Score]:
        groups: dict[tuple[str, ...], list[Candidate]] = {}
        for candidate in candidates:
            groups.setdefault(candidate.keys, []).append(candidate)
        batches = []
        for keys, alike in groups.items():
            size = max(_AT_ONCE // (len(self._features.cells.positions(*keys)) * len(self._weight)), 4)
            batches += [alike[first : first + size] for first in range(0, len(alike), size)]
        scores = each(self._scores, batches, progress)
        return {key: score for pair in zip(batches, scores, strict=True) for key, score in zip(*pair, strict=True)}

    def lacking(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Those that follow neither from the model nor from the ones before them."""
        found, basis = [], list[Array]()
        axes = self._axes.reshape(len(self._axes), self._shares.size)
        for candidate in candidates:
            cells = np.zeros(self._shares.shape)
            cells[self._features.cells.positions(*candidate.keys)] = self._values(candidate)
            size = np.sum(cells**2 * self._shares * self._weight)
            rest = ((cells - (cells * self._shares).sum(axis=0)) * np.sqrt(self._shares * self._weight)).ravel()
            rest -= (axes @ rest.astype(np.float32)) @ axes
            for earlier in basis:
                rest -= earlier * (earlier @ rest)
            if rest @ rest > _NEW * size / 10:
                found.append(candidate)
                basis.append(rest / np.linalg.norm(rest))
        return found

    def _values(self, candidate: Candidate) -> Array:
        if not candidate.factors:  # Hausman and McFadden's variable: how a nest's λ below 1 moves its members
            shares = np.maximum(self._shares[self._features.cells.positions(*candidate.keys)], 1e-30)
            return np.log(shares / shares.sum(axis=0))
        first, *others = (self._features.of(factor, candidate.keys) for factor in candidate.factors)
        return first * others[0] if others else first

    def _scores(self, batch: list[Candidate]) -> list[Score]:
        own = self._features.cells.positions(*batch[0].keys)
        values = np.empty((len(batch), len(own), len(self._weight)), np.float32)
        for target, candidate in zip(values, batch, strict=True):
            target[:] = self._values(candidate)
        flat, picked, contested = values.reshape(len(batch), -1), self._picked[own], self._contested[own]
        shares, weight = self._shares[own].astype(np.float32), self._weight.astype(np.float32)
        sides = np.array([picked & contested, ~picked & contested], np.float32).reshape(2, -1)
        support = ((flat != 0).astype(np.float32) @ sides.T).min(axis=1)
        if len(own) == len(self._shares):  # what all share counts for nothing, and would dwarf small differences
            values -= np.einsum("man,an->mn", values, shares)[:, None]
        rooted = flat * np.sqrt(shares * weight).ravel()
        squares = np.einsum("mc,mc->m", rooted, rooted)
        overlap = rooted @ self._axes[:, own].reshape(len(self._axes), rooted.shape[1]).T
        means = np.einsum("man,an->mn", values, shares * np.sqrt(weight))
        information = squares - np.einsum("mn,mn->m", means, means) - np.einsum("mk,mk->m", overlap, overlap)
        rows = np.einsum("man,an->mn", values, (picked - shares) * weight)
        slope = rows.sum(axis=1) - overlap @ self._own_total
        by_cluster = self._clusters @ rows.T - self._own @ overlap.T
        # A rare group in which nobody chose it has next to no spread, so the model's own variance is a floor.
        variance = np.maximum(np.einsum("cm,cm->m", by_cluster, by_cluster), self._inflation * information)
        is_new = information > np.maximum(_NEW * squares, _ROUNDING * weight.sum())
        is_nest = np.array([not candidate.factors for candidate in batch])
        usable = is_new & (support >= _FEWEST) & (~is_nest | (slope > 0))
        idle = variance / information / 2  # the gain of a term that has no effect
        usual = np.minimum(idle, _USUAL_NOISE * self._inflation)
        numbers = slope**2 / variance, slope**2 / information / 2, usual / idle, usual * [each.doubt for each in batch]
        columns = *(np.where(usable, each, 0) for each in numbers), is_new, slope > 0
        return list(map(Score, *(each.tolist() for each in columns)))


def _clusters(data: ChoiceData) -> csr_array:
    """Sums situations within clusters. Without any, a count stands for that many separate people."""
    rows, entries = np.arange(len(data)), np.ones(len(data))
    if data.cluster is None and data.counts:
        entries = 1 / np.sqrt(np.where(data.weight > 0, data.weight, 1))
    return csr_array((entries.astype(np.float32), (rows if data.cluster is None else data.cluster, rows)))


def _whitening(information: Array) -> Array:
    scale = np.sqrt(np.where(np.diag(information) > 0, np.diag(information), 1))
    sizes, axes = np.linalg.eigh(information / np.outer(scale, scale))
    return (axes[:, sizes > 1e-9] / np.sqrt(sizes[sizes > 1e-9])).T / scale
