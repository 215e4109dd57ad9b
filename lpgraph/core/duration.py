"""Refusing work that would take too long, before it starts."""

from lpgraph.core.errors import TooLargeError

MOST_SECONDS = 3600
# Work that comes before the first source has a lower limit, since even one source waits for it.
MOST_SETUP_SECONDS = 360


def require_time(seconds: float, work: str, way_out: str, most: float = MOST_SECONDS) -> None:
    if seconds > most:
        length = f"{seconds / 3600:,.0f} hours" if seconds > 7200 else f"{seconds / 60:,.0f} minutes"
        raise TooLargeError(f"{work} would take about {length} of processor time; {way_out}")
