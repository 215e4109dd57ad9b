"""How much a file may hold. Each limit is checked before the memory is spent."""

from lpgraph.core.errors import TooLargeError

MOST_BYTES = 4 * 2**30
# Real networks pack to between a third and a fiftieth; a run of one byte packs to a thousandth.
MOST_EXPANSION = 200
ALWAYS_UNPACKED = 64 * 2**20
MOST_CELLS = 500_000_000
MOST_COLUMNS = 10_000
# A few bytes can declare a billion nodes, or a sheet with one cell in its far corner.
MOST_PER_BYTE = 20
ALWAYS_DECLARED = 10_000_000
MOST_DEPTH = 100


def check(name: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLargeError(f"{name} is past the limit of {limit:,} {what}; check it, or read a part of it")


def check_declared(name: str, count: int, size: int, what: str) -> None:
    check(name, count, max(ALWAYS_DECLARED, MOST_PER_BYTE * size), f"{what} for a file of its size")


def check_shape(name: str, rows: int, columns: int, size: int = MOST_BYTES) -> None:
    check(name, columns, MOST_COLUMNS, "columns")
    check(name, rows * columns, MOST_CELLS, "cells")
    check_declared(name, rows * columns, size, "cells")


def unpacked_limit(packed: int) -> int:
    return min(MOST_BYTES, max(ALWAYS_UNPACKED, MOST_EXPANSION * packed))
