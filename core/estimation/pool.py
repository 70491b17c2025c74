"""The engine's one pool of threads."""

import contextlib
import functools
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import threadpoolctl

from core.results import Progress

Item = TypeVar("Item")
Out = TypeVar("Out")

WORKERS = min(os.cpu_count() or 1, 16)


@functools.cache
def pool() -> ThreadPoolExecutor:
    threadpoolctl.threadpool_limits(1, "blas")  # its own threads would compete with these
    return ThreadPoolExecutor(WORKERS, "engine")


def each(work: Callable[[Item], Out], items: Sequence[Item], progress: Progress | None = None) -> list[Out]:
    """Results in the items' order, so that sums do not depend on the number of cores.

    The caller works too, and each thread takes the next item when it is free: waking a thread for every
    item would cost as much as a small item does.
    """
    results: dict[int, Out] = {}
    waiting = deque(enumerate(items))

    def drain() -> None:
        try:
            with np.errstate(all="ignore"):  # a trial step may overflow; its caller sees that in the result
                for position, item in _taken(waiting):
                    if progress:
                        progress.check()
                    results[position] = work(item)
        finally:
            waiting.clear()

    threads = pool()
    helpers = [threads.submit(drain) for _ in range(min(WORKERS, len(items)) - 1)]
    try:
        drain()
    finally:
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [results[position] for position in range(len(items))]


def _taken(waiting: deque[Item]) -> Iterator[Item]:
    with contextlib.suppress(IndexError):
        while True:
            yield waiting.popleft()
