"""Writes the tutorial's notebook and picture from docs/tutorial.md, the one to edit."""

import doctest
import io
import json
import re
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parents[1] / "docs"
EXAMPLE = re.compile(r"^```pycon\n(.*?)^```\n", re.MULTILINE | re.DOTALL)
# A notebook draws the pictures itself.
PICTURE = re.compile(r"^!\[.*\n\n?", re.MULTILINE)


def code_cells(session: str) -> Iterator[str]:
    """A notebook shows only a cell's last value, so a cell ends at each result."""
    source = ""
    for example in doctest.DocTestParser().get_examples(session):
        source += example.source
        if example.want:
            yield source
            source = ""
    yield source


def notebook_of(page: str) -> str:
    cells: list[dict[str, object]] = []
    for index, part in enumerate(EXAMPLE.split(page)):
        is_code = index % 2 == 1
        for source in code_cells(part) if is_code else [PICTURE.sub("", part)]:
            if source.strip():
                cells.append(
                    {
                        "cell_type": "code" if is_code else "markdown",
                        "id": f"cell-{len(cells)}",
                        "metadata": {},
                        "source": source.strip().splitlines(keepends=True),
                        **({"execution_count": None, "outputs": []} if is_code else {}),
                    }
                )
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    book = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(book, indent=1, ensure_ascii=False) + "\n"


def picture_of(page: str) -> str:
    """Draw the value that the code before the page's picture ends with."""
    sessions = EXAMPLE.findall(PICTURE.split(page)[0])
    *steps, last = doctest.DocTestParser().get_examples("\n".join(sessions))
    names: dict[str, Any] = {}
    with redirect_stdout(io.StringIO()):
        exec("".join(step.source for step in steps), names)
    return f"{eval(last.source, names).to_svg()}\n"


if __name__ == "__main__":
    tutorial = (DOCS / "tutorial.md").read_text("utf-8")
    (DOCS / "tutorial.ipynb").write_text(notebook_of(tutorial), "utf-8")
    (DOCS / "images/tutorial.svg").write_text(picture_of(tutorial), "utf-8")
