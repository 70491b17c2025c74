"""What surveys record in place of an answer."""

import re

import numpy as np

from core.formula import Array

_NINES = tuple(10**digits - less for digits in range(2, 10) for less in (1, 2, 3))  # 97, 98, 99, 997 ...
_REPEATED = tuple(int(digit * length) for digit in "78" for length in range(2, 7))  # 77, 888 ...

UNMISTAKABLE = tuple(-code for code in _NINES)
CUSTOMARY = (-1, -7, -8, -9, *UNMISTAKABLE, *_NINES)
# These are often real values too, so they are only ever asked about.
POSSIBLE = (*CUSTOMARY, *range(-6, -1), -100, -1000, *_REPEATED, *(-code for code in _REPEATED))

_WORDS = r"\b(don.?t know|refus|no answer|not (stated|applicable|asked)|missing|unknown|n/a\b)|^n\W?a\W?$"


def outlying_codes(values: Array) -> Array:
    """A lone -99 below a column's real values, or a 999 far above them."""
    values = values[np.isfinite(values)]
    if not len(values) or not np.isin([values.min(), values.max()], CUSTOMARY).any():
        return values[:0]
    levels = np.unique(values)
    if np.isin(levels, (-1, 0, 1)).all():  # effect coding
        return values[:0]
    codes, real = np.intersect1d(levels, CUSTOMARY), np.setdiff1d(levels, CUSTOMARY)
    is_above = codes > 3 * abs(real[-1]) if len(real) else False
    return codes[is_above | ((codes < 0) & (real >= 0).all())]


def says_no_answer(label: str) -> bool:
    return bool(re.search(_WORDS, label, re.IGNORECASE))
