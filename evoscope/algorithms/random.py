"""All of a run's randomness."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from evoscope.algorithms import draws
from evoscope.compiled.vectors import WIDTH
from evoscope.fitness.fitness import CPU


class Random:
    """Numbers that depend only on the seed, the iteration and the order of the calls.

    So there is no generator to save: a run that goes on from iteration 20 draws what it would have.
    """

    def __init__(
        self, seed: int, iteration: int = 0, device: torch.device = CPU, *, stream: int = 0
    ) -> None:
        self.device = device
        self._key = draws.derive(draws.derive(draws.derive(seed, 0), stream), iteration)
        self._calls = 0

    def uniform(self, *shape: int) -> Tensor:
        """Floats from 0 to just under 1."""
        if self.device.type != "cpu":
            return self._on_device(torch.rand, shape)
        numbers = np.empty(shape, np.float32)
        draws.fill_uniform(self._next_key(), numbers.ravel())
        return torch.from_numpy(numbers)

    def like(self, tensor: Tensor) -> Tensor:
        return self.uniform(*tensor.shape)

    def normal(self, *shape: int) -> Tensor:
        if self.device.type != "cpu":
            return self._on_device(torch.randn, shape)
        size = math.prod(shape)
        numbers = self.uniform(size + -size % (2 * WIDTH)).numpy()
        draws.make_normal(numbers)
        return torch.from_numpy(numbers[:size].reshape(shape))

    def mask(self, chance: float | Tensor, *shape: int) -> Tensor:
        """Floats that are 1 with some chance and else 0, to choose between tensors with `lerp`."""
        return self.uniform(*shape).lt_(chance)

    def integers(self, below: int, *shape: int) -> Tensor:
        numbers = np.empty(shape, np.int64)
        draws.fill_integers(self._next_key(), below, numbers.ravel())
        return torch.from_numpy(numbers).to(self.device)

    def others(self, count: int, members: int) -> Tensor:
        """(count, members): for each member, different members that are not itself."""
        if count >= members:
            raise ValueError(f"A population of {members} has no {count} other members.")
        numbers = np.empty((count, members), np.int64)
        draws.fill_others(self._next_key(), numbers)
        return torch.from_numpy(numbers).to(self.device)

    def chosen(self, chance: float, size: int) -> Tensor:
        """Places below `size`, each with some chance. The time goes by how many come up."""
        expected = chance * size
        places = np.empty(min(size, int(expected + 10 * math.sqrt(expected)) + 50), np.int64)
        count = draws.fill_chosen(self._next_key(), size, float(chance), places) if chance else 0
        return torch.from_numpy(places[:count]).to(self.device)

    def _on_device(self, draw: Callable[..., Tensor], shape: tuple[int, ...]) -> Tensor:
        generator = torch.Generator(self.device).manual_seed(self._next_key())
        return draw(shape, generator=generator, device=self.device, dtype=torch.float32)

    def _next_key(self) -> int:
        self._calls += 1
        return draws.derive(self._key, self._calls)
