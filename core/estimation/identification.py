"""Finds the sets of parameters that an information matrix can't tell apart."""

from collections.abc import Iterable

import numpy as np

from core.formula import Array

_COLLINEAR = 1e-11
_INVOLVED = 1e-4


def dependent_sets(information: Array) -> list[list[int]]:
    """Each smallest set in which the last parameter adds nothing to those before it."""
    spread = np.sqrt(np.abs(np.diag(information)))
    spread[spread == 0] = 1
    correlation = information / np.outer(spread, spread)
    if not len(spread) or np.linalg.eigvalsh(correlation)[0] > _COLLINEAR:
        return []
    # Sweep the parameters in order: each column then holds its regression on the earlier ones.
    sets: list[list[int]] = []
    kept: list[int] = []
    for last in range(len(spread)):
        pivot, slopes = correlation[last, last], correlation[kept, last]
        if pivot <= _COLLINEAR * (1 + slopes @ slopes):
            sets.append([*(k for k, slope in zip(kept, slopes, strict=True) if abs(slope) > _INVOLVED), last])
            continue
        row = correlation[last] / pivot
        correlation -= np.outer(correlation[:, last], row)
        correlation[last] = row
        kept.append(last)
    return sets


def main_parts(direction: Array, scale: Array, least: float = 0.05) -> list[int]:
    """The parameters that a direction chiefly moves, given the size of a unit change in each."""
    moves = np.abs(direction * scale)
    return np.flatnonzero(moves >= least * moves.max()).tolist()


def joined(sets: Iterable[list[int]]) -> list[list[int]]:
    """Sets that share a parameter become one: any mix of flat directions is as flat as they are."""
    found: list[set[int]] = []
    for members in map(set, sets):
        apart = [each for each in found if not each & members]
        found = [*apart, members.union(*(each for each in found if each & members))]
    return [sorted(each) for each in found]
