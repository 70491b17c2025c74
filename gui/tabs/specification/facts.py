"""What the data says about a variable. It reads whole columns, so it is for a worker."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.data.guess.words import CATEGORY, IDENTIFIER, hints, words
from core.formula import Node, is_missing, names, numeric, to_text
from core.results import InputError, Progress
from core.spec.scope import Scope
from core.spec.terms import Grid
from core.spec.terms.first import MOST_CATEGORIES, levels_of
from core.spec.terms.term import Level
from core.study.study import Study

_SAMPLE = 50_000


@dataclass(frozen=True)
class Facts:
    varies: bool  # between alternatives
    coded: bool  # its values are categories, not amounts
    levels: tuple[Level, ...]  # commonest first; none if there are too many
    knots: tuple[float, ...]  # round values that cut it into thirds
    has_blanks: bool
    like_codes: bool  # whole numbers with a name such as zone or id, and no role in the Data tab

    @property
    def flaw(self) -> str:
        """Why it is no use as a term as it is, if it is none."""
        if len(self.levels) == 1:
            return "it never varies"
        if self.has_blanks:
            return "it has blanks"
        if self.coded:
            return "" if self.levels else "it has too many categories"
        return "it looks like codes" if self.like_codes and len(self.levels) != 2 else ""

    def categories(self, base: Level | None = None) -> tuple[Level, ...]:
        """Every level but the base, which by default is the commonest."""
        if len(self.levels) < 2:
            cause = f"To be split into categories, a variable needs 2 to {MOST_CATEGORIES} different values."
            raise InputError.of(cause, "Try a piecewise term, or group its values in the Data tab.")
        return tuple(each for each in self.in_order if each != (self.levels[0] if base is None else base))

    @property
    def in_order(self) -> list[Level]:
        return sorted(self.levels, key=lambda level: (isinstance(level, str), level))


def wherever(grid: Grid, variable: Node) -> dict[str, Node]:
    """The variable, for each alternative that has it."""
    able = (some for column, some in grid.columns.items() if grid.can_read(column, variable))
    return {name: variable for some in able for name in some}


def facts_about(study: Study, variables: Mapping[str, Node], progress: Progress) -> Facts:
    """`variables` is what each alternative reads."""
    data, setup = study.choices(), study.setup
    scope = Scope(setup, study.survey.columns)
    nodes = {name: scope.resolve(to_text(node), "the term", name) for name, node in variables.items()}
    used = frozenset().union(*map(names, variables.values()))
    varies = not used.isdisjoint(setup.attribute_names)
    coded = any(to_text(each) in setup.data.categorical for each in (*variables.values(), *nodes.values()))
    coded |= len(used) == 1 and used <= set(setup.data.categorical)
    levels: dict[Level, None] = {}
    sample, has_blanks = [np.empty(0)], False
    for j, name in enumerate(data.alternatives):
        progress.check()
        if name not in nodes:
            continue
        varies |= any(data.columns[column].ndim == 2 for column in names(nodes[name]))
        values = data.offered(nodes[name], j)
        has_blanks |= bool(is_missing(values).any())
        numbers = numeric(values)[:: len(data) * len(nodes) // _SAMPLE | 1]
        sample.append(numbers[np.isfinite(numbers)])
        if len(levels) <= MOST_CATEGORIES:
            levels |= dict.fromkeys(levels_of(values))
    pooled = np.concatenate(sample)
    thirds = np.quantile(pooled, [1 / 3, 2 / 3]) if len(pooled) else ()
    roleless = used.difference(setup.attribute_names, setup.data.traits, setup.variables)
    return Facts(
        varies=varies,
        coded=coded or not len(pooled),
        levels=tuple(levels) if len(levels) <= MOST_CATEGORIES else (),
        knots=tuple(sorted({float(f"{each:.2g}") for each in thirds})),
        has_blanks=has_blanks,
        like_codes=any(map(_names_codes, roleless)) and bool((pooled == pooled.round()).all()),
    )


def _names_codes(name: str) -> bool:
    return hints(name, CATEGORY) or any(map(IDENTIFIER.fullmatch, words(name)[-1:]))
