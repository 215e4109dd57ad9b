"""`lpgraph server`."""

import typer

from lpgraph.cli.terminal import note, printable
from lpgraph.core.errors import ServerError
from lpgraph.server.local import LocalServer

app = typer.Typer(
    name="server",
    help="The local Neo4j, which lpgraph uses when NEO4J_URI is not set.",
    add_completion=False,
    rich_markup_mode=None,
)


@app.command()
def start() -> None:
    """Start the server, fetching and creating it the first time."""
    note(f"the local server is running at {LocalServer().start().uri}")


@app.command()
def stop() -> None:
    """Stop the server. Its data stays."""
    LocalServer().stop()
    note("the local server is not running")


@app.command()
def status() -> None:
    """Say whether the server is absent, stopped or running, and where."""
    for name, value in vars(LocalServer().status()).items():
        if value is not None:
            print(printable(f"{name}: {value}"))


@app.command()
def env() -> None:
    """Print its NEO4J_ variables. They are NAME=value lines, password included."""
    server = LocalServer()
    if not server.exists():
        raise ServerError("there is no local server; `lpgraph server start` creates it")
    for name, value in server.start().environment().items():
        print(f"{name}={value}")
