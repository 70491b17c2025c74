"""The fast exact route, for a logit of utilities that each read only some inputs.

The inputs fall into parts whose effects on every utility add up. Within a part, inputs that no utility reads together
share a switch, so one prediction for each setting of the switches gives every utility with every subset of its own.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from core.analyses.explain.inputs import Background, Inputs
from core.analyses.explain.shap.routes import Game, crossed, shapley_shares, subsets, with_mean
from core.data.choices import ChoiceData
from core.estimation.pool import WORKERS, each
from core.formula import Array
from core.models.utility.kernels.coalitions import Lookup, shapley_sums

Part = dict[int, int]  # each input's number, and its switch


class Separable:
    def __init__(self, game: Game, together: list[frozenset[str]]) -> None:
        self.game, inputs = game, game.inputs
        self._masks = []  # of each part: which inputs it has, and which come from the row in each of its probes
        coalitions, alternatives = subsets(len(inputs)), range(len(inputs.training.codes))
        reads = np.array([[j in source.readers for source in inputs] for j in alternatives])
        probes, first = [], 0
        for part in _parts(inputs, together):
            has, switches = np.isin(range(len(inputs)), list(part)), [part.get(i, 0) for i in range(len(inputs))]
            self._masks.append((has, subsets(max(switches) + 1)[:, switches] & has))
            probes.append(first + coalitions @ (reads * has * 2 ** np.array(switches)).T)
            first += len(self._masks[-1][1])
        self.predictions = float(first)
        # A slot is known by its alternative and the coalition's share of that alternative's inputs.
        keys = coalitions @ (reads * 2 ** np.arange(len(inputs))).T * len(reads) + np.arange(len(reads))
        distinct, firsts, slots = np.unique(keys.ravel(), True, True)
        summands = np.stack(probes, axis=-1).reshape(keys.size, -1)[firsts]
        self._lookup = Lookup(summands, distinct % len(reads), slots.reshape(keys.shape), shapley_shares(len(inputs)))

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, float]:
        game, own, anchor = self.game, self.game.inputs.values(rows), background.values[:, :1]
        offered = replace(rows, available=np.ones_like(rows.available))
        level = self._scores(game.inputs.build(offered, anchor, np.zeros(1, dtype=int)))
        tables, at_row, at_background, start = [], [], [], 0
        for number, (has, masks) in enumerate(self._masks):
            sides = np.where(has[:, None], own, anchor), np.where(has[:, None], background.values, anchor)
            for found in crossed(self._scores, game.inputs, offered, sides, masks, np.zeros(len(rows))):
                tables.append(found.outputs.reshape(*level.shape[:2], -1) - (level if number else 0))
                at_row.append(start + found.rows * found.outputs.shape[3])
                at_background.append(found.background)
                start += tables[-1].shape[2]
        layers = np.ascontiguousarray(np.concatenate(tables, axis=2).swapaxes(0, 1))
        places, lanes, available = np.stack(at_row, axis=1), np.array(at_background), rows.available.T.copy()

        def work(some: Array) -> Array:
            given = places[some], lanes, background.weights, available[some], not game.on_utility
            return np.stack([shapley_sums(self._lookup, table, *given) for table in layers], axis=1)

        return np.concatenate(each(work, np.array_split(np.arange(len(rows)), WORKERS), game.progress)), 0.0

    def _scores(self, data: ChoiceData) -> Array:
        self.game.progress.check()
        return with_mean(self.game.model.member_scores(data))


def _parts(inputs: Inputs, together: list[frozenset[str]]) -> list[Part]:
    def meet(one: int, other: int) -> bool:
        return not set(inputs[one].readers).isdisjoint(inputs[other].readers)

    families = np.arange(len(inputs))
    for one, other in combinations(range(len(inputs)), 2):
        if meet(one, other) and any({inputs[one].column, inputs[other].column} <= columns for columns in together):
            families[families == families[other]] = families[one]
    parts: list[Part] = []
    for family in np.unique(families):
        numbers = np.flatnonzero(families == family).tolist()
        # Families that no utility reads together are predicted at once.
        part = next((part for part in parts if not any(meet(a, b) for a in part for b in numbers)), {})
        parts += [] if part else [part]
        for number in numbers:
            part[number] = min(set(range(len(inputs))) - {part[other] for other in part if meet(number, other)})
    return parts
