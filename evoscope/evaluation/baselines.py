"""What much simpler classifiers do on the same split."""

import warnings

import numpy as np

from evoscope.arrays import Doubles, Floats, Integers

#: Logistic regression is fitted on a sample where inputs, classes and rows multiply to more.
MOST_WORK = 100_000_000


def majority(labels: Integers, classes: int, rows: int) -> Doubles:
    """The training rows' class shares, as the probabilities of each of so many rows."""
    return np.broadcast_to(np.bincount(labels, minlength=classes) / len(labels), (rows, classes))


def logistic_regression(
    inputs: Floats, labels: Integers, classes: int, held_back: Floats
) -> Doubles:
    """scikit-learn's, with its defaults, on standardized inputs whatever the run's transform."""
    from sklearn.linear_model import LogisticRegression

    if labels.min() == labels.max():
        return majority(labels, classes, len(held_back))
    center, spread = inputs.mean(0, np.float64), inputs.std(0, np.float64)
    spread[(spread == 0) | ((inputs == 0) | (inputs == 1)).all(0)] = 1
    with warnings.catch_warnings(action="ignore"):
        fitted = LogisticRegression(max_iter=200).fit((inputs - center) / spread, labels)
    probabilities = np.zeros((len(held_back), classes))
    probabilities[:, fitted.classes_] = fitted.predict_proba((held_back - center) / spread)
    return probabilities
