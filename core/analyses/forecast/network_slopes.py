"""A network has no formula to differentiate, so its slopes are taken over a modest step each way."""

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array, numeric
from core.models.contract import Learned
from core.study.scenarios.world import World

_STEP = 0.5  # in standard deviations: its slope is too rough to take at a point


class NetworkSlopes:
    """Of each alternative's own log odds in one amount. In a logit, that is the slope of its utility."""

    def __init__(self, world: World, name: str, handles: dict[int, str], felt: Array) -> None:
        """`handles` has the column that moves the amount for each alternative."""
        assert isinstance(world.model, Learned)
        self._model, self._name, self._handles = world.model, name, handles
        values = world.values(name, list(handles))
        self._seen = {j: values[j][felt[j]] for j in handles}
        varies = [j in handles and (self._seen[j] != self._seen[j][:1]).any() for j in range(len(felt))]
        self.measurable = felt & np.array(varies)[:, None]  # of a flat fare, or none, it has learned no slope
        self._data: ChoiceData | None = None
        self._known: dict[int, Array] = {}  # for that data

    def of(self, data: ChoiceData, j: int) -> Array:
        """(situations,)"""
        if data is not self._data:
            self._data, self._known = data, {}
        if j not in self._known:
            with np.errstate(all="ignore"):  # where there is nothing else to choose
                self._known |= self._found(data, j)
        return self._known[j]

    def _found(self, data: ChoiceData, j: int) -> dict[int, Array]:
        """Where no utility reads a rival's cells, all that share the column are moved at once."""
        handle = self._handles[j]
        column, sharing = numeric(data.columns[handle]), [k for k, each in self._handles.items() if each == handle]
        is_whole = column.ndim == 1 and len(sharing) == 1
        at_once = self._model.spec.model.family.takes_zones and not is_whole
        moved, moves = sharing if at_once else [j], np.zeros((2, *data.available.shape))
        values = World(self._model, data).values(self._name, moved)
        for k in moved:
            seen = self._seen[k]
            ends = values[k] + _STEP * seen.std() * np.array([[-1], [1]])
            moves[:, k] = np.nan_to_num(ends.clip(seen.min(initial=np.inf), seen.max(initial=-np.inf)) - values[k])
        changed = (data.with_column(handle, column + (move[j] if is_whole else move), nudge=True) for move in moves)
        low, high = map(self._utilities if at_once else self._log_odds, changed)
        return {k: (high[k] - low[k]) / (moves[1, k] - moves[0, k]) for k in moved}

    def _utilities(self, data: ChoiceData) -> Array:
        return np.where(data.available.sum(axis=0) > 1, np.asarray(self._model.utilities(data)), np.nan)

    def _log_odds(self, data: ChoiceData) -> Array:
        found = self._model.probabilities(data)
        return np.log(found / ((1 - np.eye(len(found))) @ found))
