"""A method's parameters, read from the annotations of its function.

    alpha: Annotated[float, Range(above=0, below=1), Grid(0.3, 0.5, 0.85)] = 0.5

A type is bool, int, float, str, a Literal, Spec, `tuple[one of those, ...]`, or any of them `| None`.
"""

import inspect
import math
import numbers
import operator
import typing
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, get_args, get_origin

from lpgraph.core.errors import InputError, unknown

REQUIRED: Any = inspect.Parameter.empty


@dataclass(frozen=True)
class Range:
    at_least: float | None = None
    at_most: float | None = None
    above: float | None = None
    below: float | None = None

    def holds(self, value: float) -> bool:
        tests = {"at_least": operator.ge, "at_most": operator.le, "above": operator.gt, "below": operator.lt}
        return all(tests[name](value, bound) for name, bound in vars(self).items() if bound is not None)

    def __str__(self) -> str:
        bounds = (
            f"{name.replace('_', ' ')} {bound:,}" for name, bound in vars(self).items() if bound is not None
        )
        return " and ".join(bounds)


class Grid:
    """The values that `tune` tries."""

    def __init__(self, *values: object) -> None:
        self.values = values


class NodeProperty:
    """Marks a parameter whose values name node properties, so that they are exported."""


Count = Annotated[int, Range(at_least=1)]
Seed = Annotated[int, Range(at_least=0, below=2**32)]
Property = Annotated[str, NodeProperty]

_NAMES = {bool: "true or false", int: "a whole number", float: "a finite number", str: "text"}


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Any = REQUIRED
    type: Any = str
    optional: bool = False
    many: bool = False
    choices: tuple[Any, ...] = ()
    range: Range = Range()
    grid: tuple[Any, ...] = ()
    names_property: bool = False

    @classmethod
    def of(cls, name: str, hint: Any, default: Any = REQUIRED) -> Parameter:
        if isinstance(hint, typing.TypeAliasType):
            return cls.of(name, hint.__value__, default)
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Literal:
            return cls(name, default, choices=arguments)
        if origin is None:
            return cls(name, default, hint)
        inner = cls.of(name, arguments[0], default)
        if origin is tuple:
            return replace(inner, many=True)
        if origin is typing.Union:
            return replace(inner, optional=True)
        for mark in arguments[1:]:
            if isinstance(mark, Range):
                inner = replace(inner, range=mark)
            elif isinstance(mark, Grid):
                inner = replace(inner, grid=mark.values)
            elif mark is NodeProperty:
                inner = replace(inner, names_property=True)
        return inner

    @property
    def accepts(self) -> str:
        """The valid values, in words."""
        one = " or ".join(map(str, self.choices)) or _NAMES.get(self.type, "a method")
        one += f", {self.range}" if str(self.range) else ""
        return (f"a list, each {one}" if self.many else one) + (", or none" if self.optional else "")

    def check(self, value: Any) -> Any:
        """The value in its canonical, hashable form."""
        if value is None and self.optional:
            return None
        if self.many:
            return tuple(map(self._check_one, value if isinstance(value, list | tuple) else [value]))
        return self._check_one(value)

    def _check_one(self, value: Any) -> Any:
        if self.choices:
            if not isinstance(value, str | int) or value not in self.choices:
                raise unknown(self.name, value, map(str, self.choices))
            return value
        if self.type not in _NAMES:
            return self.type.of(value)
        if self.type in (bool, str):
            valid = isinstance(value, self.type)
        else:
            valid = isinstance(value, numbers.Real) and not isinstance(value, bool)
            valid = valid and abs(value) < 1e300
            valid = valid and (self.type is float or (value == math.floor(value) and abs(value) < 2**63))
            valid = valid and self.range.holds(value)
        if not valid:
            raise InputError(f"{self.name} must be {self.accepts}, not {value!r}")
        return self.type(value)


def parameters_of(function: Callable[..., Any]) -> dict[str, Parameter]:
    """All but `graph`. A parameter without an annotation takes the type of its default."""
    hints = typing.get_type_hints(function, include_extras=True)
    return {
        name: Parameter.of(name, hints.get(name, type(declared.default)), declared.default)
        for name, declared in inspect.signature(function).parameters.items()
        if name != "graph"
    }
