"""Prints what pyproject.toml requires, one a line, for pip."""

import argparse
import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
groups = {
    "build": settings["build-system"]["requires"],
    "run": settings["project"]["dependencies"],
    **settings["project"]["optional-dependencies"],
}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="+", choices=groups)
parser.add_argument("--oldest", action="store_true", help="pin each to its floor")
args = parser.parse_args()

for requirement in sorted({item for group in args.groups for item in groups[group]}):
    if requirement.startswith("cardcore["):
        continue
    if args.oldest and ">=" not in requirement:
        sys.exit(f"{requirement} has no floor")
    print(requirement.replace(">=", "==", 1) if args.oldest else requirement)
