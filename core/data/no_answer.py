"""What surveys record in place of an answer."""

import re

_NINES = tuple(10**digits - less for digits in range(2, 10) for less in (1, 2, 3))  # 97, 98, 99, 997 ...
_REPEATED = tuple(int(digit * length) for digit in "78" for length in range(2, 7))  # 77, 888 ...

UNMISTAKABLE = tuple(-code for code in _NINES)
CUSTOMARY = (-1, -7, -8, -9, *UNMISTAKABLE, *_NINES)
# These are often real values too, so they are only ever asked about.
POSSIBLE = (*CUSTOMARY, *range(-6, -1), -100, -1000, *_REPEATED, *(-code for code in _REPEATED))

_WORDS = r"\b(don.?t know|refus|no answer|not (stated|applicable|asked)|missing|unknown|n/a\b)|^n\W?a\W?$"


def says_no_answer(label: str) -> bool:
    return bool(re.search(_WORDS, label, re.IGNORECASE))
