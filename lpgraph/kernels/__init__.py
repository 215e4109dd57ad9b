"""Compiled loops over plain arrays.

Other folders import these modules with `lazy`: numba is slow to load, and a live prediction never needs it.
"""

import functools
import hashlib
import inspect
import re
import sys
from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np

# Casts that fix a machine type. To a type checker, they give plain integers.
int64 = cast(Callable[[Any], int], np.int64)
uint64 = cast(Callable[[Any], int], np.uint64)
_compile: Any = functools.partial(numba.njit, error_model="numpy")


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use and cache on disk. It runs without the GIL, and divides by zero as numpy does."""
    # numba names a cached kernel after the function, and would not notice a change in another file.
    function.__qualname__ += "_" + _fingerprint(function.__module__)
    return cast(F, _compile(cache=True, nogil=True)(function))


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A part of other kernels that is called too often to pay for a call, or for counting references.

    It may neither make nor return an array.
    """
    return cast(F, _compile(forceinline=True, _nrt=False)(function))


@functools.cache
def _fingerprint(module: str) -> str:
    """A digest of a module's source, and of the kernels that it imports."""
    source = inspect.getsource(sys.modules[module])
    imported = re.findall(r"^from (lpgraph\.(?:kernels\.\w+|core\.arrays)) import", source, re.MULTILINE)
    return hashlib.sha256("".join([source, *map(_fingerprint, imported)]).encode()).hexdigest()[:8]
