"""The model families that a user can pick from, and how each learned one is trained by default."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

FamilyName = Literal[
    "logit",
    "probit",
    "asu_dnn",
    "f_dnn",
    "skip_nn",
    "l_mnl",
    "tastenet",
    "reslogit",
    "tree",
    "boosted_trees",
    "gaussian_process",
    "attention",
    "cnn",
    "recursive_logit",
]
Transform = Literal["standard", "log", "quantile"]
MOST_DISTINCT = 20  # alternatives with weights of their own; more than this share one rule, as zones do
MOST_PROBIT_ALTERNATIVES = 12


@dataclass(frozen=True)
class Settings:
    """A learned model's settings with every gap filled. `core.spec.model.Learning` says what each means."""

    width: int = 32
    depth: int = 2
    members: int = 8
    epochs: int = 200
    learning_rate: float = 0.01
    weight_decay: float = 0.1
    dropout: float = 0.0
    transform: Transform = "quantile"
    early_stopping: bool = True
    monotone: bool = False


@dataclass(frozen=True)
class Preset:
    title: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Family:
    title: str
    good_for: str
    settings: tuple[str, ...] = ()  # those that apply to it; only learned families have any
    defaults: Settings = Settings()
    presets: Mapping[str, Preset] = field(default_factory=dict)
    advanced: bool = False
    uses_utilities: bool = False  # whether it reads the utility formulas and parameters
    smooth: bool = True  # whether its probabilities have slopes, which elasticities need
    takes_zones: bool = False  # whether it can learn one rule for very many alternatives
    looks_with: Literal["", "attention", "convolutions"] = ""  # what can be drawn as a map of the alternatives

    @property
    def learned(self) -> bool:
        return bool(self.settings)

    def settled(self, preset: str | None, changes: Mapping[str, Any]) -> Settings:
        """The defaults, then the preset, then those of the user's changes that apply."""
        start = self.presets[preset].changes if preset and preset in self.presets else {}
        own = {name: value for name, value in changes.items() if name in self.settings and value is not None}
        return replace(self.defaults, **{**start, **own})


_TRAINING = ("members", "epochs", "learning_rate", "early_stopping")
_NETWORK = ("width", "depth", *_TRAINING, "weight_decay", "dropout", "transform")
_AS_PUBLISHED = {"width": 100, "members": 1, "transform": "standard", "weight_decay": 0.0}

RECURSIVE_LOGIT = Family("Recursive logit", "Routes on a network.")  # a route study's only family
FAMILIES: dict[FamilyName, Family] = {
    "logit": Family(
        "Logit", "Coefficients that you can read and defend, with nests or varying tastes.", uses_utilities=True
    ),
    "probit": Family("Probit", "A few alternatives whose unobserved parts are correlated.", uses_utilities=True),
    "asu_dnn": Family(
        "Alternative-specific network (ASU-DNN)",
        "Accurate forecasts that keep to theory: each utility reads only its own attributes.",
        (*_NETWORK, "monotone"),
        Settings(width=16, members=16, monotone=True),
        {"paper": Preset("As published: 100 units, no layer after the join", _AS_PUBLISHED | {"depth": 1})},
        takes_zones=True,
    ),
    "f_dnn": Family(
        "Fully connected network (F-DNN)",
        "Prediction alone: any input may sway any alternative.",
        _NETWORK,
        presets={
            "paper": Preset("As published: three layers of 100", _AS_PUBLISHED | {"depth": 3, "learning_rate": 0.003})
        },
    ),
    "skip_nn": Family("Choice-set network", "Prediction where people's choice sets differ widely.", _NETWORK),
    "l_mnl": Family(
        "Learning logit (L-MNL)",
        "Your coefficients with standard errors, while a network handles the other inputs.",
        _NETWORK,
        Settings(members=10, transform="log"),
        uses_utilities=True,
        takes_zones=True,
    ),
    "tastenet": Family(
        "TasteNet",
        "Coefficients that follow from traits, so each person has a value of time.",
        _NETWORK,
        Settings(members=10, transform="log"),
        uses_utilities=True,
        takes_zones=True,
    ),
    "reslogit": Family(
        "ResLogit",
        "Your utilities, corrected for how alternatives draw on each other.",
        ("depth", *_TRAINING, "weight_decay"),
        Settings(depth=8),
        uses_utilities=True,
    ),
    "tree": Family(
        "Decision tree",
        "A few yes-or-no rules that anyone can follow.",
        ("depth", "early_stopping"),
        Settings(depth=10, members=1, transform="standard"),
        smooth=False,
    ),
    "boosted_trees": Family(
        "Boosted trees",
        "A yardstick for accuracy. It gives no elasticities or values of time.",
        ("depth", *_TRAINING),
        Settings(depth=7, members=5, epochs=1000, learning_rate=0.08, transform="standard"),
        smooth=False,
    ),
    "gaussian_process": Family(
        "Gaussian process",
        "Smooth utilities, with bands that widen where the data is thin.",
        ("width", "epochs", "learning_rate", "transform"),
        Settings(width=128, members=1, learning_rate=0.02, weight_decay=0.0, transform="log"),
        takes_zones=True,
    ),
    "attention": Family(
        "Attention network",
        "Choices in which an alternative is judged against the others on offer.",
        _NETWORK,
        Settings(depth=1, members=4),
        advanced=True,
        looks_with="attention",
    ),
    "cnn": Family(
        "Convolutional network",
        "Patterns that recur across the grid of alternatives and attributes.",
        _NETWORK,
        Settings(width=16, members=4),
        advanced=True,
        looks_with="convolutions",
    ),
}


def most_alternatives(name: FamilyName) -> float:
    if name == "probit":
        return MOST_PROBIT_ALTERNATIVES
    return MOST_DISTINCT if FAMILIES[name].learned and not FAMILIES[name].takes_zones else math.inf


def can_take(name: FamilyName, alternatives: int) -> bool:
    return alternatives <= most_alternatives(name)
