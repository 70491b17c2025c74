"""A specification with every name resolved and every parameter listed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.estimation.draws import Shape, shared_draws
from core.formula import ONE, ZERO, Array, Node, derivative, names
from core.models.utility.structure.distributions import LAWS, Coefficient
from core.models.utility.structure.formulas import Formulas
from core.models.utility.structure.nests import Network, branches
from core.models.utility.structure.parameters import Parameters, Unknown
from core.models.utility.structure.tastes import Tastes, draw_name
from core.models.utility.structure.utilities import Group, resolved_utilities
from core.spec import Spec
from core.spec.scope import Scope

_LEAST_ERROR = 0.01  # keeps a probit's covariance invertible


@dataclass(frozen=True)
class Segment:
    """One latent class. A model without classes has one, with no name."""

    name: str
    membership: Node
    utilities: list[Group]
    network: Network
    random: dict[str, Coefficient]


class Structure:
    def __init__(
        self, spec: Spec, columns: Collection[str], alternatives: Sequence[str], idle: Collection[str] = ()
    ) -> None:
        """`idle` nests keep a λ of 1."""
        self.spec, self.alternatives = spec, alternatives
        model, scope = spec.model, Scope(spec.setup, columns)
        parameters = Parameters(model.parameters)
        written = resolved_utilities(spec, scope, alternatives)
        drafts = []
        for name in model.classes or [""]:
            tastes = Tastes(model, scope, parameters, name)
            utilities = [Group(group.positions, tastes.apply(group.formula)) for group in written]
            text = model.classes[name].membership if name else "0"
            membership = scope.resolve(text, f"the membership of class {name}", None, model.parameters)
            membership = tastes.apply(membership, Unknown("", "membership"))
            drafts.append(
                (name, membership, utilities, branches(model, alternatives, idle, tastes, parameters), tastes)
            )
        self.is_probit = model.options.family == "probit"
        factor = _probit_factor(alternatives, parameters) if self.is_probit else []

        self.unknowns = parameters.free()
        self.names = tuple(self.unknowns)
        self.limits = parameters.limits()
        self.reported = parameters.reported()
        self.error_factor = Formulas(factor, self.names)
        self.segments = [
            Segment(name, membership, utilities, Network(nests, self.names), tastes.random)
            for name, membership, utilities, nests, tastes in drafts
        ]
        self.draws: dict[str, Shape] = {
            draw_name(name): LAWS[settings.distribution].shape
            for name, settings in model.parameters.items()
            if settings.distribution and any(draw_name(name) in names(g.formula) for g in self.groups)
        }

    @property
    def groups(self) -> list[Group]:
        return [group for segment in self.segments for group in segment.utilities]

    @property
    def draw_shapes(self) -> tuple[Shape, ...]:
        ghk: tuple[Shape, ...] = ("uniform",)
        return ghk * (len(self.alternatives) - 2) if self.is_probit else tuple(self.draws.values())

    @property
    def is_panel(self) -> bool:
        """Whether a person's choices share something unobserved, and so have one likelihood."""
        return bool(self.draws) or len(self.segments) > 1

    def drawn(self, count: int) -> dict[str, Array]:
        """The draws of tastes that every row of a prediction shares."""
        options, shapes = self.spec.model.options, tuple(self.draws.values())
        return dict(zip(self.draws, shared_draws(shapes, count, options.seed, options.draw_kind), strict=True))

    def scales_draws(self, origin: str) -> bool:
        """Whether a declared parameter does, in every class that estimates it."""
        own = (name for name, unknown in self.unknowns.items() if unknown.origin == origin)
        return all(any(names(derivative(g.formula, name)) & self.draws.keys() for g in self.groups) for name in own)

    def start(self, known: Mapping[str, float]) -> Array:
        """A permitted point: what is known, else the user's start, else a default."""
        values = [known.get(name, u.default if u.start is None else u.start) for name, u in self.unknowns.items()]
        return self.limits.nearest(np.array(values, dtype=float))

    def named(self, values: Array) -> dict[str, float]:
        return dict(zip(self.names, values.tolist(), strict=True))


def _probit_factor(alternatives: Sequence[str], parameters: Parameters) -> list[Node]:
    """Rows of the Cholesky factor of the errors less the first one. It starts from independent errors."""
    others = alternatives[1:]
    independent = np.linalg.cholesky((np.eye(len(others)) + 1) / 2)
    factor: list[Node] = [ZERO] * len(others)
    for i, row in enumerate(others):
        for j, column in enumerate(others):
            unknown = Unknown("", "error", independent[i, j], _LEAST_ERROR if i == j else -np.inf)
            factor.append(ZERO if j > i else parameters.use(f"chol_{row}_{column}", unknown) if i else ONE)
    return factor
