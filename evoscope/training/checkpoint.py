"""An evolution's whole state as bytes: an array for each tensor and number, by its path."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from evoscope.errors import ModelError
from evoscope.training.archive import packed, unpacked
from evoscope.training.evolution import Evolution
from evoscope.training.frames import Recorder
from evoscope.training.leaves import Leaf, leaves
from evoscope.training.problem import Problem

_RECORDER = "recorder."


def save_checkpoint(
    evolution: Evolution, problem: Problem, recorder: Recorder | None = None, seconds: float = 0
) -> bytes:
    """The recorder and the time matter only to a run that is not over."""
    about = {
        "rows": _fingerprint(problem),
        "design": _design(problem),
        "iteration": evolution.iteration,
        "evaluations": evolution.evaluations,
        "seconds": seconds,
    }
    values = {leaf.path: leaf.get() for leaf in _leaves(evolution)}
    if recorder:
        values |= {_RECORDER + name: array for name, array in recorder.state(evolution).items()}
    return packed(
        about,
        {
            path: value.cpu().numpy() if isinstance(value, torch.Tensor) else value
            for path, value in values.items()
        },
    )


def continue_from(checkpoint: bytes, evolution: Evolution, problem: Problem) -> None:
    """Put a new evolution where another run ended. Its stops count from there."""
    resume_from(checkpoint, evolution, problem)
    evolution.earlier_iterations = evolution.iteration
    evolution.earlier_evaluations = evolution.evaluations


def resume_from(
    checkpoint: bytes, evolution: Evolution, problem: Problem, recorder: Recorder | None = None
) -> float:
    """Put an evolution, made with the same settings, in the saved state. Gives the time spent."""
    if evolution.iteration < 0:
        evolution.step()  # gives the state its structure, which is then filled
    with unpacked(checkpoint) as (about, arrays):
        if about["rows"] != _fingerprint(problem):
            raise ModelError(
                "The run had other rows or columns. Give the same table, read in the same way."
            )
        if about["design"] != _design(problem):
            raise ModelError(
                "The checkpoint is from a run with another network, algorithm or population."
            )
        for leaf in _leaves(evolution):
            array, is_tensor = arrays[leaf.path], isinstance(leaf.get(), torch.Tensor)
            leaf.set(torch.tensor(array, device=problem.device) if is_tensor else array.item())
        evolution.optimizer.iteration = about["iteration"]
        evolution.evaluations = about["evaluations"]
        if recorder:
            recorder.restore(_under(_RECORDER, arrays), problem.device)
        return float(about["seconds"])


def _leaves(evolution: Evolution) -> list[Leaf]:
    return [*leaves(evolution.optimizer.state, "state"), *leaves(evolution.champion, "champion")]


def _under(prefix: str, arrays: Mapping[str, Any]) -> dict[str, Any]:
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


def _design(problem: Problem) -> list[Any]:
    shape, algorithm = problem.plan.shape, problem.settings.algorithm
    return [list(shape.sizes), shape.activation, algorithm.name, algorithm.population]


def _fingerprint(problem: Problem) -> str:
    """Of values as they were read, since another processor may round the scaled ones otherwise."""
    digest, train = hashlib.sha256(problem.labels.astype("<i8").data), problem.plan.train
    sample = train.index[:: len(train) // 10_000 + 1]
    for values in train.values:
        digest.update(np.nan_to_num(values[sample].astype("<f8"), nan=np.inf).data)
    return digest.hexdigest()
