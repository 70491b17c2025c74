"""Formulas that are a sum of traits with a coefficient each: the shift of a mean, and class membership."""

from collections.abc import Sequence

from core.formula import Name, Node, add, addends, multiply, names, parse, to_text, walk
from core.spec.model import Model, Parameter
from core.spec.terms.names import Vocabulary, fresh
from core.spec.terms.parameters import declared, parsed
from core.spec.terms.sharing import suffixed, words_of
from core.spec.terms.term import Level, condition


def traits_in(text: str | None, model: Model) -> list[str]:
    node = parsed(text or "0")
    found = (each.name for each in (walk(node) if node else ()) if isinstance(each, Name))
    return [name for name in dict.fromkeys(found) if name not in model.parameters]


def trait_values(trait: str, levels: Sequence[Level] = ()) -> list[Node]:
    """The trait itself, or a dummy for each of these categories."""
    return [condition(trait, "==", level) for level in levels] or [Name(trait)]


def extended(
    model: Model, words: Vocabulary, text: str | None, values: Sequence[Node], owner: str
) -> tuple[Model, str]:
    """The model with a coefficient g_value_owner declared for each value, and the formula with them added."""
    taken = words.taken(model)
    new = {fresh(suffixed("g", f"{words_of(value)} {owner}"), taken): value for value in values}
    terms = (multiply(Name(name), value) for name, value in new.items())
    formula = to_text(add(*addends(parse(text or "0")), *terms))
    return declared(model, dict.fromkeys(new, Parameter())), formula


def without(text: str, trait: str) -> str:
    return to_text(add(*(each for each in addends(parse(text)) if trait not in names(each))))
