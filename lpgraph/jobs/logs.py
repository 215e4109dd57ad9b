"""The worker's log: one line an event on stderr, plain or JSON."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Literal

from lpgraph.core.errors import unknown

LogFormat = Literal["plain", "json"]


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"{_time(record)} {record.levelname.lower()}: {super().format(record)}"


class _Json(logging.Formatter):
    """What is logged with `extra={"facts": ...}` becomes fields of their own."""

    def format(self, record: logging.LogRecord) -> str:
        event = {"time": _time(record), "level": record.levelname.lower(), "message": super().format(record)}
        return json.dumps(event | getattr(record, "facts", {}))


def _time(record: logging.LogRecord) -> str:
    return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")


@contextmanager
def logging_as(style: LogFormat) -> Iterator[None]:
    formatters = {"plain": _Plain, "json": _Json}
    if style not in formatters:
        raise unknown("log format", style, formatters)
    handler, logger = logging.StreamHandler(), logging.getLogger("lpgraph")
    handler.setFormatter(formatters[style]())
    handlers, level = logger.handlers, logger.level
    logger.handlers = [handler]
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.handlers = handlers
        logger.setLevel(level)
