"""The rows that a run may learn from, as arrays. No test row is among them."""

from dataclasses import dataclass

import numpy as np
import torch

from evoscope.arrays import Doubles, Floats, Integers
from evoscope.fitness.reference import logits
from evoscope.network import Shape
from evoscope.planning import Prepared, Rows

#: More held-out rows than this would only take longer to tell the same.
MOST_HELD_OUT = 20_000


@dataclass(frozen=True)
class Fold:
    """Rows of the material, by their places."""

    train: Integers
    held_out: Integers


class Material:
    """The training rows, then the validation rows."""

    def __init__(
        self,
        prepared: Prepared,
        seed: int,
        device: torch.device,
        class_weights: Doubles | None = None,
    ) -> None:
        train, validation = prepared.train, prepared.validation
        self.seed, self.device, self._split_by = seed, device, prepared.data.split_by
        self.class_weights = (
            np.ones(len(prepared.classes)) if class_weights is None else class_weights
        )
        self.labels = np.append(train.labels, validation.labels).astype(np.int64)
        both = Rows(
            train.features, train.values, np.append(train.index, validation.index), self.labels
        )
        self.inputs: Floats = np.ascontiguousarray(both.inputs())
        self.train, self.validation = slice(len(train)), slice(len(train), None)

    def folds(self, enough: int = 0) -> list[Fold]:
        """The first holds out the validation rows. More follow until `enough` rows are."""
        everything = np.arange(len(self.labels))
        train, validation = everything[self.train], everything[self.validation]
        shuffled = np.random.default_rng(self.seed).permutation(train)
        by_class = shuffled[np.argsort(self.labels[shuffled], kind="stable")]
        held_out = [validation] * (len(validation) > 0)
        if self._split_by != "class":  # random folds would cut through groups, or see the future
            enough = 0
        for part in range(min(5, len(train))):
            if not held_out or sum(map(len, held_out)) < enough:
                held_out.append(by_class[part::5])
        return [
            Fold(
                np.setdiff1d(everything, rows, assume_unique=True),
                rows[:: len(rows) // MOST_HELD_OUT + 1],
            )
            for rows in held_out
        ]

    def logits(self, shape: Shape, genome: Floats, rows: Integers) -> Floats:
        inputs = torch.from_numpy(self.inputs[rows].T)
        return logits(shape, torch.from_numpy(genome)[None], inputs)[0].T.numpy()

    def brier(self, outputs: Floats, rows: Integers) -> float:
        """A row's mean sum of squared errors in its probabilities, or infinity for NaN."""
        errors, labels = torch.from_numpy(outputs).softmax(1).numpy(), self.labels[rows]
        errors[np.arange(len(labels)), labels] -= 1
        score = np.average(np.square(errors).sum(1), weights=self.class_weights[labels])
        return float(np.nan_to_num(score, nan=np.inf, posinf=np.inf))
