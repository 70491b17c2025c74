"""The formulas that a model reads, for the checks on its columns."""

from core.data.choices import ChoiceData
from core.data.review import Term, Usage
from core.formula import Labels, addends
from core.models.contract import FittedModel
from core.models.utility.endogenous.stages import instrument_terms
from core.models.utility.sparse.fitted import SparseModel
from core.models.utility.structure.utilities import resolved_utilities
from core.spec import Setup, Spec
from core.spec.scope import Scope


def usage_of(spec: Spec, data: ChoiceData) -> Usage:
    family, terms = spec.model.family, list[Term]()
    if family.uses_utilities:
        utilities = resolved_utilities(spec, Scope(spec.setup, data.columns), data.alternatives)
        terms += [(group.positions, term) for group in utilities for term in addends(group.formula)]
    if spec.model.control:
        terms += instrument_terms(spec, data)
    if family.learned:
        terms += [*attribute_terms(spec.setup, data), *_trait_terms(spec.setup, data)]
    return Usage(data, spec.setup, terms)


def usage_in(model: FittedModel, data: ChoiceData) -> Usage:
    """A lasso no longer reads the terms that it dropped."""
    return usage_of(model.structure(data).spec if isinstance(model, SparseModel) else model.spec, data)


def attribute_terms(setup: Setup, data: ChoiceData) -> list[Term]:
    scope, positions = Scope(setup, data.columns), dict[str, list[int]]()
    for position, name in enumerate(data.alternatives):
        for formula in setup.alternative(name).attributes.values():
            positions.setdefault(formula, []).append(position)
    return [(owners, scope.column(formula, "an attribute")) for formula, owners in positions.items()]


def _trait_terms(setup: Setup, data: ChoiceData) -> list[Term]:
    """Those that are amounts."""
    scope, everyone = Scope(setup, data.columns), range(len(data.codes))
    traits = [scope.column(name, "a trait") for name in setup.data.traits if name not in setup.data.categorical]
    return [(everyone, trait) for trait in traits if not isinstance(data.evaluator().value(trait), Labels)]
