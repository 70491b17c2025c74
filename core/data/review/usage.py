"""Which columns are read as amounts, and for which alternatives."""

from collections.abc import Sequence

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Call, Node, names, quantities, walk
from core.formula.tree import TESTS
from core.spec import Setup

Term = tuple[Sequence[int], Node]  # alternatives, and a formula that is read for them
_SAMPLE_CELLS = 100_000
_GUARDS = (TESTS | {"max"}) - {"missing"}


class Usage:
    def __init__(self, data: ChoiceData, setup: Setup, terms: Sequence[Term]) -> None:
        self.data, self.setup, self.terms = data, setup, terms
        self.amounts: dict[str, list[int]] = {}  # each column's alternatives
        self.beside: dict[str, set[str]] = {}  # the columns that share a term with it
        self.guarded: set[str] = set()  # columns whose values some formula tests or limits
        for positions, formula in terms:
            guards = (node for node in walk(formula) if isinstance(node, Call) and node.op in _GUARDS)
            self.guarded.update(*map(names, guards))
            for column in (name for name in quantities(formula) if name in data.columns):
                self.amounts[column] = sorted({*self.amounts.get(column, ()), *positions})
                self.beside.setdefault(column, set()).update(names(formula))
        size = max(_SAMPLE_CELLS // len(data.codes), 200)
        picked = np.sort(np.random.default_rng(0).choice(len(data), min(size, len(data)), replace=False))
        self.sample = data.take(picked)
