"""The first stage of a control function: the attribute, regressed on instruments and the rest of the utility."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.optimiser import Quadratic
from core.formula import Array, Name, Node, addends, names, parse, quantities, quoted, separate, to_text, walk
from core.models.utility.structure.utilities import Group, by_owner
from core.results import floats
from core.spec import Spec
from core.spec.scope import Scope

WEAK = 10  # a first-stage F below which the correction can't be trusted


@dataclass(frozen=True)
class Regression:
    estimates: tuple[float, ...]  # of the exogenous terms and then the instruments
    errors: tuple[float, ...]
    cells: int
    r_squared: float
    partial_r_squared: float
    f: float
    p: float
    deviation: float  # of the residual


@dataclass(frozen=True)
class Stage:
    """One regression, over the alternatives that share a utility."""

    owners: tuple[str, ...]  # alternatives, or "*"
    exogenous: tuple[str, ...]  # formulas, the first of which is 1
    instruments: tuple[str, ...]
    coefficient: str = ""  # of its residual
    regression: Regression | None = None


class Sample:
    """A stage on some data."""

    def __init__(self, spec: Spec, stage: Stage, data: ChoiceData) -> None:
        assert spec.model.control
        self.stage, self._data = stage, data
        scope, members = Scope(spec.setup, data.columns), owned(spec, data.alternatives)
        texts = (quoted(spec.model.control.attribute), *stage.exogenous, *map(quoted, stage.instruments))
        # For each owner: the attribute, and then the regressors.
        self.groups = [
            [Group(members[owner], scope.resolve(text, "the first stage", owner)) for text in texts]
            for owner in stage.owners
            if owner in members
        ]
        self.positions = [position for groups in self.groups for position in groups[0].positions]
        self.offered = data.available[self.positions]

    def table(self) -> Array:
        """(the attribute and then the regressors, alternatives, situations), with 0 where unavailable."""
        table, first = np.zeros((1 + len(self.stage.exogenous) + len(self.stage.instruments), *self.offered.shape)), 0
        for groups in self.groups:
            rows, evaluator = slice(first, first + len(groups[0].positions)), self._data.evaluator(groups[0].index)
            for layer, group in zip(table, groups, strict=True):
                np.copyto(layer[rows], evaluator.numbers(group.formula), where=self.offered[rows])
            first = rows.stop
        return table

    def residuals(self, estimates: Sequence[float] | None = None) -> Array:
        """By default, of this data's own regression."""
        table = self.table()
        if estimates is None:
            moments = (table * self._data.weight).reshape(len(table), -1) @ table.reshape(len(table), -1).T
            root = Quadratic(moments[1:, 1:]).root()
            estimates = root @ (root.T @ moments[1:, 0])
        return table[0] - np.tensordot(estimates, table[1:], 1)

    def independent(self) -> tuple[Stage, bool]:
        """The stage without regressors that follow from those before, and whether any of the attribute is left."""
        used = self.offered & (self._data.weight > 0)
        cells = np.roll(self.table()[:, used], -1, axis=0)
        left = np.zeros(len(cells))
        left[: used.sum()] = np.abs(np.diag(np.linalg.qr(cells.T, "r")))
        *new, varies = left > 1e-9 * np.linalg.norm(cells, axis=1)
        stage, kept = self.stage, iter(new)
        exogenous, instruments = (tuple(x for x in part if next(kept)) for part in (stage.exogenous, stage.instruments))
        return replace(stage, exogenous=exogenous, instruments=instruments), bool(varies)

    def is_blind(self) -> bool:
        """Whether it pools every alternative, and no instrument ever tells two of them apart."""
        instruments = self.table()[1 + len(self.stage.exogenous) :]
        highest = instruments.max(axis=1, where=self.offered, initial=-np.inf, keepdims=True)
        return len(self.positions) == len(self._data.codes) and not ((instruments < highest) & self.offered).any()

    def regressed(self) -> Stage:
        from statsmodels.regression.linear_model import WLS

        data, tested = self._data, len(self.stage.instruments)
        used = self.offered & (data.weight > 0)
        cells, situations = self.table()[:, used], np.nonzero(used)[1]
        scale = np.sqrt(np.mean(cells[1:] ** 2, axis=1))  # so that no column is lost to rounding
        y, x, weight = cells[0], cells[1:].T / scale, data.fit_weight[situations]
        units = np.unique(situations if data.cluster is None else data.cluster[situations], return_inverse=True)[1]
        whole = WLS(y, x, weight).fit(cov_type="cluster", cov_kwds={"groups": units})
        without, test = WLS(y, x[:, :-tested], weight).fit(), whole.f_test(np.eye(len(scale))[-tested:])
        numbers = (
            whole.rsquared,
            1 - whole.ssr / without.ssr,
            test.fvalue,
            test.pvalue,
            np.sqrt(whole.ssr / weight.sum()),
        )
        regression = Regression(floats(whole.params / scale), floats(whole.bse / scale), len(y), *floats(numbers))
        return replace(self.stage, regression=regression)


def owned(spec: Spec, alternatives: Sequence[str]) -> dict[str, tuple[int, ...]]:
    """The alternatives that the user wants corrected, by whose attributes and utility they have."""
    assert spec.model.control
    wanted = set(spec.model.control.alternatives or alternatives)
    return {
        owner: own
        for owner, positions in by_owner(spec, alternatives).items()
        if (own := tuple(j for j in positions if alternatives[j] in wanted))
    }


def instrument_terms(spec: Spec, data: ChoiceData) -> Iterator[tuple[tuple[int, ...], Node]]:
    """Each instrument, with the alternatives that have it, for the checks on columns."""
    assert spec.model.control
    scope = Scope(spec.setup, data.columns)
    for owner, positions in owned(spec, data.alternatives).items():
        known = (name for name in spec.model.control.instruments if name in scope.known(owner))
        yield from ((positions, scope.resolve(quoted(name), name, owner)) for name in known)


def reads(scope: Scope, owner: str, formula: Node, name: str) -> bool:
    """Whether a formula of an alternative has this attribute or column in it, under any name."""
    known = set(scope.known(owner))
    if name not in known:
        return False
    wanted = scope.resolve(quoted(name), name, owner)
    return wanted in walk(scope.resolve(to_text(formula), name, owner, names(formula) - known))


def exogenous_terms(spec: Spec, scope: Scope, owner: str) -> Iterator[Node]:
    """The variables in an alternative's utility, but for those that the attribute is part of."""
    model = spec.model
    assert model.control
    terms, rest = separate(parse(model.utility(owner) or "0"), model.parameters.keys())
    variables = [each for term in terms.values() for each in addends(term)]
    variables += [Name(name) for name in quantities(rest) if name not in model.parameters]
    return (each for each in variables if names(each) and not reads(scope, owner, each, model.control.attribute))
