"""Refusing work that cannot fit in memory, before it starts."""

from pathlib import Path

lazy import psutil

from lpgraph.core.errors import TooLargeError

# Less than this is not worth a look at the machine.
TRIVIAL_BYTES = 2**26
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def available_memory() -> float:
    """The bytes that this process can still take."""
    available = float(psutil.virtual_memory().available)
    if _CONTAINER_LIMIT.exists() and (limit := _CONTAINER_LIMIT.read_text().strip()).isdecimal():
        return min(available, int(limit) - psutil.Process().memory_info().rss)
    return available


def require_memory(needed: float, work: str, way_out: str) -> None:
    if needed > TRIVIAL_BYTES and needed > (available := available_memory()):
        raise TooLargeError(
            f"{work} needs about {needed / 1e9:,.1f} GB of memory, "
            f"and {available / 1e9:,.1f} GB is free; {way_out}"
        )
