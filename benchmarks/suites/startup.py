"""How soon the command answers."""

import subprocess
import sys
from functools import partial

from benchmarks.harness import COMMAND, Row, best_of, case


@case()
def help_page():
    run = partial(subprocess.run, check=True, capture_output=True)
    ours = best_of(lambda: run([COMMAND, "--help"]), repeats=20)
    theirs = best_of(lambda: run([sys.executable, "-c", "import typer"]), repeats=20)
    assert b"predict" in ours.value.stdout
    return Row(ours.seconds, "import typer", theirs.seconds, at_most=2)
