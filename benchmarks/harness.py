"""What a suite is made of: cases, timings, agreement checks and rows of the report."""

import gc
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
COMMAND = Path(sys.executable).with_name("lpgraph")
# A process inherits its parent's peak, so a small one stands between.
REPORT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def case(*inputs):
    """Mark a function that returns or yields `Row`s. It is called once for each input, if any are given."""

    def mark(function):
        function.inputs = inputs
        return function

    return mark


@dataclass(frozen=True)
class Row:
    """Our seconds beside a peer's. The target is to be `faster` times as fast, or `at_most` times as slow."""

    ours: float
    peer: str = ""
    theirs: float | None = None
    faster: float | None = None
    at_most: float | None = None
    note: str = ""


class Timed(NamedTuple):
    seconds: float
    value: Any


def best_of(work, *, setup=None, repeats=3):
    """The fastest of several runs, so the first may compile. `work` gets the result of an untimed `setup`."""
    fastest = np.inf
    for _ in range(repeats):
        arguments = (setup(),) if setup else ()
        gc.collect()
        start = time.perf_counter()
        value = work(*arguments)
        fastest = min(fastest, time.perf_counter() - start)
    return Timed(fastest, value)


def mean_over(work, items, *, warm_passes=1):
    """The mean time of `work(item)` and the list of its results, after untimed passes over the same items."""
    for item in list(items) * warm_passes:
        work(item)
    seconds, values = best_of(lambda: [work(item) for item in items], repeats=1)
    return Timed(seconds / len(items), values)


def refused(error):
    """A note with the cause of a refusal, less its way out."""
    return f"refused ({str(error).partition(';')[0]})"


def with_peak(command, variables=None):
    """What a command prints, and the most memory that it held, in GB."""
    words = [sys.executable, "-c", REPORT_PEAK, *command]
    printed = subprocess.check_output(words, env=os.environ | (variables or {}), text=True)
    output, _, peak = printed.rstrip().rpartition("\n")
    return output, int(peak) / 1e9


def check_lists(ours, theirs, *, rtol=1e-5):
    """Both `source, score` frames give each source the same scores. Tied targets may differ."""
    ours, theirs = (frame.sort_values(["source", "score"]) for frame in (ours, theirs))
    assert len(ours), "there is nothing to compare"
    np.testing.assert_array_equal(ours["source"], theirs["source"], "the lists differ in length")
    np.testing.assert_allclose(ours["score"], theirs["score"], rtol, err_msg="the scores differ")


def check_shared_pairs(ours, theirs, *, rtol=1e-5):
    """The pairs that both `source, target, score` frames list have the same scores."""
    both = ours.merge(theirs, on=["source", "target"])
    assert len(both), "there is nothing to compare"
    np.testing.assert_allclose(both["score_x"], both["score_y"], rtol, err_msg="the scores differ")
