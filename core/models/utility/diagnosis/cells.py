"""Finds cells in use where a formula has no value, and what is to blame."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from core.data.choices import ChoiceData
from core.data.keys import distinct
from core.data.offers import where_offered
from core.estimation.draws import quantiles
from core.formula import (
    Array,
    Call,
    Evaluator,
    Labels,
    Name,
    Node,
    is_missing,
    names,
    numeric,
    parse,
    quantities,
    to_text,
    walk,
)
from core.models.utility.structure.structure import Structure
from core.models.utility.structure.utilities import Group
from core.results import Problem, Repair
from core.results.words import listing
from core.spec import Setup, Spec
from core.spec.scope import Scope

_ADVICE = {
    "log": "A log needs a value above 0: take the logarithm of 1 + x",
    "boxcox": "Box-Cox needs a value above 0: add 1 inside it, or use another transform",
    "sqrt": "A square root needs a value of 0 or more",
    "/": "It divides by 0 there: use another divisor",
}


def columns_read(structure: Structure, *formulas: Node) -> dict[str, bool]:
    """Each column in the formulas, amounts first: True for an amount, False if it is only tested."""
    amounts = dict.fromkeys((name for formula in formulas for name in quantities(formula)), True)
    tested = sorted(frozenset().union(*map(names, formulas)) - amounts.keys())
    read = amounts | dict.fromkeys(tested, False)
    return {name: kind for name, kind in read.items() if name not in structure.unknowns and name not in structure.draws}


def typical(structure: Structure, values: Array) -> dict[str, float]:
    """The parameters at these values, and each draw at its median."""
    medians = {name: float(np.mean(quantiles(shape)[32767:32769])) for name, shape in structure.draws.items()}
    return structure.named(values) | medians


def cell_problems(structure: Structure, data: ChoiceData, values: Array) -> list[Problem]:
    everyone = tuple(range(len(data.codes)))
    memberships = [Group(everyone, segment.membership) for segment in structure.segments]
    groups = [*structure.groups, *(group for group in memberships if names(group.formula))]
    return blank_cells(structure.spec, data, groups, typical(structure, values))


def blank_cells(spec: Spec, data: ChoiceData, groups: Sequence[Group], given: Mapping[str, float]) -> list[Problem]:
    """For any formulas, with values `given` for the names in them that are not columns."""
    faults: dict[Node, tuple[Array, set[int]]] = {}
    for group in groups:
        index = group.index
        evaluator = data.evaluator(index, given)
        bad = is_missing(evaluator.numbers(group.formula)) & data.available[index]
        for culprit, cells in _culprits(group.formula, evaluator, bad):
            if names(culprit) <= given.keys():  # a matter of starting values, not of the data
                continue
            mask, positions = faults.setdefault(culprit, (np.zeros(data.available.shape, dtype=bool), set()))
            mask[index] |= cells
            positions.update(group.positions)
    return [_problem(spec, data, culprit, mask, sorted(used)) for culprit, (mask, used) in faults.items()]


def _culprits(node: Node, evaluator: Evaluator, bad: Array) -> Iterator[tuple[Node, Array]]:
    """The innermost formulas with no value, for cells where `node` has none."""
    if not bad.any():
        return
    unexplained = bad
    for position, arg in enumerate(node.args if isinstance(node, Call) else ()):
        assert isinstance(node, Call)
        is_word = node.op in ("==", "!=", "in")  # where text is as good as a number
        inner = bad & is_missing(evaluator.value(arg) if is_word else evaluator.numbers(arg))
        if node.op == "where" and position:
            inner = inner & ((evaluator.numbers(node.args[0]) != 0) == (position == 1))
        yield from _culprits(arg, evaluator, inner)
        unexplained = unexplained & ~inner
    if unexplained.any():
        yield node, unexplained


def _problem(spec: Spec, data: ChoiceData, culprit: Node, cells: Array, positions: list[int]) -> Problem:
    repairs: list[Repair] = []
    if isinstance(culprit, Name):
        cause, remedy, repairs = _blank_column(spec, data, culprit.name, cells, positions)
    else:
        cause = f"{to_text(culprit)} has no finite value in {data.where(cells)}."
        remedy = _ADVICE.get(culprit.op if isinstance(culprit, Call) else "", "Change the formula")
        if isinstance(culprit, Call) and culprit.op == "log":
            repairs += _shifted_log(spec, data, culprit, cells)
        if isinstance(culprit, Call) and culprit.op == "boxcox":
            culprit = Call("log", culprit.args[0])
    if names(culprit) <= set(data.columns):
        offered = where_offered(spec.setup, data, positions)
        is_text = isinstance(culprit, Name) and isinstance(data.columns[culprit.name], Labels)
        number = f"1 * {to_text(culprit)}" if is_text else to_text(culprit)  # a word is missing only as a number
        formula = f"missing({number})" + f" and ({offered})" * bool(offered)
        repairs.insert(
            not isinstance(culprit, Name), Repair("Leave these situations out", "leave_out", {"formula": formula})
        )
    return Problem(cause, f"{remedy}, or leave those situations out.", repairs=tuple(repairs))


def _shifted_log(spec: Spec, data: ChoiceData, culprit: Call, cells: Array) -> list[Repair]:
    """Offered where the trouble is zeros, and the log is written in a utility."""
    if not culprit.names <= set(data.columns) or ((data.evaluator().numbers(culprit.args[0]) < 0) & cells).any():
        return []
    owner, scope = data.alternatives[cells.any(axis=1).argmax()], Scope(spec.setup, data.columns)
    utility = parse((spec.model.utility(owner) if spec.model.family.uses_utilities else None) or "0")
    logs = (to_text(node) for node in walk(utility) if isinstance(node, Call) and node.op == "log")
    written = [text for text in logs if scope.resolve(text, "", owner, spec.model.parameters) == culprit]
    return [Repair("Use the logarithm of 1 + x", "shift_logs", {"written": written})] * bool(written)


def _blank_column(
    spec: Spec, data: ChoiceData, name: str, cells: Array, positions: list[int]
) -> tuple[str, str, list[Repair]]:
    values, place = data.columns[name], data.where(cells)
    in_use = np.zeros_like(cells)
    in_use[positions] = data.available[positions]
    if isinstance(values, Labels):
        codes = np.broadcast_to(values.codes, cells.shape)[cells]
        if words := distinct(Labels(codes, values.labels))[1]:
            repair = Repair("Treat these words as blanks", "mark_missing", {"column": name, "codes": words[:50]})
            cause = f"{name} is used as a number, but holds {listing([f'“{word}”' for word in words])} in {place}."
            return cause, "Use it as a category, correct the file", [repair] * (len(words) <= 50)
    cause = f"{name} is blank in {place}, where the model uses it."
    if not isinstance(values, Labels) and (np.isinf(values) & cells).any():
        cause = cause.replace(" is blank in ", " is infinite or blank in ", 1)
    return cause, "Fill in the blanks", filling(spec.setup, name, np.broadcast_to(numeric(values), cells.shape)[in_use])


def filling(setup: Setup, column: str, numbers: Array) -> list[Repair]:
    """With the median, where the column is an amount and any of it is known."""
    known = numbers[np.isfinite(numbers)]
    if not known.size or column in setup.data.categorical:
        return []
    value = float(f"{np.median(known):.4g}")
    return [Repair(f"Fill with {value:g} and add {column}_unknown", "fill", {"column": column, "value": value})]
