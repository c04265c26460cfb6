"""Runs mypy on the manual's examples. A page becomes a module, with its lines where they were."""

import re
import sys
from pathlib import Path

from mypy import api

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/*.md")]
MODULES = ROOT / "build" / "manual"
# What a user's own script is held to: it needs no annotations, and may use a name again.
FLAGS = ["--allow-untyped-defs", "--allow-untyped-calls", "--allow-redefinition"]


def code_of(page: Path) -> str:
    lines, language = [], ""
    for line in page.read_text("utf-8").splitlines():
        if line.startswith("```"):
            language, line = line[3:], ""
        elif language == "pycon":
            line = line[4:] if line.startswith((">>> ", "... ")) else ""
        lines.append(line if language in ("python", "pycon") else "")
    return "\n".join(lines)


MODULES.mkdir(parents=True, exist_ok=True)
pages = {}
for page in PAGES:
    name = page.relative_to(ROOT).as_posix()
    module = MODULES / (re.sub(r"\W", "_", name) + ".py")
    module.write_text(code_of(page), "utf-8")
    pages[module] = name
report, errors, status = api.run(
    [f"--config-file={ROOT / 'pyproject.toml'}", *FLAGS, *map(str, pages)]
)
for module, name in pages.items():
    report = re.sub(rf"\S*{re.escape(module.name)}", name, report)
print(report + errors, end="")
sys.exit(status)
