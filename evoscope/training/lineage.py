"""Members' ancestors, across the iterations that get no frame."""

import torch
from torch import Tensor


class Lineage:
    """Each member's forerunner at the last frame, or -1 if it has come since."""

    def __init__(self, parents: Tensor) -> None:
        # Two rows take turns. A newcomer's parent, -1, picks the -1 at the end of one.
        rows = torch.constant_pad_nd(parents, (0, 1), -1).repeat(2, 1).unbind()
        self._now, self._next = ((row, row[:-1]) for row in rows)

    @property
    def ancestors(self) -> Tensor:
        return self._now[1]

    def follow(self, parents: Tensor) -> None:
        torch.take(self._now[0], parents, out=self._next[1])
        self._now, self._next = self._next, self._now
