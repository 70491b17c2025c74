"""One input's SHAP value against the input itself, a dot for each choice."""

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain import focus
from core.analyses.explain.shap.planning import BackgroundSize, Precision, Request, Rows, Scale
from core.analyses.explain.shap.values import Attribution, of_sample
from core.formula import Array
from core.models.utility.kernels.coalitions import load_coalitions
from core.results import Axis, Chart, Column, Dots, Finding, Progress, Rule, Table, floats
from core.spec.base import Frozen
from core.study.study import Study

_BANDS = 10
_TELLING = 0.3  # a correlation with the dots' scatter that is worth a colour


class Options(Frozen):
    variable: str = Field("", title="Input", description="The input whose contribution is drawn.")
    alternative: focus.Alternative = ""
    scale: Scale = "probability"
    rows: Rows = 0
    background: BackgroundSize = 0
    precision: Precision = "automatic"


def _menu(study: Study, name: str) -> dict[str, str]:
    return {each.key: each.label for each in focus.inputs_of(study, name)}


def _dependence(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    inputs, data = focus.inputs_of(study, name), study.choices()
    number, shown = inputs.number(options.variable), focus.explained(data)
    readers = [j for j in inputs[number].readers if j in shown]
    j = focus.position(data, options.alternative, shown if options.alternative else readers or shown)

    def write_up(found: Attribution) -> Finding:
        return _finding(found, number, j)

    request = Request(options.rows, options.background, options.scale, options.precision)
    return write_up(of_sample(study.choice_model(name), inputs, request, progress, write_up))


def _finding(found: Attribution, number: int, j: int) -> Finding:
    source, rows, own = found.inputs[number], found.rows, found.inputs.values(found.rows)
    alternative = rows.alternatives[j]
    used = rows.available[j] & source.situations(rows) & ~np.isnan(source.values(rows))
    if not used.any():
        summary = f"None of the choices explained has both {source.label} and {alternative}. Explain more choices."
        return Finding("SHAP dependence", summary, method=found.method())
    x, y, weight = own[number, used], found.values[used, j, number], rows.weight[used] + 1e-300
    levels = np.unique(x)
    if not source.categorical and len(levels) > _BANDS:
        levels = np.unique(np.quantile(x, np.arange(_BANDS) / _BANDS, method="inverted_cdf"))
    band = np.searchsorted(levels, x, side="right") - 1
    means = np.bincount(band, y * weight) / np.bincount(band, weight)
    names = [
        " to ".join(dict.fromkeys(source.words(end(x[band == each])) for end in (np.min, np.max)))
        for each in range(len(levels))
    ]

    partner = _partner(found, own[:, used], number, band, y - means[band])
    shades, key = ((), "") if partner is None else (floats(own[partner, used]), found.inputs[partner].label)
    numbers, title = tuple((rows.first_rows[used] + 1).tolist()), f"What {source.label} contributes to {alternative}"
    axis = Axis(f"SHAP value on the {found.scale} of {alternative}", percent=found.on_probability)
    if source.categorical:
        dots = Dots(floats(y), floats(band), shades, key, rows=numbers, swarm=True)
        chart = Chart(title, axis, Axis(source.label, tuple(names)), (Rule(0.0), dots), alternative=alternative)
    else:
        across = Axis(source.label + f", {source.unit}" * bool(source.unit))
        dots = Dots(floats(x), floats(y), shades, key, rows=numbers)
        chart = Chart(title, across, axis, (Rule(0.0, False), dots), alternative=alternative)

    columns = (
        Column("band", source.label, "text"),
        Column("choices", "Choices", "count"),
        Column("mean", "Mean SHAP value", tip="How far the input moves the prediction from the base, on average."),
    )
    table = Table("bands", title, columns, tuple(zip(names, np.bincount(band).tolist(), floats(means), strict=True)))
    best, worst = (
        f"{'adds' if means[each] >= 0 else 'takes away'} {found.amount(abs(means[each]))} where it is {names[each]}"
        for each in (means.argmax(), means.argmin())
    )
    summary = f"For the {found.scale} of {alternative}, {source.label} on average {best}"
    summary += f", and {worst}." if means.argmax() != means.argmin() else "."
    summary += f" The scatter at any one value goes with {key}, which colours the dots." * bool(key)
    return Finding("SHAP dependence", summary, (chart, table), found.method())


def _partner(found: Attribution, own: Array, number: int, band: Array, scatter: Array) -> int | None:
    """The input that best accounts for the scatter within bands, as an interaction would."""
    if len(scatter) < 5 * (band.max() + 1) or scatter.std() < 1e-9:
        return None

    def within(values: Array) -> Array:
        return values - (np.bincount(band, values) / np.bincount(band))[band]

    def link(values: Array) -> float:
        centred = within(values)
        return np.abs(np.bincount(band, centred * scatter)).sum() / np.linalg.norm(centred) / np.linalg.norm(scatter)

    with np.errstate(all="ignore"):
        links = [0 if each.labels or i == number else link(own[i]) for i, each in enumerate(found.inputs)]
    best = int(np.nan_to_num(links).argmax())
    return best if links[best] > _TELLING else None


SHAP_DEPENDENCE = Analysis(
    "shap_dependence",
    "SHAP dependence",
    "What does an input contribute at each of its values?",
    Options,
    _dependence,
    common.unconverged,
    {"variable": _menu, "alternative": lambda *whose: focus.alternatives_menu(*whose) | {"": "The input's own"}},
    load=load_coalitions,
)
