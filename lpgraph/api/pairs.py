"""Pairs of keys, as users give them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Key, as_key, key_array
from lpgraph.core.topology import Kind

type Pairs = pd.DataFrame | Array | Iterable[tuple[Key, Key]]


def pair_keys(pairs: Pairs, kind: Kind) -> tuple[Array, Array]:
    """The sources and the targets, in the order given."""
    if isinstance(pairs, pd.DataFrame):
        found = list(pairs.items())
        named = [(name, column) for end in ("source", "target") for name, column in found if name == end]
        columns = [column.to_numpy() for _, column in (named if len(dict(named)) == 2 else found)]
    elif isinstance(pairs, np.ndarray) and pairs.ndim == 2:
        columns = list(pairs.T)
    else:
        rows = list(pairs) if isinstance(pairs, Iterable) else [pairs]
        whole = all(isinstance(row, tuple | list | np.ndarray) and len(row) == 2 for row in rows)
        columns = [np.fromiter((row[end] for row in rows), object) for end in (0, 1) if whole]
    if len(columns) != 2:
        raise InputError(
            "pairs are a list such as [(1, 2), (1, 3)], or a table with source and target columns"
        )
    sources, targets = map(_keys, columns)
    if kind != "two_sided" and len(same := np.flatnonzero(sources == targets)):
        raise InputError(f"a node has no score with itself; remove the pair of {as_key(sources[same[0]])!r}")
    return sources, targets


def _keys(column: Array) -> Array:
    if column.dtype.kind == "i":
        return key_array(column)
    if pd.api.types.infer_dtype(column, skipna=False) == "string":
        return column.astype(object, copy=False)
    return key_array([as_key(value) for value in column.tolist()])
