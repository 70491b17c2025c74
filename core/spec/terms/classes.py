"""Edits of latent classes. The last class is the base, whose membership utility is zero."""

import string
from collections.abc import Sequence

from core.formula import Node, names
from core.spec.model import LatentClass, Model, Parameter
from core.spec.terms import traits
from core.spec.terms.names import Vocabulary, fresh
from core.spec.terms.parameters import declared, parsed, pruned, utility_parameters
from core.spec.terms.reading import pieces
from core.spec.terms.sharing import suffixed

MOST_CLASSES = 10


def with_classes(model: Model, words: Vocabulary, number: int) -> Model:
    """At first every free coefficient differs by class. A new class has the traits of the others."""
    if number < 2:
        parameters = {name: each.but(by_class=False) for name, each in model.parameters.items()}
        return pruned(model.but(classes={}, parameters=parameters))
    if not model.classes:
        settings = {name: model.parameters[name] for name in utility_parameters(model)}
        model = declared(model, {name: each.but(by_class=each.fixed is None) for name, each in settings.items()})
    values, had = _trait_values(model), list(model.classes)
    # With alternatives called a and b, b_time_a may be in use, and would also be b_time in class a.
    own = utility_parameters(model)
    in_use = {name[-1] for name in own if name[-2:-1] == "_" and name[:-2] in own}
    unused = sorted(set(string.ascii_lowercase).difference(had), key=lambda letter: (letter in in_use, letter))
    *others, base = [*had, *unused][:number]
    classes = {}
    for name in others:
        membership = model.classes[name].membership if name in had else "0"
        if membership == "0":
            constant = fresh(suffixed("delta", name), words.taken(model))
            model = declared(model, {constant: Parameter()})
            model, membership = traits.extended(model, words, constant, values, name)
        classes[name] = LatentClass(membership=membership)
    return pruned(model.but(classes={**classes, base: LatentClass()}))


def membership_traits(model: Model) -> list[str]:
    found = (name for each in model.classes.values() for name in traits.traits_in(each.membership, model))
    return list(dict.fromkeys(found))


def with_trait(model: Model, words: Vocabulary, values: Sequence[Node]) -> Model:
    bare = [name for name, each in model.classes.items() if each.membership == "0"]
    base = (bare or list(model.classes))[-1:]
    for name, each in model.classes.items():
        if name not in base:
            model, membership = traits.extended(model, words, each.membership, values, name)
            model = model.but(classes={**model.classes, name: LatentClass(membership=membership)})
    return model


def without_trait(model: Model, trait: str) -> Model:
    memberships = {name: traits.without(each.membership, trait) for name, each in model.classes.items()}
    return pruned(model.but(classes={name: LatentClass(membership=text) for name, text in memberships.items()}))


def _trait_values(model: Model) -> list[Node]:
    trees = filter(None, (parsed(each.membership) for each in model.classes.values()))
    found = (piece for tree in trees for piece in pieces(tree, set(model.parameters)))
    values = (value for shape, cell in found if cell.coefficients for value in shape.values(cell.variable))
    return [value for value in dict.fromkeys(values) if names(value)]
