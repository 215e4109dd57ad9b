"""Which part of a database is a network, and what may be suggested in it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any
from uuid import UUID

import numpy as np

from lpgraph.core.errors import InputError, unknown
from lpgraph.core.times import duration_seconds, moment_seconds
from lpgraph.core.topology import Kind
from lpgraph.store.queries import literal, quote

Value = str | int | float | bool | None
Filter = Mapping[str, tuple[Value, ...]]
"""The values that each property may have. None stands for an absent property."""

_NAMES = ("label", "key", "target_label", "target_key", "through", "weight", "time", "within")
_NAME_LISTS = ("relationship", "exclude_types", "allow_missing")
_FILTERS = ("where", "link_where", "candidate_where")


@dataclass(frozen=True, eq=False)
class Definition:
    """A network's definition in its one normal form. Build it from users' arguments with `of`."""

    label: str
    relationship: tuple[str, ...]
    key: str = "id"
    directed: bool = False
    target_label: str | None = None
    target_key: str | None = None
    through: str | None = None
    weight: str | None = None
    time: str | None = None
    half_life: float | None = None
    """Seconds."""
    as_of: float | None = None
    """Unix seconds."""
    where: Filter = field(default_factory=dict)
    link_where: Filter = field(default_factory=dict)
    candidate_where: Filter = field(default_factory=dict)
    within: str | None = None
    exclude_types: tuple[str, ...] = ()
    allow_missing: tuple[str, ...] = ()

    @classmethod
    def of(cls, **given: Any) -> Definition:
        """Check the fields as users write them. One that is None takes its default."""
        known = [each.name for each in fields(cls)]
        for name in given.keys() - known:
            raise unknown("field of a network", name, known)
        values = {name: _normal(name, value) for name, value in given.items() if value is not None}
        if not values.get("label") or not values.get("relationship"):
            raise InputError("a network needs a label and a relationship type, such as 'Person' and 'KNOWS'")
        if "target_label" in values:
            values.setdefault("target_key", values.get("key", cls.key))
        definition = cls(**values)
        definition._refuse_contradictions()
        return definition

    @classmethod
    def from_json(cls, text: str) -> Definition:
        return cls.of(**json.loads(text))

    def to_json(self) -> str:
        return self._json

    def to_dict(self) -> dict[str, Any]:
        """The fields that are set, as `of` takes them."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if value or isinstance(value, float)}

    @property
    def kind(self) -> Kind:
        return "two_sided" if self.target_label else "directed" if self.directed else "undirected"

    @property
    def weighted(self) -> bool:
        return bool(self.weight or self.half_life or self.through)

    @property
    def labels(self) -> tuple[str, ...]:
        """The label of each side: one, or two if the network is two-sided."""
        return (self.label, self.target_label) if self.target_label else (self.label,)

    @property
    def keys(self) -> tuple[str, ...]:
        """The key property of each side."""
        return (self.key, self.target_key or self.key)[: len(self.labels)]

    @property
    def input_types(self) -> tuple[str, ...]:
        """Every relationship type that the network reads."""
        return self.relationship + self.exclude_types

    # By text, since to Python a filter on 1 and a filter on True are the same, and to Neo4j they are not.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Definition) and self._json == other._json

    def __hash__(self) -> int:
        return hash(self._json)

    @cached_property
    def _json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def _refuse_contradictions(self) -> None:
        both = sorted(set(self.relationship) & set(self.exclude_types))
        if both:
            raise InputError(f"{both[0]!r} is in both relationship and exclude_types; take it out of one")
        if self.target_key and not self.target_label:
            raise InputError("target_key needs target_label, the label of the second side")
        if self.label in (self.target_label, self.through):
            raise InputError(f"target_label and through name another label than {self.label!r}; leave it out")
        if self.through and self.kind != "undirected":
            raise InputError("a network with through is undirected; leave out directed and target_label")
        if not self.time and (self.half_life or self.as_of is not None):
            raise InputError("half_life and as_of need time, the property that says when a link was made")


def _normal(name: str, value: Any) -> Any:
    if name in _NAMES:
        return _name(value)
    if name in _NAME_LISTS:
        return tuple(sorted({_name(each) for each in _several(value)}))
    if name in _FILTERS:
        return _filter(name, value)
    if name == "half_life":
        return duration_seconds(value, name)
    if name == "as_of":
        return moment_seconds(value, name)
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def _name(name: str) -> str:
    quote(name)
    return str(name)


def _several(value: Any) -> list[Any]:
    return (
        list(value)
        if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
        else [value]
    )


def _filter(name: str, given: Any) -> Filter:
    if not isinstance(given, Mapping):
        raise InputError(
            f"{name} maps properties to values, as in {{'deleted': [None, False]}}, not {given!r}"
        )
    tests = {}
    for key in sorted(map(_name, given)):
        by_text = {literal(value): value for value in (_value(name, each) for each in _several(given[key]))}
        if not by_text:
            raise InputError(f"{name} allows no value of {key!r}, so nothing would pass; list one or more")
        tests[key] = tuple(by_text[text] for text in sorted(by_text))
    return tests


def _value(name: str, value: Any) -> Value:
    plain = (
        value.item() if isinstance(value, np.generic) else str(value) if isinstance(value, UUID) else value
    )
    if plain is None or isinstance(plain, str | int | float):
        return plain
    raise InputError(f"a value in {name} is a string, a number, a boolean or None, not {value!r}")
