"""Checks every name that a set-up uses against the table's columns."""

from collections.abc import Collection

from core.results import Problem
from core.results.problem import Problems
from core.results.words import suggestion
from core.spec.scope import Scope
from core.spec.setup import Setup


def check_setup(setup: Setup, columns: Collection[str]) -> None:
    """Raises InputError with all that is wrong."""
    data, scope, problems = setup.data, Scope(setup, columns), Problems()
    if not data.choice:
        problems.append(Problem("No column is set as the choice.", "Say which column holds the choice."))
    if not setup.alternatives:
        problems.append(Problem("There are no alternatives.", "Add them, each with its code."))
    formulas: list[tuple[str | None, str, str | None]] = [
        *((name, "the derived columns", None) for name in setup.variables),
        (data.keep, "the row filter", None),
        *((formula, "what is left out", None) for formula in data.leave_out),
        (data.choice, "the choice", None),
        (data.alternative, "the alternative", None),
        (data.weight, "the weight", None),
    ]
    for name, alternative in setup.alternatives.items():
        formulas.append((alternative.available, f"the availability of {name}", name))
        formulas += [(text, f"the attribute {key} of {name}", None) for key, text in alternative.attributes.items()]
    for text, place, owner in formulas:
        with problems.gathering():
            scope.column(text or "1", place, owner)

    known = scope.known()
    for key in ("situation", "person", "cluster", "traits", "categorical", "less_is_better"):
        allowed = [*known, *setup.attribute_names] if key in ("categorical", "less_is_better") else known
        for name in getattr(data, key):
            if name not in allowed:
                remedy = suggestion(name, allowed) or "Check its spelling."
                problems.append(Problem(f"{name}, given as {key}, is not a column of the data.", remedy))
    problems.stop_on_errors()
