"""The terms that a route's utility can be ticked together from. The formula stays the one record of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.data.network import ANGLE, REVERSES, Roads, Trips
from core.formula import (
    FUNCTIONS,
    ONE,
    Evaluator,
    FormulaError,
    Labels,
    Name,
    Node,
    add,
    addends,
    derivative,
    literal,
    multiply,
    names,
    parse,
    quoted,
    to_text,
)
from core.spec import EVERY_OTHER, Model, Options
from core.spec.terms.names import fresh, slug

NEVER_TAKEN = -20.0  # the utility of what nobody does
_MOST_CATEGORIES = 12
_COSTS = ("time", "minute", "length", "distance")  # a first model takes the first attribute named like one


@dataclass(frozen=True)
class Term:
    title: str
    meaning: str
    factor: Node  # what its parameter multiplies
    stem: str  # of its parameter's name
    of_turns: bool = False


_CONSTANT = Term("Link constant", "The cost of one more junction, whatever the link is like.", ONE, "link")


def offered(roads: Roads) -> list[Term]:
    return [*_of_columns(roads, False), _CONSTANT, *_of_geometry(roads), *_of_columns(roads, True)]


def _of_columns(roads: Roads, of_turns: bool) -> Iterator[Term]:
    owner = "turn" if of_turns else "link"
    for name, values in (roads.of_turns if of_turns else roads.of_links).items():
        if name in (ANGLE, REVERSES) and of_turns:
            continue
        if not isinstance(values, Labels) or np.isfinite(values.numbers).mean() > 0.5:
            yield Term(name, f"The effect of one more unit of a {owner}'s {name}.", Name(name), slug(name), of_turns)
        elif len(values.labels) <= _MOST_CATEGORIES:
            for label in values.labels:
                meaning = f"The effect of such a {owner}, against the kinds that are not ticked."
                factor = parse(f"{quoted(name)} == {literal(label)}")
                yield Term(f"{name}: {label}", meaning, factor, slug(name, label), of_turns)


def _of_geometry(roads: Roads) -> Iterator[Term]:
    angles, back = roads.of_turns.get(ANGLE), REVERSES
    if isinstance(angles, np.ndarray):
        in_degrees = (np.abs(angles) > 7).any()
        slight, sharp, half = (30, 177.6, 180) if in_degrees else (0.5236, 3.1, 3.1416)
        left, back = f"{ANGLE} > -{sharp} and {ANGLE} < -{slight}", f"abs({ANGLE}) > {sharp}"
        if (angles > 1.1 * half).any():  # they run from 0 to a full circle
            first, last = round(2 * half - sharp, 4), round(2 * half - slight, 4)
            left, back = f"{ANGLE} > {first} and {ANGLE} < {last}", f"{ANGLE} > {sharp} and {ANGLE} < {first}"
        right = f"{ANGLE} > {slight} and {ANGLE} < {sharp}"
        for side, test in (("left", left), ("right", right)):
            meaning = f"The cost of turning {side} by more than 30°. Angles are measured clockwise."
            yield Term(f"{side.title()} turn", meaning, parse(test), side, True)
    yield Term("U-turn", "The cost of going straight back.", parse(back), "uturn", True)


def _addends(model: Model) -> list[Node]:
    """Raises FormulaError if the utility can't be read."""
    return list(addends(parse(model.utilities.get(EVERY_OTHER, "").strip() or "0")))


def parameter_of(model: Model, term: Term) -> str:
    """The parameter that weighs this term; empty if it is not in the utility."""
    try:
        present = set(_addends(model))
    except FormulaError:
        return ""
    weighs = (
        name
        for name in model.parameters
        if {multiply(Name(name), term.factor), multiply(term.factor, Name(name))} & present
    )
    return next(weighs, "")


def others(model: Model, roads: Roads, usual: list[Term]) -> Iterator[Term]:
    """The utility's further terms, typed or left by a table that has gone, so that they can be unticked too."""
    try:
        present = _addends(model)
    except FormulaError:
        return
    for name in model.parameters:
        for factor in (derivative(each, name) for each in present if name in names(each)):
            text, read = to_text(factor), names(factor)
            term = Term(text, f"A term of the formula, weighed by {name}.", factor, "", not read & set(roads.of_links))
            if parameter_of(model, term) == name and all(factor != each.factor for each in usual):
                yield term


def with_term(model: Model, term: Term, roads: Roads) -> Model:
    name = fresh(f"b_{term.stem or 'term'}", {*roads.attributes, *FUNCTIONS, *model.parameters})
    formula = to_text(add(*_addends(model), multiply(Name(name), term.factor)))
    return model.but(utilities={EVERY_OTHER: formula}).with_parameter(name)


def without_term(model: Model, term: Term) -> Model:
    parameter = Name(parameter_of(model, term))
    gone = multiply(parameter, term.factor), multiply(term.factor, parameter)
    rest = [each for each in _addends(model) if each not in gone]
    parameters = {
        name: each for name, each in model.parameters.items() if name != parameter.name or name in names(add(*rest))
    }
    return model.but(utilities={EVERY_OTHER: to_text(add(*rest)) if rest else ""}, parameters=parameters)


def first_model(roads: Roads, trips: Trips) -> Model:
    """A kind of turn that none of the trips makes is ruled out, since its parameter could not be estimated."""
    terms = offered(roads)
    costs = [term for word in _COSTS for term in terms if word in term.stem and isinstance(term.factor, Name)]
    # The first of each: a table may have a column called left beside its angles.
    turns = [next((term for term in terms if term.of_turns and term.stem == stem), None) for stem in ("left", "uturn")]
    model = Model(options=Options(family="recursive_logit"))
    for term in (*costs[:1], _CONSTANT, *filter(None, turns)):
        if np.any(values := Evaluator(roads.at_turns).numbers(term.factor)):  # some networks permit no U-turn
            model = with_term(model, term, roads)
            if term.of_turns and not np.any(values[trips.turn[trips.turn >= 0]]):
                model = model.with_parameter(parameter_of(model, term), fixed=NEVER_TAKEN)
    return model
