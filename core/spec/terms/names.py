"""The names that a model's formulas can use, and readable new ones."""

import itertools
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from core.formula import FUNCTIONS
from core.results import InputError
from core.spec.model import Model
from core.spec.scope import Scope
from core.spec.setup import Setup


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """What the data offers to a model."""

    setup: Setup
    alternatives: tuple[str, ...]
    columns: Collection[str] = ()  # of the file

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.setup, self.columns)

    @cached_property
    def data_names(self) -> frozenset[str]:
        return frozenset((*self.columns, *self.setup.variables, *self.setup.attribute_names))

    def taken(self, model: Model) -> set[str]:
        """Names that a new parameter can't have: spreads and class coefficients are reported by name too."""
        made = (each for name in model.parameters for each in offshoots(model, name))
        return {*self.data_names, *FUNCTIONS, *model.parameters, *made}


def offshoots(model: Model, name: str) -> dict[str, str]:
    """The names that a fit makes from this one, such as b_time_sd, each with the name whose settings it takes.

    Declaring one gives it settings of its own.
    """
    settings = model.parameters[name]
    by_class = {f"{name}_{label}": name for label in model.classes if settings.by_class}
    return by_class | {f"{each}_sd": f"{name}_sd" for each in (name, *by_class) if settings.distribution}


def slug(*words: str) -> str:
    """Words as one name that needs no backticks."""
    text = re.sub(r"(?<!\w)-(?=\d)", "minus ", " ".join(words).lower())
    return "_".join(re.findall(r"[^\W_]+", text))


def fresh(name: str, taken: set[str]) -> str:
    """The name, numbered if need be. It joins `taken`."""
    joint = "_" if name[-1].isdigit() else ""
    numbered = (f"{name}{joint}{number}" for number in itertools.count(2))
    name = next(each for each in itertools.chain([name], numbered) if each not in taken)
    taken.add(name)
    return name


def checked(name: str, taken: Iterable[str]) -> str:
    """A name that the user typed."""
    name = name.strip()
    if not name:
        raise InputError.of("A name can't be empty.", "Type a name.")
    if name in taken:
        raise InputError.of(f"The name {name} is already in use.", "Choose another.")
    return name
