"""A model with the situations that it is to predict, and the ways in which both can be altered."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array, FormulaError, Labels, Name, Node, parse, quoted
from core.models.contract import FittedModel
from core.results import Progress
from core.spec import EVERY_OTHER, Setup, Spec
from core.spec.scope import Scope
from core.study.predicting import of_alternatives, predicted
from core.study.study import Study


@dataclass(frozen=True)
class Lever:
    """Where a change takes hold: all that is derived from there follows, and nothing that it is derived from does.

    A formula f is rewritten as f × gain + shift, where those two are new columns.
    """

    kind: Literal["column", "derived column", "attribute"]
    name: str

    @property
    def gain(self) -> str:
        return f"gain of the {self.kind} {self.name}"

    @property
    def handle(self) -> str:
        """The column that moves it one for one."""
        return self.name if self.kind == "column" else f"shift of the {self.kind} {self.name}"

    def rewritten(self, formula: str) -> str:
        return f"({formula}) * {quoted(self.gain)} + {quoted(self.handle)}"


@dataclass(frozen=True, eq=False)
class World:
    model: FittedModel
    data: ChoiceData
    like: Mapping[str, str] = field(default_factory=dict)  # for each new alternative, the surveyed one behind it

    @classmethod
    def of(cls, study: Study, name: str) -> "World":
        """The named model on the survey, as both are today."""
        return cls(study.choice_model(name), study.choices())

    @property
    def setup(self) -> Setup:
        return self.model.spec.setup

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.setup, self.data.columns)

    @cached_property
    def entries(self) -> dict[str, list[int]]:
        """The alternatives' positions, by their entry in the set-up."""
        found: dict[str, list[int]] = {}
        for position, name in enumerate(self.data.alternatives):
            found.setdefault(name if name in self.setup.alternatives else EVERY_OTHER, []).append(position)
        return found

    def probabilities(self, progress: Progress) -> Array:
        return predicted(self.model, self.data, progress)

    def aliases(self, name: str, entry: str) -> list[Lever]:
        """What a name means to an alternative, and then each thing that this is merely another name for."""
        setup, earlier, found = self.setup, list(self.setup.variables), list[Lever]()
        attributes, text = setup.alternative(entry).attributes, name
        if name in attributes:
            found, text = [Lever("attribute", name)], self._alias(attributes[name])
        while text in earlier:
            found.append(Lever("derived column", text))
            earlier, text = earlier[: earlier.index(text)], self._alias(setup.variables[text])
        return [*found, Lever("column", text)] if text in self.data.columns else found

    def _alias(self, text: str) -> str:
        if text not in self.data.columns:
            with contextlib.suppress(FormulaError):
                return node.name if isinstance(node := parse(text), Name) else text
        return text

    def levers(self, name: str, positions: Sequence[int]) -> dict[Lever, list[int]]:
        """Of those among these alternatives to which the name means something."""
        found: dict[Lever, list[int]] = {}
        for entry, own in self.entries.items():
            if (among := sorted(set(own).intersection(positions))) and (aliases := self.aliases(name, entry)):
                found.setdefault(aliases[-1], []).extend(among)
        return found

    def formulas(self, text: str, positions: Sequence[int], place: str = "the scenario") -> dict[Node, list[int]]:
        found: dict[Node, list[int]] = {}
        for entry, own in self.entries.items():
            if among := sorted(set(own).intersection(positions)):
                found.setdefault(self.scope.column(text, place, entry), []).extend(among)
        return found

    def values(self, text: str, positions: Sequence[int], place: str = "the scenario") -> Array:
        """(alternatives, situations): a name or a formula as each of these alternatives sees it; else NaN."""
        found, evaluator = np.full(self.data.available.shape, np.nan), self.data.evaluator()
        for formula, own in self.formulas(text, positions, place).items():
            found[own] = np.broadcast_to(evaluator.numbers(formula), found.shape)[own]
        return found

    def with_columns(self, changed: Mapping[str, Array | Labels]) -> "World":
        return replace(self, data=self.data.with_columns(changed))

    def with_available(self, available: Array) -> "World":
        return replace(self, data=replace(self.data, available=available))

    def gripping(self, lever: Lever) -> "World":
        """It predicts the same, and has the lever's columns."""
        if lever.handle in self.data.columns:
            return self
        world = self.with_columns({lever.gain: np.ones(len(self.data)), lever.handle: np.zeros(len(self.data))})
        return replace(world, model=_gripping(self.model, lever))  # type: ignore[arg-type]

    def with_alternative(self, name: str, like: str) -> "World":
        data, parent = self.data, self.data.alternatives.index(like)
        wider = of_alternatives(data, np.array([*range(len(data.codes)), parent]), {**data.codes, name: name})
        model = _with_alternative(self.model, name, like)  # type: ignore[arg-type]
        return World(model, wider, {**self.like, name: self.like.get(like, like)})


# A slider asks for the same models again and again, and each has its structure to work out.
@functools.lru_cache(maxsize=32)
def _gripping(model: FittedModel, lever: Lever) -> FittedModel:
    setup, name = model.spec.setup, lever.name
    if lever.kind == "attribute":
        owners = {
            entry: each.but(attributes=each.attributes | {name: lever.rewritten(each.attributes[name])})
            for entry, each in setup.alternatives.items()
            if name in each.attributes and not _is_name(each.attributes[name], model)
        }
        setup = setup.but(alternatives=setup.alternatives | owners)
    else:
        setup = setup.but(variables=setup.variables | {name: lever.rewritten(setup.variables[name])})
    return model.restated(model.spec.but(setup=setup), columns=(*model.columns, lever.gain, lever.handle))


def _is_name(text: str, model: FittedModel) -> bool:
    return text in model.columns or text in model.spec.setup.variables or isinstance(parse(text), Name)


@functools.lru_cache(maxsize=32)
def _with_alternative(model: FittedModel, name: str, like: str) -> FittedModel:
    """It has the other's utility, constant and place in every nest."""
    setup, written = model.spec.setup, model.spec.model
    twin = setup.alternative(like).but(code=None)
    nests = {
        key: nest.but(members=nest.members | {name: nest.members[like]}) if like in nest.members else nest
        for key, nest in written.nests.items()
    }
    spec = Spec(
        setup=setup.but(alternatives=setup.alternatives | {name: twin}),
        model=written.but(utilities=written.utilities | {name: written.utility(like) or "0"}, nests=nests),
    )
    offsets = {**model.offsets, name: model.offsets[like]} if like in model.offsets else model.offsets
    return model.restated(spec, codes={**model.codes, name: name}, offsets=offsets)
