"""How strongly people follow the others in their group, and how far that multiplies a change."""

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.endogeneity.plain import beside, without_term
from core.analyses.fit import goodness
from core.formula import Array
from core.models.contract import FittedModel
from core.models.utility.endogenous.equilibrium import Society
from core.models.utility.endogenous.influenced import InfluencedModel
from core.results import Axis, Chart, Column, Finding, Points, Progress, Rule, Table, floats
from core.spec.endogeneity import INFLUENCE as COEFFICIENT
from core.study.study import Study

_BONUS = 1e-3  # in utility
_NUDGE = 0.1  # in standard errors
_MOST_LISTED = 6
_MULTIPLIERS = (
    common.ALTERNATIVE,
    Column("share", "Share", "percent", "Its predicted share today."),
    Column(
        "multiplier",
        "Multiplier",
        "fixed",
        "The change in its share once people have followed each other, over the change before.",
    ),
    Column("low", "95% from", "fixed", common.LOW.tip),
    Column("high", "95% to", "fixed", common.HIGH.tip),
)


def _influence(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model, data = study.choice_model(name), study.choices()
    assert isinstance(model, InfluencedModel)
    society, values, shown = model.society(data, progress), model.estimates.values, common.largest(data, _MOST_LISTED)
    progress.report("Finding the equilibrium")
    expected = society.settled(values, model.added(data)[:, society.peers.first]).expected
    shares = data.shares(society.probabilities(values, expected))[shown]
    multiplier, low, high = _with_intervals(society, expected, shown, progress)

    names = tuple(data.alternatives[j] for j in shown)
    rows = tuple(zip(names, *map(floats, (shares, multiplier, low, high)), strict=True))
    note = "For a small gain in the alternative's utility, the same for everyone. At 1 nobody follows anybody."
    points = Points(floats(multiplier), floats(range(len(shown))), floats(low), floats(high))
    plain_note = "Without the influence, whatever a group has in common gets the credit for the multiplier too."
    parts = (
        Chart("Social multipliers, with 95% intervals", Axis("Multiplier"), Axis(categories=names), (Rule(1), points)),
        Table("multipliers", "Social multipliers", _MULTIPLIERS, rows, note),
        beside(model, without_term(model, data, progress), "With and without the influence", plain_note),
        _groups(society, model),
    )
    top = int(np.argmax(np.abs(np.nan_to_num(multiplier - 1))))
    summary = (
        f"{_strength(model)}\nSuppose that {names[top]} gets better by enough to win 100 people directly. Once the "
        f"others have reacted, it has won {100 * multiplier[top]:.0f}: a social multiplier of {multiplier[top]:.2f}. "
        f"Scenarios include that; elasticities and explanations show the direct effect alone.\n{_uniqueness(society)}"
        f"\n{_sampling(model)}"
    )
    method = f"{model.method} The multipliers' intervals are by the delta method, on their reciprocals."
    return Finding("Social influence", summary, parts, method, model.fit.problems)


def _with_intervals(society: Society, expected: Array, shown: list[int], progress: Progress) -> Array:
    """A multiplier is about 1 / (1 - feedback), and it is the feedback whose error is normal."""
    estimates = society.inner.estimates
    points, inverses = np.vstack([estimates.values, _telling(society)]), []
    for number, values in enumerate(points):
        progress.report("Working out the multipliers", number / len(points))
        inverses.append(1 / multipliers(society, values, society.settled(values, expected).expected, shown))
    reach = common.Z * np.abs(inverses[-1] - inverses[0]) / _NUDGE if len(points) > 1 else np.nan
    return 1 / np.array([inverses[0], inverses[0] + reach, np.where(inverses[0] > reach, inverses[0] - reach, np.nan)])


def _telling(society: Society) -> Array:
    """The parameters as they would be with a slightly higher influence. All else barely moves a multiplier."""
    estimates = society.inner.estimates
    at = np.isin(estimates.names, COEFFICIENT) & (estimates.errors() > 0)
    return estimates.values + _NUDGE * estimates.robust_covariance[at] / estimates.errors()[at, None]


def multipliers(society: Society, values: Array, expected: Array, shown: list[int]) -> Array:
    strength, data, found = society.strength(values), society.data, np.ones(len(shown))
    today = data.shares(society.probabilities(values, expected))
    for number, j in enumerate(shown if strength else ()):
        bonus = (np.arange(len(today)) == j)[:, None] * _BONUS / strength
        after = society.nudged(values, expected, bonus)
        direct, total = (
            data.shares(society.probabilities(values, each + bonus))[j] - today[j] for each in (expected, after)
        )
        found[number] = total / direct if direct else np.nan
    return found


def _strength(model: InfluencedModel) -> str:
    at = model.reported.names.index(COEFFICIENT)
    value, reach = model.reported.values[at], common.Z * model.reported.errors()[at]
    others = f"the others with the same {model.group}"
    if not reach > 0:
        return f"The influence of {others} is held at {value:g}."
    figures = f"the influence is {value:.2f} (95% interval {value - reach:.2f} to {value + reach:.2f})"
    if abs(value) < reach:
        return f"The data shows no clear sign that people follow {others}: {figures}."
    return f"People clearly {'follow' if value > 0 else 'avoid'} {others}: {figures}."


def _uniqueness(society: Society) -> str:
    values = society.inner.estimates.values
    if abs(society.strength(values)) < (bound := society.unique_below(values)):
        return f"An influence under {bound:.3g} has only one equilibrium."
    return f"With an influence beyond {bound:.3g} the equilibrium may not be unique, and a group can tip over."


def _sampling(model: InfluencedModel) -> str:
    if model.surveyed == 1:
        return "The data is taken to hold everyone in each group. If it does not, say so on the Influence page."
    return f"The data is taken to hold {100 * model.surveyed:.3g}% of each group, and the estimates allow for that."


def _groups(society: Society, model: InfluencedModel) -> Table:
    peers, sizes = society.peers, society.peers.sizes
    alone = "They have none." if model.surveyed == 1 else "They have it too, since their peers were not surveyed."
    rows = (
        ("Groups", len(sizes), "Those with two or more people."),
        ("People in a typical group", round(np.median(sizes)), "The median, of those in the data."),
        ("People with company", round(sizes.sum()), "They have the influence term."),
        ("People alone in their group", np.count_nonzero(peers.grouped & ~peers.accompanied), alone),
        ("People in no group", np.count_nonzero(~peers.grouped), "Their group is blank, and they have none."),
    )
    return goodness.measures(((a, int(b), c) for a, b, c in rows), "groups", f"Groups by {model.group}")


def _obstacle(model: FittedModel) -> str:
    if not isinstance(model, InfluencedModel):
        return "The model has no social influence. Add it on the Specification tab's Influence page."
    return common.unconverged(model)


INFLUENCE = Analysis(
    "influence", "Social influence", "Do people follow each other?", common.NoOptions, _influence, _obstacle
)
