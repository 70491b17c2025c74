"""Each parameter's posterior beside its prior, and how the parameters go together."""

import math

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.posterior import words
from core.formula import names
from core.models.utility.variational.fitted import BayesianModel
from core.models.utility.variational.priors import Prior
from core.models.utility.variational.review import TELLING_SHARE, prior_shares
from core.results import Axis, Cells, Chart, Column, Finding, InputError, Line, Progress, Rule, Table, floats
from core.results.numbers import significant
from core.results.words import choose_from, listing
from core.spec.base import Frozen
from core.study.study import Study

_MOST_CHARTS, _MOST_CORRELATED, _BINS = 12, 20, 120
_COLUMNS = (
    common.PARAMETER,
    Column("prior_mean", "Prior mean", tip="The centre of what was believed before the data was seen."),
    Column("prior_sd", "Prior s.d.", tip="How unsure that belief was: the larger, the less it counts."),
    Column("prior", "Prior", "text", "Whether it is the weakly informative default, and where it is cut off."),
    words.MEAN,
    words.SD,
    Column("from_prior", "From the prior", "percent", "The share of what is now known that came from the prior."),
)


class Options(Frozen):
    parameter: str = Field("", title="Parameter", description="Whose posterior is drawn.")


def _menu(study: Study, name: str) -> dict[str, str]:
    offered = words.bayesian_model(study, name).intervals
    return {"": "All" if len(offered) <= _MOST_CHARTS else f"The first {_MOST_CHARTS}"} | {p: p for p in offered}


def _posterior(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model = words.bayesian_model(study, name)
    offered, priors = list(model.intervals), _own_priors(model)
    if options.parameter and options.parameter not in offered:
        remedy = choose_from(options.parameter, offered)
        raise InputError.of(f"{options.parameter} is not a parameter with a posterior.", remedy)
    drawn = [options.parameter] if options.parameter else offered[:_MOST_CHARTS]
    charts = [_chart(model, each, priors.get(each), beside=bool(at % 2)) for at, each in enumerate(drawn)]
    shares = model.structure().named(prior_shares(model.estimates, model.inference.priors))
    summary = "The data outweighs the prior for every parameter."
    if led := [each for each in priors if shares[each] > TELLING_SHARE]:
        summary = f"The prior supplies over a fifth of what is known about {listing(led)}."
    summary += " Each curve shows where a parameter may lie, and its shaded part is the 95% credible interval."
    method = "Curves are smoothed from draws of the fitted posterior. A lognormal's parameters are of its logarithm."
    return Finding("Posterior", summary, (*charts, _table(model, priors, shares), *_correlations(model)), method)


def _own_priors(model: BayesianModel) -> dict[str, Prior]:
    """Of the reported parameters that are estimated directly, as a correlated coefficient's spread is not."""
    reported = model.structure().reported
    return {name: model.inference.priors[name] for name, (_, formula) in reported.items() if names(formula) == {name}}


def _chart(model: BayesianModel, name: str, prior: Prior | None, beside: bool) -> Chart:
    from scipy.ndimage import gaussian_filter1d

    sample, (low, high) = model.sample_of(model.structure().reported[name][1]), model.intervals[name]
    counts, edges = np.histogram(sample, _BINS, density=True)
    x = np.linspace(edges[0], edges[-1], _BINS)
    y = gaussian_filter1d(counts, 0.2 * sample.std() / (edges[1] - edges[0]))
    inside = np.linspace(low, high, _BINS)
    under = floats(np.interp(inside, x, y))
    marks: list[Line | Rule] = [Rule(0)] * bool(x[0] < 0 < x[-1])
    if prior:
        marks.append(Line(floats(x), floats(prior.distribution().pdf(x)), name="Prior", colour="muted"))
    marks += [Line(floats(inside), under, (0.0,) * _BINS, under), Line(floats(x), floats(y), name="Posterior")]
    title = f"{name}: {significant(low)} to {significant(high)}"
    return Chart(title, Axis(name), Axis("Density", hidden=True, covers=(0,)), tuple(marks), beside)


def _table(model: BayesianModel, priors: dict[str, Prior], shares: dict[str, float]) -> Table:
    reported, rows = model.reported, []
    for name, mean, sd in zip(reported.names, floats(reported.values), floats(reported.errors()), strict=True):
        if prior := priors.get(name):
            kind = ", ".join(filter(None, ["Default" if prior.is_default else "Given", prior.range_text]))
            rows.append((name, prior.mean, prior.sd, kind, mean, sd, shares[name]))
        elif name in model.intervals:
            rows.append((name, math.nan, math.nan, "From the covariance's factor", mean, sd, math.nan))
    return Table(
        "priors", "Priors and posteriors", _COLUMNS, tuple(rows), "Priors are normal, in each parameter's units."
    )


def _correlations(model: BayesianModel) -> list[Chart]:
    reported = model.reported
    kept = np.flatnonzero(reported.errors() > 0)
    errors = reported.errors()[kept]
    correlation = reported.robust_covariance[np.ix_(kept, kept)] / np.outer(errors, errors)
    strongest = np.abs(correlation - np.eye(len(kept))).max(axis=0)
    shown = np.sort(np.argsort(-strongest, kind="stable")[:_MOST_CORRELATED])
    axis = Axis(categories=tuple(reported.names[kept[at]] for at in shown))
    title = "Posterior correlations" + f" of the {len(shown)} most entangled parameters" * (len(shown) < len(kept))
    cells = Cells(tuple(map(floats, correlation[np.ix_(shown, shown)])), covers=(-1, 1))
    return [Chart(title, axis, axis, (cells,))] * (len(kept) > 1)


POSTERIOR = Analysis(
    "posterior",
    "Posterior",
    "What did the data add to the priors?",
    Options,
    _posterior,
    words.no_posterior,
    {"parameter": _menu},
)
