"""A two-valued column that changes an attribute's size tenfold, as a season ticket does to a fare."""

from collections.abc import Iterator

import numpy as np

from core.data.keys import distinct, spelled
from core.data.review.usage import Usage
from core.formula import Array, literal, numeric, quoted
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
    for flag in sample.columns if attributes else ():
        if sample.columns[flag].ndim == 2:
            continue
        sides, found = distinct(sample.columns[flag])
        for side, value in enumerate(found if len(found) == 2 else ()):
            ratios = {
                (name, position): ratio
                for name, position, amounts in attributes
                if flag not in usage.beside[name]
                and (ratio := _ratio(amounts, sides == side, sides == 1 - side)) > _TIMES
            }
            if ratios:
                yield flag, value, ratios


def _ratio(amounts: Array, inside: Array, outside: Array) -> float:
    """Of typical sizes, among the amounts above zero."""
    groups = [amounts[side & (amounts > 0)] for side in (inside, outside)]
    if min(map(len, groups)) < _FEWEST:
        return 0.0
    return float(np.exp(np.log(groups[0]).mean() - np.log(groups[1]).mean()))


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
