"""A model written out: its utilities, and what the names in them stand for."""

from collections.abc import Iterator

from core.analyses import common
from core.analyses.analysis import Analysis
from core.data.guess.facts import columns_in
from core.formula import Call, Name, Number, literal, names, parse
from core.results import Column, Finding, Progress, Table
from core.results.words import listing
from core.spec import EVERY_OTHER, Model, Setup
from core.spec.terms.wording import listed, spoken
from core.study.study import Study

Rows = Iterator[tuple[str, str]]

_SIGNS = {" * ": " × ", " - ": " − ", " == ": " = ", " != ": " ≠ ", " <= ": " ≤ ", " >= ": " ≥ "}


def _equations(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model, setup = study.models[name], study.setup
    summary = f"{name} is of the family “{model.family_name}”."
    if setup.network:
        summary += (
            " At each junction, a traveller weighs this utility of the next link and the best of what follows it."
        )
    elif model.family.uses_utilities:
        summary += " A utility is an alternative's score: the higher it is, the likelier the choice."
    else:
        return Finding("Equations", f"{summary} It has no equations: it learns the form of its predictions from data.")
    summary += " A network adds to these utilities." * model.family.learned
    utilities = ((whose, _typeset(text)) for whose, text in utilities_of(model, setup))
    tables = (
        _table("utilities", "Utilities", "Alternative", "Utility", utilities),
        _table("definitions", "What the variables stand for", "Variable", "Definition", _definitions(model, setup)),
        _table("structure", "Further assumptions", "Part", "Assumption", _structure(model, setup)),
    )
    return Finding("Equations", summary, tuple(table for table in tables if table.rows))


def utilities_of(model: Model, setup: Setup) -> Rows:
    """Whose each is, and its formula. One that all share is given once."""
    texts = set(model.utilities.values())
    if len(texts) == 1 and (EVERY_OTHER in model.utilities or model.utilities.keys() == setup.alternatives.keys()):
        yield "The next link" if setup.network else "All", texts.pop()
    else:
        yield from (("Every other" if each == EVERY_OTHER else each, text) for each, text in model.utilities.items())


def _table(name: str, title: str, first: str, second: str, rows: Rows) -> Table:
    return Table(name, title, tuple(Column(label.lower(), label, "text") for label in (first, second)), tuple(rows))


def _typeset(formula: str) -> str:
    text = " ".join(formula.split())
    for typed, sign in _SIGNS.items():
        text = text.replace(typed, sign)
    return text


def _definitions(model: Model, setup: Setup) -> Rows:
    used = {name for text in model.utilities.values() for name in names(parse(text))} - model.parameters.keys()
    sources: dict[str, list[str]] = {}
    for owner, alternative in setup.alternatives.items():
        for attribute, formula in alternative.attributes.items():
            if attribute in used:
                sources.setdefault(attribute, []).append(_typeset(formula) + f" for {owner}" * (owner != EVERY_OTHER))
                used |= columns_in(formula, setup.variables) & setup.variables.keys()
    for attribute in list(sources):  # as in long data, where it is simply its column
        if {each.attributes.get(attribute, attribute) for each in setup.alternatives.values()} == {attribute}:
            del sources[attribute]
    for variable, formula in reversed(setup.variables.items()):  # each may use those before it
        if variable in used:
            sources[variable] = [_derived(formula, setup)]
            used |= columns_in(formula, setup.variables) & setup.variables.keys()
    for name in sorted(used, key=lambda each: (each.casefold(), each)):
        label, unit = setup.label(name), setup.note(name).unit
        meaning = f"{label * (label != name)} {f'({unit})' * bool(unit)}".strip()
        if text := ": ".join(filter(None, [meaning, listing(sources.get(name, []), 12)])):
            yield name, text


def _derived(formula: str, setup: Setup) -> str:
    """The two that filling blanks makes are put in words."""
    match parse(formula):
        case Call("missing", (Name(),)) as test:
            return f"1 where {spoken(test, setup)}"
        case Call("where", (Call("missing", (Name(name),)), Number(value), Name(kept))) if kept == name:
            return f"{name}, or {literal(value)} where that is blank"
    return _typeset(formula)


def _structure(model: Model, setup: Setup) -> Rows:
    for name, nest in model.nests.items():
        members = [member + f" (share {share})" * (share != "1") for member, share in nest.members.items()]
        yield f"Nest {name}", f"{listing(members, 12)}, with λ = {_typeset(nest.lambda_)}"
    for name, each in model.classes.items():
        yield f"Class {name}", f"Membership score {_typeset(each.membership)}"
    if model.influence:
        yield (
            "Social influence",
            f"Utility also has the expected share among those alike in {listed(model.influence.group, setup)}",
        )
    if model.control:
        attribute, instruments = setup.label(model.control.attribute), listed(model.control.instruments, setup)
        yield "Control function", f"Utility also has the residual of {attribute} on {instruments}"
    if shares := model.calibration:
        yield "Calibration", f"Constants are added that give {listing([f'{n} {s:.1%}' for n, s in shares.items()], 12)}"
    for name, parameter in model.parameters.items():
        limits = {"fixed at": parameter.fixed, "at least": parameter.lower, "at most": parameter.upper}
        facts = [
            f"{(parameter.distribution or '').replace('_', ' ')} over people" * bool(parameter.distribution),
            f"its mean shifted by {_typeset(parameter.shift or '')}" * bool(parameter.shift),
            "correlated" * (name in model.options.correlated),
            "differs by class" * parameter.by_class,
            *(f"{words} {value:g}" for words, value in limits.items() if value is not None),
        ]
        if text := "; ".join(filter(None, facts)):
            yield name, text[0].upper() + text[1:]


EQUATIONS = Analysis(
    "equations", "Equations", "How is the model written?", common.NoOptions, _equations, reads="either"
)
