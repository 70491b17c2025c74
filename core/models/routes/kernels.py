"""The compiled loops. Arrays are (links or turns, LANES); `steps` and `entries` may be one column that all share."""

import numpy as np

from core.estimation.compiled import exp, kernel, log
from core.formula import Array
from core.models.routes import lanes
from core.models.routes.lanes import LANES, across, get, larger, put

Pattern = tuple[Array, Array]  # of a sparse matrix: where each line starts, and the places of its entries
NEVER = -1e300  # a utility. Unlike -inf, it can be taken from itself
_RUN = 32  # links whose exponentials are taken in one loop


@kernel
def substitute(pattern: Pattern, entries: Array, pivots: Array, by_column: bool, backward: bool, x: Array) -> None:
    """Solves a triangular system in place. With no `pivots` they are 1; entries on the diagonal are ignored."""
    starts, places = pattern
    for step in range(len(x)):
        line = len(x) - 1 - step if backward else step
        first, end, own = np.int64(starts[line]), np.int64(starts[line + 1]), get(x, line)
        span = range(end - 1, first - 1, -1) if backward else range(first, end)  # memory is quickest read one way
        if not by_column:
            put(x, line, 0.0)
            for at in span:
                own = own - get(entries, at) * get(x, places[np.uint64(at)])
        if len(pivots):
            own = own * get(pivots, line)
        if by_column:
            for at in span:
                place = places[np.uint64(at)]
                put(x, place, get(x, place) - get(entries, at) * own)
        put(x, line, own)


@kernel
def onward(turns: Pattern, steps: Array, attribute: Array, x: Array, out: Array) -> None:
    """For each link, the sum over the turns that leave it of step × attribute × x at the next link."""
    starts, after = turns
    for link in range(len(x)):
        put(out, link, 0.0)
        for turn in range(starts[link], starts[link + 1]):
            put(out, link, get(out, link) + get(steps, turn) * attribute[turn] * get(x, after[turn]))


@kernel
def paired(turns: Pattern, steps: Array, left: Array, right: Array) -> Array:
    """For each turn, `left` at its first link × its step × `right` at its second, summed over the lanes."""
    starts, after = turns
    out = np.empty(len(after))
    for link in range(len(left)):
        for turn in range(starts[link], starts[link + 1]):
            out[turn] = across(get(left, link) * get(steps, turn) * get(right, after[turn]))
    return out


@kernel
def first_guess(entering: Pattern, before: Array, utility: Array, discount: float, stop: Array, value: Array) -> None:
    """Each link's value along one route with the fewest links; -inf if there is none."""
    starts, turns = entering
    queue, found = np.empty(len(value), np.int64), np.empty(len(value))
    for lane in range(LANES):
        at = end = 0
        for link in range(len(value)):
            found[link] = -np.inf
            if stop[link, lane] == 0:
                found[link], queue[end], end = 0.0, link, end + 1
        while at < end:
            link, at = queue[at], at + 1
            for place in range(starts[link], starts[link + 1]):
                earlier = before[turns[place]]
                if found[earlier] == -np.inf:
                    found[earlier] = utility[turns[place]] + discount * found[link]
                    queue[end], end = earlier, end + 1
        for link in range(len(value)):
            value[link, lane] = found[link]


@kernel
def improve(
    turns: Pattern, utility: Array, discount: float, stop: Array, value: Array, chances: Array, gap: Array
) -> None:
    """One sweep of soft value iteration: each turn's chance, and how far each value would move."""
    starts, after = turns
    total = np.empty((_RUN, LANES))
    for first in range(0, len(value), _RUN):
        last = min(first + _RUN, len(value))
        for link in range(first, last):
            best = get(stop, link)
            for turn in range(starts[link], starts[link + 1]):
                put(chances, turn, utility[turn] + discount * get(value, after[turn]))
                best = larger(best, get(chances, turn))
            for turn in range(starts[link], starts[link + 1]):
                put(chances, turn, get(chances, turn) - best)
            put(total, link - first, get(stop, link) - best)
            put(gap, link, best - get(value, link))
        for cells in (chances[starts[first] : starts[last]].ravel(), total[: last - first].ravel()):
            for at in range(len(cells)):
                cells[at] = exp(cells[at])
        for link in range(first, last):
            whole = get(total, link - first)
            for turn in range(starts[link], starts[link + 1]):
                whole = whole + get(chances, turn)
            put(total, link - first, whole)
            share = 1.0 / whole
            for turn in range(starts[link], starts[link + 1]):
                put(chances, turn, get(chances, turn) * share)
        moves, wholes = gap[first:last].ravel(), total.ravel()
        for at in range(len(moves)):
            moves[at] = moves[at] + log(wholes[at]) if moves[at] < np.inf else 0.0  # or the link has no route


@kernel
def eliminate(
    turns: Pattern,
    chances: Array,
    discount: float,
    patterns: tuple[Pattern, Pattern],
    factors: tuple[Array, Array, Array],
    links: tuple[int, int],
    row: Array,
) -> None:
    """These rows of the LU factors of I - discount × chances, with 1 over each pivot. `row` is 0, and is left so."""
    (starts, after), ((lower_starts, left), (upper_starts, right)), (lower, upper, pivots) = turns, patterns, factors
    for link in range(*links):
        put(row, link, 1.0)
        for turn in range(starts[link], starts[link + 1]):
            put(row, after[turn], get(row, after[turn]) - discount * get(chances, turn))
        for at in range(lower_starts[link], lower_starts[link + 1]):
            other = left[at]
            ratio = get(row, other) * get(pivots, other)
            put(lower, at, ratio)
            put(row, other, 0.0)
            for entry in range(upper_starts[other], upper_starts[other + 1]):
                put(row, right[entry], get(row, right[entry]) - ratio * get(upper, entry))
        put(pivots, link, 1.0 / get(row, link))
        put(row, link, 0.0)
        for at in range(upper_starts[link], upper_starts[link + 1]):
            put(upper, at, get(row, right[at]))
            put(row, right[at], 0.0)


def load_route_kernels() -> None:
    """On a network with no links, so that compiling or loading them is not timed as part of a fit."""
    import scipy.sparse.csgraph
    import scipy.special  # noqa: F401

    numbers, rows, pattern = np.zeros(0), lanes.empty(0), (np.zeros(0, np.uint32),) * 2
    for steps in (numbers, rows):
        substitute(pattern, steps, steps, True, True, rows)
        onward(pattern, steps, numbers, rows, rows)
        paired(pattern, steps, rows, rows)
    first_guess(pattern, np.zeros(0, np.int64), numbers, 1.0, rows, rows)
    improve(pattern, numbers, 1.0, rows, rows, rows, rows)
    eliminate(pattern, rows, 1.0, (pattern, pattern), (rows, rows, rows), (0, 0), rows)
