import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder, StandardScaler

from evoscope.features import encode
from evoscope.features.fitting import fit_features
from evoscope.settings.run import DataSettings
from evoscope.tables import read_table

NUMBERS = np.random.default_rng(0).normal(size=200)
TRAIN = np.arange(150)
SCALERS = {
    "standardize": StandardScaler(),
    "min_max": MinMaxScaler(),
    "signed_log": FunctionTransformer(lambda x: np.sign(x) * np.log(1 + abs(x))),
    "none": FunctionTransformer(),
}


def fitted(columns, dtype=np.float64, **settings):
    table, notes = read_table(pd.DataFrame(columns)), []
    features = fit_features(table.columns, TRAIN, DataSettings(target="y", **settings), notes)
    values = [
        column.numbers if column.kind == "number" else feature.read(column.cells)
        for column, feature in zip(table.columns, features, strict=True)
    ]
    return encode(features, values, slice(None), dtype), notes


@pytest.mark.parametrize("transform", SCALERS)
@pytest.mark.parametrize("fill", ["median", "mean"])
def test_numbers_become_what_scikit_learn_makes_of_the_training_rows(transform, fill):
    x = np.where(np.arange(200) % 9, 3 + 5 * NUMBERS, np.nan)[:, None]
    filled = SimpleImputer(strategy=fill).fit(x[TRAIN]).transform(x)
    scaler = make_pipeline(SCALERS[transform]).fit(x[TRAIN])  # gaps play no part in the scale
    inputs, _ = fitted({"x": x[:, 0]}, transform=transform, on_missing=fill)
    np.testing.assert_allclose(inputs, scaler[0].transform(filled), atol=1e-12)


def test_a_huge_offset_costs_no_precision_in_32_bits():
    inputs, _ = fitted({"x": 1e12 + NUMBERS}, np.float32)
    expected = StandardScaler().fit(NUMBERS[TRAIN, None]).transform(NUMBERS[:, None])
    np.testing.assert_allclose(inputs, expected, atol=1e-3)


@pytest.mark.parametrize("transform", SCALERS)
@pytest.mark.parametrize("outlier", [1e9, -1e308])
def test_an_outlier_neither_overflows_nor_squeezes_the_rest(transform, outlier):
    inputs, _ = fitted({"x": [outlier, *NUMBERS]}, np.float32, transform=transform)
    assert np.isfinite(inputs).all()
    assert np.ptp(inputs[1:]) > 0.2


def test_tiny_numbers_are_scaled_like_any_others():
    np.testing.assert_allclose(fitted({"x": NUMBERS * 1e-200})[0], fitted({"x": NUMBERS})[0])


def test_moved_outliers_are_counted_in_one_note():
    _, notes = fitted({f"x{i}": [1e9, *NUMBERS] for i in range(8)})
    assert len(notes) == 1
    assert "and 3 more: moved 8 extreme values to the nearer bound" in notes[0]


def test_a_rare_flag_is_no_outlier():
    inputs, notes = fitted({"x": [1.0, 1.0] + [0.0] * 198}, transform="min_max")
    assert (inputs[:3, 0].tolist(), notes) == ([1, 1, 0], [])


@pytest.mark.parametrize(
    ("values", "low", "high"),
    [
        (np.arange(100), 5, 94),
        (np.arange(9), 0, 8),
        ([0] * 97 + [10, 20, 1e6], 0, 20),
        ([3] * 98 + [-1, 5], -1, 5),
    ],
    ids=["ordinary", "few", "sparse", "one value and two slips"],
)
def test_bounds_lie_five_spans_beyond_the_middle_of_the_known_values(values, low, high):
    frame = pd.DataFrame({"flag": np.arange(200) % 2, "z": NUMBERS})
    frame.insert(1, "x", pd.Series(values) + 0.5)
    _, x, _ = fit_features(read_table(frame).columns, TRAIN, DataSettings(target="y"), [])
    assert (x.low, x.high) == (low + 0.5 - 5 * (high - low), high + 0.5 + 5 * (high - low))


@pytest.mark.parametrize("transform", SCALERS)
def test_a_column_is_fitted_among_many_exactly_as_it_is_alone(transform):
    random, rows = np.random.default_rng(0), np.arange(2_000)
    frame = pd.DataFrame(random.normal(size=(len(rows), 40)) ** 3)
    frame = frame.where(random.random(frame.shape) > random.random(40) / 2)
    frame.iloc[:, ::3] *= random.random((len(rows), 14)) < 0.02
    frame[7], frame[20] = np.where(rows % 2, "a", "b"), frame[20].where(rows >= 1_500)
    columns, settings = read_table(frame).columns, DataSettings(target="y", transform=transform)
    alone = [fit_features([column], rows[:1_500], settings, [])[0] for column in columns]
    assert fit_features(columns, rows[:1_500], settings, []) == alone
    assert (alone[20].fill, alone[20].scale) == (0, 1)  # no training row has a number


def test_categories_become_what_scikit_learn_makes_of_the_training_rows():
    words = np.array(["red", "green", "blue"] * 60 + ["unseen"] * 20)[:, None]
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(words[TRAIN])
    np.testing.assert_array_equal(fitted({"x": words[:, 0]})[0], encoder.transform(words))


def test_rare_and_unseen_categories_share_an_input_and_gaps_have_their_own():
    inputs, notes = fitted({"x": ["odd", "queer", None, *["red", "blue"] * 98, "unseen"]})
    assert inputs[[0, 1, -1, 2, 3]].argmax(axis=1).tolist() == [2, 2, 2, 3, 1]
    assert notes == ['Column "x": pooled 2 rare values as one: they are in 2 training rows.']
