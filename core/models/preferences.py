"""A model's written utilities with every taste spelled out: their slopes and logsums, class by class.

Each result ends in an axis of lanes, which may be draws of the tastes or values of the parameters. It has
one lane where nothing varies along it.
"""

import functools
from collections.abc import Callable, Mapping

import numpy as np
from scipy.special import logsumexp
from scipy.special import softmax as shares_of

from core.data.choices import ChoiceData
from core.estimation.draws import Shape, shared_draws
from core.estimation.estimates import Estimates
from core.estimation.pool import each
from core.estimation.quadrature import rules_for, widest_gaps
from core.formula import Array, Evaluator, Node, Value, derivative
from core.models.contract import FittedModel
from core.models.learned.fitted import ESTIMATES, LearnedModel
from core.models.learned.plan import batches
from core.models.utility.endogenous.extended import ExtendedModel
from core.models.utility.fitted import PREDICTION_DRAWS, UtilityModel
from core.models.utility.kernels.gev import gev_shares, workspace
from core.models.utility.kernels.logit import ABSENT, softmax
from core.models.utility.structure.structure import Segment
from core.models.utility.structure.utilities import Group, layers_of
from core.results import Progress

Known = Mapping[str, Value]
_CACHED = 1 << 18
_SPARED = 16  # times the situations in a block, where their utilities at every draw are never all held


def has_preferences(model: FittedModel) -> bool:
    """Whether the formulas' slopes are the utilities' own. ResLogit passes them through a network."""
    return isinstance(model, UtilityModel) or model.spec.model.options.family in ("l_mnl", "tastenet")


@functools.lru_cache(4)  # every block asks for the same ones
def standard_normals(dimensions: int, count: int, seed: int) -> Array:
    shapes: tuple[Shape, ...] = ("normal",)
    return shared_draws(shapes * dimensions, count, seed)


class Preferences:
    def __init__(self, model: FittedModel, data: ChoiceData) -> None:
        """For these alternatives, and any part of these situations."""
        self.model = model
        if isinstance(model, LearnedModel):
            terms = model.encoder(data).terms
            assert terms
            self.structure = terms.structure
            self.estimates = Estimates(terms.names, *(model.arrays[name] for name in ESTIMATES))
        else:
            assert isinstance(model, UtilityModel)
            self.structure, self.estimates = model.structure(data), model.estimates
        self._seed, structure = model.spec.model.options.seed, self.structure
        self._layers = {
            one.name: layers_of(one.utilities, structure.draws, structure.names) for one in structure.segments
        }

    @property
    def lanes(self) -> int:
        return PREDICTION_DRAWS if self.structure.draws or self.structure.is_probit else 1

    def draws(self, count: int) -> dict[str, Array]:
        return self.structure.drawn(count)

    def known(self, data: ChoiceData, values: Array, draws: Known) -> Known:
        """`values` are (parameters,) or (parameters, lanes)."""
        personal = self.model.coefficients(data) if isinstance(self.model, LearnedModel) else {}
        given = dict(zip(self.structure.names, values.tolist() if values.ndim == 1 else values, strict=True))
        return {**given, **draws, **{name: own[:, None] for name, own in personal.items()}}

    def class_shares(self, data: ChoiceData, known: Known) -> Array:
        """(classes, situations, lanes)"""
        evaluator = data.evaluator(0, known, spare_axis=True)
        scores = (evaluator.numbers(segment.membership) for segment in self.structure.segments)
        return shares_of(np.broadcast_arrays(np.zeros((len(data), 1)), *scores)[1:], axis=0)

    def slope_formulas(self, segment: Segment, columns: Mapping[int, str]) -> list[Group]:
        """Of each of these alternatives' utility, in the column given for it."""
        return [
            Group(own, derivative(group.formula, column))
            for group in segment.utilities
            for column in dict.fromkeys(columns.values())
            if (own := tuple(j for j in group.positions if columns.get(j) == column))
        ]

    def slopes(self, data: ChoiceData, known: Known, segment: Segment, columns: Mapping[int, str]) -> Array:
        """(alternatives as in `columns`, situations, lanes)"""
        return _evaluated(data, known, self.slope_formulas(segment, columns), list(columns))

    def logsums(self, data: ChoiceData, known: Known, segment: Segment, values: Array, averaged: bool) -> Array:
        """(situations, lanes): the expected utility of the best alternative, but for a constant.

        Where they are `averaged` over the draws there is one lane, and a short rule may stand for the draws.
        """
        if isinstance(self.model, LearnedModel):
            return _of_network(self.model, data)[:, None]
        data = self.model.completed(data) if isinstance(self.model, ExtendedModel) else data
        (layers, tangled), everyone = self._layers[segment.name], list(range(len(data.codes)))
        if tangled or len(layers) == 1:
            utilities = np.where(
                data.available[..., None], _evaluated(data, known, segment.utilities, everyone), ABSENT
            )
            found = self._best(utilities, segment, values)
            return found.mean(axis=1, keepdims=True) if averaged else found
        # Over draws, one product of matrices is quicker than the formulas.
        terms = np.concatenate([_evaluated(data, known, groups, everyone) for groups in layers.values()], axis=2)
        terms[~data.available] = ABSENT * np.eye(len(layers))[0]
        draws = np.array(np.broadcast_arrays(*map(Evaluator(known.__getitem__).numbers, list(layers)[1:])))

        def over(rows: Array, points: Array) -> Array:
            basis, pieces = np.insert(points, 0, 1, axis=0), batches(len(rows), len(terms) * points.shape[1], _CACHED)
            products = (np.tensordot(terms[:, rows[piece]], basis, 1) for piece in pieces)
            return np.vstack([self._best(utilities, segment, values) for utilities in products])

        if not averaged:
            return over(np.arange(len(data)), draws)
        found, gaps = np.empty((len(data), 1)), widest_gaps(terms[..., 1], data.available)
        steepness = gaps / segment.network.at(values).lambdas.min() if len(draws) == 1 else np.full(len(data), np.inf)
        for rows, (points, weights) in rules_for(draws, steepness):
            found[rows, 0] = over(rows, points) @ weights
        return found

    def _best(self, utilities: Array, segment: Segment, values: Array) -> Array:
        """From (alternatives, situations, lanes), which it overwrites."""
        size = len(utilities)
        if self.structure.is_probit:
            normals = standard_normals(size - 1, PREDICTION_DRAWS, self._seed)
            errors = self.structure.error_factor.values(values).reshape(size, size - 1) @ normals
            return np.max(utilities + (errors - errors.mean(axis=1, keepdims=True))[:, None], axis=0)
        flat, found = utilities.reshape(size, -1), np.empty(utilities[0].size)
        if segment.network.is_nested:
            graph = segment.network.at(values)
            work = workspace(graph, size, len(found))
            work.worth[:size] = flat
            gev_shares(graph, work)
            found = work.worth[-1]
        else:
            softmax(flat, found)
        return found.reshape(utilities.shape[1:])

    def in_blocks(
        self, situations: int, work: Callable[[slice], Array], averaged: bool, progress: Progress | None
    ) -> Array:
        """`work` gives one number for each situation of a block, from logsums that may be `averaged`."""
        is_factored = all(len(layers) > 1 and not tangled for layers, tangled in self._layers.values())
        size = max(len(self.structure.alternatives) / (_SPARED if averaged and is_factored else 1), 1) * self.lanes
        return np.concatenate(each(work, batches(situations, size, _CACHED), progress))


def _evaluated(data: ChoiceData, known: Known, groups: list[Group], positions: list[int]) -> Array:
    def value(index: slice | Array, formula: Node) -> Array:
        return np.asarray(data.evaluator(index, known, spare_axis=True).numbers(formula))

    values, row = [value(group.index, group.formula) for group in groups], {j: i for i, j in enumerate(positions)}
    found = np.zeros((len(positions), len(data), max([1, *(each.shape[-1] for each in values if each.ndim)])))
    for group, own in zip(groups, values, strict=True):
        found[[row[j] for j in group.positions]] = own
    return found


def _of_network(model: LearnedModel, data: ChoiceData) -> Array:
    return logsumexp(np.where(data.available, model.scores(data), ABSENT), axis=0)


def logsums(model: FittedModel, data: ChoiceData, progress: Progress | None = None) -> Array | None:
    """Averaged over tastes and classes, and NaN where nothing is available.

    None for a family in which a score reads the rivals too, and so is no utility.
    """
    if isinstance(model, LearnedModel):
        found = _of_network(model, data) if model.spec.model.family.takes_zones else None
        return found if found is None else np.where(data.stranded, np.nan, found)
    preferences = Preferences(model, data)
    values, draws = preferences.estimates.values, preferences.draws(preferences.lanes)

    def work(rows: slice) -> Array:
        part = data.take(rows)
        known, segments = preferences.known(part, values, draws), preferences.structure.segments
        within = [preferences.logsums(part, known, segment, values, averaged=True)[:, 0] for segment in segments]
        return np.sum(preferences.class_shares(part, known)[..., 0] * within, axis=0)

    return np.where(data.stranded, np.nan, preferences.in_blocks(len(data), work, True, progress))
