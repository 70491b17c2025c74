"""The thresholds in a row, as in "time beyond 30", "cost up to 5" or "when age is over 60"."""

import re
from dataclasses import dataclass, replace

from core.formula import ZERO, Call, Node, Number, add, literal
from core.spec.model import Model
from core.spec.terms.grid import Grid
from core.spec.terms.names import slug
from core.spec.terms.parameters import all_renamed
from core.spec.terms.sharing import words_of
from core.spec.terms.term import Term


@dataclass(frozen=True)
class Threshold:
    variable: Node
    operator: str  # "max" for the part beyond it, "min" for the part up to it, or a comparison
    at: float

    @classmethod
    def of(cls, node: Node) -> "Threshold | None":
        match node:
            case Call("max", (Call("+", (*terms, Number(shift))), Number(0.0))):
                return cls(add(*terms), "max", 0.0 - shift)
            case Call("max" | "min" | "<" | "<=" | ">" | ">=" as operator, (x, Number(at))):
                return None if operator == "max" and at else cls(x, operator, at)
        return None

    @property
    def node(self) -> Node:
        if self.operator == "max":
            return Call("max", add(self.variable, Number(0.0 - self.at)), ZERO)
        return Call(self.operator, self.variable, Number(self.at))


def thresholds_in(term: Term) -> list[dict[Node, Threshold]]:
    """Those that move together, by their formulas: each alternative may read a column of its own."""
    found: dict[object, dict[Node, Threshold]] = {}
    for cell in () if term.is_formula else term.cells.values():
        for node in (cell.variable, *cell.interactions):
            if each := Threshold.of(node):
                found.setdefault((each.operator, each.at) if node is cell.variable else node, {})[node] = each
    return list(found.values())


def moved(grid: Grid, term: Term, thresholds: dict[Node, Threshold], at: float) -> Model:
    """A coefficient that was named after the threshold follows it."""
    new = {node: replace(each, at=at).node for node, each in thresholds.items()}
    cells = {
        column: replace(
            cell,
            variable=new.get(cell.variable, cell.variable),
            interactions=tuple(new.get(each, each) for each in cell.interactions),
        )
        for column, cell in term.cells.items()
    }
    model, old = grid.replaced(term, replace(term, cells=cells)), next(iter(thresholds.values()))
    leads = ["beyond", "over"] * (term.shape.transform != "piecewise") + [words_of(old.variable)]
    mention = re.compile(rf"_({'|'.join(leads)})_{slug(literal(old.at))}(?=_|$)")
    wanted = {name: mention.sub(rf"_\1_{slug(literal(at))}", name, count=1) for name in term.coefficients}
    return all_renamed(model, grid.words, wanted)
