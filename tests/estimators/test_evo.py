import pickle

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import recall_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from evoscope import EvoClassifier
from evoscope.estimators.base import SHARED_SETTINGS
from evoscope.estimators.evo import SETTINGS
from evoscope.settings import Settings, parse
from tests.algorithms.climber import Climber
from tests.samples import blobs, lopsided, mixed

X, Y = load_iris(return_X_y=True)


@parametrize_with_checks(
    [EvoClassifier(hidden=[8], max_iterations=20), EvoClassifier("pso", max_iterations=60)]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_each_parameter_has_its_settings_default():
    defaults, parameters = (
        parse(Settings, {"data": {"target": "y"}}).model_dump(),
        EvoClassifier().get_params(),
    )
    for parameter, path in (SHARED_SETTINGS | SETTINGS).items():
        *sections, name = path.split(".")
        assert parameters[parameter] == (defaults[sections[0]] if sections else defaults)[name]
    assert (parameters["algorithm"], parameters["population"]) == tuple(
        defaults["algorithm"].values()
    )
    assert (parameters["objective"], parameters["random_state"]) == (
        defaults["fitness"]["objective"],
        defaults["seed"],
    )


def test_it_works_in_a_pipeline_under_cross_validation():
    assert (
        cross_val_score(make_pipeline(StandardScaler(), EvoClassifier()), X, Y, cv=3).mean() > 0.93
    )


def test_a_frame_with_categories_and_gaps_survives_pickling():
    frame = mixed()
    inputs = frame.drop(columns="kind")
    fitted = EvoClassifier("de", max_iterations=150).fit(inputs, frame.kind)
    again = pickle.loads(pickle.dumps(fitted))
    assert again.score(inputs, frame.kind) > 0.9
    assert (again.predict_proba(inputs) == fitted.model_.predict_proba(frame)).all()
    assert (fitted.n_iter_, fitted.model_.target) == (150, "kind")


@pytest.mark.parametrize("labels", [["a", "A", "NA"], [10, 9, -1], ["", "?", "1.0"]])
def test_labels_come_back_exactly_as_they_were_given(labels):
    y = np.array(labels)[Y]
    assert EvoClassifier("ga", max_iterations=150).fit(X, y).score(X, y) > 0.9


def test_each_column_of_a_wide_matrix_keeps_its_own_numbers_and_gaps():
    random = np.random.default_rng(0)
    matrix = np.where(random.random((150, 500)) < 0.1, np.nan, random.normal(size=(150, 500)))
    fitted = EvoClassifier("pso", hidden=[], validation_fraction=0, max_iterations=1).fit(matrix, Y)
    fills = [feature.fill for feature in fitted.model_.features]
    assert fills == pytest.approx(np.nanmedian(matrix, axis=0))
    assert f"Filled {np.isnan(matrix).sum():,} missing numbers" in fitted.notes_[0]


def test_a_frames_row_number_is_left_out_with_a_warning():
    frame = blobs().sort_values("kind").assign(number=range(120))
    with pytest.warns(UserWarning, match='Left out "number"'):
        fitted = EvoClassifier("ga", max_iterations=1).fit(frame[["number", "x"]], frame.kind)
    assert fitted.model_.feature_names == ["x"]


def test_a_researchers_own_algorithm_needs_no_fork():
    fitted = EvoClassifier(Climber, population=20, max_iterations=200).fit(X, Y)
    assert pickle.loads(pickle.dumps(fitted)).score(X, Y) > 0.9
    assert fitted.settings_["algorithm"] == {"name": "Climber", "population": 20}


def missed_or_false(labels, probabilities):
    flagged = probabilities.argmax(1) == 0
    return 30 * np.mean(~flagged & (labels == 0)) + np.mean(flagged & (labels == 1))


@pytest.mark.parametrize("algorithm", ["auto", "sep_cma"])
@pytest.mark.parametrize(
    "options",
    [
        {"objective": missed_or_false},
        {"objective": "cost", "costs": [[0, 30], [1, 0]]},
        {"class_weights": {0: 30}},
    ],
)
def test_own_objectives_costs_and_weights_steer_the_model(algorithm, options):
    frame = lopsided(1_500)
    inputs, y = frame[["x", "y"]], (frame.kind == "well").astype(int)

    def recall(**options):
        fitted = EvoClassifier(
            algorithm, hidden=[4], population=16, max_iterations=60, **options
        ).fit(inputs, y)
        return recall_score(y, fitted.predict(inputs), pos_label=0)

    assert recall() < 0.3
    assert recall(**options) > 0.65
