"""Writes a candidate into a model, as rows that the Specification grid can show and edit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from core.analyses.advisor.candidates import Candidate
from core.analyses.advisor.cells import Cells
from core.analyses.advisor.factors import Factor, is_positive, rounded, usual
from core.formula import ONE, Call, Name, Number, spelled
from core.spec import Model, Parameter
from core.spec.terms import Cell, Grid, Shape, Term
from core.spec.terms.names import slug
from core.spec.terms.nests import unused_name, with_nest
from core.spec.terms.sharing import Namer, own_group, stem, suffixed

Way = Literal["added", "split", "boxcox", "replaced", "capped", "nest", "random"]
_SELECTED = Parameter(selected=True)


@dataclass(frozen=True)
class Edit:
    way: Way
    model: Model
    parameter: str  # the one that carries the proposal
    neutral: float | None = 0.0  # its value if the proposal did nothing; None if there is no such value
    parted_from: str = ""  # the shared coefficient that a split leaves to the other utilities


class Editor:
    def __init__(self, model: Model, cells: Cells) -> None:
        self.grid, self._cells = Grid.read(model, cells.grid.words), cells
        self._row = cache(self._row_of)

    def has(self, main: Candidate) -> bool:
        """Whether each of the utilities has the factor by itself, if only under a shared coefficient."""
        factor = main.factors[0]
        return all(self._row(factor, key) for key in main.keys)

    def reads(self, factor: Factor, keys: tuple[str, ...]) -> bool:
        """Whether the factor's variable is in these utilities already."""
        return self.has(Candidate(keys, (Factor(factor.variable),)))

    def ways(self, candidate: Candidate, mains: Sequence[Candidate]) -> Iterator[Edit]:
        """The plainest first. `mains` are the main effects that the model lacks."""
        if not candidate.factors:
            yield from self._nested(candidate.keys)
            return
        factor, is_alone = candidate.factors[0], len(candidate.factors) == 1
        if is_alone and factor.form == "linear" and len(candidate.keys) == 1:
            yield from self._split(factor, candidate.keys[0])
        namer = Namer(self.grid)
        terms = [_term(each, namer) for each in (*mains, candidate)]
        yield Edit("added", self.grid.written([*self.grid.terms, *terms], namer.new), terms[-1].coefficients[0])
        if is_alone and factor.form in ("log", "beyond") and not factor.variable.is_trait:
            yield from self._curved(factor, candidate.keys)

    def _row_of(self, factor: Factor, key: str) -> Term | None:
        cells = self._cells
        wanted = cells.product(key, factor.node(key))
        for term in self.grid.terms:
            if (cell := term.cells.get(key)) and not term.is_formula and term.shape.divisor == ONE:
                values = [] if term.shape.transform == "boxcox" else term.shape.values(cell.variable)
                values += [cell.variable] * (factor.form == "linear" and term.shape.transform != "categories")
                if any(cells.product(key, value, *cell.interactions) == wanted for value in values):
                    return term
        return None

    def _split(self, factor: Factor, key: str) -> Iterator[Edit]:
        term = self._row(factor, key)
        if term is None or term.shape.transform != "linear":
            return
        cell, namer = term.cells[key], Namer(self.grid)
        settings = self.grid.model.parameters[cell.coefficients[0]]
        is_shared = sum(other.coefficients == cell.coefficients for other in term.cells.values()) > 1
        if is_shared and not (settings.distribution or settings.by_class or settings.fixed is not None):
            name = namer.declare(suffixed(cell.coefficients[0], own_group(key)), settings.but(selected=True))
            changed = replace(term, cells={**term.cells, key: replace(cell, coefficients=(name,))})
            yield Edit("split", self.grid.replaced(term, changed, namer.new), name, None, cell.coefficients[0])

    def _curved(self, factor: Factor, keys: tuple[str, ...]) -> Iterator[Edit]:
        """The straight term bent, which keeps its sign over the whole range where a log beside it may not."""
        straight = Factor(factor.variable)
        term = self._row(straight, keys[0])
        if term is None or term.shape.transform != "linear" or any(self._row(straight, k) is not term for k in keys):
            return
        rest = replace(term, cells={key: cell for key, cell in term.cells.items() if key not in keys})
        own = replace(term, cells={key: term.cells[key] for key in keys})
        settings = [self.grid.model.parameters[name] for name in own.coefficients]
        if set(own.coefficients) & set(rest.coefficients) or any(each.fixed is not None for each in settings):
            return

        def written(bent: Term, new: dict[str, Parameter]) -> Model:
            bent = replace(bent, shape=replace(bent.shape, money=term.shape.money))
            rows = [row for each in self.grid.terms for row in ((rest, bent) if each is term else (each,))]
            return self.grid.written(rows, new)

        marked = {name: each.but(selected=True) for name, each in zip(own.coefficients, settings, strict=True)}
        if factor.form == "beyond":
            cells = {k: replace(c, variable=Call("min", c.variable, Number(factor.at))) for k, c in own.cells.items()}
            yield Edit("capped", written(replace(own, cells=cells), marked), own.coefficients[0], None)
            return
        if is_positive(factor.variable):
            namer = Namer(self.grid)
            power = namer.declare(suffixed("power", stem(own).partition("_")[2]), _SELECTED.but(start=1.0))
            shape = Shape("boxcox", scale=rounded(usual(factor.variable)), power=Name(power))
            yield Edit("boxcox", written(replace(own, shape=shape), namer.new), power, 1.0)
        yield Edit("replaced", written(replace(own, shape=factor.shape), marked), own.coefficients[0], None)

    def _nested(self, members: tuple[str, ...]) -> Iterator[Edit]:
        model, words = self.grid.model, self.grid.words
        if not any(member in nest.members for nest in model.nests.values() for member in members):
            name = slug(*members)
            name = name if name and name not in (*model.nests, *words.alternatives) else unused_name(model, words)
            model = with_nest(model, words, name, members)
            lambda_ = model.nests[name].lambda_
            yield Edit("nest", model.with_parameter(lambda_, selected=True), lambda_, 1.0)


def _term(candidate: Candidate, namer: Namer) -> Term:
    first, *others = candidate.factors
    words = [_words(factor) for factor in candidate.factors]
    is_common = len(candidate.keys) > 2 or candidate.keys == ("*",)
    place = [key for key in candidate.keys if not is_common and slug(key) not in slug(*words).split("_")]
    name = namer.declare(suffixed("b", slug(" x ".join(words), *place)), _SELECTED)
    cells = {key: Cell(first.node(key), (name,), tuple(each.node(key) for each in others)) for key in candidate.keys}
    return Term(None, cells=cells)


def _words(factor: Factor) -> str:
    name = factor.variable.name
    match factor.form:
        case "log":
            return f"log {name}"
        case "beyond" | "over":
            return f"{name} {factor.form} {spelled(factor.at)}"
    return " ".join([name, *map(spelled, factor.levels[:3])])
