"""Finds the constants that make a fitted model's shares equal the targets in its specification."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel, Interacting
from core.results import InputError, Problem, Progress, Repair
from core.results.problem import Problems
from core.results.words import choose_from, listing

_TOLERANCE = 1e-9
_ROUNDING = 0.005  # by which shares may miss 100%
_MOST_NUDGED = 12  # constants; for more, a plain logit's slopes are where the search starts


def shares_today(model: FittedModel, data: ChoiceData) -> Array:
    settled = model.in_equilibrium(data, data) if isinstance(model, Interacting) else model
    return data.shares(settled.probabilities(data))


def targets_of(given: Mapping[str, float], data: ChoiceData) -> dict[str, float]:
    """Those that are not named share what is left. Raises InputError for what no constants could give."""
    problems = Problems(
        Problem(
            f"There is a target share for {name}, which is not an alternative.",
            choose_from(name, data.codes),
        )
        for name in given
        if name not in data.codes
    )
    problems.stop_on_errors()
    total, whole = sum(given.values()), len(given) == len(data.codes)
    if abs(total - 1) > _ROUNDING if whole else total >= 1:
        others = [name for name in data.codes if name not in given]
        cause = f"The target shares add up to {total:.1%}" + f", which leaves none for {listing(others)}" * (not whole)
        raise InputError.of(f"{cause}.", "Give each alternative a share above 0, so that they add up to 100%.")
    targets = {name: round(given[name] / (total if whole else 1), 12) for name in data.codes if name in given}
    most, least = data.shares(data.available), data.shares(data.available & (data.available.sum(axis=0) == 1))
    for name, high, low in zip(data.codes, most, least, strict=True):
        if name in targets and not low < targets[name] < high:
            why = f"it is available in only {high:.1%} of choices"
            if targets[name] <= low:
                why = f"it is the only alternative in {low:.1%} of choices" if low else "no constant takes it to 0"
            remedy = f"Give it more than {low:.1%} and less than {high:.1%}."
            problems.append(Problem(f"{name} can't have a share of {targets[name]:.1%}: {why}.", remedy))
    problems.stop_on_errors()
    return targets


def calibrated(model: FittedModel, data: ChoiceData, progress: Progress) -> FittedModel:
    """A new fit, with the constants that its specification asks for."""
    if not model.spec.model.calibration or not model.fit.converged:
        return model
    try:
        return with_constants(model, data, progress)
    except InputError as error:
        repair = Repair("Drop the calibration", "set_model", {"calibration": {}})
        raise InputError(*(replace(each, repairs=(repair,)) for each in error.problems)) from error


def with_constants(model: FittedModel, data: ChoiceData, progress: Progress) -> FittedModel:
    """Any earlier constants of a calibration are replaced. All else stays as it was estimated."""
    from scipy.optimize import root

    targets = targets_of(model.spec.model.calibration, data)
    moved = list(targets)
    if len(moved) == len(data.codes):
        moved.remove(max(targets, key=targets.__getitem__))  # only differences in utility matter
    at = [data.alternatives.index(name) for name in moved]
    wanted = np.array([targets[name] for name in moved])

    def shifted(offsets: Array) -> FittedModel:
        return model.restated(model.spec, offsets=dict(zip(moved, offsets.tolist(), strict=True)))

    def gaps(offsets: Array) -> Array:
        """In log odds against the rest, which are nearly linear in the constants."""
        progress.report("Calibrating the constants")
        shares = np.maximum(shares_today(shifted(offsets), data), 1e-300)
        return np.log(shares[at] / np.delete(shares, at).sum() * (1 - wanted.sum()) / wanted)

    def logit_slopes(offsets: Array) -> Array:
        chances = shifted(offsets).probabilities(data)[at]
        shares = data.shares(chances)
        slopes = np.diag(shares) - chances * data.weight @ chances.T / data.weight.sum()
        return slopes / shares[:, None] + slopes.sum(axis=0) / (1 - shares.sum())

    slopes = logit_slopes if len(at) > _MOST_NUDGED else None
    found = root(gaps, np.zeros(len(at)), jac=slopes, tol=1e-12, options={"factor": 1, "maxfev": 200, "eps": 1e-12})
    result = shifted(np.nan_to_num(found.x))
    if not np.abs(shares_today(result, data)[at] - wanted).max() < _TOLERANCE:
        cause = f"No constants give {listing(list(targets))} these shares together."
        remedy = "Some of them may be available to too few people, or be all that too many have. Move the targets "
        raise InputError.of(cause, remedy + "towards today's shares.")
    return result.resettled(data) if isinstance(result, Interacting) else result
