import numpy as np

from evoscope.tables import read_table
from evoscope.tables.summary import summarize
from tests.tables.files import one_column


def test_a_summary_has_the_cells_as_written_and_numpys_histogram():
    numbers = np.random.default_rng(0).normal(size=200).round(3)
    summary = summarize(read_table(one_column("x", ["?", *numbers])))
    _, x, classes = summary.columns
    assert (summary.rows, summary.suggested_target) == (201, "class")
    assert summary.preview[0] == {"other": "0.5", "x": "?", "class": "a"}
    assert (x.kind, x.missing, x.distinct) == ("number", 1, len(set(numbers)))
    assert [bar.count for bar in x.histogram] == np.histogram(numbers, 12)[0].tolist()
    assert [(bar.label, bar.count) for bar in classes.histogram] == [("a", 101), ("b", 100)]
    assert (summary.reading.separator, summary.reading.header) == ("comma", True)
