"""The one loop: cut work into blocks, run them on all cores or a cluster, and yield the results in order."""

import operator
import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from lpgraph.core.arrays import Array, Floats
from lpgraph.core.duration import require_time
from lpgraph.core.errors import InputError
from lpgraph.core.progress import progress

# Enough blocks to even out the threads, as long as each keeps this share of the scorer's `block_work`.
WANTED_BLOCKS = 16
SMALLEST_SHARE = 1 / 16
LONG_ARRAY = 200_000

Block = list[Any]
Executor = Callable[[Callable[..., Any], Iterator[Block], int], Generator[Any]]
"""It yields a function's result for each of so many blocks, in order."""
cluster: ContextVar[Executor | None] = ContextVar("cluster", default=None)
"""Set by `cluster.running_on`."""


class Blocked(Protocol):
    block_work: int


def thread_count() -> int:
    """`LPGRAPH_THREADS`, or the cores that this process may use."""
    if setting := os.environ.get("LPGRAPH_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"LPGRAPH_THREADS must be a positive whole number, not {setting!r}")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cut(work: Floats, most: float, wanted: int = WANTED_BLOCKS) -> list[tuple[slice, float]]:
    """Consecutive blocks and their work. They ignore the thread count, so results do too."""
    done = np.cumsum(work)
    total = float(done[-1]) if len(done) else 0.0
    each = min(max(total / wanted, most * SMALLEST_SHARE), most)
    if total <= each:
        return [(slice(0, len(work)), total)]
    ends = np.unique(np.append(np.searchsorted(done, np.arange(each, total, each)) + 1, len(work)))
    amounts = np.diff(done[ends - 1], prepend=0)
    return [(slice(*span), float(amount)) for span, amount in zip(pairwise([0, *ends]), amounts, strict=True)]


def run[T](
    scorer: Blocked,
    task: Callable[..., T],
    columns: tuple[Array, ...],
    *,
    work: Floats,
    description: str = "Scoring",
    portable: bool = False,
) -> Iterator[T]:
    """Yield `task(scorer, *block)` for each block of the columns: sources, or sources and targets.

    There is always at least one block. Few are in flight at once, so memory does not grow with their number.
    A `portable` task goes to the cluster, if the call has one and there are several blocks. It must pickle,
    change nothing, and depend on nothing that changes.
    """
    pieces = cut(work, scorer.block_work, getattr(scorer, "wanted_blocks", WANTED_BLOCKS))
    # Chosen now, since a generator's body would see the context of whoever reads from it.
    executor = (cluster.get() if portable else None) or _on_threads

    def results() -> Iterator[T]:
        if len(pieces) == 1:
            yield task(scorer, *columns)
            return
        blocks = ([column[block] for column in columns] for block, _ in pieces)
        with (
            progress(description, float(work.sum())) as advance,
            closing(executor(partial(task, scorer), blocks, len(pieces))) as stream,
        ):
            for result, (_, amount) in zip(stream, pieces, strict=True):
                yield result
                advance(amount)

    return results()


def require_scoring_time(seconds: float, sources: int, way_out: str) -> None:
    """Whoever gives a cluster expects long work, so only one machine has a limit."""
    if cluster.get() is None:
        require_time(seconds, f"scoring {sources:,} sources", way_out)


def side_by_side(rows: int, *makers: Callable[[], Array]) -> list[Array]:
    """Make several arrays of about this many rows, at the same time if they are long."""
    if rows < LONG_ARRAY:
        return [make() for make in makers]
    return list(_on_threads(operator.call, ([make] for make in makers), len(makers)))


def _on_threads[T](function: Callable[..., T], blocks: Iterator[Block], count: int) -> Generator[T]:
    threads = thread_count()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="lpgraph")
    flying: deque[Future[T]] = deque()
    try:
        for number, block in enumerate(blocks, 1):
            flying.append(pool.submit(function, *block))
            while len(flying) > (2 * threads if number < count else 0):
                yield flying.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for queued blocks
