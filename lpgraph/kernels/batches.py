"""Reading rows eight entries at a time, and ahead of time.

A loop that alternates a load with a store to a computed address stalls at every step on processors
that do not speculate past stores, as is usual in virtual machines. Loading a batch first is up to
four times as fast there, and costs nothing elsewhere.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from lpgraph.core.arrays import Array, Csr
from lpgraph.kernels import inlined, int64, uint64

BATCH = 8
STEP = uint64(BATCH)
Batch = tuple[Any, ...]


@inlined
def span(links: Csr, row: int) -> tuple[int, int]:
    """The arcs of a row, unsigned so that indexing with them needs no test."""
    return uint64(links.indptr[row]), uint64(links.indptr[row + 1])


@inlined
def length(links: Csr, row: int) -> int:
    """Signed, since numba would compare an unsigned length with an integer as floats."""
    return int64(links.indptr[row + 1]) - int64(links.indptr[row])


@inlined
def places(start: int, end: int) -> Batch:
    """The next batch of positions. Past the end the last one repeats, so storing twice must do no harm."""
    left = end - start - uint64(1)
    return (
        start,
        start + min(uint64(1), left),
        start + min(uint64(2), left),
        start + min(uint64(3), left),
        start + min(uint64(4), left),
        start + min(uint64(5), left),
        start + min(uint64(6), left),
        start + min(uint64(7), left),
    )


@inlined
def take(values: Array, at: Batch) -> Batch:
    a, b, c, d, e, f, g, h = at
    return values[a], values[b], values[c], values[d], values[e], values[f], values[g], values[h]


@inlined
def find(values: Array, start: int, end: int, wanted: int) -> int:
    """Where `wanted` is in the sorted stretch, which is not empty, or `end`."""
    low, left = start, end - start
    while left > uint64(1):
        half = left >> uint64(1)
        low += half * uint64(values[low + half] <= wanted)
        left -= half
    return low if values[low] == wanted else end


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Ask for `array[index]` to be brought into the cache. An index out of bounds does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.gep(data, [context.cast(builder, arguments[1], index, numba.int64)])
        word = ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], function_type)
        builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), word(0), word(3), word(1)])
        return context.get_dummy_value()

    return numba.void(array, index), generate


prefetch: Any = intrinsic(_prefetch)


@inlined
def prefetch_rows(links: Csr, rows: Array, now: int) -> None:
    """While `rows[now]` is read, fetch the bounds of a later row and the entries of a nearer one."""
    last = uint64(len(rows) - 1)
    prefetch(links.indptr, rows[min(now + uint64(12), last)])
    start = links.indptr[rows[min(now + uint64(6), last)]]
    prefetch(links.indices, start)
    prefetch(links.indices, start + 16)
