"""A vector of float32 for Numba, which lives in SIMD registers and has ordinary arithmetic.

With it a kernel reads like scalar code, and its speed does not hang on LLVM's vectoriser. A plain
number in an expression stands for a vector that is full of it. A comparison gives 1 or 0. An
expression is as long as its shortest vector, so `cut` spares the work on lanes that hold nothing.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from evoscope.arrays import Floats

#: Vectors exist only in compiled code, where Python's types do not reach.
Vector: TypeAlias = Any
#: The registers of a vector that are in use. A tuple's length is part of its type, so a function
#: is compiled once for each part that it is given.
Part: TypeAlias = tuple[int, ...]

# The shape follows from what Numba compiles for, which is also what it keys its cache on.
_, _, _features = cpu_target.target_context.codegen().magic_tuple()
_FEATURES = set(_features.split(","))
#: The floats in one register.
LANES = 16 if "+avx512f" in _FEATURES else 8 if "+avx" in _FEATURES else 4
#: The registers in a vector: four vectors of sums, and their operands, must fit the processor's.
_REGISTERS = 4 if _FEATURES & {"+avx512f", "+neon"} else 3
#: The floats in a vector.
WIDTH = LANES * _REGISTERS
#: With fewer than two registers, the processor would only wait for each sum.
WHOLE, SHORT = tuple(range(_REGISTERS)), (0, 1)
SHORT_WIDTH = LANES * len(SHORT)

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, registers: int) -> None:
        super().__init__(f"Vector{registers}")
        self.registers = registers


_vector = _VectorType(_REGISTERS)
register_model(_VectorType)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, ir.ArrayType(_FLOATS, kind.registers)
    )
)


def _shortest(*kinds: Any, default: Any = _vector) -> Any:
    vectors = [kind for kind in kinds if isinstance(kind, _VectorType)]
    return min(vectors, key=lambda kind: kind.registers, default=default)


def aligned_zeros(*shape: int) -> Floats:
    """An array that starts on a cache line, so that no register straddles two."""
    size = int(np.prod(shape))
    raw = np.zeros(size + 16, np.float32)
    start = -raw.ctypes.data % 64 // 4
    return raw[start : start + size].reshape(shape)


def _registers(context: Any, builder: Any, kind: Any, value: Any) -> list[Any]:
    if isinstance(kind, _VectorType):
        return [builder.extract_value(value, i) for i in range(kind.registers)]
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), number, ir.IntType(32)(0))
    return [builder.shuffle_vector(first, first, _INTEGERS([0] * LANES))] * _REGISTERS


def _lane_by_lane(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Turn a function that emits code for one register into Numba's generator for a vector."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [
            _registers(context, builder, *each) for each in zip(signature.args, values, strict=True)
        ]
        return cgutils.pack_array(
            builder, [emit(builder, *each) for each in zip(*operands, strict=False)]
        )

    return generate


def _define(operation: Callable[..., Any], emit: Callable[..., Any]) -> None:
    type_callable(operation)(lambda _: lambda a, b: _shortest(a, b, default=None))
    for kinds in [
        (_VectorType, _VectorType),
        (_VectorType, types.Number),
        (types.Number, _VectorType),
    ]:
        lower_builtin(operation, *kinds)(_lane_by_lane(emit))


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda code, a, b: code.uitofp(code.fcmp_ordered(sign, a, b), _FLOATS)


def _llvm(code: Any, name: str, *operands: Any) -> Any:
    kind = ir.FunctionType(_FLOATS, [_FLOATS] * len(operands))
    return code.call(
        cgutils.get_or_insert_function(code.module, kind, f"llvm.{name}.v{LANES}f32"), operands
    )


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.gt, _comparison(">"))
_define(operator.eq, _comparison("=="))


def _function(emit: Callable[..., Any]) -> Callable[..., Vector]:
    """A function of one, two or three vectors, from its code for one register."""
    generate = _lane_by_lane(emit)
    forms = {
        2: lambda _, a: (_shortest(a)(a), generate),
        3: lambda _, a, b: (_shortest(a, b)(a, b), generate),
        4: lambda _, a, b, c: (_shortest(a, b, c)(a, b, c), generate),
    }
    function: Callable[..., Vector] = intrinsic(forms[emit.__code__.co_argcount])
    return function


@_function
def full(code: Any, number: Any) -> Any:
    return number


@_function
def fma(code: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c."""
    return _llvm(code, "fmuladd", a, b, c)


@_function
def sqrt(code: Any, x: Any) -> Any:
    return _llvm(code, "sqrt", x)


@_function
def where(code: Any, condition: Any, a: Any, b: Any) -> Any:
    return code.select(code.fcmp_ordered("!=", condition, _FLOATS(None)), a, b)


@_function
def at_least(code: Any, x: Any, low: Any) -> Any:
    """The larger of the two. A NaN in x stays."""
    return code.select(code.fcmp_ordered(">", low, x), low, x)


@_function
def at_most(code: Any, x: Any, high: Any) -> Any:
    return code.select(code.fcmp_ordered("<", high, x), high, x)


@_function
def as_exponent(code: Any, x: Any) -> Any:
    """The float that has the lowest nine bits of x as its highest, and no others."""
    return code.bitcast(code.shl(code.bitcast(x, _INTEGERS), _INTEGERS([23] * LANES)), _FLOATS)


@_function
def bits_of(code: Any, x: Any) -> Any:
    """The bits of x, as a whole number."""
    return code.sitofp(code.bitcast(x, _INTEGERS), _FLOATS)


@intrinsic  # type: ignore[untyped-decorator]
def cut(_: Any, vector: Any, part: Any) -> Any:
    """A `Part` of a vector, or of one that is full of a number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        registers = _registers(context, builder, vector, values[0])
        return cgutils.pack_array(builder, registers[: len(part)])

    return _VectorType(len(part))(vector, part), generate


def _addresses(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    floats = context.make_array(signature.args[0])(context, builder, values[0]).data
    first = builder.bitcast(builder.gep(floats, [values[1]]), _FLOATS.as_pointer())
    return [
        builder.gep(first, [ir.IntType(32)(i)], source_etype=_FLOATS) for i in range(_REGISTERS)
    ]


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, start: Any) -> Any:
    """The vector that starts at a place in a contiguous float32 array. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        addresses = _addresses(context, builder, signature, values)
        return cgutils.pack_array(
            builder, [builder.load(at, align=4, typ=_FLOATS) for at in addresses]
        )

    return _vector(array, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def number(_: Any, array: Any, place: Any) -> Any:
    """One float of such an array. Indexing would spend time on asking if the place is negative."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        floats = context.make_array(array)(context, builder, values[0]).data
        return builder.load(builder.gep(floats, [values[1]]))

    return types.float32(array, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        addresses = _addresses(context, builder, signature, values)
        for i in range(vector.registers):
            builder.store(builder.extract_value(values[2], i), addresses[i], align=4)

    return types.void(array, types.intp, vector), generate


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, vector: Any) -> Any:
    """The sum of a vector's floats, always in the same order."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, *others = _registers(context, builder, vector, values[0])
        for register in others:
            sums = builder.fadd(sums, register)
        for step in (step for step in (8, 4, 2, 1) if step < LANES):
            partners = _INTEGERS([lane ^ step for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(vector), generate
