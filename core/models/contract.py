"""What every fitted model offers, and what only some do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates, Fit
from core.formula import Array
from core.models.utility.separation import Separation
from core.results import Problem, Progress
from core.spec import Code, Spec


@dataclass(frozen=True)
class Stored:
    """A fitted model as a project keeps it."""

    facts: dict[str, Any]  # plain JSON
    arrays: dict[str, Array]  # of numbers


class FittedModel(Protocol):
    @property
    def spec(self) -> Spec: ...

    @property
    def codes(self) -> Mapping[str, Code]:
        """The alternatives that it was fitted on."""

    @property
    def fit(self) -> Fit: ...

    @property
    def effort(self) -> float:
        """Roughly how many times longer a prediction takes than a plain logit's."""

    def probabilities(self, data: ChoiceData) -> Array:
        """(alternatives, situations): row by row, averaged over tastes, never using anyone's choices."""

    def inputs(self, data: ChoiceData) -> list[dict[str, bool]]:
        """For each alternative, the columns read for it: True for an amount, False if it is only tested."""

    def member_scores(self, data: ChoiceData) -> Array:
        """(alternatives, members, situations): where `has_utilities`, their mean over members is the utility."""

    @property
    def has_utilities(self) -> bool:
        """Whether an alternative has one utility in a situation: not so for trees, or where tastes vary unseen."""

    def separable(self, data: ChoiceData) -> Separation | None:
        """Its utilities and their link, if each utility reads only its own `inputs`."""

    def check(self, data: ChoiceData) -> list[Problem]:
        """Why it can't predict on this data: blanks, unseen categories."""

    @property
    def columns(self) -> tuple[str, ...]:
        """Of the table that it was fitted on."""

    @property
    def offsets(self) -> Mapping[str, float]:
        """What a calibration adds to each alternative's utility."""

    def restated(self, spec: Spec, **facts: Any) -> "FittedModel":
        """The same estimates under other formulas. The facts that may change are `columns`, `codes` and `offsets`."""

    def stored(self) -> Stored: ...


@runtime_checkable
class Parametric(FittedModel, Protocol):
    """A model with a parameter table."""

    @property
    def estimates(self) -> Estimates:
        """The parameters as the likelihood has them."""

    @property
    def reported(self) -> Estimates:
        """As people read them: spreads positive, correlations for Cholesky factors, fixed ones included."""

    @property
    def roles(self) -> dict[str, str]:
        """What kind of parameter each reported one is."""

    def refit(self, data: ChoiceData, progress: Progress) -> Array | None:
        """The reported values on similar data, starting from these; None if there is no optimum."""

    def probabilities_at(self, data: ChoiceData, points: Array) -> Iterator[Array]:
        """The probabilities at each row of `points`, taken as the parameters' values."""


@runtime_checkable
class Selective(Parametric, Protocol):
    """A model that chose among its terms. Its `reported` ends with those that it did without, as 0."""

    @property
    def dropped(self) -> tuple[str, ...]: ...


@runtime_checkable
class Anchored(FittedModel, Protocol):
    """A model that adds a term of its own to utility: a residual, or what the others are expected to choose.

    The term follows from the data's `origin`, so it stays as it is in a part or a changed copy of the data.
    Two situations with the same `inputs` may therefore have different probabilities.
    """

    def added(self, data: ChoiceData) -> Array:
        """(alternatives, situations): the term's variable."""

    @property
    def titles(self) -> dict[str, str]:
        """What each of the term's coefficients weighs."""

    @property
    def method(self) -> str:
        """How the estimates and their errors were found."""


@runtime_checkable
class Interacting(Anchored, Protocol):
    """A model in which people respond to each other. Its own probabilities show the direct effect of a change."""

    def in_equilibrium(self, today: ChoiceData, changed: ChoiceData, progress: Progress | None = None) -> Parametric:
        """The model with expectations held where they settle on `changed`, starting from where they are `today`.

        Both hold the same situations, and whole groups. Its `probabilities_at` settles them again at each point.
        Raises InputError if they never settle.
        """

    def resettled(self, data: ChoiceData) -> FittedModel:
        """After its constants have changed: a model to keep, with expectations where they now settle on its data."""


@runtime_checkable
class Bayesian(Parametric, Protocol):
    """Its `estimates` are a posterior's mean and covariance, and its `probabilities` are at that mean."""

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% credible interval of each reported parameter that is not fixed."""

    def posterior_points(self, count: int) -> Array:
        """An even `count` of draws from the posterior, as rows for `probabilities_at`; the same every time."""

    def predictive(self, data: ChoiceData) -> Array:
        """(alternatives, situations): the probabilities, averaged over the posterior."""


@runtime_checkable
class Learned(FittedModel, Protocol):
    """A model that was trained; `fit.training` says how. What a family lacks is None or empty."""

    @property
    def table(self) -> Estimates | None:
        """A hybrid's coefficients, fixed ones included. Only L-MNL has errors; TasteNet's are means over people."""

    def utilities(self, data: ChoiceData) -> Array | None:
        """(alternatives, situations), whose logit gives the probabilities; -inf where unavailable."""

    def coefficients(self, data: ChoiceData) -> dict[str, Array]:
        """Each coefficient that follows from traits, in every situation."""

    def member_probabilities(self, data: ChoiceData) -> Array:
        """(members, alternatives, situations): by each member of an ensemble, or each posterior draw."""

    def has_posterior(self, data: ChoiceData) -> bool:
        """Whether `member_probabilities` are draws from a posterior."""
