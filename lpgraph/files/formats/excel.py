"""Workbooks. Cells are read as the text that CSV would hold, as people mix numbers and text in a column."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lpgraph.core.errors import InputError, import_extra, unknown
from lpgraph.files import limits
from lpgraph.files.header import MOST_TITLE_ROWS, SAMPLE_ROWS, Row, find_layout, named_header
from lpgraph.files.keys import EXACT_FLOATS
from lpgraph.files.options import ReadOptions
from lpgraph.files.source import Source
from lpgraph.files.table import Found, Purpose

SHEET_NAMES = {"links": ("links", "edges"), "pairs": ("pairs",), "nodes": ("nodes", "vertices")}


def read(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    calamine = import_extra("python_calamine", "all")
    try:
        sheet = _sheet(source, calamine.load_workbook(io.BytesIO(source.content)), options, purpose)
    except calamine.CalamineError as error:
        raise InputError(f"cannot read {source.name} as a workbook: {error}") from error
    cells = _cells(source, sheet).loc[(options.skip_rows or 0) + 1 :]
    sample = list(islice(_filled_rows(cells), SAMPLE_ROWS))
    layout = find_layout(source.name, sample, options, purpose)
    rows = cells.loc[layout.first_line :].reindex(columns=range(max(cells.shape[1], 2)), fill_value="")
    return Found(layout.table(source.name, rows, unit="row"))


def _sheet(source: Source, workbook: Any, options: ReadOptions, purpose: Purpose) -> Any:
    """The sheet asked for, else the only one with a usual name, with a usual header, or with any rows."""
    titles = workbook.sheet_names
    if options.sheet not in (None, *titles):
        raise InputError(f"{source.name}: {unknown('sheet', options.sheet, titles)}")
    usual = [options.sheet] if options.sheet else [t for t in titles if t.lower() in SHEET_NAMES[purpose]]
    sheets = {title: workbook.get_sheet_by_name(title, load_merged_cells=False) for title in usual or titles}
    tops = {
        title: list(_filled_rows(_cells(source, sheet, MOST_TITLE_ROWS))) for title, sheet in sheets.items()
    }
    fitting = (
        [title for title, rows in tops.items() if named_header(rows, options, purpose) is not None]
        or [title for title, sheet in sheets.items() if sheet.height]
        or list(sheets)
    )
    if len(fitting) != 1:
        way = "name one 'nodes'" if purpose == "nodes" else "set sheet to one of them"
        raise InputError(f"{source.name} has the sheets {', '.join(map(repr, fitting))}; {way}")
    return sheets[fitting[0]]


def _cells(source: Source, sheet: Any, most_rows: int | None = None) -> pd.DataFrame:
    """The sheet's text, indexed by the row numbers that a spreadsheet shows."""
    limits.check_shape(source.name, sheet.height, sheet.width, len(source.content))
    texts = np.frompyfunc(_text, 1, 1)(np.array(sheet.to_python(nrows=most_rows), dtype=object))
    first = sheet.start[0] + 1 if sheet.start else 1
    return pd.DataFrame(texts, index=range(first, first + len(texts)), dtype=object)


def _text(value: object) -> str:
    """A spreadsheet holds every number as a float, and shows 7.0 as 7."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < EXACT_FLOATS
    return f"{value:.0f}" if is_whole else str(value)


def _filled_rows(cells: pd.DataFrame) -> Iterator[Row]:
    return ((line, row) for line, *row in cells.itertuples(name=None) if "".join(row).strip())
