"""Every export gives the model's label on every row, and its probabilities within 1e-9."""

import json
import math
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from evoscope import Model, read_table
from evoscope.settings.run import Activation, Transform
from tests.export import runners
from tests.export.models import records, untrained
from tests.samples import blobs, lopsided, mixed
from tests.tables.files import full_width

TAKE_TEXT = [
    runners.python,
    pytest.param(runners.javascript, marks=pytest.mark.needs("node")),
    pytest.param(runners.java, marks=pytest.mark.needs("java", "javac")),
]
TARGETS = [
    *TAKE_TEXT,
    pytest.param(runners.c, marks=pytest.mark.needs("gcc")),
    pytest.param(runners.c_float32, marks=pytest.mark.needs("gcc")),
    runners.onnx_runtime,
]
ACTIVATIONS, TRANSFORMS = get_args(Activation), get_args(Transform)


@pytest.fixture(params=TARGETS)
def target(request):
    return request.param


@pytest.fixture
def agree(target, tmp_path):
    """Checks some rows, and gives the export's errors."""
    tolerance = 1e-4 if target is runners.c_float32 else 1e-9

    def check(model, rows):
        answers, expected = target(model, rows, tmp_path), model.predict_each(rows)
        assert [i for i, each in enumerate(answers) if isinstance(each, str)] == sorted(
            expected.errors
        )
        for answer, label, chances in zip(
            answers, expected.labels, expected.probabilities, strict=True
        ):
            if label is not None:
                np.testing.assert_allclose(answer[1], chances, rtol=0, atol=tolerance)
                lead = np.diff(np.sort(chances)[-2:])
                assert answer[0] == label or (target is runners.c_float32 and 0 < lead < tolerance)
        return [each for each in answers if isinstance(each, str)]

    return check


def random_column(random, kind, rows):
    """The cells of a training file, and other values that may arrive for such a column."""
    numbers = random.normal(size=rows).round(3)
    if kind == "plain":
        return numbers, [0, -7, 1e12, -1e300]
    if kind == "near 1e9":
        return 1e9 + numbers.round(1), [1_000_000_001, 1e9 + 0.125]
    if kind == "skewed":
        return np.exp(3 * numbers).round(2), [0.0, -0.0, 5e-324]
    if kind == "words":
        words = ["red", "Green", "dark blue", "ÉCRU", "rare"]
        cells = random.choice(words, rows, p=[0.3, 0.3, 0.2, 0.195, 0.005])
        return cells, ["RED", " green\t", "écru", "mauve", "NA", "", 7]
    if kind == "codes":
        return random.choice(["1", "2", "2.5", "40000", "many"], rows), [
            1,
            1.0,
            "1.0",
            "02",
            2.5,
            0,
        ]
    return random.choice([True, False], rows), ["TRUE", "false", 1, 0.0]


@pytest.mark.parametrize("seed", range(10))
def test_random_tables_preprocessing_and_networks(agree, target, seed):
    random, frame, others = np.random.default_rng(seed), pd.DataFrame(index=range(150)), {}
    kinds = ["plain", "near 1e9", "skewed", "words", "codes", "flags"]
    for kind in random.permutation(kinds)[: 1 + seed % 6 if seed < 6 else 6].tolist():
        frame[kind], others[kind] = random_column(random, kind, len(frame))
        frame[kind] = frame[kind].where(random.random(len(frame)) > random.choice([0, 0.1]))
    classes = 2 + seed % 3
    model = untrained(
        read_table(
            frame.assign(kind=[f"c{i % classes}" for i in frame.index]),
            columns={"codes": {"kind": "category"}} if "codes" in frame else {},
        ),
        hidden=random.integers(1, 12, seed % 4).tolist(),
        activation=ACTIVATIONS[seed % 5],
        transform=TRANSFORMS[(seed + seed // 4) % 4],
        on_missing=str(random.choice(["median", "mean"])),
        decision={"positive": "c1", "threshold": random.uniform(0.1, 0.9)}
        if classes == 2
        else None,
        seed=seed,
    )
    assert model.feature_names == list(frame)
    rows = records(frame[:40])
    rows += [rows[0] | {name: value} for name in frame for value in [*others[name], None]]
    if target in (runners.python, runners.javascript, runners.java):
        rows += [{k: "" if value is None else str(value) for k, value in r.items()} for r in rows]
    assert not agree(model, rows)


def written_model():
    cells = {
        "price": ["1.234,50 €", "(7,25 €)", "oops", "12 €", "\u22123,5 €", "?"]
        + [f"{i},5 €" for i in range(294)],
        "share": ["12.5%", "7%", "-999"] * 100,
        "doors": ["2", "4", "4.0", "5more", "2"] * 60,
        "gene": ["Aa", "aa", "AA"] * 100,
        "town": ["Zürich", "ZÜRICH", "Genève", "'Bern'"] * 75,
        "member": ["TRUE", "FALSE"] * 150,
    }
    frame = pd.DataFrame(cells).assign(kind=blobs(300).kind)
    file = frame.to_csv(index=False, sep=";").encode()
    return untrained(read_table(file, columns={"share": {"missing": ["-999"]}})), frame


@pytest.mark.parametrize("target", TAKE_TEXT)
def test_numbers_as_people_write_them(agree):
    model, frame = written_model()
    others = {
        "price": [7.25, 3, "1.000", "1.23", "1e3", "٣", "0x10", "Infinity", True, "1e999", 1e300],
        "share": [-999, -999.0, "-999.0", "+.5 %", "5.", "1_0", "1f"],
    }
    rows = records(frame[:12])
    rows += [rows[3] | {name: value} for name, values in others.items() for value in values]
    errors = agree(model, [*rows, {name: "" for name in frame if name != "town"}])
    counts = [sum(name in error for error in errors) for name in ("price", "share", "town")]
    assert counts == [6, 2, 1]


@pytest.mark.parametrize("target", TAKE_TEXT)
@pytest.mark.parametrize("typed", [str, full_width], ids=["trained on ASCII", "on full width"])
def test_full_width_numbers_are_their_ascii_twins(agree, typed):
    frame = blobs().round(2).astype(str).assign(price=[f"$1,{i:03}.5" for i in range(120)])
    frame.loc[:4, "x"] = ["-999", "N/A", "oops!~", "+1E-2", "-"]
    numbers = ["x", "y", "price"]

    def trained(typed):
        file = frame.assign(**frame[numbers].map(typed)).to_csv(index=False).encode()
        return untrained(read_table(file, columns={"x": {"missing": [typed("-999")]}}))

    model, wide = trained(typed), frame[numbers].map(full_width)
    assert model == trained(str)
    expected = model.predict_proba(frame)
    for data in wide, records(wide), wide.to_csv(index=False).encode():
        np.testing.assert_array_equal(model.predict_proba(data), expected)
    for row, chances in zip(records(wide[:6]), expected, strict=False):
        np.testing.assert_allclose(model.predict_proba(row)[0], chances)
    wrong = [records(wide)[9] | {"y": value} for value in (full_width("1.2.3"), "10²")]
    assert len(agree(model, records(wide) + wrong)) == 2


def test_categories_as_people_write_them_and_a_number_that_means_missing(agree):
    model, frame = written_model()
    others = {
        "share": [-999, -999.0, 12],
        "doors": [4, 4.0, "4.00", "04", "4e0", "40e-1 ", "\u00a04.0", 2.5, "5MORE", -0.0, "1e999"],
        "gene": ["aA", "AA", "aa", None, "N/A"],
        "town": ["zürich", "GENÈVE", "bern", "Bern\u00a0", "__proto__", "Bern\nBern"],
        "member": [True, False, "true", 1, 0.0],
    }
    first = records(frame)[0] | {"price": 5.5, "share": 7}
    assert not agree(model, [first | {k: value} for k, each in others.items() for value in each])


def test_a_boolean_finds_one_category_where_case_matters(agree):
    model = untrained(blobs().assign(type=["Aa", "aa", "Bb", "bb", "True", "true"] * 20))
    rows = [{"x": 0, "y": 0, "type": value} for value in (True, False, "True", "true")]
    assert not agree(model, rows)
    as_boolean, _, capital, small = model.predict_proba(rows).tolist()
    assert as_boolean == capital != small
    assert model.predict_proba(pd.DataFrame(rows[:1] * 500))[0] == pytest.approx(capital)


def test_a_number_finds_its_plain_spelling_among_categories_that_equal_it(agree):
    frame = blobs().assign(release=["01", "01", "1", "1.10", "1.10", "1.1"] * 20)
    options = {"release": {"kind": "category", "missing": ["-9.0"]}}
    model = untrained(read_table(frame, columns=options))
    values = [1, 1.1, -9, "01", "1.10", "1.1"]
    assert not agree(model, [{"x": 0, "y": 0, "release": value} for value in values])


@pytest.mark.parametrize("order", [1, -1])
def test_a_number_finds_one_category_however_a_language_would_spell_it(agree, target, order):
    spellings = ["-0", "0", "1e-7", "1e-07", "1.0e-7", "1e+10", "10000000000", "1e+300", "inf"]
    fields = json.loads(untrained(blobs().assign(code=[*"abcdefghi"] * 13 + [*"abc"])).to_json())
    slots = {text: slot for slot, text in [*enumerate(spellings)][::order]}
    fields["features"][-1].update(categories=spellings, slots=slots, missing=["", "-9"])
    model = Model(**fields)
    meant = {-0.0: "0", 1e-7: "1e-07", 1e10: "10000000000", 1e300: "1e+300", -9.0: ""}
    meant |= {"0e5": "0", "-9.0": "", "1e-400": "unseen", "1e300": "unseen", "0" * 200: "unseen"}
    if target in (runners.python, runners.java, runners.onnx_runtime):
        meant[math.inf] = "inf"
    rows, plain = ([{"x": 0, "y": 0, "code": v} for v in each] for each in (meant, meant.values()))
    expected = model.predict_proba(plain)
    for given in rows, rows * 9:
        np.testing.assert_allclose(model.predict_proba(given)[: len(rows)], expected)
    np.testing.assert_allclose(model.predict_proba(pd.DataFrame(rows[:5] * 9))[:5], expected[:5])
    assert not agree(model, rows + plain)


def test_long_categories_and_many_spellings(agree, capfd):
    long, other = "Übung " * 5_000 + "a", "b" * 200_000
    spaced = [f"c{' ' * gap}{'d' * 90}" for gap in range(1, 41)]
    model = untrained(blobs().assign(prompt=[long, other] * 40 + spaced), scale=0.3)
    values = [long, f"\u00a0\0{long.upper()}\n", other.upper(), spaced[5], spaced[-1], ""]
    values += [long + "a", long * 2, "a" + other, other[1:], long.replace("Ü", "ü", 1)]
    rows = [{"x": 0, "y": 0, "prompt": value} for value in values]
    assert len(np.unique(model.predict_proba(rows).round(9), axis=0)) == 4
    assert not agree(model, rows)
    assert not capfd.readouterr().err


def test_an_infinite_number_is_an_error_that_names_its_column(agree, target):
    row = records(mixed())[0]
    huge = "1e999" if target is runners.javascript else math.inf  # its rows come as JSON
    (error,) = agree(untrained(mixed()), [row, row | {"income": huge}])
    assert "income" in error


def test_users_text_stays_data(agree, hostile):
    model, rows = hostile
    assert not agree(model, rows)


@pytest.mark.parametrize(
    ("table", "hidden", "scale"),
    [(blobs(), [], 1e4), (blobs()[["x", "kind"]], [], 1), (blobs(2_500, classes=500), [8], 1)],
    ids=["overflow", "one feature", "500 classes"],
)
def test_extreme_networks(agree, table, hidden, scale):
    assert not agree(untrained(table, hidden, scale=scale), records(table[:10]))


def test_on_an_exact_tie_the_first_class_wins(agree):
    fields = json.loads(untrained(blobs(classes=7), [37]).to_json())
    last = fields["network"]["layers"][-1]
    last.update(weights=last["weights"][:1] * 7, biases=[-1.0] + [0.3] * 6)
    model, rows = Model(**fields), records(blobs(50))
    assert {*model.predict(rows), *(model.predict(row)[0] for row in rows)} == {"c1"}
    assert not agree(model, rows)


@pytest.fixture(scope="module")
def million():
    return untrained(mixed(), [1_000, 1_000], scale=0.03)


def test_a_million_weights(agree, target, million):
    if target is runners.c_float32:
        pytest.skip("it has the same form as C in doubles")
    assert million.network.shape.genes > 1_000_000
    assert not agree(million, records(mixed(3)))


@pytest.fixture(scope="module")
def broad():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 1_500))).add_prefix("c")
    return untrained(frame.assign(kind=[*"ab"] * 6), [], scale=0.03), records(frame[:3])


def test_more_columns_than_one_java_method_holds(agree, broad):
    assert not agree(*broad)


def test_the_threshold_is_applied(agree):
    frame = lopsided(99, rare=0.3)
    model = untrained(frame, decision={"positive": "ill", "threshold": 0.7})
    assert (model.predict_each(frame).chosen != model.predict_proba(frame).argmax(1)).any()
    assert not agree(model, records(frame))
