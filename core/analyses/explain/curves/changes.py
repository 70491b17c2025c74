"""Where a curve stops being a straight line: bends and steps, found by weighted least squares."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.analyses.groups import tidy
from core.formula import Array

_MATERIAL = 0.04  # utility: the least root-mean-square misfit that a change point must remove
_EXPLAINS = (0.6, 0.85)  # of the misfit that is left, by the first change point and then by a second
_SHARP = 0.4  # the least change of slope at a bend, as a share of the steeper side
_JUMP = 0.25  # utility: the least step, since trees make small ones everywhere
_ASIDE = 0.1  # the least share of the data on each side
_FEWEST = 6  # points, below which any curve is a few corners


@dataclass(frozen=True)
class Change:
    at: float
    before: float  # the slope on each side
    after: float
    step: float = 0.0  # how far the curve jumps there; 0 at a bend


def change_points(x: Array, y: Array, weight: Array) -> list[Change]:
    """At most two, in order. `y` is in units of utility, and `weight` is how much of the data is near each x."""
    if len(x) < _FEWEST or not np.isfinite(y).all():
        return []
    share = weight / weight.sum()
    below = np.cumsum(share)
    inner = [k for k in range(1, len(x) - 1) if below[k] >= _ASIDE and below[k - 1] <= 1 - _ASIDE]
    candidates = [(k, is_step) for is_step in (False, True) for k in inner]
    misfit, found = _fitted(x, y, share, ())[0], list[Change]()
    for number, needed in enumerate(_EXPLAINS, start=1):
        if misfit < _MATERIAL**2:
            break
        apart = (each for each in combinations(candidates, number) if number == 1 or abs(each[0][0] - each[1][0]) > 2)
        left, changes = min(
            (_fitted(x, y, share, each) for each in apart), key=lambda fit: fit[0], default=(misfit, [])
        )
        if misfit - left >= max(needed * misfit, _MATERIAL**2) and all(map(_is_sharp, changes)):
            misfit, found = left, changes
    return found


def _fitted(x: Array, y: Array, share: Array, places: tuple[tuple[int, bool], ...]) -> tuple[float, list[Change]]:
    """The mean squared misfit of a line with a bend at each of these points, or a step just after it."""
    ordered, span = sorted(places), x[-1] - x[0]
    shapes = [x > x[k] if is_step else np.maximum(x - x[k], 0) / span for k, is_step in ordered]
    design, root = np.column_stack([np.ones(len(x)), (x - x[0]) / span, *shapes]), np.sqrt(share)
    sizes = np.linalg.lstsq(design * root[:, None], y * root)[0]
    slope, changes = float(sizes[1] / span), []
    for (k, is_step), size in zip(ordered, sizes[2:].tolist(), strict=True):
        after = slope if is_step else slope + size / float(span)
        half = (x[k + 1] - x[k]) / 2
        changes.append(Change(tidy(x[k] + half * is_step, half), slope, after, size * is_step))
        slope = after
    return float((y - design @ sizes) ** 2 @ share), changes


def _is_sharp(change: Change) -> bool:
    steeper = max(abs(change.before), abs(change.after))
    if change.step:
        return abs(change.step) >= _JUMP
    return abs(change.after - change.before) >= _SHARP * steeper


def appeal_sums(utilities: Array, usual: Array, weight: Array) -> Array:
    """How each alternative's utility runs against its rivals' along a sweep: straight in any linear logit.

    `utilities` is (settings, alternatives, situations); log-probabilities will do. `usual` has the probabilities as
    things are. A probability runs in an S even where utility is straight, so change points are sought in this curve.
    The result adds up over situations: its first row is each alternative's weight, and the rest are weighted sums.
    """
    is_known = np.isfinite(utilities)
    counted, known = (
        usual * weight * (is_known.all(axis=0) | (usual == 0)).all(axis=0),
        np.where(is_known, utilities, 0),
    )
    known -= (known * usual).sum(axis=1, keepdims=True)
    return np.vstack([(counted * (1 - usual)).sum(axis=1), np.einsum("sjn,jn->sj", known, counted)])


def in_words(change: Change, where: str) -> str:
    """A clause about the effect, given the place with its unit."""
    if change.step:
        return f"jumps {'up' if change.step > 0 else 'down'} at about {where}"
    before, after = abs(change.before), abs(change.after)
    if after < before / 4:
        return f"levels off beyond about {where}"
    if before < after / 4:
        return f"sets in at about {where}"
    if change.before * change.after < 0:
        return f"turns round at about {where}"
    return f"{'weakens' if after < before else 'strengthens'} beyond about {where}"
