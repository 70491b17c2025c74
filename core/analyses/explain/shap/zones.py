"""A logit over hundreds of zones, of which a few are explained: the rest count only through their logsum."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from core.analyses.explain.inputs import Inputs
from core.data.choices import ChoiceData
from core.data.keys import first_in_group, group_numbers
from core.formula import Array


class Zones:
    def __init__(self, inputs: Inputs, scores: Callable[[ChoiceData], Array]) -> None:
        """`scores` gives (alternatives, layers, situations), for any set of the alternatives."""
        self._inputs, self._scores, self.near = inputs, scores, inputs.with_every_formula(inputs.among)
        self._shared = [number for number, each in enumerate(inputs) if not set(each.readers) <= set(inputs.among)]

    def cells(self, copies: float) -> float:
        """About how many utilities are worked out for so many mixtures of one row with one background row."""
        return copies * len(self.near) + min(2 ** len(self._shared) - 1, copies) * len(self._inputs.training.codes)

    def scores(self, rows: ChoiceData, values: Array, situations: Array) -> tuple[Array, Array]:
        """(explained alternatives and then all the others as one, layers, copies), and which are available."""
        inputs = self._inputs
        kinds = group_numbers([situations, *map(pd.util.hash_array, values[self._shared])])
        firsts = first_in_group(kinds)
        others = rows.available[:, None, situations[firsts]]
        others[inputs.among] = False
        mixed = inputs.values(rows)[:, situations[firsts]]  # no other zone reads the rest
        mixed[self._shared] = values[:, firsts][self._shared]
        far = np.where(others, self._scores(inputs.build(rows, mixed, situations[firsts])), -np.inf)
        near = self._scores(inputs.build(rows, values, situations, self.near))
        near = near[np.searchsorted(self.near, inputs.among)]
        available = np.vstack([rows.available[inputs.among][:, situations], others.max(axis=0)[:, kinds]])
        return np.concatenate([near, logsumexp(far, axis=0)[None, :, kinds]]), available
