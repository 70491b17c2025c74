"""Cells that a learned model can't read: blanks, words among amounts, and categories that it never met."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.data.categories import unseen
from core.data.choices import ChoiceData
from core.formula import Call, Labels, Name, Text
from core.models.learned.coding import Category, Coding
from core.models.learned.inputs import Input
from core.models.learned.terms import Terms
from core.models.utility.diagnosis.cells import blank_cells, cell_problems
from core.models.utility.structure.utilities import Group
from core.results import Problem, Repair
from core.spec import Spec

Coded = Sequence[tuple[Input, Coding]]


def unreadable(spec: Spec, data: ChoiceData, coded: Coded, terms: Terms | None) -> list[Problem]:
    problems = [
        _varying_trait(source.name)
        for source, _ in coded
        if source.is_trait and any(data.columns[name].ndim == 2 for name in source.columns)
    ]
    # A word can be compared, so only a blank leaves that test without a value.
    groups = [
        Group(group.positions, Call("==", group.formula, Text(""))) if isinstance(coding, Category) else group
        for source, coding in coded
        for group in source.groups
    ]
    problems += blank_cells(spec, data, groups, {})
    return problems + (cell_problems(terms.structure, data, np.ones(len(terms.names))) if terms else [])


def unseen_categories(data: ChoiceData, coded: Coded) -> Iterator[Problem]:
    for source, coding in coded:
        if not isinstance(coding, Category):
            continue
        for group in source.groups:
            name = group.formula.name if isinstance(group.formula, Name) else source.name
            value = data.evaluator().value(group.formula)
            if isinstance(value, Labels | np.ndarray) and value.ndim:
                readers = [{name: False} if j in group.positions else {} for j in range(len(data.codes))]
                yield from unseen(replace(data, columns={name: value}), {name: coding.levels}, readers)


def _varying_trait(name: str) -> Problem:
    repair = Repair(f"Make {name} an attribute", "set_attributes", {"formulas": {name: name}})
    cause = f"{name} is a trait, but it differs between the alternatives of one situation."
    return Problem(cause, "Make it an attribute, or correct the file.", repairs=(repair,))
