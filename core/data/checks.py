"""The kinds of situation that no model can be fitted to, each with its repair."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.data.choices import ChoiceData
from core.data.keys import distinct
from core.data.table import TableReader
from core.formula import Array, spelled
from core.results import Problem, Repair
from core.results.words import count, listing
from core.spec.setup import Skip

REASONS: dict[Skip, str] = {
    "no_choice": "no choice is recorded",
    "several_choices": "more than one alternative is marked as chosen",
    "unknown_choice": "the choice belongs to no alternative",
    "nothing_available": "no alternative is available",
    "chosen_unavailable": "the chosen alternative is not available",
}


@dataclass(frozen=True)
class Unusable:
    kind: Skip
    situations: Array  # a mask

    @property
    def reason(self) -> str:
        return REASONS[self.kind]

    def problem(self, data: ChoiceData, reader: TableReader) -> Problem:
        place = name_situations(data, reader, self.situations)
        detail, remedy = "", "Correct the file, or leave them out."
        if self.kind == "unknown_choice":
            column = reader.setup.data.choice
            found = distinct(reader.formula(column)[data.rows[self.situations]])[1]
            codes = listing([spelled(code) for code in data.codes.values()])
            detail = f" {column} holds {listing(list(map(spelled, found)))} there, and the codes are {codes}."
            remedy = "Add an alternative with that code, or leave them out."
        elif self.kind == "chosen_unavailable":
            names = [data.alternatives[j] for j in np.unique(data.chosen[self.situations])]
            detail = f" The choice there is {listing(names)}."
            remedy = "Check the codes and the availability, or leave them out."
        elif self.kind == "no_choice" and reader.setup.data.is_long and reader.setup.data.keep:
            remedy = "If the filter took away the chosen row, leave them out; otherwise correct the file."
        label = f"Leave out {count(self.situations.sum(), 'situation')}"
        repair = Repair(label, "skip", {"kind": self.kind})
        return Problem(f"In {place}, {self.reason}.{detail}", remedy, repairs=(repair,))


def unusable(data: ChoiceData, marks: Array, remaining: Array) -> Iterator[Unusable]:
    """Each remaining situation that is at fault, under the first kind that fits it."""
    faults: dict[Skip, Array] = {
        "no_choice": marks == 0,
        "several_choices": marks > 1,
        "unknown_choice": data.chosen < 0,
        "nothing_available": data.stranded,
        "chosen_unavailable": ~data.available[data.chosen, np.arange(len(data))],
    }
    for kind, fault in faults.items():
        if (situations := fault & remaining).any():
            remaining = remaining & ~fault
            yield Unusable(kind, situations)


def name_situations(data: ChoiceData, reader: TableReader, situations: Array) -> str:
    """By their rows, and in long data by their ids too."""
    if data.rows.ndim == 1:
        return data.where(situations)
    names = reader.setup.data.situation
    rows = data.rows[:, np.flatnonzero(situations)[:8]].max(axis=0)
    keys = [distinct(reader.formula(name)[rows]) for name in names]
    ids = ["/".join(spelled(found[positions[i]]) for positions, found in keys) for i in range(len(rows))]
    total = int(situations.sum())
    return f"{count(total, 'situation')} ({'/'.join(names)} {listing(ids, total=total)}), at {data.where(situations)}"
