"""Every export gives the model's label on every row, and its probabilities within 1e-9."""

from typing import get_args

import numpy as np
import pandas as pd
import pytest

from evoscope import read_table, train
from evoscope.network import Network, Shape
from evoscope.settings.run import Activation, Transform
from tests.export import runners
from tests.samples import blobs, lopsided, mixed, run, settings


@pytest.fixture(
    params=[
        runners.python,
        pytest.param(runners.javascript, marks=pytest.mark.needs("node")),
        pytest.param(runners.java, marks=pytest.mark.needs("java", "javac")),
    ]
)
def agree(request, tmp_path):
    """Checks some rows, and gives the export's errors."""

    def check(model, rows):
        answers, expected = request.param(model, rows, tmp_path), model.predict_each(rows)
        assert [
            None if isinstance(each, str) else each[0] for each in answers
        ] == expected.labels.tolist()
        probabilities = [each[1] for each in answers if not isinstance(each, str)]
        np.testing.assert_allclose(
            probabilities, expected.probabilities[expected.chosen >= 0], rtol=0, atol=1e-9
        )
        return [each for each in answers if isinstance(each, str)]

    return check


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def with_weights(model, hidden, scale):
    inputs, *_, classes = model.network.shape.sizes
    shape = Shape((inputs, *hidden, classes), model.network.activation)
    genome = np.random.default_rng(0).normal(0, scale, shape.genes).astype(np.float32)
    return model.model_copy(update={"network": Network.from_genome(shape, genome)})


@pytest.mark.parametrize("activation", get_args(Activation))
@pytest.mark.parametrize("transform", get_args(Transform))
def test_each_activation_and_transform_on_blanks_and_unseen_categories(
    agree, activation, transform
):
    network = {"hidden": [6, 4], "activation": activation}
    model = run(table=mixed(), data={"transform": transform}, network=network).model
    rows = records(mixed(40, seed=1))
    rows += [
        {name: "" if value is None else str(value) for name, value in row.items()} for row in rows
    ]
    rows += [rows[0] | {"colour": colour, "y": " NA "} for colour in ("mauve", " bLUE\t", "?", 7)]
    assert not agree(model, rows)


def test_numbers_and_categories_as_people_write_them(agree):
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
    table = read_table(
        frame.to_csv(index=False, sep=";").encode(), columns={"share": {"missing": ["-999"]}}
    )
    model, rows = with_weights(train(table, settings()).model, [5], 0.5), records(frame[:12])
    others = {
        "price": [7.25, 3, "1.000", "1.23", "1e3", "٣", "0x10", "Infinity", True, "1e999", 1e300],
        "share": [-999, -999.0, "-999.0", "+.5 %", "5.", "1_0", "1f"],
        "doors": [4, 4.0, "4.00", "04", "4e0", 2.5, "5MORE", -0.0],
        "gene": ["aA", "AA", None],
        "town": ["zürich", "GENÈVE", "bern", "Bern\u00a0", "__proto__"],
        "member": [True, False, "true", 1, 0.0],
    }
    rows += [rows[3] | {name: value} for name, values in others.items() for value in values]
    errors = agree(model, [*rows, {name: "" for name in cells if name != "town"}])
    assert [sum(name in error for error in errors) for name in ("price", "share", "town")] == [
        6,
        2,
        1,
    ]


def test_users_text_stays_data(agree):
    words = [
        'a"b',
        "c\\",
        "d\ne",
        "*/",
        "\\u0022",
        "</script>",
        "class",
        "名前😀",
        "'''",
        "{{ x }}",
        "\u2028x",
        "`${1}`",
    ]
    frame = blobs(120, classes=12).assign(kind=words * 10, word=words * 10)
    target = '"""\\u000a # coding: utf-7 */'
    frame = frame.rename(
        columns={"x": words[0], "y": "\\u0022*/", "word": "__proto__", "kind": target}
    )
    model = run(table=frame, data={"target": target}).model
    assert sorted(model.classes) == sorted(words)
    assert not agree(with_weights(model, [], 3), records(frame[:24]))


@pytest.mark.parametrize(
    ("hidden", "scale"), [([], 1e4), ([3], 0), ([200, 300], 0.1)], ids=["overflow", "ties", "large"]
)
def test_extreme_networks(agree, hidden, scale):
    assert not agree(with_weights(run().model, hidden, scale), records(blobs(10)))


def test_more_columns_than_one_java_method_holds(agree):
    frame = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(12, 2_500)))
        .add_prefix("c")
        .assign(kind=[*"ab"] * 6)
    )
    assert not agree(
        run(table=frame, network={"hidden": []}, stop={"max_iterations": 1}).model,
        records(frame[:3]),
    )


@pytest.mark.parametrize("positive", ["ill", "well"])
def test_the_threshold_is_applied(agree, positive):
    frame = lopsided(rare=0.3)
    model = run(table=frame, decision={"positive": positive, "threshold": 0.7}).model
    assert (
        model.predict_each(frame[:99]).chosen != model.predict_proba(frame[:99]).argmax(1)
    ).any()
    assert not agree(model, records(frame[:99]))
