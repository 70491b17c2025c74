"""Which names a formula may use, and what each stands for in the file's own columns."""

from collections.abc import Collection, Iterator

from core.formula import Call, FormulaError, Name, Node, names, parse, quoted, substitute, walk
from core.formula.parser import MOST_DEPTH
from core.results import InputError, Problem
from core.results.words import suggestion
from core.spec.setup import Setup

MOST_PIECES = 100_000


class Scope:
    """A name is an attribute of the alternative, else a derived column, else a column of the file."""

    def __init__(self, setup: Setup, columns: Collection[str]) -> None:
        self._setup = setup
        self._columns = columns
        self._positions = {name: position for position, name in enumerate(setup.variables)}
        self._variables: dict[str, Node] = {}

    def known(self, alternative: str | None = None) -> list[str]:
        attributes = self._setup.alternative(alternative).attributes if alternative else {}
        return list(dict.fromkeys([*attributes, *self._positions, *self._columns]))

    def mistakes(
        self, text: str, alternative: str | None = None, parameters: Collection[str] = ()
    ) -> list[FormulaError]:
        """What an editor should underline."""
        try:
            return list(_unknown(parse(text), [*self.known(alternative), *parameters], bool(parameters)))
        except FormulaError as error:
            return [error]

    def resolve(self, text: str, place: str, alternative: str | None = None, parameters: Collection[str] = ()) -> Node:
        """The formula in columns and parameters alone. `place` names it in messages."""
        attributes = self._setup.alternative(alternative).attributes if alternative else {}
        return self._resolve(text, place, len(self._positions), attributes, parameters)

    def column(self, text: str, place: str, alternative: str | None = None) -> Node:
        """Like `resolve`, where a column's name needs no backticks."""
        return self.resolve(self.as_formula(text), place, alternative)

    def written(self, text: str, alternative: str) -> Node:
        """A valid formula of an alternative, with only its attributes written out."""
        attributes = self._setup.alternative(alternative).attributes
        meanings = {name: parse(self.as_formula(formula)) for name, formula in attributes.items()}
        return substitute(parse(self.as_formula(text)), meanings)

    def as_formula(self, text: str) -> str:
        """A column's own name gets any backticks that it needs."""
        return quoted(text) if text in self._positions or text in self._columns else text

    def _variable(self, name: str) -> Node:
        if name not in self._variables:
            place = f"the derived column {name}"
            self._variables[name] = self._resolve(self._setup.variables[name], place, self._positions[name], {}, ())
        return self._variables[name]

    def _resolve(
        self, text: str, place: str, before: int, attributes: dict[str, str], parameters: Collection[str]
    ) -> Node:
        try:
            node = parse(text)
        except FormulaError as error:
            raise InputError.of(f"In {place}, at character {error.span[0] + 1}: {error}") from None
        meanings = {}
        for name in sorted(names(node).difference(parameters)):
            if name in attributes:
                meanings[name] = self.column(attributes[name], f"the attribute {name}")
            elif self._positions.get(name, before) < before:
                meanings[name] = self._variable(name)
            elif name not in self._columns:
                known = [*attributes, *list(self._positions)[:before], *self._columns, *parameters]
                messages = dict.fromkeys(map(str, _unknown(node, known, parameters != ())))
                remedy = "In a model file, a new parameter goes under [parameters]." * (parameters != ())
                raise InputError(*(Problem(f"In {place}: {message}", remedy) for message in messages))
        node = substitute(node, meanings)
        if isinstance(node, Call) and (node.depth > MOST_DEPTH or node.size > MOST_PIECES):
            cause = f"With its derived columns written out, {place} is too deep or too long."
            raise InputError.of(cause, "Use fewer layers of derived columns.")
        return node


def _unknown(node: Node, known: list[str], parameters_allowed: bool) -> Iterator[FormulaError]:
    kinds = "a column, an attribute or a declared parameter" if parameters_allowed else "a column"
    unknown = names(node).difference(known)
    for each in walk(node) if unknown else ():
        if isinstance(each, Name) and each.name in unknown:
            remedy = suggestion(each.name, known) or "Check its spelling; text goes in quotes."
            yield FormulaError(f"{each.name} is not {kinds}. {remedy}", each.span)
