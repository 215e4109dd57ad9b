"""A row of a block as one value in SIMD registers, so that a kernel serves one source or `WIDTH` at once.

A block is an array with an entry per node: one number, or a row of `WIDTH`. Each lane sees the same
operations in the same order either way, so a source's result does not depend on its company. numba would
keep such a row in memory, which is several times slower.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _Lanes()


def _entry_type(block: Any) -> Any:
    return types.float64 if block.ndim == 1 else _LANES


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    block, node = signature.args[:2]
    data = context.make_array(block)(context, builder, arguments[0]).data
    entries = builder.bitcast(data, context.get_value_type(_entry_type(block)).as_pointer())
    return builder.gep(entries, [context.cast(builder, arguments[1], node, types.intp)])


@_intrinsic
def load(typing: Any, block: Any, node: Any) -> Any:
    """`block[node]` of a contiguous block."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments), align=8)

    return _entry_type(block)(block, node), emit


@_intrinsic
def store(typing: Any, block: Any, node: Any, entry: Any) -> Any:
    """`block[node] = entry`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=8)

    return types.none(block, node, _entry_type(block)), emit


@_intrinsic
def repeated(typing: Any, block: Any, number: Any) -> Any:
    """An entry for this block, with the number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if block.ndim == 1:
            return arguments[1]
        first = builder.insert_element(_VECTOR(None), arguments[1], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _entry_type(block)(block, types.float64), emit


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda typing: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(operation, _Lanes, _Lanes)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
