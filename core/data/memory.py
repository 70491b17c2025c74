"""Refuses a job that would not fit in memory, before it starts."""

import psutil

from core.results import InputError


def require_memory(size: float, job: str, remedy: str) -> None:
    free = psutil.virtual_memory().available
    if size > free:
        cause = f"{job} needs about {size / 1e9:,.1f} GB of memory, and this computer has {free / 1e9:,.1f} GB free."
        raise InputError.of(cause, remedy)
