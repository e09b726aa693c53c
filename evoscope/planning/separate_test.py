"""Test rows from a table of their own."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from evoscope.errors import TableError, counted, listed, quoted
from evoscope.features import Feature
from evoscope.features.reading import read_values
from evoscope.features.sources import open_source
from evoscope.planning.rows import Rows
from evoscope.tables import Column, Table
from evoscope.tables.categories import Categories, categorize
from evoscope.tables.cells import as_text, fold


def read_test_rows(
    table: Table, features: Sequence[Feature], target: Column, classes: Categories, notes: list[str]
) -> tuple[Rows, list[str]]:
    """The rows as the model will read them, and the classes that training has never seen."""
    source = open_source(table, [feature.name for feature in features], table.reading)
    values = read_values(features, source)
    notes += [f"In the test file: {note}" for note in [*_row_notes(table), *source.notes]]
    if source.errors:
        place = min(source.errors)
        notes.append(
            f"In {counted(len(source.errors), 'test row')}, a cell counted as missing. "
            f"Row {source.row_numbers[place]:,}: {source.errors[place]}"
        )
    cells = as_text(table[target.name].cells)
    markers = set(target.missing) - {fold(name) for name in classes.names}
    together = categorize(pa.concat_arrays([pa.array(classes.names, pa.string()), cells]), markers)
    known, codes = np.split(together.codes, [len(classes.names)])
    unknown = np.setdiff1d(codes[codes >= 0], known)
    label_of = np.empty(len(together.names), np.int32)
    label_of[np.concatenate([known, unknown])] = np.arange(len(known) + len(unknown))

    index = np.flatnonzero(codes >= 0)
    if not np.isin(codes, known).any():
        raise TableError(
            f"No row has one of the classes {listed([quoted(name) for name in classes.names])}."
        )
    if unlabelled := len(codes) - len(index):
        notes.append(f"Left out {counted(unlabelled, 'test row')} with no {quoted(target.name)}.")
    if names := [together.names[code] for code in unknown]:
        rows = counted(int(np.isin(codes, unknown).sum()), "test row")
        classes_named = listed([quoted(name) for name in names], joiner="or")
        notes.append(f"No training row is of the class {classes_named}, so {rows} must be wrong.")
    return Rows(features, values, index, label_of[codes[index]]), names


def _row_notes(table: Table) -> list[str]:
    """What reading did to the table's rows. Its guesses about columns play no part here."""
    return [note for note in table.notes if re.match(r"(Skipped |Left out )?[0-9,]+ .*row", note)]
