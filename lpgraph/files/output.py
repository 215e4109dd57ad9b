"""Results as files, for programs and for spreadsheets."""

import gzip
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lpgraph.core.errors import InputError, import_extra, unknown
from lpgraph.files.replace import replace_file
from lpgraph.files.table import logger
lazy from lpgraph.files.graphml import graphml

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
EXCEL_ROWS = 2**20
EXCEL_CHARACTERS = 32_767
# Excel keeps 15 digits of a number.
EXCEL_INTEGERS = 10**15


def write_table(
    frame: pd.DataFrame,
    path: str | os.PathLike[str] | None = None,
    format: str | None = None,
    raw: bool = False,
) -> None:
    """Write a result to a file, or to standard output if `path` is None or "-".

    The format is one of `FORMATS`, by default the one that the name ends in; a further .gz compresses.
    In CSV, text that a spreadsheet would run as a formula gets a leading apostrophe, unless `raw`.
    """
    format = output_format(path, format)
    if format in ("csv", "tsv") and not raw:
        frame = _without_formulas(_flat(frame))
    content = FORMATS[format](frame)
    if path is not None and path != "-":
        replace_file(path, gzip.compress(content, 6) if str(path).lower().endswith(".gz") else content)
    elif hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    else:  # A notebook
        sys.stdout.write(content.decode())


def output_format(path: str | os.PathLike[str] | None, format: str | None) -> str:
    """The format to write. Call it before long work too, so that a bad name or folder fails early."""
    name = Path("" if path is None else path).expanduser()
    if not name.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {name.parent}")
    chosen = (format or Path(name.name.lower().removesuffix(".gz")).suffix[1:] or "csv").lower()
    chosen = {"xlsx": "excel", "ndjson": "jsonl", "txt": "csv"}.get(chosen, chosen)
    if chosen not in FORMATS:
        raise unknown("output format", chosen, FORMATS)
    if chosen in ("excel", "parquet") and path in (None, "-") and sys.stdout.isatty():
        raise InputError(f"{chosen} cannot be shown on a terminal; name an output file")
    return chosen


def _texts(frame: pd.DataFrame) -> list[str]:
    return [name for name, column in frame.items() if column.dtype.kind == "O"]


def _with_cells(frame: pd.DataFrame, change: Callable[[Any], Any]) -> pd.DataFrame:
    """The frame with `change` applied to every cell of its columns of text."""
    changed = frame.copy()
    for name in _texts(frame):
        changed[name] = pd.Series(list(map(change, frame[name].tolist())), index=frame.index, dtype=object)
    return changed


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """One plain value per cell: a path becomes "a > b"."""

    def plain(cell: Any) -> Any:
        if isinstance(cell, tuple | list):
            return (" > " if isinstance(cell, tuple) else ", ").join(map(str, cell))
        return json.dumps(cell, default=str) if isinstance(cell, dict) else cell

    return _with_cells(frame, plain)


def _without_formulas(frame: pd.DataFrame) -> pd.DataFrame:
    changed = []

    def as_text(cell: Any) -> Any:
        if isinstance(cell, str) and cell.lstrip(" \n").startswith(FORMULA_STARTS):
            changed.append(cell)
            return "'" + cell
        return cell

    safe = _with_cells(frame, as_text)
    if changed:
        note = "text such as %r got an apostrophe, so that spreadsheets do not run it; --raw turns this off"
        logger.warning(note, changed[0][:40])
    return safe


def _delimited(separator: str, frame: pd.DataFrame) -> bytes:
    text: str = _flat(frame).to_csv(sep=separator, index=False, lineterminator="\n")
    return text.encode()


def _columns(frame: pd.DataFrame) -> dict[str, list[Any]]:
    """Python values, with None for what is missing or infinite, and times as ISO 8601 text."""
    columns = {}
    for name, column in frame.items():
        cells = column.astype(object).where(column.notna() & ~column.isin([np.inf, -np.inf]), None).tolist()
        is_plain = column.dtype.kind in "biuf" or column.dtype == "str"
        columns[str(name)] = cells if is_plain else list(map(_python_value, cells))
    return columns


def _rows(columns: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _python_value(cell: Any) -> Any:
    if isinstance(cell, tuple | list):
        return [_python_value(part) for part in cell]
    if isinstance(cell, np.generic):
        return cell.item()
    return cell.isoformat() if hasattr(cell, "isoformat") else cell


def _json_lines(frame: pd.DataFrame) -> list[str]:
    return list(map(json.JSONEncoder(ensure_ascii=False, default=str).encode, _rows(_columns(frame))))


def _json(frame: pd.DataFrame) -> bytes:
    return ("[" + ",\n ".join(_json_lines(frame)) + "]\n").encode()


def _jsonl(frame: pd.DataFrame) -> bytes:
    return "".join(line + "\n" for line in _json_lines(frame)).encode()


def _parquet(frame: pd.DataFrame) -> bytes:
    import_extra("pyarrow", "all")
    flat = _flat(frame)
    flat.attrs = {}
    mixed = [name for name in _texts(flat) if pd.api.types.infer_dtype(flat[name]).startswith("mixed")]
    return bytes(flat.astype(dict.fromkeys(mixed, "string")).to_parquet(index=False))


def _xml_columns(frame: pd.DataFrame, format: str) -> dict[str, list[Any]]:
    columns = _columns(_flat(frame))
    for text in dict.fromkeys(cell for cells in columns.values() for cell in cells if isinstance(cell, str)):
        if NOT_IN_XML.search(text) or (format == "Excel" and len(text) > EXCEL_CHARACTERS):
            raise InputError(f"{format} cannot hold the text {text[:40]!r}; write CSV, JSON or Parquet")
    return columns


def _excel(frame: pd.DataFrame) -> bytes:
    writer = import_extra("rustpy_xlsxwriter", "all")
    if len(frame) >= EXCEL_ROWS:
        raise InputError(f"Excel holds {EXCEL_ROWS - 1:,} rows, not {len(frame):,}; write CSV or Parquet")
    columns = {
        name: [str(cell) if type(cell) is int and abs(cell) >= EXCEL_INTEGERS else cell for cell in cells]
        for name, cells in _xml_columns(frame, "Excel").items()
    }
    rows = _rows(columns) if len(frame) else [dict.fromkeys(columns)]  # The first row gives the header.
    writer.write_worksheet(rows, content := io.BytesIO(), sheet_name="lpgraph", freeze_row=1)
    return content.getvalue()


def _graphml(frame: pd.DataFrame) -> bytes:
    if not {"source", "target"} <= set(frame.columns):
        raise InputError("GraphML holds links, and this table has no source and target; write CSV or JSON")
    return graphml(_xml_columns(frame, "GraphML"), two_sided=bool(frame.attrs.get("two_sided"))).encode()


FORMATS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    "csv": partial(_delimited, ","),
    "tsv": partial(_delimited, "\t"),
    "json": _json,
    "jsonl": _jsonl,
    "parquet": _parquet,
    "excel": _excel,
    "graphml": _graphml,
}
