"""Writes a load's data out of sight, under labels of lpgraph's own, and then swaps it into place.

Until the swap begins the old data is untouched, and `settle` sweeps the new away. From then on `settle`
finishes the swap. A swap is one transaction unless it is too large for one.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from lpgraph.core.arrays import Array, Ints
from lpgraph.core.links import Links
from lpgraph.core.progress import progress
from lpgraph.store.connection import Connection, Execute
from lpgraph.store.definition import Definition
from lpgraph.store.failures import TransactionMemoryError, TransientError
from lpgraph.store.load_rows import KEY, Rows
from lpgraph.store.queries import render

STAGED = ("_LpgraphStaged", "_LpgraphStagedTarget")
RETIRED = "_LpgraphRetired"

BATCH = 20_000
SWAP_NODES = 500_000


def stage(connection: Connection, rows: Rows, relationship: str) -> None:
    with progress("Loading", len(rows.marks)) as advance:
        ids = np.concatenate(
            [_stage_nodes(connection, rows, side, advance) for side in range(len(rows.sides))]
        )
        _stage_links(connection, rows.links, ids, relationship, advance)


def refuse_incomplete(execute: Execute, rows: Rows) -> None:
    """A load whose connection broke has lost its lock, so another may have swept or added to its nodes."""
    (staged,) = execute(render("store/load/staged", labels=STAGED))
    if tuple(staged) != (sum(map(len, rows.sides)), len(rows.links)):
        raise TransientError("the new data was disturbed while it was being written; load it again")


def swap(connection: Connection, begin: Callable[[Execute], object] | None = None) -> None:
    """Put the staged nodes in place of the old ones. `begin` runs in the first transaction."""

    def work(size: int, execute: Execute) -> bool:
        if begin:
            begin(execute)
        return _swap_some(execute, size)

    def step(size: int) -> bool:
        nonlocal begin
        more = connection.transact(partial(work, size))
        begin = None
        return more

    _repeat(step, SWAP_NODES)


def settle(connection: Connection) -> None:
    """Finish a swap that was begun, and remove all that stopped and replaced loads have left."""
    swap(connection)
    for label in (*STAGED, RETIRED):
        _sweep(connection, label)
    connection.write(render("store/load/sweep_receipts"))
    records = connection.read(render("store/load/records"))
    loaded = {label for record in records for label in Definition.from_json(record["definition"]).labels}
    for name, label in connection.read(render("store/load/constraints")):
        if label not in loaded and not count_nodes(connection, label):
            connection.write(render("store/load/drop_constraint", name=name))


def count_nodes(connection: Connection, label: str) -> int:
    return int(connection.read(render("store/load/count", label=label))[0]["count"])


def _stage_nodes(connection: Connection, rows: Rows, side: int, advance: Callable[[float], None]) -> Ints:
    keys, properties = rows.sides[side].keys, rows.properties[side]
    query = render("store/load/nodes", label=STAGED[side], key=KEY, described=properties is not None)
    ids = np.empty(len(keys), dtype=np.int64)

    def write(batch: slice) -> None:
        values = {"keys": keys[batch].tolist(), "properties": properties and properties[batch]}
        ids[batch] = connection.write(query, values)[0]["ids"]

    _in_batches(write, len(keys), advance)
    return ids


def _stage_links(
    connection: Connection, links: Links, ids: Ints, relationship: str, advance: Callable[[float], None]
) -> None:
    given = {"weight": links.weights, "time": links.times}
    properties = {name: values for name, values in given.items() if values is not None}
    query = render("store/load/links", type=relationship, properties=tuple(properties))
    # A node's relationships then lie together in the store, so they are quicker to write and to read.
    order = np.lexsort((links.targets, links.sources))

    def write(batch: slice) -> None:
        rows = order[batch]
        columns: dict[str, Array] = {"sources": ids[links.sources[rows]], "targets": ids[links.targets[rows]]}
        columns |= {name: values[rows] for name, values in properties.items()}
        connection.write(query, {name: values.tolist() for name, values in columns.items()})

    _in_batches(write, len(links), advance)


def _swap_some(execute: Execute, size: int) -> bool:
    """Move up to `size` nodes of the unfinished swap, if there is one, and say whether more may remain."""

    def moved_all(old: str, new: str) -> bool:
        nonlocal size
        size -= int(execute(render("store/load/relabel", old=old, new=new), {"size": size})[0]["count"])
        return size > 0

    for name, definition, _, retiring in execute(render("store/load/records")):
        if retiring is None:
            continue
        if not all(moved_all(label, RETIRED) for label in retiring):
            return True
        execute(render("store/load/retired"), {"name": name})
        if not all(map(moved_all, STAGED, Definition.from_json(definition).labels, strict=False)):
            return True
        execute(render("store/load/end_swap"), {"name": name})
    return False


def _sweep(connection: Connection, label: str) -> None:
    def step(size: int) -> bool:
        ((links, nodes),) = connection.write(render("store/load/sweep", label=label), {"size": size})
        advance(nodes)
        return bool(links or nodes)

    if count := count_nodes(connection, label):
        with progress("Removing old data", count) as advance:
            _repeat(step, BATCH)


def _in_batches(write: Callable[[slice], None], count: int, advance: Callable[[float], None]) -> None:
    done = 0

    def step(size: int) -> bool:
        nonlocal done
        write(slice(done, done + size))
        advance(min(size, count - done))
        done += size
        return done < count

    _repeat(step, BATCH)


def _repeat(step: Callable[[int], bool], size: int) -> None:
    """Call `step(size)` until it says that no more remains, with a smaller size whenever memory runs out."""
    while True:
        try:
            if not step(size):
                return
        except TransactionMemoryError:
            if size == 1:
                raise
            size = max(size // 4, 1)
