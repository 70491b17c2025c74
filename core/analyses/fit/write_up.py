"""The parts of a fit's write-up that do not depend on how it was estimated."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from core.analyses import common
from core.analyses.fit import goodness
from core.analyses.fit.meanings import Meaning
from core.analyses.uncertainty.sampling import sample_for
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates, Fit
from core.formula import Array
from core.models.contract import FittedModel
from core.results import Axis, Chart, Column, Points, Progress, Rule, Table, floats
from core.results.words import tally
from core.spec import Setup
from core.spec.terms.wording import said
from core.study.predicting import predicted

UNCONVERGED = "The fit did not converge. These values are only where the search stopped: do not report them."
NO_ERROR = "A parameter that is fixed, or on a bound, has no error."
TERM = Column("term", "Term", "text", "What the parameter weighs, and for which alternatives.")
_CLASSICAL = Column("std_err", "Classical s.e.", tip="The estimate's uncertainty if the model is exactly right.")
_MOST_PLOTTED = 40


def robust_intervals(shown: Estimates) -> dict[str, tuple[float, float]]:
    return dict(
        zip(shown.names, map(_interval, shown.names, floats(shown.values), floats(shown.errors())), strict=True)
    )


def _interval(name: str, value: float, error: float) -> tuple[float, float]:
    """That of a skewed coefficient's spread is taken in logs, and so stays above 0."""
    reach = common.Z * error
    if name.endswith("(s.d.)") and reach < 50 * value:
        return value * math.exp(-reach / value), value * math.exp(reach / value)
    return value - reach, value + reach


def parameter_table(
    shown: Estimates, terms: Sequence[str], t: Array, notes: Sequence[str], term: Column = TERM
) -> Table:
    """Of a likelihood's maximum. `terms` and `t` have an entry for each parameter."""
    numbers = shown.values, shown.errors(), shown.errors(robust=False), t, np.array([*map(common.p_value, t)])
    cells = zip(shown.names, terms, *map(floats, numbers), strict=True)
    rows = tuple((*row, *ends) for row, ends in zip(cells, robust_intervals(shown).values(), strict=True))
    columns = common.PARAMETER, term, common.ESTIMATE, common.ROBUST, _CLASSICAL, common.T, common.P
    note = " ".join(["t, p and the interval use the robust error.", *notes])
    return Table("parameters", "Parameters", (*columns, common.LOW, common.HIGH), rows, note)


def labels(names: Sequence[str], meant: Mapping[str, Meaning]) -> list[str]:
    """Each parameter's meaning, or its name where that would not tell it apart."""
    texts = [meant[name].text for name in names]
    return [text if text and texts.count(text) == 1 else name for name, text in zip(names, texts, strict=True)]


def coefficient_plot(
    shown: Estimates,
    roles: dict[str, str],
    meant: dict[str, Meaning],
    intervals: Mapping[str, tuple[float, float]],
    called: str = "intervals",
) -> Chart | None:
    errors = shown.errors()
    kept = [i for i, name in enumerate(shown.names) if errors[i] > 0 and roles[name] not in ("lambda", "error")]
    kept = [i for i in kept if not meant[shown.names[i]].is_constant] or kept  # constants would dwarf the rest
    title = f"Coefficients, with 95% {called}"
    if len(kept) > _MOST_PLOTTED:
        kept = sorted(sorted(kept, key=lambda i: -abs(shown.values[i] / errors[i]))[:_MOST_PLOTTED])
        title = f"The {_MOST_PLOTTED} clearest coefficients, with 95% {called}"
    low, high = np.reshape([intervals[shown.names[i]] for i in kept], (-1, 2)).T
    points = Points(floats(shown.values[kept]), floats(range(len(kept))), floats(low), floats(high))
    names = tuple(labels([shown.names[i] for i in kept], meant))
    return Chart(title, Axis("Estimate"), Axis(categories=names), (Rule(0), points)) if kept else None


def predicted_shares(model: FittedModel, data: ChoiceData, progress: Progress) -> tuple[tuple[Chart, Table], str]:
    """Beside the observed ones, and the sentence that says how they were found."""
    size = common.affordable(model, data, 1, 1e8, 2000)
    sample = sample_for(data, (), size, model.spec.model.options.seed).of(data)
    parts = goodness.shares(data, sample.shares(predicted(model, sample, progress)))
    return parts, f"Predicted shares are over {common.rows_used(sample, data)}."


def sample_sentences(fit: Fit, setup: Setup) -> Iterator[str]:
    if weight := setup.data.weight:
        kind = "counts" if setup.data.weight_kind == "count" else "a survey weight"
        yield f"Weighted by {said(weight, setup)}, as {kind}."
    yield from left_out(fit.left_out, setup)


def left_out(numbers: Mapping[str, int], setup: Setup) -> Iterator[str]:
    """A reason that ends in one of the user's formulas has it in words."""
    keep = setup.data.keep or ""
    words = {f"situations where {text}": f"situations where {said(text, setup)}" for text in setup.data.leave_out}
    words[f"rows that fail the filter {keep}"] = f"rows that fail the filter “{said(keep, setup)}”"
    if numbers:  # one at a time, since two columns may share a label
        yield f"Left out: {'; '.join(tally({words.get(why, why): number}) for why, number in numbers.items())}."
