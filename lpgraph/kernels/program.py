"""The kernel that applies a formula, given as postfix steps, to many rows at once.

Formulas are data, so a user's own compiles nothing. Each step is one tight loop over a chunk of rows.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Floats
from lpgraph.kernels import inlined, kernel

NUMBER, COLUMN, NODE, ARC = range(4)
LN, LOG2, LOG1P, EXP, SQRT, ABS, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MIN, MAX, EQUAL = range(4, 18)
OPERATIONS = {
    **{"ln": LN, "log2": LOG2, "log1p": LOG1P, "exp": EXP, "sqrt": SQRT, "abs": ABS, "+": ADD, "-": SUBTRACT},
    **{"*": MULTIPLY, "/": DIVIDE, "**": POWER, "min": MIN, "max": MAX, "equal": EQUAL},
}
CHUNK = 512


class Program(NamedTuple):
    steps: Array
    """A row per step: its operation and, if that loads values, the table's row and the place."""
    numbers: Floats
    nodes: Floats
    """A row per quantity of nodes."""
    arcs: Floats
    """The one quantity of arcs: their weights."""


@kernel
def new_stack(program: Program) -> Floats:
    return np.empty((len(program.steps), CHUNK))


@kernel
def apply(
    program: Program, places: tuple[Array, ...], columns: Floats, count: int, stack: Floats, out: Floats
) -> None:
    """Write the value of the first `count` rows to `out`.

    `places` says where each row's nodes and arcs are; one of length 1 serves every row. `columns` holds
    values that are already one per row.
    """
    for start in range(0, count, CHUNK):
        size = min(CHUNK, count - start)
        top = -1
        for step in range(len(program.steps)):
            operation, row, whose = program.steps[step, 0], program.steps[step, 1], program.steps[step, 2]
            if operation == NUMBER:
                top += 1
                stack[top, :size] = program.numbers[row]
            elif operation == COLUMN:
                top += 1
                _copy(columns[row, start:], size, stack[top])
            elif operation <= ARC:
                top += 1
                table = program.nodes[row] if operation == NODE else program.arcs
                at = places[whose]
                if len(at) == 1:
                    stack[top, :size] = table[at[0]]
                else:
                    _gather(table, at[start:], size, stack[top])
            elif operation < ADD:
                _unary(operation, stack[top], size)
            else:
                top -= 1
                _binary(operation, stack[top], stack[top + 1], size)
        _copy(stack[0], size, out[start:])


@kernel
def zero_unless_finite(values: Floats, size: int) -> None:
    for i in range(size):
        values[i] = values[i] if abs(values[i]) < 1e300 else 0.0  # larger scores could not be compared


@inlined
def _copy(values: Floats, size: int, out: Floats) -> None:
    for i in range(size):
        out[i] = values[i]


@inlined
def _gather(table: Floats, at: Array, size: int, out: Floats) -> None:
    for i in range(size):
        out[i] = table[at[i]]


@inlined
def _unary(operation: int, a: Floats, size: int) -> None:
    for i in range(size):
        if operation == LN:
            a[i] = np.log(a[i]) if a[i] > 0 else 0.0
        elif operation == LOG2:
            a[i] = np.log2(a[i]) if a[i] > 0 else 0.0
        elif operation == LOG1P:
            a[i] = np.log1p(a[i]) if a[i] > -1 else 0.0
        elif operation == EXP:
            a[i] = np.exp(a[i])
        elif operation == SQRT:
            a[i] = np.sqrt(a[i]) if a[i] > 0 else 0.0
        else:
            a[i] = abs(a[i])


@inlined
def _binary(operation: int, a: Floats, b: Floats, size: int) -> None:
    # A loop for each of the common operations, so that it is vectorised.
    if operation == ADD:
        for i in range(size):
            a[i] += b[i]
    elif operation == SUBTRACT:
        for i in range(size):
            a[i] -= b[i]
    elif operation == MULTIPLY:
        for i in range(size):
            a[i] *= b[i]
    elif operation == DIVIDE:
        for i in range(size):
            quotient = a[i] / b[i]
            a[i] = quotient if b[i] != 0 else 0.0
    elif operation == MIN:
        for i in range(size):
            a[i] = a[i] if a[i] < b[i] else b[i]
    elif operation == MAX:
        for i in range(size):
            a[i] = a[i] if a[i] > b[i] else b[i]
    elif operation == EQUAL:
        for i in range(size):
            a[i] = a[i] == b[i]  # a missing community is NaN, which equals nothing
    else:
        for i in range(size):
            a[i] = 0.0 if a[i] == 0 and b[i] < 0 else a[i] ** b[i]
