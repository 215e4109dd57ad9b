"""Runs blocks on a crew, several to a task, and yields their results in order."""

import pickle
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from distributed import KilledWorker, wait

from lpgraph.scoring.blocks import Block
from lpgraph.scoring.cluster import crew as crews
from lpgraph.scoring.cluster.crew import Crew, Member
from lpgraph.scoring.cluster.parcel import ClusterError, Parcel, run_blocks

# A task costs dask about ten milliseconds, so it gets blocks for about this long, if their results are small.
BATCH_SECONDS = 1.0
BATCH_BYTES = 2**24
FLYING_PER_THREAD = 3
MOST_TRIES = 5


@dataclass
class Batch:
    number: int
    blocks: bytes
    member: Member | None = None
    future: Any = None
    tries: int = 0


def on_crew(crew: Crew, function: Callable[..., Any], blocks: Iterator[Block], count: int) -> Generator[Any]:
    """Batches follow the timing. They only group the blocks, so they change no result."""
    crew.load(Parcel.of(function))
    flying: deque[Batch] = deque()
    sent, size = 0, 1
    try:
        while sent < count or flying:
            members = crew.ready()
            most_flying = FLYING_PER_THREAD * sum(member.threads for member in members)
            while sent < count and len(flying) < most_flying:
                # They shrink towards the end, so that the workers finish together.
                taken = list(islice(blocks, max(min(size, (count - sent) // most_flying), 1)))
                flying.append(Batch(sent, pickle.dumps(taken, 5)))
                sent += len(taken)
            _hand_out(crew, members, flying)
            if outcome := _outcome(crew, flying[0]):
                flying.popleft().future.release()
                results = pickle.loads(outcome[0])
                fullness = max(outcome[1] / BATCH_SECONDS, len(outcome[0]) / BATCH_BYTES)
                size = min(int(len(results) / fullness), 4 * len(results))
                yield from results
    finally:
        for batch in flying:
            if batch.future is not None:
                batch.future.release()


def _hand_out(crew: Crew, members: list[Member], flying: deque[Batch]) -> None:
    """Give each batch that is new, or whose worker is lost, to the worker with the least to do."""
    waiting = Counter(batch.member for batch in flying if batch.future and not batch.future.done())
    for batch in flying:
        if batch.member is not None:
            if crew.has(batch.member):
                continue
            batch.future.release()
        if batch.tries == MOST_TRIES:
            raise ClusterError(
                f"{crew.name} lost {MOST_TRIES} workers on the same block; "
                "see their logs, and give each room for the whole graph"
            )
        batch.member = member = min(members, key=lambda member: waiting[member] / member.threads)
        try:
            batch.future = crew.submit(
                member, run_blocks, member.function, batch.blocks, priority=-batch.number
            )
        except CancelledError:  # what the worker held has just been lost
            crew.drop(member)
            batch.member = batch.future = None
            return
        batch.tries += 1
        waiting[member] += 1


def _outcome(crew: Crew, batch: Batch) -> tuple[bytes, float] | None:
    """None if it is not there soon. A task that is pinned to a dead worker could wait for ever."""
    if batch.member is None or not crew.has(batch.member):
        return None
    with crew.client.as_current(), suppress(TimeoutError, CancelledError):
        wait([batch.future], crews.ROLL_SECONDS)
    if not batch.future.done():
        return None
    try:
        outcome: tuple[bytes, float] = batch.future.result(crews.PATIENCE_SECONDS)
    except CancelledError, KilledWorker, TimeoutError:
        crew.drop(batch.member)
        return None
    return outcome
