"""Codes such as -99 that would be read as amounts."""

from collections.abc import Iterator

import numpy as np

from core.data.no_answer import UNMISTAKABLE, outlying_codes
from core.data.review.usage import Usage
from core.formula import numeric, spelled
from core.results import Problem, Repair
from core.results.words import listing


def code_problems(usage: Usage) -> Iterator[Problem]:
    """Only where the user has not yet said what a column's codes are."""
    data, setup = usage.data, usage.setup
    for name, positions in usage.amounts.items():
        values = numeric(data.columns[name])
        if setup.note(name).missing is not None or name in usage.guarded:
            continue
        cells = np.zeros_like(data.available)
        cells[positions] = data.available[positions]
        in_use = cells if values.ndim == 2 else np.any(cells, axis=0)
        if not len(codes := outlying_codes(values[in_use])):
            continue
        found, place = listing(list(map(spelled, codes))), data.where(in_use & np.isin(values, codes))
        yield Problem(
            f"{name} is {found} in {place}, which looks like a code for no answer.",
            f"Say whether it is: in a model file, give [columns.{name}] a list of codes as missing, or an empty list.",
            "error" if np.isin(codes, UNMISTAKABLE).any() else "advice",
            (
                Repair("It means no answer", "mark_missing", {"column": name, "codes": codes.tolist()}),
                Repair("It is a real value", "mark_missing", {"column": name, "codes": []}),
            ),
        )
