"""Numbers as people write them: 1,234.50, 1.234,50 €, −3, (12), 15%."""

import functools
import itertools
import math
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.files.grid import Grid, Unclear
from core.formula import Array
from core.formula.values import as_number

ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#NULL!", "#NUM!", "#REF!", "#NAME?", "#NV", "#WERT!")
# Blank among numbers. Among words, any of these may be a real answer.
_NO_ANSWER = ("NA", "N/A", "n/a", "na", "n.a.", "N.A.", "NaN", "nan", "NULL", "null", "<NA>", r"\N")
BLANKS = ("", *_NO_ANSWER, ".", "..", "-", "--", "–", "—", "?", *ERRORS)

_SIGN = r"[%$£€¥₹₩₽₺₪฿円元]|(?:US|AU|CA|NZ|HK|A|C|R|S)\$|CHF|EUR|USD|GBP|JPY|SEK|NOK|DKK|kr\.?|Fr\.|zł|Kč"
_PARTS = (
    rf"^(?P<open>\(?)(?P<early>-?)(?P<before>{_SIGN}|) ?(?P<late>[-+]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    rf" ?(?P<after>{_SIGN}|)(?P<last>-?)(?P<close>\)?)$"
)
_NUMBER = re.compile(_PARTS)
_EITHER = r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$"  # a decimal, or thousands
_SAMPLE = 300
Sample = dict[str, tuple[str, ...]]  # cells that have a point or a comma, each with the decimal marks that it allows


def _form(mark: str, thousands: str) -> str:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:(?:[{thousands}' ]\d{{2}})*[{thousands}' ]\d{{3}})+"  # or 12,34,567
    return rf"^(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?$"


_FORMS = {".": _form(".", ","), ",": _form(",", ".")}
_OTHER = {".": ",", ",": "."}


def is_number(cell: str) -> bool:
    return bool(_NUMBER.match(cell.replace("−", "-").replace("\xa0", " ")))


def is_word(cell: str) -> bool:
    return cell not in BLANKS and not is_number(cell) and math.isnan(as_number(cell))


def decimal_marks(name: str, grid: Grid) -> list[str]:
    """Each column's decimal mark: as the user said, or its own numbers show, or the other columns do."""
    if grid.reading.decimal:
        return [grid.reading.decimal] * len(grid.columns)
    samples = [_punctuated(column) for column in grid.columns]
    shown = [_shown_mark(sample, grid.mixed) for sample in samples]
    seen = set(filter(None, shown)) | ({"."} if grid.reading.separator == "," else set())
    if len(seen) == 1:
        return [*seen] * len(shown)
    for at, sample in enumerate(samples):
        doubtful = [cell for cell, marks in sample.items() if len(marks) == 2]
        column = grid.columns[at]
        if shown[at] or not doubtful or not _is_mostly_numbers(column):
            continue
        others = column.filter(pc.invert(pc.match_substring_regex(column, _EITHER)))
        shown[at] = _shown_mark(_punctuated(others), grid.mixed)  # the evidence may be far down
        if not shown[at]:
            cell = doubtful[0]
            line = grid.lines[pc.index(column, cell).as_py()]
            raise Unclear.of(
                f"{name} has {cell.strip()} in column {grid.names[at]}, {grid.place} {line:,}. That may be "
                "a decimal or a number of thousands, and the file does not show which.",
                "Choose the decimal mark.",
                'decimal = "." or ","',
            )
    return [mark or "." for mark in shown]


def _punctuated(column: pa.ChunkedArray) -> Sample:
    cells = itertools.islice(_with_marks(column), _SAMPLE) if pa.types.is_string(column.type) else ()
    return {cell: _allowed_marks(cell) for cell in cells}


def _with_marks(column: pa.ChunkedArray) -> Iterator[str]:
    for chunk in column.chunks:
        if holds(chunk, b".") or holds(chunk, b","):
            for start in range(0, len(chunk), 10 * _SAMPLE):
                part = chunk.slice(start, 10 * _SAMPLE)
                yield from part.filter(pc.match_substring_regex(part, r"[.,]\d"))[:_SAMPLE].to_pylist()


@functools.lru_cache(maxsize=1 << 16)  # the columns of a wide table repeat each other's values
def _allowed_marks(cell: str) -> tuple[str, ...]:
    match = _NUMBER.match(" ".join(cell.replace("−", "-").split()))
    return tuple(mark for mark, form in _FORMS.items() if match and re.match(form, match["digits"]))


def _shown_mark(sample: Sample, mixed: bool) -> str | None:
    votes = [
        marks[0] for cell, marks in sample.items() if len(marks) == 1 and not (mixed and math.isfinite(as_number(cell)))
    ]
    return max(".,", key=votes.count) if votes else None


def _is_mostly_numbers(column: pa.ChunkedArray) -> bool:
    cells = [cell.strip() for cell in pc.unique(column).drop_null()[:_SAMPLE].to_pylist()]
    return sum(map(is_number, cells)) >= sum(map(is_word, cells))


def holds(chunk: pa.Array, character: bytes) -> bool:
    """A quick look at the raw bytes. It may be true of a slice whose neighbours have the character."""
    text = chunk.buffers()[2]
    return text is not None and bool((np.frombuffer(text, np.uint8) == ord(character)).any())


def plain_numbers(cells: pa.ChunkedArray, mark: str) -> Array | None:
    """The quick way, for a column of nothing but bare numbers and blanks."""
    if mark == ",":
        if any(holds(chunk, b".") for chunk in cells.chunks):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    numbers = _cast(cells)
    if numbers is None:
        cells = pc.ascii_trim_whitespace(cells)
        cells = pc.if_else(pc.is_in(cells, pa.array(BLANKS)), None, cells)
        numbers = _cast(cells)
    if numbers is None:
        return None
    zero_first = pc.starts_with(cells, "0").fill_null(False).to_numpy()
    maybe_ids = (zero_first & (numbers >= 1)) | (np.abs(numbers) >= 1e15)
    return None if maybe_ids.any() else numbers


def _cast(cells: pa.ChunkedArray) -> Array | None:
    try:
        cells[:50].cast(pa.float64())  # each failure is slow, so words are found out early
        return cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def written_numbers(labels: pa.Array, mark: str) -> tuple[Array, str]:
    """Each label's number, or NaN, and their currency. That or a % sign is dropped if the column has no other."""
    parts = pc.extract_regex(pc.replace_substring_regex(labels, "^[−–]", "-"), _PARTS)
    open_, early, before, late, digits, after, last, close = (field.fill_null("") for field in parts.flatten())
    numbers = np.full(len(labels), np.nan)
    # A point that can't be between thousands is a decimal point in any file.
    for each in dict.fromkeys([".", mark]):
        fits = pc.match_substring_regex(digits, _FORMS[each])
        bare = pc.replace_substring_regex(digits.filter(fits), f"[{_OTHER[each]}' ]", "")
        numbers[_mask(fits)] = pc.replace_substring(bare, each, ".").cast(pa.float64()).to_numpy()
    numbers[_mask(pc.match_substring_regex(pc.binary_join_element_wise(open_, early, late, last, ""), "[-(]"))] *= -1
    numbers[_mask(pc.xor(pc.equal(open_, ""), pc.equal(close, "")))] = np.nan
    signs = pc.binary_join_element_wise(before, after, "")
    signed = _mask(pc.not_equal(signs, ""))
    kinds = set(pc.unique(signs).to_pylist()) - {""}
    bare_numbers = numbers[~signed & (np.abs(numbers) > 0)]
    if len(kinds) > 1 or (kinds == {"%"} and len(bare_numbers)):  # $5 beside €5, or 15% beside 0.15
        numbers[signed] = np.nan
    return numbers, "".join(kinds - {"%"}) * (len(kinds) == 1)


def _mask(test: pa.Array) -> Array:
    return test.to_numpy(zero_copy_only=False)


def number_text(number: float) -> str:
    return str(int(number)) if number.is_integer() and abs(number) < 1e21 else repr(number)


def cell_text(value: float | str) -> str:
    """Empty for a blank."""
    if isinstance(value, str):
        return value
    return "" if math.isnan(value) else number_text(float(value))
