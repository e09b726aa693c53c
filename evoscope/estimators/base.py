"""What the estimators share: from scikit-learn's arrays to a table, and from a Model back."""

import warnings
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from evoscope.arrays import Doubles
from evoscope.errors import quoted
from evoscope.features.sources import Source
from evoscope.features.stacks import stacks
from evoscope.model import Model, Predictions
from evoscope.pipeline.fit import Fit
from evoscope.planning import Prepared
from evoscope.settings import with_value
from evoscope.tables import Column, Table, read_table
from evoscope.tables.categories import Categories
from evoscope.tables.cells import MISSING_AMONG_NUMBERS, Cells
from evoscope.tables.formats.memory import as_arrow, column_names, named_columns, numbered
from evoscope.tables.grid import as_cells, text_cells
from evoscope.tables.layout import distinct_names

SHARED_SETTINGS = {
    "on_missing": "data.on_missing",
    "input_transform": "data.transform",
    "validation_fraction": "data.validation_fraction",
}


class TableClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass trains on `_table(X, y)`, whose last column is the target."""

    model_: Model

    def predict(self, X: Any) -> NDArray[Any]:
        chosen = self._predictions(X).chosen
        return np.asarray(self.classes_[chosen])

    def predict_proba(self, X: Any) -> Doubles:
        return self._predictions(X).probabilities

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _settings(self, table: Table, paths: Mapping[str, str]) -> dict[str, Any]:
        """Settings from the shared parameters, and from those that `paths` has the setting of."""
        seed = self.random_state
        seed = int(seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31))
        settings = {
            "data": {"target": table.names[-1], "test_fraction": 0, "split_seed": seed},
            "seed": seed,
        }
        for parameter, path in {**SHARED_SETTINGS, **paths}.items():
            settings = with_value(settings, path, getattr(self, parameter))
        return settings

    def _keep(self, fitted: Fit, plan: Prepared) -> Self:
        self.model_, self.n_iter_ = fitted.model, fitted.iterations
        self.stopped_by_ = fitted.stopped_by
        self.settings_, self.notes_ = fitted.settings.model_dump(mode="json"), plan.notes
        self.stages_ = [stage.title for stage in fitted.stages]
        return self

    def _table(self, X: Any, y: Any) -> Table:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        X, target = self._checked(X, reset=True), str(getattr(y, "name", None) or "class")
        y = column_or_1d(y, warn=True)
        check_consistent_length(X, y)
        check_classification_targets(y)
        names = column_names(X)
        self._names = distinct_names(names, []) if names else [*map(numbered, range(X.shape[1]))]
        if isinstance(X, np.ndarray) and X.dtype.kind == "f":  # a matrix: all of it is meant
            inputs = [
                Column(name, "number", cells, MISSING_AMONG_NUMBERS)
                for name, cells in zip(self._names, _cells_by_column(X), strict=True)
            ]
            table = Table(inputs, np.arange(1, len(X) + 1))
        else:
            table = read_table(X)
        for column in table.columns:
            if column.left_out and column.kind not in ("number", "category"):
                warnings.warn(f"Left out {quoted(column.name)}: {column.left_out}.", stacklevel=3)
        table.columns.append(self._target(distinct_names([*self._names, target], [])[-1], y))
        return table

    def _target(self, name: str, y: NDArray[Any]) -> Column:
        """The labels exactly as they are: nothing is merged, and nothing is missing."""
        self.classes_, codes = np.unique(y, return_inverse=True)
        names = text_cells(self.classes_.tolist())
        column = Column(name, "category", names.take(codes), missing=())
        spellings = [[name] for name in names.to_pylist()]
        column.categories = Categories(
            names.to_pylist(), spellings, codes, case_matters=False, respelt=0
        )
        return column

    def _predictions(self, X: Any) -> Predictions:
        check_is_fitted(self, "model_")
        X = self._checked(X, reset=False)
        source = Source(
            dict(zip(self._names, named_columns(X)[1], strict=True)), np.arange(1, len(X) + 1)
        )
        return self.model_.predict_each(source).checked()

    def _checked(self, X: Any, *, reset: bool) -> Any:
        """A data frame as it is; anything else as an array, of floats if it can be."""
        if hasattr(X, "columns"):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        X = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite="allow-nan")
        try:
            return X.astype(np.float64, copy=False)
        except (ValueError, TypeError):
            return X


def _cells_by_column(matrix: Doubles) -> Iterator[Cells]:
    rows, columns = matrix.shape
    for stack in stacks(columns, rows):
        cells = as_cells(as_arrow(matrix[:, stack].ravel("F")))
        yield from (cells.slice(start, rows) for start in range(0, len(cells), rows))


def label_text(label: object) -> str:
    """A label as the Model names it."""
    return str(text_cells([label])[0].as_py())
