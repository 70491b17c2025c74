"""Codes such as -99 that would be read as amounts."""

from collections.abc import Iterator

import numpy as np

from core.data.no_answer import CUSTOMARY, UNMISTAKABLE
from core.data.review.usage import Usage
from core.formula import numeric, spelled
from core.results import Problem, Repair
from core.results.words import listing

NO_ANSWER = CUSTOMARY


def code_problems(usage: Usage) -> Iterator[Problem]:
    """Only where a column has no other negative value, and the user has not yet said what its codes are."""
    data, setup = usage.data, usage.setup
    for name, positions in usage.amounts.items():
        values = numeric(data.columns[name])
        if setup.note(name).missing is not None or name in usage.guarded or not (values < 0).any():
            continue
        in_use = np.zeros_like(data.available)
        in_use[positions] = data.available[positions]
        cells = np.broadcast_to(values, in_use.shape)
        codes = np.unique(cells[in_use & (values < 0)])
        is_effect_coded = np.isin(cells[in_use], (-1, 0, 1)).all()
        if not len(codes) or is_effect_coded or not np.isin(codes, CUSTOMARY).all():
            continue
        found = listing(list(map(spelled, codes)))
        yield Problem(
            f"{name} is {found} in {data.where(in_use & (values < 0))}, which looks like a code for no answer.",
            f"Say whether it is: in a model file, give [columns.{name}] a list of codes as missing, or an empty list.",
            "error" if np.isin(codes, UNMISTAKABLE).any() else "advice",
            (
                Repair("It means no answer", "mark_missing", {"column": name, "codes": codes.tolist()}),
                Repair("It is a real value", "mark_missing", {"column": name, "codes": []}),
            ),
        )
