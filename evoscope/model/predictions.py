"""One answer for each row: a prediction, or the reason why there is none."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evoscope.arrays import Doubles, Integers
from evoscope.errors import TableError
from evoscope.tables.cells import Cells, as_text
from evoscope.tables.numbers import plain_number

_ROWS_A_PIECE = 10_000


@dataclass(frozen=True)
class Predictions:
    classes: list[str]
    #: Each row's class, or -1 where it has an error.
    chosen: Integers
    #: NaN where a row has an error.
    probabilities: Doubles
    row_numbers: Integers
    #: Why a row has no prediction, by its place from 0.
    errors: dict[int, str]
    kept: dict[str, Cells]
    #: What reading the file skipped or guessed.
    notes: list[str]

    @property
    def labels(self) -> NDArray[np.object_]:
        """Each row's class by name, or None."""
        return np.asarray(np.array([*self.classes, None], object)[self.chosen])

    @property
    def first_error(self) -> str | None:
        if not self.errors:
            return None
        place = min(self.errors)
        return f"Row {self.row_numbers[place]:,}: {self.errors[place]}"

    def checked(self) -> Self:
        if self.first_error:
            raise TableError(self.first_error)
        return self

    def csv(self) -> Iterator[str]:
        """CSV in pieces: `prediction`, a column a class, the kept columns, and any `error`."""
        names = ["prediction"]
        for name in [*self.classes, *self.kept, *["error"] * bool(self.errors)]:
            while name in names:
                name += "_"
            names.append(name)
        yield _lines([list(map(_inert, names))])
        labels = np.array([*map(_inert, self.classes), ""], object)
        for start in range(0, len(self.chosen), _ROWS_A_PIECE):
            piece = slice(start, start + _ROWS_A_PIECE)
            numbers = self.probabilities[piece].astype(object)
            numbers[self.chosen[piece] < 0] = ""
            columns = [labels[self.chosen[piece]], *numbers.T]
            columns += [
                list(map(_inert, as_text(cells[piece]).to_pylist())) for cells in self.kept.values()
            ]
            if self.errors:
                columns.append(
                    [_inert(self.errors.get(start + i, "")) for i in range(len(numbers))]
                )
            yield _lines(list(zip(*columns, strict=True)))


def _inert(text: str) -> str:
    """A spreadsheet would run "=SUM(1)" as a formula. A leading apostrophe keeps it text."""
    is_formula = len(text) > 1 and text[0] in "=+-@\t\r" and plain_number(text) is None
    return f"'{text}" if is_formula else text


def _lines(rows: list[list[str]] | list[tuple[object, ...]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
