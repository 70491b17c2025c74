"""Finds the variables that record an outcome of the choice."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import xlogy

from core.analyses.advisor.cells import Cells
from core.analyses.advisor.roles import Roles
from core.analyses.advisor.variables import Variable
from core.data.keys import distinct
from core.formula import Array, Node, numeric
from core.models.learned.coding import Amount, category_of
from core.models.learned.giveaways import given_away
from core.models.learned.inputs import Input
from core.models.utility.structure.utilities import Group
from core.spec.families import MOST_DISTINCT

_FEWEST = 30  # cases in a band
_BANDS = 20
_ALWAYS = 0.99
_SURPRISE = 30  # minus the log of the model's chance that a whole band chooses alike
_SUSPECT = 0.5  # of the doubt about the choice, which a copy of it with one answer in ten wrong still removes
_COMPARED = 300  # situations
_BY_CHANCE = 0.8  # the share of rejected alternatives that may have the same value


def giveaways(variables: Sequence[Variable], roles: Roles, cells: Cells, probabilities: Array) -> list[Variable]:
    copies = list(_of_the_chosen(variables, cells))
    return [each for each in variables if each in copies or _gives_away(each, roles, cells, probabilities)]


def _of_the_chosen(variables: Sequence[Variable], cells: Cells) -> Iterator[Variable]:
    """The traits that repeat an attribute of whatever was chosen, as the fare paid does."""
    data = cells.data.take(slice(None, None, 1 + len(cells.data) // _COMPARED))
    picked = data.picked
    owners: dict[str, set[str]] = {}
    for each in variables:
        for column in each.columns if not each.is_trait and len(each.nodes) == 1 else ():
            owners.setdefault(column, set()).update(each.nodes)
    attributes = {}
    for column, keys in owners.items():
        is_own = np.isin(np.arange(len(data.codes)), cells.positions(*keys))[:, None]
        attributes[column] = np.where(is_own & data.available, numeric(data.columns[column]), np.nan)
    for each in (each for each in variables if each.is_trait and each.name in data.columns):
        same, values = np.zeros_like(picked), numeric(data.columns[each.name])
        for column in attributes.keys() - {each.name}:
            same |= attributes[column] == values
        is_varied = np.bincount(data.chosen).max() < _ALWAYS * len(data)
        if is_varied and same[picked].mean() >= _ALWAYS and same[data.available & ~picked].mean() < _BY_CHANCE:
            yield each


def _gives_away(variable: Variable, roles: Roles, cells: Cells, probabilities: Array) -> bool:
    """By telling who chose an alternative, or by marking out some who all did, as a parking fee paid does."""
    data, groups = cells.data, dict[Node, list[int]]()
    for key, node in variable.nodes.items():
        for meaning, positions in cells.meanings(node, key).items():
            groups.setdefault(meaning, []).extend(positions)
    found = tuple(Group(tuple(sorted(positions)), meaning) for meaning, positions in groups.items())
    source = Input(variable.name, variable.is_trait, found, not variable.is_amount, False)
    zonal = len(data.codes) > MOST_DISTINCT
    if zonal and variable.is_trait:
        return False
    if given_away(source, category_of(source, data) or Amount(), data, zonal):
        return True
    tallies = [_tally(cells, key, node, probabilities) for key, node in variable.nodes.items()]
    if any(_marks_out(*each) for each in tallies):
        return True
    banded = sum(_doubt(sizes, picks) + len(sizes) for sizes, picks, _ in tallies)
    usual = sum(_doubt(sizes.sum(), picks.sum()) for sizes, picks, _ in tallies)
    return banded < _SUSPECT * usual and not all(map(roles.is_vouched_for, variable.columns))


def _tally(cells: Cells, key: str, node: Node, probabilities: Array) -> tuple[Array, Array, Array]:
    """In each band of its values: the cases, how many are chosen, and the model's surprise if all were."""
    data, own = cells.data, cells.positions(key)
    available = data.available[own]
    picked, expected = (data.chosen == np.array(own)[:, None])[available], probabilities[own][available]
    bands, found = distinct(cells.offered(node, key))
    if len(found) > _BANDS:
        bands = np.searchsorted(np.unique(np.quantile(bands, np.linspace(0, 1, _BANDS + 1)[1:-1])), bands)
    return np.bincount(bands), np.bincount(bands, picked), np.bincount(bands, -np.log(np.maximum(expected, 1e-9)))


def _marks_out(sizes: Array, picks: Array, surprise: Array) -> bool:
    is_unanimous = (sizes >= _FEWEST) & (picks >= _ALWAYS * sizes)
    return bool((is_unanimous & (surprise > np.maximum(_SURPRISE, 0.3 * sizes))).any())


def _doubt(sizes: Array, picks: Array) -> float:
    """The cross-entropy that is left once each band's share is known."""
    return float(np.sum(xlogy(sizes, sizes) - xlogy(picks, picks) - xlogy(sizes - picks, sizes - picks)))
