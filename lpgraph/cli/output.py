"""Results on standard output or in a file: a table for a terminal, and CSV or another format for programs."""

import dataclasses
import sys
from collections.abc import Mapping
from typing import Any

import pandas as pd

from lpgraph.cli.terminal import note, printable
from lpgraph.files.output import output_format, write_table
lazy from lpgraph.cli.tables import print_table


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
        """Text is printed as it is. A record, such as a run, is a table of one row."""
        if isinstance(result, str | list):
            for line in result if isinstance(result, list) else result.rstrip("\n").split("\n"):
                print(printable(line) if sys.stdout.isatty() else line)
        elif isinstance(result, pd.DataFrame):
            self._show_table(result)
        elif result is not None:
            record = dict(result if isinstance(result, Mapping | pd.Series) else vars(result))
            self._show_table(pd.DataFrame([record]), as_records=True)

    def _show_table(self, frame: pd.DataFrame, as_records: bool = False) -> None:
        if approximate := frame.attrs.get("approximate"):
            note(f"note: the result is approximate: {approximate}")
        if self.output is None and self.format is None and sys.stdout.isatty():
            print_table(frame[frame.attrs.get("brief", frame.columns)], as_records)
        else:
            write_table(frame, self.output, self.format, self.raw)


def brief(frame: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Mark the columns of a wide table that a terminal shows."""
    frame.attrs["brief"] = columns
    return frame
