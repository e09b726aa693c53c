"""The Model, whose fields are `model.json`."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, ValidationError, model_validator

from evoscope.arrays import Doubles, Integers
from evoscope.errors import ModelError, quoted
from evoscope.export import Classifier, export_source
from evoscope.features import Values, encode
from evoscope.features.reading import cells_of, read_values
from evoscope.features.sources import open_source
from evoscope.model.predictions import Predictions
from evoscope.network.activations import softmax
from evoscope.settings import ReadingSettings, parse

FORMAT_VERSION = 1
#: Rows go through the network in blocks of about this many numbers, which stay in the cache.
_BLOCK = 1 << 19


class Model(Classifier):
    """Preprocessing and a network. It takes raw values by column name, and answers in text.

    `data` may be a dictionary or a list of them, a data frame, an array with the features in
    order, a `Table`, or a file as `read_table` takes it.
    """

    format: Literal["evoscope-model"] = "evoscope-model"
    version: Literal[1] = 1
    #: The options that the user set for the training file, which like files may need too.
    reading: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        sizes = self.network.shape.sizes
        if (sizes[0], sizes[-1]) != (sum(f.width for f in self.features), len(self.classes)):
            raise ValueError("the network does not fit the features and classes")
        if self.decision and (len(self.classes) != 2 or self.decision.positive not in self.classes):
            raise ValueError("a threshold needs two classes, of which one is the positive")
        return self

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def predict(self, data: Any) -> NDArray[np.object_]:
        """The class of each row. A row that cannot be read raises a `TableError`."""
        return self.predict_each(data).checked().labels

    def predict_proba(self, data: Any) -> Doubles:
        """For each row, the probability of each of `classes`."""
        return self.predict_each(data).checked().probabilities

    def predict_each(self, data: Any, *, keep: Sequence[str] = (), **options: Any) -> Predictions:
        """Predict the rows that can be read, and say why the others cannot.

        The columns in `keep` are carried along. The options are those of `read_table`.
        """
        if options or not self.reading:
            source = open_source(data, self.feature_names, parse(ReadingSettings, options))
        else:
            source = open_source(
                data, self.feature_names, ReadingSettings(), parse(ReadingSettings, self.reading)
            )
        kept = {name: cells_of(source, name) for name in source.find(keep)}
        chosen, probabilities = self.apply(read_values(self.features, source))
        chosen[list(source.errors)], probabilities[list(source.errors)] = -1, np.nan
        return Predictions(
            self.classes,
            chosen,
            probabilities,
            source.row_numbers,
            source.errors,
            kept,
            source.notes,
        )

    def apply(self, values: Values, rows: Integers | None = None) -> tuple[Integers, Doubles]:
        """The chosen classes and the probabilities, for values that the features have read."""
        count = len(values[0] if rows is None else rows)
        chosen, probabilities = np.empty(count, np.intp), np.empty((count, len(self.classes)))
        for block in self._blocks(count):
            inputs = encode(
                self.features, values, block if rows is None else rows[block], np.float64
            )
            logits = self.network.logits(inputs)
            chosen[block], probabilities[block] = logits.argmax(axis=1), softmax(logits)
        if self.decision:
            positive = self.classes.index(self.decision.positive)
            chosen = np.where(
                probabilities[:, positive] >= self.decision.threshold, positive, 1 - positive
            )
        return chosen, probabilities

    def _blocks(self, rows: int) -> Iterator[slice]:
        size = max(64, _BLOCK // max(self.network.shape.sizes))
        return (slice(start, start + size) for start in range(0, rows, size))

    def export(self, language: str, path: str | os.PathLike[str] | None = None) -> str:
        """Source in python, java or javascript. It is also written to `path`, if one is given."""
        source = export_source(self, language)
        if path is not None:
            Path(path).write_text(source, encoding="ascii", newline="\n")
        return source

    def to_json(self) -> str:
        fields = self.model_dump(mode="json")
        return json.dumps({key: fields.pop(key) for key in ("format", "version")} | fields) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.to_json(), encoding="ascii", newline="\n")

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            fields = json.loads(text)
        except (ValueError, RecursionError):
            raise ModelError("The model file is not JSON, or is cut short.") from None
        if not isinstance(fields, dict) or fields.get("format") != "evoscope-model":
            raise ModelError("The file is not an Evoscope model. Use the model.json of a run.")
        if isinstance(version := fields.get("version"), int) and version > FORMAT_VERSION:
            raise ModelError(
                f"The model has format version {version}, from a newer Evoscope. Upgrade to use it."
            )
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            place = quoted(".".join(map(str, first["loc"])) or "the top")
            raise ModelError(f"The model file is damaged at {place}: {first['msg']}.") from None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            return cls.from_json(Path(path).read_bytes())
        except OSError as error:
            raise ModelError(
                f"Cannot read {quoted(os.fspath(path), 300)}: {error.strerror}."
            ) from None

    def __repr__(self) -> str:
        return f"<Model of {quoted(self.target)}: {self.network.shape}, {self.network.activation}>"

    __str__ = __repr__
