"""What the data holds, in totals and averages. Extremes are left out, since each is one person's answer."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.fit.write_up import left_out
from core.analyses.groups import SMALL, quantiles
from core.analyses.reporting.privacy import file_name
from core.analyses.variables import Variable, variables
from core.data.choices import ChoiceData
from core.results import Axis, Bars, Cell, Chart, Column, Finding, Progress, Table, floats
from core.results.words import count
from core.spec.terms.wording import said
from core.study.routes import route_data
from core.study.study import Study

_ALTERNATIVES = (
    common.ALTERNATIVE,
    common.AVAILABLE,
    Column("chosen", "Times chosen", "count"),
    Column("share", "Share", "percent", "Its weighted share of the choices."),
)
_AMOUNTS = (
    Column("variable", "Variable", "text"),
    Column("mean", "Mean"),
    Column("sd", "S.d.", tip="The standard deviation: how far values typically lie from the mean."),
    Column("p5", "5%", tip="One value in twenty lies below it."),
    Column("median", "Median", tip="Half of the values lie below it."),
    Column("p95", "95%", tip="One value in twenty lies above it."),
)


def _sample(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    if study.setup.network:
        return _of_routes(study)
    data, shown = study.choices(), common.largest(study.choices(), 30)
    shares, drawn = data.shares(), common.largest(data)
    times = np.bincount(data.chosen, data.weight if data.counts else None, len(data.codes))
    offered = data.shares(data.available)
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (data.alternatives[j], *floats((offered[j], times[j], shares[j]))) for j in shown
    )
    note = f"The {len(shown)} most chosen of {len(data.codes):,}." * (len(shown) < len(data.codes))
    chart = Chart(
        "Shares of the choices" + f": the {len(drawn)} most chosen" * (len(drawn) < len(data.codes)),
        Axis("Share of choices", percent=True),
        Axis(categories=tuple(data.alternatives[j] for j in drawn)),
        tuple(Bars((float(at),), (float(shares[j]),), 0.7, True, colour=j) for at, j in enumerate(drawn)),
    )
    few = common.in_view(data)
    amounts = {
        variable.key: variable
        for each in filter(study.is_current, study.models)
        for variable in variables(study.choice_model(each), data, study.setup, few)
    }
    parts: list[Table | Chart] = [Table("alternatives", "Alternatives", _ALTERNATIVES, rows, note), chart]
    if described := tuple(row for variable in amounts.values() for row in _described(variable, data)):
        note = "An alternative's own variable is taken over the choices in which that alternative was on offer."
        note += f" Those of the {len(few)} most chosen are listed." * (len(few) < len(data.codes))
        parts.append(Table("amounts", "Variables in the models", _AMOUNTS, described, note))
    by = "" if data.person is None else f" by {count(len(np.unique(data.person)), 'person', 'people')}"
    summary = (
        f"{_source(study)} gives {count(data.observations, 'choice')}{by}, among "
        f"{count(len(data.codes), 'alternative')}. The most chosen is {data.alternatives[int(shares.argmax())]}, "
        f"with {shares.max():.1%}."
    )
    weight = study.setup.data.weight
    method = f"Shares and averages are weighted by {said(weight, study.setup)}." if weight else ""
    return Finding("The data", "\n".join([summary, *left_out(data.left_out, study.setup)]), tuple(parts), method)


def _of_routes(study: Study) -> Finding:
    roads, trips = route_data(study)
    total = float(trips.weight.sum())
    people: list[tuple[Cell, ...]] = [] if trips.person is None else [("People", len(np.unique(trips.person)))]
    rows: tuple[tuple[Cell, ...], ...] = (
        ("Trips", round(total)),
        *people,
        ("Destinations", len(np.unique(trips.destination))),
        ("Links in the average trip", float(trips.weight[trips.trip].sum()) / total),
        ("Links in the network", len(roads.links)),
        ("Nodes", len(roads.nodes)),
        ("Permitted turns", len(roads.before)),
    )
    table = Table(
        "network", "Trips and network", (Column("measure", "Measure", "text"), Column("value", "Value")), rows
    )
    summary = f"{_source(study)} gives {count(total, 'trip')} on a network of {count(len(roads.links), 'link')}."
    return Finding("The data", summary, (table,))


def _source(study: Study) -> str:
    return file_name(study.survey.name) or "The data"


def _described(variable: Variable, data: ChoiceData) -> Iterator[tuple[Cell, ...]]:
    values = variable.values(data)
    used = variable.situations(data) & np.isfinite(values) & (data.weight > 0)
    if (used.sum() if data.person is None else len(np.unique(data.person[used]))) >= SMALL:
        values, weight = values[used], data.weight[used]
        mean = np.average(values, weights=weight)
        spread = np.sqrt(np.average((values - mean) ** 2, weights=weight))
        levels = quantiles(values, weight, np.array([0.05, 0.5, 0.95]))
        yield variable.label + f", {variable.unit}" * bool(variable.unit), *floats((mean, spread, *levels))


def estimated(study: Study) -> str:
    """The basis of a finding that is of every model with a result."""
    return repr([name for name in study.models if study.is_current(name)])


SAMPLE = Analysis(
    "sample",
    "Data summary",
    "What does the data hold?",
    common.NoOptions,
    _sample,
    of_all_models=True,
    basis=estimated,
    reads="either",
)
