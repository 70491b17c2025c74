"""The fast exact route, for the logit families and networks whose utilities each read only some inputs.

The inputs fall into parts whose effects on every utility add up. Within a part, inputs that no utility reads together
share a switch, so one prediction for each setting of the switches gives every utility with every subset of its own.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from core.analyses import common
from core.analyses.explain.background import Background
from core.analyses.explain.inputs import Inputs
from core.analyses.explain.shap.crossing import crossed
from core.analyses.explain.shap.game import AT_ONCE, BETWEEN_REPORTS, Game, shapley_shares, subsets
from core.data.choices import ChoiceData
from core.data.keys import first_in_group
from core.estimation.pool import each
from core.formula import Array, names
from core.models.learned.plan import batches
from core.models.learned.scores import with_mean
from core.models.utility.kernels.coalitions import Tables, shapley_sums
from core.models.utility.kernels.worths import Lookup
from core.models.utility.separation import Link, Separation

_PIECE = 1 << 18  # the work that is handed to a thread, in logit probabilities
Part = dict[int, int]  # each input's number, and its switch


class Separable:
    most_at_once = BETWEEN_REPORTS / 5  # Cancel waits for the kernel

    def __init__(self, game: Game, separation: Separation) -> None:
        self.game, self._separation, inputs = game, separation, game.inputs
        self._links = separation.links or (Link.logit(len(inputs.training.codes)),)
        together = [*separation.together, *(names(regime.test) | {each.column} for each, regime in inputs.priced)]
        self._masks = []  # of each part: which inputs it has, and which come from the row in each of its probes
        coalitions, alternatives = subsets(len(inputs)), range(len(inputs.training.codes))
        reads = np.array([[j in source.readers for source in inputs] for j in alternatives])
        probes, first = [], 0
        for part in _parts(inputs, together):
            has, switches = np.isin(range(len(inputs)), list(part)), [part.get(i, 0) for i in range(len(inputs))]
            self._masks.append((has, subsets(max(switches) + 1)[:, switches] & has))
            probes.append(first + coalitions @ (reads * has * 2 ** np.array(switches)).T)
            first += len(self._masks[-1][1])
        self.predictions, self._combining = first, _combining(game, separation)
        self.work = game.work(first) + self._combining
        # A slot is known by its alternative and the coalition's share of that alternative's inputs.
        keys = coalitions @ (reads * 2 ** np.arange(len(inputs))).T * len(reads) + np.arange(len(reads))
        distinct, firsts, slots = np.unique(keys.ravel(), True, True)
        summands = np.stack(probes, axis=-1).reshape(keys.size, -1)[firsts]
        own_inputs, owners = np.divmod(distinct, len(reads))
        self._lookup = Lookup(summands, owners, own_inputs, slots.reshape(keys.shape), shapley_shares(len(inputs)))

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, float]:
        # An ensemble's tables are large, and its network gains from seeing all of a row's mixtures together.
        cells = self.predictions * len(background.weights) * self.game.width
        pieces = batches(len(rows), cells, AT_ONCE) if self.game.members > 1 else [slice(None)]
        return np.concatenate([self._values(rows.take(some), background) for some in pieces]), 0.0

    def _values(self, rows: ChoiceData, background: Background) -> Array:
        game, own = self.game, self.game.inputs.values(rows)
        terms, at_row, at_background = self._tabulated(rows, own, background.values)
        layers = [terms] if self._separation.links else terms[:, None]
        idle = _idle(game.inputs, rows, background.values, _has_draws(self._links))
        available = rows.available.T.copy()

        def work(some: slice) -> Array:
            found = np.zeros((len(idle[some]), len(layers), len(rows.codes), len(own) + 1))
            for layer, cells in enumerate(layers):
                tables = Tables(cells, at_row[some], at_background, background.weights, available[some], idle[some])
                for link in self._links:
                    found[:, layer] += shapley_sums(self._lookup, link, tables, not game.on_utility)
            return found

        pieces = batches(len(rows), self._combining * len(background.weights), _PIECE)
        return np.concatenate(each(work, pieces, game.progress))

    def _tabulated(self, rows: ChoiceData, own: Array, other: Array) -> tuple[Array, Array, Array]:
        """Each part with the others at an anchor. All but the first are less the utility at the anchor itself."""
        anchor, settings = other[:, :1], self.game.settings(rows)
        offered = replace(rows, available=np.ones_like(rows.available))
        (level,) = crossed(self._terms, offered, (own, anchor), np.zeros((1, len(own)), bool), settings)
        tables, at_row, at_background, start = [], [], [], 0
        for number, (has, masks) in enumerate(self._masks):
            sides = np.where(has[:, None], own, anchor), np.where(has[:, None], other, anchor)
            for outputs, places, lanes in crossed(self._terms, offered, sides, masks, settings):
                if number:
                    outputs = outputs - level.outputs[:, :, level.rows[first_in_group(places)]]
                tables.append(outputs.reshape(*outputs.shape[:2], -1).swapaxes(0, 1))
                at_row.append(start + places * outputs.shape[3])
                at_background.append(lanes)
                start += tables[-1].shape[2]
        terms = np.concatenate(tables, axis=2, out=np.empty((*tables[0].shape[:2], start)))
        return terms, np.stack(at_row, axis=1), np.array(at_background)

    def _terms(self, rows: ChoiceData, values: Array, situations: Array) -> Array:
        self.game.progress.check()
        terms = self._separation.terms(self.game.inputs.build(rows, values, situations))
        return terms if self._separation.links else with_mean(terms)


def _combining(game: Game, separation: Separation) -> float:
    """The work of joining the tables for one row and one background row, in logit probabilities."""
    passes = sum(link.draws * (1 + 7 * link.is_nested) for link in separation.links)
    needed, inputs = 1.0, game.inputs
    if _has_draws(separation.links):
        rows = common.sampled(inputs.training, 100, inputs.seed)
        idle = _idle(inputs, rows, inputs.values(rows)[:, ::5], True)
        needed = float(np.mean(0.5 ** np.bitwise_count(idle)))
    return needed * 2.0 ** len(inputs) / 10 * (passes or game.members)


def _has_draws(links: Sequence[Link]) -> bool:
    return any(link.basis.shape[2] > 1 for link in links)


def _idle(inputs: Inputs, rows: ChoiceData, background: Array, where_equal: bool) -> Array:
    """(rows, background): as bits, the inputs that change nothing. Equal ones are worth skipping over many draws."""
    bits = 1 << np.arange(len(inputs))
    idle = (bits @ ~inputs.used(rows))[:, None].repeat(background.shape[1], axis=1)
    return idle | (inputs.values(rows).T[:, None] == background.T) @ bits if where_equal else idle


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
