"""One kernel for every nested, cross-nested, paired and network GEV model.

It works on lanes side by side: the situations of a block, or the draws of one situation.
"""

from typing import NamedTuple

import numpy as np

from core.estimation.blocks import Block
from core.estimation.compiled import inner, kernel
from core.formula import Array
from core.models.utility.kernels.design import Design, Plan, Terms, scores_of, utilities_of
from core.models.utility.kernels.logit import ABSENT, mask, softmax_in
from core.models.utility.structure.nests import Graph, Network


class Workspace(NamedTuple):
    """Rows of lanes. Nodes are the alternatives, then the nests from the bottom up, then the root."""

    worth: Array  # of each node: its utility or logsum; the caller fills the alternatives
    reach: Array  # from each node, the log-probability of ending at the choice; the caller fills the alternatives
    slope: Array  # of the choice's log-probability in each node's worth
    flow: Array  # the probability of passing through each node
    share: Array  # of each edge within its nest
    share_given_choice: Array
    nest_slopes: Array  # of the choice's log-probability in each λ, then in each log allocation


@kernel
def workspace(graph: Graph, alternatives: int, lanes: int) -> Workspace:
    nests, edges = len(graph.lambdas), len(graph.children)
    nodes = np.empty((4, alternatives + nests, lanes))
    shares = np.empty((2, edges, lanes))
    return Workspace(nodes[0], nodes[1], nodes[2], nodes[3], shares[0], shares[1], np.empty((nests + edges, lanes)))


@inner
def _rise(graph: Graph, work: Workspace, with_choice: np.bool_) -> None:
    first_nest, lanes = len(work.worth) - len(graph.lambdas), work.worth.shape[1]
    for nest in range(len(graph.lambdas)):
        low, high, scale = graph.starts[nest], graph.starts[nest + 1], graph.lambdas[nest]
        for edge in range(low, high):
            share, child, allocation = work.share[edge], work.worth[graph.children[edge]], graph.log_allocations[edge]
            for i in range(lanes):
                share[i] = (allocation + child[i]) / scale
            if with_choice:
                joint, onward = work.share_given_choice[edge], work.reach[graph.children[edge]]
                for i in range(lanes):
                    joint[i] = share[i] + onward[i]
        worth, reach = work.worth[first_nest + nest], work.reach[first_nest + nest]
        softmax_in(work.share[low:high], worth, work.flow[0])  # the flows are filled later
        if with_choice:
            softmax_in(work.share_given_choice[low:high], reach, work.flow[0])
            for i in range(lanes):
                reach[i] -= worth[i]
        for i in range(lanes):
            worth[i] *= scale


@kernel
def gev_shares(graph: Graph, work: Workspace) -> None:
    """Leaves each alternative's probability in `flow`."""
    _rise(graph, work, np.bool_(False))  # a plain constant would compile it twice
    _descend(graph, work.share, work.flow)


@inner
def _descend(graph: Graph, shares: Array, flow: Array) -> None:
    flow[:-1] = 0
    flow[-1] = 1
    for nest in range(len(graph.lambdas) - 1, -1, -1):
        through = flow[len(flow) - len(graph.lambdas) + nest]
        for edge in range(graph.starts[nest], graph.starts[nest + 1]):
            onward, share = flow[graph.children[edge]], shares[edge]
            for i in range(len(through)):
                onward[i] += through[i] * share[i]


@inner
def gev_choice(graph: Graph, work: Workspace) -> None:
    """Leaves the choice's log-probability in the root's `reach`, and fills the slopes."""
    _rise(graph, work, np.bool_(True))
    _descend(graph, work.share_given_choice, work.flow)
    nests, lanes = len(graph.lambdas), work.worth.shape[1]
    work.slope[:] = 0
    for nest in range(nests - 1, -1, -1):
        node, scale = len(work.worth) - nests + nest, graph.lambdas[nest]
        through, slope, worth, in_lambda = work.flow[node], work.slope[node], work.worth[node], work.nest_slopes[nest]
        for i in range(lanes):
            in_lambda[i] = slope[i] * worth[i] / scale
        for edge in range(graph.starts[nest], graph.starts[nest + 1]):
            child, allocation = graph.children[edge], graph.log_allocations[edge]
            share, given, in_edge = work.share[edge], work.share_given_choice[edge], work.nest_slopes[nests + edge]
            for i in range(lanes):
                in_edge[i] = through[i] * (given[i] - share[i]) / scale + slope[i] * share[i]
            child_slope, child_worth = work.slope[child], work.worth[child]
            for i in range(lanes):
                child_slope[i] += in_edge[i]
                in_lambda[i] -= in_edge[i] * (allocation + child_worth[i]) / scale


@kernel
def _loaded(terms: Terms, graph: Graph, available: Array) -> Workspace:
    work = workspace(graph, len(available), available.shape[1])
    mask(utilities_of(terms, len(available)), available, work.worth)
    return work


@kernel
def _contributions(terms: Terms, graph: Graph, available: Array, chosen: Array) -> tuple[Array, Array, Array]:
    work = _loaded(terms, graph, available)
    for j in range(len(available)):
        reach = work.reach[j]
        for i in range(len(chosen)):
            reach[i] = 0.0 if chosen[i] == j else ABSENT
    gev_choice(graph, work)
    return work.reach[-1], scores_of(terms, work.slope), work.nest_slopes


class GevPart:
    def __init__(self, block: Block, plan: Plan, network: Network) -> None:
        self.block = block
        self._design = Design(plan, block.data)
        self._network = network

    def probabilities(self, values: Array) -> Array:
        graph = self._network.at(values)
        work = _loaded(self._design.at(values), graph, self.block.available)
        gev_shares(graph, work)
        return work.flow[: len(self.block.available)].copy()

    def contributions(self, values: Array) -> tuple[Array, Array]:
        block, terms, graph = self.block, self._design.at(values), self._network.at(values)
        logs, scores, nest_slopes = _contributions(terms, graph, block.available, block.chosen)
        self._network.add_scores(values, nest_slopes, scores)
        return block.repeated(logs), block.repeated(scores)
