"""Cuts writes into transactions of whole lists."""

from collections.abc import Callable

import numpy as np

from lpgraph.core.arrays import Ints
from lpgraph.store.failures import TransactionMemoryError

# A transaction locks the nodes that it touches, and larger ones make the application wait but are no faster.
BATCH_ROWS = 1_000


class Batches:
    """Remembers a size that the server's transaction memory allows."""

    def __init__(self) -> None:
        self.rows = BATCH_ROWS

    def run(self, write: Callable[[slice], None], sizes: Ints) -> None:
        """`write` each batch of the lists that have these sizes. A list is never split."""
        before = np.append(0, np.cumsum(sizes, dtype=np.int64))
        low = 0
        while low < len(sizes):
            high = max(int(np.searchsorted(before, before[low] + self.rows, "right")) - 1, low + 1)
            try:
                write(slice(low, high))
            except TransactionMemoryError:
                if high - low == 1:
                    raise
                self.rows = min(self.rows, int(before[high] - before[low]) // 2)
            else:
                low = high
