"""Results on standard output or in a file: a table for a terminal, and CSV or another format for programs."""

import dataclasses
import sys
from collections.abc import Mapping
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lpgraph.cli.terminal import note, printable
from lpgraph.files.output import output_format, write_table

TERMINAL_ROWS = 1000


@dataclasses.dataclass(frozen=True, kw_only=True)
class Output:
    """Where a result goes.

    Parameters
    ----------
    output
        Write to this file, in the format that its name ends in.
    format
        csv, tsv, json, jsonl, parquet, excel or graphml. By default a terminal gets a table, and a pipe CSV.
    raw
        In CSV, put no apostrophe before text that a spreadsheet would run as a formula.
    """

    output: str | None = None
    format: str | None = None
    raw: bool = False

    def __post_init__(self) -> None:
        output_format(self.output, self.format)  # A bad name fails before the work, not after it.

    def show(self, result: Any) -> None:
        """Text is printed as it is, and a record is a table of one row."""
        if isinstance(result, str | int | list):
            for line in result if isinstance(result, list) else str(result).rstrip("\n").split("\n"):
                print(printable(line) if sys.stdout.isatty() else line)
        elif isinstance(result, pd.DataFrame):
            self._show_table(result)
        elif result is not None:
            self._show_record(_record(result))

    @property
    def _for_people(self) -> bool:
        return self.output is None and self.format is None and sys.stdout.isatty()

    def _show_table(self, frame: pd.DataFrame) -> None:
        if approximate := frame.attrs.get("approximate"):
            note(f"note: the result is approximate: {approximate}")
        if not self._for_people:
            write_table(frame, self.output, self.format, self.raw)
            return
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name, column in frame.items():
            justify: Any = "right" if column.dtype.kind in "iuf" else "left"
            table.add_column(_cell(name), justify=justify, overflow="fold")
        for row in frame.head(TERMINAL_ROWS).itertuples(index=False):
            table.add_row(*map(_cell, row))
        Console().print(table)
        if len(frame) > TERMINAL_ROWS:
            note(
                f"note: these are {TERMINAL_ROWS:,} of {len(frame):,} rows; --output or a pipe gets them all"
            )

    def _show_record(self, record: dict[str, Any]) -> None:
        if not self._for_people:
            self._show_table(pd.DataFrame([record]))
            return
        table = Table.grid(padding=(0, 2))
        for name, value in record.items():
            table.add_row(_cell(name), _cell(value))
        Console().print(table)


def _record(result: Any) -> dict[str, Any]:
    return dict(result if isinstance(result, Mapping | pd.Series) else vars(result))


def _cell(value: Any) -> Text:
    """As `Text`, in which rich looks for no markup."""
    return Text(printable(_words(value)))


def _words(value: Any) -> str:
    if isinstance(value, tuple | list):
        return (" > " if isinstance(value, tuple) else ", ").join(map(_words, value))
    if isinstance(value, dict):
        return ", ".join(f"{name}={_words(each)}" for name, each in value.items())
    if pd.isna(value):
        return ""
    return f"{value:.6g}" if isinstance(value, float) and abs(value) < 1e6 else str(value)
