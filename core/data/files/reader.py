"""Opens a file in whichever format it has."""

from pathlib import Path
from typing import Literal

from core.data.files.delimited import read_delimited
from core.data.files.grid import Unclear
from core.data.files.limits import check_size
from core.data.files.tidy import Imported, tidy
from core.data.files.typed import read_labelled, read_parquet
from core.data.files.workbook import read_workbook
from core.data.survey import Survey
from core.results import InputError, Progress
from core.spec import Reading

Format = Literal["text", "workbook", "parquet", "labelled"]
_SIGNATURES: dict[bytes, Format] = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1": "parquet",
    b"$FL2": "labelled",
    b"$FL3": "labelled",
}
_READERS = {"text": read_delimited, "workbook": read_workbook, "parquet": read_parquet, "labelled": read_labelled}


def format_of(path: Path) -> Format:
    if not path.is_file():
        slashes = "" if str(path).isprintable() else " In a model file, write / between folders: \\t there is a tab."
        raise InputError.of(f"There is no file {path}.", f"Check its name and its folder.{slashes}")
    check_size(path.name, path.stat().st_size)
    try:
        with path.open("rb") as file:
            return _SIGNATURES.get(file.read(4), "labelled" if path.suffix.lower() == ".dta" else "text")
    except OSError as error:
        remedy = "Close it in other programs, and check that you may read it."
        raise InputError.of(f"{path} can't be opened: {error.strerror}.", remedy) from error


def import_table(
    path: Path, reading: Reading | None = None, progress: Progress | None = None, most_rows: int | None = None
) -> Imported:
    """The file's table, and how it was read. With `most_rows`, only its start: for a preview."""
    progress = progress or Progress()
    grid = _READERS[format_of(path)](path, reading or Reading(), most_rows, progress)
    return tidy(path.name, grid, progress)


def read_survey(
    path: Path, reading: Reading | None = None, progress: Progress | None = None, key: str = "read"
) -> Survey:
    """A table of a model file, whose reading stands under `key`. What was left out or changed is told to `progress`."""
    progress = progress or Progress()
    try:
        imported = import_table(path, reading, progress)
    except Unclear as error:
        if not error.setting:
            raise
        (problem,) = error.problems
        raise Unclear.of(problem.cause, f"{problem.remedy} In a model file: {key}.{error.setting}.") from error
    for note in imported.notes:
        progress.report(f"{path.name}: {note}")
    return imported.survey
