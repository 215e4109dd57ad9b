"""Tables whose values have types: Parquet and JSON."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from lpgraph.core.errors import InputError, TooLargeError, import_extra
from lpgraph.files import limits
from lpgraph.files.objects import from_frame, from_records
from lpgraph.files.options import ReadOptions
from lpgraph.files.source import Source
from lpgraph.files.table import Found, Purpose, Table


def read_parquet(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    arrow, parquet = import_extra("pyarrow", "all"), import_extra("pyarrow.parquet", "all")
    try:
        file = parquet.ParquetFile(arrow.BufferReader(source.content))
        facts = file.metadata
        limits.check_shape(source.name, facts.num_rows, facts.num_columns, len(source.content))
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
    try:
        document = _loads(source.name, text, 0)
    except _MoreFollows:
        return Found(_json_lines(source.name, text))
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
    table = from_records(source.name, links, unit="record")
    if nodes is not None and "id" not in nodes.columns:  # Then D3's links hold names or positions.
        by_name = "name" in nodes.columns and any(
            isinstance(cell, str) for cell in table.rows.get("source", ())
        )
        nodes = replace(
            nodes, rows=nodes.rows.assign(id=nodes["name"] if by_name else range(len(nodes.rows)))
        )
    return Found(table, nodes, one_way=document.get("directed") is True)


def _json_lines(name: str, text: str) -> Table:
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line and not line.isspace()}
    records = []
    with suppress(InputError):  # One call is several times as fast, but cannot name a bad line.
        records = _loads(name, f"[{','.join(lines.values())}]", 0)
    if len(records) != len(lines):
        records = [_loads(name, line, number - 1) for number, line in lines.items()]
    return from_records(name, records, list(lines), unit="line")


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
