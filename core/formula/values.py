"""What a formula works on: numbers, arrays of numbers, and arrays of text."""

import math
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
EXACT = 2**53  # a larger whole number, such as a long id, would lose digits
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_DURATION = re.compile(
    r"(?:(\d+(?:\.\d\d?)?) ?(?:h|hrs?|hours?|std|stunden?|heures?|horas?)\.?)? ?"
    r"(?:(\d+(?:\.\d\d?)?) ?(?:(?:mins?|minut(?:es?|en|os?|i))\.?|(?(1)m?|分)))?"
)
_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?")
_PRICE = re.compile(r"(\d{1,3})p|£(\d+(?:\.\d\d?)?)|free|gratis|gratuit|kostenlos")
_DAWN = 5 * 60  # minutes. Values such as 8:30 are times of day


def as_number(text: str) -> float:
    """The number that a text spells, or NaN."""
    try:
        return math.nan if "_" in text else float(text)  # to Python, the age band 18_24 is 1824
    except ValueError:
        return _TRUTHS.get(text.strip().casefold(), math.nan)


def worded(text: str) -> tuple[float, str]:
    """The amount and unit in Free, 80p, £2.50, 25 min, 1 h 10, 1,5 hours, 1:05 or 01:05:30; or NaN."""
    if found := _PRICE.fullmatch(text.casefold()):
        pence, pounds = found.groups("0")
        return int(pence) / 100 + float(pounds), "£" * any(found.groups())
    found = _CLOCK.fullmatch(text) or _DURATION.fullmatch(text.casefold().replace(",", "."))
    if not found or not any(found.groups()):
        return math.nan, ""
    return sum(float(part) * size for part, size in zip(found.groups("0"), (60, 1, 1 / 60), strict=False)), "min"


@lru_cache(maxsize=64)  # each part of a column reads its labels again
def amounts_in(labels: tuple[str, ...]) -> tuple[Array, str]:
    """Each label's number or NaN, and their unit. Words count only if all are prices, or all are durations.

    They stay text all the same: 1h may name an alternative, and free wifi is not the same as no wifi.
    """
    numbers = np.array([*map(as_number, labels)])
    words, others = np.flatnonzero(np.isnan(numbers)), np.flatnonzero(~np.isnan(numbers))
    if not len(words) or math.isnan(worded(labels[words[0]])[0]):
        return numbers, ""
    amounts, units = zip(*(worded(labels[at]) for at in words), strict=True)
    unit, colons = max(units), max(labels[at].count(":") for at in words)
    is_mixed = len(set(units) - {""}) > 1 or (unit and numbers[others].any())
    is_category = np.isnan(amounts).any() or any(labels[at].strip().casefold() in _TRUTHS for at in others)
    if is_mixed or is_category or (colons and np.median(amounts) >= _DAWN):
        return numbers, ""
    numbers[words] = amounts
    return numbers, unit * (colons != 1)  # 1:05 may as well be 65 seconds


def identity(value: float | str) -> float | str:
    """Equal for values that mean the same: 7 and "007", "Car" and "car "."""
    number = as_number(value) if isinstance(value, str) else value
    if abs(number) < EXACT:
        return number
    text = str(value).strip().casefold()
    is_id = text.removeprefix("-").isdigit()  # but not a code such as 1e30
    return number if math.isfinite(number) and not is_id else text


@dataclass(frozen=True, eq=False)
class Labels:
    """An array of text, held as positions in a list of labels. A blank is -1."""

    codes: Array
    labels: tuple[str, ...]
    values: tuple[float, ...] = ()  # the number behind each label, as in SPSS and Stata files

    def __getitem__(self, index: Any) -> "Labels":
        return Labels(self.codes[index], self.labels, self.values)

    @property
    def ndim(self) -> int:
        return self.codes.ndim

    @cached_property
    def numbers(self) -> Array:
        """Each label's number, or NaN, so that a stray word matters only where it is used."""
        return np.append(self.values or amounts_in(self.labels)[0], math.nan)[self.codes]

    @cached_property
    def is_amount(self) -> bool:
        """Whether it is a column of prices or durations in words."""
        is_read = not self.values and not np.isnan(amounts_in(self.labels)[0]).any()
        return is_read and any(math.isnan(as_number(each)) for each in self.labels)


Value = float | str | Array | Labels


def numeric(value: Value) -> Any:
    if isinstance(value, Labels):
        return value.numbers
    return as_number(value) if isinstance(value, str) else value


def is_missing(value: Value) -> Any:
    if isinstance(value, Labels):
        return value.codes < 0
    return np.False_ if isinstance(value, str) else ~np.isfinite(value)


def same(left: Value, right: Value) -> Any:
    """Equality that reads text as people do."""
    if not isinstance(left, Labels | str) or not isinstance(right, Labels | str):
        return np.equal(numeric(left), numeric(right))
    seen: dict[float | str, int] = {}

    def keys(value: Labels | str) -> Any:
        if isinstance(value, str):
            return seen.setdefault(identity(value), len(seen))
        return np.array([*map(keys, value.labels), -1])[value.codes]

    return np.equal(keys(left), keys(right))
