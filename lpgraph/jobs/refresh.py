"""Brings stored lists in line with a stream of new ones, a page at a time, so memory stays bounded."""

import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from lpgraph.core.arrays import Ints, positions
from lpgraph.core.progress import progress
from lpgraph.jobs.batches import Batches
from lpgraph.jobs.difference import Difference
from lpgraph.jobs.run import Run
from lpgraph.scoring import blocks
from lpgraph.scoring.lists import Lists
from lpgraph.store.definition import Definition
from lpgraph.store.export_nodes import Nodes
from lpgraph.store.lease import LANES, Lease
from lpgraph.store.predictions import Predictions, Rows

# Rows and sources together. It must stay under `MOST_PAGE_NODES`, the positions that a pair can hold.
PAGE_ROWS = 20_000


class Refresh:
    """With no lease nothing is written, and the counts are those that a run would give."""

    def __init__(
        self,
        predictions: Predictions,
        lease: Lease | None,
        definition: Definition,
        nodes: Nodes,
        methods: Sequence[str],
    ) -> None:
        self.predictions, self.lease, self.definition = predictions, lease, definition
        self.nodes, self.methods = nodes, methods
        self._batches = Batches()
        # The lanes' tallies. Appending is thread-safe, and adding to a counter is not.
        self._tallies: deque[dict[str, Any]] = deque()

    def apply(self, stream: Iterable[Lists], run: Run) -> None:
        """Store the lists, and add the counts and seconds to `run`, also if it fails midway."""
        total: Counter[str] = Counter()
        flying: deque[Future[int]] = deque()
        started, scoring = time.perf_counter(), 0.0

        def settle(most_flying: int) -> None:
            while len(flying) > most_flying:
                advance(flying.popleft().result())
            while self._tallies:
                total.update(self._tallies.popleft())

        pool = ThreadPoolExecutor(LANES, thread_name_prefix="lpgraph-write")
        try:
            with progress("Writing" if self.lease else "Comparing", run.sources) as advance:
                asked = started
                for page in _pages(stream):
                    scoring += time.perf_counter() - asked
                    flying.append(pool.submit(self._page, page))
                    settle(2 * LANES)
                    asked = time.perf_counter()
                settle(0)
        except BaseException:
            if self.lease:
                self.lease.wind_down()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
            settle(len(flying))
            # The lanes work side by side, so the time that was not spent on scoring is shared pro rata.
            busy = {stage: total.pop(stage, 0.0) for stage in ("compare_seconds", "write_seconds")}
            share = (time.perf_counter() - started - scoring) / (sum(busy.values()) or 1.0)
            run.add(score_seconds=scoring, **total, **{stage: busy[stage] * share for stage in busy})

    def _page(self, lists: Lists) -> int:
        started = time.perf_counter()
        read = partial(self.predictions.held, self.nodes.ids[lists.sources], self.methods)
        new = Rows.of(lists, self.nodes, self.methods)
        change = Difference.between(
            self.lease.patiently(read) if self.lease else read(), new, len(lists.sources)
        )
        compared = time.perf_counter()
        self._tallies.append({"compare_seconds": compared - started})

        def tally(rows: Ints, **more: Any) -> None:
            created, updated = int(change.created[rows].sum()), int(change.updated[rows].sum())
            unchanged = len(rows) - created - updated
            self._tallies.append({"created": created, "updated": updated, "unchanged": unchanged, **more})

        if (lease := self.lease) is None:
            tally(np.arange(len(new.pairs)), deleted=int(change.deleted.sum()))
            return len(lists.sources)
        tally(np.flatnonzero(~change.changed[new.owners]))
        changed = np.flatnonzero(change.changed)

        def write(batch: slice) -> None:
            began = time.perf_counter()
            part, rows = _pick(lists, changed[batch])
            stored, deleted = self.predictions.replace(lease, self.definition, self.nodes, part, self.methods)
            skipped = len(rows) - int(stored.sum())
            tally(rows[stored], deleted=deleted, skipped=skipped, write_seconds=time.perf_counter() - began)

        self._batches.run(write, (lists.counts + change.deleted)[changed])
        return len(lists.sources)


def _pages(stream: Iterable[Lists]) -> Iterator[Lists]:
    for block in stream:
        for page, work in blocks.cut(block.counts.astype(float) + 1, PAGE_ROWS, wanted=LANES):
            if work:
                yield _pick(block, np.arange(page.start, page.stop))[0]


def _pick(lists: Lists, chosen: Ints) -> tuple[Lists, Ints]:
    """The lists at these places, and the rows that they had."""
    counts = lists.counts[chosen].astype(np.int64)
    rows = np.repeat(np.cumsum(lists.counts, dtype=np.int64)[chosen] - counts, counts) + positions(counts)
    from_fallback = None if lists.from_fallback is None else lists.from_fallback[rows]
    return Lists(lists.sources[chosen], counts, lists.targets[rows], lists.scores[rows], from_fallback), rows
