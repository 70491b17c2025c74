"""What every format's reader gives: named columns of raw cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from core.formula import Array
from core.results import InputError, Problem
from core.spec import Reading


class Unclear(InputError):
    """The file can be read in more than one way, or not in the way tried. A `Reading` settles it."""

    setting = ""  # the key of that reading, with a value, as a model file has them

    @classmethod
    def of(cls, cause: str, remedy: str = "", setting: str = "") -> "Unclear":
        error = cls(Problem(cause, remedy))
        error.setting = setting
        return error


@dataclass
class Grid:
    names: list[str]  # as the file has them: some may be empty or repeated
    columns: list[pa.ChunkedArray]  # each of text or of numbers
    lines: Array  # where each row is in the file, counted from 1
    reading: Reading = field(default_factory=Reading)  # as given or worked out
    notes: list[str] = field(default_factory=list)  # what was left out or changed
    column_labels: Mapping[int, str] = field(default_factory=dict)  # by position
    value_labels: Mapping[int, Mapping[float, str]] = field(default_factory=dict)
    place: str = "row"  # what people call an entry of `lines`
    mixed: bool = False  # true numbers are written among the text, with a point whatever the text uses
