"""Reads much data as pages, each one record of flat lists, since the driver's cost is per record."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from lpgraph.store.failures import TransactionMemoryError

# The server fills one page while this process unpacks another.
THREADS = 2


def read_pages[T](
    read: Callable[[int, int], T],
    span: range,
    size: int,
    advance: Callable[[float], None] = lambda amount: None,
) -> Iterator[T]:
    """`read(low, high)` for each page of `span`, in order. A page too large for the server is halved."""

    def fitting(low: int, high: int) -> list[T]:
        try:
            return [read(low, high)]
        except TransactionMemoryError:
            if high - low == 1:
                raise
        middle = (low + high) // 2
        return fitting(low, middle) + fitting(middle, high)

    lows = span[::size]
    highs = [min(low + size, span.stop) for low in lows]
    with ThreadPoolExecutor(THREADS) as pool:
        each = pool.map if len(lows) > 1 else map
        for low, high, pages in zip(lows, highs, each(fitting, lows, highs), strict=True):
            advance(high - low)
            yield from pages
