"""Where the search for a richer model starts, given the estimates of a simpler one."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations, islice, product

import numpy as np

from core.data.choices import ChoiceData
from core.formula import ZERO, Array, derivative, names
from core.models.utility.structure.distributions import LAWS, sign_of
from core.models.utility.structure.structure import Structure
from core.models.utility.structure.tastes import draw_name
from core.spec import Spec
from core.spec.scope import Scope

_PROBIT_SCALE = 0.6  # a probit's coefficients, as a share of a logit's
_TELLING = 0.3  # a change in utility that shows in choices without swamping them
_STRONG = 3.0  # one that all but decides them
_WIDER = 4  # times the first class's spread, from one class to the next
_LEAST_LAMBDA = 0.1
_RIVALS = 3  # random starts with draws
_MOST_TURNS = 15  # every pattern of four signs


def unseen_shifts(spec: Spec, data: ChoiceData, sizes: Mapping[str, float]) -> Iterator[tuple[str, float]]:
    """The simpler model has no shift for a coefficient of one sign. These differ by class there, each with a size."""
    declared, scope = spec.model.parameters, Scope(spec.setup, data.columns)
    evaluator = data.evaluator(given=dict.fromkeys(declared, 1.0))
    for name, settings in spec.model.random.items():
        if settings.shift and sign_of(settings):
            shift = scope.resolve(settings.shift, name, None, declared)
            unit = sizes.get(name, 1) if settings.distribution == "truncated_normal" else 1
            for own in sorted(each for each in names(shift) & declared.keys() if declared[each].by_class):
                traits = np.nan_to_num(evaluator.numbers(derivative(shift, own)))
                yield own, unit / (math.sqrt(np.mean(traits**2)) or 1)


class Starts:
    def __init__(
        self, estimates: Mapping[str, float], sizes: Mapping[str, float], linear: set[str], shifts: Mapping[str, float]
    ) -> None:
        """`sizes` are the changes in each parameter that move utility differences by about 1.

        `shifts` are the sizes of those that `unseen_shifts` names.
        """
        self._estimates, self._sizes, self._linear, self._shifts = estimates, sizes, linear, shifts
        self._loadings = estimates.keys() - sizes.keys()  # they only scale draws

    def inherited(self, structure: Structure) -> dict[str, float]:
        known = {}
        for name, unknown in structure.unknowns.items():
            if unknown.role in ("coefficient", "location") and unknown.origin in self._estimates:
                scale = _PROBIT_SCALE if structure.is_probit and unknown.origin in self._linear else 1
                known[name] = self._estimates[unknown.origin] * scale
        return known

    def scattered(
        self, structure: Structure, around: Mapping[str, float], reach: float, random: np.random.Generator
    ) -> dict[str, float]:
        """A random start for latent classes: each class's own coefficients are moved apart."""
        known = dict(around)
        for name, value in around.items():
            if (origin := structure.unknowns[name].origin) != name and origin in self._sizes:
                factor, shift = reach * random.normal(size=2)
                known[name] = value * math.exp(factor * (origin in self._linear)) + shift * self._sizes[origin] / 10
        return known

    def afresh(self, structure: Structure, class_name: str, random: np.random.Generator) -> dict[str, float]:
        """One class's own coefficients, large and of either sign: a small class may be quite unlike the whole."""
        known = {}
        for name, unknown in structure.unknowns.items():
            if name == f"{unknown.origin}_{class_name}" and unknown.origin in self._sizes:
                known[name] = _STRONG * self._sizes[unknown.origin] * random.normal()
            elif name == f"{unknown.origin}_{class_name}" and unknown.role == "lambda":
                known[name] = random.uniform(_LEAST_LAMBDA, 1)
        return known

    def sizes(self, structure: Structure) -> Array:
        """Of each parameter; infinite where it is not a coefficient of the simpler model."""
        return np.array([self._sizes.get(unknown.origin, np.inf) for unknown in structure.unknowns.values()])

    def spread_out(self, structure: Structure, certain: Mapping[str, float]) -> dict[str, float]:
        """From coefficients that are single numbers to the locations and spreads of random ones."""
        known = dict(certain)
        for name, unknown in structure.unknowns.items():
            settings = structure.spec.model.parameters.get(unknown.origin)
            if unknown.role == "coefficient" and unknown.origin in self._loadings:
                known[name] = known.get(name) or 0.5  # at 0 it would have no slope
            if not settings or not settings.distribution or unknown.role not in ("location", "spread"):
                continue
            law, sign = LAWS[settings.distribution], sign_of(settings)
            value = certain.get(name.removesuffix("_sd") if unknown.role == "spread" else name, 0.0)
            least = _TELLING * self._sizes.get(unknown.origin, 1)
            if sign:
                value = sign * max(sign * value, least / 3)
            spread = max(abs(value) / 2, least)
            if unknown.role == "spread":
                known[name] = 0.5 if law.sign else spread
            elif law.sign:
                known[name] = math.log(abs(value))
            else:
                known[name] = value - spread * math.sqrt(math.pi / 2) * (law.shape == "rayleigh")
        return {name: value for name, value in known.items() if name in structure.unknowns}

    def turned(self, structure: Structure, known: Mapping[str, float]) -> Iterator[dict[str, float]]:
        """With other signs for the loadings, since none can cross 0: the likelihood has a trough there."""
        plain = {name: unknown.origin for name, unknown in structure.unknowns.items() if unknown.role == "coefficient"}
        loadings = [name for name, origin in plain.items() if origin in self._loadings]
        turnable: list[str] = []
        for segment, (name, settings) in product(structure.segments, structure.spec.model.random.items()):
            slopes = {derivative(group.formula, draw_name(name)) for group in segment.utilities} - {ZERO}
            own = [loading for loading in loadings if any(loading in names(slope) for slope in slopes)]
            assert settings.distribution
            # To turn all that multiplies a symmetric draw changes nothing, so one keeps its sign.
            is_mirrored = LAWS[settings.distribution].mean == "m" and all(names(each) & {*own} for each in slopes)
            turnable += own[is_mirrored:]
        turnable = list(dict.fromkeys(turnable))
        choices = (combinations(turnable, size) for size in range(1, len(turnable) + 1))
        for chosen in islice(chain.from_iterable(choices), _MOST_TURNS):
            yield {**known, **{name: -known[name] for name in chosen}}

    def widened(self, structure: Structure, order: Iterable[str]) -> dict[str, float]:
        """Classes that differ in their spreads and shifts alone, and widely: any that start nearly alike merge."""
        known = self.spread_out(structure, self.inherited(structure))
        known |= self._shifted(structure, np.random.default_rng(0))
        for number, each in enumerate(order):
            for name in known.keys() & self._spreads_of(structure, each):
                known[name] *= 1 + _WIDER * number
        return known

    def differ_only_in_draws(self, structure: Structure) -> bool:
        """Whether the classes are all one model once the draws are left out."""
        own = {name: each for name, each in structure.spec.model.parameters.items() if each.by_class}
        centred = {name for name, each in own.items() if each.distribution and each.fixed is not None}
        return bool(own) and own.keys() <= centred | self._loadings | self._shifts.keys()

    def rivals(self, structure: Structure, certain: Mapping[str, float]) -> Iterator[dict[str, float]]:
        """Other starts than the classes that a search without draws found, which are `certain`.

        That search takes a wide spread for a difference between classes. Nor can it see a class's own settings
        for a spread, so it names the classes by chance.
        """
        model, classes = structure.spec.model, list(structure.spec.model.classes)
        spreads = {name for each in classes for name in self._spreads_of(structure, each)}
        turns = [(*way[turn:], *way[:turn]) for way in (classes, classes[::-1]) for turn in range(len(classes))]
        orders = list(dict.fromkeys(turns if model.parameters.keys() & spreads else turns[:1]))
        shares = {name for name, unknown in structure.unknowns.items() if unknown.role == "membership"}
        kept = {name: value for name, value in certain.items() if name not in shares}
        for order in orders[1:] if kept else ():
            pairs = list(zip(classes, order, strict=True))
            moves = {f"{name}_{old}": f"{name}_{new}" for name in model.parameters for old, new in pairs}
            moved = {moves[name]: value for name, value in kept.items() if moves.get(name) in kept}
            yield self.spread_out(structure, kept | moved)
        if spreads & structure.unknowns.keys():
            yield from (self.widened(structure, order) for order in orders)
        random = np.random.default_rng(model.options.seed)
        for _ in range(_RIVALS * (bool(kept) + bool(self._shifts))):
            around = self.scattered(structure, self.inherited(structure), 0.5, random)
            yield self.spread_out(structure, around) | self._shifted(structure, random)

    def _shifted(self, structure: Structure, random: np.random.Generator) -> dict[str, float]:
        own = {name: each.origin for name, each in structure.unknowns.items() if each.origin in self._shifts}
        return {name: self._shifts[origin] * random.normal(0, 0.5) for name, origin in own.items()}

    def _spreads_of(self, structure: Structure, class_name: str) -> set[str]:
        """The names of a class's own spreads and loadings."""
        random = structure.spec.model.random
        return {f"{name}_{class_name}_sd" for name in random} | {f"{name}_{class_name}" for name in self._loadings}
