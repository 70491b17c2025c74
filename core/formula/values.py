"""What a formula works on: numbers, arrays of numbers, and arrays of text."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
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


def as_number(text: str) -> float:
    """The number that a text spells, or NaN."""
    try:
        return math.nan if "_" in text else float(text)  # to Python, the age band 18_24 is 1824
    except ValueError:
        return _TRUTHS.get(text.strip().casefold(), math.nan)


def as_minutes(text: str) -> float:
    """25 min, 1 h 10, 1,5 hours, 1:05 or 01:05:30; or NaN."""
    found = _CLOCK.fullmatch(text) or _DURATION.fullmatch(text.casefold().replace(",", "."))
    if not found or not any(found.groups()):
        return math.nan
    return sum(float(part) * size for part, size in zip(found.groups("0"), (60, 1, 1 / 60), strict=False))


def as_price(text: str) -> float:
    """Free, or pence in pounds; or NaN."""
    if text.casefold() in ("free", "gratis", "gratuit", "kostenlos"):
        return 0.0
    return int(text[:-1]) / 100 if re.fullmatch(r"\d{1,3}p", text) else math.nan


def reader_of(text: str) -> Callable[[str], float]:
    return next((read for read in (as_minutes, as_price) if not math.isnan(read(text))), as_number)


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
        return np.array([*(self.values or map(as_number, self.labels)), math.nan])[self.codes]


Value = float | str | Array | Labels


def numeric(value: Value) -> Any:
    if isinstance(value, Labels):
        return value.numbers
    if isinstance(value, str):  # so that `time == "25 min"` holds for a column that was read as minutes
        return reader_of(value)(value)
    return value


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
