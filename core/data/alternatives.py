"""Matches the values in a column to alternatives."""

from collections.abc import Mapping

import numpy as np

from core.data.keys import distinct
from core.formula import Array, Labels, identity, spelled
from core.results import InputError
from core.spec import EVERY_OTHER, Code, Setup

MOST_ALTERNATIVES = 20_000


def listed_codes(setup: Setup) -> dict[str, Code]:
    codes = {name: name if a.code is None else a.code for name, a in setup.alternatives.items()}
    codes.pop(EVERY_OTHER, None)
    owners: dict[float | str, str] = {}
    for name, code in codes.items():
        if (owner := owners.setdefault(identity(code), name)) != name:
            raise InputError.of(f"{owner} and {name} both have the code {spelled(code)}.", "Give each its own.")
    return codes


def match(values: Array | Labels, codes: Mapping[str, Code], open_ended: bool) -> tuple[Array, dict[str, Code]]:
    """Each value's position among the alternatives, or -1. If `open_ended`, other values join them."""
    positions, found = distinct(values)
    codes = dict(codes)
    known = {identity(code): position for position, code in enumerate(codes.values())}
    if open_ended and len(found) > MOST_ALTERNATIVES:
        cause = f"There would be {len(found):,} alternatives, and the limit is {MOST_ALTERNATIVES:,}."
        raise InputError.of(cause, "Check that the right column names the alternative.")
    numbers = distinct(values.numbers)[1] if isinstance(values, Labels) and values.values else found
    matches = []
    for value, number in zip(found, numbers, strict=True):  # a labelled number answers to both
        position = known.get(identity(number), known.get(identity(value), -1))
        if position < 0 and open_ended:
            if spelled(value) in codes:
                cause = f"{spelled(value)} is the name of one alternative and the code of another."
                raise InputError.of(cause, "Rename the listed alternative.")
            position = len(codes)
            codes[spelled(value)] = value
        matches.append(position)
    return np.array([*matches, -1])[positions], codes
