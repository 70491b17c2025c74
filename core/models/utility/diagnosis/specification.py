"""Mistakes in a model's nests, distributions and classes, found before any data is read."""

import graphlib
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from core.formula import Evaluator, FormulaError, Name, Node, Number, names, parse
from core.models.utility.structure.nests import bottom_up
from core.results import Problem, Repair
from core.results.words import listing, suggestion
from core.spec import CORRELATABLE, EVERY_OTHER, Model, Parameter, Spec
from core.spec.families import MOST_PROBIT_ALTERNATIVES, can_take

MOST_PARAMETERS, MOST_CANDIDATES = 2_000, 5_000  # a lasso estimates only the few that it keeps


def specification_problems(spec: Spec, columns: Collection[str], alternatives: Sequence[str]) -> Iterator[Problem]:
    model, setup = spec.model, spec.setup
    for name in model.parameters:
        if name in columns or name in setup.variables or name in setup.attribute_names:
            yield Problem(f"{name} is the name of both a parameter and a column.", "Rename the parameter.")
    if len(model.parameters) > (most := MOST_CANDIDATES if model.options.method == "lasso" else MOST_PARAMETERS):
        cause = f"The model has {len(model.parameters):,} parameters, and the limit is {most:,}."
        yield Problem(cause, "Group some categories, or share coefficients between alternatives.")
    for name in model.utilities.keys() - {*alternatives, EVERY_OTHER}:
        remedy = suggestion(name, alternatives) or "Remove it."
        yield Problem(f"There is a utility for {name}, which is not an alternative.", remedy)
    yield from _nests(model, alternatives)
    yield from _distributions(model)
    yield from _classes(model)
    if model.options.family == "probit":
        if model.nests or model.random:
            yield Problem(
                "A probit has its own correlated errors.", "Remove the nests and distributions, or use a logit."
            )
        if not can_take("probit", len(alternatives)):
            cause = f"A probit can have {MOST_PROBIT_ALTERNATIVES} alternatives, and there are {len(alternatives)}."
            yield Problem(cause, "Use a nested or mixed logit.")


def _nests(model: Model, alternatives: Sequence[str]) -> Iterator[Problem]:
    known = [*alternatives, *model.nests]
    allocations: dict[str, list[Node]] = {}
    for name, nest in model.nests.items():
        if name in alternatives:
            yield Problem(f"{name} is the name of both a nest and an alternative.", "Rename the nest.")
        if not nest.members:
            yield Problem(f"The nest {name} is empty.", "Put alternatives in it, or remove it.")
        for member in nest.members.keys() - set(known):
            remedy = suggestion(member, known) or f"The alternatives are {listing(alternatives)}."
            yield Problem(f"{member}, in the nest {name}, is neither an alternative nor a nest.", remedy)
        try:
            lambda_, shares = parse(nest.lambda_), {member: parse(text) for member, text in nest.members.items()}
        except FormulaError as error:
            yield Problem(f"In the nest {name}: {error}")
            continue
        for unknown in sorted(frozenset().union(*map(names, [lambda_, *shares.values()])) - model.parameters.keys()):
            remedy = suggestion(unknown, model.parameters) or "Declare it."
            yield Problem(f"{unknown}, in the nest {name}, is not a declared parameter.", remedy)
        settings = model.parameters.get(lambda_.name) if isinstance(lambda_, Name) else None
        value = lambda_.value if isinstance(lambda_, Number) else settings.fixed if settings else None
        if not isinstance(lambda_, Name | Number) or (value is not None and value <= 0):
            yield Problem(
                f"The λ of {name} can't be {nest.lambda_ if value is None else value}.",
                "Give a parameter, or a number above 0.",
            )
        for member, share in shares.items():
            allocations.setdefault(member, []).append(share)
    try:
        bottom_up(model.nests)
    except graphlib.CycleError as error:
        yield Problem(f"The nests {listing(error.args[1][1:])} lie inside themselves.", "Take one out of the other.")
    # Any values will do to show whether shares sum to 1 by their form.
    trial = {name: each.fixed for name, each in model.parameters.items() if each.fixed is not None}
    evaluator = Evaluator(lambda name: trial.setdefault(name, 0.1 + 0.1 * np.sin(len(trial)) ** 2))
    for member in alternatives:
        parts = [evaluator.numbers(share) for share in allocations.get(member, [Number(1.0)])]
        numbers = [share.value for share in allocations.get(member, []) if isinstance(share, Number)]
        if not abs(sum(parts) - 1) < 0.011 or min(numbers, default=0) < 0:  # 0.33 three times will do
            remedy = 'Give it shares such as "alpha" in one nest and "1 - alpha" in another.'
            yield Problem(f"The allocations of {member} to its nests are not shares that sum to 1.", remedy)


def _distributions(model: Model) -> Iterator[Problem]:
    correlated = model.options.correlated
    for name, settings in model.parameters.items():
        if settings.distribution == "truncated_normal" and not settings.side:
            sides = ("negative", "positive")
            repairs = tuple(Repair(f"Keep it {s}", "set_parameter", {"name": name, "side": s}) for s in sides)
            cause = f"{name} is a truncated normal, but its side of zero is not stated."
            yield Problem(cause, 'Set side to "negative" or "positive".', repairs=repairs)
    for position, name in enumerate(correlated):
        if name not in model.parameters:
            remedy = suggestion(name, model.parameters) or "Remove it from the list."
            yield Problem(f"{name}, listed as correlated, is not a declared parameter.", remedy)
        elif model.parameters[name].distribution not in CORRELATABLE or name in correlated[:position]:
            yield Problem(f"{name} can't be correlated.", "List each once, and only normal and lognormal parameters.")
        elif position and (spread := model.parameters.get(f"{name}_sd")) and _is_held(spread):
            yield Problem(f"{name}_sd can't be fixed or bounded while {name} is correlated.", "Undo one or the other.")


def _is_held(settings: Parameter) -> bool:
    return (settings.fixed, settings.lower, settings.upper) != (None, None, None)


def _classes(model: Model) -> Iterator[Problem]:
    by_class = [name for name, settings in model.parameters.items() if settings.by_class]
    if by_class and not model.classes:
        yield Problem(f"{listing(by_class)} differ by class, but there are no classes.", "Add at least two classes.")
    if len(model.classes) > 1 and not by_class:
        yield Problem("No parameter differs between the classes.", "Mark at least one as differing by class.")


def unused_parameters(model: Model, used: Collection[str]) -> Iterator[Problem]:
    for name in model.parameters:
        if name not in used:
            repair = Repair(f"Remove {name}", "remove_parameter", {"name": name})
            yield Problem(f"{name} is declared, but no formula uses it.", "It is not estimated.", "advice", (repair,))
