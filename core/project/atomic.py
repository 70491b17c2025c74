"""Writing a file so that a crash or a full disk leaves the earlier one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from core.results import InputError, Progress


@contextmanager
def replacing(path: Path, progress: Progress | None = None) -> Iterator[Path]:
    """Gives a draft beside `path` to write to. It takes the place of `path` once it is all on disk."""
    target = path.resolve() if path.is_symlink() else path
    draft = target.with_name(f".whichway-{os.getpid()}-{secrets.token_hex(4)}.part")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "It is read-only")
        _remove_abandoned_drafts(target.parent)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # there is no earlier file, or the drive keeps no permissions
            shutil.copymode(target, draft)
        if progress:
            progress.check()
        draft.replace(target)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Free some space" if is_full else "Close it in other programs"
        raise InputError.of(
            f"{path.name} could not be saved in {path.absolute().parent}: {error.strerror or error}.",
            f"Nothing there has changed. {remedy}, or save to another folder.",
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(".whichway-*-*.part"):
        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(draft.name.split("-")[1])):
                draft.unlink()
