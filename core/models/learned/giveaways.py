"""Finds an input that all but tells the choice: one recorded after it, such as the number of people in the car."""

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array
from core.models.learned.coding import Category, Coding
from core.models.learned.inputs import Input

_TELLING = 0.85  # of the doubt about whether an alternative was chosen
_FEWEST = 20  # cases on each side, and in a band
_MOST_BANDS = 16  # for each side
_PRIOR = 0.5  # cases that a band borrows from the overall share
_ENOUGH = 200_000  # cells


def given_away(source: Input, coding: Coding, data: ChoiceData, zonal: bool) -> list[str]:
    """The alternatives for which this input alone says whether they were chosen."""
    data = data.take(slice(None, None, 1 + data.available.size // _ENOUGH))
    contested = data.available & (data.available.sum(axis=0) > 1)
    picked = data.picked
    half = np.broadcast_to((np.arange(len(data)) if data.cluster is None else data.cluster) % 2, picked.shape)
    found = []
    for group, value, _ in source.read(data):
        features = coding.features(value)
        numbers = features.argmax(axis=-1) if isinstance(coding, Category) else features[..., 0]
        cells = np.broadcast_arrays(numbers, contested[group.index], picked[group.index], half[group.index])
        names = [data.alternatives[position] for position in group.positions]
        if zonal and not source.is_trait:  # no one zone is chosen often enough to judge
            found += names * _tells(*cells)
        else:
            found += [name for name, *own in zip(names, *cells, strict=True) if _tells(*own)]
    return found


def _tells(numbers: Array, used: Array, picked: Array, half: Array) -> bool:
    numbers, picked, half = numbers[used], picked[used], half[used]
    if (fewer := min(picked.sum(), (~picked).sum())) < _FEWEST:
        return False
    # Edges from each side's own quantiles, so that a rarely chosen alternative gets bands of its own.
    shares = np.linspace(0, 1, min(_MOST_BANDS, fewer // _FEWEST) + 1)
    edges = np.unique([np.quantile(numbers[side], shares, method="lower") for side in (picked, ~picked)])
    bands = np.searchsorted(edges, numbers, "left") + np.searchsorted(edges, numbers, "right")
    return _doubt(bands, picked, half) < (1 - _TELLING) * _doubt(np.zeros_like(bands), picked, half)


def _doubt(bands: Array, picked: Array, half: Array) -> float:
    """The cross-entropy when each half of the people is predicted by the other's shares in its band."""
    counts = np.zeros((2, 2, bands.max() + 1))
    np.add.at(counts, (half, picked.astype(int), bands), 1)
    smoothed = counts + _PRIOR * np.array([[1 - picked.mean()], [picked.mean()]])
    return float(-(counts[::-1] * np.log(smoothed / smoothed.sum(axis=1, keepdims=True))).sum())
