"""Members' ancestors, across the iterations that get no frame."""

from typing import NamedTuple

import torch
from torch import Tensor


class _Row(NamedTuple):
    #: It ends in -1, which is what a newcomer's parent, -1, picks.
    padded: Tensor
    #: A view of it without that end.
    members: Tensor


class Lineage:
    """Each member's forerunner at the last frame, or -1 if it has come since."""

    def __init__(self, parents: Tensor) -> None:
        # Two rows take turns, so that an iteration allocates nothing.
        rows = torch.constant_pad_nd(parents, (0, 1), -1).repeat(2, 1).unbind()
        self._now, self._next = (_Row(row, row[:-1]) for row in rows)

    @property
    def ancestors(self) -> Tensor:
        return self._now.members

    def follow(self, parents: Tensor) -> None:
        torch.take(self._now.padded, parents, out=self._next.members)
        self._now, self._next = self._next, self._now
