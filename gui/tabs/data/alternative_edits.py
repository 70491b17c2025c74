"""Changes to alternatives and their attributes. A new name is carried into every model."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TypeVar

from core.data.guess.doubts import settled
from core.data.guess.words import kind_of, unused
from core.formula import Name, identity, substitute, to_text
from core.results import InputError
from core.spec import EVERY_OTHER, Alternative, Code, Model, Setup
from core.spec.terms import Grid, Vocabulary
from core.spec.terms.alternatives import named_after
from core.spec.terms.parameters import mentioned, parsed, pruned
from core.spec.terms.removal import rebased
from core.study.study import Study

T = TypeVar("T")


def _rekeyed(items: Mapping[str, T], name: str, new_name: str) -> dict[str, T]:
    return {new_name if key == name else key: value for key, value in items.items()}


def _without(items: Mapping[str, T], name: str) -> dict[str, T]:
    return {key: value for key, value in items.items() if key != name}


def _with_models(study: Study, setup: Setup, edit: Callable[[Model], Model]) -> Study:
    return replace(study, setup=setup, models={name: edit(model) for name, model in study.models.items()})


def checked_name(name: str, taken: Collection[str]) -> str:
    if not (name := name.strip()) or name == EVERY_OTHER:
        raise InputError.of("That can't be a name.", "Type a word or two.")
    if name in taken:
        raise InputError.of(f"The name {name} is already in use.", "Choose another.")
    return name


def code_of(setup: Setup, name: str) -> Code:
    code = setup.alternatives[name].code
    return name if code is None else code


def with_alternative(setup: Setup, name: str, **changes: object) -> Setup:
    if name not in setup.alternatives:  # while the edit waited on a worker
        raise InputError.of(f"{name} was renamed or removed before this change was made.", "Make the change again.")
    return setup.but(alternatives={**setup.alternatives, name: setup.alternatives[name].but(**changes)})


def renamed_alternative(study: Study, name: str, new_name: str) -> Study:
    nests = [nest for model in study.models.values() for nest in model.nests]
    new_name = checked_name(new_name, {*study.setup.alternatives, *nests} - {name})
    setup = with_alternative(study.setup, name, code=code_of(study.setup, name))
    setup = setup.but(forecast=setup.forecast.with_alternative_renamed(name, new_name))

    words = Vocabulary(study.setup, tuple(study.setup.alternatives), study.survey.columns)

    def carried(model: Model) -> Model:
        model = named_after(model, words, name, new_name)
        nests = {key: nest.but(members=_rekeyed(nest.members, name, new_name)) for key, nest in model.nests.items()}
        targets = _rekeyed(model.calibration, name, new_name)
        model = model.but(control=model.control and model.control.with_alternative_renamed(name, new_name))
        return model.but(utilities=_rekeyed(model.utilities, name, new_name), nests=nests, calibration=targets)

    return _with_models(study, setup.but(alternatives=_rekeyed(setup.alternatives, name, new_name)), carried)


def without_alternative(study: Study, name: str) -> Study:
    setup = study.setup.but(alternatives=_without(study.setup.alternatives, name))
    words = Vocabulary(setup, tuple(setup.alternatives), study.survey.columns)

    def carried(model: Model) -> Model:
        nests, gone = dict(model.nests), [name]
        while gone:  # a nest that is left empty goes too
            member = gone.pop()
            nests = {
                key: nest.but(members=_without(nest.members, member)) for key, nest in nests.items() if key != member
            }
            gone += [key for key, nest in nests.items() if not nest.members and key not in gone]
        model = model.but(control=model.control and model.control.with_alternative_renamed(name, None))
        model = pruned(model.but(utilities=_without(model.utilities, name), nests=nests, calibration={}))
        return rebased(Grid.read(model, words)) if setup.alternatives else model

    return _with_models(study, setup, carried)


def with_new_alternative(setup: Setup, codes: Collection[Code]) -> Setup:
    """With the first code that no alternative has. In long data it reads the same columns as the others."""
    taken = {identity(code_of(setup, name)) for name in setup.alternatives}
    free = next(code for code in (*codes, *range(1, len(taken) + 2)) if identity(code) not in taken)
    like = next(iter(setup.alternatives.values()), Alternative()) if setup.data.is_long else Alternative()
    name = unused(free if isinstance(free, str) else f"alternative {free}", setup.alternatives)
    return setup.but(alternatives={**setup.alternatives, name: like.but(code=free)})


def with_code(setup: Setup, name: str, code: Code) -> Setup:
    """An alternative that had this code gets the other in exchange."""
    for other in setup.alternatives:
        if other != name and identity(code_of(setup, other)) == identity(code):
            setup = with_alternative(setup, other, code=code_of(setup, name))
    return settled(with_alternative(setup, name, code=code), "codes")


def with_attribute(setup: Setup, names: Collection[str], attribute: str, column: str | None) -> Setup:
    """Where these alternatives find an attribute; None if they don't have it."""
    is_new = attribute not in setup.attribute_names
    for name in names:
        attributes = setup.alternatives[name].attributes
        changed = {**attributes, attribute: column} if column else _without(attributes, attribute)
        setup = with_alternative(setup, name, attributes=changed)
    data = setup.data
    if column and is_new and (kind := kind_of(attribute)):
        costly = tuple(dict.fromkeys([*data.less_is_better, attribute]))
        setup = setup.with_note(attribute, kind=kind).with_data(less_is_better=costly)
    elif attribute not in setup.attribute_names:
        setup = setup.with_data(
            less_is_better=tuple(each for each in data.less_is_better if each != attribute),
            categorical=tuple(each for each in data.categorical if each != attribute),
        )
    return setup.with_data(traits=tuple(each for each in data.traits if each != column))


def renamed_attribute(study: Study, name: str, new_name: str) -> Study:
    setup = study.setup
    parameters = [parameter for model in study.models.values() for parameter in model.parameters]
    new_name = checked_name(
        new_name, {*setup.attribute_names, *study.survey.columns, *setup.variables, *parameters} - {name}
    )

    def rewritten(text: str) -> str:
        node = parsed(text)
        return to_text(substitute(node, {name: Name(new_name)})) if node and name in mentioned(text) else text

    def swapped(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(new_name if each == name else each for each in names)

    def carried(model: Model) -> Model:
        owns = {key: name in setup.alternative(key).attributes or key == EVERY_OTHER for key in model.utilities}
        return model.with_learning(trusted=swapped(model.learning.trusted)).but(
            utilities={key: rewritten(text) if owns[key] else text for key, text in model.utilities.items()},
            control=model.control and model.control.with_attribute_renamed(name, new_name),
        )

    alternatives = {
        key: each.but(
            attributes=_rekeyed(each.attributes, name, new_name), available=each.available and rewritten(each.available)
        )
        for key, each in setup.alternatives.items()
        if name in each.attributes
    }
    notes = setup.columns | ({new_name: setup.columns[name]} if name in setup.columns else {})
    changed = setup.but(
        alternatives=setup.alternatives | alternatives,
        forecast=setup.forecast.with_changes(lambda each: each.but(attribute=swapped((each.attribute,))[0])),
        columns=notes if name in study.survey.columns else _without(notes, name),
    ).with_data(less_is_better=swapped(setup.data.less_is_better), categorical=swapped(setup.data.categorical))
    return _with_models(study, changed, carried)
