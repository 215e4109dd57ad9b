"""Compiled loops over plain arrays.

Import these modules inside the function that calls them: numba is slow to load, and a live
prediction never needs it.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use and cache on disk. It runs without the GIL, and divides by zero as numpy does."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: F) -> F:
    """A part of other kernels that is called too often to pay for a call."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))
