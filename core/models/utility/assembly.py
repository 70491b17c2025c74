"""Puts a structure's kernels together on blocks of data."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.data.choices import ChoiceData
from core.data.memory import require_memory
from core.estimation.blocks import Block, cut
from core.estimation.draws import Draws
from core.estimation.likelihood import Likelihood, Part
from core.estimation.pool import WORKERS, each
from core.formula import Array
from core.models.utility.kernels.design import Plan
from core.models.utility.kernels.gev import GevPart
from core.models.utility.kernels.latent_class import LatentClassPart
from core.models.utility.kernels.logit import LogitLikelihood, LogitPart
from core.models.utility.kernels.mixed import MixedPart, MixedPlan
from core.models.utility.kernels.probit import ProbitLikelihood, ProbitPart
from core.models.utility.structure.structure import Segment, Structure
from core.models.utility.structure.utilities import Group
from core.results import Progress

_CACHED = 1 << 18  # numbers that a block may work on at once
_LONGEST = 1 << 22  # cells × draws in a block, which bounds how long Cancel waits
_ON_RULES = 256  # situations that a block may always have, where a short rule stands for the draws


@dataclass(frozen=True)
class _Recipe:
    make: Callable[[Block], Part]
    height: int  # numbers stored for each situation
    per_row: int  # numbers worked on at once, for each situation
    per_unit: int = 1


class Assembly:
    def __init__(
        self,
        structure: Structure,
        data: ChoiceData,
        draws: int,
        seed: int,
        predicting: bool = False,
        as_in_whole: bool = False,
    ) -> None:
        """With `as_in_whole`, the people in a part of the data keep the draws that they have in all of it."""
        self._structure = structure
        panel = structure.is_panel and not predicting
        units = None if predicting else _unit_numbers(data, panel, as_in_whole)
        kind, shapes = structure.spec.model.options.draw_kind, structure.draw_shapes
        self._draws = Draws(shapes, draws, kind, seed, units) if shapes else None
        self._recipes = recipes = [self._recipe(segment) for segment in structure.segments]
        rows = max(_CACHED // max(recipe.per_row for recipe in recipes), 1 if shapes else 64)
        fewest = _ON_RULES if predicting and len(shapes) == 1 else 1
        rows = min(rows, max(_LONGEST // (len(data.codes) * (draws if shapes else 1)), fewest))
        most_units = None if predicting else max(_CACHED // max(recipe.per_unit for recipe in recipes), 1)
        self.blocks = cut(data, panel, rows, most_units)
        memberships = [Group((number,), each.membership) for number, each in enumerate(structure.segments)]
        self._membership = Plan([memberships], structure.names, len(recipes))
        if not predicting:
            longest = max(np.diff(block.starts).max() for block in self.blocks)
            size = len(data) * sum(recipe.height for recipe in recipes) + WORKERS * longest * len(data.codes) * draws
            require_memory(8.0 * size, "Estimating this model", "Use fewer rows, terms or draws.")

    def part(self, block: Block) -> Part:
        parts = [recipe.make(block) for recipe in self._recipes]
        return LatentClassPart(block, self._membership, parts) if len(parts) > 1 else parts[0]

    def probabilities(self, points: Array) -> Array:
        """(points, alternatives, situations)"""

        def work(block: Block) -> Array:
            part = self.part(block)
            return np.where(block.available, [part.probabilities(values) for values in points], 0)

        return np.concatenate(each(work, self.blocks), axis=2)

    def likelihood(self, progress: Progress) -> Likelihood:
        parts = each(self.part, self.blocks, progress)
        kinds: dict[type, type[Likelihood]] = {LogitPart: LogitLikelihood, ProbitPart: ProbitLikelihood}
        return kinds.get(type(parts[0]), Likelihood)(parts, progress)

    def _recipe(self, segment: Segment) -> _Recipe:
        structure, draws = self._structure, self._draws
        alternatives, parameters = len(structure.alternatives), len(structure.names)
        lanes = draws.count if draws else 1
        if structure.draws and draws:
            mixed = MixedPlan(segment.utilities, structure.names, list(structure.draws), alternatives)
            per_row = parameters + alternatives * (4 * lanes if mixed.tangled else len(mixed.basis) + 1)
            make = partial(MixedPart, plan=mixed, network=segment.network, draws=draws)
            return _Recipe(make, mixed.design.height, per_row, lanes * (len(mixed.basis) + 1))
        plan = Plan([segment.utilities], structure.names, alternatives)
        if structure.is_probit:
            probit = partial(ProbitPart, plan=plan, factor=structure.error_factor, draws=draws)
            return _Recipe(probit, plan.height, parameters + alternatives**2, lanes * alternatives)
        if segment.network.is_nested:
            nested = partial(GevPart, plan=plan, network=segment.network)
            return _Recipe(nested, plan.height + alternatives, plan.height + parameters + 8 * alternatives)
        return _Recipe(partial(LogitPart, plan=plan), plan.height, plan.height + parameters + 2 * alternatives)


def _unit_numbers(data: ChoiceData, panel: bool, as_in_whole: bool) -> Array:
    places = np.arange(len(data)) if data.places is None else data.places
    if not panel or data.person is None:
        return places if as_in_whole else np.arange(len(data))
    people, firsts = np.unique(data.person, return_index=True)
    if data.counts and data.origin and data.origin.person is not None:  # a resample numbers each copy of a person
        people = data.origin.person[places[firsts]]
    return people if as_in_whole else np.arange(len(people))
