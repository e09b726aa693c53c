import pyarrow as pa
import pytest

from evoscope.tables.widths import narrow_cells
from tests.tables.files import full_width

WRITTEN = ["", None, "5 €", full_width("-3"), "7", "ｶ", full_width("1") + "0円", ""]
NARROW = ["", None, "5 €", "-3", "7", "ｶ", "10円", ""]


@pytest.mark.parametrize("size", [0, 1, 2, 8])
def test_every_stretch_of_a_column_is_narrowed(size):
    for start in range(len(WRITTEN)):
        stretch = slice(start, start + size)
        for cells in pa.array(WRITTEN)[stretch], pa.array(WRITTEN[stretch], pa.string()):
            assert narrow_cells(cells).to_pylist() == NARROW[stretch]
