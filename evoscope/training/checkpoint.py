"""An evolution's whole state as bytes, so that a later run can go on from it.

The format is NumPy's .npz, with no pickle in it: an array for each tensor and number, by its path.
"""

import dataclasses
import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from evoscope.errors import ModelError
from evoscope.training.evolution import Evolution
from evoscope.training.problem import Problem

FORMAT_VERSION = 1


def save_checkpoint(evolution: Evolution, problem: Problem) -> bytes:
    about = {
        "version": FORMAT_VERSION,
        "rows": _fingerprint(problem),
        "iteration": evolution.iteration,
        "evaluations": evolution.evaluations,
    }
    arrays: dict[str, Any] = {"about": np.array(json.dumps(about))}
    for path, holder, name in _leaves(evolution):
        value = getattr(holder, name)
        arrays[path] = value.cpu().numpy() if isinstance(value, torch.Tensor) else np.array(value)
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def restore_checkpoint(checkpoint: bytes, evolution: Evolution, problem: Problem) -> None:
    """Put a new evolution, made with the same settings, in the saved one's state."""
    evolution.step()  # gives the state its structure, which is then filled
    try:
        arrays = np.load(io.BytesIO(checkpoint))
        about = json.loads(str(arrays["about"]))
        if about["version"] > FORMAT_VERSION:
            raise ModelError(
                "The checkpoint comes from a newer Evoscope. Upgrade to go on from it."
            )
        if about["rows"] != _fingerprint(problem):
            raise ModelError(
                "The run had other rows or columns. Give the same table, read in the same way."
            )
        for path, holder, name in _leaves(evolution):
            is_tensor = isinstance(getattr(holder, name), torch.Tensor)
            value = (
                torch.tensor(arrays[path], device=problem.device)
                if is_tensor
                else arrays[path].item()
            )
            object.__setattr__(holder, name, value)  # which frozen dataclasses allow too
    except ModelError:
        raise
    except (KeyError, IndexError, ValueError, OSError, EOFError, zipfile.BadZipFile):
        raise ModelError("The checkpoint is damaged, or belongs to another run.") from None
    evolution.earlier = about["iteration"], about["evaluations"]
    evolution.optimizer.iteration, evolution.evaluations = evolution.earlier


def _leaves(evolution: Evolution) -> Iterator[tuple[str, Any, str]]:
    """The path of each tensor and number in the state, the object that holds it, and its name."""
    holders: list[tuple[str, Any]] = [
        ("state", evolution.optimizer.state),
        ("champion", evolution.champion),
    ]
    for path, holder in holders:
        for field in dataclasses.fields(holder):
            if dataclasses.is_dataclass(value := getattr(holder, field.name)):
                holders.append((f"{path}.{field.name}", value))
            else:
                yield f"{path}.{field.name}", holder, field.name


def _fingerprint(problem: Problem) -> str:
    digest = hashlib.sha256(problem.labels.astype(np.int64).data)
    digest.update(problem.inputs[:: len(problem.inputs) // 10_000 + 1].tobytes())
    return digest.hexdigest()
