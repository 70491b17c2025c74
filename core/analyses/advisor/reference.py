"""The learned model that a logit is held against, and the terms that it suggests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from core import models
from core.analyses.advisor.candidates import Candidate, joined
from core.analyses.advisor.cells import Cells
from core.analyses.advisor.factors import MOST_GROUPED, Factor, plain_factors, thresholds
from core.analyses.advisor.scores import Features
from core.analyses.advisor.stage import Stage
from core.analyses.advisor.variables import Variable
from core.analyses.explain.curves.changes import change_points
from core.data.choices import ChoiceData
from core.data.guess.words import unused
from core.formula import Array, to_text
from core.results import Progress
from core.spec import Alternative, Data, Model, Setup, Spec
from core.spec.families import MOST_DISTINCT
from core.study.predicting import predicted

_BANDS = 20
_MOST_CURVES, _LEAVES = 6, 12


@dataclass(frozen=True, eq=False)
class Reference:
    family: str
    training: Array  # its probabilities there
    held_out: Array


def learned_reference(
    variables: Sequence[Variable], cells: Cells, logit: Stage, held_out: ChoiceData, seed: int, progress: Progress
) -> Reference:
    """It reads what the advice may read, and the logit's own odds. Raises InputError if it can't be trained."""
    data, derived, coded = cells.data, {}, []
    odds = unused("odds", data.columns)
    attributes = {name: {odds: odds} for name in data.alternatives}
    for number, variable in enumerate(each for each in variables if each.is_trait or len(each.nodes) == 1):
        name = f"{variable.name} ({number + 1})"
        coded += [name] * (not variable.is_amount)
        key, node = next(iter(variable.nodes.items()))
        for meaning, positions in cells.meanings(node, key).items():
            if variable.is_trait:
                derived[name] = to_text(meaning)
            else:
                for position in positions:
                    attributes[data.alternatives[position]][name] = to_text(meaning)
    alternatives = {name: Alternative(attributes=own) for name, own in attributes.items()}
    setup = Setup(data=Data(traits=tuple(derived), categorical=tuple(coded)), variables=derived)
    setup = setup.but(alternatives=alternatives)
    model = Model().with_learning(members=1, trusted=(*derived, *setup.attribute_names))
    if len(data.codes) > MOST_DISTINCT:
        model = model.with_options(family="asu_dnn", seed=seed)
    else:
        model = model.with_options(family="boosted_trees", seed=seed).with_learning(depth=3, learning_rate=0.15)
    sides = _with_odds(data, odds, logit.probabilities), _with_odds(held_out, odds, logit.predicted(held_out))
    fitted = models.fit(Spec(setup=setup, model=model), sides[0], progress)
    return Reference(model.family_name, *(predicted(fitted, side, progress) for side in sides))


def _with_odds(data: ChoiceData, name: str, shares: Array) -> ChoiceData:
    odds = np.log(np.maximum(shares, 1e-6) / np.maximum(1 - shares, 1e-6))
    return data.with_columns({name: odds})


def suggestions(variables: Sequence[Variable], features: Features, logit: Array, learned: Array) -> list[Candidate]:
    """Change points and interactions in what the learned model adds to each utility, against its rivals'."""
    cells = features.cells
    lead = np.log(np.maximum(learned, 1e-6)) - np.log(np.maximum(logit, 1e-6))
    gap = (lead - (lead * logit).sum(axis=0)) / np.maximum(1 - logit, 1e-3)
    weight = logit * (1 - logit) * cells.data.fit_weight
    found, curves = list[Candidate](), []
    keys = [key for key, served in cells.grid.columns.items() if served]
    for key in keys:
        own = cells.positions(key)
        used = weight[own] > 0
        readable = [each for each in variables if each.is_trait or list(each.nodes) == [key]]
        factors = [f for each in readable for f in plain_factors(each) if f.form == "linear" or not each.is_amount]
        if factors and used.any():
            table = np.column_stack([cells.numbers(factor.node(key), key)[used] for factor in factors])
            y, w = gap[own][used], weight[own][used]
            found += _interactions(key, factors, table, y, w, len(keys))
            found += (each for variable in readable for each in _groupings(variable, key, factors, table, y, w))
            bending = ((f, x) for f, x in zip(factors, table.T, strict=True) if not f.variable.levels)
            curves += [(*_curve(x, y, w), key, f) for f, x in bending if len(keys) > 1 or not f.variable.is_trait]
    for _, x, y, w, key, factor in sorted(curves, key=lambda each: -each[0])[:_MOST_CURVES]:
        for change in change_points(x, y, w):
            bent = Factor(factor.variable, "over" if change.step and factor.variable.is_trait else "beyond", change.at)
            found.append(Candidate((key,), (bent,), 2 * _BANDS * len(curves)))
    return found


def _groupings(
    variable: Variable, key: str, factors: list[Factor], table: Array, gap: Array, weight: Array
) -> Iterator[Candidate]:
    """Of categories too many for every grouping to be swept: those that the learned model favours most, or least."""
    if not variable.is_amount and len(variable.levels) > MOST_GROUPED:
        dummies = table[:, [factor.variable is variable for factor in factors]].T
        order = np.argsort(dummies @ (gap * weight) / np.maximum(dummies @ weight, 1e-9), kind="stable").tolist()
        for size in range(2, len(order) - 1):
            group = tuple(variable.levels[at] for at in sorted(min(order[:size], order[size:], key=len)))
            yield Candidate((key,), (Factor(variable, "among", levels=group),), 2 ** len(order))


def _curve(x: Array, y: Array, weight: Array) -> tuple[float, Array, Array, Array]:
    """How much the mean differs between bands of x; and each band's x, mean and weight."""
    bands = np.searchsorted(np.unique(np.quantile(x, np.linspace(0, 1, _BANDS + 1)[1:-1])), x)
    total = np.bincount(bands, weight)
    middles, means = (np.bincount(bands, weight * each)[total > 0] / total[total > 0] for each in (x, y))
    total = total[total > 0]
    return float(total @ (means - np.average(means, weights=total)) ** 2), middles, means, total


def _interactions(
    key: str, factors: list[Factor], table: Array, gap: Array, weight: Array, utilities: int
) -> Iterator[Candidate]:
    """Each two splits, one under the other, of a small tree that imitates the gap."""
    from sklearn.tree import DecisionTreeRegressor

    step = 1 + len(gap) // 8000
    grower = DecisionTreeRegressor(max_leaf_nodes=_LEAVES, min_weight_fraction_leaf=0.03, random_state=0)
    tree = grower.fit(table[::step], gap[::step], weight[::step]).tree_
    picked_from = utilities * (_BANDS * len(factors)) ** 2

    def forms(node: int) -> list[Factor]:
        factor = factors[tree.feature[node]]
        variable = factor.variable
        knots = [float(level) for level in variable.levels[:-1] if not factor.is_switch]
        if factor.is_switch or not (knots := knots or thresholds(variable.amounts)):
            return [factor]
        knot = min(knots, key=lambda each: (abs(each - tree.threshold[node]), each))
        return [factor, Factor(variable, "over" if variable.is_trait else "beyond", knot)]

    for parent in np.flatnonzero(tree.feature >= 0).tolist():
        children = tree.children_left[parent], tree.children_right[parent]
        for child in (each for each in children if tree.feature[each] >= 0):
            for first, second in product(forms(parent), forms(child)):
                if first.variable.columns.isdisjoint(second.variable.columns):
                    yield joined((key,), first, second, picked_from=picked_from)
