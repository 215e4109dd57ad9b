"""The users' keys, and the node numbers that stand for them.

Nodes are numbered in key order, so that ties and seeds do not depend on the order of loading.
Nodes without a key come after those of their side that have one.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Array, Ints
from lpgraph.core.errors import InputError, UnknownKeyError

Key = int | str


def as_key(value: object) -> Key:
    """A key as a plain integer or string."""
    if isinstance(value, str | UUID):
        return str(value)
    if isinstance(value, int | np.integer) and not isinstance(value, bool) and -(2**63) <= value < 2**63:
        return int(value)
    raise InputError(f"a key is a 64-bit integer or a string, not {value!r}")


def as_keys(values: object) -> list[Key]:
    """One key or several, without repeats, in the order given."""
    return list(dict.fromkeys(as_key_array(values).tolist()))


def as_key_array(values: object) -> Array:
    """One key or several as a new `key_array`, repeats included."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return key_array([as_key(values)])
    if getattr(values, "dtype", None) in (np.int32, np.int64) and np.ndim(values) == 1:  # type: ignore[arg-type]
        return np.array(values, np.int64)
    keys = list(values)
    if (types := set(map(type, keys))) in ({int}, {str}):
        with suppress(OverflowError):  # `as_key` names the integer that is too large
            return np.fromiter(keys, np.int64 if int in types else object, len(keys))
    return key_array(list(map(as_key, keys)))


def key_array(keys: Sequence[Key] | Array) -> Array:
    """Keys as int64 if all are integers, else as objects."""
    if isinstance(keys, np.ndarray) and keys.dtype.kind == "i":
        return keys.astype(np.int64, copy=False)
    return np.array(keys, dtype=np.int64 if set(map(type, keys)) <= {int} else object)


def unknown_key(key: object) -> UnknownKeyError:
    kind = "string" if isinstance(key, str) else "integer"
    return UnknownKeyError(f"no node of the network has the {kind} key {key!r}")


@dataclass(frozen=True, eq=False)
class Side:
    """The keys of one kind of node: sorted, unique, int64 or str objects. The first is node `start`."""

    keys: Array
    start: int = 0

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def nodes(self) -> Ints:
        return np.arange(self.start, self.start + len(self), dtype=np.int32)

    @property
    def type(self) -> type:
        return str if self.keys.dtype == object else int

    def find(self, keys: Sequence[Key] | Array) -> Ints:
        """The node with each key, or -1."""
        wanted = key_array(keys)
        if wanted.dtype.kind == "i" and self._table is not None:
            return np.asarray(self._table.take(wanted - (self.keys[0] - 1), mode="clip"))
        found = self._index.get_indexer(pd.Index(wanted, dtype=wanted.dtype))
        return np.where(found < 0, -1, found + self.start).astype(np.int32)

    def require(self, keys: Sequence[Key] | Array) -> Ints:
        """The node with each key. An unknown key is an error."""
        nodes = self.find(keys)
        if len(nodes) and nodes.min() < 0:
            raise unknown_key(as_key(keys[int(nodes.argmin())]))
        return nodes

    def of(self, nodes: Ints) -> Array:
        """The key of each node."""
        return self.keys.take(nodes - self.start if self.start else nodes)

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.keys, dtype=self.keys.dtype)

    @cached_property
    def _table(self) -> Ints | None:
        """The node of each integer from below the first key to past the last, if few of them are no key."""
        keys = self.keys
        if self.type is str or not len(keys) or not -(2**62) < keys[0] <= keys[-1] < 2**62:
            return None
        if keys[-1] - keys[0] > 4 * len(keys):
            return None
        table = np.full(keys[-1] - keys[0] + 3, -1, np.int32)
        table[keys - (keys[0] - 1)] = self.nodes
        return table


@dataclass(frozen=True, eq=False)
class Keys:
    """The keys of sources and of targets: the same `Side` twice, unless the network is two-sided."""

    sources: Side
    targets: Side

    def by_node(self, size: int) -> Array:
        """The key of every node, or None."""
        complete = len(self.sources) + (len(self.targets) if self.targets.start else 0) == size
        same_type = self.sources.keys.dtype == self.targets.keys.dtype
        keys = np.empty(size, self.sources.keys.dtype if complete and same_type else object)
        for side in (self.sources, self.targets):
            keys[side.nodes] = side.keys
        return keys

    def key(self, node: int) -> Key | None:
        """The key of a node of either side, if it has one."""
        for side in (self.sources, self.targets):
            if 0 <= node - side.start < len(side):
                return as_key(side.keys[node - side.start])
        return None
