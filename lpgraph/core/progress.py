"""Progress bars for long work. They show on a terminal's stderr, and only once a step proves slow."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

lazy from rich.console import Console
lazy from rich.markup import escape
lazy from rich.progress import Progress

QUIET_SECONDS = 1.0
_screen = threading.Lock()


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Give a function to call with each amount of work done. Of nested steps, the outermost shows."""
    if not sys.stderr.isatty() or not _screen.acquire(blocking=False):
        yield lambda amount: None
        return
    started, done = time.monotonic(), 0.0
    show: Callable[..., None] | None = None

    def advance(amount: float) -> None:
        nonlocal done, show
        done += amount
        if show is None and time.monotonic() - started > QUIET_SECONDS:
            bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            show = partial(cleanup.enter_context(bar).update, bar.add_task(escape(description), total=total))
        if show is not None:
            show(completed=done)

    with ExitStack() as cleanup:
        cleanup.callback(_screen.release)
        yield advance
