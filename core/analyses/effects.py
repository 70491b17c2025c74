"""A few sentences on what a parameter table means."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import Name, derivative, names, parse, quantities, separate
from core.models.utility.fitted import UtilityModel
from core.results.words import listing
from core.spec import EVERY_OTHER, Setup


def effect_sentences(
    model: UtilityModel, data: ChoiceData, setup: Setup, shown: Estimates, roles: dict[str, str]
) -> Iterator[str]:
    t = dict(zip(shown.names, shown.values / shown.errors(), strict=True))
    terms = _terms(model, data, setup)
    clear = sorted((name for name in terms if abs(_t_of(t, name)) > common.Z), key=lambda name: -abs(_t_of(t, name)))
    for sign, verb in ((-1, "less"), (1, "more")):
        if subjects := list(dict.fromkeys(terms[name] for name in clear if np.sign(_t_of(t, name)) == sign)):
            yield f"An alternative is clearly {verb} likely with more {listing(subjects, 4)}."
    unclear = [name for name in t if roles[name] == "coefficient" and abs(t[name]) <= common.Z]
    if unclear:
        yield f"{listing(unclear, 5)} can't be told from zero."
    if varying := [name.removesuffix("_sd") for name in t if roles[name] == "spread" and t[name] > common.Z]:
        yield f"People clearly differ in {listing(varying, 5)}."
    lambdas = {name: value for name, value in zip(shown.names, shown.values, strict=True) if roles[name] == "lambda"}
    errors = dict(zip(shown.names, shown.errors(), strict=True))
    nests = model.spec.model.nests.items()
    if close := [
        nest for nest, each in nests if lambdas.get(each.lambda_, 1) + common.Z * errors.get(each.lambda_, 0) < 1
    ]:
        yield f"Alternatives within {listing(close)} compete more closely with each other than with the rest."


def _t_of(t: dict[str, float], name: str) -> float:
    return t.get(name, t.get(f"{name} (mean)", np.nan))


def _terms(model: UtilityModel, data: ChoiceData, setup: Setup) -> dict[str, str]:
    """For each coefficient of one amount that only ever raises its term, that amount in the user's words."""
    spec, found = model.spec.model, dict[str, dict[str, list[str]]]()
    tangled: set[str] = set()
    for owner, text in spec.utilities.items():
        terms, rest = separate(parse(text), spec.parameters.keys())
        tangled |= names(rest).union(*(names(factor) for factor in terms if not isinstance(factor, Name)))
        for factor, term in ((factor.name, term) for factor, term in terms.items() if isinstance(factor, Name)):
            amounts = set(quantities(term))
            slope = derivative(term, next(iter(amounts))) if len(amounts) == 1 else None
            if slope is None or not data.evaluator(0, dict.fromkeys(names(slope), 2.0)).numbers(slope) >= 0:
                tangled.add(factor)
            else:
                found.setdefault(factor, {}).setdefault(setup.label(amounts.pop()), []).append(owner)
    described = {}
    for name, uses in found.items():
        owners = [owner for each in uses.values() for owner in each]
        shared = EVERY_OTHER in owners or len(owners) > 2 or len(owners) == len(data.codes)
        repeated = any(other != name and uses.keys() & found[other].keys() for other in found)
        if name not in tangled and not repeated:
            described[name] = "/".join(list(uses)[:3]) + ("" if shared else f" (for {listing(owners)})")
    return described
