"""A column that is the sum of others. Unlinked, a change to a part never reaches the total."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from core.data.guess.facts import columns_in
from core.data.review.usage import Usage
from core.data.table import TableReader
from core.formula import Array, literal, numeric, quoted
from core.results import Problem, Repair
from core.results.words import listing
from core.spec import Alternative, Setup

_ROWS = 150
_ROUNDING = 0.011  # of each part, as two decimals leave it
_MOST_ALTERNATIVES = 20


def sum_problems(usage: Usage, reader: TableReader) -> Iterator[Problem]:
    sample, survey = usage.sample, reader.survey
    names = [name for name in survey.columns if not survey.is_text(name)]
    by_alternative = sample.rows.ndim == 2 and len(sample.codes) <= _MOST_ALTERNATIVES
    rows = np.broadcast_to(sample.rows, sample.available.shape)
    used = np.unique(rows[sample.available])
    table = np.array([numeric(reader.columns[name][used]) for name in names])

    @cache
    def table_of(*group: int) -> Array:
        here = np.searchsorted(used, np.unique(rows[list(group)][sample.available[list(group)]]))
        return table[:, here[:: max(len(here) // _ROWS, 1)]]

    for total in (name for name in usage.amounts if name in names and name not in usage.setup.variables):
        positions = usage.amounts[total]
        for group in [[position] for position in positions] if by_alternative else [positions]:
            found = _parts(table_of(*group), names.index(total))
            if (parts := tuple(names[number] for number in found)) and (holds := _where_exact(usage, total, parts)):
                yield _problem(usage, total, parts, holds)
                break


def _parts(table: Array, whole: int) -> list[int]:
    """Two or more rows of the table that add up to its row `whole`."""
    total = table[whole]
    if (total < -_ROUNDING).any() or len(np.unique(total)) < 10:
        return []
    fits = ((table >= 0) & (table <= total + _ROUNDING * min(np.ptp(total), 1))).all(axis=1) & table.any(axis=1)
    within = np.setdiff1d(np.flatnonzero(fits), whole)
    if not 2 <= len(within) <= len(total) / 2:
        return []
    parts = within[np.linalg.lstsq(table[within].T, total)[0] > 0.75]
    return parts.tolist() if len(parts) > 1 and _adds_up(total, list(table[parts])).all() else []


def _adds_up(total: Array, parts: list[Array]) -> Array:
    return np.abs(total - sum(parts)) <= np.minimum(_ROUNDING * len(parts), 0.01 * np.abs(total) + 1e-9)


def _where_exact(usage: Usage, total: str, parts: tuple[str, ...]) -> list[int]:
    """The alternatives for which the sum holds in every row, so that linking changes no value."""
    data = usage.data
    holds = _adds_up(numeric(data.columns[total]), [numeric(data.columns[name]) for name in parts]) | ~data.available
    exact = [position for position in usage.amounts[total] if holds[position].all()]
    return exact if usage.setup.data.alternative or exact == usage.amounts[total] else []


def _problem(usage: Usage, total: str, parts: tuple[str, ...], positions: list[int]) -> Problem:
    data, formula, scope = usage.data, " + ".join(map(quoted, parts)), ""
    action, arguments = "redefine", dict[str, object](column=total, formula=formula)
    if usage.setup.data.alternative and len(positions) < len(data.codes):
        owners = [data.alternatives[position] for position in positions]
        scope = f" for {listing(owners)}"
        if _is_only_an_attribute(usage.setup, total, owners):  # then no explanation lists what a utility never reads
            action, arguments = "set_attribute", {"alternatives": owners, "name": total, "formula": formula}
        else:
            codes = ", ".join(literal(data.codes[name]) for name in owners)
            test = f"{quoted(usage.setup.data.alternative)} in ({codes})"
            arguments["formula"] = f"where({test}, {formula}, {quoted(total)})"
    return Problem(
        f"{total} is the sum of {listing(parts)}{scope}.",
        f"Link them, so that a change to one of the parts also changes {total}.",
        "advice",
        (Repair("Link them", action, arguments),),
    )


def _is_only_an_attribute(setup: Setup, column: str, owners: list[str]) -> bool:
    """Each of them has it under its own name, and no other attribute or derived column reads it."""
    attributes = [setup.alternatives.get(name, Alternative()).attributes for name in owners]
    others = [*setup.variables.values(), *(text for own in attributes for key, text in own.items() if key != column)]
    is_read = any(column in columns_in(text, [column]) for text in others)
    return not is_read and all(own.get(column) == column for own in attributes)
