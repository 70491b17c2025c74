"""Finds the variables that record an outcome of the choice."""

import numpy as np

from core.analyses.advisor.cells import Cells
from core.analyses.advisor.variables import Variable
from core.data.keys import distinct
from core.formula import Array, Node
from core.models.learned.coding import Amount, category_of
from core.models.learned.giveaways import given_away
from core.models.learned.inputs import MOST_DISTINCT, Input
from core.models.utility.structure.utilities import Group

_FEWEST = 30  # cases in a band
_BANDS = 20
_ALWAYS = 0.99
_SURPRISE = 30  # minus the log of the model's chance that a whole band chooses alike


def gives_away(variable: Variable, cells: Cells, probabilities: Array) -> bool:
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
    return any(_marks_out(cells, key, node, probabilities) for key, node in variable.nodes.items())


def _marks_out(cells: Cells, key: str, node: Node, probabilities: Array) -> bool:
    data, own = cells.data, cells.positions(key)
    available = data.available[own]
    picked, expected = (data.chosen == np.array(own)[:, None])[available], probabilities[own][available]
    bands, found = distinct(cells.offered(node, key))
    if len(found) > _BANDS:
        bands = np.searchsorted(np.unique(np.quantile(bands, np.linspace(0, 1, _BANDS + 1)[1:-1])), bands)
    sizes, doubt = np.bincount(bands), np.bincount(bands, -np.log(np.maximum(expected, 1e-9)))
    is_unanimous = (sizes >= _FEWEST) & (np.bincount(bands, picked) >= _ALWAYS * sizes)
    return bool((is_unanimous & (doubt > np.maximum(_SURPRISE, 0.3 * sizes))).any())
