"""Shares of today and of each scenario on one list of alternatives, with their changes and intervals."""

from collections.abc import Sequence

import numpy as np

from core.analyses import common
from core.analyses.forecast.futures import NO_ALTERNATIVE
from core.analyses.forecast.means import compared, group_means, weights_by
from core.analyses.groups import Groups
from core.analyses.uncertainty.intervals import forecast_intervals
from core.formula import Array
from core.results import Progress
from core.results.table import Style
from core.study.scenarios.future import Future

_FEW = 20  # alternatives


class Enumeration:
    """Arrays are (futures, 3, groups, alternatives): a value and its interval, for everyone and then each segment."""

    def __init__(self, futures: Sequence[Future], segments: Sequence[Groups], progress: Progress) -> None:
        """Today comes first."""
        self.futures, self.intervals = futures, forecast_intervals(futures[0].after, len(futures), progress)
        names = dict.fromkeys(name for each in futures for name in each.after.data.alternatives)
        self.names = (*names, *[NO_ALTERNATIVE] * any(each.after.data.stranded.any() for each in futures))
        weights = [weights_by(each.people.expansion, *segments[at : at + 1]) for at, each in enumerate(futures)]
        worlds, stacks = [each.after for each in futures], []
        for number, future in enumerate(futures):  # `compared` then finds them known
            progress.report(f"Predicting {future.name}", number / len(futures))
            future.after.probabilities(progress)
        for world, weight, own in zip(worlds, weights, compared(worlds, self.intervals, weights), strict=True):
            data, stack = world.data, np.zeros((*own.shape[:2], len(self.names)))
            stack[..., [self.names.index(name) for name in data.alternatives]] = own
            if len(self.names) > len(names):
                stack[..., -1] = group_means(weight, data.stranded * 1.0)
            stacks.append(stack)
        self.sizes = np.array([each.sum(axis=1) for each in weights])[:, None, :, None]
        self.shares = np.clip([self.intervals.of(stack) for stack in stacks], 0, 1)
        self.changes = np.array([self.intervals.of(stack - stacks[0]) for stack in stacks])
        self.totals = np.where(self.sizes > 0, self.shares * self.sizes, 0)

    @property
    def style(self) -> Style:
        """Among many zones, a tenth of a point is most of a share."""
        return "fine_percent" if len(self.names) > _FEW else "percent"

    def moved_most(self, most: int = common.MOST_SHOWN) -> list[int]:
        """In their own order."""
        moves = np.abs(self.changes[:, 0, 0]).max(axis=0) + 1e-9 * self.shares[0, 0, 0]
        return sorted(np.argsort(-moves, kind="stable")[:most].tolist())

    def listed(self, number: int) -> list[int]:
        """Another scenario's new alternative is left out."""
        known = {*self.futures[0].after.data.codes, *self.futures[number].after.data.codes}
        return [j for j, name in enumerate(self.names) if name in known or self.shares[number, 0, 0, j] > 0]


def points(change: float | Array) -> str:
    size = 100 * float(change)
    return f"{size:+z.{_decimals(size)}f}".replace("-", "−")


def percent(share: float | Array) -> str:
    size = 100 * float(share)
    return f"{size:z.{_decimals(size)}f}%"


def _decimals(size: float) -> int:
    """Enough for two digits of what is under 1%."""
    return 1 if not 0.0005 <= abs(size) < 1 else 2 if abs(size) >= 0.1 else 3
