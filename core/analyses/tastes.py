"""Random coefficients: how they are spread over people, and where each person's lie."""

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.people import identified
from core.formula import Array
from core.models.contract import FittedModel
from core.models.utility.implied import by_person, implied_estimates, population, random_coefficients
from core.models.utility.variational.fitted import BayesianModel
from core.models.utility.variational.people import MOST_DRAWS, POINTS, personal_posteriors
from core.results import Axis, Bars, Chart, Column, Finding, Line, Progress, Rule, Table, floats
from core.results.table import significant
from core.results.words import count
from core.study.study import Study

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
        negative, law = float((sample < 0).mean()), coefficients[parameter].distribution.replace("_", " ")
        rows.append((parameter, law, mean, median, low, high, negative, float((sample > 0).mean())))
        charts.append(histogram(f"{parameter} is {_signs(negative)}", parameter, sample, mean))
        sentences.append(f"The median of {parameter} is {significant(median)}, and it is {_signs(negative)}.")
    columns = (
        common.PARAMETER,
        Column("distribution", "Distribution", "text", "The shape that the model assumes."),
        Column("mean", "Mean", tip="The coefficient's average over people."),
        Column("median", "Median", tip="Half of people lie below it."),
        Column("p5", "5%", tip="One person in twenty lies below it."),
        Column("p95", "95%", tip="One person in twenty lies above it."),
        Column("negative", "Negative", "percent", "The share of people for whom more of it lowers utility."),
        Column("positive", "Positive", "percent", "The share of people for whom more of it raises utility."),
    )
    method = (
        f"Coefficients as they enter utility, for {count(len(sample), 'simulated person', 'simulated people')} with "
        "traits drawn from the data. Charts leave out the outer 1% on each side."
    )
    method += " The population's parameters are at their posterior mean." * isinstance(model, BayesianModel)
    table = Table("tastes", "Random coefficients", columns, tuple(rows))
    return Finding("Taste variation", "\n".join(sentences[:8]), (table, *charts), method)


def _signs(negative: float) -> str:
    sign, share = ("negative", negative) if negative > 0.5 else ("positive", 1 - negative)
    return f"{sign} for {'everyone' if share == 1 else 'nearly everyone' if share > 0.99 else f'{share:.0%} of people'}"


def histogram(title: str, parameter: str, sample: Array, mean: float) -> Chart:
    counts, edges = np.histogram(sample, _BINS, tuple(np.quantile(sample, (0.01, 0.99))))
    bars = Bars(floats((edges[1:] + edges[:-1]) / 2), floats(counts / len(sample)), 0.92 * float(edges[1] - edges[0]))
    top, middles = 1.05 * float(counts.max()) / len(sample), {"Median": float(np.median(sample)), "Mean": mean}
    lines = [
        Line((at, at), (0, top), name=f"{name} {significant(at)}", colour=colour)
        for colour, (name, at) in enumerate(middles.items(), 1)
    ]
    zero = [Rule(0)] * bool(edges[0] < 0 < edges[-1])
    return Chart(title, Axis(parameter), Axis("Share of people", percent=True), (bars, *zero, *lines))


def _people(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model, data = common.utility_model(study, name), study.choices()
    progress.report("Working out each person's coefficients")
    if isinstance(model, BayesianModel):
        return _bayesian_people(study, model, progress)
    blocks, found = zip(*by_person(model, data, progress), strict=True)
    means = {parameter: np.concatenate([each[parameter] for each in found]) for parameter in found[0]}
    keys, ids = identified(study, blocks)
    tip = "This person's expected coefficient, given the choices that they made."
    columns = (*keys, *(Column(parameter, parameter, tip=tip) for parameter in means))
    table = Table(
        "people", "Each person's coefficients", columns, tuple(zip(*ids, *map(floats, means.values()), strict=True))
    )
    method = f"Conditional means over the fit's {model.fit.draws:,} draws."
    return _each_person(means, table, method)


def _bayesian_people(study: Study, model: BayesianModel, progress: Progress) -> Finding:
    blocks, found = zip(*personal_posteriors(model, study.choices(), progress), strict=True)
    posteriors = {parameter: np.hstack([each[parameter] for each in found]) for parameter in found[0]}
    columns, cells = identified(study, blocks)
    for name in posteriors:
        tip = f"end of the 95% credible interval of this person's {name}."
        columns += [
            Column(name, name, tip="This person's posterior mean, given the choices that they made."),
            Column(f"{name} (low)", f"{name} from", tip=f"The lower {tip}"),
            Column(f"{name} (high)", f"{name} to", tip=f"The upper {tip}"),
        ]
    rows = tuple(zip(*cells, *map(floats, np.vstack(list(posteriors.values()))), strict=True))
    table = Table("people", "Each person's coefficients, with 95% credible intervals", tuple(columns), rows)
    draws = min(model.fit.draws, MOST_DRAWS)
    method = f"Over {POINTS} draws of the population's parameters, with {draws:,} draws of tastes at each."
    return _each_person({name: posterior[0] for name, posterior in posteriors.items()}, table, method)


def _each_person(means: dict[str, Array], table: Table, method: str) -> Finding:
    charts = [histogram(f"Each person's expected {p}", p, mean, float(mean.mean())) for p, mean in means.items()]
    summary = (
        "Each person's choices say something about where they lie in the population. These expected values are "
        "less spread out than true tastes, the more so the fewer choices a person made."
    )
    return Finding("Each person", summary, (*charts, table), f"{method} Predictions never use them.")


def _obstacle(model: FittedModel) -> str:
    varies = model.fit.draws and model.spec.model.random
    return common.unconverged(model) if varies else "No coefficient varies at random between people."


TASTES = Analysis("tastes", "Taste variation", "How much do people differ?", common.NoOptions, _tastes, _obstacle)
PEOPLE = Analysis("people", "Each person", "What are each person's tastes?", common.NoOptions, _people, _obstacle)
