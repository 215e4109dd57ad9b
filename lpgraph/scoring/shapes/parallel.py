"""Numbered pieces of work that are not blocks of sources, on the same threads."""

import functools
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np

from lpgraph.core.arrays import Ints
from lpgraph.scoring import blocks


def each[T](task: Callable[[int], T], count: int, description: str = "Working") -> Iterator[T]:
    """Yield `task(0)`, `task(1)` and so on. They run in this process, so they may change its arrays."""

    def some(_: object, numbers: Ints) -> list[T]:
        return [task(int(number)) for number in numbers]

    one_by_one = SimpleNamespace(block_work=1)
    for part in blocks.run(
        one_by_one, some, (np.arange(count),), work=np.ones(count), description=description
    ):
        yield from part


def share(task: Callable[[int], None], count: int) -> None:
    """The same for pieces of a millisecond, for which no thread can be started or waited for.

    Standing helpers take pieces from the front, and the caller takes what is left from the back.
    """
    helpers = blocks.thread_count() - 1
    offered = [_standing(helpers).submit(task, number) if helpers else Future() for number in range(count)]
    for number, future in reversed(list(enumerate(offered))):
        if future.cancel():
            task(number)
        else:
            future.result()


@functools.cache
def _standing(helpers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(helpers, thread_name_prefix="lpgraph-helper")
