"""Edits of the nests. `None` stands for the root, from which hangs whatever is in no nest."""

import itertools
from collections.abc import Iterable

from core.formula import quoted
from core.results import InputError
from core.spec.model import Model, Nest, Parameter
from core.spec.terms.names import Vocabulary, checked, fresh, slug
from core.spec.terms.parameters import all_renamed, declared, mentioned, pruned
from core.spec.terms.sharing import suffixed

MOST_PAIRED = 8


def parents(model: Model, member: str) -> list[str]:
    return [name for name, nest in model.nests.items() if member in nest.members]


def children(model: Model, words: Vocabulary, nest: str | None) -> list[str]:
    if nest is not None:
        return list(model.nests[nest].members)
    nested = {member for each in model.nests.values() for member in each.members}
    return [name for name in (*model.nests, *words.alternatives) if name not in nested]


def can_hold(model: Model, nest: str, member: str) -> bool:
    """Not what it holds already, nor itself, nor a nest that it is inside."""
    above, frontier = set(), {nest}
    while frontier:
        above |= frontier
        frontier = {parent for each in frontier for parent in parents(model, each)} - above
    return member not in above and member not in model.nests[nest].members


def with_nest(
    model: Model, words: Vocabulary, name: str, members: Iterable[str] = (), parent: str | None = None
) -> Model:
    """A new nest within `parent`. Its members leave the parent for it."""
    name = checked(name, [*model.nests, *words.alternatives])
    lambda_ = fresh(suffixed("lambda", name), words.taken(model))
    nest = Nest.model_validate({"members": {}, "lambda": lambda_})
    model = declared(model.but(nests={**model.nests, name: nest}), {lambda_: Parameter()})
    model = _placed(model, parent, name, "1")
    for member in members:
        model = moved(model, words, member, parent, name)
    return model


def unused_name(model: Model, words: Vocabulary) -> str:
    numbered = (f"nest {number}" for number in itertools.count(1))
    return next(name for name in numbered if name not in model.nests and name not in words.alternatives)


def moved(model: Model, words: Vocabulary, member: str, source: str | None, target: str | None) -> Model:
    """The member takes its allocation along. One that leaves for the root stays in any other nests."""
    if source == target:
        return model
    if target is not None and member not in model.nests[target].members:
        _check(model, target, member)
        if source is None and parents(model, member):
            return crossed(model, words, member, target)
        allocation = "1" if source is None else model.nests[source].members[member]
        return _placed(_placed(model, source, member, None), target, member, allocation)
    estimated = is_estimated(model, member)
    return allocated(_placed(model, source, member, None), words, member, estimated)


def crossed(model: Model, words: Vocabulary, member: str, target: str) -> Model:
    """The member belongs to this nest as well, in shares that are estimated."""
    _check(model, target, member)
    return allocated(_placed(model, target, member, "1"), words, member, estimated=True)


def is_estimated(model: Model, member: str) -> bool:
    return any(mentioned(model.nests[nest].members[member]) for nest in parents(model, member))


def allocated(model: Model, words: Vocabulary, member: str, estimated: bool) -> Model:
    """Equal shares, or shares α₁, (1 − α₁) α₂, … and the rest, which sum to 1 whatever each α is."""
    homes = parents(model, member)
    for nest in homes:
        model = _placed(model, nest, member, "1" if len(homes) == 1 else f"1 / {len(homes)}")
    model = pruned(model)
    left: list[str] = []
    for at, nest in enumerate(homes if estimated and len(homes) > 1 else ()):
        if nest == homes[-1]:
            share = left[0][1:-1] if len(left) == 1 else " * ".join(left)
        else:
            alpha = fresh(suffixed("alpha", f"{member} {nest}"), words.taken(model))
            model = declared(model, {alpha: Parameter(start=1 / (len(homes) - at), lower=0.0, upper=1.0)})
            share = " * ".join([*left, quoted(alpha)])
            left.append(f"(1 - {quoted(alpha)})")
        model = _placed(model, nest, member, share)
    return model


def without_nest(model: Model, words: Vocabulary, name: str) -> Model:
    """Its members move up a level."""
    parent = next(iter(parents(model, name)), None)
    for member in model.nests[name].members:
        model = moved(model, words, member, name, parent)
    for each in parents(model, name):
        model = _placed(model, each, name, None)
    return pruned(model.but(nests={key: nest for key, nest in model.nests.items() if key != name}))


def without_nests(model: Model) -> Model:
    return pruned(model.but(nests={}))


def nest_renamed(model: Model, words: Vocabulary, name: str, new_name: str) -> Model:
    """Parameters that were named after the nest follow it."""
    new_name = checked(new_name, {*model.nests, *words.alternatives} - {name})
    nest = model.nests[name]
    used = mentioned(nest.lambda_, *nest.members.values())
    starts = {each: each.removesuffix(f"_{slug(name)}") for each in model.parameters if each in used}
    model = all_renamed(model, words, {each: suffixed(s, new_name) for each, s in starts.items() if s != each})

    def key(each: str) -> str:
        return new_name if each == name else each

    return model.but(
        nests={
            key(each): nest.but(members={key(member): share for member, share in nest.members.items()})
            for each, nest in model.nests.items()
        }
    )


def paired(model: Model, words: Vocabulary) -> Model:
    """A nest for each pair, in place of any others. One λ is fixed at 1, as not all can be told apart."""
    if not 3 <= len(words.alternatives) <= MOST_PAIRED:
        raise InputError.of(f"Paired nests need 3 to {MOST_PAIRED} alternatives.", "Add nests one by one.")
    model = without_nests(model)
    for pair in itertools.combinations(words.alternatives, 2):
        name = fresh(" and ".join(pair), {*model.nests, *words.alternatives})
        model = with_nest(model, words, name)
        for member in pair:
            model = _placed(model, name, member, f"1 / {len(words.alternatives) - 1}")
    return model.with_parameter(next(iter(model.nests.values())).lambda_, fixed=1.0)


def _check(model: Model, nest: str, member: str) -> None:
    if not can_hold(model, nest, member):
        cause = f"{member} can't go into {nest}: one of them already holds the other."
        raise InputError.of(cause, "Choose another nest.")


def _placed(model: Model, name: str | None, member: str, allocation: str | None) -> Model:
    """Sets a member's allocation to a nest, or with None takes it out."""
    if name is None:
        return model
    members = {**model.nests[name].members, member: allocation}
    nest = model.nests[name].but(members={key: share for key, share in members.items() if share is not None})
    return model.but(nests={**model.nests, name: nest})
