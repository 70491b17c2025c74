"""How utility runs with each attribute, with the bands of a model that knows its own uncertainty."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.analyses.variables import Variable, filled_by, is_flag, variables
from core.data.choices import ChoiceData
from core.models.contract import Learned
from core.results import Axis, Chart, Line, Progress, floats
from core.spec import Setup
from core.spec.scope import Scope

_STEPS, _SITUATIONS, _SEARCHED = 21, 60, 2000
_MOST_CHARTS, _MOST_LINES = 4, 6


def utility_curves(model: Learned, data: ChoiceData, setup: Setup, progress: Progress) -> Iterator[Chart]:
    if not model.has_posterior(data):
        return
    shown = common.largest(data, _MOST_LINES)
    groups: dict[str, list[Variable]] = {}
    for variable in variables(model, data, setup, shown):
        if len(variable.readers) == 1 and not is_flag(variable, data):
            groups.setdefault(_attribute(variable, data, setup), []).append(variable)
    for attribute, members in list(groups.items())[:_MOST_CHARTS]:
        label, unit = setup.label(attribute), members[0].unit
        progress.report(f"Utility against {label}")
        yield Chart(
            f"Utility against {label}, with 95% bands",
            Axis(label + f", {unit}" * bool(unit)),
            Axis("Utility, less its average"),
            tuple(line for variable in members if (line := _curve(model, data, variable))),
        )


def _attribute(variable: Variable, data: ChoiceData, setup: Setup) -> str:
    """The attribute that a column fills, or else the column."""
    filled = filled_by(setup, Scope(setup, data.columns), variable.column, data.alternatives[variable.readers[0]])
    return next(iter(filled), variable.column)


def _curve(model: Learned, data: ChoiceData, variable: Variable) -> Line | None:
    """Only its own utility reads the attribute, so an alternative's log-odds move exactly as that utility does."""
    j = variable.readers[0]
    offered = common.sampled(data, _SEARCHED, model.spec.model.options.seed)
    raised = variable.set_to(offered, variable.values(offered) * 1.1 + 0.1, nudge=True)
    # Only where it counts: the price of a season ticket is no part of the range of fares.
    offered = offered.take(np.flatnonzero(model.probabilities(raised)[j] != model.probabilities(offered)[j]))
    if not len(offered):
        return None
    least, most = np.nanquantile(variable.values(offered), (0.01, 0.99))
    grid = np.linspace(least, most, _STEPS)
    sample = common.sampled(offered, _SITUATIONS, model.spec.model.options.seed)
    odds = []
    for value in grid:
        draws = model.member_probabilities(variable.set_to(sample, np.full(len(sample), value)))
        own, rivals = np.log(np.maximum([draws[:, j], np.delete(draws, j, axis=1).sum(axis=1)], 1e-300))
        odds.append((own - rivals).mean(axis=1))
    curves = np.array(odds) - np.mean(odds, axis=0)
    middle, reach = curves.mean(axis=1), common.Z * curves.std(axis=1, ddof=1)
    ends = floats(middle - reach), floats(middle + reach)
    return Line(floats(grid), floats(middle), *ends, name=data.alternatives[j], colour=j)
