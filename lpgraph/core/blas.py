"""Dense algebra on one thread per call, so that it neither fights the pool nor depends on the core count."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limit: Any = None
_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the first user sets it and the last one lifts it."""
    global _limit, _users
    with _lock:
        if not _users:
            _limit = _libraries().limit(limits=1)
            # threadpoolctl ignores other threads until this one ends a block, and any may be the last user.
            with _libraries().limit():
                pass
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                with _limit:  # the block's end restores the counts
                    pass


@functools.cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  (it brings a second BLAS, which must be loaded to be found)

    return ThreadpoolController().select(user_api="blas")
