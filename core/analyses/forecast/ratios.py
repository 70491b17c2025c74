"""Willingness to pay: the slope of utility in an amount over its slope in money, and whether that can be trusted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.analyses import common
from core.analyses.forecast.slopes import Cells, Member, Slopes
from core.analyses.groups import quantiles
from core.analyses.uncertainty.intervals import forecast_intervals, stacked
from core.formula import Array, quoted
from core.models import fit
from core.models.contract import Bayesian
from core.models.preferences import standard_normals
from core.models.utility.simpler import plain_logit
from core.results import InputError, Progress
from core.spec import Model, Parameter
from core.study.scenarios.world import World

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
SIMULATED = 1024  # sets of parameters
_PEOPLE, _NETWORK_PEOPLE = 1 << 15, 1 << 11
_WORK = 1 << 20  # cells × sets of parameters
_MOST_INDIFFERENT = 0.25  # the share of people for whom cost may have the wrong sign


@dataclass(frozen=True, eq=False)
class Ratio:
    """For one class, or for everyone."""

    group: str  # the class; "" for everyone
    refusal: str = ""  # why there is no figure
    is_median: bool = False
    value: float = np.nan
    error: float = np.nan
    simulated: tuple[float, float] = (np.nan, np.nan)
    spread: Array | None = None  # the quantiles at LEVELS, where people differ
    mean: float = np.nan  # NaN where it does not exist
    negative: float = np.nan  # the share of people for whom it is
    indifferent: float = 0.0  # the share left out, who do not mind cost
    sample: Array | None = None  # equally likely values


def load_draws() -> None:
    import scipy.stats  # noqa: F401


class Valuer:
    def __init__(self, slopes: Slopes, progress: Progress) -> None:
        self.slopes, self._progress = slopes, progress
        model, preferences = slopes.world.model, slopes.preferences
        self.intervals = forecast_intervals(slopes.world, 1, progress, preferences.estimates if preferences else None)
        self.is_random = bool(preferences and preferences.structure.draws)
        self._points = self.intervals.points
        if isinstance(model, Bayesian):
            self._points = np.vstack([self._points, model.posterior_points(SIMULATED)])
        elif preferences and len(self._points) > 1:
            values = preferences.estimates.values
            moves = preferences.estimates.neighbours(1) - values
            normals = standard_normals(len(moves), SIMULATED, model.spec.model.options.seed)
            self._points = np.vstack([self._points, values + normals.T @ moves])
        self.has_errors = len(self._points) > 1
        self.refusal = _doubt(slopes, progress) if model.fit.training and not self.has_errors else ""

    def alike(self, members: Sequence[Member]) -> list[list[Member]]:
        """Those that are worth the same to everyone, or share a formula, are valued together."""
        slopes, found = self.slopes, list[tuple[object, object, Array, list[Member]]]()
        people = slopes.people(np.arange(len(slopes.world.data)), 512)
        for number, j in members:
            self._progress.check()
            amount, cells = slopes.amounts[number], slopes.cells(people, [(number, j)])
            with np.errstate(all="ignore"):
                ratios = np.where(cells.weight > 0, cells.amount / cells.money, np.nan)
            if (cells.weight > 0).any() and not cells.amount.any():  # a lasso dropped it, or only a network reads it
                continue
            sort = amount.kind or amount.name, amount.unit
            entry = number, next(key for key, own in slopes.world.entries.items() if j in own)
            for its_sort, its_entry, theirs, own in found:
                both = np.isfinite(ratios + theirs)
                same = both.any() and np.allclose(ratios[both], theirs[both], rtol=1e-9, atol=0)
                is_zone = its_entry == entry and len(slopes.world.data.codes) > common.MOST_SHOWN
                if its_sort == sort and (same or is_zone):
                    own.append((number, j))
                    break
            else:
                found.append((sort, entry, ratios, [(number, j)]))
        return [own for *_, own in found]

    def ratios(self, members: list[Member], among: Array) -> Iterator[Ratio]:
        """Over a mask of situations: for everyone, and then for each class."""
        slopes, data = self.slopes, self.slopes.world.data
        rows = np.flatnonzero(among & (data.weight > 0) & np.any([slopes.feels(data, m) for m in members], axis=0))
        if not len(rows):
            return
        self._progress.check()
        size = (_PEOPLE if self.is_random else 8 * _PEOPLE) if slopes.preferences else _NETWORK_PEOPLE
        cells, rough = slopes.cells(slopes.people(rows, size), members), None
        if self.has_errors:
            few = 1 << max(int(np.log2(_WORK / len(self._points) / len(members) / len(cells.weight))), 7)
            rough = slopes.cells(slopes.people(rows, few), members, self._points.T)
        classes = [each.name for each in slopes.preferences.structure.segments] if slopes.preferences else [""]
        own = [self._ratio(name, cells, rough, slice(c, c + 1)) for c, name in enumerate(classes)]
        if len(own) > 1:
            failed = next((each for each in own if each.refusal), None)
            yield Ratio("", f"in class {failed.group}, {failed.refusal}") if failed else self._ratio("", cells, rough)
        yield from own

    def _ratio(self, group: str, cells: Cells, rough: Cells | None, classes: slice = slice(None)) -> Ratio:
        amount, money, weight = (each[classes].ravel() for each in (cells.amount, cells.money, cells.weight))
        if self.refusal or not weight.any():
            return Ratio(group, self.refusal or "nobody here faces a cost")
        indifferent = float(np.average(money >= 0, weights=weight))
        if indifferent > _MOST_INDIFFERENT:
            whom = "" if indifferent == 1 else f" for {indifferent:.0%} of people"
            wrong = "has the wrong sign: a higher cost raises utility" if money.max() > 0 else "is zero"
            return Ratio(group, f"its effect {wrong}{whom}")
        kept = (money < 0) & (weight > 0)
        ratios, weight = amount[kept] / money[kept], weight[kept]
        is_median = self.is_random or indifferent > 0 or not self.slopes.preferences
        spread, mean = quantiles(ratios, weight, np.array(LEVELS)), float(np.average(ratios, weights=weight))
        value, error, simulated = float(spread[2]) if is_median else mean, np.nan, (np.nan, np.nan)
        if rough and rough.weight[classes].any():
            each, cost, weights = (
                a[classes].reshape(-1, len(self._points)) for a in (rough.amount, rough.money, rough.weight)
            )
            near = len(self.intervals.points)
            slope = _centre(cost[:, :near], weights[:, :near], is_median)
            if (t := abs(slope[0]) / max(float(self.intervals.error(slope)), 1e-300)) < common.Z:
                return Ratio(group, f"its effect is no different from zero (t = {t:.2f})")
            with np.errstate(all="ignore"):
                stack = stacked(np.array(value), _centre(each / cost, weights * (cost[:, :1] < 0), is_median))
            low, middle, high = np.quantile(stack[near:], (0.025, 0.5, 0.975)).tolist()
            error, simulated = float(self.intervals.error(stack[:near])), (low, high)
            value = middle if self.intervals.is_posterior else value
        varies = np.ptp(ratios) > 1e-9 * abs(mean)
        sample = quantiles(ratios, weight, (np.arange(4096) + 0.5) / 4096) if varies else None
        has_mean = not indifferent and bool(self.slopes.preferences) and not self.slopes.nears_zero()
        negative = float(np.average(ratios < 0, weights=weight))
        more = spread if varies else None, mean if has_mean else np.nan, negative, indifferent, sample
        return Ratio(group, "", is_median, value, error, simulated, *more)


def _doubt(slopes: Slopes, progress: Progress) -> str:
    """A model with no standard errors finds an effect even in noise, so a plain logit judges the cost for it."""
    spec, data = slopes.world.model.spec, slopes.world.data
    if spec.model.family.uses_utilities:
        plain = plain_logit(spec.model).but(calibration={})
    else:
        terms: list[list[str]] = [[] for _ in data.codes]
        keys = [(each.name,) if each.kind != "cost" else () for each in slopes.amounts]  # costs share a coefficient
        for key, each in zip(keys, slopes.amounts, strict=True):
            for j in each.positions:
                terms[j].append(f"`slope {keys.index(key)}` * {quoted(each.name)}")
        for j in common.largest(data, 20)[1:]:
            terms[j] += [f"`constant {j}`"] * bool(data.shares()[j])
        utilities = {name: " + ".join(own) or "0" for name, own in zip(data.codes, terms, strict=True)}
        unknown = (name for text in utilities.values() for name in re.findall(r"`((?:slope|constant) \d+)`", text))
        plain = Model(utilities=utilities, parameters=dict.fromkeys(unknown, Parameter()))
    try:
        logit = fit(spec.but(model=plain), data, progress.quiet())
    except InputError:
        return "its effect can't be told apart from those of the other attributes"
    own = Slopes(World(logit, data), slopes.money, [])
    ratios = Valuer(own, progress).ratios([(number, j) for j, number in list(own.price.items())[:3]], data.weight > 0)
    return next((f"in a plain logit, {each.refusal}" for each in ratios if each.refusal), "")


def _centre(values: Array, weights: Array, is_median: bool) -> Array:
    """Of each column. The middle fifth stands for the median, since one person's value would move erratically."""
    weights = weights / weights.sum(axis=0)
    if is_median:
        order = np.argsort(values.T, axis=1).T
        values, running = np.take_along_axis(values, order, 0), np.take_along_axis(weights, order, 0).cumsum(axis=0)
        weights = np.diff(running.clip(0.4, 0.6), axis=0, prepend=0.4) / 0.2
    return np.sum(values * weights, axis=0, where=weights > 0)
