"""Answers as DataFrames: the same columns and types from every engine, also when empty."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

from lpgraph.core.arrays import Array, Floats, Ints
from lpgraph.core.topology import Kind
from lpgraph.scoring.blocks import side_by_side
from lpgraph.scoring.lists import Lists

_TEXT = pd.Series([], dtype=str).dtype


def ranking(lists: Lists, methods: Sequence[str], ranks: Ints | None = None) -> pd.DataFrame:
    """`methods` are the main one and, if there is one, the fallback."""
    names = _method_type(tuple(dict.fromkeys(methods)))
    codes = (
        lists.fallback_rows().view(np.int8)
        if len(names.categories) > 1
        else np.zeros(len(lists.scores), np.int8)
    )
    method = pd.Categorical.from_codes(codes, dtype=names, validate=False)
    sources, ranks = side_by_side(len(codes), lists.row_sources, lists.ranks if ranks is None else ranks.copy)
    return scored(sources, lists.targets, lists.scores, rank=ranks, method=method)


def scored(sources: Array, targets: Array, scores: Floats, **more: Any) -> pd.DataFrame:
    """The usual constructor would take a third as long as a live query."""
    columns = [_keys(sources), _keys(targets), scores, *more.values()]
    blocks = [
        (column[None] if isinstance(column, np.ndarray) else column, np.array([place]))
        for place, column in enumerate(columns)
    ]
    return create_dataframe_from_blocks(blocks, pd.RangeIndex(len(scores)), _header(*more).view())


def noted(frame: pd.DataFrame, approximate: str | None, kind: Kind) -> pd.DataFrame:
    """With what the columns cannot say. On two sides, source 1 and target 1 are different nodes."""
    frame.attrs = {"approximate": approximate, "two_sided": kind == "two_sided"}
    return frame


def _keys(keys: Array) -> Any:
    return pd.array(keys, dtype=_TEXT) if keys.dtype == object else keys


@functools.lru_cache(maxsize=256)
def _method_type(names: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(names)


@functools.cache
def _header(*more: str) -> pd.Index:
    return pd.Index(["source", "target", "score", *more])
