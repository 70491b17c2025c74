"""What went wrong in a fit, or deserves a second look."""

from collections.abc import Iterator

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.estimates import Stability
from core.estimation.summit import Summit
from core.formula import Array, Call, Evaluator, derivative, names, quantities
from core.models.utility.diagnosis.cells import typical
from core.models.utility.diagnosis.identification import holding
from core.models.utility.structure.structure import Structure
from core.results import Problem, Repair
from core.results.words import count, listing
from core.spec.model import MOST_DRAWS
from core.spec.scope import Scope

FEWEST_CLUSTERS = 30
_REMEDIES = {
    "lambda": "A nest that holds every alternative, or repeats another, needs its λ fixed.",
    "membership": "One class needs a membership of 0, as the base.",
    "spread": "Use fewer random terms.",
    "error": "The data says too little about the errors' covariance: try a nested logit.",
}
_FEWER_CLASSES = "Use fewer classes, fewer coefficients that differ by class, or fewer traits in the membership."


def outcome_problems(
    structure: Structure, data: ChoiceData, summit: Summit, stability: Stability | None, starts: tuple[int, int] | None
) -> Iterator[Problem]:
    for members in summit.flat:
        yield _flat(structure, [structure.names[member] for member in members])
    if not summit.converged:
        yield from stopped_short(summit, _FEWER_CLASSES * (len(structure.segments) > 1))
        return
    yield from _bounds(structure, summit.values)
    yield from _perfect_correlations(structure, summit)
    yield from wrong_signs(structure, data, summit.values)
    yield from few_clusters(data.cluster)
    if starts and starts[0] < 2:
        cause = f"Only one of {starts[1]} random starts reached this optimum, so a better one may exist."
        yield Problem(cause, "Try fewer classes, or another seed.", "advice")
    yield from too_few_draws(stability)


def stopped_short(summit: Summit, remedy: str = "") -> Iterator[Problem]:
    if not summit.converged and not summit.flat:
        cause = f"The search stopped short of an optimum (scaled gradient {summit.gap:.2g}), so no errors are shown."
        yield Problem(cause, remedy or "Simplify the model, or give starting values.")


def passed_over(highest: Summit) -> Problem:
    cause = (
        "This is the best peak that recurred. Elsewhere, as where one class chooses without fail, the log-likelihood "
        f"is higher, {highest.value:,.2f}, but it has no peak there."
    )
    return Problem(cause, f"The data hardly supports these classes. {_FEWER_CLASSES}", "advice")


def few_clusters(cluster: Array | None) -> Iterator[Problem]:
    if cluster is not None and (clusters := len(np.unique(cluster))) < FEWEST_CLUSTERS:
        cause = f"Robust errors rest on only {count(clusters, 'cluster')}; with fewer than 30 they come out too small."
        yield Problem(cause, "Check that the person column identifies people, or read the classical errors.", "advice")


def on_bound(name: str, value: float, remedy: str = "") -> Problem:
    cause = f"{name} ended on its bound, {value:.4g}, so it has no standard error."
    remedy = remedy or "The data would push it further: check the term, or the bound."
    return Problem(cause, remedy, "advice", (holding(name, value),))


def too_few_draws(stability: Stability | None) -> Iterator[Problem]:
    if stability and not stability.is_stable:
        cause = (
            f"On {stability.draws:,} fresh draws the log-likelihood is {stability.log_likelihood:,.1f}, and estimates "
            f"would move by up to {stability.shift:.2f} standard errors."
        )
        more = min(stability.draws, MOST_DRAWS)
        repair = Repair(f"Use {more:,} draws", "set_options", {"draws": more})
        yield Problem(cause, "Use more draws for the final result.", "advice", (repair,))


def _flat(structure: Structure, parameters: list[str]) -> Problem:
    cause = (
        f"The likelihood is flat, or has no peak, along {listing(parameters, 12)}: the data can't pin "
        f"{'it' if len(parameters) == 1 else 'them all'} down, so no errors are shown."
    )
    roles = {structure.unknowns[name].role: name for name in parameters}
    has_base = len(structure.segments) > 1 and not all(names(each.membership) for each in structure.segments)
    blamed = [role for role in _REMEDIES if role in roles and not (role == "membership" and has_base)]
    remedy = " ".join([_REMEDIES[role] for role in blamed] + [_FEWER_CLASSES] * has_base) or "Fix or remove one."
    suspect = roles[blamed[0]] if blamed else parameters[-1]
    role = structure.unknowns[suspect].role
    is_hopeless = role == "error" or (
        has_base and not blamed and set(roles) != {"membership"}
    )  # to fix one would not do
    repairs = (holding(suspect, float(role == "lambda")),) * (suspect in structure.reported and not is_hopeless)
    return Problem(cause, remedy, repairs=repairs)


def _bounds(structure: Structure, values: Array) -> Iterator[Problem]:
    for row in np.unique(structure.limits.binding(values) != 0, axis=0):
        touching = [structure.names[number] for number in np.flatnonzero(row)]
        if len(touching) > 1:
            cause = f"{listing(touching)} ended on the limit that ties them together, and their errors assume it."
            is_lambda = structure.unknowns[touching[0]].role == "lambda"
            remedy = "The inner nest adds nothing to its parent." if is_lambda else "One nest gets no share at all."
            yield Problem(cause, remedy, "advice")
            continue
        name, value = touching[0], float(values[row][0])
        remedy = ""
        if structure.unknowns[name].role == "lambda" and value == 1:
            remedy = "The data shows no similarity within that nest: remove it, or nest other alternatives."
        yield on_bound(name, value, remedy)


def _perfect_correlations(structure: Structure, summit: Summit) -> Iterator[Problem]:
    """A coefficient with no variation of its own left is on the edge of what a covariance can be."""
    values, errors = structure.named(summit.values), structure.named(np.sqrt(np.abs(np.diag(summit.covariance))))
    correlated = structure.spec.model.options.correlated
    for name, (unknown, formula) in structure.reported.items():
        if unknown.role == "spread" and len(names(formula)) > 1 and name in values:
            whole = Evaluator(values.__getitem__).numbers(formula)
            if abs(values[name]) < min(errors[name], 0.3 * whole):
                earlier = correlated[: correlated.index(unknown.origin)]
                others = listing(earlier) + " taken together" * (len(earlier) > 1)
                cause = f"{name.removesuffix('_sd')} is almost perfectly correlated with {others}."
                remedy = "At that bound, the errors of its correlations are too small. Ignore them, or correlate fewer."
                yield Problem(cause, remedy, "advice")


def wrong_signs(structure: Structure, data: ChoiceData, values: Array) -> Iterator[Problem]:
    """Times and costs of which more raises utility, for a person with median tastes."""
    setup, given = structure.spec.setup, typical(structure, values)
    scope, segments = Scope(setup, data.columns), structure.segments
    marked = dict.fromkeys([*setup.data.less_is_better, *(name for name, note in setup.columns.items() if note.kind)])
    wrong: dict[tuple[str, tuple[str, ...]], dict[str, None]] = {}  # by label: an attribute and its column share one
    for group in structure.groups if marked else ():
        owners = [data.alternatives[position] for position in group.positions]
        for name in (name for name in marked if name in scope.known(owners[0])):
            amount = scope.column(name, name, owners[0])
            for column in list(quantities(amount))[:1]:  # a headway falls as its column, a frequency, rises
                slope = Call("*", derivative(group.formula, column), derivative(amount, column))
                available = data.available[group.index]
                slopes = np.broadcast_to(data.evaluator(group.index, given).numbers(slope), available.shape)[available]
                if (slopes > 0).sum() > 0.05 * np.count_nonzero(slopes):
                    parameters = tuple(p for p in structure.names if p in names(slope) and not p.endswith("_sd"))
                    wrong.setdefault((setup.label(name), parameters), {}).update(dict.fromkeys(owners))
    for (label, parameters), attracted in wrong.items():
        own = {f"{structure.unknowns[name].origin}_{each.name}": each.name for name in parameters for each in segments}
        classes = listing(list(dict.fromkeys(own[name] for name in parameters if name in own)))
        cause = f"More {label} makes {listing(list(attracted))} more attractive{classes and f' in class {classes}'}: "
        cause += f"its effect ({listing(parameters) or 'not estimated'}) is positive."
        remedy = "Look for a left-out variable that goes with it, or for codes and pass prices in the column."
        yield Problem(cause, remedy if parameters else "Multiply it by a coefficient, or check a fixed one.", "advice")
