"""Turn piped rows of the `verbs` and `interfaces` suites into tables with a line for each method."""

import re
import sys
from collections import defaultdict

COLUMN = re.compile(r"\w*(, (plain|filtered))?")


def cell(seconds, ratio, target, note):
    if not seconds:
        return "refused" if "refused" in note else "not run"
    ratio = ratio and f"{float(ratio[:-1]):.{1 if float(ratio[:-1]) < 10 else 0}f}x"
    shown = f"{seconds}{'†' * ('prepared' in note)}, {ratio}".removesuffix(", ")
    return f"**{shown}**" if "MISSED" in target else shown


def main():
    tables = defaultdict(lambda: defaultdict(dict))
    for line in sys.stdin:
        if line.startswith(("| verbs:", "| interfaces:")):
            name, seconds, _, _, ratio, target, note = (part.strip() for part in line.split("|")[1:-1])
            _, case, method = name.split(":", 2)
            column = "one" if note.startswith(("not run", "refused")) else COLUMN.match(note)[0]
            tables[case.replace("shell_", "job_")][method][column] = cell(seconds, ratio, target, note)
    for case, methods in tables.items():
        columns = list(dict.fromkeys(column for cells in methods.values() for column in cells))
        print(f"\n| {case} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
        for method, cells in sorted(methods.items()):
            print(f"| `{method}` | {' | '.join(cells.get(column, '') for column in columns)} |")


if __name__ == "__main__":
    main()
