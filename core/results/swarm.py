"""The layout of a beeswarm."""

import numpy as np
from numpy.typing import NDArray


def swarm(x: NDArray, y: NDArray, reach: float) -> NDArray:
    """Dots that share a place go above and below it in turn, the closer the fuller their row's fullest place.

    All are in pixels; the result is how far each moves from its `y`, and at most `reach`.
    """
    offsets = np.zeros(len(x))
    for level in np.unique(y):
        own = np.random.default_rng(0).permutation(np.flatnonzero(y == level))
        own = own[np.argsort(x[own] // 3, kind="stable")]
        places = x[own] // 3
        rank = np.arange(len(own)) - np.searchsorted(places, places)
        steps = (rank + 1) // 2 * (-1) ** rank
        offsets[own] = steps * min(reach / max(np.abs(steps).max(), 1), 2.5)
    return offsets
