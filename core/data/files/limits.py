"""How large a file may be. Each limit is far above what surveys need."""

import psutil

from core.results import InputError

GB = 10**9
MOST_FILE_BYTES = 4 * GB
MOST_UNPACKED_BYTES = 8 * GB
MOST_COLUMNS = 20_000
_BYTES_PER_CELL = 16  # as text while it is read, then as a number
_REMEDY = "Save a copy with only the rows and columns that you need."


def check_size(name: str, size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise InputError.of(
            f"{name} is {size / GB:.1f} GB, and the limit is {MOST_FILE_BYTES // GB} GB.", _REMEDY
        )


def check_unpacked(name: str, size: int) -> None:
    most = min(MOST_UNPACKED_BYTES, memory())
    if size > most:
        raise InputError.of(
            f"{name} unpacks to {size / GB:.1f} GB, and the limit is {most / GB:.0f} GB.", _REMEDY
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError.of(f"{name} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.", _REMEDY)
    need = rows * columns * _BYTES_PER_CELL
    if need > memory():
        raise InputError.of(
            f"{name} has about {rows:,} rows and {columns:,} columns. They need {need / GB:.1f} GB of "
            f"memory, and this computer has {memory() / GB:.1f} GB.",
            _REMEDY,
        )


def memory() -> int:
    return psutil.virtual_memory().total
