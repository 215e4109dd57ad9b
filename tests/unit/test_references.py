"""The reference pages and the list of commands keep up with the code."""

import inspect
import runpy
from pathlib import Path

import pytest

import lpgraph
from lpgraph.cli.build import Command, build_command
from lpgraph.cli.main import COMMANDS

DOCS = Path(__file__).parents[2] / "docs"
ONLY_IN_PYTHON = {"close", "network", "select"}


@pytest.mark.parametrize("page", ["commands.md", "methods.md"])
def test_the_page_is_current(page):
    generated = runpy.run_path(DOCS / "generate.py")["pages"]()[page]
    is_current = (DOCS / page).read_text("utf-8") == generated
    assert is_current, f"docs/{page} is stale; run `make docs`"


def test_every_verb_is_a_command():
    members = [
        name
        for kind in (lpgraph.Network, lpgraph.Database)
        for name, _ in inspect.getmembers(kind, inspect.isfunction)
    ]
    verbs = {name.replace("_", "-") for name in members if not name.startswith("_")}
    assert verbs - set(COMMANDS) == ONLY_IN_PYTHON


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "server"])
def test_the_command_and_each_of_its_options_are_explained(name):
    groups = Command(name.replace("-", "_")).groups
    assert build_command(name).help
    assert [option.name for options in groups.values() for option in options if not option.help] == []
    flags = [
        flag for options in groups.values() for each in options if not each.positional for flag in each.flags
    ]
    assert len(flags) == len(set(flags))
