"""A trained model of any learned family: its specification, its codings and its weights as plain arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import TypeAdapter

from core.data.categories import Levels, absent_columns, unseen
from core.data.choices import ChoiceData
from core.estimation import pool
from core.estimation.estimates import Estimates, Fit
from core.formula import Array, names
from core.models.contract import Stored
from core.models.learned.cells import unreadable, unseen_categories
from core.models.learned.coding import Coding
from core.models.learned.encoder import Encoder, Features
from core.models.learned.plan import Mixer, Out, Plan, Predictor, batches, learner
from core.models.learned.scores import shares
from core.models.utility.separation import Separation
from core.models.utility.structure.formulas import Formulas
from core.results import Problem, Progress
from core.results.words import listing
from core.spec import Code, Spec

ESTIMATES = ("values", "covariance", "robust_covariance")  # the arrays of a hybrid's table
_MOST_WORK = 1 << 22  # in a batch, in logit probabilities, so that every thread gets some


@dataclass(frozen=True)
class Facts:
    codes: dict[str, Code]
    columns: tuple[str, ...]  # of the table that it was fitted on
    codings: tuple[Coding, ...]
    levels: Levels  # of the columns that formulas only test
    zonal: bool
    start: tuple[float, ...]
    steps: tuple[float, ...]
    fit: Fit
    offsets: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class LearnedModel:
    spec: Spec
    facts: Facts
    arrays: dict[str, Array]
    _encoders: dict[tuple[str, ...], Encoder] = field(default_factory=dict)  # by their alternatives

    def stored(self) -> Stored:
        return Stored(TypeAdapter(Facts).dump_python(self.facts, mode="json"), self.arrays)

    @classmethod
    def restored(cls, spec: Spec, stored: Stored) -> "LearnedModel":
        return cls(spec, TypeAdapter(Facts).validate_python(stored.facts), dict(stored.arrays))

    @property
    def codes(self) -> Mapping[str, Code]:
        return self.facts.codes

    @property
    def fit(self) -> Fit:
        return self.facts.fit

    @property
    def columns(self) -> tuple[str, ...]:
        return self.facts.columns

    @property
    def offsets(self) -> Mapping[str, float]:
        return self.facts.offsets

    def restated(self, spec: Spec, **facts: Any) -> Self:
        return replace(self, spec=spec, facts=replace(self.facts, **facts), _encoders={})

    def _shifted(self, scores: Array, data: ChoiceData) -> Array:
        """Alternatives come first."""
        return (scores.T + [self.offsets.get(name, 0) for name in data.codes]).T if self.offsets else scores

    @property
    def effort(self) -> float:
        training = self.fit.training
        assert training
        model = self.spec.model
        shared = self.facts.zonal or model.family.looks_with  # each weight serves every alternative
        at_once = 200 if model.family.smooth else 50  # weights are multiplied in bulk; trees are walked
        bends = model.settings.depth * (model.options.family == "reslogit")  # each takes a log and an exponential
        return 5 + training.members * (training.parameters / (1 if shared else len(self.codes)) / at_once + bends)

    def encoder(self, data: ChoiceData | None = None) -> Encoder:
        alternatives = tuple(self.codes if data is None else data.codes)
        if alternatives not in self._encoders:
            self._encoders[alternatives] = Encoder(self.spec, self.facts.columns, alternatives, self.facts.codings)
        return self._encoders[alternatives]

    @cached_property
    def predictor(self) -> Predictor:
        offsets = tuple(self.offsets.get(name, 0.0) for name in self.codes) if self.offsets else ()
        plan = Plan(self.spec, self.encoder(), self.facts.zonal, self.facts.start, self.facts.steps, offsets)
        return learner(self.spec, Progress()).predictor(plan, self.arrays)

    @cached_property
    def table(self) -> Estimates | None:
        if not (terms := self.encoder().terms):
            return None
        free, reported = Estimates(terms.names, *(self.arrays[name] for name in ESTIMATES)), terms.structure.reported
        formulas = Formulas([formula for _, formula in reported.values()], terms.names)
        return free.transformed(tuple(reported), formulas.values(free.values), formulas.jacobian(free.values))

    def inputs(self, data: ChoiceData) -> list[dict[str, bool]]:
        return self.encoder(data).columns()

    def check(self, data: ChoiceData) -> list[Problem]:
        if not self.facts.zonal and (new := [name for name in data.codes if name not in self.codes]):
            return [Problem(f"The model has never seen the alternative {listing(new)}.", "Remove those rows.")]
        encoder, inputs = self.encoder(data), self.inputs(data)
        if absent := absent_columns(data, inputs):
            return absent
        problems = unreadable(self.spec, data, encoder.coded, encoder.terms)
        problems = problems or [*unseen(data, self.facts.levels, inputs), *unseen_categories(data, encoder.coded)]
        return list(dict.fromkeys(problems))

    def probabilities(self, data: ChoiceData) -> Array:
        return shares(self.scores(data)[:, None], data.available)[:, 0]

    def utilities(self, data: ChoiceData) -> Array | None:
        return np.where(data.available, self.scores(data), -np.inf) if self.spec.model.family.smooth else None

    @property
    def has_utilities(self) -> bool:
        return self.spec.model.family.smooth

    def member_scores(self, data: ChoiceData) -> Array:
        scores = self.predictor.repeated_scores(self.encoder(data), data)
        return self._shifted(self._joined(data, self.predictor.scores) if scores is None else scores, data)

    @property
    def mixes(self) -> bool:
        """Whether it offers `mixed_scores`: its family does, and no feature is made of several columns."""
        is_plain = all(len(names(group.formula)) < 2 for source, _ in self.encoder().coded for group in source.groups)
        return is_plain and isinstance(self.predictor, Mixer)

    def mixed_scores(self, corners: ChoiceData, subsets: Array) -> Array:
        """See `Mixer`."""
        assert isinstance(self.predictor, Mixer)
        return self._shifted(self.predictor.mixed_scores(self.encoder(corners).features(corners), subsets), corners)

    def separable(self, data: ChoiceData) -> Separation | None:
        model, sources = self.spec.model, [source for source, _ in self.encoder(data).coded]
        if model.options.family == "asu_dnn" and model.settings.depth == 1:  # no layer follows the join
            sides = [frozenset().union(*(s.columns for s in sources if s.is_trait == side)) for side in (False, True)]
            return Separation(sides, self.member_scores)
        return Separation([frozenset(self.facts.columns)], self.member_scores) if model.family.takes_zones else None

    def coefficients(self, data: ChoiceData) -> dict[str, Array]:
        parts = self._by_batch(data, self.predictor.tastes)
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def member_probabilities(self, data: ChoiceData) -> Array:
        return self._joined(data, lambda features: self._members(features, data)).swapaxes(0, 1)

    def has_posterior(self, data: ChoiceData) -> bool:
        return self._by_batch(data.take(slice(1)), self.predictor.draws)[0] is not None

    def _members(self, features: Features, data: ChoiceData) -> Array:
        draws = self.predictor.draws(features)
        scores = self.predictor.scores(features) if draws is None else draws
        return shares(self._shifted(scores, data), features.available)

    def scores(self, data: ChoiceData) -> Array:
        return self._shifted(self._joined(data, lambda features: self.predictor.scores(features).mean(axis=1)), data)

    def _joined(self, data: ChoiceData, work: Callable[[Features], Array]) -> Array:
        return np.concatenate(self._by_batch(data, work), axis=-1)

    def _by_batch(self, data: ChoiceData, work: Callable[[Features], Out]) -> list[Out]:
        encoder = self.encoder(data)
        if not self.spec.model.family.smooth:  # a nudge across a threshold would pass for an enormous slope
            data = replace(data, columns=data.held or data.columns)
        _ = self.predictor  # made once, before the threads need it
        held = encoder.size + len(data.codes) * self.spec.model.settings.members
        parts = max(batches(len(data), held), batches(len(data), len(data.codes) * self.effort, _MOST_WORK), key=len)
        return pool.each(lambda rows: work(encoder.features(data.take(rows))), parts)
