"""From a table and its set-up to choice data. No row is dropped unless the set-up says so."""

import threading
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.data.alternatives import listed_codes
from core.data.availability import with_availability
from core.data.checks import unusable
from core.data.choices import ChoiceData, Columns, name_rows
from core.data.idle_codes import idle_codes
from core.data.keys import first_in_group, group_numbers
from core.data.layouts import Arrangement, arrange_long, arrange_wide, id_columns
from core.data.survey import Survey
from core.data.table import TableReader
from core.formula import Array, Labels, numeric
from core.results import InputError, Problem, Repair
from core.results.problem import Problems
from core.results.words import listing
from core.spec import Code, Setup
from core.spec.validation import check_setup

_lock = threading.Lock()
_latest: tuple[Survey, object, ChoiceData] | None = None


def prepared(survey: Survey, setup: Setup) -> ChoiceData:
    """Choice data for estimation. Situations with a problem are set aside, so that the rest can be checked."""
    global _latest
    with _lock:
        check_setup(setup, survey.columns)
        essence = setup.essence()
        if not _latest or _latest[0] is not survey or _latest[1] != essence:
            _latest = None  # frees its memory first
            _latest = survey, essence, _for_estimation(TableReader(survey, setup)).as_origin()
        return _latest[2]


def for_prediction(survey: Survey, setup: Setup, codes: Mapping[str, Code]) -> ChoiceData:
    """Every situation of a table, in its order. It needs no choices, people or weights."""
    reader = TableReader(survey, setup)
    data, doubts = with_availability(_arranged(reader, np.arange(len(survey)), codes, False)[0], reader)
    problems = [*data.problems, *(problem for problem, _ in doubts)]
    return replace(data, columns=_columns(reader, data.rows, data.available), problems=tuple(problems)).as_origin()


def offering(data: ChoiceData, survey: Survey, setup: Setup, available: Array) -> ChoiceData:
    """The data with other alternatives available. Their cells are read again, since long data blanks the rest."""
    columns = _columns(TableReader(survey, setup), data.rows, available | data.available)
    return replace(data, columns=columns, available=available)


def weighted(data: ChoiceData, survey: Survey, setup: Setup) -> ChoiceData:
    """Data for prediction, with the weights that its own table gives."""
    weight, problems = _weights(TableReader(survey, setup), replace(data, chosen=data.available.argmax(axis=0)))
    return replace(data, weight=weight, problems=(*data.problems, *problems))


def _for_estimation(reader: TableReader) -> ChoiceData:
    settings = reader.setup.data
    Problems(idle_codes(reader)).stop_on_errors()
    kept = _filtered(reader)
    data, arrangement = _arranged(reader, kept, listed_codes(reader.setup), True)
    if len(data.codes) < 2:
        raise InputError.of("A choice needs at least two alternatives.", "Add them, each with its code.")
    left_out = {f"rows that fail the filter {settings.keep}": len(reader.survey) - len(kept)}
    remaining = np.ones(len(data), dtype=bool)
    for formula in settings.leave_out:
        values = numeric(reader.formula(formula, "what is left out"))[data.rows]
        hit = np.atleast_2d((np.nan_to_num(values) != 0) & (data.rows >= 0)).any(axis=0) & remaining
        left_out[f"situations where {formula}"] = int(hit.sum())
        remaining &= ~hit

    data, doubts = with_availability(data, reader, remaining)
    problems = [*data.problems, *(problem for problem, _ in doubts)]
    for _, situations in doubts:
        remaining &= ~situations
    for fault in list(unusable(data, arrangement.marks, remaining)):
        remaining &= ~fault.situations
        if fault.kind in settings.skip:
            left_out[f"situations where {fault.reason}"] = int(fault.situations.sum())
        else:
            problems.append(fault.problem(data, reader))
    if not remaining.any():
        raise InputError(*problems or [Problem("Every situation is left out.", "Leave out fewer.")])

    data = data if remaining.all() else data.take(np.flatnonzero(remaining))
    weight, weight_problems = _weights(reader, data)
    person, cluster, people_problems = _people(reader, data)
    return replace(
        data,
        columns=_columns(reader, data.rows, data.available),
        weight=weight,
        counts=bool(settings.weight) and settings.weight_kind == "count",
        person=person,
        cluster=cluster,
        left_out={reason: number for reason, number in left_out.items() if number},
        problems=(*problems, *weight_problems, *people_problems),
    )


def _filtered(reader: TableReader) -> Array:
    keep = reader.setup.data.keep or "1"
    passes = numeric(reader.formula(keep, "the row filter"))
    if (undecided := np.isnan(passes)).any():
        place = name_rows(np.flatnonzero(undecided))
        cause = f"The filter {keep} has no answer, for a blank, a word or a division by 0, in {place}."
        test = reader.scope.as_formula(keep)
        repairs = (
            Repair("Leave these rows out", "set_data", {"keep": f"not missing({test}) and ({test})"}),
            Repair("Keep these rows", "set_data", {"keep": f"missing({test}) or ({test})"}),
        )
        raise InputError(Problem(cause, "Say with missing(…) whether such rows stay.", repairs=repairs))
    if not passes.any():
        raise InputError.of(f"No row passes the filter {keep}.", "Check its values against the data.")
    return np.flatnonzero(passes)


def _arranged(
    reader: TableReader, kept: Array, codes: Mapping[str, Code], choosing: bool
) -> tuple[ChoiceData, Arrangement]:
    arrange = arrange_long if reader.setup.data.is_long else arrange_wide
    made = arrange(reader, kept, codes, choosing)
    present = np.broadcast_to(made.rows >= 0, (len(made.codes), len(made.chosen)))
    columns = _columns(reader, made.rows, present)
    weight = np.ones(len(made.chosen))
    return ChoiceData(made.codes, columns, present, made.rows, made.chosen, weight, problems=made.problems), made


def _columns(reader: TableReader, rows: Array, available: Array) -> Columns:
    def make(name: str) -> Array | Labels:
        values = reader.columns[name]
        if rows.ndim == 1:
            return values if len(rows) == len(reader.survey) else values[rows]
        return _by_situation(values, rows, available)

    return Columns(reader.survey.columns, make)


def _by_situation(values: Array | Labels, rows: Array, available: Array) -> Array | Labels:
    """A long column as (alternatives, situations), or (situations,) if no available alternatives differ."""
    if isinstance(values, Labels):
        return Labels(_by_situation(values.codes, rows, available), values.labels, values.values)  # type: ignore[arg-type]
    cells = values[rows]
    first = cells[available.argmax(axis=0), np.arange(rows.shape[1])]
    if ((cells == first) | ~available | ((cells != cells) & (first != first))).all():
        return first
    cells[~available] = np.nan if cells.dtype.kind == "f" else -1
    return cells


def _weights(reader: TableReader, data: ChoiceData) -> tuple[Array, list[Problem]]:
    formula = reader.setup.data.weight
    if not formula:
        return data.weight, []
    values = numeric(reader.formula(formula, "the weight"))
    weight = values[data.rows] if data.rows.ndim == 1 else numeric(_by_situation(values, data.rows, data.available))
    if weight.ndim == 2:
        differs = ((weight != weight[data.chosen, np.arange(len(data))]) & data.available).any(axis=0)
        cause = f"The weight {formula} differs between the rows of one situation, in {data.where(differs)}."
        return data.weight, [Problem(cause, "Give every row of a situation the same weight.")]
    if (bad := ~np.isfinite(weight) | (weight < 0)).any():
        cause = f"The weight {formula} is blank or negative in {data.where(bad)}."
        test = reader.scope.as_formula(formula)  # times 1, so that a word is missing too
        repair = Repair("Leave these rows out", "leave_out", {"formula": f"missing(1 * ({test})) or ({test}) < 0"})
        return data.weight, [Problem(cause, "Correct the weights, or leave those rows out.", repairs=(repair,))]
    if not weight.any():
        return data.weight, [Problem(f"The weight {formula} is 0 in every row.", "Choose another column.")]
    return weight, []


def _people(reader: TableReader, data: ChoiceData) -> tuple[Array | None, Array | None, list[Problem]]:
    settings = reader.setup.data
    rows = data.rows if data.rows.ndim == 1 else data.rows[data.chosen, np.arange(len(data))]
    person = group_numbers(id_columns(reader, settings.person, rows)) if settings.person else None
    if not settings.cluster:
        return person, person, []
    cluster = group_numbers(id_columns(reader, settings.cluster, rows))
    if person is not None and (split := cluster != cluster[first_in_group(person)][person]).any():
        both = (*settings.cluster, *settings.person)
        cause = f"One {listing(settings.person)} has several {listing(settings.cluster)}, in {data.where(split)}."
        remedy = f"If person numbers restart in each cluster, identify people by {listing(both)} together."
        repair = Repair("Use both for the person", "set_data", {"person": both})
        return person, person, [Problem(cause, remedy, repairs=(repair,))]
    return person, cluster, []
