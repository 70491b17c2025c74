"""Parameters that the data can't pin down, judged by differences in utility among available alternatives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.identification import dependent_sets, main_parts
from core.estimation.optimiser import Climb, Quadratic
from core.formula import Array, derivative, names
from core.models.utility.baseline import Baseline
from core.models.utility.structure.distributions import sign_of
from core.models.utility.structure.structure import Structure
from core.models.utility.structure.utilities import Group
from core.results import InputError, Problem, Repair
from core.results.words import listing
from core.spec import Model

_CANCELLED = 1e-13  # of a term's mean square: what rounding leaves when nothing varies
_COLLAPSED = 1e-5  # of the information at equal shares
_LOOKED_AT = 2048  # situations
_LIKE_A_YEAR = " If a column is large beside its spread, like a year, subtract a typical value first."


def holding(name: str, value: float = 0.0) -> Repair:
    return Repair(f"Fix {name} at {value:g}", "set_parameter", {"name": name, "fixed": value})


def without_effect(spread: tuple[Array, Array]) -> Array:
    information, squares = spread
    return np.diag(information) <= _CANCELLED * squares


def unidentified(baseline: Baseline, spread: tuple[Array, Array], among: Sequence[str]) -> Iterator[Problem]:
    parameters = baseline.structure.names
    flat, rest = without_effect(spread), []
    for number, name in enumerate(parameters):
        if name in among and flat[number]:
            yield no_effect(name, spread[1][number] > 0)
        elif name in among:
            rest.append(number)
    for members in dependent_sets(spread[0][np.ix_(rest, rest)]):
        dependent = [parameters[rest[member]] for member in members]
        is_product = any(baseline.partners(name).intersection(dependent) - {name} for name in dependent)
        slopes = [name for name in dependent if not _is_constant(baseline, name)]
        if not is_product and len(slopes) == 1 and len(dependent) > 2:
            yield _like_constants(slopes[0])
            continue
        if is_product:
            cause = f"{listing(dependent, 30)} can't be told apart: they are multiplied, and only the product counts."
            remedy = "Remove one, or fix it at 1."
        elif not slopes:
            cause = f"The constants {listing(dependent, 30)} can't all be estimated: only differences in utility count."
            remedy = "Leave one alternative without a constant, as the base."
        else:
            cause = (
                f"{listing(dependent, 30)} can't be told apart: the terms are collinear, one following from the rest."
            )
            remedy = "Remove one. A trait, or a set of categories, needs a base that goes without."
            remedy += _LIKE_A_YEAR * (slopes != dependent)
        last = max(reversed(dependent), key=lambda name: is_product and len(baseline.partners(name)))
        ends = dict.fromkeys([last, dependent[0]])
        yield Problem(cause, remedy, repairs=tuple(holding(name, float(is_product)) for name in ends))


def _like_constants(name: str) -> Problem:
    """Fixing one constant is no repair: the coefficient would then rest on that alternative and the base alone."""
    cause = f"{name} can't be told apart from the constants: its term has one value for each alternative."
    remedy = "Remove it, or else all the constants, as is usual with the size of a destination."
    return Problem(cause, remedy + _LIKE_A_YEAR, repairs=(holding(name),))


def unidentified_products(baseline: Baseline, structure: Structure) -> Iterator[Problem]:
    """Plain factors, like k and b in k * b * time, have the same rank almost everywhere, so no fit is needed."""
    partners = {name: baseline.partners(name) for name in baseline.curved}
    straight = {name for name, others in partners.items() if others and name not in others}
    factors = [name for name in partners if partners[name] | {name} <= straight]
    if not factors:
        return
    # A factor's partners need values too: at 0 they would cancel it.
    values, at = baseline.structure.start({}), [baseline.structure.names.index(name) for name in factors]
    values[[name in straight for name in baseline.structure.names]] = np.sqrt(2 + np.arange(len(straight)))
    if not (found := list(unidentified(baseline, spread := baseline.spread(values), factors))):
        return
    model = structure.spec.model
    if model.random or model.classes or model.nests:
        factors = _still_tied(structure, baseline.data, factors)
    values[at] /= np.sqrt(np.maximum(np.diag(spread[0])[at], 1e-12))  # in case one term dwarfed the others
    varying = [holding(name, 1) for name, each in model.parameters.items() if each.distribution or each.by_class]
    for problem in unidentified(baseline, baseline.spread(values), factors):
        plain = tuple(repair for repair in problem.repairs if repair not in varying)
        yield from [replace(problem, repairs=plain or problem.repairs)] * (problem in found)


@np.errstate(all="ignore")  # a lognormal's shift may overflow at these values
def _still_tied(structure: Structure, data: ChoiceData, factors: list[str]) -> list[str]:
    """A fixed spread, one class's fixed value or a use in a nest may tell a factor from its partner."""
    random, segments = np.random.default_rng(0), structure.segments
    data = data.take(random.permutation(len(data))[:_LOOKED_AT])
    given = structure.named(random.uniform(0.5, 1, len(structure.names))) | structure.drawn(len(data))
    in_nests = {structure.names[at] for each in segments for at in each.network.used}
    own = [name for name, unknown in structure.unknowns.items() if unknown.origin in factors and name not in in_nests]
    information = np.zeros((len(own), len(own)))
    for group in [*structure.groups, *(Group((0,), each.membership) for each in segments)]:
        evaluator, available = data.evaluator(group.index, given), data.available[group.index]
        slopes = [np.where(available, evaluator.numbers(derivative(group.formula, name)), 0).ravel() for name in own]
        even = np.nan_to_num(slopes / np.linalg.norm(slopes, axis=0))  # so that no cell dwarfs the others
        information += np.inner(even, even)
    tied = {structure.unknowns[own[at]].origin for members in dependent_sets(information) for at in members}
    return [name for name in factors if name in tied]


def no_effect(name: str, has_values: bool) -> Problem:
    if has_values:
        cause = (
            f"{name} can't be estimated: its term adds the same to every available alternative, so it sways no choice."
        )
        remedy = "Leave it out of one alternative, or give each alternative but one its own coefficient."
    else:
        cause = f"{name} can't be estimated: it changes no utility of an available alternative."
        remedy = "Check whether its term is always 0 in these rows, or remove it. A threshold must be fixed."
    return Problem(cause, remedy, repairs=(holding(name),))


def _is_constant(baseline: Baseline, name: str) -> bool:
    return not any(names(derivative(group.formula, name)) for group in baseline.structure.groups)


def check_optimum(baseline: Baseline, reached: Climb, everything: bool) -> None:
    """Raises InputError for separation, and with `everything` for what only shows at a non-linear optimum."""
    spread = baseline.spread_at(reached.values)
    if baseline.curved and (problems := list(unidentified(baseline, spread, baseline.structure.names))):
        if everything:
            inner = baseline.inner
            hint = f" Or the search went astray: give {listing(inner)} a start that suits the units." if inner else ""
            raise InputError(*(replace(problem, remedy=problem.remedy + hint) for problem in problems))
        return
    if separation := _separation(baseline, reached, spread[0]):
        raise InputError(separation)


def wrong_sides(model: Model, plain: Mapping[str, float]) -> Iterator[Problem]:
    """Random coefficients of one sign, which the plain logit has pressed against 0."""
    for name, settings in model.random.items():
        if (sign := sign_of(settings)) and not settings.shift and plain.get(name) == 0:
            kept, wanted = ("positive", "negative")[::sign]
            other = {"distribution": "negative_lognormal" if sign > 0 else "lognormal"}
            other = {"side": wanted} if settings.distribution == "truncated_normal" else other
            repair = Repair(f"Keep it {wanted}", "set_parameter", {"name": name, **other})
            cause = f"The distribution of {name} keeps it {kept}, but the data would make it {wanted}."
            yield Problem(cause, "Give it a distribution of the other sign, or a normal one.", "advice", (repair,))


def _separation(baseline: Baseline, reached: Climb, information: Array) -> Problem | None:
    """Looks for a direction along which no choice becomes less likely, however far the parameters go."""
    root = Quadratic(information).root()
    ratios, turns = np.linalg.eigh(root.T @ reached.curvature @ root)
    collapsed = root @ turns[:, ratios < _COLLAPSED]
    scale = np.sqrt(np.diag(information))
    for guess in (reached.step, reached.values) if collapsed.size else ():
        direction = collapsed @ (collapsed.T @ information @ guess)
        margins = baseline.margins(reached.values, direction) * (baseline.data.weight > 0)
        moved = main_parts(direction, scale, least=1e-3)
        if margins.max() > 0.05 and (margins.min() > -1e-4 * margins.max() or ratios[0] < 1e-14):
            return _separated(baseline, [baseline.structure.names[i] for i in moved], margins > 1e-3 * margins.max())
    return None


def _separated(baseline: Baseline, parameters: list[str], ruled_out: Array) -> Problem:
    data = baseline.data
    losers = np.flatnonzero(ruled_out.any(axis=1))
    growing = f"{listing(parameters)} would grow without limit (separation)"
    if unchosen := [data.alternatives[j] for j in losers if data.shares()[j] == 0]:
        own = [name for name in parameters if _enters_only(baseline, name, unchosen)]
        repair = Repair(f"Withdraw {listing(unchosen)}", "withdraw", {"names": unchosen, "parameters": own})
        remedy = "Withdraw it, or take away the parameters that it has to itself."
        return Problem(f"Nobody chose {listing(unchosen)}, so {growing}.", remedy, repairs=(repair,))
    if len(losers) < len(data.codes) - 1 or len(losers) == 1:
        fact = f"{listing([data.alternatives[j] for j in losers])} is never chosen"
    else:
        fact = "the model can predict the choice perfectly"
    cause = f"In {data.where(ruled_out)}, {fact}, so {growing}."
    remedy = "Remove the term, merge the category with another, or make the alternative unavailable in those rows."
    suspects = [name for name in parameters if not _is_constant(baseline, name)] or parameters
    return Problem(cause, remedy, repairs=tuple(map(holding, suspects[:3])))


def _enters_only(baseline: Baseline, name: str, alternatives: list[str]) -> bool:
    groups = (group for group in baseline.structure.groups if name in names(group.formula))
    return all(baseline.data.alternatives[position] in alternatives for group in groups for position in group.positions)
