import csv
import io
import json
import subprocess
import sys

import numpy as np
import pytest

from evoscope import Model, read_table, train
from evoscope.errors import ModelError, TableError
from tests.samples import blobs, mixed, run, settings


@pytest.fixture(scope="module")
def model():
    return run(table=mixed()).model


def test_a_saved_model_predicts_the_same_with_no_torch_or_numba(model, tmp_path):
    model.save(path := tmp_path / "model.json")
    row = {"x": 1.5, "y": None, "colour": "RED", "income": "30000"}
    code = (
        f"import sys; from evoscope import Model; model = Model.load({str(path)!r});"
        "model.export('java');"
        f"print(model.predict_proba({row}).tolist(), {{'torch', 'numba'}} & set(sys.modules))"
    )
    printed = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout
    assert printed == f"{model.predict_proba(row).tolist()} set()\n"


def test_every_form_of_data_gives_the_same_answers(model):
    frame = mixed(20, seed=1)
    forms = [
        frame.to_dict("records"),
        frame[model.feature_names].to_numpy(),
        frame.to_csv().encode(),
        read_table(frame),
    ]
    for form in forms:
        np.testing.assert_allclose(
            model.predict_proba(form), model.predict_proba(frame), atol=1e-15
        )


def test_an_unreadable_number_raises_an_error_that_names_it(model):
    with pytest.raises(TableError, match='Row 1: "lots" in column "income" is not a number'):
        model.predict({"x": 1, "y": 1, "colour": "red", "income": "lots"})


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda m: m.update(version=2), "newer"),
        (lambda m: m.pop("format"), "not an Evoscope model"),
        (lambda m: m["classes"].pop(), "does not fit"),
        (lambda m: m["network"]["layers"][0]["weights"][0].pop(), "units differ"),
        (lambda m: m["network"]["layers"][0]["biases"].__setitem__(0, float("nan")), "finite"),
        (lambda m: m["features"][0].update(scale=0), "scale"),
        (lambda m: m.update(decision={"positive": "c0", "threshold": 0.5}), "two classes"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_error(model, change, words):
    change(fields := json.loads(model.to_json()))
    with pytest.raises(ModelError, match=words):
        Model.from_json(json.dumps(fields))


@pytest.mark.parametrize(
    ("options", "written"), [({"encoding": "cp932"}, {}), ({"separator": ":"}, {"sep": ":"})]
)
def test_the_training_file_scores_without_its_options_and_so_does_a_clean_one(options, written):
    frame = blobs().assign(town=["東京", "大阪", "京都"] * 40)
    file = frame.to_csv(index=False, **written).encode(options.get("encoding", "utf-8"))
    model = train(read_table(file, **options), settings()).model
    for each in file, frame.to_csv(index=False).encode():
        np.testing.assert_allclose(
            model.predict_proba(each), model.predict_proba(frame), atol=1e-15
        )


def test_csv_has_a_row_for_each_row_and_no_live_formula():
    model = run(table=blobs().replace({"c0": "=SUM(1)", "c1": "-1", "c2": "prediction"})).model
    predictions = model.predict_each(b"who,y,x\n@a,0,2\nb,oops,1\nc,1.7,-1\n", keep=["who"])
    header, *rows = csv.reader(io.StringIO("".join(predictions.csv())))
    assert header == ["prediction", "-1", "'=SUM(1)", "prediction_", "who", "error"]
    assert [(row[0], row[4], row[5]) for row in rows] == [
        ("'=SUM(1)", "'@a", ""),
        ("", "b", '"oops" in column "y" is not a number.'),
        ("-1", "c", ""),
    ]


def test_a_boolean_may_arrive_as_one_or_zero():
    frame = blobs(classes=2).assign(flag=lambda f: f.kind == "c1")[["flag", "kind"]]
    model = run(table=frame).model
    assert (
        model.predict([{"flag": value} for value in (True, 1, "1", 0.0, "FALSE")]).tolist()
        == ["c1"] * 3 + ["c0"] * 2
    )
