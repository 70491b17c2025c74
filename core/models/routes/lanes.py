"""Destinations are solved side by side, one in each lane of a row. This lets a kernel treat a row as one number.

A loop over the lanes would say the same, but numba unrolls so short a loop and then leaves it without vector
instructions. LLVM fits these vectors to whatever the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from core.estimation.compiled import aligned
from core.formula import Array

LANES = 16
_intrinsic: Callable[[Any], Any] = intrinsic  # callers leave out the first argument, which numba gives
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def empty(rows: int) -> Array:
    return aligned(1, rows, LANES)[0]


def full(rows: int, value: float) -> Array:
    out = empty(rows)
    out[:] = value
    return out


class _Row(numba.types.Type):
    pass


_ROW = _Row("lanes")
register_model(_Row)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, kinds: Any, given: Any) -> Any:
    """Of a row of a C-ordered array."""
    data = context.make_array(kinds[0])(context, builder, given[0]).data
    start = builder.bitcast(data, _VECTOR.as_pointer()) if kinds[0].ndim == 2 else data
    return builder.gep(start, [context.cast(builder, given[1], kinds[1], numba.intp)])


def _widened(builder: Any, value: Any) -> Any:
    """A number stands for itself in every lane."""
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))


@_intrinsic
def get(typing: Any, array: Any, row: Any) -> Any:
    """array[row], of (rows, LANES), or of (rows,) where all lanes share it."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return _widened(builder, builder.load(_address(context, builder, signature.args, given), align=8))

    return (_ROW(array, row), build) if array.is_c_contig else None


@_intrinsic
def put(typing: Any, array: Any, row: Any, value: Any) -> Any:
    """array[row] = value"""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> None:
        builder.store(_widened(builder, given[2]), _address(context, builder, signature.args, given), align=8)

    return (numba.void(array, row, value), build) if array.is_c_contig and array.ndim == 2 else None


@_intrinsic
def across(typing: Any, row: Any) -> Any:
    """The sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType(), _VECTOR])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f64")
        return builder.call(add, [ir.DoubleType()(0), given[0]], fastmath=("reassoc",))

    return numba.float64(row), build


def _binary(instruction: Callable[[Any, Any, Any], Any]) -> Any:
    """A function of two rows, or of a row and a number."""

    @_intrinsic
    def apply(typing: Any, a: Any, b: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            return instruction(builder, *(_widened(builder, each) for each in given))

        return _ROW(*(each if each == _ROW else numba.float64 for each in (a, b))), build

    return apply


def _teach(sign: Callable[[Any, Any], Any], instruction: str) -> None:
    apply = _binary(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=("contract",)))
    overload(sign)(lambda a, b: (lambda a, b: apply(a, b)) if _ROW in (a, b) else None)


larger = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_teach(operator.add, "fadd")
_teach(operator.sub, "fsub")
_teach(operator.mul, "fmul")
_teach(operator.truediv, "fdiv")
