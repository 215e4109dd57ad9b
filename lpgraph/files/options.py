"""What a user can say about the data that `read` and `load` take."""

import re
from dataclasses import dataclass, fields
from typing import Any

from lpgraph.core.errors import InputError, unknown


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a network. Each option is worked out from the data unless it is given.

    Parameters
    ----------
    directed : bool, optional
        Whether links have a direction. By default what the file states, else undirected.
    two_sided : bool, optional
        Whether sources and targets are different kinds of node, such as users and items.
    source : str, optional
        The column where links start: its name, or its number from 1.
    target : str, optional
        The column where links end.
    weight : str, optional
        The column of weights, or "none". By default the one named weight.
    time : str, optional
        The column of times, or "none". By default the one named time, timestamp, date or datetime.
    nodes : path or DataFrame, optional
        A table of node properties, with a row per node.
    target_nodes : path or DataFrame, optional
        The same for the second side of a two-sided network.
    node_key : str, optional
        The column of a node table, or the node attribute of a graph file, that holds the keys.
    file_format : str, optional
        csv, excel, parquet, json, pajek, gml, graphml, gexf or mtx. By default the content tells.
    separator : str, optional
        What stands between columns: one character, "tab", or "space" for any run of blanks.
    header : bool, optional
        Whether the table's first row names its columns.
    skip_rows : int, optional
        How many lines stand above the table.
    totals : bool, optional
        Whether a first or last row that looks like totals is left out, rather than read as data.
    sheet : str, optional
        The sheet of an Excel workbook.
    encoding : str, optional
        The encoding of a text file, such as cp1252.
    decimal : str, optional
        The decimal mark of numbers: "." or ",".
    integer_keys : bool, optional
        Whether keys written like 1,045 or 7.0 are integers. If false, all written keys are text.
    date_format : str, optional
        How times are spelt, such as "%d/%m/%Y".
    """

    directed: bool | None = None
    two_sided: bool | None = None
    source: str | None = None
    target: str | None = None
    weight: str | None = None
    time: str | None = None
    nodes: Any = None
    target_nodes: Any = None
    node_key: str | None = None
    file_format: str | None = None
    separator: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    totals: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    integer_keys: bool | None = None
    date_format: str | None = None

    @classmethod
    def of(cls, options: dict[str, Any]) -> ReadOptions:
        names = [field.name for field in fields(cls)]
        for name in options.keys() - names:
            raise unknown("option", name, names)
        return cls(**options)

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}")
        for name in ("directed", "two_sided", "header", "totals", "integer_keys"):
            if getattr(self, name) not in (None, True, False):
                raise InputError(f"{name} must be true or false, not {getattr(self, name)!r}")
        if self.separator is not None and not re.fullmatch(
            r"tab|\\t|space|[\x01\x1f\t !#-/:-~]", self.separator
        ):
            raise InputError(f"separator must be 'tab', 'space' or one ASCII mark, not {self.separator!r}")
        if self.skip_rows is not None and not (isinstance(self.skip_rows, int) and self.skip_rows >= 0):
            raise InputError(f"skip_rows must be a number of lines, not {self.skip_rows!r}")
