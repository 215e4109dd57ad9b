"""The `lpgraph` command. Only names and summaries live here, so that `--help` imports nothing heavy."""

import gc
import os
import sys
import threading
from typing import Annotated, Any
lazy from importlib import metadata

import typer
from typer.core import TyperCommand, TyperGroup

from lpgraph.cli.terminal import report, show_notes
lazy from lpgraph.cli import server
lazy from lpgraph.cli.build import build_command

# A name is a function of `cli.commands`, else a verb of `Network`, else one of `Database`.
COMMANDS = {
    "demo": "Load an example into the local server, predict and write back.",
    "load": "Store a file in Neo4j as a network.",
    "define": "Name a network that is already in Neo4j.",
    "networks": "List the defined networks.",
    "forget": "Remove a definition with its jobs and predictions.",
    "describe": "Count nodes, links, degrees and components.",
    "check": "Find faults in a network's data.",
    "snapshot": "Export a network's links.",
    "methods": "List the methods.",
    "predict": "Suggest new links for some nodes, or for all.",
    "score": "Score given pairs.",
    "top-links": "Find the best new links of the whole network.",
    "weak-links": "Find the existing links that score lowest.",
    "explain": "Show what a pair's score is made of.",
    "evaluate": "Measure methods on links that are held out.",
    "tune": "Find a method's best parameters.",
    "write": "Store predictions as relationships.",
    "stored": "Read stored predictions.",
    "clear": "Remove stored predictions.",
    "cypher": "Print the query for an application.",
    "install": "Register stored procedures.",
    "schedule": "Have the worker write at set times.",
    "unschedule": "Take a job off the schedule.",
    "worker": "Run scheduled jobs.",
    "jobs": "List the jobs, or check their health.",
    "runs": "List the recent runs.",
    "migrate": "Upgrade what lpgraph keeps in the database.",
    "server": "Start, stop or inspect the local Neo4j.",
}
INTERRUPTED = 130
PAGE = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


class LazyGroup(TyperGroup):
    """Lists the commands by their summaries, and builds the one that is run or completed."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: TyperCommand(name, short_help=summary) for name, summary in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if name == "server":  # It needs none of the numerical libraries.
            command = typer.main.get_command(server.app)
        elif name is not None:
            gc.disable()  # The libraries make many objects and no garbage, at their import or at exit.
            command = build_command(name)
            gc.freeze()
            gc.enable()
        return name, command, rest


app = typer.Typer(cls=LazyGroup, rich_markup_mode=None, context_settings=PAGE)


def _print_version(asked: bool) -> None:
    if asked:
        print("lpgraph", metadata.version("lpgraph"))
        raise typer.Exit


@app.callback()
def lpgraph(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", is_eager=True, callback=_print_version)
    ] = False,
) -> None:
    """Link prediction for networks that live in Neo4j.

    NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE name your server. Without them lpgraph
    uses its local one. Try: lpgraph demo
    """


def main() -> None:
    show_notes()
    command = typer.main.get_command(app)
    try:
        code = command.main(sys.argv[1:] or ["--help"], prog_name="lpgraph", standalone_mode=False)
    except Exception as error:
        code = report(error)
    if code == INTERRUPTED and sum(not thread.daemon for thread in threading.enumerate()) > 1:
        # Cleanup is done, and Python would now wait for a thread that may be deep in a long BLAS call.
        sys.stdout.flush()
        os._exit(code)
    sys.exit(code)
