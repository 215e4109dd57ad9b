"""Tables that are not plain text: Excel, Parquet and JSON."""

import io
import json
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from lpgraph.core.errors import InputError, LpgraphError, TooLargeError, import_extra, unknown
from lpgraph.files import limits
from lpgraph.files.header import MOST_TITLE_ROWS, SAMPLE_ROWS, Row, find_layout, named_header
from lpgraph.files.objects import from_frame, from_records
from lpgraph.files.options import ReadOptions
from lpgraph.files.source import Source
from lpgraph.files.table import Found, Purpose

SHEET_NAMES = {"links": ("links", "edges"), "pairs": ("pairs",), "nodes": ("nodes", "vertices")}


def read_excel(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    """Cells are read as the text that CSV would hold, since people mix numbers and text in a column."""
    openpyxl = import_extra("openpyxl", "all")
    try:
        with warnings.catch_warnings(
            action="ignore"
        ):  # About styles and extensions, which do not matter here
            workbook = openpyxl.load_workbook(io.BytesIO(source.content), read_only=True, data_only=True)
            records = list(_sheet_rows(source.name, _sheet(source.name, workbook, options, purpose)))
    except LpgraphError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            f"cannot read {source.name} as an .xlsx workbook; save it as one, or as CSV"
        ) from error
    records = [record for record in records if record[0] > (options.skip_rows or 0)]
    layout = find_layout(source.name, records[:SAMPLE_ROWS], options, purpose)
    data = {line: cells for line, cells in records if line >= layout.first_line}
    width = max([len(layout.names), *map(len, data.values())])
    limits.check_shape(source.name, len(data), width)
    padded = [cells + [""] * (width - len(cells)) for cells in data.values()]
    rows = pd.DataFrame(padded, index=list(data), columns=range(width), dtype=object)
    return Found(layout.table(source.name, rows, unit="row"))


def _sheet(name: str, workbook: Any, options: ReadOptions, purpose: Purpose) -> Any:
    """The sheet asked for, else the only one with a usual name, a usual header or any rows."""
    sheets = {sheet.title: sheet for sheet in workbook.worksheets}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # Programs often state them wrongly, and rows would be lost.
    if options.sheet is not None:
        if options.sheet not in sheets:
            raise InputError(f"{name}: {unknown('sheet', options.sheet, sheets)}")
        return sheets[options.sheet]
    tops = {title: list(islice(_sheet_rows(name, sheet), MOST_TITLE_ROWS)) for title, sheet in sheets.items()}
    titles = (
        [title for title in sheets if title.lower() in SHEET_NAMES[purpose]]
        or [title for title, rows in tops.items() if named_header(rows, options, purpose) is not None]
        or [title for title, rows in tops.items() if rows]
        or list(sheets)[:1]
    )
    if len(titles) > 1:
        way = "name one 'nodes'" if purpose == "nodes" else "set sheet to one of them"
        raise InputError(f"{name} has the sheets {', '.join(map(repr, titles))}; {way}")
    return sheets[titles[0]]


def _sheet_rows(name: str, sheet: Any) -> Iterator[Row]:
    for line, values in enumerate(sheet.values, 1):
        limits.check(name, line, limits.EXCEL_ROWS, "rows")
        limits.check_shape(name, line, len(values))
        cells = ["" if value is None else str(value) for value in values]
        if "".join(cells).strip():
            yield line, cells


def read_parquet(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    arrow, parquet = import_extra("pyarrow", "all"), import_extra("pyarrow.parquet", "all")
    try:
        file = parquet.ParquetFile(arrow.BufferReader(source.content))
        facts = file.metadata
        limits.check_shape(source.name, facts.num_rows, facts.num_columns)
        size = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
        limits.check(source.name, size, limits.unpacked_limit(len(source.content)), "unpacked bytes")
        frame = file.read().to_pandas(integer_object_nulls=True)
    except (arrow.ArrowException, OSError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"cannot read {source.name} as Parquet: {str(error).splitlines()[0]}") from error
    table = from_frame(frame, purpose, source.name)
    return Found(replace(table, rows=table.rows.set_axis(pd.RangeIndex(1, len(frame) + 1))))


def read_json(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    """An object or list per line, one list of them, or the nodes and links that networkx and D3 write."""
    text = source.text()
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line and not line.isspace()}
    try:
        document = _loads(source.name, text, 0)
    except _MoreFollows:
        records = [_loads(source.name, line, number - 1) for number, line in lines.items()]
        return Found(from_records(source.name, records, list(lines), unit="line"))
    if isinstance(document, list):
        return Found(from_records(source.name, document, unit="record"))
    lists = (
        {key: value for key, value in document.items() if isinstance(value, list)}
        if isinstance(document, dict)
        else {}
    )
    links = lists.get("nodes") if purpose == "nodes" else lists.get("links", lists.get("edges"))
    if links is None:
        return Found(from_records(source.name, [document], unit="record"))
    nodes = from_records(source.name, lists["nodes"], unit="node") if lists.get("nodes") else None
    if nodes is not None and "id" not in nodes.columns:  # Then links refer to positions.
        nodes = replace(nodes, rows=nodes.rows.assign(id=range(len(nodes.rows))))
    return Found(
        from_records(source.name, links, unit="record"), nodes, one_way=document.get("directed") is True
    )


class _MoreFollows(InputError):
    """A whole JSON value is followed by another."""


def _loads(name: str, text: str, lines_above: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        kind = _MoreFollows if error.msg == "Extra data" else InputError
        raise kind(f"{name}, line {lines_above + error.lineno}: not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise TooLargeError(f"{name} is nested too deeply, or holds too long a number") from error
