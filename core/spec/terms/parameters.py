"""Keeps the declared parameters in step with the formulas that use them."""

import re
from collections.abc import Callable, Iterable, Mapping

from core.formula import Call, FormulaError, Name, Node, Number, names, parse, substitute, to_text, walk
from core.formula.parser import PLAIN_NAME
from core.results import InputError
from core.spec.endogeneity import is_added
from core.spec.model import CORRELATABLE, Model, Parameter
from core.spec.terms.names import Vocabulary, checked, fresh, offshoots

PRIORS = "prior_mean", "prior_sd", "spread_prior_mean", "spread_prior_sd"
ON_LOG_SCALE = "lognormal", "negative_lognormal"  # their settings are of the coefficient's logarithm


def parsed(text: str) -> Node | None:
    """A model file may hold a formula with a mistake. Edits leave it as it is."""
    try:
        return parse(text)
    except FormulaError:
        return None


def mentioned(*texts: str) -> frozenset[str]:
    """The names in any of these formulas, even in one that has a mistake."""
    found = (names(node) if (node := parsed(text)) else re.findall(PLAIN_NAME, text) for text in texts)
    return frozenset().union(*found)


def parameters_in(node: Node, model: Model) -> list[str]:
    """In reading order."""
    found = (each.name for each in walk(node) if isinstance(each, Name))
    return [name for name in dict.fromkeys(found) if name in model.parameters]


def utility_parameters(model: Model) -> list[str]:
    used = mentioned(*model.utilities.values())
    return [name for name in model.parameters if name in used]


def is_error_component(parameter: Parameter) -> bool:
    return parameter.distribution == "normal" and parameter.fixed == 0


def starting_settings(text: str, name: str) -> Parameter:
    """For a name that is new in this formula. A power or a divisor can't start at zero."""
    for node in walk(parse(text)):
        if isinstance(node, Call) and node.op in ("boxcox", "**", "/") and node.args[1] == Name(name):
            return Parameter(start=1.0)
    return Parameter()


def declared(model: Model, new: Mapping[str, Parameter]) -> Model:
    return model.but(parameters={**model.parameters, **new})


def limits_of(model: Model, name: str) -> Parameter:
    """The settings that hold for a parameter, whether or not it is declared."""
    return model.parameters.get(name) or _inherited(model, name)


def _inherited(model: Model, name: str) -> Parameter:
    sources = {made: source for each in model.parameters for made, source in offshoots(model, each).items()}
    source = sources.get(name, name)
    if source == name or source not in model.parameters:
        return Parameter()
    return Parameter(**model.parameters[source].model_dump(include={"start", "lower", "upper", "fixed"}))


def _is_implied(model: Model, name: str) -> bool:
    """Whether the model has this parameter without any formula naming it."""
    is_error = model.options.family == "probit" and name.startswith("chol_")
    return is_error or (is_added(name) and bool(model.influence or model.control))


def pruned(model: Model, first: Iterable[str] = ()) -> Model:
    """Without the parameters that nothing uses, and with those named `first` at the top."""
    texts = [*model.utilities.values(), *model.other_formulas]
    used: set[str] = set()
    while texts:
        found = (mentioned(texts.pop()) & model.parameters.keys()) - used
        used |= found
        texts += filter(None, (model.parameters[name].shift for name in found))
    used |= {each for name in used for each in offshoots(model, name)}
    listed = (*first, *model.parameters)
    kept = {name: model.parameters[name] for name in listed if name in used or _is_implied(model, name)}
    correlated = (name for name in model.options.correlated if name in kept and kept[name].distribution in CORRELATABLE)
    return model.but(parameters=kept).with_options(correlated=tuple(correlated))


def renamed(model: Model, words: Vocabulary, name: str, new_name: str) -> Model:
    """With a name that the user typed."""
    taken = words.taken(model)
    new_name = checked(new_name, taken - {name})
    for each in offshoots(model, name).keys() & model.parameters.keys():
        checked(new_name + each.removeprefix(name), taken - {each})
    return all_renamed(model, words, {name: new_name})


def all_renamed(model: Model, words: Vocabulary, wanted: Mapping[str, str]) -> Model:
    """A new name that is taken gets a number."""
    taken = words.taken(model)
    moves = {name: fresh(new_name, taken) for name, new_name in wanted.items() if new_name != name}
    meanings = {name: Name(new_name) for name, new_name in moves.items()}

    def rewrite(text: str) -> str:
        if not (used := mentioned(text) & moves.keys()):
            return text
        if not (node := parsed(text)):
            raise InputError.of(f"A formula that uses {min(used)} has a mistake.", "Correct it first.")
        return to_text(substitute(node, meanings))

    model = _rewritten(model, rewrite)
    moves |= {each: new + each.removeprefix(name) for name, new in moves.items() for each in offshoots(model, name)}
    parameters = {moves.get(name, name): each for name, each in model.parameters.items()}
    correlated = tuple(moves.get(name, name) for name in model.options.correlated)
    return model.but(parameters=parameters).with_options(correlated=correlated)


def limited(model: Model, name: str, **limits: float | None) -> Model:
    """Sets start, lower, upper or fixed. A start that the bounds have left outside is dropped."""
    changed = limits_of(model, name).but(**limits)
    lower = -float("inf") if changed.lower is None else changed.lower
    upper = float("inf") if changed.upper is None else changed.upper
    if lower >= upper:
        remedy = "To hold it at one value, fix it."
        raise InputError.of(f"The lower bound of {name} must be below its upper bound.", remedy)
    if changed.start is not None and not lower <= changed.start <= upper:
        if "start" in limits:
            start = to_text(Number(changed.start))
            raise InputError.of(f"{name} can't start at {start}.", "Choose a value within its bounds.")
        limits["start"] = None
    return with_settings(model, name, **limits)


def with_settings(model: Model, name: str, **settings: float | None) -> Model:
    """One that no formula names keeps the limits that it had, and is declared only while it differs."""
    changed = limits_of(model, name).but(**settings)
    if changed == _inherited(model, name) and name not in mentioned(*_formulas(model)):
        return model.but(parameters={key: each for key, each in model.parameters.items() if key != name})
    return declared(model, {name: changed})


def _formulas(model: Model) -> list[str]:
    shifts = (each.shift for each in model.parameters.values() if each.shift)
    return [*model.utilities.values(), *model.other_formulas, *shifts]


def _rewritten(model: Model, rewrite: Callable[[str], str]) -> Model:
    return model.but(
        utilities={name: rewrite(text) for name, text in model.utilities.items()},
        parameters={
            name: each.but(shift=each.shift and rewrite(each.shift)) for name, each in model.parameters.items()
        },
        nests={
            name: nest.but(lambda_=rewrite(nest.lambda_), members={key: rewrite(a) for key, a in nest.members.items()})
            for name, nest in model.nests.items()
        },
        classes={name: each.but(membership=rewrite(each.membership)) for name, each in model.classes.items()},
    )
