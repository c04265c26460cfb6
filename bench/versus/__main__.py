"""Measure cardcore beside OpenSpiel on each CPU path, and print the table."""

import argparse
import dataclasses
import json
from pathlib import Path

import cardcore as cc
from bench.versus.report import machine, markdown_table
from bench.versus.running import AREAS, measure_on
from cardcore._bindings.cpu import supported_paths


def main() -> None:
    paths = supported_paths()[: supported_paths().index(cc.cpu_path()) + 1]
    parser = argparse.ArgumentParser(prog="python -m bench.versus", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"some of: {' '.join(AREAS)}")
    parser.add_argument("--cpu", choices=paths, action="append", help="only this path")
    parser.add_argument("--pairs", type=int, default=41, help="pairs of runs for each row")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the results as JSON")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw them: .svg or .png")
    args = parser.parse_args()
    if unknown := set(args.areas) - set(AREAS):
        parser.error(f"there is no area {unknown.pop()!r}: the areas are {', '.join(AREAS)}")
    if args.pairs < 2:
        parser.error("--pairs must be at least 2")

    results = {
        path: measure_on(path, args.areas or AREAS, args.pairs) for path in args.cpu or paths
    }
    facts = machine()
    print(", ".join(f"{name} {value}" for name, value in facts.items()), end="\n\n")
    print(markdown_table(results))
    if args.json:
        rows = {path: list(map(dataclasses.asdict, rows)) for path, rows in results.items()}
        report = {"machine": facts, "pairs": args.pairs, "results": rows}
        args.json.write_text(json.dumps(report, indent=2) + "\n")
    if args.chart:
        from bench.versus.chart import draw_chart

        draw_chart(results, facts, args.chart)


if __name__ == "__main__":
    main()
