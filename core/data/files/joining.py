"""Adds another table's columns to each row by key. A join never drops or multiplies rows."""

import difflib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.files.limits import check_shape
from core.data.files.numbers import cell_text, number_text
from core.data.files.reader import read_survey
from core.data.survey import Survey
from core.formula import Array
from core.results import InputError, Problem, Progress
from core.results.words import count, listing, suggestion
from core.spec import Data, Join

_EXAMPLES = 5
_MOST_KEYS = 3  # that are guessed


@dataclass(frozen=True)
class Match:
    rows: Array  # for each row of the survey, its row in the other table, or -1
    added: dict[str, str]  # each new column's name: its name in the other table
    problems: tuple[Problem, ...]  # what stops the join
    notes: tuple[str, ...]


def load_survey(data: Data, progress: Progress | None = None, names: Collection[str] = (), key: str = "read") -> Survey:
    """The data file with its joins made. Its columns take the letter case of `names`."""
    if not data.file:
        raise InputError.of("No data file is named.", 'Add file = "…" under [data].')
    return with_joins(read_survey(Path(data.file), data.read, progress, key), data.joins, progress, names)


def with_joins(
    survey: Survey, joins: Sequence[Join], progress: Progress | None = None, names: Collection[str] = ()
) -> Survey:
    for join in joins:
        other = read_survey(Path(join.file), join.read, progress)
        survey = joined(survey.spelled_as(join.on), other.spelled_as(join.on.values()), join)
    return survey.spelled_as(names)


def joined(survey: Survey, other: Survey, join: Join) -> Survey:
    found = match(survey, other, join)
    if found.problems:
        raise InputError(*found.problems)
    check_shape(survey.name, len(survey), len(survey.columns) + len(found.added))
    added = found.added.items()
    columns = {name: _taken(other, source, found.rows) for name, source in added}
    return Survey(
        pd.concat([survey.frame, pd.DataFrame(columns, copy=False)], axis=1),
        survey.name,
        {**survey.column_labels, **{n: other.column_labels[s] for n, s in added if s in other.column_labels}},
        {**survey.value_labels, **{n: other.value_labels[s] for n, s in added if s in other.value_labels}},
    )


def match(survey: Survey, other: Survey, join: Join) -> Match:
    """What the join would do."""
    _check_keys(survey, other, join)
    keys = _keys(survey, other, join)
    ours, theirs = keys[: len(survey)], keys[len(survey) :]
    row_of = np.full(keys.max() + 2, -1)
    row_of[theirs] = np.arange(len(other))
    row_of[-1] = -1  # a blank key matches nothing
    rows = row_of[ours]
    found = rows >= 0
    problems, notes = [], []
    sources = [name for name in other.columns if name not in join.on.values()]

    # A repeated key does no harm if its rows are the same, or if nobody has it.
    needed = np.zeros(len(row_of), bool)
    needed[ours[found]] = True
    repeats = np.flatnonzero(needed[theirs] & (row_of[theirs] != np.arange(len(other))))
    differ = np.zeros(len(repeats), bool)
    for name in sources:
        differ |= ~_equal(_taken(other, name, repeats), _taken(other, name, row_of[theirs[repeats]]))
    if differ.any():
        problems.append(
            Problem(
                f"{other.name} has different rows for the same key: "
                f"{_examples(other, list(join.on.values()), repeats[differ], theirs)}.",
                "Add a key that tells those rows apart, or keep one row for each key in that file.",
            )
        )
    elif len(repeats):
        notes.append(f"{other.name} has {count(len(repeats), 'exact repeat')} of other rows, used once.")

    if not found.all():
        cause = (
            f"{other.name} has no match for {count((~found).sum(), 'row')} of {len(survey):,}: "
            f"{_examples(survey, list(join.on), np.flatnonzero(~found), ours)}."
        )
        if not found.any():
            problems.append(Problem(cause, "Check that the keys are the right columns."))
        elif join.unmatched == "stop":
            remedy = 'Add them to that file, or keep those rows with blanks. In a model file: unmatched = "blank".'
            problems.append(Problem(cause, remedy))
        else:
            notes.append(f"{cause} They get blanks.")
    if unused := int((~needed[theirs]).sum()):
        notes.append(f"Not needed: {count(unused, 'row')} of {other.name}.")

    added = {join.prefix + name: name for name in sources}
    shared = [name for name in added if name in survey.columns]
    clashes = [
        name
        for name in shared
        if not _equal(survey.frame[name].array[found], _taken(other, added[name], rows[found])).all()
    ]
    if clashes:
        problems.append(
            Problem(
                f"Both tables have {listing(clashes)}, with different values.",
                "Give the added columns a prefix, or match on those columns too.",
            )
        )
    elif shared:
        notes.append(f"Already there, with the same values: {listing(shared)}.")
    added = {name: source for name, source in added.items() if name not in shared}
    return Match(rows, added, tuple(problems), tuple(notes))


def _check_keys(survey: Survey, other: Survey, join: Join) -> None:
    if not join.on:
        raise InputError.of(f"The join with {other.name} has no key.", "Name the columns to match on.")
    problems = [
        Problem(f"{table.name} has no column {name} to join on.", suggestion(name, table.columns))
        for pair in join.on.items()
        for table, name in zip((survey, other), pair, strict=True)
        if name not in table.columns
    ]
    if problems:
        raise InputError(*problems)


def _keys(survey: Survey, other: Survey, join: Join) -> Array:
    """A number for each row of the survey and then of the other table, equal where all keys are."""
    keys = np.zeros(len(survey) + len(other), np.int64)
    for ours, theirs in join.on.items():
        (our_codes, our_texts), (their_codes, their_texts) = _texts(survey, ours), _texts(other, theirs)
        texts = pa.concat_arrays([our_texts, their_texts])
        # 7 is 007 and Zone A is zone a, unless one of the tables tells such keys apart.
        loose = pc.replace_substring_regex(pc.utf8_lower(texts), r"^0+(\d+)$", r"\1")
        sides = loose[: len(our_texts)], loose[len(our_texts) :]
        if all(len(pc.unique(side)) == len(side) for side in sides):
            texts = loose
        shared = np.append(texts.dictionary_encode().indices.to_numpy(), -1)
        codes = shared[np.concatenate([our_codes, np.where(their_codes < 0, -1, their_codes + len(our_texts))])]
        combined = pa.array(keys * len(shared) + codes, mask=(keys < 0) | (codes < 0))
        keys = combined.dictionary_encode().indices.fill_null(-1).to_numpy().astype(np.int64)
    return keys


def _texts(table: Survey, name: str) -> tuple[Array, pa.Array]:
    """A column as positions in a list of texts."""
    column = table.frame[name]
    if table.is_text(name):
        return column.cat.codes.to_numpy().astype(np.int64), pa.array(column.cat.categories.tolist(), pa.string())
    codes, numbers = pd.factorize(column.to_numpy(dtype=float))
    return codes, pa.array([number_text(number) for number in numbers.tolist()], pa.string())


def _taken(table: Survey, name: str, rows: Array) -> pd.api.extensions.ExtensionArray:
    taken = table.frame[name].array.take(rows, allow_fill=True)
    return taken.remove_unused_categories() if table.is_text(name) else taken


def _equal(left: pd.api.extensions.ExtensionArray, right: pd.api.extensions.ExtensionArray) -> Array:
    return (np.asarray(left) == np.asarray(right)) | (left.isna() & right.isna())


def _examples(table: Survey, names: list[str], rows: Array, keys: Array) -> str:
    _, firsts = np.unique(keys[rows], return_index=True)
    values = table.frame[names].iloc[rows[np.sort(firsts)[:_EXAMPLES]]].itertuples(index=False)
    texts = [" / ".join(cell_text(each) or "(blank)" for each in key) for key in values]
    return f"{' / '.join(names)} {listing(texts, total=len(firsts))}"


def likely_keys(survey: Survey, other: Survey) -> dict[str, str]:
    """Columns with like names in both tables, as few as tell the other table's rows apart."""
    ours = {name.casefold(): name for name in survey.columns}
    same = {ours[name.casefold()]: name for name in other.columns if name.casefold() in ours}
    alike = {
        ours[near]: name
        for name in other.columns[:_MOST_KEYS]  # keys usually come first
        for near in difflib.get_close_matches(name.casefold(), ours, n=1, cutoff=0.5)
    }
    keys: dict[str, str] = {}
    for name, theirs in [*same.items(), *alike.items()]:
        keys.setdefault(name, theirs)
        if len(keys) == _MOST_KEYS or not other.frame.duplicated(list(keys.values())).any():
            break
    return keys or {survey.columns[0]: other.columns[0]}
