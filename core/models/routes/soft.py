"""The compiled loops for destinations that each have their own matrix. All share one pattern, so they run in lanes."""

import numpy as np

from core.estimation.compiled import exp, kernel, log
from core.formula import Array

LANES = 16
Pattern = tuple[Array, Array, Array]  # of the factors: where each row starts, its diagonal, and the columns in order


@kernel
def first_guess(
    starts: Array, turns: Array, before: Array, utility: Array, discount: float, stops: Array, value: Array
) -> None:
    """Each link's value along one route with the fewest links. `turns` are grouped by the link that they enter."""
    queue = np.empty(len(value), np.int64)
    for lane in range(LANES):
        end = 0
        for link in range(len(value)):
            value[link, lane] = 0.0 if stops[link, lane] else -np.inf
            if stops[link, lane]:
                queue[end], end = link, end + 1
        at = 0
        while at < end:
            link, at = queue[at], at + 1
            for turn in turns[starts[link] : starts[link + 1]]:
                if value[before[turn], lane] == -np.inf:
                    value[before[turn], lane] = utility[turn] + discount * value[link, lane]
                    queue[end], end = before[turn], end + 1


@kernel
def improve(
    starts: Array, after: Array, utility: Array, discount: float, stops: Array, value: Array, chances: Array, gap: Array
) -> None:
    """One sweep of soft value iteration: each turn's chance, and how far each value would move."""
    top, total = np.empty(LANES), np.empty(LANES)
    for link in range(len(value)):
        for lane in range(LANES):
            top[lane] = 0.0 if stops[link, lane] else -1e300
        for turn in range(starts[link], starts[link + 1]):
            onward, own = value[after[turn]], utility[turn]
            for lane in range(LANES):
                chances[turn, lane] = own + discount * onward[lane]
                top[lane] = max(top[lane], chances[turn, lane])
        for lane in range(LANES):
            total[lane] = 1e-300 + exp(-top[lane] if stops[link, lane] else -1e3)
        for turn in range(starts[link], starts[link + 1]):
            for lane in range(LANES):
                chances[turn, lane] = exp(chances[turn, lane] - top[lane])
                total[lane] += chances[turn, lane]
        for lane in range(LANES):
            moved = top[lane] + log(total[lane]) - value[link, lane]
            gap[link, lane] = moved if value[link, lane] > -np.inf else 0.0
            total[lane] = 1 / total[lane]
        for turn in range(starts[link], starts[link + 1]):
            for lane in range(LANES):
                chances[turn, lane] *= total[lane]


@kernel
def eliminate(pattern: Pattern, starts: Array, after: Array, chances: Array, discount: float, factors: Array) -> None:
    """The LU factors of I - discount × chances, with 1 over each pivot on the diagonal."""
    firsts, diagonal, columns = pattern
    row, ratio = np.zeros((len(diagonal), LANES)), np.empty(LANES)
    for link in range(len(diagonal)):
        row[link] = 1.0
        for turn in range(starts[link], starts[link + 1]):
            target = row[after[turn]]
            for lane in range(LANES):
                target[lane] -= discount * chances[turn, lane]
        for at in range(firsts[link], diagonal[link]):
            other = columns[at]
            for lane in range(LANES):
                ratio[lane] = factors[at, lane] = row[other, lane] * factors[diagonal[other], lane]
                row[other, lane] = 0.0
            for entry in range(diagonal[other] + 1, firsts[other + 1]):
                target, source = row[columns[entry]], factors[entry]
                for lane in range(LANES):
                    target[lane] -= ratio[lane] * source[lane]
        for at in range(diagonal[link], firsts[link + 1]):
            source = row[columns[at]]
            for lane in range(LANES):
                factors[at, lane], source[lane] = source[lane], 0.0
        for lane in range(LANES):
            factors[diagonal[link], lane] = 1 / factors[diagonal[link], lane]


@kernel
def solve(pattern: Pattern, factors: Array, transposed: bool, x: Array) -> None:
    """In place, for x of (links, LANES)."""
    firsts, diagonal, columns = pattern
    for backward in (False, True):
        upper = backward != transposed
        for step in range(len(x)):
            link = len(x) - 1 - step if backward else step
            own, pivot = x[link], factors[diagonal[link]]
            for lane in range(LANES * (upper and transposed)):
                own[lane] *= pivot[lane]
            for at in range(diagonal[link] + 1, firsts[link + 1]) if upper else range(firsts[link], diagonal[link]):
                target, source = (x[columns[at]], own) if transposed else (own, x[columns[at]])
                for lane in range(LANES):
                    target[lane] -= factors[at, lane] * source[lane]
            for lane in range(LANES * (upper and not transposed)):
                own[lane] *= pivot[lane]
