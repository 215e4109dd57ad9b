"""A command's options, read from the signature and the NumPy-style docstring of a function."""

import inspect
import re
import types
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, TypeAliasType, Union, get_args, get_origin, get_type_hints

import typer

REQUIRED: Any = inspect.Parameter.empty
_METAVARS = {bool: None, int: "INTEGER", float: "NUMBER"}
_SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
_ENTRY = re.compile(r"^(\S[^:\n]*).*\n((?: +.*\n?)+)", re.MULTILINE)


@dataclass(frozen=True)
class Option:
    name: str
    type: Any
    """As the shell gives it: str, int, float, bool or list[str]."""
    default: Any = None
    help: str = ""
    positional: bool = False
    metavar: str | None = None
    short: str | None = None
    complete: Callable[..., list[str]] | None = None

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def flags(self) -> list[str]:
        flag = self.name.replace("_", "-")
        negation = f"/--no-{flag}" if self.type is bool and self.default is not False else ""
        return [f"--{flag}{negation}", *([self.short] if self.short else [])]

    @property
    def placeholder(self) -> str | None:
        """What stands for the value in a usage line."""
        return self.name.upper() if self.positional else self.metavar or _METAVARS.get(self.type, "TEXT")

    @property
    def explanation(self) -> str:
        repeats = self.type == list[str] and not self.positional
        plain = isinstance(self.default, str | int | float) and not isinstance(self.default, bool)
        return (
            self.help
            + (" Repeat it for several." if repeats else "")
            + (f" Default: {self.default}." if plain else "")
        )

    def parameter(self, variable: str) -> inspect.Parameter:
        """What Typer reads. An option that is not given is None, so that the verb's own default applies."""
        declare: Callable[..., Any] = (
            typer.Argument if self.positional else partial(typer.Option, *self.flags)
        )
        info = declare(
            metavar=self.placeholder, help=self.explanation, show_default=False, autocompletion=self.complete
        )
        return inspect.Parameter(
            variable,
            inspect.Parameter.KEYWORD_ONLY,
            default=REQUIRED if self.required else None,
            annotation=Annotated[self.type if self.required else self.type | None, info],
        )


def options_of(function: Callable[..., Any]) -> Iterator[Option]:
    """An option for each named parameter of a function or dataclass."""
    hints, helps = get_type_hints(function), parameter_helps(function)
    for name, parameter in inspect.signature(function).parameters.items():
        if name != "self" and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            positional = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
            yield Option(name, _shell_type(hints[name]), parameter.default, helps.get(name, ""), positional)


def description(function: Callable[..., Any]) -> str:
    """The docstring up to its first section."""
    return _SECTION.split(inspect.getdoc(function) or "")[0].strip()


def parameter_helps(function: Callable[..., Any]) -> dict[str, str]:
    _, *parts = _SECTION.split(inspect.getdoc(function) or "")
    entries = _ENTRY.findall(dict(zip(parts[::2], parts[1::2], strict=True)).get("Parameters", ""))
    return {name.strip(): " ".join(text.split()) for names, text in entries for name in names.split(",")}


def _shell_type(hint: Any) -> Any:
    """Several values repeat the option. What is not plainly a number or a flag is text."""
    members = _members(hint) - {types.NoneType}
    origins = {get_origin(member) for member in members} - {None, Literal}
    if any(isinstance(origin, type) and issubclass(origin, Iterable) for origin in origins):
        return list[str]
    if members == {int, float}:
        return float
    return members.pop() if members in ({bool}, {int}, {float}) else str


def _members(hint: Any) -> set[Any]:
    if isinstance(hint, TypeAliasType):
        return _members(hint.__value__)
    return set().union(*map(_members, get_args(hint))) if get_origin(hint) is Union else {hint}
