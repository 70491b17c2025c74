"""The compiled walks through trees. Children come after their parent, and are numbered within their tree."""

import numpy as np

from core.estimation.compiled import inner, kernel
from core.formula import Array

_LANES = 512  # rows that go through a tree side by side
_SMALL = 255  # nodes, whose numbers fit in a byte
_ODD = np.bitwise_count(np.arange(1 << 12)) % 2  # for each subset of up to 12 changes


@kernel
def add_leaves(
    scores: Array, table: Array, trees: Array, feature: Array, threshold: Array, left: Array, right: Array, value: Array
) -> None:
    """Walking a tree mispredicts a branch at every level. It is quicker to settle all of a small tree's tests."""
    columns, limits = np.zeros((table.shape[1], _LANES), np.float32), threshold.astype(np.float32)
    for above in np.flatnonzero(limits > threshold):  # so that every test comes out the same in float32
        limits[above] = np.nextafter(limits[above], np.float32(-np.inf))
    nodes = np.zeros(_LANES, np.uint8)
    for first in range(0, len(table), _LANES):
        rows, root = table[first : first + _LANES], 0
        for row in range(len(rows)):
            for column in range(len(columns)):
                columns[column, row] = rows[row, column]
        for tree in range(len(trees)):
            size, total = trees[tree, 0], scores[trees[tree, 1], trees[tree, 2], first : first + _LANES]
            if size > _SMALL:
                for row in range(len(rows)):
                    node = root
                    while left[node] > 0:
                        node = root + (left[node] if rows[row, feature[node]] <= limits[node] else right[node])
                    total[row] += value[node]
            else:
                leaves, values = nodes[: len(rows)], value[root:]
                _settle(columns, leaves, feature[root : root + size], limits[root:], left[root:], right[root:])
                for row in range(len(rows)):
                    total[row] += values[leaves[row]]
            root += size


@inner
def _settle(columns: Array, nodes: Array, feature: Array, limits: Array, left: Array, right: Array) -> None:
    """Node by node, the rows that have reached it move on to a child, until `nodes` holds each one's leaf."""
    nodes[:] = 0
    for node in range(len(feature)):
        if left[node] > 0:
            tested, limit = columns[feature[node]], limits[node]
            here, low, high = np.uint8(node), np.uint8(left[node]), np.uint8(right[node])
            for row in range(len(nodes)):
                reached, child = nodes[row], low if tested[row] <= limit else high
                nodes[row] = child if reached == here else reached


@kernel
def add_mixed_leaves(
    scores: Array, sets: Array, trees: Array, feature: Array, threshold: Array, left: Array, right: Array, value: Array
) -> None:
    """For (sets, a row and then that row with each change, features), the scores with every subset of the changes.

    A walk forks only where a change alters a test. Each leaf that it reaches needs some changes made and others not,
    which is a product of 0-1 variables. Multiplied out, all leaves together give one polynomial for each score.
    """
    forks, bits = np.empty((sets.shape[1], 3), np.int64), np.zeros(sets.shape[2], np.int64)
    for number, corners in enumerate(sets):
        before, after, root = corners[0], corners[0].copy(), 0
        for change in range(1, len(corners)):
            for column in range(len(before)):
                if corners[change, column] != before[column]:
                    after[column], bits[column] = corners[change, column], 1 << change - 1
        for tree in range(len(trees)):
            terms, node, made, unmade, waiting = scores[trees[tree, 1], trees[tree, 2], number], root, 0, 0, 0
            while True:
                while left[node] > 0:
                    column, low, high = feature[node], root + left[node], root + right[node]
                    changed = low if after[column] <= threshold[node] else high
                    unchanged = low if before[column] <= threshold[node] else high
                    bit = bits[column]
                    if changed != unchanged and not bit & (made | unmade):
                        forks[waiting, 0], forks[waiting, 1], forks[waiting, 2] = changed, made | bit, unmade
                        waiting, unmade = waiting + 1, unmade | bit
                    node = changed if bit & made else unchanged
                _add_product(terms, made, unmade, value[node])
                if not waiting:
                    break
                waiting -= 1
                node, made, unmade = forks[waiting, 0], forks[waiting, 1], forks[waiting, 2]
            root += trees[tree, 0]
    for terms in scores.reshape(-1, scores.shape[3]):  # a subset's score is the sum of the terms within it
        for change in range(sets.shape[1] - 1):
            for subset in range(len(terms)):
                if subset >> change & 1:
                    terms[subset] += terms[subset ^ 1 << change]


@inner
def _add_product(terms: Array, made: int, unmade: int, value: float) -> None:
    """A change that is made is a factor x, and one that is not is a factor 1 - x."""
    some = unmade
    while some:
        terms[made | some] += -value if _ODD[some] else value
        some = (some - 1) & unmade
    terms[made] += value
