"""Write the two reference pages from the code: `make docs`."""

import inspect
from itertools import groupby
from pathlib import Path

from lpgraph.cli import server
from lpgraph.cli.build import FILE, NETWORK, Command
from lpgraph.cli.main import COMMANDS
from lpgraph.scoring.formula import FUNCTIONS, QUANTITIES
from lpgraph.scoring.method import all_methods
from lpgraph.scoring.parameters import REQUIRED
from lpgraph.scoring.spec import Spec, show

NOTICE = "<!-- Written by `make docs` from the code. Edit the docstrings, not this page. -->"
FAMILIES = ["local", "weighted", "community", "directed", "paths", "walks", "spectral", "factorization",
            "probabilistic", "wrappers", "learned", "auto"]  # fmt: skip


def pages():
    return {
        "commands.md": "\n\n".join([NOTICE, *commands_page()]) + "\n",
        "methods.md": "\n\n".join([NOTICE, *methods_page()]) + "\n",
    }


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def link(name):
    return f"[`{name}`](#{name})"


def commands_page():
    yield "# Commands"
    yield "[The command line](shell.md) explains keys, output, errors and completion."
    yield table(["Command", "What it does"], [(link(name), summary) for name, summary in COMMANDS.items()])
    for name in COMMANDS:
        yield f"## {name}"
        yield from server_section() if name == "server" else command_section(name)
    shared = Command("predict").groups
    for title, group in (("Which network", "where"), ("Output", "output"), ("Reading a file", "read")):
        yield f"## {title}"
        yield options_table(shared[group])


def command_section(name):
    command = Command(name.replace("-", "_"))
    groups = command.groups
    own = groups["verb"]
    words = [spelling(option) for option in own if option.positional or option.required]
    yield "`" + " ".join(["lpgraph", name, *words]) + "`"
    yield command.help
    if own:
        yield options_table(own)
    shared = {
        "[`--network`](#which-network)": NETWORK in groups.get("where", ()),
        "[`--file` and its options](#reading-a-file)": FILE in groups.get("where", ()),
        "[the output options](#output)": "output" in groups,
    }
    if any(shared.values()):
        yield "It also takes " + ", ".join(text for text, taken in shared.items() if taken) + "."


def server_section():
    yield f"{server.app.info.help} See [servers](servers.md)."
    actions = [command.callback for command in server.app.registered_commands]
    rows = [(f"`lpgraph server {action.__name__}`", inspect.getdoc(action)) for action in actions]
    yield table(["Command", "What it does"], rows)


def options_table(options):
    return table(["Option", "Meaning"], [(f"`{spelling(option)}`", option.explanation) for option in options])


def spelling(option):
    if not option.positional:
        return " ".join(filter(None, [", ".join(option.flags), option.placeholder]))
    word = option.placeholder + ("..." if option.type == list[str] else "")
    return word if option.required else f"[{word}]"


def methods_page():
    own = [each for each in all_methods().values() if each.function.__module__.startswith("lpgraph.")]
    own.sort(key=lambda method: FAMILIES.index(method.family))
    families = {family: list(methods) for family, methods in groupby(own, lambda method: method.family)}
    yield "# Methods"
    yield (
        f"lpgraph has {len(own)} methods. Give one as a name, or with parameters as a string such as "
        '`"katz(beta=0.01)"`. Those with a Cypher form answer live inside Neo4j; the worker runs them all. '
        "The cost is what the time for one source grows with."
    )
    rows = [(name, ", ".join(link(method.name) for method in methods)) for name, methods in families.items()]
    yield table(["Family", "Methods"], rows)
    yield "## Names in formulas"
    yield (
        "x is the source, y the candidate and z a common neighbour. `sum` runs over those, and `c` counts "
        "them. `same` is 1 if x and y share a community, and `within` is 1 if z is in it too. "
        f"The functions are {', '.join(f'`{name}`' for name in FUNCTIONS)}."
    )
    yield table(["Name", "Meaning"], [(f"`{name}`", each.meaning) for name, each in QUANTITIES.items()])
    for family, methods in families.items():
        yield f"## The {family} family"
        for method in methods:
            yield from method_section(method)


def method_section(method):
    parameters = method.parameters.values()
    yield f"### {method.name}"
    yield method.description
    facts = {
        "Runs in": " and ".join(method.engines).replace("cypher", "Cypher").replace("worker", "the worker")
    }
    if all(parameter.default is not REQUIRED for parameter in parameters):
        spec = Spec(method.name)
        facts["Networks"] = ", ".join(spec.kinds).replace("_", "-")
        facts["Formula"] = spec.formula and f"`{spec.formula.text}`"
    facts |= {"Cost": method.cost, "Reference": method.reference}
    yield "\n".join(f"- {name}: {value}" for name, value in facts.items() if value)
    if parameters:
        yield table(["Parameter", "Default", "Values", "`tune` tries"], map(parameter_row, parameters))


def parameter_row(parameter):
    default = "required" if parameter.default is REQUIRED else f"`{show(parameter.default)}`"
    return f"`{parameter.name}`", default, parameter.accepts, ", ".join(map(show, parameter.grid))


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, "utf-8")
