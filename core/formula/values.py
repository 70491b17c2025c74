"""What a formula works on: numbers, arrays of numbers, and arrays of text."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
EXACT = 2**53  # a larger whole number, such as a long id, would lose digits
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def as_number(text: str) -> float:
    """The number that a text spells, or NaN."""
    try:
        return math.nan if "_" in text else float(text)  # to Python, the age band 18_24 is 1824
    except ValueError:
        return _TRUTHS.get(text.strip().casefold(), math.nan)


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
