"""A two-valued column that changes an attribute's size tenfold, as a season ticket does to a fare."""

from collections.abc import Iterator

import numpy as np

from core.data.keys import distinct
from core.data.review.usage import Usage
from core.formula import Array, literal, numeric, quoted, spelled
from core.results import Problem, Repair
from core.results.words import listing

_TIMES = 10
_FEWEST = 10  # on each side of the flag
_MOST_ALTERNATIVES = 20


def flag_problems(usage: Usage) -> Iterator[Problem]:
    return (_problem(usage, *each) for each in flags(usage))


def flags(usage: Usage) -> Iterator[tuple[str, float | str, dict[tuple[str, int], float]]]:
    """Each such column and value, with how many times larger it makes each (attribute column, alternative)."""
    sample = usage.sample
    if len(sample.codes) > _MOST_ALTERNATIVES or (usage.setup.data.is_long and not usage.setup.data.alternative):
        return
    attributes = []
    for name, positions in usage.amounts.items():
        cells = np.where(sample.available, numeric(sample.columns[name]), 0)
        if len(positions) == 1 or sample.columns[name].ndim == 2:  # not a trait
            attributes += [(name, position, cells[position]) for position in positions]
    amounts = np.array([cells for _, _, cells in attributes])
    known = np.isfinite(amounts) & (amounts > 0)
    counted, logs = known * 1.0, np.log(np.where(known, amounts, 1))
    for flag in sample.columns if attributes else ():
        if sample.columns[flag].ndim == 2:
            continue
        sides, found = distinct(sample.columns[flag])
        if len(found) != 2:
            continue
        for value, times in zip(found, _ratios(counted, logs, sides), strict=True):
            large = ((attributes[at][:2], float(times[at])) for at in np.flatnonzero(times > _TIMES))
            ratios = {key: ratio for key, ratio in large if flag not in usage.beside[key[0]]}
            if ratios:
                yield flag, value, ratios


def _ratios(counted: Array, logs: Array, sides: Array) -> Array:
    """(2, attributes): the typical size on each side over that on the other, among the amounts above zero."""
    members = np.array([sides == 0, sides == 1], dtype=float)
    sizes = members @ counted.T
    means = members @ logs.T / np.maximum(sizes, 1)
    return np.where(sizes.min(axis=0) >= _FEWEST, np.exp(means - means[::-1]), 0)


def _problem(usage: Usage, flag: str, value: float | str, ratios: dict[tuple[str, int], float]) -> Problem:
    data, formulas = usage.data, {}
    for name in dict.fromkeys(name for name, _ in ratios):
        group = f"{quoted(flag)} == {literal(value)}"
        if usage.setup.data.alternative:
            codes = (data.codes[data.alternatives[position]] for each, position in ratios if each == name)
            group += f" and {quoted(usage.setup.data.alternative)} in ({', '.join(map(literal, codes))})"
        formulas[name] = f"where({group}, 0, {quoted(name)})"
    return Problem(
        f"Where {flag} is {spelled(value)}, {listing(list(formulas))} {'is' if len(formulas) == 1 else 'are'} "
        f"typically {min(ratios.values()):,.0f} times as large as elsewhere.",
        "If that is the price of a pass and not of the trip, it should be zero for this group.",
        "advice",
        (Repair("Zero for this group", "redefine_all", {"formulas": formulas}),),
    )
