"""What the Specification tab holds: one model's utilities, parameters and family."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from core.spec.base import Formula, Frozen, Names, Real
from core.spec.endogeneity import Control, Influence
from core.spec.families import FAMILIES, RECURSIVE_LOGIT, Family, FamilyName, Settings, Transform
from core.spec.setup import EVERY_OTHER
from core.spec.sparsity import Sparsity

MOST_DRAWS = 32_768

Distribution = Literal[
    "normal", "lognormal", "negative_lognormal", "uniform", "triangular", "truncated_normal", "rayleigh"
]
CORRELATABLE: tuple[Distribution, ...] = ("normal", "lognormal", "negative_lognormal")
Finite = Annotated[Real, Field(ge=-1e12, le=1e12)]
Width = Annotated[Real, Field(ge=1e-12, le=1e12)]

Share = Annotated[Real, Field(ge=0, le=1)]


class Parameter(Frozen):
    start: Real | None = None
    lower: Real | None = None
    upper: Real | None = None
    fixed: Real | None = None
    distribution: Distribution | None = None
    side: Literal["positive", "negative"] | None = None  # which side of zero a truncated normal keeps
    shift: Formula | None = None  # added to the mean of a random parameter
    exempt: bool | None = None  # from the lasso; by default only constants are
    group: str | None = None  # in a group lasso; by default that of its term
    by_class: bool = False
    # A variational fit's normal priors, in the parameter's own units; the last two are for its `_sd`.
    prior_mean: Finite | None = None
    prior_sd: Width | None = None
    spread_prior_mean: Finite | None = None
    spread_prior_sd: Width | None = None
    selected: bool = False  # the advisor chose its term on this data, which flatters its t


def _whole_allocations(members: object) -> object:
    members = [members] if isinstance(members, str | int) else members
    if isinstance(members, list | tuple) and all(isinstance(member, str | int) for member in members):
        return dict.fromkeys(map(str, members), "1")
    return members


class Nest(Frozen):
    members: Annotated[dict[str, Formula], BeforeValidator(_whole_allocations)]  # member: allocation
    lambda_: Formula = Field(alias="lambda")


class LatentClass(Frozen):
    membership: Formula = "0"


class Options(Frozen):
    family: FamilyName = "logit"  # a logit's kind follows from the other tables
    method: Literal["likelihood", "lasso", "variational"] = "likelihood"
    draws: Annotated[int, Field(ge=1, le=MOST_DRAWS)] | None = None  # by default, raised until stable
    draw_kind: Literal["sobol", "halton"] = "sobol"
    correlated: Names = ()
    prior_scale: Annotated[Real, Field(ge=0.01, le=1000)] = 2.5  # the s.d. of default priors, standardised
    discount: Annotated[Real, Field(gt=0, le=1)] = 1.0  # of each further link of a route
    seed: Annotated[int, Field(ge=0)] = 1


def _setting(title: str, description: str, **limits: Any) -> Any:
    return Field(None, title=title, description=description, **limits)


class Learning(Frozen):
    """How a learned family is built and trained. What is not given comes from the preset or the family."""

    preset: Literal["paper"] | None = None
    width: int | None = _setting("Width", "How many units each layer has.", ge=2, le=1024)
    depth: int | None = _setting("Depth", "How many layers a network has, or levels a tree.", ge=1, le=32)
    members: int | None = _setting("Members", "How many models are trained and averaged.", ge=1, le=32)
    epochs: int | None = _setting("Passes", "The most passes through the data.", ge=1, le=100_000)
    learning_rate: Real | None = _setting("Learning rate", "How large each training step is.", gt=0, le=1)
    weight_decay: Real | None = _setting("Weight decay", "How strongly weights are pulled towards 0.", ge=0, le=1)
    dropout: Real | None = _setting("Dropout", "The share of units left out of each training step.", ge=0, le=0.9)
    transform: Transform | None = _setting("Inputs", "How amounts are rescaled before the model sees them.")
    early_stopping: bool | None = _setting("Stop early", "Stop when held-out people are predicted no better.")
    monotone: bool | None = _setting("Keep to theory", "More of a less-is-better attribute never raises utility.")
    trusted: Names = ()  # inputs that seem to give away the choice, but were known before it


class Model(Frozen):
    utilities: dict[str, Formula] = {}  # by alternative; "*" is for those without their own
    parameters: dict[str, Parameter] = {}
    nests: dict[str, Nest] = {}
    classes: dict[str, LatentClass] = {}
    options: Options = Options()
    learning: Learning = Learning()
    lasso: Sparsity = Sparsity()
    influence: Influence | None = None
    control: Control | None = None
    calibration: dict[str, Share] = {}  # after each fit, constants are added that give these shares

    @property
    def family(self) -> Family:
        return FAMILIES.get(self.options.family, RECURSIVE_LOGIT)

    @property
    def settings(self) -> Settings:
        return self.family.settled(self.learning.preset, dict(self.learning))

    def with_learning(self, **changes: Any) -> "Model":
        return self.but(learning=self.learning.but(**changes))

    def with_options(self, **changes: Any) -> "Model":
        return self.but(options=self.options.but(**changes))

    def with_parameter(self, name: str, **changes: Any) -> "Model":
        changed = self.parameters.get(name, Parameter()).but(**changes)
        return self.but(parameters={**self.parameters, name: changed})

    def utility(self, alternative: str) -> str | None:
        return self.utilities.get(alternative, self.utilities.get(EVERY_OTHER))

    @property
    def random(self) -> dict[str, Parameter]:
        return {name: each for name, each in self.parameters.items() if each.distribution}

    @property
    def selected(self) -> list[str]:
        """The parameters whose terms the advisor chose on this data."""
        return [name for name, each in self.parameters.items() if each.selected]

    @property
    def other_formulas(self) -> list[str]:
        """Those of the nests and the classes."""
        of_nests = (text for nest in self.nests.values() for text in (nest.lambda_, *nest.members.values()))
        return [*of_nests, *(each.membership for each in self.classes.values())]

    @property
    def family_name(self) -> str:
        """What modellers call this kind of model."""
        if self.family.learned or self.family is RECURSIVE_LOGIT:
            return self.family.title
        if self.options.family == "probit":
            return "Multinomial probit"
        members = [member for nest in self.nests.values() for member in nest.members]
        nesting = "cross-nested" if len(set(members)) < len(members) else "nested"
        words = ["latent class"] * bool(self.classes) + ["mixed"] * bool(self.random) + [nesting] * bool(members)
        return f"{' '.join(words) or 'multinomial'} logit".capitalize()
