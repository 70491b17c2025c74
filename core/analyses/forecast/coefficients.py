"""The coefficients as a flat table for a regional model: each utility is the sum of value × variable."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.formula import (
    ONE,
    ZERO,
    Array,
    Call,
    Evaluator,
    Node,
    Number,
    addends,
    derivative,
    names,
    separate,
    substitute,
    to_text,
)
from core.models.contract import FittedModel
from core.models.utility.fitted import UtilityModel
from core.models.utility.structure.nests import bottom_up
from core.results import Cell, Column, Finding, Progress, Table
from core.results.words import count
from core.study.study import Study

Row = tuple[Cell, ...]
_COLUMNS = (
    Column("kind", "Kind", "text", "A term of a utility, or a part of the model's structure."),
    Column("class", "Class", "text"),
    Column("alternative", "Alternative", "text"),
    Column("parameter", "Parameter", "text"),
    Column("variable", "Variable", "text", "What the value multiplies, in the file's own columns."),
    Column("value", "Value"),
    common.ROBUST,
)


def _scaled(node: Node) -> tuple[float, Node]:
    """Its leading number, and the rest."""
    match node:
        case Number(value):
            return value, ONE
        case Call("*", (Number(value), rest)):
            return value, rest
    return 1.0, node


def _terms(model: UtilityModel, formula: Node) -> Iterator[Row]:
    """A draw is a variable like any other. What has no coefficient of its own is written out, with a value of 1."""
    estimates = model.estimates
    known = model.structure().named(estimates.values)
    evaluator, numbers = Evaluator(known.__getitem__), {name: Number(value) for name, value in known.items()}
    terms, rest = separate(formula, known.keys())
    for factor, variable in terms.items():
        slopes: Array = np.array([evaluator.numbers(derivative(factor, name)) for name in known])
        error = float(np.sqrt(slopes @ np.nan_to_num(estimates.robust_covariance) @ slopes)) or None
        for part in addends(variable) if factor == ONE else [variable]:  # each fixed parameter has its own row
            scale, part = _scaled(part)
            value = scale * float(evaluator.numbers(factor))
            yield to_text(factor) if factor != ONE else "(fixed)", to_text(part), value, error and abs(scale) * error
    if rest != ZERO:
        yield ", ".join(sorted(names(rest) & known.keys())), to_text(substitute(rest, numbers)), 1.0, None


def _rows(model: UtilityModel) -> Iterator[Row]:
    structure, written = model.structure(), model.spec.model
    values, everyone = model.estimates.values, structure.alternatives
    for segment in structure.segments:
        for group in segment.utilities:
            terms = list(_terms(model, group.formula))
            yield from (("utility", segment.name, everyone[j], *term) for j in group.positions for term in terms)
        yield from (("membership", segment.name, "", *term) for term in _terms(model, segment.membership))
        graph, nodes = segment.network.at(values), (*everyone, *bottom_up(written.nests))
        for nest, name in enumerate(nodes[len(everyone) :]):
            yield "lambda", segment.name, name, written.nests[name].lambda_, "", float(graph.lambdas[nest]), None
            for edge in range(graph.starts[nest], graph.starts[nest + 1]):
                share = float(np.exp(graph.log_allocations[edge]))
                yield "allocation", segment.name, nodes[graph.children[edge]], "", name, share, None
    yield from (("draw", "", "", shape, name, None, None) for name, shape in structure.draws.items())
    reported = model.reported
    for name, value, error in zip(reported.names, reported.values, reported.errors(), strict=True):
        if model.roles[name] == "error":
            yield "error factor", "", "", name, "", float(value), float(error)


def _coefficients(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model = common.utility_model(study, name)
    rows = tuple(_rows(model))
    kept = [at for at, column in enumerate(_COLUMNS) if column.key != "class" or model.spec.model.classes]
    note = "An allocation is an alternative's part in the nest named as its variable." * bool(model.spec.model.nests)
    flat = tuple(tuple(row[at] for at in kept) for row in rows)
    table = Table("coefficients", "Coefficients", tuple(_COLUMNS[at] for at in kept), flat, note)
    summary = (
        f"{count(len(rows), 'row')}. Each alternative's utility is the sum of value × variable over its rows, in the "
        "file's own columns and units. Save the table as CSV for every digit."
    )
    return Finding("Coefficients for a regional model", summary, (table,))


def _obstacle(model: FittedModel) -> str:
    if model.fit.training:
        return "A learned model can't be written as coefficients. Export its probabilities instead."
    return common.unconverged(model)


COEFFICIENTS = Analysis(
    "coefficients", "Coefficients", "What goes into a regional model?", common.NoOptions, _coefficients, _obstacle
)
