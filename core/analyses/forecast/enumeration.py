"""Shares of today and of each scenario on one list of alternatives, with their changes and intervals."""

from collections.abc import Collection, Sequence

import numpy as np

from core.analyses import common
from core.analyses.forecast.futures import NO_ALTERNATIVE
from core.analyses.forecast.intervals import Intervals, group_means, weights_by
from core.analyses.groups import Groups
from core.formula import Array
from core.results import Progress
from core.results.table import Style
from core.study.scenarios.future import Future

_FEW = 20  # alternatives


class Enumeration:
    """Arrays are (futures, 3, groups, alternatives): a value and its interval, for everyone and then each segment."""

    def __init__(self, futures: Sequence[Future], segments: Sequence[Groups], progress: Progress) -> None:
        """Today comes first."""
        model = futures[0].after.model
        self.futures, self.intervals = futures, Intervals(model, len(futures), progress)
        names = dict.fromkeys(name for each in futures for name in each.after.data.alternatives)
        self.names = (*names, *[NO_ALTERNATIVE] * any(each.after.data.stranded.any() for each in futures))
        stacks, sizes = [], []
        for number, future in enumerate(futures):
            progress.report(f"Predicting {future.name}", number / len(futures))
            weights = weights_by(future.people.expansion, segments[number] if segments else None)
            own, data = self.intervals.means(future.after, weights)[:, 0], future.after.data
            stack = np.zeros((*own.shape[:2], len(self.names)))
            stack[..., [self.names.index(name) for name in data.alternatives]] = own
            if len(self.names) > len(names):
                stack[..., -1] = group_means(weights, data.stranded * 1.0)
            stacks.append(stack)
            sizes.append(weights.sum(axis=1))
        if model.offsets:
            today, targets = stacks[0][:, 0], model.spec.model.calibration
            stacks = [self._pivoted(*pair, today, targets) for pair in zip(stacks, futures, strict=True)]
        self.sizes = np.array(sizes)[:, None, :, None]
        self.shares = np.clip([self.intervals.of(stack) for stack in stacks], 0, 1)
        self.changes = np.array([self.intervals.of(stack - stacks[0]) for stack in stacks])
        self.totals = np.where(self.sizes > 0, self.shares * self.sizes, 0)

    def _pivoted(self, stack: Array, future: Future, today: Array, targets: Collection[str]) -> Array:
        """As if calibrated afresh at each point, by rescaling the odds. So what is withdrawn keeps a share of 0."""
        rest = today[:, [name not in targets and name != NO_ALTERNATIVE for name in self.names]].sum(axis=1)
        surveyed = (future.after.like.get(name, name) for name in self.names)
        pinned = np.column_stack([today[:, self.names.index(name)] if name in targets else rest for name in surveyed])
        real = np.array([name != NO_ALTERNATIVE for name in self.names])
        scaled = real * stack * (pinned[0] / np.where(pinned > 0, pinned, 1))[:, None]
        total = scaled.sum(axis=-1, keepdims=True)
        return np.where(real, scaled * stack.sum(axis=-1, keepdims=True, where=real) / np.where(total, total, 1), stack)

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
