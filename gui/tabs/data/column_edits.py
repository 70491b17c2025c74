"""Changes to columns: their roles and marks, the derived ones, and the row filter."""

from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import replace

from core.data.guess.facts import columns_in
from core.data.guess.roles import attributes_by_column, sources
from core.formula import Call, names, parse, to_text
from core.results import InputError
from core.results.words import listing
from core.spec import Setup
from core.spec.terms import removal
from core.spec.terms.parameters import mentioned, parsed
from core.study.study import Study
from gui.tabs.data.alternative_edits import with_alternative, with_attribute
from gui.tabs.data.editor import followed


def with_members(setup: Setup, key: str, names: Iterable[str], member: bool) -> Setup:
    """With names added to, or taken from, one of the lists of `[data]`."""
    listed, given = getattr(setup.data, key), dict.fromkeys(names)
    after = tuple(dict.fromkeys(listed) | given if member else (each for each in listed if each not in given))
    return setup if after == listed else setup.with_data(**{key: after})


def with_role(setup: Setup, columns: Collection[str], role: str, alternatives: Collection[str] = ()) -> Setup:
    """Roles: attribute (of these alternatives), trait, category and unused."""
    for column in columns:
        places = ((name, *pair) for name, each in setup.alternatives.items() for pair in each.attributes.items())
        # In long data, an alternative to which the column does not apply has 0 for it.
        held = [(name, key) for name, key, text in places if text == column or (key, text) == (column, "0")]
        for name, attribute in held:
            setup = with_attribute(setup, [name], attribute, None)
        if role == "attribute":
            taken = {key for name in alternatives for key in setup.alternatives[name].attributes}
            free = next((key for _, key in held if key not in taken), column)
            setup = with_attribute(setup, alternatives, free, column)
    if role == "attribute":
        return setup
    setup = with_members(setup, "traits", columns, role != "unused")
    return with_members(setup, "categorical", columns, role == "category")


def filters(setup: Setup) -> list[str]:
    """The conditions that a row must all meet."""
    node = parsed(setup.data.keep or "")
    if isinstance(node, Call) and node.op == "and":
        return [to_text(each) for each in node.args]
    return [setup.data.keep] if setup.data.keep else []


def with_filters(setup: Setup, conditions: list[str]) -> Setup:
    if len(conditions) > 1:
        conditions = [to_text(node, above=1) if (node := parsed(text)) else text for text in conditions]
    return setup.with_data(keep=" and ".join(conditions) or None)


def with_variable(setup: Setup, columns: Collection[str], name: str, formula: str) -> Setup:
    """One that takes a column's place goes as early as it can, so that the other derived columns read it."""
    if name in setup.variables:
        return setup.but(variables={**setup.variables, name: formula})
    entries = list(setup.variables.items())
    if name in columns:
        after = max((at + 1 for at, (other, _) in enumerate(entries) if other in mentioned(formula)), default=0)
        return setup.but(variables=dict([*entries[:after], (name, formula), *entries[after:]]))
    describes = attributes_by_column(columns, setup).keys() & (sources(formula, columns, setup) | names(parse(formula)))
    return with_members(setup.but(variables=dict([*entries, (name, formula)])), "traits", [name], not describes)


def without_variable(study: Study, name: str) -> Study:
    setup = study.setup
    if name not in study.survey.columns:
        _check_unused(study, name)
        for key in ("traits", "categorical", "less_is_better"):
            setup = with_members(setup, key, [name], False)
        setup = setup.but(columns={key: note for key, note in setup.columns.items() if key != name})
    return study.with_setup(setup.but(variables={key: text for key, text in setup.variables.items() if key != name}))


def without_columns(study: Study, gone: Set[str]) -> Study:
    """With nothing left that names these columns of the table. Terms that read them leave every model."""
    setup = with_members(with_role(study.setup, gone, "unused"), "less_is_better", gone, False)
    for name in [name for name, each in setup.alternatives.items() if each.available in gone]:
        setup = with_alternative(setup, name, available=None)
    doubts = tuple(each for each in setup.data.unconfirmed if each.partition(":")[2] not in gone)
    notes = {name: note for name, note in setup.columns.items() if name not in gone}
    study = followed(study, setup.but(columns=notes).with_data(unconfirmed=doubts))
    study = replace(study, models={name: removal.without_columns(each, gone) for name, each in study.models.items()})
    for name in sorted(gone):
        _check_unused(study, name)
    return study


def readers(study: Study) -> Iterator[tuple[str, Iterable[str | None]]]:
    """Whatever reads columns, each with its formulas and the columns that it names outright."""
    setup, data = study.setup, study.setup.data
    yield "a row filter", [data.keep, *data.leave_out]
    yield "the structure", [data.choice, data.alternative, data.weight, *data.situation, *data.person, *data.cluster]
    yield from ((name, [text]) for name, text in setup.variables.items())
    yield from ((name, [each.available, *each.attributes.values()]) for name, each in setup.alternatives.items())
    for name, model in study.models.items():
        shifts, groups = (each.shift for each in model.parameters.values()), model.influence and model.influence.group
        instruments = model.control and model.control.instruments
        yield name, [*model.utilities.values(), *model.other_formulas, *shifts, *(groups or ()), *(instruments or ())]
    for name, scenario in setup.forecast.scenarios.items():
        yield name, [text for change in scenario.changes for text in (change.attribute, change.where)]


def _check_unused(study: Study, name: str) -> None:
    if users := [user for user, texts in readers(study) if any(name in columns_in(text, {name}) for text in texts)]:
        raise InputError.of(f"{name} is used by {listing(users)}.", "Change that first.")
