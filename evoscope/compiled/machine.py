"""What threads need and Numba lacks: atomic steps, yielding, and calls by address."""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from evoscope.compiled.cache import routine

#: The addresses of a function and of its arguments. They hold until the kernel that has it returns.
Job = tuple[int, int]

_WORD = ir.IntType(64)
#: It takes the address of the arguments, a task's number and a thread's.
_DOOR = ir.FunctionType(ir.VoidType(), [_WORD] * 3)

if sys.platform == "win32":
    _yield_in_c = ctypes.windll.kernel32.SwitchToThread
else:
    _yield_in_c = ctypes.CDLL(None).sched_yield
binding.add_symbol("evoscope_yield", ctypes.cast(_yield_in_c, ctypes.c_void_p).value)


def in_tasks(work: Callable[..., None]) -> Callable[[tuple[Any, ...]], Job]:
    """For kernels: from `arguments` to a job whose tasks are `work(task, thread, *arguments)`.

    Nobody would hear of a task's exception, so the kernel must check the arguments first.
    """
    compiled: Any = routine(work)

    def job(_: Any, arguments: Any) -> Any:
        kinds = (types.int64, types.int64, *arguments)
        compiled.compile(kinds)
        callee = compiled.overloads[kinds]

        def generate(context: Any, code: Any, signature: Any, values: Any) -> Any:
            stored = cgutils.alloca_once_value(code, values[0])
            door = ir.Function(code.module, _DOOR, code.module.get_unique_name("door"))
            door.linkage, inside = "internal", ir.IRBuilder(door.append_basic_block())
            address, *numbers = door.args
            given = cgutils.unpack_tuple(inside, inside.load(inside.inttoptr(address, stored.type)))
            context.add_linking_libs([callee.library])
            context.call_internal_no_propagate(
                inside, callee.fndesc, callee.signature, [*numbers, *given]
            )
            inside.ret_void()
            return cgutils.pack_array(code, [code.ptrtoint(each, _WORD) for each in (door, stored)])

        return types.UniTuple(types.int64, 2)(arguments), generate

    function: Callable[[tuple[Any, ...]], Job] = intrinsic(job)
    return function


@intrinsic  # type: ignore[untyped-decorator]
def do_task(_: Any, function: Any, arguments: Any, task: Any, thread: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, values: Any) -> None:
        code.call(code.inttoptr(values[0], _DOOR.as_pointer()), values[1:])

    return types.void(*[types.int64] * 4), generate


def _on_word(emit: Callable[..., Any], array: Any, numbers: int) -> Any:
    """An intrinsic that takes an array of int64, a place in it, and some numbers."""

    def generate(context: Any, code: Any, signature: Any, values: Any) -> Any:
        words = context.make_array(array)(context, code, values[0]).data
        return emit(code, code.gep(words, [values[1]]), *values[2:])

    return types.int64(array, *[types.int64] * (1 + numbers)), generate


@intrinsic  # type: ignore[untyped-decorator]
def read(_: Any, array: Any, place: Any) -> Any:
    return _on_word(lambda code, at: code.load_atomic(at, "seq_cst", 8, typ=_WORD), array, 0)


@intrinsic  # type: ignore[untyped-decorator]
def add(_: Any, array: Any, place: Any, amount: Any) -> Any:
    """Give a number and add to it, as one step."""
    return _on_word(lambda code, at, n: code.atomic_rmw("add", at, n, "seq_cst"), array, 1)


@intrinsic  # type: ignore[untyped-decorator]
def swap(_: Any, array: Any, place: Any, old: Any, new: Any) -> Any:
    """Give a number and, if it is `old`, make it `new`, as one step."""

    def emit(code: Any, at: Any, old: Any, new: Any) -> Any:
        return code.extract_value(code.cmpxchg(at, old, new, "seq_cst"), 0)

    return _on_word(emit, array, 2)


@intrinsic  # type: ignore[untyped-decorator]
def yield_core(_: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), [])
        return code.call(cgutils.get_or_insert_function(code.module, kind, "evoscope_yield"), [])

    return types.int32(), generate
