"""What a reader finds in a file or an object, before any check."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array, Mask
from lpgraph.core.errors import InputError
from lpgraph.files import limits

logger = logging.getLogger("lpgraph.files")

Purpose = Literal["links", "nodes", "pairs"]


@dataclass(frozen=True, eq=False)
class Table:
    """Cells under column names. The index of `rows` says where each row stands, for messages."""

    name: str
    rows: pd.DataFrame
    unit: str = "line"
    written: bool = True
    """Whether text is as someone wrote it, so that "7" is a number. Objects and JSON have types."""
    named: bool = True
    """False if there is no header, and the columns have only numbers."""
    semicolons: bool = False
    """Semicolons between columns suggest a country that writes decimal commas."""
    texts: frozenset[str] = frozenset()
    """Columns that the file declares to be text."""

    @classmethod
    def of(
        cls, name: str, records: list[Any], places: Any = None, required: Sequence[str] = (), **facts: Any
    ) -> Table:
        """A table of dictionaries or of sequences, whose values keep their types."""
        named = not records or isinstance(records[0], dict)
        if named:
            names = list(dict.fromkeys(chain(required, chain.from_iterable(records))))
            limits.check_shape(name, len(records), len(names))
            columns = {str(column): [record.get(column) for record in records] for column in names}
            rows = pd.DataFrame({column: _objects(cells) for column, cells in columns.items()}, dtype=object)
        else:
            limits.check_shape(name, len(records), max(map(len, records)))
            rows = pd.DataFrame(records, dtype=object)
            rows.columns = numerals(rows.shape[1])
        rows.index = pd.RangeIndex(1, len(rows) + 1) if places is None else pd.Index(places)[: len(rows)]
        return cls(name, rows, named=named, **facts)

    @property
    def columns(self) -> list[str]:
        return list(self.rows.columns)

    def __getitem__(self, column: str) -> Array:
        if self.columns.count(column) > 1:
            raise InputError(f"{self.name} has two columns named {column!r}; rename one")
        cells = self.rows[column]
        plain = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf"
        return np.asarray(cells.to_numpy(dtype=None if plain else object))

    def place(self, rows: Mask) -> str:
        """Where the first of some rows stands."""
        return f"{self.name}, {self.unit} {self.rows.index[rows.argmax()]}"

    def refuse(self, rows: Mask, problem: str, cells: Array | None = None) -> None:
        """Raise for the first of these rows, if there is one. Its cell replaces {} in `problem`."""
        if rows.any():
            shown = "" if cells is None else repr(cells[rows][:1].tolist()[0])[:80]
            raise InputError(f"{self.place(rows)}: {problem.replace('{}', shown)}")


@dataclass(frozen=True, eq=False)
class Found:
    """The tables of a network, and what the data states about it."""

    links: Table
    nodes: Table | None = None
    """Its column `id` holds what the links refer to."""
    one_way: bool | Mask = False
    """Whether the links, or which of them, are stated to be directed."""
    mutual: bool = False
    """Whether each link stands for both directions, as in a symmetric matrix."""
    two_sided: bool = False
    target_nodes: Table | None = None
    labelled: bool = False
    """Whether the format's ids are mere positions, and the nodes' `label` is the better key."""


def numerals(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def _objects(cells: list[Any]) -> Array:
    return np.fromiter(cells, dtype=object, count=len(cells))
