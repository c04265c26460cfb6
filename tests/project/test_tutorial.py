"""The tutorial's notebook and picture follow its page, which test_manual.py runs."""

import doctest
import json
import runpy
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/tutorial.md").read_text("utf-8")
NOTEBOOK = (ROOT / "docs/tutorial.ipynb").read_text("utf-8")
MAKER = runpy.run_path(str(ROOT / ".ci/notebook.py"))
CELLS = [
    "".join(cell["source"]) for cell in json.loads(NOTEBOOK)["cells"] if cell["cell_type"] == "code"
]


def test_the_notebook_and_the_picture_are_made_from_the_page():
    advice = "run: python .ci/notebook.py"
    assert MAKER["notebook_of"](PAGE) == NOTEBOOK, advice
    assert MAKER["picture_of"](PAGE) == (ROOT / "docs/images/tutorial.svg").read_text("utf-8"), (
        advice
    )


def test_the_notebook_has_all_the_code_and_runs(tmp_path, monkeypatch):
    examples = doctest.DocTestParser().get_examples(PAGE)
    assert "\n".join(CELLS) + "\n" == "".join(example.source for example in examples)
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in CELLS:
        exec(cell, names)
    assert names["state"].is_over and (tmp_path / "house.npz").exists()
