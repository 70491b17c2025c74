"""The names under which a model file expects to find columns."""

from collections.abc import Iterable

from core.spec.spec import Spec
from core.spec.terms.parameters import mentioned


def expected_columns(spec: Spec) -> set[str]:
    """Every name that it uses and does not define. Where a text may be a name or a formula, both readings count."""
    setup, model, data = spec.setup, spec.model, spec.setup.data
    expected, derived = set[str](), set[str]()
    for name, formula in setup.variables.items():
        expected |= mentioned(formula) - derived
        derived.add(name)
    alternatives = setup.alternatives.values()
    of_the_table = [
        *(data.choice, data.alternative, data.keep, data.weight, *data.leave_out),
        *(*data.situation, *data.person, *data.cluster, *data.traits),
        *(text for each in alternatives for text in each.attributes.values()),
        *(model.influence.group if model.influence else ()),
    ]
    changes = [change for scenario in setup.forecast.scenarios.values() for change in scenario.changes]
    of_alternatives = [
        *(*data.categorical, *data.less_is_better, *setup.columns),
        *(each.available for each in alternatives),
        *(*model.utilities.values(), *model.other_formulas, *(each.shift for each in model.parameters.values())),
        *((model.control.attribute, *model.control.instruments) if model.control else ()),
        *(text for change in changes for text in (change.attribute, change.where)),
    ]
    defined = {*derived, *setup.attribute_names, *model.parameters}
    return expected | (_names(of_the_table) - derived) | (_names(of_alternatives) - defined)


def _names(texts: Iterable[str | None]) -> set[str]:
    given = set(filter(None, texts))
    return given | mentioned(*given)
