"""Random coefficients: how they are spread over people."""

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.formula import Array
from core.models.contract import Bayesian, FittedModel
from core.models.utility.implied import implied_estimates, population, random_coefficients
from core.results import Axis, Bars, Chart, Column, Finding, Line, Progress, Rule, Table, floats
from core.results.numbers import significant
from core.results.words import count
from core.study.study import Study

SPREAD = (
    Column("median", "Median", tip="Half of people lie below it."),
    Column("p5", "5%", tip="One person in twenty lies below it."),
    Column("p95", "95%", tip="One person in twenty lies above it."),
)
_BINS = 40


def _tastes(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model, data = common.utility_model(study, name), study.choices()
    coefficients, samples = random_coefficients(model), population(model, data)
    implied = implied_estimates(model, data)[0]
    means = dict(zip(implied.names, floats(implied.values), strict=True))
    rows, charts, sentences = [], [], []
    for parameter, sample in samples.items():
        mean = means.get(f"{parameter} (mean)", float(sample.mean()))
        low, median, high = floats(np.quantile(sample, (0.05, 0.5, 0.95)))
        mean = mean * (abs(mean) > 1e-9 * (high - low))  # what is fixed at 0 comes out as 1e-17
        negative, law = float((sample < 0).mean()), coefficients[parameter].distribution.replace("_", " ")
        rows.append((parameter, law, mean, median, low, high, negative, float((sample > 0).mean())))
        charts.append(histogram(f"{parameter} is {_signs(negative)}", parameter, sample, mean))
        sentences.append(f"The median of {parameter} is {significant(median)}, and it is {_signs(negative)}.")
    columns = (
        common.PARAMETER,
        Column("distribution", "Distribution", "text", "The shape that the model assumes."),
        Column("mean", "Mean", tip="The coefficient's average over people."),
        *SPREAD,
        Column("negative", "Negative", "percent", "The share of people for whom more of it lowers utility."),
        Column("positive", "Positive", "percent", "The share of people for whom more of it raises utility."),
    )
    method = (
        f"Coefficients as they enter utility, for {count(len(sample), 'simulated person', 'simulated people')} with "
        "traits drawn from the data. Charts leave out the outer 1% on each side."
    )
    method += " The population's parameters are at their posterior mean." * isinstance(model, Bayesian)
    table = Table("tastes", "Random coefficients", columns, tuple(rows))
    return Finding("Taste variation", "\n".join(sentences[:8]), (table, *charts), method)


def _signs(negative: float) -> str:
    sign, share = ("negative", negative) if negative > 0.5 else ("positive", 1 - negative)
    return f"{sign} for {'everyone' if share == 1 else 'nearly everyone' if share > 0.99 else f'{share:.0%} of people'}"


def histogram(title: str, parameter: str, sample: Array, mean: float) -> Chart:
    """The mean is NaN where there is none."""
    counts, edges = np.histogram(sample, _BINS, tuple(np.quantile(sample, (0.01, 0.99))))
    bars = Bars(floats((edges[1:] + edges[:-1]) / 2), floats(counts / len(sample)), 0.92 * float(edges[1] - edges[0]))
    top, middles = 1.05 * float(counts.max()) / len(sample), {"Median": float(np.median(sample)), "Mean": mean}
    lines = [
        Line((at, at), (0, top), name=f"{name} {significant(at)}", colour=colour)
        for colour, (name, at) in enumerate(middles.items(), 1)
        if not np.isnan(at)
    ]
    zero = [Rule(0)] * bool(edges[0] < 0 < edges[-1])
    return Chart(title, Axis(parameter), Axis("Share of people", percent=True), (bars, *zero, *lines))


def unvarying(model: FittedModel) -> str:
    varies = model.fit.draws and model.spec.model.random
    return common.unconverged(model) if varies else "No coefficient varies at random between people."


TASTES = Analysis("tastes", "Taste variation", "How much do people differ?", common.NoOptions, _tastes, unvarying)
