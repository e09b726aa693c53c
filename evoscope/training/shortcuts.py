"""NumPy's forms of the tensor operations that only move or compare numbers.

They have the same result, and on small tensors take a fraction of PyTorch's time.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from evoscope.compiled.launches import Step

#: On more numbers than this, PyTorch's loops make up for its slower start.
_MOST_NUMBERS = 5_000
_TYPES = (torch.float32, torch.float64, torch.int64)


def shortcut(name: str, arguments: Any, options: dict[str, Any], result: Any) -> Step | None:
    """A quicker way, if there is one, to do an operation again and leave its `result` there."""
    tensors = [each for each in (result, *arguments) if isinstance(each, Tensor)]
    if not isinstance(result, Tensor) or any(each.dtype not in _TYPES for each in tensors):
        return None
    call: list[Any] = [name, *arguments, *options.items()]
    match call:
        case "copy_", _, Tensor() as source if source.dtype == result.dtype:
            moved, step = result, partial(_array(result).__setitem__, ..., _array(source))
        case "clone", source:
            moved, step = result, partial(_array(result).__setitem__, ..., _array(source))
        case "take", source, places:
            moved, step = result, partial(_array(source).take, _array(places), None, _array(result))
        case "index_select", source, 0, Tensor(ndim=1) as rows:
            moved, step = result, partial(_array(source).take, _array(rows), 0, _array(result))
        case "index_copy_", _, 0, Tensor(ndim=1) as rows, source:
            moved, step = source, partial(_array(result).__setitem__, _array(rows), _array(source))
        case "argmin", source, int(axis), ("keepdim", True):
            out = _array(result).squeeze(axis)
            moved, step = source, partial(_array(source).argmin, axis, out)
        case _:
            return None
    return step if moved.numel() <= _MOST_NUMBERS else None


def _array(tensor: Tensor) -> Any:
    """The same memory, which from now on cannot be resized."""
    return tensor.detach().numpy()
