"""What the reproductions share: the command line, and Markdown tables."""

import argparse
import os


def options(description, *more):
    """`--data` as in the harness, and `more` options, each a flag with argparse's settings for it."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data", metavar="FOLDER", help="real networks (default: LPGRAPH_DATA, ../shared/data)"
    )
    for flag, settings in more:
        parser.add_argument(flag, **settings)
    given = parser.parse_args()
    if given.data:
        os.environ["LPGRAPH_DATA"] = given.data
    return given


def show(title, table):
    """Print a DataFrame of text or whole numbers, with its index."""
    rows = [[table.index.name or "", *table.columns], ["---", *["--:"] * table.shape[1]], *table.itertuples()]
    print(f"### {title}\n", *("| " + " | ".join(map(str, row)) + " |" for row in rows), "", sep="\n")
