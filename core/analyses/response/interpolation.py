"""A smooth curve at many steps, from its values at a few."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial.chebyshev import chebfit, chebval

from core.analyses import common
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.results import Progress
from core.study.usage import usage_in

STEPS = 21
_ORDER = (10, 0, 20, 4, 17, 13, 1, 7, 19, 15, 2)  # each is far from those before it
_TOLERANCE = 1e-3  # of a figure's largest value
_CHEAP = 3e6  # the work, in logit probabilities, under which every step is predicted


def along(
    model: FittedModel,
    data: ChoiceData,
    moved: set[str],
    value: Callable[[int], Array],
    message: str,
    progress: Progress,
) -> tuple[Array, str]:
    """`value` predicts the data at one step. Gives it at all of them, and a sentence if some are interpolated.

    None is where a formula tests one of the `moved` columns, since a band could lie wholly between two steps.
    """
    known: dict[int, Array] = {}

    def at(step: int) -> Array:
        if step not in known:
            progress.report(message, len(known) / STEPS)
            known[step] = value(step)
        return known[step]

    is_dear = len(data) > common.affordable(model, data, STEPS, _CHEAP)
    if is_dear and model.spec.model.family.smooth and not moved & usage_in(model, data).guarded and _settles(at):
        sentence = (
            f" {len(known)} of the {STEPS} steps were predicted. The rest lie on the polynomial through those, which "
            f"foretold each of the last two to within {_TOLERANCE:.1%}."
        )
        return np.array([known.get(step, guess) for step, guess in enumerate(_through(known))]), sentence
    return np.array([at(step) for step in range(STEPS)]), ""


def _settles(at: Callable[[int], Array]) -> bool:
    """Whether two steps in a row come out where the earlier ones said. With a jump or a kink they do not."""
    seen, hits = {step: at(step) for step in _ORDER[:3]}, 0
    for step in _ORDER[3:]:
        guess, seen[step] = _through(seen)[step], at(step)
        hits = hits + 1 if (abs(guess - seen[step]) <= _TOLERANCE * np.abs([*seen.values()]).max(axis=0)).all() else 0
        if hits == 2:
            return True
    return False


def _through(known: dict[int, Array]) -> Array:
    """(steps, …)"""
    places, values = np.linspace(-1, 1, STEPS), np.array([*known.values()])
    series = chebfit(places[[*known]], np.nan_to_num(values).reshape(len(known), -1), len(known) - 1)
    return chebval(places, series).T.reshape(STEPS, *values.shape[1:])
