"""What each parameter stands for, and a few sentences on what the estimates say."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.analyses import common
from core.analyses.fit.categories import base_of
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import ONE, Array, Name, Node, names, quantities
from core.models.contract import Anchored
from core.models.utility.fitted import UtilityModel
from core.results.words import listing
from core.spec import Setup
from core.spec.terms import Grid, Term, Vocabulary, wording

_ONLY_RISE = ("linear", "log", "log1p", "boxcox")  # transforms that keep the sign of a coefficient's effect
_SPREAD = "Spread of "
_FORMS = {"log": "logged", "log1p": "logged", "square": "squared"}
_OTHER_ROLES = {
    "lambda": "Nest similarity",
    "allocation": "Share in a nest",
    "membership": "Class membership",
    "correlation": "Correlation of tastes",
    "error": "Error covariance",
}


@dataclass(frozen=True)
class Meaning:
    text: str = ""
    amount: str = ""  # what rises with it, if its sign alone tells the direction of the effect
    owners: tuple[str, ...] = ()  # the alternatives that it enters; empty for all
    is_constant: bool = False
    is_partial: bool = False  # it is named as a whole variable, whose effect another term shares
    against: str = ""  # for a category: its variable and the base, as "purpose: work"


def meanings(model: UtilityModel, data: ChoiceData, setup: Setup, roles: dict[str, str]) -> dict[str, Meaning]:
    """For each row of the parameter table, read from the grid of the Specification tab."""
    grid = Grid.read(model.spec.model, Vocabulary(setup, data.alternatives, data.columns))
    declared = {name: meaning for term in grid.terms for name, meaning in _of_term(grid, term, data)}
    if isinstance(model, Anchored):
        declared |= {name: Meaning(title) for name, title in model.titles.items()}
    reported, found = model.structure().reported, {}
    for name, role in roles.items():
        raw = _raw(name)
        unknown = reported[raw][0]
        meaning = declared.get(unknown.origin, Meaning())
        label = raw.removeprefix(unknown.origin).removesuffix("_sd")[1:]
        in_class = f" (class {label})" * bool(label)
        if role in _OTHER_ROLES:
            meaning = Meaning(_OTHER_ROLES[role])
        elif unknown.role == "spread":
            meaning = Meaning(_SPREAD + (meaning.text or unknown.origin) + in_class)
        elif in_class:
            text = (meaning.text or unknown.origin) + in_class
            meaning = Meaning(text, is_constant=meaning.is_constant, against=meaning.against)
        found[name] = meaning
    return found


def _raw(name: str) -> str:
    return name.removesuffix(" (mean)").replace(" (s.d.)", "_sd")


def _of_term(grid: Grid, term: Term, data: ChoiceData) -> Iterator[tuple[str, Meaning]]:
    title = wording.title(grid, term)
    if isinstance(term.shape.power, Name):
        yield term.shape.power.name, Meaning(f"Box-Cox power of {title}")
    if term.is_formula:
        return
    alone = sum(other.variable == term.variable for other in grid.terms) == 1 or term.variable is None
    shared = any(_overlap(grid, term, other) for other in grid.terms if other is not term and not other.is_formula)
    is_plain = (
        alone and not shared and term.shape.transform in _ONLY_RISE and not (term.is_constant or term.shape.money)
    )
    is_plain &= all(any(quantities(cell.variable)) for cell in term.cells.values())  # a condition does not rise
    setup, shape = grid.words.setup, term.shape
    details = [_FORMS.get(shape.transform, ""), *(wording.interaction_text(each, setup) for each in term.interactions)]
    details += [f"÷ {wording.spoken(shape.divisor, setup)}"] * (shape.divisor != ONE) + ["in money"] * bool(shape.money)
    is_categories = shape.transform == "categories" and alone and not (shared or any(details))
    against = f"{title}: {base}" if is_categories and (base := base_of(grid, term, data)) else ""
    for name in term.coefficients:
        cells = {column: cell for column, cell in term.cells.items() if name in cell.coefficients}
        part = term.shape.parts[next(iter(cells.values())).coefficients.index(name)]
        owners = () if len(cells) == len(grid.columns) else tuple(wording.column_title(grid, each) for each in cells)
        text = " ".join(filter(None, [title + ":" * bool(part), part, *details, _in(owners)]))
        is_whole = all(isinstance(cell.variable, Name) for cell in cells.values()) and not (part or any(details))
        yield name, Meaning(text, title * is_plain, owners, term.is_constant, shared and is_whole, against)


def _overlap(grid: Grid, term: Term, other: Term) -> bool:
    """As wait does with max(wait - 10, 0), or with a total time: a positive sign does not make it attractive."""

    def read(variable: Node, key: str) -> set[str]:
        return set(names(variable)).union(*map(quantities, grid.meanings(key, variable)))

    return any(
        read(cell.variable, key) & read(other.cells[key].variable, key)
        for key, cell in term.cells.items()
        if key in other.cells
    )


def _in(owners: tuple[str, ...]) -> str:
    return f"({listing(owners, 3)})" if owners else ""


def effect_sentences(
    model: UtilityModel, shown: Estimates, roles: dict[str, str], meant: dict[str, Meaning]
) -> Iterator[str]:
    t = dict(zip(shown.names, t_ratios(shown, roles), strict=True))
    clearest = sorted((name for name in t if abs(t[name]) > common.Z), key=lambda name: -abs(t[name]))
    for sign, verb in ((-1, "less"), (1, "more")):
        if amounts := _amounts([meant[name] for name in clearest if np.sign(t[name]) == sign], len(model.codes)):
            yield f"An alternative is clearly {verb} likely with a rise in {listing(amounts, 5)}."
        found = [meant[name] for name in clearest if np.sign(t[name]) == sign and meant[name].against][:3]
        for owners, base in dict.fromkeys((each.owners, each.against) for each in found):
            chosen, own = (f"Choosing {owners[0]}", f" {_in(owners)}") if len(owners) == 1 else ("An alternative", "")
            alike = (each for each in found if (each.owners, each.against) == (owners, base))
            levels = listing([f"“{each.text.removesuffix(own)}”" for each in alike])
            yield f"{chosen} is clearly {verb} likely with {levels} than with “{base}”."
    unclear = [name for name in t if roles[name] == "coefficient" and abs(t[name]) <= common.Z]
    if doubtful := [
        meant[name].text or name for name in unclear if not (meant[name].is_constant or meant[name].is_partial)
    ]:
        yield f"The data shows no clear effect of {listing(doubtful, 4)}."
    # A skewed coefficient's own spread is known far less well than whether it has one.
    raw = dict(zip(model.reported.names, t_ratios(model.reported, model.roles), strict=True))
    spreads = [name for name in t if model.roles.get(_raw(name)) == "spread" and raw[_raw(name)] > common.Z]
    if varying := [meant[name].text.removeprefix(_SPREAD) for name in spreads]:
        yield f"People clearly differ in how they weigh {listing(varying, 5)}."
    if close := [nest for nest, each in model.spec.model.nests.items() if t.get(each.lambda_, 0) < -common.Z]:
        yield f"Alternatives compete more closely within the nest{'s' * (len(close) > 1)} {listing(close)}."
    added = [name for name in clearest if isinstance(model, Anchored) and name in model.titles]
    if added and model.spec.model.influence:
        way = "with" if t[added[0]] > 0 else "against"
        yield f"Choices clearly go {way} those of the others in the group; Social influence shows by how much."
    elif added:
        yield "The control function's residual clearly matters, so the plain model's coefficient would be biased."
    if classes := model.spec.model.classes:
        yield f"People fall into {len(classes)} classes with their own tastes; Classes shows who is in each."


def base_notes(meant: dict[str, Meaning]) -> Iterator[str]:
    if bases := list(dict.fromkeys(f"“{each.against}”" for each in meant.values() if each.against)):
        yield f"Categories are measured against {listing(bases, len(bases))}."


def t_ratios(table: Estimates, roles: dict[str, str]) -> Array:
    """Against 0, or for a λ against 1."""
    return (table.values - np.array([roles[name] == "lambda" for name in table.names])) / table.errors()


def _amounts(meanings: list[Meaning], alternatives: int) -> list[str]:
    owners: dict[str, tuple[str, ...]] = {}
    for meaning in (each for each in meanings if each.amount):
        owners[meaning.amount] = owners.get(meaning.amount, ()) + meaning.owners
    return [f"{amount} {_in(some if len(some) < alternatives else ())}".strip() for amount, some in owners.items()]
