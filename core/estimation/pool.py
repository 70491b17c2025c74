"""The engine's one pool of threads."""

import functools
import os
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


def each(work: Callable[[Item], Out], items: Sequence[Item], progress: Progress | None = None) -> Iterator[Out]:
    """Results in the items' order, so that sums do not depend on the number of cores."""

    def run(item: Item) -> Out:
        if progress:
            progress.check()
        with np.errstate(all="ignore"):  # a trial step may overflow; its caller sees that in the result
            return work(item)

    threads = pool()
    return map(run, items) if len(items) == 1 else threads.map(run, items)
