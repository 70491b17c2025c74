"""How large a file may be. Each limit is far above what surveys need."""

from core.data.memory import require_memory
from core.results import InputError

GB = 10**9
MOST_FILE_BYTES = 4 * GB
MOST_UNPACKED_BYTES = 8 * GB
MOST_COLUMNS = 20_000
_BYTES_PER_CELL = 24  # as text while it is read, then as a number
_REMEDY = "Save a copy with only the rows and columns that you need."


def check_size(name: str, size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise InputError.of(f"{name} is {size / GB:.1f} GB, and the limit is {MOST_FILE_BYTES // GB} GB.", _REMEDY)


def check_unpacked(name: str, size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise InputError.of(
            f"{name} unpacks to {size / GB:.1f} GB, and the limit is {MOST_UNPACKED_BYTES // GB} GB.", _REMEDY
        )
    require_memory(size, f"Unpacking {name}", _REMEDY)


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError.of(f"{name} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.", _REMEDY)
    job = f"{name}, with about {rows:,} rows and {columns:,} columns,"
    require_memory(rows * columns * _BYTES_PER_CELL, job, _REMEDY)
