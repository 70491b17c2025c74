"""Coefficients that vary between people: ranked by a score test, and confirmed by a simulated likelihood."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from core.analyses.advisor.edits import Edit
from core.analyses.advisor.stage import Stage
from core.analyses.advisor.step import Step
from core.data.keys import first_in_group
from core.formula import ONE, names
from core.results import Progress
from core.spec.terms.tastes import distributed

LEVEL = 0.003  # the chance of proposing any where tastes do not vary
_PROMISING = 2.0  # standard errors of the score, below which no fit is spent
_MOST_FITS = 4
_SPREAD = 0.5  # to start from, as a share of the coefficient


def varied(here: Step, barred: frozenset[str], progress: Progress) -> Iterator[Step]:
    """Each on top of the one before. It is lazy, since every step is a simulated fit."""
    data, person = here.stage.data, here.stage.data.person
    if person is not None and not data.counts and (data.weight != data.weight[first_in_group(person)][person]).any():
        return  # such a model has one weight for each person
    scores = _scores(here, barred)
    for number, name in enumerate(sorted(scores, key=lambda each: -scores[each])[:_MOST_FITS]):
        if scores[name] > _PROMISING:
            progress.report("Trying coefficients that vary between people", 0.85 + 0.1 * number / _MOST_FITS)
            after = _random(here, name, progress)
            if after.stage.converged and after.p * len(scores) < LEVEL and here.allows(after):
                here = after
                yield here


def _scores(here: Step, barred: frozenset[str]) -> dict[str, float]:
    """A coefficient that varies makes each person's score for it more spread out than the model expects."""
    stage, data = here.stage, here.stage.data
    is_panel = data.person is not None and data.person.max() + 1 < len(data)
    person = np.arange(len(data)) if data.person is None else data.person
    eligible = [name for name in _plain_coefficients(here, barred, is_panel) if name in stage.structure.names]
    slopes, found = stage.slopes(), {}
    for name in eligible:
        slope = slopes[stage.structure.names.index(name)]
        expected = np.bincount(person, (slope**2 * stage.probabilities).sum(axis=0))
        excess = np.bincount(person, slope[data.chosen, np.arange(len(data))]) ** 2 - expected
        excess *= data.fit_weight[first_in_group(person)]
        found[name] = float(excess.sum() / (np.linalg.norm(excess) or 1)) + _PROMISING / 2 * (not is_panel)
    return found


def _plain_coefficients(here: Step, barred: frozenset[str], is_panel: bool) -> Iterator[str]:
    """Of attributes by themselves; and constants, which only repeated choices can tell from chance."""
    grid, cells = here.editor.grid, here.features.cells
    for term in grid.terms:
        for key, cell in term.cells.items() if term.shape.parts == ("",) and not term.shape.money else ():
            settings = grid.model.parameters[name := cell.coefficients[0]]
            if grid.columns[key] and not (settings.distribution or settings.by_class or settings.shift):
                read = names(cells.meaning(cell.variable, key))
                is_constant = is_panel and cell.variable == ONE and not cell.interactions
                is_attribute = any(map(here.watch.is_watched, read)) and read.isdisjoint(barred)
                yield from [name] * (is_constant or (is_attribute and not settings.selected))


def _random(here: Step, name: str, progress: Progress) -> Step:
    """A coefficient below zero stays so for everyone, unless it is a constant."""
    stage, value = here.stage, here.stage.known[name]
    is_constant = any(term.is_constant and name in term.coefficients for term in here.editor.grid.terms)
    if value < 0 and not is_constant:
        model, location, spread = distributed(stage.model, name, "negative_lognormal"), np.log(-value), _SPREAD
    else:
        model, location = distributed(stage.model, name, "normal"), value
        spread = 1.0 if is_constant else _SPREAD * value
    model = model.with_parameter(name, selected=True)
    after = stage.then(model, progress, {name: location, f"{name}_sd": spread})
    edit = Edit("random", model, name)
    p = _chance(stage, after, f"{name}_sd", {**stage.known, name: location}, progress)
    return replace(here, stage=after, candidate=None, edit=edit, p=p, start=here.start or here)


def _chance(before: Stage, after: Stage, spread: str, without: dict[str, float], progress: Progress) -> float:
    """A likelihood ratio test on the edge of the spread's range, scaled down for weights and clusters."""
    gain = after.log_likelihood - before.log_likelihood
    if (least := _beyond(gain)) >= LEVEL:  # what follows could only raise it
        return least
    likelihood, at = after.likelihood(after.data, progress), after.structure.names.index(spread)
    if before.structure.draws:  # one more random coefficient gives the others new draws
        gain = min(gain, after.log_likelihood - likelihood(after.structure.start({**without, spread: 0.0})).value)
    plain = likelihood(after.reached.values, informed=True).information
    assert plain is not None
    inflation = max(likelihood.score_spread(after.reached.values)[at, at] / (plain[at, at] or 1), 1)
    return _beyond(gain / inflation)


def _beyond(gain: float) -> float:
    return float(ndtr(-np.sqrt(2 * max(gain, 0))))
