"""A dataset as the values that Neo4j will hold, with a hash of each node and link: its mark."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array
from lpgraph.core.dataset import Dataset
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Side
from lpgraph.core.links import Links
from lpgraph.store.definition import Definition
from lpgraph.store.queries import quote

KEY = "id"
# Neo4j's index takes about 8,000 bytes, and a character has up to four.
LONGEST_KEY = 2000

Properties = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Rows:
    sides: tuple[Side, ...]
    properties: tuple[list[Properties] | None, ...]
    """For each side that has a table of nodes, the properties of each node but its key."""
    links: Links
    marks: Array

    @classmethod
    def of(cls, dataset: Dataset) -> Rows:
        keys, links, size = dataset.numbered()
        if not size:
            raise InputError("the data has no links and no nodes, so there is nothing to load")
        sides = (keys.sources, keys.targets) if dataset.kind == "two_sided" else (keys.sources,)
        for side in sides:
            if (
                side.keys.dtype == object
                and len(longest := max(side.keys, key=len, default="")) > LONGEST_KEY
            ):
                raise InputError(f"the key {longest[:30]!r}... has over {LONGEST_KEY} characters; shorten it")
        properties = tuple(map(_properties, sides, (dataset.nodes, dataset.target_nodes), strict=False))
        of_nodes = np.concatenate(
            [node_marks(number, side.keys.tolist(), properties[number]) for number, side in enumerate(sides)]
        )
        return cls(sides, properties, links, np.concatenate([of_nodes, link_marks(of_nodes, links)]))

    def fingerprint(self, definition: Definition) -> str:
        """The same for the same data under the same names, in whatever order its rows come."""
        return hashlib.sha256(definition.to_json().encode() + np.sort(self.marks).tobytes()).hexdigest()


def node_marks(side: int, keys: list[Any], properties: list[Properties] | None) -> Array:
    texts = [f"{side} {key!r}" for key in keys]
    for row, values in enumerate(properties or []):
        if values:
            texts[row] += json.dumps(values, sort_keys=True, default=_text)
    return np.asarray(pd.util.hash_array(np.array(texts, dtype=object), categorize=False), dtype="<u8")


def link_marks(of_nodes: Array, links: Links) -> Array:
    """Copies of a link are numbered, so that one more copy has a new mark."""
    values = [np.full(len(links), np.nan) if each is None else each for each in (links.weights, links.times)]
    # NaN has many bit patterns, and the hash reads bits.
    values = [np.where(np.isnan(each), np.nan, each) for each in values]
    table = pd.DataFrame(dict(enumerate([of_nodes[links.sources], of_nodes[links.targets], *values])))
    marks = pd.util.hash_pandas_object(table, index=False)
    copy = marks.groupby(marks.to_numpy(), sort=False).cumcount()
    return np.asarray(marks.to_numpy() + copy.to_numpy(np.uint64), dtype="<u8")


def _properties(side: Side, table: pd.DataFrame | None) -> list[Properties] | None:
    if table is None:
        return None
    table = table.rename(columns=str)
    for name in table.columns:
        quote(name)
    if KEY in table.columns:
        if table[KEY].astype(str).tolist() != table.index.astype(str).tolist():
            raise InputError(
                f"the key is stored as {KEY!r}, so no other node property can be; rename that column"
            )
        table = table.drop(columns=KEY)
    properties: list[Properties] = [{} for _ in range(len(side))]
    rows = (side.require(table.index.to_numpy()) - side.start).tolist()
    for name, values in table.items():
        for row, value in zip(rows, map(_storable, values), strict=True):
            if value is not None:
                properties[row][name] = value
    return properties


def _storable(value: Any) -> Any:
    """The value in a form that Neo4j gives back as it was sent (text, at worst), or None if missing."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = [each.item() if isinstance(each, np.generic) else each for each in value]
        kinds = set(map(type, items))
        if kinds == {int, float}:
            return [float(each) for each in items]
        return items if len(kinds) <= 1 and kinds <= {bool, int, float, str} else str(items)
    if pd.isna(value):
        return None
    if isinstance(value, datetime):
        moment = pd.Timestamp(value).to_pydatetime(warn=False)
        return moment.astimezone(UTC) if moment.tzinfo else moment
    fits = isinstance(value, str | float | date) or (isinstance(value, int) and -(2**63) <= value < 2**63)
    return value if fits else str(value)


def _text(value: Any) -> list[str]:
    """For json: a temporal value, alike in Python's types and the driver's, and unlike any string."""
    return ["temporal", str(value.to_native() if hasattr(value, "to_native") else value)]
