"""Times and durations as seconds."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Floats
from lpgraph.core.errors import InputError

# As seconds this is the year 5138, so a larger number counts milliseconds.
MILLISECONDS_ABOVE = 1e11

Moment = str | float | date
Duration = str | float | timedelta


def number_seconds(numbers: Floats) -> Floats:
    """Unix seconds from numbers that are seconds or milliseconds."""
    return np.where(numbers > MILLISECONDS_ABOVE, numbers / 1000, numbers)


def moment_seconds(moment: Moment, name: str) -> float:
    """Unix seconds from a number, a date, a datetime or ISO 8601 text. Without a zone it is UTC."""
    try:
        if isinstance(moment, str | date):
            return float(pd.to_datetime(moment, format="ISO8601", utc=True).timestamp())
        if np.isfinite(moment):
            return float(number_seconds(np.asarray(moment, dtype=float)))
    except TypeError, ValueError:
        pass
    raise InputError(f"{name} must be a date such as '2024-03-31', or Unix seconds, not {moment!r}")


def duration_seconds(duration: Duration, name: str) -> float:
    """Seconds from a positive number of them, a timedelta, or text such as '30d'."""
    try:
        # pandas spells days and weeks in upper case, and would read a bare number as nanoseconds.
        if isinstance(duration, str) and not duration[-1:].isdigit():
            duration = pd.Timedelta(duration[:-1] + duration[-1:].replace("d", "D").replace("w", "W"))
        seconds = duration.total_seconds() if isinstance(duration, timedelta) else float(duration)
        if 0 < seconds < np.inf:
            return seconds
    except TypeError, ValueError:
        pass
    raise InputError(f"{name} must be a positive duration such as '30d' or '12h', not {duration!r}")
