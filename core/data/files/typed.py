"""Files whose columns have names and types already: Parquet, SPSS and Stata."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pyreadstat

from core.data.files.grid import Grid, Unclear
from core.data.files.limits import check_shape, check_unpacked
from core.formula.values import EXACT
from core.results import InputError, Progress
from core.spec import Reading


def open_parquet(name: str, source: Path | pa.NativeFile) -> pq.ParquetFile:
    file = pq.ParquetFile(source)
    facts = file.metadata
    check_shape(name, facts.num_rows, facts.num_columns)
    check_unpacked(name, sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups)))
    return file


def read_parquet(path: Path, reading: Reading, most_rows: int | None, progress: Progress) -> Grid:
    try:
        with open_parquet(path.name, path) as file:
            table = file.read()[:most_rows]
    except (pa.ArrowException, OSError) as error:
        raise _damaged(path, "a Parquet", error) from error
    names = [name for name in table.column_names if not name.startswith("__index_level_")]
    columns = [_cells(column) for name, column in zip(table.column_names, table.columns, strict=True) if name in names]
    return Grid(names, columns, 1 + np.arange(len(table)), reading)


def read_labelled(path: Path, reading: Reading, most_rows: int | None, progress: Progress) -> Grid:
    is_stata = path.suffix.lower() == ".dta"
    read = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
    try:
        with path.open("rb") as file:  # each read of it lets other threads run
            _, facts = read(file, metadataonly=True, encoding=reading.encoding)
            check_shape(path.name, facts.number_rows or 0, facts.number_columns or 0)
            file.seek(0)
            frame, facts = read(file, encoding=reading.encoding, row_limit=most_rows or 0)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, TypeError) as error:
        if reading.encoding:  # the TypeError is from names that come out empty
            cause = f"{path.name} can't be read as {reading.encoding} text."
            raise Unclear.of(cause, "Choose another encoding, or none.") from error
        raise _damaged(path, "a Stata" if is_stata else "an SPSS", error) from error
    names = list(frame.columns)
    value_labels = {
        at: {float(code): text for code, text in labels.items() if not isinstance(code, str)}
        for at, name in enumerate(names)
        if (labels := facts.variable_value_labels.get(name))
    }
    return Grid(
        names,
        [_cells(pa.chunked_array([pa.array(frame[name], from_pandas=True)])) for name in names],
        1 + np.arange(len(frame)),
        reading,
        column_labels={at: text for at, text in enumerate(facts.column_labels) if text},
        value_labels={at: labels for at, labels in value_labels.items() if labels},
    )


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _cells(column.cast(kind.value_type))
    if pa.types.is_integer(kind) and any(abs(end or 0) > EXACT for end in pc.min_max(column).as_py().values()):
        return column.cast(pa.string())
    if pa.types.is_decimal(kind):
        text = column.cast(pa.string())
        return text if kind.scale == 0 else text.cast(pa.float64())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return column.cast(pa.float64())
    if pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType):
        return pa.chunked_array([[c if c is None else str(c) for c in column.to_pylist()]], pa.string())
    text = column.cast(pa.string())
    return pc.replace_substring_regex(text, r"\.0+$", "") if pa.types.is_temporal(kind) else text


def _damaged(path: Path, kind: str, error: Exception) -> InputError:
    return InputError.of(
        f"{path.name} can't be read as {kind} file: {str(error).rstrip('.')}.",
        "Copy it again, or export it again from the program that made it.",
    )
