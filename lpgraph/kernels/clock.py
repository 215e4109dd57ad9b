"""Timing that leaves out the compiling of kernels, which happens once and says nothing of the work."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event


@contextmanager
def working_clock() -> Iterator[Callable[[], float]]:
    """A clock in seconds that stands still while numba compiles or loads a kernel."""
    compiling = event.TimingListener()
    with event.install_listener("numba:compiler_lock", compiling):
        yield lambda: time.perf_counter() - (compiling.duration if compiling.done else 0.0)
