"""Two ways to bring genomes down to a few numbers, on the device that holds them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import torch
from torch import Tensor

from evoscope.compiled.dots import dots

#: A sketch of this width keeps a distance to within about 5%.
SKETCH_WIDTH = 256


@dataclass(frozen=True)
class Projection:
    """The plane of a population's first two principal components."""

    axes: Tensor
    origin: Tensor

    @classmethod
    def of(cls, genomes: Tensor) -> Self:
        mean = genomes.mean(0)
        centered = (genomes - mean).nan_to_num_(0, 0, 0)
        centered /= centered.abs().max().clamp(min=1)  # so that a far-flung swarm's squares fit
        if len(centered) <= centered.shape[1]:  # the smaller Gram matrix is the cheap way in
            axes = _two_largest(centered @ centered.T) @ centered
        else:
            axes = _two_largest(centered.T @ centered)
        axes = torch.nn.functional.normalize(axes)
        return cls(axes, axes @ mean[:, None])

    def __call__(self, genomes: Tensor) -> Tensor:
        """(2, members)."""
        if genomes.is_cpu:  # where PyTorch has one thread
            products = torch.from_numpy(dots(self.axes.numpy(), genomes.numpy()))
        else:
            products = self.axes @ genomes.T
        return products.sub_(self.origin)


def sketch(genomes: Tensor) -> Tensor:
    """Short genomes as they are. Long ones are summed with random signs, which keeps distances."""
    members, genes = genomes.shape
    if genes <= SKETCH_WIDTH:
        return genomes.clone()
    # A block at a time, since a signed copy of a large population costs more than the sums do.
    sums = genomes.new_zeros(members, SKETCH_WIDTH)
    blocks = genomes.split(SKETCH_WIDTH, 1), _signs(genes, genomes.device).split(SKETCH_WIDTH)
    for block, signs in zip(*blocks, strict=True):
        sums[:, : len(signs)].addcmul_(block, signs)
    return sums


def _two_largest(gram: Tensor) -> Tensor:
    vectors: Tensor = torch.linalg.eigh(gram.double()).eigenvectors
    return vectors[:, [-1, -2]].T.float()


@lru_cache(maxsize=1)
def _signs(genes: int, device: torch.device) -> Tensor:
    signs = np.random.default_rng(0).choice([-1, 1], genes)
    return torch.tensor(signs, dtype=torch.float32, device=device)
