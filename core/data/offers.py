"""Availability as a formula over a table's rows, for repairs that must spare unavailable alternatives."""

from core.data.choices import ChoiceData
from core.formula import literal, quoted, to_text
from core.spec import Setup
from core.spec.scope import Scope


def where_offered(setup: Setup, data: ChoiceData, positions: list[int]) -> str:
    """True where one of these alternatives is available; empty if that is everywhere."""
    scope, tests = Scope(setup, data.columns), []
    for name in (data.alternatives[position] for position in positions):
        formula = setup.alternative(name).available
        test = [to_text(scope.written(formula, name), above=2)] if formula else []
        own = any(setup.alternative(other).available != formula for other in setup.alternatives)
        if setup.data.alternative and (own or len(positions) < len(data.codes)):
            test.append(f"{quoted(setup.data.alternative)} == {literal(data.codes[name])}")
        tests.append(" and ".join(test))
    return "" if "" in tests else " or ".join(dict.fromkeys(tests))
