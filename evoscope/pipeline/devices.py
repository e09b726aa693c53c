"""The device that a user names."""

import torch

from evoscope.errors import EvoscopeError, counted, quoted


def find_device(name: str) -> torch.device:
    gpus = torch.cuda.device_count() if name != "cpu" else 0
    if name == "auto":
        name = "cuda" if gpus else "cpu"
    if name not in ("cpu", *["cuda"] * bool(gpus), *(f"cuda:{i}" for i in range(gpus))):
        raise EvoscopeError(
            f"There is no device {quoted(name)}: PyTorch sees {counted(gpus, 'GPU')}. "
            "Use cpu, auto, or a GPU such as cuda:0."
        )
    return torch.device(name)
