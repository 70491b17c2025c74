"""The distribution of individual elasticities: how differently people respond to a 1% rise."""

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain.curves import sweeps
from core.analyses.explain.probe import MENUS, Probe, Rows
from core.analyses.groups import picked, quantiles
from core.analyses.response.elasticities import individual, without_slopes
from core.analyses.response.sensitivity import offered_amounts
from core.analyses.variables import Variable
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Axis, Bars, Cell, Chart, Column, Finding, InputError, Progress, Rule, Table, floats
from core.study.study import Study

_BARS = 40
_PERCENTILES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
_COLUMNS = (
    Column("input", "Input", "text", "The column that rises by 1%."),
    common.ALTERNATIVE,
    Column("aggregate", "Aggregate", tip="The elasticity of the share: each choice counts by its probability."),
    *(
        Column(f"p{100 * share:.0f}", f"{share:.0%}", tip=f"{share:.0%} of the choices have a lower elasticity.")
        for share in _PERCENTILES
    ),
    Column("positive", "Positive", "percent", "The choices in which a rise makes the alternative more likely."),
)


class Options(sweeps.InputOptions):
    rows: Rows = 0


def _distribution(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    probe, offered = Probe(study, name), offered_amounts(study, name)
    chosen, among = picked(options.input, offered, "amount in the model"), probe.in_use()

    def work(size: int) -> Finding:
        data = probe.data.take(probe.sample(among, size))
        usual, rows = probe.model.probabilities(data), list[tuple[Cell, ...]]()
        for number, variable in enumerate(offered.values()):
            progress.report(f"Changing {variable.label}", number / len(offered))
            found = individual(probe.model, variable, data, usual)
            swings = np.abs(data.shares(np.nan_to_num(found) * usual))
            j = probe.alternative(options.alternative * (variable is chosen), probe.number(variable.key), swings)
            has = np.isfinite(found[j]) & variable.situations(data)
            if has.any():
                values, weight = found[j, has], data.weight[has]
                aggregate = values * usual[j, has] @ weight / (usual[j] @ data.weight)
                figures = (aggregate, *quantiles(values, weight, _PERCENTILES), weight @ (values > 1e-6) / weight.sum())
                rows.append((variable.label, data.alternatives[j], *floats(figures)))
            if variable is chosen:
                if not has.any():
                    cause = f"None of these {size:,} situations has both {data.alternatives[j]} and {chosen.label}."
                    raise InputError.of(cause, "Choose another input, or use more choices.")
                chart = _histogram(data, chosen, j, values, weight, aggregate)
                summary = _summary(chosen.label, data.alternatives[j], floats(figures))
        method = (
            f"Weighted, over {probe.rows_used(size, len(among))}; each row of the table is of those that have its "
            "input and its alternative. The chart leaves off the outer 1% at each end."
        )
        table = Table("individual_elasticities", "Percentiles of individual elasticities", _COLUMNS, tuple(rows))
        return Finding("Individual elasticities", summary, (chart, table), method)

    return probe.refined(len(offered) + 1, len(among), options.rows, progress, work)


def _histogram(data: ChoiceData, variable: Variable, j: int, values: Array, weight: Array, aggregate: float) -> Chart:
    low, high = quantiles(values, weight, np.array([0.01, 0.99]))
    shares, edges = np.histogram(values, _BARS, (low, max(high, low + 1e-3)), weights=weight / weight.sum())
    bars = Bars(floats((edges[1:] + edges[:-1]) / 2), floats(shares), float(edges[1] - edges[0]), colour=j)
    return Chart(
        f"Elasticity of {data.alternatives[j]} in {variable.label}",
        Axis("% change in the probability for a 1% rise"),
        Axis("Share of choices", percent=True),
        (bars, Rule(float(aggregate), label="aggregate")),
    )


def _summary(label: str, alternative: str, figures: tuple[float, ...]) -> str:
    aggregate, low, _, median, _, high, positive = figures
    return (
        f"A 1% rise in {label} changes the probability of {alternative} by {median:+z.2f}% in the median choice, "
        f"and by {low:+z.2f}% to {high:+z.2f}% in 9 out of 10. "
        f"It rises in {f'{positive:.1%}' if positive else 'none'} of them.\n"
        f"The share as a whole changes by {aggregate:+z.2f}%, since those who are likely to choose it count for more."
    )


INDIVIDUAL = Analysis(
    "individual_elasticities",
    "Individual elasticities",
    "How much do people differ in their response?",
    Options,
    _distribution,
    without_slopes,
    {**MENUS, "input": lambda study, name: {key: each.label for key, each in offered_amounts(study, name).items()}},
)
