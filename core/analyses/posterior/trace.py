"""The ELBO at each step of a variational fit."""

import math

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.posterior import words
from core.results import Axis, Chart, Column, Finding, Line, Points, Progress, Table, floats
from core.results.words import count
from core.study.study import Study

_MOST_NAMED = 20  # steps on the axis
_COLUMNS = (
    Column("step", "Step", "count", "Step 0 is the first guess, a bell curve around the posterior's peak."),
    Column("elbo", "ELBO", tip=words.ELBO_TIP),
    Column("gain", "Gain", tip="How much this step raised the ELBO."),
)


def _trace(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model = words.bayesian_model(study, name)
    trace = model.inference.trace
    steps, gained = range(len(trace)), floats(value - trace[0] for value in trace)
    summary = f"The ELBO {'settled' if model.fit.converged else 'had not settled'} at {trace[-1]:,.2f} "
    summary += f"after {count(len(trace) - 1, 'step')}, {gained[-1]:,.3f} above the first guess."
    if model.fit.converged and gained[-1] < 0.1:
        summary += " So small a gain means that the posterior is close to a bell curve."
    axis = Axis("Step", categories=tuple(map(str, steps)) * (len(trace) <= _MOST_NAMED))
    marks = Line(floats(steps), gained), Points(floats(steps), gained)
    chart = Chart("ELBO trace", axis, Axis("ELBO, above the first guess"), marks)
    rows = tuple((step, trace[step], trace[step] - trace[step - 1] if step else math.nan) for step in steps)
    method = (
        f"The ELBO is the expected log of likelihood × prior, plus the entropy, over {model.inference.draws:,} fixed "
        "draws. Natural-gradient steps raise it until the next would move the posterior by under 0.05 s.d."
    )
    return Finding("ELBO", summary, (chart, Table("elbo", "Steps", _COLUMNS, rows)), method)


ELBO = Analysis("elbo", "ELBO", "Did the fit settle?", common.NoOptions, _trace, words.not_bayesian)
