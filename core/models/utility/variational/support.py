"""The range of each parameter, and the models whose posterior can't be fitted."""

from collections.abc import Iterator

import numpy as np

from core.formula import Array
from core.models.utility.structure.structure import Structure
from core.results import Problem
from core.results.words import listing
from core.spec import Model
from core.spec.repairs import BY_LIKELIHOOD


def ranges(structure: Structure) -> tuple[Array, Array]:
    """The lowest and highest values. A spread's sign means nothing, so it is kept above 0."""
    limits, is_spread = structure.limits, [unknown.role == "spread" for unknown in structure.unknowns.values()]
    lower, upper = np.where(is_spread, np.maximum(limits.lower, 0), limits.lower), limits.upper.copy()
    for row, ceiling in zip(limits.rows, limits.ceilings, strict=True):
        if len(involved := np.flatnonzero(row)) == 1:
            at = involved[0]
            if row[at] > 0:
                upper[at] = min(upper[at], ceiling / row[at])
            else:
                lower[at] = max(lower[at], ceiling / row[at])
    return lower, upper


def unsupported(model: Model) -> Iterator[Problem]:
    """What shows in the specification alone."""
    if model.family.learned:
        yield _refusal(f"Variational Bayes is for logits and probits, and the model's family is {model.family_name}.")
    elif len(model.classes) > 1:
        yield _refusal("Latent classes give a posterior with several peaks, which variational Bayes can't follow.")


def out_of_range(structure: Structure) -> Iterator[Problem]:
    """What shows once the parameters are listed."""
    rows, (lower, upper) = structure.limits.rows, ranges(structure)
    if tied := [structure.names[at] for at in np.flatnonzero(rows[np.count_nonzero(rows, axis=1) > 1].any(axis=0))]:
        cause = f"{listing(tied)} limit one another, and variational Bayes needs each to have a range of its own."
        yield Problem(cause, "Fix all but one of them, or use maximum likelihood.", repairs=(BY_LIKELIHOOD,))
    if cramped := [structure.names[at] for at in np.flatnonzero(lower >= upper)]:
        yield Problem(f"The bounds of {listing(cramped)} leave no room for a posterior.", "Widen them, or fix it.")
    if not structure.names:
        yield _refusal("Every parameter is fixed, so there is no posterior to find.")


def _refusal(cause: str) -> Problem:
    return Problem(cause, "Change the model, or use maximum likelihood.", repairs=(BY_LIKELIHOOD,))
