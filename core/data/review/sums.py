"""A column that is the sum of others. Unlinked, a change to a part never reaches the total."""

from collections.abc import Iterator

import numpy as np

from core.data.review.usage import Usage
from core.data.table import TableReader
from core.formula import Array, literal, numeric, quoted
from core.results import Problem, Repair
from core.results.words import listing

_ROWS = 300
_ROUNDING = 0.011  # of each part, as two decimals leave it
_MOST_ALTERNATIVES = 20


def sum_problems(usage: Usage, reader: TableReader) -> Iterator[Problem]:
    sample, names = usage.sample, [name for name in reader.survey.columns if not reader.survey.is_text(name)]
    by_alternative = sample.rows.ndim == 2 and len(sample.codes) <= _MOST_ALTERNATIVES
    for total in (name for name in usage.amounts if name in names and name not in usage.setup.variables):
        positions = usage.amounts[total]
        found: dict[tuple[str, ...], list[int]] = {}
        for group in [[position] for position in positions] if by_alternative else [positions]:
            rows = np.broadcast_to(sample.rows, sample.available.shape)[group][sample.available[group]]
            rows = np.unique(rows)[:: max(len(rows) // len(group) // _ROWS, 1)]
            table = {name: numeric(reader.columns[name][rows]) for name in names}
            if parts := _parts(table.pop(total), table):
                found.setdefault(parts, []).extend(group)
        for parts in list(found)[:1]:
            if holds := _where_exact(usage, total, parts):
                yield _problem(usage, total, parts, holds)


def _parts(total: Array, others: dict[str, Array]) -> tuple[str, ...]:
    """Two or more columns that add up to the total on these rows."""
    slack = _ROUNDING * min(np.ptp(total), 1) if len(total) else 0
    within = [name for name, part in others.items() if ((part >= 0) & (part <= total + slack)).all() and part.any()]
    if len(within) < 2 or len(np.unique(total)) < 10:
        return ()
    slopes = np.linalg.lstsq(np.array([others[name] for name in within]).T, total)[0]
    parts = tuple(name for name, slope in zip(within, slopes, strict=True) if slope > 0.75)
    return parts if len(parts) > 1 and _adds_up(total, [others[name] for name in parts]).all() else ()


def _adds_up(total: Array, parts: list[Array]) -> Array:
    return np.abs(total - sum(parts)) <= np.minimum(_ROUNDING * len(parts), 0.01 * np.abs(total) + 1e-9)


def _where_exact(usage: Usage, total: str, parts: tuple[str, ...]) -> list[int]:
    """The alternatives for which the sum holds in every row, so that linking changes no value."""
    data = usage.data
    holds = _adds_up(numeric(data.columns[total]), [numeric(data.columns[name]) for name in parts]) | ~data.available
    exact = [position for position in usage.amounts[total] if holds[position].all()]
    return exact if usage.setup.data.is_long or exact == usage.amounts[total] else []


def _problem(usage: Usage, total: str, parts: tuple[str, ...], positions: list[int]) -> Problem:
    data, formula, scope = usage.data, " + ".join(map(quoted, parts)), ""
    if usage.setup.data.alternative and len(positions) < len(data.codes):
        owners = [data.alternatives[position] for position in positions]
        codes = ", ".join(literal(data.codes[name]) for name in owners)
        formula = f"where({quoted(usage.setup.data.alternative)} in ({codes}), {formula}, {quoted(total)})"
        scope = f" for {listing(owners)}"
    return Problem(
        f"{total} is the sum of {listing(parts)}{scope}.",
        f"Link them, so that a change to one of the parts also changes {total}.",
        "advice",
        (Repair("Link them", "redefine", {"column": total, "formula": formula}),),
    )
