"""Arranges a wide or a long table into choice situations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.alternatives import match
from core.data.choices import name_rows
from core.data.keys import distinct, first_in_group, group_numbers
from core.data.memory import require_memory
from core.data.table import TableReader
from core.formula import Array, Labels, is_missing, literal, numeric, quoted, spelled
from core.results import InputError, Problem, Repair
from core.results.words import listing, suggestion
from core.spec import EVERY_OTHER, Code

_PLACE = "a row's place in its situation"
_BYTES_PER_CELL = 40  # its row, its availability, and a few columns


@dataclass(frozen=True)
class Arrangement:
    codes: dict[str, Code]
    rows: Array  # as in ChoiceData
    chosen: Array  # -1 where the choice is no known alternative
    marks: Array  # how many choices each situation has
    problems: tuple[Problem, ...] = ()


def arrange_wide(reader: TableReader, kept: Array, codes: Mapping[str, Code], choosing: bool) -> Arrangement:
    if not choosing:
        return Arrangement(dict(codes), kept, np.full(len(kept), -1), np.zeros(len(kept)))
    choice = reader.formula(reader.setup.data.choice, "the choice")[kept]
    chosen, found = match(choice, codes, EVERY_OTHER in reader.setup.alternatives)
    _require_room(len(found), len(kept))
    return Arrangement(found, kept, chosen, 1 - is_missing(choice))


def arrange_long(reader: TableReader, kept: Array, codes: Mapping[str, Code], choosing: bool) -> Arrangement:
    data = reader.setup.data
    if not data.situation:
        cause = "Long data needs a column that says which rows make up one choice situation."
        raise InputError.of(cause, "Name it as the situation, or name no alternative column for wide data.")
    labels = reader.alternatives()[kept]
    alternative, found = match(labels, codes, EVERY_OTHER in reader.setup.alternatives)
    problems = list(_misspelt(reader, codes, found)) if choosing else []
    if (stray := alternative < 0).any():
        problems.append(_stray_alternatives(data.alternative, labels[stray], kept[stray], found))
        kept, alternative = kept[~stray], alternative[~stray]
    if not len(kept):
        raise InputError(*problems)

    situation = _situations(reader, kept, alternative, choosing)
    if not choosing:  # predictions follow the file's order
        situation = np.argsort(np.argsort(first_in_group(situation)))[situation]
    situations = situation.max() + 1
    _require_room(len(found), situations)
    rows = np.full((len(found), situations), -1, dtype=np.int32)
    rows[alternative, situation] = kept
    if (overwritten := rows[alternative, situation] != kept).any():
        twins = np.union1d(kept[overwritten], rows[alternative[overwritten], situation[overwritten]])
        cause = f"An alternative appears twice in one situation, in {name_rows(twins)}."
        remedy = f"Remove the repeats, or add the column that tells situations apart to {listing(data.situation)}."
        raise InputError(*problems, Problem(cause, remedy))

    chosen, marked = np.full(situations, -1), np.zeros(len(kept), dtype=bool)
    if choosing:
        marked = _marked(reader, kept, situation, alternative, found)
        chosen[situation[marked]] = alternative[marked]
    return Arrangement(found, rows, chosen, np.bincount(situation[marked], minlength=situations), tuple(problems))


def _situations(reader: TableReader, kept: Array, alternative: Array, choosing: bool) -> Array:
    """With the person in the key, task numbers may restart for each person."""
    data = reader.setup.data
    people = [name for name in data.person if choosing or name in reader.scope.known()]
    alone = group_numbers(id_columns(reader, data.situation, kept))
    situation = group_numbers([*id_columns(reader, people, kept), alone]) if people else alone
    if situation.max() > alone.max() and group_numbers([alone, alternative]).max() + 1 == len(kept):
        split = situation != situation[first_in_group(alone)][alone]
        cause = f"{listing(people)} differs between the rows of one situation, in {name_rows(kept[split])}."
        raise InputError.of(cause, "Choose a column that identifies people.")
    return situation


def _misspelt(reader: TableReader, listed: Mapping[str, Code], found: Mapping[str, Code]) -> Iterator[Problem]:
    """Beside "*", a listed alternative that is in no row would quietly leave its rows to the shared utility."""
    column, others = reader.setup.data.alternative or _PLACE, [name for name in found if name not in listed]
    if not others or not listed:
        return
    present = match(reader.alternatives(), listed, open_ended=False)[0]
    for position, (name, code) in enumerate(listed.items()):
        if not np.any(present == position):
            remedy = suggestion(spelled(code), others) or "Correct its code, or remove it."
            yield Problem(f"The alternative {name} is in no row: {column} is never {spelled(code)}.", remedy)


def id_columns(reader: TableReader, names: Sequence[str], rows: Array) -> list[Array | Labels]:
    columns = {name: reader.formula(name, "the identifying columns")[rows] for name in names}
    problems = [
        Problem(
            f"{name} is blank in {name_rows(rows[blank])}, so there is no telling where they belong.",
            "Fill it in, or leave those rows out.",
            repairs=(Repair("Leave these rows out", "keep_only", {"formula": f"not missing({quoted(name)})"}),),
        )
        for name, values in columns.items()
        if (blank := is_missing(values)).any()
    ]
    if problems:
        raise InputError(*problems)
    return list(columns.values())


def _marked(reader: TableReader, kept: Array, situation: Array, alternative: Array, codes: dict[str, Code]) -> Array:
    """The chosen rows: marked 1, or by one sign such as "x", or named on every row of the situation."""
    name = reader.setup.data.choice
    choice = reader.formula(name, "the choice")[kept]
    positions, found = distinct(choice)
    if len(found) <= 2 and (np.isin(numeric(choice), (0, 1)) | is_missing(choice)).all():
        marked = numeric(choice) == 1
        if not (len(found) == 2 and _same_throughout(positions, situation)):
            return marked
    elif len(found) == 1 and (positions < 0).any():
        return positions == 0
    if _same_throughout(positions, situation):
        return match(choice, codes, open_ended=False)[0] == alternative
    cause = f"{name} should mark the chosen row with 1, but it holds {listing(list(map(spelled, found)))}."
    repairs = [
        Repair(f"{spelled(value)} means chosen", "set_data", {"choice": f"{quoted(name)} == {literal(value)}"})
        for value in (found if len(found) <= 3 and name in reader.scope.known() else ())
    ]
    raise InputError(Problem(cause, "Choose another column, or say which value means chosen.", repairs=tuple(repairs)))


def _same_throughout(positions: Array, situation: Array) -> bool:
    return bool((positions == positions[first_in_group(situation)][situation]).all())


def _stray_alternatives(column: str | None, values: Array | Labels, rows: Array, codes: dict[str, Code]) -> Problem:
    found = [*map(spelled, distinct(values)[1]), *["a blank"] * bool(is_missing(values).any())]
    known = ", ".join(literal(code) for code in codes.values())
    name, source = quoted(column or ""), column or _PLACE.capitalize()
    formula = f"not missing({name})" + f" and {name} in ({known})" * bool(codes)
    return Problem(
        f"{source} holds {listing(found)} in {name_rows(rows)}, which belongs to no alternative.",
        f"The codes are {listing(list(map(spelled, codes.values())))}. Add an alternative, or leave those rows out.",
        repairs=(Repair("Leave these rows out", "keep_only", {"formula": formula}),) * bool(column),
    )


def _require_room(alternatives: int, situations: int) -> None:
    job = f"Arranging {situations:,} situations with {alternatives:,} alternatives"
    remedy = "Check the columns for the situation and the alternative, or filter the rows."
    require_memory(float(alternatives) * situations * _BYTES_PER_CELL, job, remedy)
