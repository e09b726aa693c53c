"""Random tables, written in random forms, are read back equal."""

import csv
import gzip
import random
from dataclasses import dataclass

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from evoscope.features.reading import read_values
from evoscope.features.sources import open_source
from evoscope.planning import plan_run
from evoscope.settings import ReadingSettings
from evoscope.tables import read_table
from evoscope.tables.storage import table_from_bytes, table_to_bytes
from tests.tables import files

NAMES = ["size", "Net weight", "größe", "price (€)", "a,b", "x1", "rate; %", "Colour", "q|r"]
WORDS = ["red", "None", "crème brûlée", "a, b", 'say "hi"', "x;y", "two\nlines", "it's", "5more"]
TITLES = [[], [["Survey of 2024"]], [["Table 3: trees, by kind"], []], [["Made:", "today"], []]]
FOOTNOTES = [[], [[], ["Source: the forestry office"]], [["* provisional figures"]]]


@dataclass
class Drawn:
    names: list
    rows: list


@st.composite
def tables(draw):
    """A decimal column first, a class last, and any others between."""
    kinds = ["decimal", *draw(st.lists(st.sampled_from(["decimal", "whole", "word"]), max_size=5))]
    count, chance = draw(st.integers(12, 50)), random.Random(draw(st.integers(0, 10_000)))
    columns = []
    for kind in kinds:
        scale, gaps = chance.choice([1, 100, 100_000]), chance.choice([0, 0.15]) * bool(columns)
        pool = {
            "decimal": [chance.randint(-99 * scale, 99 * scale) + 0.25 for _ in range(count)],
            "whole": [chance.randint(0, 9 * scale) for _ in range(4)],
            "word": chance.sample(WORDS, 3),
        }[kind]
        columns.append(
            [None if chance.random() < gaps else chance.choice(pool) for _ in range(count)]
        )
    columns.append([("yes", "no")[i % 2] for i in range(count)])
    rows = [list(row) for row in zip(*columns, strict=True)]
    return Drawn([*chance.sample(NAMES, len(kinds)), "class"], rows)


@st.composite
def text_files(draw, table, *, header=True):
    separator = draw(st.sampled_from(",;\t|"))
    marks = draw(st.sampled_from([".", ",", ".,", ",.", ", "]))  # decimal, then thousands
    missing, padding = (
        draw(st.sampled_from(["", "?", "N/A", "null"])),
        draw(st.sampled_from(["", " "])),
    )

    def cell(value):
        if isinstance(value, int | float):
            value = f"{value:,}".translate({ord("."): marks[0], ord(","): marks[1:]})
        return padding + (missing if value is None else value)

    rows = [[cell(value) for value in row] for row in table.rows]
    if draw(st.booleans()):
        rows.insert(draw(st.integers(1, len(rows))), [])
    if header:
        rows = [*draw(st.sampled_from(TITLES)), table.names, *rows]
    rows += draw(st.sampled_from(FOOTNOTES))
    if draw(st.booleans()):
        rows = [[*row, ""] for row in rows]
    line_end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    text = files.delimited(rows, separator, "\r\n", quoting=quoting).replace("\r\n", line_end)
    data = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return gzip.compress(data, mtime=0) if draw(st.booleans()) else data


@settings(max_examples=200)
@given(tables(), st.booleans(), st.data())
def test_text_is_read_back_equal(table, header, data):
    read = read_table(data.draw(text_files(table, header=header)))
    numbered = [f"column_{i + 1}" for i in range(len(table.names))]
    assert read.names == (table.names if header else numbered)
    assert files.rows_of(read) == table.rows


@pytest.mark.parametrize("write", [files.xlsx, files.xls, files.ods])
@settings(max_examples=25)
@given(tables(), st.sampled_from(TITLES), st.sampled_from(FOOTNOTES), st.integers(0, 2))
def test_a_workbook_is_read_back_equal(write, table, title, footnote, margin):
    rows = [[None] * margin + row for row in [*title, table.names, *table.rows, *footnote]]
    read = read_table(write(data=rows))
    assert read.names == table.names
    assert files.rows_of(read) == table.rows


@pytest.mark.parametrize("write", [files.arff, files.parquet])
@settings(max_examples=25)
@given(tables())
def test_a_typed_format_is_read_back_equal(write, table):
    read = read_table(write(table.names, table.rows))
    assert read.names == table.names
    assert files.rows_of(read) == table.rows


@settings(max_examples=25)
@given(tables(), st.data())
def test_a_stored_table_and_its_reading_settings_give_the_same_table(table, data):
    file = data.draw(text_files(table))
    read = read_table(file)
    stored = table_from_bytes(table_to_bytes(read))
    assert (stored.notes, stored.row_numbers.tolist()) == (read.notes, read.row_numbers.tolist())
    assert files.rows_of(stored) == table.rows
    assert files.rows_of(read_table(file, **read.reading.model_dump())) == table.rows


@settings(max_examples=80)
@given(tables(), st.booleans(), st.data())
def test_a_model_of_one_form_reads_the_same_numbers_from_any_other(table, header, data):
    trained = read_table(data.draw(text_files(table, header=header)))
    assume(not trained.columns[0].left_out)
    features = plan_run(trained, {"data": {"target": trained.names[-1]}}).features
    other = data.draw(text_files(table, header=header))
    source = open_source(other, [feature.name for feature in features], ReadingSettings())
    values = read_values(features, source)
    assert not source.errors
    for feature, column in zip(features, values, strict=True):
        if feature.kind == "number":
            written = [row[trained.names.index(feature.name)] for row in table.rows]
            assert [None if number != number else number for number in column] == written
