import re
import sys
import types
from pathlib import Path

import pytest

from evoscope_app.cli.settings import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def test_the_settings_page_is_what_the_code_says():
    assert text(ROOT / "docs/settings.md") == reference(), "Run make format."


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "examples", module := types.ModuleType("examples"))
    for example in re.findall(r"```python\n(.*?)```", text(ROOT / "docs/python.md"), re.DOTALL):
        exec(example, vars(module))
    assert module.optimizer.best.tolist() == pytest.approx([1] * 10, abs=0.01)
    assert "class Classifier" in text(tmp_path / "Classifier.java")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]
