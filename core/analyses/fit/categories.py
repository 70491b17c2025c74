"""What a term's categories are measured against."""

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Call, Labels, spelled, to_text
from core.results.words import listing
from core.spec.terms import Grid, Term
from core.spec.terms.first import levels_of
from core.spec.terms.term import Level, constant

_MOST_NAMED = 3


def base_of(grid: Grid, term: Term, data: ChoiceData) -> str:
    """The values in the data that have no coefficient, in words."""
    left: dict[Level, None] = {}
    for column, cell in term.cells.items():
        for name in grid.columns[column]:
            j = data.alternatives.index(name)
            node, read = grid.words.scope.resolve(to_text(cell.variable), "a term", name), data.evaluator(j).value
            values = value if isinstance(value := read(node), Labels) else np.broadcast_to(value, len(data))
            has_coefficient = read(Call("in", node, *map(constant, term.shape.levels)))
            left |= dict.fromkeys(levels_of(values[data.available[j] & (has_coefficient == 0)]))
    return listing(list(map(spelled, left))) if len(left) <= _MOST_NAMED else "all other values"
