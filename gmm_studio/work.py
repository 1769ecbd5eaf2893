"""Long work is a generator: it yields often, so that it can be shown and cancelled, and returns its result."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

T = TypeVar("T")
Work = Generator[Any, None, T]


def finish(work: Work[T], watch: Callable[[Any], object] | None = None) -> T:
    """Runs work to its end on this thread. `watch` is shown each thing that it yields."""
    while True:
        try:
            item = next(work)
        except StopIteration as end:
            return end.value
        if watch:
            watch(item)


def mapped(work: Work[T], change: Callable[[Any], object]) -> Work[T]:
    """The same work, with each thing that it yields passed through `change`."""
    try:
        while True:
            yield change(next(work))
    except StopIteration as end:
        return end.value
    finally:
        work.close()


def reported(work: Work[T], progress: object) -> Work[T]:
    """Runs a part of a larger job under that job's progress."""
    return mapped(work, lambda _: progress)
