"""Mixed logit on a logit or a GEV kernel."""

import copy
import math
from collections.abc import Iterator, Sequence

import numpy as np

from core.estimation.blocks import Block
from core.estimation.compiled import aligned
from core.estimation.draws import Draws, telling
from core.estimation.quadrature import rule, rules_for, widest_gaps
from core.formula import ONE, Array, Evaluator, Name, Node, Value, derivative, names
from core.models.utility.kernels.design import Design, Plan, Terms, scores_of, utilities_of
from core.models.utility.kernels.simulation import Inputs, Outputs, average_shares, simulate
from core.models.utility.structure.nests import Network
from core.models.utility.structure.utilities import Group, layers_of

_MANY = 1024  # draws, over which a focused likelihood reads only some
_ONE_IN, _FEWEST_READ = 8, 512


class MixedPlan:
    """Splits utilities into functions of the draws, times functions of the data."""

    def __init__(
        self, utilities: Sequence[Group], parameters: Sequence[str], draws: Sequence[str], alternatives: int
    ) -> None:
        self.parameters, self.draws = parameters, draws
        layers, self.tangled = layers_of(utilities, draws, parameters)
        plain: list[Node] = [Name(name) for name in draws]
        self.is_plain = layers.keys() <= {ONE, *plain}  # then the draws are the basis, with nothing to compute
        factors = plain if self.is_plain else list(layers)[1:]
        self.design = Plan([layers[ONE], *(layers.get(factor, []) for factor in factors)], parameters, alternatives)
        slopes = [(layer, *slope) for layer, factor in enumerate(factors, 1) for slope in self.slopes(factor)]
        self.basis = [*factors, *(formula for _, _, formula in slopes)]
        self.basis_slopes = [(layer, parameter) for layer, parameter, _ in slopes]
        self.tangled_slopes = [list(self.slopes(group.formula)) for group in self.tangled]

    def slopes(self, formula: Node) -> Iterator[tuple[int, Node]]:
        used = names(formula)
        return ((number, derivative(formula, name)) for number, name in enumerate(self.parameters) if name in used)


class MixedPart:
    def __init__(self, block: Block, plan: MixedPlan, network: Network, draws: Draws) -> None:
        self.block = block
        self._plan, self._network, self._draws = plan, network, draws
        self._design = Design(plan.design, block.data)
        self._focus: tuple[Array, Array] | None = None  # draws in place of those, and the logs of their weights

    def probabilities(self, values: Array) -> Array:
        given, _ = self._inputs(self._design.at(values), values, self._plan.design.shape[0] - 1)
        graph, draws, out = self._network.at(values), given.basis[:, 0], np.empty(given.available.shape)
        lots = [(np.arange(len(self.block.data)), rule(draws))]
        if len(draws) == 1 and not self._plan.tangled:
            lots = list(rules_for(draws, widest_gaps(given.layers[1], given.available) / graph.lambdas.min()))
        for situations, (points, weights) in lots:
            shared = given._replace(basis=np.ascontiguousarray(points[:, None]))
            average_shares(shared, graph, situations, weights, out)
        return out

    def contributions(self, values: Array) -> tuple[Array, Array]:
        terms = self._design.at(values)
        given, evaluators = self._inputs(terms, values, len(self._plan.basis))
        out = self._simulated(given, values)
        layers = len(given.layers)
        scores = scores_of(terms, out.moments.reshape(-1, len(self.block.data)))
        for moments, (layer, parameter) in zip(out.moments[layers:], self._plan.basis_slopes, strict=True):
            scores[parameter] += np.einsum("jt,jt->t", moments, given.layers[layer])
        if evaluators:
            self._add_tangled_scores(given.cells, evaluators, scores)
        scores = self.block.by_unit(scores)
        self._network.add_scores(values, out.nest_slopes, scores)
        return out.logs, scores

    def posterior(self, values: Array) -> tuple[Array, Array]:
        """The draws, and their weights given each unit's choices."""
        given, _ = self._inputs(self._design.at(values), values, len(self._plan.basis))
        return self._own_draws(), self._simulated(given, values).posterior

    def focused(self, values: Array) -> "MixedPart":
        """Nearly the same likelihood near these values, and quicker: most of many draws explain nobody's choices."""
        if self._draws.count <= _MANY:
            return self
        (draws, weights), part = self.posterior(values), copy.copy(self)
        if found := telling(weights, max(self._draws.count // _ONE_IN, _FEWEST_READ)):
            part._focus = np.ascontiguousarray(np.take_along_axis(draws, found[0][None], axis=2)), found[1]
        return part

    def _own_draws(self) -> Array:
        return self._focus[0] if self._focus else self._draws.of(self.block.first_unit, self.block.units)

    def _simulated(self, given: Inputs, values: Array) -> Outputs:
        graph, units = self._network.at(values), self.block.units
        out = Outputs(
            np.empty(units),
            aligned(1, units, given.basis.shape[2])[0],
            np.zeros((1 + len(given.basis), *given.available.shape)),
            np.zeros((len(graph.lambdas) + len(graph.children), units)),
        )
        out.posterior[:] = self._focus[1] if self._focus else 0
        simulate(given, graph, out)
        return out

    def _inputs(self, terms: Terms, values: Array, basis_rows: int) -> tuple[Inputs, list[Evaluator]]:
        plan, block = self._plan, self.block
        basis = draws = self._own_draws()
        known: dict[str, Value] = dict(zip(plan.parameters, values.tolist(), strict=True))
        if not plan.is_plain:
            evaluator = Evaluator((known | dict(zip(plan.draws, draws, strict=True))).__getitem__, remember=True)
            basis = aligned(basis_rows, *draws.shape[1:])
            np.stack([evaluator.numbers(formula) for formula in plan.basis[:basis_rows]], out=basis)
        cells, evaluators = np.empty((0, 0, 0)), []
        if plan.tangled:
            by_row = draws if draws.shape[1] == 1 else np.repeat(draws, np.diff(block.starts), axis=1)
            known |= dict(zip(plan.draws, by_row, strict=True))
            cells = np.zeros((len(block.data), len(block.available), draws.shape[2]))
            for group in plan.tangled:
                evaluators.append(block.data.evaluator(group.index, known, spare_axis=True))
                cells.swapaxes(0, 1)[group.index] = evaluators[-1].numbers(group.formula)
        layers = utilities_of(terms, math.prod(plan.design.shape)).reshape(*plan.design.shape, -1)
        return Inputs(block.starts, block.available, block.chosen, block.repeats, layers, basis, cells), evaluators

    def _add_tangled_scores(self, slopes: Array, evaluators: list[Evaluator], scores: Array) -> None:
        for group, evaluator, formulas in zip(self._plan.tangled, evaluators, self._plan.tangled_slopes, strict=True):
            for parameter, formula in formulas:
                sums = np.vecdot(*np.broadcast_arrays(slopes.swapaxes(0, 1)[group.index], evaluator.numbers(formula)))
                scores[parameter] += sums.sum(axis=0, where=self.block.available[group.index])
