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
    out, *given = (each.detach().numpy() for each in tensors)
    match name, *arguments, *options.items():
        case "copy_", _, Tensor() as source if source.dtype == result.dtype:
            moved, step = out, partial(out.__setitem__, ..., given[1])
        case "clone", _:
            moved, step = out, partial(out.__setitem__, ..., given[0])
        case "take", _, _:
            moved, step = out, partial(given[0].take, given[1], None, out)
        case "index_select", _, 0, Tensor(ndim=1):
            moved, step = out, partial(given[0].take, given[1], 0, out)
        case "index_copy_", _, 0, Tensor(ndim=1), _:
            moved, step = given[2], partial(out.__setitem__, given[1], given[2])
        case "argmin", _, int(axis), ("keepdim", True):
            moved, step = given[0], partial(given[0].argmin, axis, out.squeeze(axis))
        case _:
            return None
    return step if moved.size <= _MOST_NUMBERS else None
