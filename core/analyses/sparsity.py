"""How the lasso came to its terms: the path, the cross-validation, and what it kept."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.fit import write_up
from core.analyses.fit.meanings import meanings
from core.formula import Array
from core.models.contract import FittedModel
from core.models.utility.sparse.fitted import SparseModel
from core.models.utility.sparse.path import Path
from core.results import Axis, Cell, Chart, Column, Finding, Line, Progress, Rule, Strands, Table, floats
from core.results.chart import Mark
from core.results.words import count, listing
from core.spec import Setup
from core.spec.sparsity import KINDS
from core.spec.terms.wording import listed
from core.study.study import Study

_MOST_NAMED = 10  # lines in the chart
_PENALTY = Axis("Penalty, weaker to the right (−log₁₀)")
_SELECTION = (
    common.PARAMETER,
    write_up.TERM,
    Column("outcome", "Outcome", "text", "Whether the parameter is in the final model."),
    Column("enters", "Enters at", tip="The strongest penalty on the path under which the parameter is not 0."),
    Column("penalised", "Penalised", tip="The estimate at the chosen penalty, which pulls it towards 0."),
    Column("estimate", "Refitted", tip="The estimate once the kept terms are fitted again without a penalty."),
    Column("folds", "Kept in folds", "percent", "How often it was kept when some people were left out."),
)
_STEPS = (
    Column("penalty", "Penalty", tip="The price of a standardised coefficient, in cross-entropy per choice."),
    Column("parameters", "Parameters in", "count", "How many of the penalised parameters are not 0."),
    Column("cross_entropy", "Held-out cross-entropy", tip=common.CROSS_ENTROPY.tip),
    Column("std_err", "S.e. against the best", tip="The uncertainty of its difference from the lowest cross-entropy."),
    Column("note", "Note", "text"),
)


def _selection(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model = study.results[name].model
    assert isinstance(model, SparseModel)
    path, meant = model.path, meanings(model, study.choices(), study.setup, model.roles)
    texts, labels = [meant[each].text for each in path.names], write_up.labels(path.names, meant)
    entries = np.where(path.values.any(axis=0), (path.values != 0).argmax(axis=0), len(path.penalties))
    dropped = np.isin(path.names, model.dropped)
    order = np.lexsort((-np.abs(path.values[-1] * path.spreads), entries, dropped))
    kept = order[~dropped[order]]
    parts: list[Chart | Table] = []
    if len(path.penalties) > 1:
        parts += [_path_chart(path, kept, labels), *_validation_chart(path)]
    parts += [_selection_table(model, order, entries, texts), _steps_table(path)]
    summary = "\n".join(_summary(model, kept, labels))
    return Finding("Selection of terms", summary, tuple(parts), " ".join(_method(model, study.setup)))


def _summary(model: SparseModel, kept: Array, labels: list[str]) -> Iterator[str]:
    path, settings = model.path, model.spec.model.lasso
    offered = count(len(kept) + len(model.dropped), "parameter")
    which = f": {listing([labels[number] for number in kept], 6)}" if len(kept) else ""
    yield f"The {KINDS[settings.kind].lower()} kept {len(kept) or 'none'} of the {offered} that it could drop{which}."
    penalty = f"The penalty, {path.penalties[path.chosen]:.3g},"
    if settings.penalty:
        yield f"{penalty} was given, and has not been tried on held-out people."
        return
    if settings.rule == "best":
        yield f"{penalty} is the one that predicted held-out people best."
    else:
        yield f"{penalty} is the strongest that predicted held-out people within a standard error of the best."
    if shaky := [labels[number] for number in kept if path.votes[number] < 0.8]:
        yield f"With some people left out, it often dropped {listing(shaky, 6)}: that selection is uncertain."
    yield "A dropped term may still matter: of terms that carry the same information, one can stand in for the rest."


def _path_chart(path: Path, kept: Array, labels: list[str]) -> Chart:
    x, sizes = floats(-np.log10(path.penalties)), (path.values * path.spreads).T
    named = kept[:_MOST_NAMED]
    rest = tuple(floats(sizes[number]) for number in np.setdiff1d(np.flatnonzero(sizes.any(axis=1)), named))
    others = [Strands(x, rest, name="Others" if len(kept) > len(named) else "Dropped", colour="muted")] * bool(rest)
    lines = (Line(x, floats(sizes[number]), name=labels[number], colour=at) for at, number in enumerate(named))
    marks: tuple[Mark, ...] = (Rule(0, vertical=False), *others, *lines, Rule(x[path.chosen], label="Chosen"))
    return Chart("The path: terms enter as the penalty weakens", _PENALTY, Axis("Standardised coefficient"), marks)


def _validation_chart(path: Path) -> Iterator[Chart]:
    if len(path.losses):
        x, best = floats(-np.log10(path.penalties)), int(path.losses.argmin())
        line = Line(x, floats(path.losses), floats(path.losses - path.errors), floats(path.losses + path.errors))
        rules = [Rule(x[path.chosen], label="Chosen"), *[Rule(x[best], label="Best")] * (best != path.chosen)]
        yield Chart("How well the terms predict held-out people", _PENALTY, Axis("Cross-entropy"), (line, *rules))


def _selection_table(model: SparseModel, order: Array, entries: Array, texts: list[str]) -> Table:
    path, dropped = model.path, set(model.dropped)
    refitted = dict(zip(model.reported.names, floats(model.reported.values), strict=True))
    penalties: list[Cell] = [*floats(path.penalties), None]
    shrunk, rows = floats(path.values[path.chosen]), []
    for at in order:
        name, votes = path.names[at], float(path.votes[at]) if len(path.votes) else None
        outcome = "Dropped" if name in dropped else "Kept"
        rows.append((name, texts[at], outcome, penalties[entries[at]], shrunk[at], refitted[name], votes))
    exempt = [name for name in model.estimates.names if name not in path.names]
    note = f"Exempt from the penalty: {listing(exempt)}." if exempt else ""
    return Table("selection", "Kept and dropped", _SELECTION, tuple(rows), note)


def _steps_table(path: Path) -> Table:
    best = int(path.losses.argmin()) if len(path.losses) else None
    rows = []
    for step, (penalty, values) in enumerate(zip(floats(path.penalties), path.values, strict=True)):
        scores = (None, None) if best is None else floats([path.losses[step], path.errors[step]])
        note = "Chosen" if step == path.chosen else "Best" if step == best else ""
        rows.append((penalty, int(np.count_nonzero(values)), *scores, note))
    return Table("path", "Steps of the path", _STEPS, tuple(rows))


def _method(model: SparseModel, setup: Setup) -> Iterator[str]:
    spec = model.spec
    settings = spec.model.lasso
    share = f" with a lasso share of {settings.mix:g}" * (settings.kind == "elastic_net")
    yield f"{KINDS[settings.kind]}{share} on standardised variables, at {count(len(model.path.penalties), 'step')}."
    if spec.model.family_name != "Multinomial logit":
        yield "Terms are selected in the plain logit, and then refitted in the whole model."
    if not settings.penalty:
        unit = listed(setup.data.clustered_by, setup) or "situation"
        yield f"{settings.folds}-fold cross-validation by {unit} (seed {spec.model.options.seed})."
        yield "Each fold follows its own path, and is scored by the unpenalised refit of what it keeps."


def _obstacle(model: FittedModel) -> str:
    return "" if isinstance(model, SparseModel) else 'This is for a model whose method is "lasso".'


SELECTION = Analysis(
    "selection", "Selection of terms", "Which terms did the lasso keep?", common.NoOptions, _selection, _obstacle
)
