"""What a term's categories are measured against."""

from core.data.choices import ChoiceData
from core.formula import Call, spelled, to_text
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
            node = grid.words.scope.resolve(to_text(cell.variable), "a term", name)
            has_coefficient = data.offered(Call("in", node, *map(constant, term.shape.levels)), j)
            left |= dict.fromkeys(levels_of(data.offered(node, j)[has_coefficient == 0]))
    if any(isinstance(each, str) for each in left):
        left.pop(0, None)  # among words, it stands where the attribute does not apply
    return listing(list(map(spelled, left))) if len(left) <= _MOST_NAMED else "all other values"
