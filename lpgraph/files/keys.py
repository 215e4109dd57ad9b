"""Columns of keys: all integers or all strings, as they were written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array
from lpgraph.core.errors import InputError
from lpgraph.core.keys import as_key, key_array
from lpgraph.files.table import Table, logger

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
# Larger floats are whole numbers only because they have lost digits.
EXACT_FLOATS = 2**53


@dataclass(frozen=True, eq=False)
class KeyColumn:
    table: Table
    keys: Array

    @classmethod
    def of(cls, table: Table, name: str) -> KeyColumn:
        cells = table[name]
        if cells.dtype.kind == "i":
            return cls(table, key_array(cells))
        missing = f"no key in column {name!r}; fill it in, or remove the row"
        table.refuse(pd.isna(cells), missing)
        if not table.written:
            table.refuse(cells.astype(object, copy=False) == "", missing)
            return cls(table, _typed(table, cells))
        codes, distinct = pd.factorize(cells)
        if (numbers := integers(distinct)) is not None:
            return cls(table, numbers[codes])
        texts = np.array(list(map(tidy, distinct)), dtype=object)
        if not table.named and len(codes) and not texts[codes[0]]:
            missing += ", or set skip_rows if it is a title"
        table.refuse((texts == "")[codes], missing)
        numbers = integers(texts)
        return cls(table, (texts if numbers is None else numbers)[codes])

    @property
    def is_text(self) -> bool:
        return bool(self.keys.dtype == object and len(self.keys))

    def as_text(self) -> Array:
        if self.is_text:
            return self.keys
        codes, distinct = pd.factorize(self.keys)
        texts: Array = np.array(list(map(str, distinct.tolist())), dtype=object)[codes]
        return texts


def tidy(text: str) -> str:
    """Without outer blanks. macOS stores an accent apart from its letter, and nobody could type that."""
    return normalize("NFC", text.strip())


def integers(texts: Array) -> Array | None:
    """The texts as int64, if each is exactly how its integer is printed: not 007, +7 or 1e3."""
    try:
        return texts.astype(np.int64) if all(map(INTEGER.fullmatch, texts)) else None
    except OverflowError:
        return None


def one_type(columns: Sequence[KeyColumn]) -> list[Array]:
    """The keys of one side. Written numbers are text if any other key is; typed ones never change."""
    texts = [column for column in columns if column.is_text]
    if not texts:
        return [key_array(column.keys) for column in columns]
    for column in columns:
        if len(column.keys) and not column.is_text and not column.table.written:
            raise InputError(
                f"{column.table.name} has integer keys such as {column.keys[0]}, beside strings such as "
                f"{texts[0].keys[0]!r}; give them one type, or set two_sided if they are two kinds of node"
            )
    _note_stray_text(texts[0])
    return [column.as_text() for column in columns]


def _note_stray_text(column: KeyColumn) -> None:
    """One NULL turns every key into text. Say so, as it is probably a slip."""
    first = column.keys[:100]
    if column.table.written and 2 * sum(key.isdigit() for key in first) > len(first):
        stray = np.array([not (key.isascii() and key.isdigit()) for key in column.keys])
        if stray.any():
            place, key = column.table.place(stray), column.keys[stray.argmax()]
            logger.warning("%s: %r is no integer, so all keys are read as text", place, key[:80])


def _typed(table: Table, cells: Array) -> Array:
    if cells.dtype == object and set(map(type, cells)) == {str}:
        return cells
    keys: list[Any] = cells.tolist()
    if set(map(type, keys)) <= {int} and all(key.bit_length() < 64 for key in keys):
        return np.array(keys, dtype=np.int64)
    for at, cell in enumerate(keys):
        whole = (
            isinstance(cell, float | np.floating) and abs(float(cell)) < EXACT_FLOATS and cell == int(cell)
        )
        try:
            keys[at] = as_key(int(cell) if whole else cell)
        except InputError as error:
            table.refuse(np.arange(len(keys)) == at, str(error)[:160])
    is_text = np.array([isinstance(key, str) for key in keys])
    table.refuse(
        is_text != is_text[0], "the key {} mixes strings with integers; give all keys one type", cells
    )
    return key_array(keys)
