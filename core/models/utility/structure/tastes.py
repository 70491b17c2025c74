"""What each declared parameter stands for within one latent class, or in a model without classes."""

import math
from dataclasses import replace

from core.formula import ZERO, Call, Node, add, divide, multiply, names, substitute
from core.models.utility.structure.distributions import LAWS, Coefficient, coefficient
from core.models.utility.structure.parameters import Parameters, Unknown
from core.results import InputError
from core.spec import Model
from core.spec.scope import Scope

_LEAST_SPREAD = 1e-12


def draw_name(parameter: str) -> str:
    return f"draw of {parameter}"


class Tastes:
    def __init__(self, model: Model, scope: Scope, parameters: Parameters, class_name: str = "") -> None:
        self._model, self._scope, self._parameters, self._class_name = model, scope, parameters, class_name
        self.random: dict[str, Coefficient] = {}

    def apply(self, formula: Node, unknown: Unknown | None = None) -> Node:
        """Puts this class's parameters into a formula. With `unknown`, none of them may be random."""
        used = names(formula)
        meanings = {name: self._meaning(name, unknown) for name in self._model.parameters if name in used}
        return substitute(formula, meanings)

    def own_name(self, name: str) -> str:
        by_class = self._class_name and self._model.parameters[name].by_class
        return f"{name}_{self._class_name}" if by_class else name

    def _meaning(self, name: str, unknown: Unknown | None) -> Node:
        settings, own = self._model.parameters[name], self.own_name(name)
        if unknown and (settings.distribution or settings.shift):
            cause = f"{name} varies between people, which only a parameter in a utility can."
            raise InputError.of(cause, "Take away its distribution and shift, or use another parameter.")
        if own in self.random:
            return self.random[own].formula
        unknown = unknown or Unknown(name, "location" if settings.distribution else "coefficient")
        location = self._parameters.use(own, replace(unknown, origin=name), settings)
        if settings.shift:
            shift = self._scope.resolve(settings.shift, f"the shift of {name}", None, self._model.parameters)
            location = add(location, self.apply(shift, Unknown(name)))
        if not settings.distribution:
            return location
        loadings = self._loadings(name)
        spread = self._spread(loadings)
        self._parameters.report(f"{own}_sd", Unknown(name, "spread"), spread)
        self.random[own] = coefficient(settings, location, loadings, spread)
        self._report_correlations(name)
        return self.random[own].formula

    def _earlier(self, name: str) -> tuple[str, ...]:
        correlated = self._model.options.correlated
        return correlated[: correlated.index(name)] if name in correlated else ()

    def _loadings(self, name: str) -> dict[str, Node]:
        """The coefficient's row of the Cholesky factor."""
        own, use = self.own_name(name), self._parameters.use
        distribution = self._model.parameters[name].distribution
        lower = -math.inf if distribution and LAWS[distribution].symmetric else _LEAST_SPREAD
        loadings = {
            draw_name(other): use(f"{own} on {other}", Unknown(name, "correlation"), reported=False)
            for other in self._earlier(name)
        }
        spread = use(f"{own}_sd", Unknown(name, "spread", 0.1, lower), self._model.parameters.get(f"{name}_sd"), False)
        return loadings | {draw_name(name): spread}

    @staticmethod
    def _spread(loadings: dict[str, Node]) -> Node:
        first, *others = loadings.values()
        if others:
            return Call("sqrt", add(*(multiply(loading, loading) for loading in loadings.values())))
        return Call("abs", first)

    def _report_correlations(self, name: str) -> None:
        mine = self._loadings(name)
        for other in self._earlier(name):
            theirs = self._loadings(other)
            covariance = add(*(multiply(loading, theirs.get(draw, ZERO)) for draw, loading in mine.items()))
            correlation = divide(covariance, multiply(self._spread(mine), self._spread(theirs)))
            pair = f"corr_{self.own_name(other)}_{self.own_name(name)}"
            self._parameters.report(pair, Unknown(name, "correlation"), correlation)
