"""The chart on a proposal's card: average probabilities in the logit, the learned model and the advised one."""

from collections.abc import Mapping

import numpy as np
from scipy.special import ndtri

from core.analyses.advisor import wording
from core.analyses.advisor.candidates import Candidate
from core.analyses.advisor.cells import Cells
from core.analyses.advisor.factors import Factor
from core.analyses.advisor.step import Step
from core.analyses.groups import SMALL
from core.data.keys import distinct
from core.formula import Array, Labels, numeric, spelled
from core.results import Axis, Bars, Chart, Line, Mark, Rule, dodged, floats

LOGIT, LEARNED, ADVISED = "Your model", "Learned model", "Advised"
COLOURS: dict = {LOGIT: "muted", LEARNED: 1, ADVISED: "accent"}
_BANDS = 12
_ALIKE = 0.2  # of an attribute's variance, that lies between the alternatives of one situation


def picture(title: str, before: Step, step: Step, learned: Array | None) -> Chart:
    if step.candidate is None:
        return _spread(title, before, step)
    shares = {LOGIT: (step.start or before).stage.probabilities, LEARNED: learned, ADVISED: step.stage.probabilities}
    known = {name: each for name, each in shares.items() if each is not None}
    return (_term if step.candidate.factors else _nest)(title, step.candidate, step.features.cells, known)


def _term(title: str, candidate: Candidate, cells: Cells, shares: Mapping[str, Array]) -> Chart:
    """Along one variable. For an interaction, the gap between the two sides of the other."""
    along, *others = sorted(candidate.factors, key=lambda each: each.is_switch)
    keys, variable, data = candidate.keys, along.variable, cells.data
    own = cells.positions(*keys)
    offered = data.available[own]
    weight, curves = (offered * data.weight)[offered], {name: each[own][offered] for name, each in shares.items()}
    whose = keys[0] if len(own) == 1 else "each" if variable.is_trait else "the alternative"
    measure, sides = f"Probability of {whose}", [(np.ones(len(weight), bool), 1)]
    for other in others:
        values = np.concatenate([cells.numbers(other.node(key), key) for key in keys])[offered]
        high = values > min(np.median(values), values[values < values.max()].max())
        sides, measure = [(high, 1), (~high, -1)], f"Gap {_side(other, cells)}"
    parts = [cells.offered(variable.nodes[key], key) for key in keys]
    name, unit = wording.label(variable, cells), wording.unit(variable, cells)
    if variable.is_amount and len(variable.levels) != 2:
        amounts = np.concatenate(list(map(numeric, parts)))
        if not variable.is_trait and len(own) == len(data.codes):
            situation = np.nonzero(offered)[1]
            lead = amounts - (np.bincount(situation, amounts) / np.maximum(np.bincount(situation), 1))[situation]
            if lead.var() < _ALIKE * amounts.var():  # rivals lie in the same band, where their shares just sum to 1
                sides = [(side & (lead > 0), sign) for side, sign in sides]
                measure += ", where it has more than its rivals" * (not others)
        x, means = _along(amounts, weight, curves, sides)
        rules = [Rule(along.at)] * (along.form in ("beyond", "over"))
        return Chart(
            title, Axis(name + f" ({unit})" * bool(unit)), Axis(measure, percent=True), (*rules, *_lines(x, means))
        )
    bands = np.concatenate([_places(part, variable.levels) for part in parts])
    axis = Axis(name, tuple(map(spelled, variable.levels)))
    return Chart(
        title, axis, Axis(measure, percent=True), _bars(_means(bands, len(variable.levels), weight, curves, sides))
    )


def _side(factor: Factor, cells: Cells) -> str:
    if factor.is_switch:
        return f"if {wording.condition(factor, cells)}"
    return f"with higher {wording.label(factor.variable, cells)}"


def _places(values: Array | Labels, levels: tuple[float | str, ...]) -> Array:
    positions, found = distinct(values)
    return np.array([levels.index(each) for each in found], dtype=int)[positions]


def _nest(title: str, candidate: Candidate, cells: Cells, shares: Mapping[str, Array]) -> Chart:
    """Close substitutes split their joint share more sharply than a plain logit has it."""
    own = cells.positions(*candidate.keys)
    used = cells.data.available[own[0]] & (cells.data.available[own].sum(axis=0) > 1)
    within = {name: each[own[0], used] / each[own][:, used].sum(axis=0) for name, each in shares.items()}
    x, means = _along(within[LOGIT], cells.data.weight[used], within, [(np.ones(used.sum(), bool), 1)])
    share = f"Share of {candidate.keys[0]} in the nest"
    return Chart(title, Axis(f"{share}, in your model", percent=True), Axis(share, percent=True), _lines(x, means))


def _spread(title: str, before: Step, step: Step) -> Chart:
    assert step.edit
    name, people = step.edit.parameter, np.linspace(0.05, 0.95, 19)
    values = step.stage.known[name] + abs(step.stage.known[f"{name}_sd"]) * ndtri(people)
    values = values if step.stage.model.parameters[name].distribution == "normal" else -np.exp(values[::-1])
    usual = before.stage.known[name]
    lines = _lines(people, {LOGIT: np.full(len(people), usual), ADVISED: values})
    return Chart(title, Axis("People, from lowest to highest", percent=True), Axis(name), lines)


Sides = list[tuple[Array, int]]  # masks, each with the sign of its mean


def _along(x: Array, weight: Array, curves: Mapping[str, Array], sides: Sides) -> tuple[Array, dict[str, Array]]:
    values = np.unique(x)
    count = int(np.clip(len(x) // (3 * SMALL), 3, _BANDS))
    edges = values if len(values) <= _BANDS else np.quantile(x, [*np.linspace(0, 1, count + 1)[1:-1], 0.97])
    bands = np.unique(np.searchsorted(np.unique(edges), x), return_inverse=True)[1]
    return np.bincount(bands, x) / np.bincount(bands), _means(bands, bands.max() + 1, weight, curves, sides)


def _means(bands: Array, size: int, weight: Array, curves: Mapping[str, Array], sides: Sides) -> dict[str, Array]:
    """A band with too few cases is left blank."""
    found = {name: np.zeros(size) for name in curves}
    for side, sign in sides:
        total = np.bincount(bands[side], weight[side], size)
        total = np.where((np.bincount(bands[side], minlength=size) >= SMALL) & (total > 0), total, np.nan)
        for name, curve in curves.items():
            found[name] += sign * np.bincount(bands[side], (weight * curve)[side], size) / total
    return found


def _lines(x: Array, means: Mapping[str, Array]) -> tuple[Mark, ...]:
    known = np.isfinite(means[LOGIT])
    return tuple(Line(floats(x[known]), floats(y[known]), name=name, colour=COLOURS[name]) for name, y in means.items())


def _bars(means: Mapping[str, Array]) -> tuple[Mark, ...]:
    width, known = 0.8 / len(means), np.flatnonzero(np.isfinite(means[LOGIT]))
    return tuple(
        Bars(dodged(known, n, len(means)), floats(y[known]), width, name=name, colour=COLOURS[name])
        for n, (name, y) in enumerate(means.items())
    )
