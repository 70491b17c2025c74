"""A proposal as a sentence, with the labels and units of the set-up."""

from core.analyses.advisor.cells import Cells
from core.analyses.advisor.factors import Factor
from core.analyses.advisor.step import Step
from core.analyses.advisor.variables import Variable
from core.formula import Name, names, spelled
from core.results.numbers import amount, with_unit
from core.results.words import listing
from core.spec import EVERY_OTHER
from core.spec.terms.wording import title


def sentence(before: Step, step: Step) -> str:
    text = _clause(before, step)
    return text if "_" in text.split()[0] else f"{text[0].upper()}{text[1:]}"


def label(variable: Variable, cells: Cells) -> str:
    """Walking time, or else time of walk."""
    setup, (key, *others) = cells.grid.words.setup, variable.nodes
    if variable.is_trait or others or key == EVERY_OTHER:
        return setup.label(variable.name)
    meaning = cells.meaning(Name(variable.name), key)
    source = setup.alternative(key).attributes.get(variable.name, variable.name)
    is_own = all(cells.data.columns[column].ndim == 1 for column in names(meaning))
    if is_own and (source == variable.name or setup.note(source).label):
        return setup.label(source)
    return f"{setup.label(variable.name)} of {key}"


def unit(variable: Variable, cells: Cells) -> str:
    notes = map(cells.grid.words.setup.note, (variable.name, *sorted(variable.columns)[: len(variable.columns) == 1]))
    return next((note.unit for note in notes if note.unit), "")


def subject(keys: tuple[str, ...]) -> str:
    return "an alternative" if EVERY_OTHER in keys else listing(keys, 4)


def condition(factor: Factor, cells: Cells) -> str:
    """Of a switch, as "age is over 50 years"."""
    name = label(factor.variable, cells)
    if factor.form == "over":
        return f"{name} is over {_quantity(factor, cells)}"
    return f"{name} is {' or '.join(map(spelled, factor.levels or factor.variable.levels[1:]))}"


def _quantity(factor: Factor, cells: Cells) -> str:
    return with_unit(amount(factor.at), unit(factor.variable, cells))


def _clause(before: Step, step: Step) -> str:
    assert step.edit
    if step.candidate is None:
        return f"{_coefficient(before, step.edit.parameter)} differs from person to person"
    keys, factors, cells = step.candidate.keys, step.candidate.factors, step.features.cells
    if not factors:
        return f"{listing(keys)} are closer substitutes for each other than for the rest"
    first, rises = factors[0], _raises(step)
    name, is_read = label(first.variable, cells), before.editor.reads(first, keys)
    own = cells.positions(*keys)  # it may be read inside a formula, where the grid has no row for it
    is_read |= any(spot.column in first.variable.columns and spot.alternative in own for spot in before.rises)
    appeal = f"{subject(keys)} {'more' if rises else 'less'} attractive"
    matters = f"{name} matters {'less' if rises == step.deters(first.variable) else 'more'}"
    is_slope = not (first.variable.is_trait or first.is_switch)
    if factors[1:] and is_slope:
        return f"{matters} {_circumstance(factors[1], cells)}"
    if first.is_switch:
        state = f"{subject(keys)} {'are' if keys[1:] else 'is'} {'more' if rises else 'less'} attractive"
        return f"{state} where {' and '.join(condition(each, cells) for each in factors)}"
    if factors[1:]:
        return f"{_growth(first, cells)} does more to make {appeal} {_circumstance(factors[1], cells)}"
    if step.edit.way == "capped":
        return f"{name} stops mattering beyond about {_quantity(first, cells)}"
    if first.form == "log" and is_read and is_slope and step.deters(first.variable):
        return f"{name} matters less and less as it grows"
    if first.form == "log" and is_read:
        return f"the effect of {name} on {subject(keys)} is curved, not straight"
    if first.form == "log":
        return f"higher {name} makes {appeal}, though by less and less"
    if first.form == "beyond" and is_read:
        turn = f"{name} counts more {'in favour of' if rises else 'against'} {subject(keys)}"
        return f"{matters if is_slope else turn} after about {_quantity(first, cells)}"
    if is_read and is_slope:
        return f"{matters} than {'the shared coefficient says' if step.edit.way == 'split' else 'the model has it'}"
    return f"{_growth(first, cells)} makes {appeal}"


def _raises(step: Step) -> bool:
    """Whether the proposal's coefficient lifts utility."""
    assert step.edit
    return step.stage.known[step.edit.parameter] > step.stage.known.get(step.edit.parted_from, 0)


def _growth(factor: Factor, cells: Cells) -> str:
    name = label(factor.variable, cells)
    return f"higher {name}{f' beyond about {_quantity(factor, cells)}' * (factor.form == 'beyond')}"


def _circumstance(factor: Factor, cells: Cells) -> str:
    return f"where {condition(factor, cells)}" if factor.is_switch else f"with {_growth(factor, cells)}"


def _coefficient(step: Step, name: str) -> str:
    grid = step.editor.grid
    term = next(term for term in grid.terms if name in term.coefficients)
    keys = tuple(key for key, cell in term.cells.items() if name in cell.coefficients)
    if term.is_constant:
        return f"the liking for {subject(keys)}"
    return f"how much {title(grid, term)} matters{f' for {subject(keys)}' * (len(keys) < len(grid.columns))}"
