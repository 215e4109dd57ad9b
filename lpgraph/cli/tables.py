"""Tables for people at a terminal."""

from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lpgraph.cli.terminal import note, printable

MOST_ROWS = 1000
# A column is not folded to less than this.
NARROWEST_COLUMN = 10


def print_table(frame: pd.DataFrame, as_records: bool) -> None:
    """In columns, or a record at a time if the terminal is too narrow for them."""
    console, shown = Console(), frame.head(MOST_ROWS)
    rows = [list(map(_cell, row)) for row in shown.itertuples(index=False)]
    if as_records or (rows and len(frame.columns) * NARROWEST_COLUMN > console.width):
        table = Table.grid(padding=(0, 2))
        table.add_column(style="bold")
        table.add_column(overflow="fold")
        for row in rows:
            if table.row_count:
                table.add_row()
            for name, cell in zip(frame.columns, row, strict=True):
                if cell:
                    table.add_row(_cell(name), cell)
    else:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for name, column in frame.items():
            justify: Any = "right" if column.dtype.kind in "iuf" else "left"
            table.add_column(_cell(name), justify=justify, overflow="fold")
        for row in rows:
            table.add_row(*row)
    console.print(table)
    if len(shown) < len(frame):
        note(f"note: these are {MOST_ROWS:,} of {len(frame):,} rows; --output or a pipe gets them all")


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
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or 0.001 <= abs(value) < 1e9 else f"{value:.2e}"
    return str(value)
