"""Mixed logit on a logit or a GEV kernel."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from core.estimation.blocks import Block
from core.estimation.compiled import aligned
from core.estimation.draws import Draws
from core.formula import ONE, ZERO, Array, Evaluator, Name, Node, Value, derivative, names, separate
from core.models.utility.kernels.design import Design, Plan, Terms, scores_of, utilities_of
from core.models.utility.kernels.simulation import Inputs, Outputs, average_shares, simulate
from core.models.utility.structure.nests import Network
from core.models.utility.structure.utilities import Group


class MixedPlan:
    """Splits utilities into functions of the draws, times functions of the data."""

    def __init__(
        self, utilities: Sequence[Group], parameters: Sequence[str], draws: Sequence[str], alternatives: int
    ) -> None:
        self.parameters, self.draws = parameters, draws
        layers: dict[Node, list[Group]] = {ONE: []}
        self.tangled: list[Group] = []  # where draws and data can't be pulled apart
        for group in utilities:
            terms, rest = separate(group.formula, set(draws), set(parameters))
            for factor, data in terms.items():
                layers.setdefault(factor, []).append(Group(group.positions, data))
            if rest != ZERO:
                self.tangled.append(Group(group.positions, rest))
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

    def probabilities(self, values: Array) -> Array:
        given, _ = self._inputs(self._design.at(values), values, self._plan.design.shape[0] - 1)
        out = np.empty(self.block.available.shape)
        average_shares(given, self._network.at(values), out)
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
        return self._draws.of(self.block.first_unit, self.block.units), self._simulated(given, values).posterior

    def _simulated(self, given: Inputs, values: Array) -> Outputs:
        graph, units = self._network.at(values), self.block.units
        out = Outputs(
            np.empty(units),
            aligned(1, units, self._draws.count)[0],
            np.zeros((1 + len(given.basis), *given.available.shape)),
            np.zeros((len(graph.lambdas) + len(graph.children), units)),
        )
        simulate(given, graph, out)
        return out

    def _inputs(self, terms: Terms, values: Array, basis_rows: int) -> tuple[Inputs, list[Evaluator]]:
        plan, block = self._plan, self.block
        basis = draws = self._draws.of(block.first_unit, block.units)
        known: dict[str, Value] = dict(zip(plan.parameters, values.tolist(), strict=True))
        if not plan.is_plain:
            evaluator = Evaluator((known | dict(zip(plan.draws, draws, strict=True))).__getitem__, remember=True)
            basis = aligned(basis_rows, *draws.shape[1:])
            np.stack([evaluator.numbers(formula) for formula in plan.basis[:basis_rows]], out=basis)
        cells, evaluators = np.empty((0, 0, 0)), []
        if plan.tangled:
            by_row = draws if draws.shape[1] == 1 else np.repeat(draws, np.diff(block.starts), axis=1)
            known |= dict(zip(plan.draws, by_row, strict=True))
            cells = np.zeros((len(block.data), len(block.available), self._draws.count))
            for group in plan.tangled:
                evaluators.append(block.data.evaluator(group.index, known, spare_axis=True))
                cells.swapaxes(0, 1)[group.index] = evaluators[-1].numbers(group.formula)
        layers = utilities_of(terms, math.prod(plan.design.shape)).reshape(*plan.design.shape, -1)
        return Inputs(block.starts, block.available, block.chosen, block.repeats, layers, basis, cells), evaluators

    def _add_tangled_scores(self, cells: Array, evaluators: list[Evaluator], scores: Array) -> None:
        choices = np.arange(len(cells)), self.block.chosen
        slopes = np.where(self.block.available.T[..., None], cells * cells[choices][:, None], 0)
        slopes[choices] = 0
        slopes[choices] = -slopes.sum(axis=1)
        for group, evaluator, formulas in zip(self._plan.tangled, evaluators, self._plan.tangled_slopes, strict=True):
            for parameter, formula in formulas:
                sums = (slopes.swapaxes(0, 1)[group.index] * evaluator.numbers(formula)).sum(axis=-1)
                scores[parameter] += sums.sum(axis=0, where=self.block.available[group.index])
