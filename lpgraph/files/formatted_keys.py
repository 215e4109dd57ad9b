"""Keys that a spreadsheet has formatted: 1,045 and 7.0 must not become other nodes than 1045 and 7."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lpgraph.files.header import is_number
from lpgraph.files.keys import KeyColumn, integers
from lpgraph.files.options import ReadOptions
from lpgraph.files.values import TO_ASCII

FAILED_FORMULAS = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"]
EXPONENT = re.compile(r"\d([.,]\d+)?E\+\d\d")
FRACTION = re.compile(r"\d+\.\d?[1-9]")
KEEP = "or set integer_keys to false to keep it as text"


def unformatted(columns: Sequence[KeyColumn], options: ReadOptions) -> list[KeyColumn]:
    """The keys of one side as `integer_keys` says. Without it, refuse those that could be read both ways."""
    first = [key for column in columns if column.is_text for key in column.keys[:100]]
    # Among versions such as 1.5, 2.0 is one more.
    numeric = any(is_number(re.sub(r"[\s'\u2019]", "", key)) for key in first) and not any(
        map(FRACTION.fullmatch, first)
    )
    return [_unformatted(column, numeric, options) if column.table.written else column for column in columns]


def _unformatted(column: KeyColumn, numeric: bool, options: ReadOptions) -> KeyColumn:
    if options.integer_keys is False:
        return replace(column, keys=column.as_text())
    if not column.is_text:
        return column
    table = column.table
    failed = pd.Index(column.keys, dtype=object).isin(FAILED_FORMULAS)
    table.refuse(failed, f"the key {{}} is a spreadsheet's error; correct it, {KEEP}", column.keys)
    if not (numeric or options.integer_keys):
        return column
    codes, keys = pd.factorize(column.keys)
    marks = ",.".replace(options.decimal or " ", "") + r"\s'\u2019"
    spelling = re.compile(rf"(-?(?:[1-9]\d{{0,2}}(?:,\d\d)*(?:[{marks}]\d{{3}})+|[1-9]\d*|0))(?:[.,]0+)?")
    bare = keys.copy()
    for at in (at for at, key in enumerate(keys) if not (key.isascii() and key.isalnum())):
        if match := spelling.fullmatch(keys[at].translate(TO_ASCII)):
            bare[at] = re.sub(r"[^\d-]", "", match[1])
    rounded = np.array([bool(EXPONENT.fullmatch(key)) for key in keys])
    table.refuse(rounded[codes], f"the key {{}} may have lost digits; save it in full, {KEEP}", column.keys)
    if options.integer_keys:
        numbers = integers(bare)
        return replace(column, keys=(bare if numbers is None else numbers)[codes])
    if 2 * sum(key.lstrip("-").isdigit() for key in bare) >= len(bare):
        unsure = "the key {} may be an integer; set integer_keys to true, or to false to keep it as text"
        table.refuse((bare != keys)[codes], unsure, column.keys)
    return column
