import pytest

from evoscope.errors import LimitError
from evoscope.tables import read_table
from evoscope.tables.formats import apart
from tests.tables import files
from tests.tables.files import NAMES, ROWS


@pytest.fixture
def replace_script(monkeypatch, tmp_path):
    """Puts some lines in a parser's place. They run once it has told its id."""
    monkeypatch.setattr(apart, "__file__", str(tmp_path / "__init__.py"))

    def replace(name, lines):
        (tmp_path / name).write_text(f"import os, time\nprint(os.getpid(), flush=True)\n{lines}")

    return replace


@pytest.mark.parametrize(
    ("script", "file"),
    [
        ("read_workbook.py", files.xlsx(data=[NAMES, *ROWS])),
        ("read_parquet.py", files.parquet(NAMES, ROWS)),
    ],
    ids=["workbook", "parquet"],
)
def test_a_parser_that_spins_is_stopped(monkeypatch, replace_script, tmp_path, script, file):
    monkeypatch.setenv("EVOSCOPE_MAX_PARSING_SECONDS", "0.1")
    finished = tmp_path / "finished"
    replace_script(script, f"while time.process_time() < 30: pass\nos.mkdir({str(finished)!r})")
    with pytest.raises(
        LimitError, match=r"Parsing the file takes .* 0\.1 seconds.*PARSING_SECONDS"
    ):
        read_table(file)
    assert not finished.exists()


def test_a_parser_that_waits_uses_none_of_its_time(monkeypatch, replace_script):
    monkeypatch.setenv("EVOSCOPE_MAX_PARSING_SECONDS", "1")
    replace_script("waiting.py", "time.sleep(1.2)\nprint(42)")
    with apart.parser("waiting.py") as waiting:
        assert waiting.hear() == 42
