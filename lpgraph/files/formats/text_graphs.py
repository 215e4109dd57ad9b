"""Pajek, GML and Matrix Market. networkx refuses comments, accents and repeated links in the first two."""

import html
import io
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.io import mminfo, mmread

from lpgraph.core.errors import InputError
from lpgraph.files import limits
from lpgraph.files.formats.delimited import parse
from lpgraph.files.header import Layout
from lpgraph.files.objects import from_matrix
from lpgraph.files.options import ReadOptions
from lpgraph.files.source import Source
from lpgraph.files.table import Found, Purpose, Table

PAJEK_VERTEX = re.compile(r'\s*(\S+)\s*(?:"([^"]*)"|(\S*))')
PAJEK_LINK_COLUMNS = ["source", "target", "weight"]
# A comment, a closing bracket, a key with its value or opening bracket, or anything else, which is a fault.
GML_ITEM = re.compile(r'\s*+(?:#.*|(\])|(\w++)\s*+(?:(\[)|"([^"]*+)"|([^\s\[\]"]++))|(\S))')


def read_pajek(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    name = source.name
    text = re.sub(r"\n[ \t]*%.*", "\n", "\n" + source.text())
    above, *sections = re.split(r"\n[ \t]*\*", text)
    line, nodes = above.count("\n") + 1, None
    parts: list[tuple[pd.DataFrame, bool]] = []
    for section in sections:
        heading, _, body = section.partition("\n")
        kind, *counts = heading.lower().split() or [""]
        if kind == "vertices" and nodes is None and counts and all(map(str.isdecimal, counts[:2])):
            limits.check_declared(name, int(counts[0][:30]), len(text), "nodes")
            nodes = _pajek_nodes(name, body, line + 1, *map(int, counts[:2]))
        elif kind in ("arcs", "edges", "arcslist", "edgeslist", "matrix") and nodes is not None:
            parts.append((_pajek_links(name, kind, body, line + 1, nodes), not kind.startswith("edges")))
        elif kind != "network":
            raise InputError(
                f"{name}, line {line}: cannot read the section *{heading[:40]}; save one network as .net"
            )
        line += section.count("\n") + 1
    parts = [part for part in parts if len(part[0])] or [(pd.DataFrame(columns=PAJEK_LINK_COLUMNS), False)]
    links = pd.concat([rows for rows, _ in parts])
    unstated = links["weight"] == ""
    links = (
        links.drop(columns="weight")
        if unstated.all()
        else links.assign(weight=links["weight"].mask(unstated, "1"))
    )
    one_way = np.concatenate([np.full(len(rows), directed) for rows, directed in parts])
    return Found(Table(name, links), nodes, one_way, labelled=True)


def _pajek_nodes(name: str, body: str, first_line: int, count: int, first_mode: int = 0) -> Table:
    rows = pd.DataFrame({"id": np.arange(1, count + 1)}, index=np.full(count, first_line - 1))
    if body.strip():
        labels = np.full(count, None)
        for line, text in enumerate(body.split("\n"), first_line):
            if vertex := PAJEK_VERTEX.match(text):
                if not (vertex[1].isdecimal() and 1 <= int(vertex[1][:20]) <= count):
                    raise InputError(
                        f"{name}, line {line}: a vertex starts with its number, from 1 to {count}"
                    )
                labels[int(vertex[1]) - 1] = vertex[2] or vertex[3]
        rows["label"] = pd.Series(labels, index=rows.index, dtype=object)
    if first_mode:
        rows["bipartite"] = (rows["id"] > first_mode).astype(int)
    return Table(name, rows)


def _pajek_links(name: str, kind: str, body: str, first_line: int, nodes: Table) -> pd.DataFrame:
    if kind in ("arcs", "edges"):
        if re.search("[a-zA-Z]", body):  # Colours and labels follow the weight.
            body = re.sub(r"(?m)^([ \t]*\S+[ \t]+\S+(?:[ \t]+[-+.\d]\S*)?).*", r"\1", body)
        return parse(name, body, " ", Layout(PAJEK_LINK_COLUMNS, first_line, named=True)).rows
    rows = [
        (line, cells) for line, text in enumerate(body.split("\n"), first_line) if (cells := text.split())
    ]
    if kind == "matrix":
        offset = int((nodes["bipartite"] == 0).sum()) if "bipartite" in nodes.columns else 0
        links = [
            (line, str(start), str(end), cell)
            for start, (line, cells) in enumerate(rows, 1)
            for end, cell in enumerate(cells, offset + 1)
            if cell.strip("0.")
        ]
    else:
        links = [(line, cells[0], end, "") for line, cells in rows for end in cells[1:]]
    return pd.DataFrame(links, columns=["line", *PAJEK_LINK_COLUMNS], dtype=object).set_index("line")


def read_gml(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    name, text = source.name, source.text()
    items: dict[str, list[dict[str, Any]]] = {"graph": [], "node": [], "edge": []}
    record: dict[str, Any] = {}
    outer: list[dict[str, Any]] = []
    for item in GML_ITEM.finditer(text.rstrip()):
        closing, key, opening, quoted, bare, stray = item.groups()
        if opening:
            outer.append(record)
            record = {}
            if len(outer) > 2:  # Drawing details, which are left out
                limits.check(name, len(outer), limits.MOST_DEPTH, "levels of nesting")
            elif key in items and (key == "graph") == (len(outer) == 1):
                items[key].append(record)
        elif key:
            record[key] = bare or html.unescape(quoted)
        elif closing and outer:
            record = outer.pop()
        elif closing or stray:
            line = text.count("\n", 0, item.end()) + 1
            raise InputError(f"{name}, line {line}: {closing or stray!r} cannot stand here in GML")
    if outer or len(items["graph"]) != 1:
        raise InputError(f"{name} is cut short, or does not hold exactly one GML graph")
    links = Table.of(name, items["edge"], required=("source", "target"), unit="edge")
    if "weight" not in links.columns and options.weight is None:  # The name that Newman's files use
        links = replace(links, rows=links.rows.rename(columns={"value": "weight"}))
    nodes = Table.of(name, items["node"], required=("id",), unit="node")
    return Found(links, nodes, one_way=items["graph"][0].get("directed") == "1", labelled=True)


def read_matrix_market(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    content = re.sub(r"\A%+ ?(?i:MatrixMarket)", "%%MatrixMarket", source.text().strip()).encode() + b"\n"
    try:
        rows, columns, entries, *_ = mminfo(io.BytesIO(content))
        limits.check_declared(source.name, max(rows, columns), len(content), "nodes")
        if entries > len(content):
            raise ValueError(f"it declares {entries:,} entries, and is too short for them")
        matrix = mmread(io.BytesIO(content), spmatrix=False)
    except (ValueError, OverflowError) as error:
        raise InputError(f"cannot read {source.name} as Matrix Market: {error}") from error
    return from_matrix(matrix, options, source.name, first_key=1)
