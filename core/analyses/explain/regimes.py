"""Rows in which a column holds something other than its usual quantity, as a pass holder's fare holds the pass's price.

Such a cell is a placeholder, like that of an unavailable alternative. It is known in one of two ways.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.analyses.variables import Variable
from core.data.choices import ChoiceData
from core.data.review.flags import flags
from core.data.review.usage import Term, Usage
from core.formula import ONE, ZERO, Array, Call, Name, Node, Number, Text, addends, names
from core.models.contract import FittedModel
from core.models.learned.fitted import LearnedModel
from core.models.utility.fitted import UtilityModel
from core.results.words import listing
from core.spec import Setup
from core.spec.terms.wording import spoken

_ORDINARY = (0.05, 0.95)  # quantiles
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class Regime:
    test: Node  # of other columns
    typical: float = 0  # its usual value there, if the model reads it all the same
    words: str = ""  # the test, in the labels of the set-up

    def holds(self, data: ChoiceData, source: Variable) -> Array:
        found = data.evaluator(np.array(source.readers)).numbers(self.test) == 1
        return np.logical_and.reduce(np.broadcast_to(found, (len(source.readers), len(data))))


def regimes(model: FittedModel, data: ChoiceData, setup: Setup, amounts: Sequence[Variable]) -> dict[str, Regime]:
    """By key. No column is both a switch and switched, or neither of two factors that are 0 would count."""
    terms = list(_terms(model, data))
    found: dict[str, Regime] = {}
    switches, switched = set[str](), set[str]()
    for source, regime in (*_unread(data, terms, amounts), *_flagged(model, data, setup, terms, amounts)):
        if source.key not in found and source.column not in switches and switched.isdisjoint(names(regime.test)):
            found[source.key] = replace(regime, words=spoken(regime.test, setup))
            switches, switched = switches | names(regime.test), switched | {source.column}
    return found


def in_words(switched: Iterable[tuple[str, Regime]], consequence: str) -> str:
    """A sentence for each test, from the label of each amount with its regime."""
    labels: dict[str, list[str]] = {}
    for label, regime in switched:
        labels.setdefault(regime.words, []).append(label)
    return "".join(
        f" Where {test}, the cells of {listing(some, 4)} hold something else, such as the price of a pass: "
        f"{consequence}."
        for test, some in labels.items()
    )


def _terms(model: FittedModel, data: ChoiceData) -> Iterator[Term]:
    """Every formula that the model reads, with its alternatives."""
    structure = model.structure(data) if isinstance(model, UtilityModel) else None
    if isinstance(model, LearnedModel):
        encoder = model.encoder(data)
        yield from ((group.positions, group.formula) for source, _ in encoder.coded for group in source.groups)
        structure = encoder.terms.structure if encoder.terms else None
    for segment in structure.segments if structure else ():
        yield range(len(data.codes)), segment.membership
        yield from ((group.positions, term) for group in segment.utilities for term in addends(group.formula))


def _unread(data: ChoiceData, terms: list[Term], amounts: Sequence[Variable]) -> Iterator[tuple[Variable, Regime]]:
    """The formulas switch the cell off, and most such cells lie outside the range of those that are read.

    Where they look like the others, it is an ordinary interaction, and lending them does no harm.
    """
    tests: dict[str, list[tuple[Sequence[int], Node]]] = {source.column: [] for source in amounts}
    for positions, formula in terms:
        for column in names(formula) & tests.keys():
            tests[column].append((positions, _ignored(formula, column, data)))
    for source in amounts:
        own = [test for positions, test in tests[source.column] if any(j in positions for j in source.readers)]
        if not own or isinstance(test := _joined("and", own), Number):
            continue
        values, used, off = source.values(data), source.situations(data), Regime(test).holds(data, source)
        read, unread = values[used & ~off & np.isfinite(values)], values[used & off]
        if len(unread) and len(read) and np.ptp(read):
            low, high = np.quantile(read, _ORDINARY)
            if np.mean((unread >= low) & (unread <= high)) < 0.5:
                yield source, Regime(test)


def _flagged(
    model: FittedModel, data: ChoiceData, setup: Setup, terms: list[Term], amounts: Sequence[Variable]
) -> Iterator[tuple[Variable, Regime]]:
    """A learned model has no formula to say so, but a minority's flag makes one attribute ten times as large.

    A flag that does so to all of an alternative's amounts marks a long trip, whose values are real.
    """
    if not isinstance(model, LearnedModel):
        return
    for flag, value, ratios in flags(Usage(data, setup, terms)):
        test = Call("==", Name(flag), Text(value) if isinstance(value, str) else Number(float(value)))
        for source in (each for each in amounts if (each.column, *each.readers) in ratios):
            siblings = [(each.column, *each.readers) in ratios for each in amounts if each.readers == source.readers]
            used = source.situations(data)
            inside = source.values(data)[used & Regime(test).holds(data, source)]
            if 2 * len(inside) < used.sum() and not (len(siblings) > 1 and all(siblings)):
                yield source, Regime(test, float(np.nanmedian(inside)))


def _ignored(node: Node, column: str, data: ChoiceData) -> Node:
    """A test of other columns under which the formula does not depend on this one."""
    if column not in names(node):
        return ONE
    if not isinstance(node, Call):
        return ZERO
    inner = [_ignored(arg, column, data) for arg in node.args]
    if node.op == "where" and _is_switch(node.args[0], column, data):
        off = _not(node.args[0])
        return _joined("or", [_joined("and", [_not(off), inner[1]]), _joined("and", [off, inner[2]])])
    return _joined("or", [_joined("and", inner), _is_zero(node, column, data)])


def _is_zero(node: Node, column: str, data: ChoiceData) -> Node:
    if _is_switch(node, column, data):
        return _not(node)
    if isinstance(node, Call) and node.op in ("*", "/", "neg"):
        return _joined("or", [_is_zero(arg, column, data) for arg in node.args[: 1 + (node.op == "*")]])
    return ZERO


def _is_switch(node: Node, column: str, data: ChoiceData) -> bool:
    return bool(names(node)) and all(name != column and name in data.columns for name in names(node))


def _not(node: Node) -> Node:
    if isinstance(node, Call) and node.op in _OPPOSITES:
        return Call(_OPPOSITES[node.op], *node.args)
    return Call("==", node, ZERO)


def _joined(op: str, tests: list[Node]) -> Node:
    neutral, decisive = (ONE, ZERO) if op == "and" else (ZERO, ONE)
    kept = [test for test in dict.fromkeys(tests) if test != neutral]
    return decisive if decisive in kept else Call(op, *kept) if len(kept) > 1 else kept[0] if kept else neutral
