"""A few sentences on what a parameter table means."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import Call, Name, Node, derivative, names, parse, quantities, separate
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
            yield f"An alternative is clearly {verb} likely with a rise in {listing(subjects, 6)}."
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
    """For each coefficient that alone carries an amount into some utilities, that amount in the user's words."""
    spec, unclear = model.spec.model, set[str]()
    carriers: dict[tuple[str, str], list[str]] = {}  # by alternative and amount
    for owner, text in spec.utilities.items():
        terms, rest = separate(parse(text), spec.parameters.keys())
        unclear |= names(rest).union(*(names(factor) for factor in terms if not isinstance(factor, Name)))
        for factor, term in ((factor.name, term) for factor, term in terms.items() if isinstance(factor, Name)):
            amount = next(quantities(term), "")
            carriers.setdefault((owner, amount), []).append(factor)
            slope = derivative(term, amount)
            if not amount or not data.evaluator(0, dict.fromkeys(names(slope), 2.0)).numbers(slope) >= 0:
                unclear.add(factor)
            unclear.update([factor] * (len(set(quantities(term))) > 1 and not _is_ratio(term)))
    unclear.update(name for together in carriers.values() if len(together) > 1 for name in together)
    uses: dict[str, dict[str, str]] = {}
    for (owner, amount), (name, *_) in carriers.items():
        uses.setdefault(name, {})[owner] = setup.label(amount)
    return {name: _phrase(found, data) for name, found in uses.items() if name not in unclear}


def _is_ratio(term: Node) -> bool:
    return isinstance(term, Call) and term.op == "/" and len(set(quantities(term.args[0]))) == 1


def _phrase(labels: dict[str, str], data: ChoiceData) -> str:
    everyone = EVERY_OTHER in labels or len(labels) == len(data.codes)
    return "/".join(list(dict.fromkeys(labels.values()))[:3]) + ("" if everyone else f" ({', '.join(labels)})")
