"""Columns of numbers, times and node properties, however they were spelt."""

import re
import warnings
from itertools import islice, product

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from lpgraph.core.arrays import Array, Floats
from lpgraph.core.times import number_seconds
from lpgraph.files.keys import integers, tidy
from lpgraph.files.options import ReadOptions
from lpgraph.files.table import Table, logger

ABSENT = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n"}
PLAIN_TYPES = ("integer", "floating", "mixed-integer-float", "boolean")
SPELLINGS = {
    mark: re.compile(rf"[-+]?([1-9]\d{{0,2}}([{groups}\s'\u2019]\d{{3}})+|\d*)([{mark}]\d*)?([eE][-+]?\d+)?")
    for mark, groups in ((".", ","), (",", "."))
}
GROUPED = re.compile(r"-?[1-9]\d{0,2}([,.'\u2019\xa0\u202f]\d{3}){1,2}([.,]\d+)?")
# Full-width digits and marks, as East Asian keyboards type them, and the typographic minus.
TO_ASCII = {code + 0xFEE0: code for code in range(ord("+"), ord("9") + 1)} | {0x2212: ord("-")}
# As Unix seconds these numbers would all fall in 1970.
DATE_LIKE_NUMBERS = {"%Y": (1800, 2100), "excel": (25569, 60000), "%Y%m%d": (18000101, 21001231)}
# pandas guesses neither two-digit years nor every twelve-hour clock.
SPREADSHEET_DAYS = ["%d/%m/%y", "%m/%d/%y", "%y/%m/%d", "%d.%m.%y", "%d-%b-%y", "%d/%m/%Y", "%m/%d/%Y"]
SPREADSHEET_CLOCKS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
EXCEL_EPOCH_DAYS = 25569
EPOCH = pd.Timestamp(0, unit="s", tz="UTC")


def weights(table: Table, name: str, options: ReadOptions) -> Floats:
    """Numbers, and NaN for the rest: only the methods that use weights object to those."""
    cells = table[name]
    values = numbers(table, cells, options)
    if (odd := _unread(cells, values)).any():
        cell = str(cells[odd.argmax()])[:80]
        logger.warning(
            "%s: the weight %r is not a number, so weighted methods cannot run", table.place(odd), cell
        )
    return values


def times(table: Table, name: str, options: ReadOptions) -> Floats:
    """Unix seconds, and NaN for an empty cell. A time without a zone is UTC."""
    if table.rows[name].ndim == 1 and table.rows[name].dtype.kind == "M":
        return _seconds(table.rows[name], None)
    cells, spelling = table[name], options.date_format
    if spelling in ("unix", "excel") or (spelling is None and _mostly_numbers(cells)):
        values = numbers(table, cells, options)
        table.refuse(_unread(cells, values), _bad_time("a number"), cells)
        if spelling is None and table.written:
            _refuse_dates_as_numbers(table, cells, values)
        return (values - EXCEL_EPOCH_DAYS) * 86400 if spelling == "excel" else _unix_seconds(values)
    codes, texts = distinct(cells)
    if spelling is None:
        spelling, values = _dates(table, codes, texts)
    else:
        try:
            values = _seconds(texts, spelling)
        except (ValueError, re.error) as error:
            table.refuse(codes >= 0, f"date_format is wrong: {error}")
    table.refuse(_unread(cells, values[codes]), _bad_time(f"a date like {spelling}"), cells)
    return values[codes]


def property_values(table: Table, name: str, options: ReadOptions) -> Array:
    """A node property as integers, floats or booleans if every cell is written as one, else as it is."""
    cells = table[name]
    if cells.dtype != object:
        return cells
    if not table.written:
        if pd.api.types.infer_dtype(cells, skipna=False) in PLAIN_TYPES:
            return np.asarray(pd.Series(cells, dtype=object).infer_objects())
        return np.where(pd.isna(cells), np.array(None), cells)
    codes, texts = distinct(cells)
    present = np.array([text.lower() not in ABSENT for text in texts], dtype=bool)
    values = texts[present]
    if name not in table.texts and len(values):
        values = _inferred(values, options.decimal or ("," if table.semicolons else "."))
        if (values.dtype == object or table.semicolons) and _has_thousands(texts[present]):
            return _with_thousands(table, cells, options)
    if values.dtype == object:  # Among words, NA is a word.
        present = texts != ""
        values = texts[present]
    filled = np.full(len(texts), np.nan if values.dtype.kind == "f" else None)
    filled[present] = values
    return (values if present.all() else filled)[codes]


def _has_thousands(texts: Array) -> bool:
    figures = all(
        GROUPED.fullmatch(text) or re.fullmatch(r"-?(0|[1-9]\d{0,2})([.,]\d+)?", text) for text in texts
    )
    return figures and any(map(GROUPED.fullmatch, texts))


def _with_thousands(table: Table, cells: Array, options: ReadOptions) -> Array:
    values = numbers(table, cells, options)
    return values.astype(np.int64) if (values % 1 == 0).all() else values


def _inferred(texts: Array, mark: str) -> Array:
    if (whole := integers(texts)) is not None:
        return whole
    # Codes such as 007, and integers too long for a float, stay text.
    decimal = re.compile(rf"-?(0|[1-9]\d{{0,14}})([.{mark}]\d+)?([eE][-+]\d+)?", re.ASCII)
    if all(decimal.fullmatch(text.translate(TO_ASCII)) for text in texts):
        return np.array([float(text.translate(TO_ASCII).replace(",", ".")) for text in texts])
    if all(text.lower() in ("true", "false") for text in texts):
        return np.array([text.lower() == "true" for text in texts])
    return texts


def distinct(cells: Array) -> tuple[Array, Array]:
    """The distinct cells as trimmed text, so that each is parsed once, and each cell's place among them."""
    try:
        codes, unique = pd.factorize(cells, use_na_sentinel=False)
    except TypeError:  # Lists, which cannot be hashed
        codes, unique = np.arange(len(cells)), cells
    absent = pd.isna(unique).tolist()
    texts = ["" if gone else tidy(str(cell)) for cell, gone in zip(unique.tolist(), absent, strict=True)]
    return codes, np.array(texts, dtype=object)


def _unread(cells: Array, values: Floats) -> Array:
    """The cells that gave no value although they hold something."""
    odd = np.isnan(values)
    codes, texts = distinct(cells[odd])
    odd[odd] = np.array([text.lower() not in ABSENT for text in texts], dtype=bool)[codes]
    return odd


def numbers(table: Table, cells: Array, options: ReadOptions) -> Floats:
    if cells.dtype != object:
        return cells.astype(float)
    if options.decimal != "," and (options.decimal or not table.semicolons):
        try:
            return cells.astype(float)
        except TypeError, ValueError, OverflowError:
            pass
    codes, texts = distinct(cells)
    point, comma = (np.array([_number(text, mark) for text in texts]) for mark in ".,")
    if options.decimal:
        return (point if options.decimal == "." else comma)[codes]
    only_point, only_comma = np.isnan(comma) > np.isnan(point), np.isnan(point) > np.isnan(comma)
    if only_point.any() != only_comma.any():
        return (point if only_point.any() else comma)[codes]
    unclear = only_comma | (np.nan_to_num(point) != np.nan_to_num(comma))
    table.refuse(unclear[codes], "cannot tell the decimal mark from {}; set decimal to '.' or ','", cells)
    return point[codes]


def _number(text: str, mark: str) -> float:
    text = text.translate(TO_ASCII)
    if SPELLINGS[mark].fullmatch(text):
        text = re.sub(rf"[^\d{mark}eE+-]", "", text).replace(",", ".")
    elif "." in text or "_" in text:
        return np.nan
    try:
        return float(text)
    except ValueError:
        return np.nan


def _unix_seconds(counts: Floats) -> Floats:
    """From milliseconds too, and from the microseconds and nanoseconds that pandas counts."""
    return number_seconds(number_seconds(number_seconds(counts)))


def _mostly_numbers(cells: Array) -> bool:
    if cells.dtype != object:
        return True
    first = islice((text for cell in cells if (text := str(cell).strip()).lower() not in ABSENT), 20)
    numeric = [not np.isnan([_number(text, mark) for mark in ".,"]).all() for text in first]
    return 2 * sum(numeric) > len(numeric)


def _refuse_dates_as_numbers(table: Table, cells: Array, values: Floats) -> None:
    for spelling, (least, most) in DATE_LIKE_NUMBERS.items():
        if not ((values < least) | (values > most)).any():
            problem = (
                f"times such as {{}} may be dates; set date_format to {spelling!r}, or to 'unix' for seconds"
            )
            table.refuse(~np.isnan(values), problem, cells)


def _dates(table: Table, codes: Array, texts: Array) -> tuple[str, Floats]:
    """The one spelling that reads the most dates, and what it reads."""
    written = [text for text in texts if text.lower() not in ABSENT]
    iso = _seconds(texts, "ISO8601")
    if np.isfinite(iso).sum() == len(written):
        return "2024-03-31", iso
    readings = [("2024-03-31", iso), *((guess, _seconds(texts, guess)) for guess in _guesses(written[:20]))]
    readings.sort(key=lambda reading: np.isnan(reading[1]).sum())
    best, values = readings[0]
    for spelling, other in readings[1:]:
        if np.array_equal(np.isnan(other), np.isnan(values)):
            problem = f"cannot tell the day in {{}}; set date_format to {best!r} or {spelling!r}"
            table.refuse((np.abs(other - values) > 0)[codes], problem, texts[codes])
    return best, values


def _guesses(dates: list[str]) -> list[str]:
    with warnings.catch_warnings(action="ignore"):
        guesses = {guess_datetime_format(text, dayfirst=first) for text in dates for first in (True, False)}
    guesses |= {day + clock for day, clock in product(SPREADSHEET_DAYS, SPREADSHEET_CLOCKS)}
    # Nobody writes the day between the year and the month, or the month first with points.
    usual = sorted(guess for guess in guesses if guess and not re.match(r"%Y.?%d|%m\.", guess))
    return [guess for guess in usual if np.isfinite(_seconds(np.array(dates), guess)).any()]


def _seconds(moments: Array | pd.Series, spelling: str | None) -> Floats:
    parsed = pd.to_datetime(moments, format=spelling, utc=True, errors="coerce")
    return np.array((parsed - EPOCH) / pd.Timedelta(seconds=1), dtype=float)


def _bad_time(expected: str) -> str:
    return f"the time {{}} is not {expected}; correct it, set date_format, or set time to 'none'"
