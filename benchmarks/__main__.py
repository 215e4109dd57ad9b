"""Run lpgraph and its peers side by side, check that their answers agree, and print a Markdown table."""

import argparse
import compileall
import importlib
import os
import pkgutil
from fnmatch import fnmatchcase
from functools import partial

import benchmarks
import lpgraph
from benchmarks import server, suites
from benchmarks.harness import Row

SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        default=["*"],
        metavar="SUITE[:CASE[:INPUT]]",
        help=f"what to run, * matching anything; the suites are {', '.join(SUITES)}",
    )
    parser.add_argument(
        "--data", metavar="FOLDER", help="real networks (default: LPGRAPH_DATA, ../shared/data)"
    )
    parser.add_argument("--list", action="store_true", help="name the cases and run none")
    parser.add_argument(
        "--keep-server", action="store_true", help="leave Neo4j running, and warm, at the end"
    )
    options = parser.parse_args()
    if options.data:
        os.environ["LPGRAPH_DATA"] = options.data
    chosen = {}
    for name in options.names:
        chosen |= dict(cases(*name.split(":", 2))) or parser.error(f"no case matches {name!r}; see --list")
    if options.list:
        print(*chosen, sep="\n")
        return
    for package in (lpgraph, benchmarks):  # as an install does, so that no timed process has to
        compileall.compile_dir(package.__path__[0], quiet=1)
    print("| Case | lpgraph | Peer | Its time | Ratio | Target | Note |\n|---|--:|---|--:|--:|---|---|")
    try:
        for name, measure in chosen.items():
            rows = measure()
            for row in [rows] if isinstance(rows, Row) else rows:
                print(markdown(name, row), flush=True)
    finally:
        server.close(keep_running=options.keep_server)


def cases(suite_pattern, case_pattern="*", input_pattern="*"):
    for suite in (name for name in SUITES if fnmatchcase(name, suite_pattern)):
        for name, function in vars(importlib.import_module(f"benchmarks.suites.{suite}")).items():
            if not (callable(function) and hasattr(function, "inputs") and fnmatchcase(name, case_pattern)):
                continue
            if not function.inputs and input_pattern == "*":
                yield f"{suite}:{name}", function
            for value in function.inputs:
                if fnmatchcase(str(value), input_pattern):
                    yield f"{suite}:{name}:{value}", partial(function, value)


def markdown(name, row):
    ratio = target = ""
    if row.at_most is not None:
        ratio = f"{row.ours / row.theirs:.2f} times as long"
        target = f"at most {row.at_most:g}: {verdict(row.ours <= row.at_most * row.theirs)}"
    elif row.theirs is not None:
        ratio = f"{row.theirs / row.ours:.2f}x"
        if row.faster is not None:
            target = f"{row.faster:g}x: {verdict(row.theirs >= row.faster * row.ours)}"
    cells = [name, duration(row.ours), row.peer, duration(row.theirs), ratio, target, row.note]
    return "| " + " | ".join(cells) + " |"


def verdict(met):
    return "met" if met else "MISSED"


def duration(seconds):
    if seconds is None:
        return ""
    return (
        f"{seconds * 1000:.3g} ms"
        if seconds < 0.9995
        else f"{seconds:.1f} s"
        if seconds > 10
        else f"{seconds:.2f} s"
    )


if __name__ == "__main__":
    main()
