"""Edits of taste variation: random coefficients, their shifts and correlation, and error components."""

from collections.abc import Sequence
from functools import reduce

from core.formula import ONE, Node
from core.spec.model import Distribution, Model, Parameter
from core.spec.terms import traits
from core.spec.terms.edits import with_own_utility
from core.spec.terms.grid import Grid
from core.spec.terms.names import Vocabulary, offshoots
from core.spec.terms.parameters import ON_LOG_SCALE, PRIORS, pruned
from core.spec.terms.sharing import Namer, suffixed
from core.spec.terms.term import Cell, Term


def distributed(model: Model, name: str, distribution: Distribution | None, side: str | None = None) -> Model:
    """With None, everyone has the same coefficient again."""
    old = model.parameters[name]
    side = (side or old.side or "negative") if distribution == "truncated_normal" else None
    model = model.with_parameter(name, distribution=distribution, side=side)
    if distribution is None:
        model = model.with_parameter(name, shift=None, spread_prior_mean=None, spread_prior_sd=None)
    if (old.distribution in ON_LOG_SCALE) != (distribution in ON_LOG_SCALE):
        # They were given for the coefficient and would now hold its logarithm, or the reverse.
        model = model.with_parameter(name, **dict.fromkeys(("start", "lower", "upper", "fixed", *PRIORS)))
        stale = offshoots(model, name)
        model = model.but(parameters={key: each for key, each in model.parameters.items() if key not in stale})
    return pruned(model)


def correlated(model: Model, name: str, is_correlated: bool) -> Model:
    chosen = {*model.options.correlated, name} if is_correlated else set(model.options.correlated) - {name}
    return model.with_options(correlated=tuple(each for each in model.parameters if each in chosen))


def shifted(model: Model, words: Vocabulary, name: str, values: Sequence[Node]) -> Model:
    owner = name.removeprefix("b_")
    model, shift = traits.extended(model, words, model.parameters[name].shift, values, owner)
    return model.with_parameter(name, shift=shift)


def unshifted(model: Model, name: str, trait: str) -> Model:
    shift = traits.without(model.parameters[name].shift or "0", trait)
    return pruned(model.with_parameter(name, shift=None if shift == "0" else shift))


def with_error_component(grid: Grid, alternatives: Sequence[str]) -> Model:
    """A random term with mean zero that these alternatives share, which makes them closer substitutes."""
    grid = Grid.read(reduce(with_own_utility, alternatives, grid.model), grid.words)
    namer, label = Namer(grid), " ".join(alternatives) if len(alternatives) <= 3 else "group"
    name = namer.declare(suffixed("ec", label), Parameter(distribution="normal", fixed=0.0))
    term = Term(ONE, cells=dict.fromkeys(alternatives, Cell(ONE, (name,))))
    return grid.written([*grid.terms, term], namer.new)


def without_error_component(grid: Grid, name: str) -> Model:
    return grid.written([term for term in grid.terms if name not in grid.parameters(term)])


def without_variation(grid: Grid) -> Model:
    model = grid.written([term for term in grid.terms if not grid.is_error_component(term)])
    for name in model.random:
        if name in model.parameters:
            model = distributed(model, name, None)
    return model
