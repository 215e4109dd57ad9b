"""Commands, made from the verbs of the same names: a command parses, calls its verb and prints."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, get_type_hints

import typer

import lpgraph
from lpgraph.cli import commands
from lpgraph.cli.options import Option, description, options_of, parameter_helps
from lpgraph.cli.output import Output
from lpgraph.cli.terminal import note
from lpgraph.cli.values import SHELL_FORMS, python_values
from lpgraph.core.errors import InputError
from lpgraph.files.options import ReadOptions

Values = dict[str, Any]

# These say which server they changed.
WRITING = {"load", "define", "forget", "write", "clear", "install", "schedule", "unschedule", "migrate"}

NETWORK = Option(
    "network", str, help="A defined network. By default LPGRAPH_NETWORK, else the only one.", short="-n"
)
FILE = Option("file", str, help="Work on this file, or - for standard input, with no database.", short="-f")


def build_command(name: str) -> Any:
    command = Command(name.replace("-", "_"))

    def run(**variables: Any) -> None:
        command.run(variables)

    # Typer reads the options from a signature. Groups may share a name, so each prefixes its own.
    parameters = [
        option.parameter(f"{group}_{option.name}")
        for group, options in command.groups.items()
        for option in options
    ]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, help=command.help)(run)
    return typer.main.get_command(app)


class Command:
    """A verb, a function of `commands` that stands alone, or such a function around its verb."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.owner = next((kind for kind in (lpgraph.Network, lpgraph.Database) if hasattr(kind, name)), None)
        verb = getattr(self.owner, name, None)
        self.function: Callable[..., Any] | None = getattr(commands, name, None)
        self.parts = [part for part in (verb, self.function) if part is not None]
        self.help = "\n\n".join(filter(None, map(description, self.parts)))

    @property
    def groups(self) -> dict[str, list[Option]]:
        """The options, by where their values go."""
        own = {option.name: option for part in self.parts for option in options_of(part)}
        groups = {"verb": [_for_the_shell(option) for option in own.values()]}
        if self.owner is lpgraph.Network:
            groups["where"] = [NETWORK, FILE] if hasattr(lpgraph.Graph, self.name) else [NETWORK]
        if get_type_hints(self.parts[-1])["return"] not in (type(None), str, list[str]):
            groups["output"] = [_for_the_shell(option) for option in options_of(Output)]
        if self.name == "load":
            groups["verb"] += options_of(ReadOptions)
        if FILE in groups.get("where", ()):
            reading = [*options_of(ReadOptions), *(o for o in options_of(lpgraph.read) if not o.positional)]
            groups["read"] = [replace(option, help=f"With --file: {option.help}") for option in reading]
        return groups

    def run(self, variables: Values) -> None:
        given: dict[str, Values] = {"verb": {}, "where": {}, "output": {}, "read": {}}
        for variable, value in variables.items():
            if value is not None and value != []:
                group, _, name = variable.partition("_")
                given[group][name] = value
        output = Output(**given["output"])
        try:
            if self.owner is None:
                output.show(self.parts[0](**given["verb"]))
            else:
                with self._open(given["read"], **given["where"]) as subject:
                    output.show(self._call(subject, python_values(given["verb"], subject)))
            sys.stdout.flush()
        except BrokenPipeError:  # The reader, such as `head`, has what it wants.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def _call(self, subject: Any, values: Values) -> Any:
        if self.function is not None:
            return self.function(subject, **values)
        return getattr(subject, self.name)(**values)

    @contextmanager
    def _open(self, reading: Values, network: str | None = None, file: str | None = None) -> Iterator[Any]:
        """The `Graph`, `Network` or `Database` that the verb is called on."""
        if file is not None:
            if network is not None:
                raise InputError("--file and --network exclude each other; give one")
            yield lpgraph.read(file, **reading)
            return
        for name in reading:
            raise InputError(
                f"--{name.replace('_', '-')} says how to read a file; add --file, or leave it out"
            )
        with lpgraph.connect() as db:
            yield db if self.owner is lpgraph.Database else db.network(network)
            if self.name in WRITING:
                note(f"note: the server is {db.address}")


def _for_the_shell(option: Option) -> Option:
    """Options that several verbs share are explained once, in `predict`."""
    explained = replace(
        option, help=option.help or parameter_helps(lpgraph.Graph.predict).get(option.name, "")
    )
    return replace(explained, **SHELL_FORMS.get(option.name, {}))
