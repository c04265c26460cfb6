"""The results as a Markdown table, and the machine that gave them."""

import os
import platform
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import cardcore as cc
from bench.versus.timing import Result
from cardcore._bindings.cpu import compiler

ResultsByPath = Mapping[str, Sequence[Result]]


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", info.read_text() if info.exists() else "", re.M))
    if "model name" not in fields:
        return platform.processor() or platform.machine()
    return (
        f"{fields['model name']} (family {fields.get('cpu family')}, model {fields.get('model')})"
    )


def machine() -> dict[str, str]:
    return {
        "CPU": cpu_name(),
        "cores": str(os.cpu_count()),
        "system": f"{platform.system()} {platform.machine()}",
        "compiler": compiler(),
        "Python": platform.python_version(),
        "NumPy": version("numpy"),
        "OpenSpiel": version("open_spiel"),
        "cardcore": cc.__version__,
    }


def figure(value: float) -> str:
    """Three significant digits, which is more than the noise allows."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def rate(per_second: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if per_second >= size:
            return f"{figure(per_second / size)} {letter}"
    return figure(per_second)


def ratio_cell(result: Result) -> str:
    text = f"**{figure(result.ratio)}×**"
    if result.target is None:
        return text
    return f"{text} ({'missed: ' if result.ratio < result.target else ''}{result.target:g})"


def markdown_table(results: ResultsByPath) -> str:
    """A ratio for each path with its target in brackets, then the rates on the last path."""
    *_, fastest = results
    lines = [
        ["work", "against", *results, f"cardcore on {fastest}", "the other"],
        ["---"] * 2 + ["---:"] * (len(results) + 2),
    ]
    for on_each_path in zip(*results.values(), strict=True):
        last = on_each_path[-1]
        rates = [f"{rate(last.rate)} {last.unit}/s", rate(last.peer_rate)]
        lines.append([last.work, last.against, *map(ratio_cell, on_each_path), *rates])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
