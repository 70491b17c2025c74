"""What a learned model reads, as a table."""

from core.data.choices import ChoiceData
from core.formula import names, to_text
from core.models.learned.coding import category_of
from core.models.learned.inputs import Input, inputs_of
from core.results import Column, Table
from core.results.words import count, listing
from core.spec import Spec

_COLUMNS = (
    Column("input", "Input", "text"),
    Column("role", "Role", "text", "An attribute differs between alternatives; a trait describes the person or trip."),
    Column("kind", "Read as", "text", "A number has an order and a size; categories are only told apart."),
    Column("source", "From", "text", "The file's own columns that it is made of."),
)


def inputs_table(spec: Spec, data: ChoiceData) -> Table:
    """It reads whole columns. Raises InputError if a formula has a mistake."""
    rows = tuple(
        (
            spec.setup.label(each.name),
            "Trait" if each.is_trait else "Attribute",
            _kind(each, spec, data),
            _source(each, data),
        )
        for each in inputs_of(spec, data.columns, data.alternatives)
    )
    hybrid = spec.model.family.uses_utilities
    return Table(
        "inputs", "What the network reads, beside your utilities" if hybrid else "What the model reads", _COLUMNS, rows
    )


def _kind(source: Input, spec: Spec, data: ChoiceData) -> str:
    if category := category_of(source, data):
        return count(category.size, "category", "categories")
    return "A number" + "; less is better" * (source.less_is_better and spec.model.settings.monotone)


def _source(source: Input, data: ChoiceData) -> str:
    parts = []
    for group in source.groups:
        owners = f"{listing([data.alternatives[j] for j in group.positions], 3)}: "
        columns = ", ".join(sorted(names(group.formula))) or to_text(group.formula)
        parts.append(owners * (len(group.positions) < len(data.codes)) + columns)
    return "; ".join(parts)
