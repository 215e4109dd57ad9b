"""What goes to stderr: notes, and the one line that ends a failed command."""

import logging
import re
import sys

from lpgraph.core.errors import InputError, LpgraphError, ServerError, TooLargeError

# The first that applies counts.
EXIT_CODES = {InputError: 2, ServerError: 3, TooLargeError: 4, MemoryError: 4, LpgraphError: 1, OSError: 1}

# Control characters, line separators and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that a terminal shows and does not obey: an escape character becomes `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(f"note: {record.getMessage()}")


def show_notes() -> None:
    """Show what the library logs."""
    logger = logging.getLogger("lpgraph")
    logger.handlers = [_Notes()]
    logger.setLevel(logging.INFO)


def report(error: Exception) -> int:
    """Print a foreseen error and give its exit code. Any other is our fault, and keeps its traceback."""
    if hasattr(error, "format_message"):  # Typer's usage errors have no public class in every release.
        command = getattr(getattr(error, "ctx", None), "command_path", "lpgraph")
        note(f"error: {error.format_message().rstrip('.')} (see {command} --help)")
        return EXIT_CODES[InputError]
    for kind, code in EXIT_CODES.items():
        if isinstance(error, kind):
            note(f"error: {str(error) or 'out of memory; ask for less'}")
            return code
    raise error
