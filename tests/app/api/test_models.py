import csv
import io

import pytest

from evoscope.export import LANGUAGES
from evoscope.model import Model
from evoscope.tables.examples import EXAMPLES
from tests.client import problems

NAMES = ["sepal length (cm)", "sepal width (cm)", "petal length (cm)", "petal width (cm)"]
SETOSA = dict(zip(NAMES, [5.1, 3.5, 1.4, 0.2], strict=True))
VIRGINICA = dict(zip(NAMES, ["7.7", "3.0", "6.1", "2.3"], strict=True))


@pytest.fixture
def model(api, finished):
    return Model.from_json(api.get(f"/runs/{finished}/model").content)


@pytest.fixture
def predict(api, finished):
    return lambda *rows: api.post(f"/runs/{finished}/predict", json={"rows": rows})


@pytest.fixture
def predict_file(api, finished):
    path = f"/runs/{finished}/predict/file"
    return lambda text, **form: api.post(path, files={"file": ("a.csv", text)}, data=form)


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.raise_for_status().text)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_export_is_an_attachment_with_its_own_name(api, finished, model, language):
    response = api.get(f"/runs/{finished}/export/{language}")
    assert response.text == model.export(language)
    name = LANGUAGES[language].file_name
    assert response.headers["Content-Disposition"] == f'attachment; filename="{name}"'


def test_an_unknown_language_gets_a_suggestion(api, finished):
    assert '"python"' in problems(api.get(f"/runs/{finished}/export/pyhton"), 404)[None]


def test_rows_are_predicted_as_the_downloaded_model_does(predict, model):
    rows = [SETOSA | {"extra": [1]}, VIRGINICA, SETOSA | {NAMES[0]: None}]
    assert predict(*rows).json() == {
        "predictions": ["setosa", "virginica", "setosa"],
        "classes": ["setosa", "versicolor", "virginica"],
        "probabilities": model.predict_proba(rows).tolist(),
        "errors": [],
    }


def test_an_unreadable_row_gets_its_error_and_the_others_go_on(predict):
    answer = predict(SETOSA, SETOSA | {NAMES[0]: "tall"}, VIRGINICA).json()
    assert answer["predictions"] == ["setosa", None, "virginica"]
    assert answer["probabilities"][1] is None
    assert answer["errors"] == [
        {"row": 2, "msg": '"tall" in column "sepal length (cm)" is not a number.'}
    ]


def test_a_request_with_no_row_to_predict_is_refused(predict):
    without_the_last = dict.fromkeys(NAMES[:-1], 1)
    assert NAMES[-1] in problems(predict(without_the_last, without_the_last))[None]
    assert "rows" in problems(predict())


def test_the_training_file_scores_row_for_row_with_the_columns_to_keep(predict_file):
    rows = rows_of(predict_file(EXAMPLES["iris"].csv(), keep=["species", NAMES[0]]))
    assert list(rows[0]) == ["prediction", "setosa", "versicolor", "virginica", "species", NAMES[0]]
    assert len(rows) == 150
    assert sum(row["prediction"] == row["species"] for row in rows) > 135


def test_a_file_may_have_its_columns_in_any_order_and_case(predict_file):
    header = ":".join(["ID", *reversed(NAMES)]).upper()
    text = f"{header}\n=1+1:0.2:1.4:3.5:5.1\nb:wide:1.4:3.5:5.1\n"
    good, bad = rows_of(predict_file(text, keep="id", reading='{"separator": ":"}'))
    assert (good["prediction"], good["ID"], good["error"]) == ("setosa", "'=1+1", "")
    assert bad["prediction"] == ""
    assert "not a number" in bad["error"]


def test_a_file_that_lacks_a_column_is_refused_by_its_name(predict_file):
    assert NAMES[-1] in problems(predict_file(f"{','.join(NAMES[:-1])}\n1,2,3\n"))[None]
