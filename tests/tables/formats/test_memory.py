import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from evoscope.errors import TableError
from evoscope.tables import read_table
from tests.tables.files import NAMES, ROWS, delimited, rows_of, values_of

FRAME = pd.DataFrame(ROWS, columns=NAMES)


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.astype(object),
        FRAME.convert_dtypes(),
        pa.table(FRAME),
        FRAME.to_dict("records"),
        ROWS,
        io.StringIO(delimited([NAMES, *ROWS])),
    ],
    ids=["frame", "objects", "nullable", "arrow", "records", "lists", "open file"],
)
def test_data_in_python_gives_the_same_table(data):
    assert rows_of(read_table(data)) == ROWS


def test_a_categorical_of_numbers_stays_a_category():
    frame = pd.DataFrame({"grade": pd.Categorical([10, 2, None, 2])})
    assert values_of(read_table(frame)["grade"]) == ["10", "2", None, "2"]


def test_the_index_that_pandas_saves_in_parquet_is_no_input():
    frame = FRAME.set_axis(np.random.default_rng(0).permutation(300)[:30])
    assert read_table(frame.to_parquet())["__index_level_0__"].kind == "identifier"


def test_an_array_needs_rows_and_columns():
    with pytest.raises(TableError, match="rows and columns"):
        read_table(np.arange(5))
