"""An iteration on the CPU as a flat list of calls, without the Python that leads to them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from evoscope.compiled.launches import Step, noting
from evoscope.training.leaves import leaves, memory, write_back
from evoscope.training.shortcuts import shortcut

#: Operations that can write into a given tensor, as the function of the same name in `torch`.
_WITH_OUT = {"add", "sub", "mul", "div", "sqrt", "square"}
_WITH_OUT |= {"argmin", "topk", "sort", "searchsorted", "index_select", "gather", "take"}
#: These bring a tensor's value into Python, where a tape would keep the first for ever.
_READS = {"item", "tolist", "nonzero", "is_nonzero", "equal", "allclose", "__array__"}
_READS |= {"__bool__", "__int__", "__index__", "__float__", "__contains__"}
#: So do these, if a tensor says where the view begins or ends.
_VIEWS = {"__getitem__", "select", "narrow"}
#: Where these give the tensor itself, they have done nothing.
_CONVERSIONS = {"contiguous", "long", "float", "double", "to"}


class Tape:
    """Does `work` and then `look`, and notes their kernels and tensor operations.

    Each call does those again, and gives what `look` did.
    """

    def __init__(self, work: Step, look: Callable[[], Tensor], state: Any) -> None:
        self._steps: list[Step] = []
        before = [leaf.get() for leaf in leaves(state, "")]
        with noting(self._steps), _Noting(self._steps) as operations:
            work()
            write_back(state, before, operations.has_used)
            self.result = look()

    def __call__(self) -> Tensor:
        for step in self._steps:
            step()
        return self.result


class _Noting(TorchFunctionMode):
    def __init__(self, steps: list[Step]) -> None:
        self._steps, self._used = steps, set[int]()

    def has_used(self, tensor: Tensor) -> bool:
        return memory(tensor) in self._used

    def __torch_function__(
        self, function: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        name, options = function.__name__, options or {}
        call = partial(function, *arguments, **options)
        result = call()
        given, made = list(_tensors([arguments, list(options.values())])), list(_tensors(result))
        is_view = bool(made) and memory(made[0]) in map(memory, given)
        if name in _READS or (name in _VIEWS and is_view and len(given) > 1):
            raise TypeError(f"A replayable algorithm cannot read a tensor's value, as {name} does.")
        if name not in ("untyped_storage", "__get__"):
            self._used.update(map(memory, given))
        if step := shortcut(name, arguments, options, result):
            self._steps.append(step)
        elif result is None or any(new is old for new in made for old in given):  # done in place
            if name not in _CONVERSIONS:
                self._steps.append(call)
        elif made and not is_view and "empty" not in name:
            if name in _WITH_OUT:
                out = result if isinstance(result, Tensor) else tuple(made)
                self._steps.append(partial(getattr(torch, name), *arguments, **options, out=out))
            else:
                self._steps.append(partial(_copy, call, made))
        return result


def _copy(call: Step, targets: list[Tensor]) -> None:
    result = call()
    if isinstance(result, Tensor):
        targets[0].copy_(result)
    else:
        for target, source in zip(targets, result, strict=True):
            target.copy_(source)


def _tensors(value: Any) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, slice):
        yield from _tensors([value.start, value.stop, value.step])
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _tensors(each)
