"""Numbering the distinct values of columns."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.formula import Array, Labels


def distinct(values: Array | Labels) -> tuple[Array, list[float | str]]:
    """Each value's position among the sorted distinct values (-1 for a blank), and those values."""
    if not isinstance(values, Labels):
        positions, found = pd.factorize(values, sort=True)
        return positions, found.tolist()
    present = np.flatnonzero(np.bincount(values.codes[values.codes >= 0], minlength=len(values.labels)))
    labels = pd.Index(values.labels)[present]
    order = np.argsort(np.array(values.values)[present]) if values.values else labels.argsort()
    ranks = np.full(len(values.labels) + 1, -1)
    ranks[present[order]] = np.arange(len(present))
    return ranks[values.codes], labels[order].tolist()


def group_numbers(columns: Sequence[Array | Labels]) -> Array:
    """Number the distinct combinations in sorted order, so that the order of rows plays no part."""
    numbers = distinct(columns[0])[0]
    for column in columns[1:]:
        positions, found = distinct(column)
        numbers = pd.factorize(numbers * (len(found) + 1) + positions, sort=True)[0]
    return numbers


def first_in_group(groups: Array) -> Array:
    """For each group number, the position of its first member."""
    first = np.zeros(groups.max(initial=-1) + 1, dtype=int)
    first[groups[::-1]] = np.arange(len(groups))[::-1]
    return first
