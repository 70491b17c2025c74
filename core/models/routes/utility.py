"""The utility of taking the next link, as a function of the parameters."""

from collections.abc import Iterator

import numpy as np

from core.data.network import ANGLE, Roads
from core.data.network.ids import named
from core.formula import Array, Evaluator, Labels, Name, Value, derivative, is_missing, names, quantities, substitute
from core.models.utility.structure.parameters import Parameters, Unknown
from core.results import InputError, Problem, Repair
from core.results.problem import Problems
from core.results.words import count, listing
from core.spec import EVERY_OTHER, Model, Setup
from core.spec.scope import Scope

PLACE = "the utility"


class Utility:
    """Raises InputError if the model can't be read on this network."""

    def __init__(self, model: Model, roads: Roads) -> None:
        Problems(_unsupported(model, roads)).stop_on_errors()
        try:
            written = Scope(Setup(), roads.attributes).resolve(
                model.utilities[EVERY_OTHER], PLACE, None, model.parameters
            )
        except InputError as error:
            known = f"The links and turns have {listing(roads.attributes, 20)}."
            hint = f" An {ANGLE} needs the nodes' coordinates, or a table of turns." * (ANGLE not in roads.attributes)
            raise InputError(*(Problem(each.message, known + hint) for each in error.problems)) from None
        parameters = Parameters(model.parameters)
        self.reported = {
            name: parameters.use(name, Unknown(name)) for name in model.parameters if name in names(written)
        }
        self.unknowns, self.limits = parameters.free(), parameters.limits()
        self.written, self.formula = written, substitute(written, self.reported)
        self.names = tuple(name for name, node in self.reported.items() if isinstance(node, Name))
        self.columns = [name for name in roads.attributes if name in names(written)]
        self.slopes = [derivative(self.formula, name) for name in self.names]

    def on(self, roads: Roads, turns: Array) -> "TurnUtility":
        return TurnUtility(self, {name: roads.at_turns(name)[turns] for name in self.columns}, len(turns))

    def faults(self, roads: Roads, turns: Array, values: Array) -> Iterator[Problem]:
        """Why some of these turns have no utility."""
        own = self.on(roads, turns)
        if not (bad := ~np.isfinite(own.at(values))).any():
            return
        found, amounts = False, set(quantities(self.formula))
        for name, cells in own.columns.items():
            is_amount = isinstance(cells, Labels) and name in amounts
            if (blank := bad & is_missing(cells.numbers if isinstance(cells, Labels) and is_amount else cells)).any():
                cause = f"{name} is {'not a number' if is_amount else 'blank'} for {_where(roads, turns[blank], name)}."
                found = True
                yield Problem(cause, "Fill it in, or take it out of the utility.")
        if not found:
            cause = f"The utility has no value on {_where(roads, turns[bad], '')}."
            yield Problem(cause, "Look for a log of 0 or a division by 0, or give starting values.")


class TurnUtility:
    """The utility on some turns."""

    def __init__(self, utility: Utility, columns: dict[str, Array | Labels], size: int) -> None:
        self._utility, self.columns, self._size = utility, columns, size
        self.is_linear = not any(names(slope) & set(utility.names) for slope in utility.slopes)
        self._attributes: Array | None = None

    def _evaluator(self, values: Array) -> Evaluator:
        known: dict[str, Value] = {**self.columns, **dict(zip(self._utility.names, values.tolist(), strict=True))}
        return Evaluator(known.__getitem__)

    def at(self, values: Array) -> Array:
        return self._evaluator(values).numbers(self._utility.formula) + np.zeros(self._size)

    def slopes(self, values: Array) -> Array:
        """(turns, parameters)"""
        if self._attributes is None or not self.is_linear:
            self._attributes = np.empty((self._size, len(values)), order="F")
            for at, slope in enumerate(self._utility.slopes):
                self._attributes[:, at] = self._evaluator(values).numbers(slope)
        return self._attributes


def _where(roads: Roads, turns: Array, attribute: str) -> str:
    if attribute in roads.of_turns:
        return f"{count(len(turns), 'turn')} ({listing([roads.describe(each) for each in turns[:5]], 5, len(turns))})"
    return named("link", roads.links.names[np.unique(roads.after[turns])])


def _unsupported(model: Model, roads: Roads) -> Iterator[Problem]:
    if not model.utilities.get(EVERY_OTHER, "").strip():
        yield Problem("The model has no utility.", 'Tick its terms, or add utility = "…" under [network].')
    extras = {
        "nests": model.nests,
        "classes": model.classes or any(each.by_class for each in model.parameters.values()),
        "random coefficients": model.random,
        "social influence": model.influence,
        "a control function": model.control,
        f"the {model.options.method} method": model.options.method != "likelihood",
    }
    if used := [name for name, present in extras.items() if present]:
        yield Problem(f"A recursive logit can't have {listing(used)}.", "Take that out of the model.")
    for name in sorted(set(model.parameters) & set(roads.attributes)):
        yield Problem(f"{name} is both a parameter and an attribute.", "Rename the parameter.")


def unused(model: Model, utility: Utility) -> Iterator[Problem]:
    for name in model.parameters:
        if name not in utility.reported:
            repair = Repair(f"Remove {name}", "remove_parameter", {"name": name})
            yield Problem(f"{name} is declared, but is not in the utility.", "It is left out.", "advice", (repair,))
