"""Walking rows in blocks that fit the cache, on all cores, with a sum that does not depend on their number."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, reduce
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from gmm_studio.arrays import Array

BLOCK_VALUES = 160_000
BLOCKS_PER_TASK = 8
Sums = dict[str, Array]


def block_rows(values_per_row: int) -> int:
    return min(max(BLOCK_VALUES // values_per_row, 256), 32_768)


def row_products(first: Array, second: Array) -> Array:
    """`first @ second.T`. Some BLAS builds are slow when both have only a few rows, and plain dot products are not."""
    return np.vecdot(first[:, None], second) if len(first) * len(second) <= 16 else first @ second.T


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


class _Visits:
    """Fits may overlap on several threads. The first limits BLAS, and the last gives its threads back."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.count = 0
        self.limit: Any = None


_visits = _Visits()


@contextmanager
def own_threads() -> Iterator[None]:
    """For every way into the engine. BLAS threads would fight ours, and make the last digits vary with the cores."""
    with _visits.lock:
        if not _visits.count:
            _visits.limit = _controller().limit(limits=1, user_api="blas")
        _visits.count += 1
    try:
        yield
    finally:
        with _visits.lock:
            _visits.count -= 1
            if not _visits.count:
                _visits.limit.restore_original_limits()


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """A forked process needs its own, since threads do not come with it."""
    return ThreadPoolExecutor(threads, "blocks")


def added(parts: Iterable[Sums]) -> Sums:
    return reduce(lambda sums, part: {name: sums[name] + part[name] for name in sums}, parts)


def sum_blocks(block: Callable[[slice], Sums], rows: int, size: int) -> Sums:
    """Adds up what `block` returns for each slice of rows, always in the same order."""
    if rows <= size:
        return block(slice(0, rows))
    stride = size * BLOCKS_PER_TASK

    def task(first: int) -> Sums:
        return added(block(slice(start, start + size)) for start in range(first, min(first + stride, rows), size))

    return task(0) if rows <= stride else added(_pool(core_count(), os.getpid()).map(task, range(0, rows, stride)))
