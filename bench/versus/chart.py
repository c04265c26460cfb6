"""Draws the rows that have OpenSpiel as their peer."""

from collections.abc import Mapping
from pathlib import Path
from textwrap import fill

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from bench.versus.report import ResultsByPath, figure

COLOURS = {"baseline": "#9db8d2", "avx2": "#2b6cb0", "avx512": "#17365d"}
LEFT_EDGE = 0.1


def draw_chart(results: ResultsByPath, machine: Mapping[str, str], file: Path) -> None:
    rows = [row for row in zip(*results.values(), strict=True) if "OpenSpiel" in row[0].against]
    rows.reverse()
    chart = Figure(figsize=(9, 1.3 + 0.19 * len(rows) * max(len(results), 2)), layout="constrained")
    axes = chart.subplots()
    height = 0.8 / len(results)
    for index, path in enumerate(results):
        ratios = [row[index].ratio for row in rows]
        places = [place + 0.4 - height * (index + 0.5) for place in range(len(rows))]
        lengths = [ratio - LEFT_EDGE for ratio in ratios]
        bars = axes.barh(places, lengths, height, left=LEFT_EDGE, label=path, color=COLOURS[path])
        axes.bar_label(bars, [f"{figure(ratio)}×" for ratio in ratios], padding=3, fontsize=8)
    axes.axvline(1, color="#888888", linewidth=0.8)
    axes.set_xscale("log")
    axes.set_xlim(LEFT_EDGE, 2 * axes.get_xlim()[1])
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}×"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(range(len(rows)), [fill(row[0].work, 46) for row in rows], fontsize=9)
    axes.set_xlabel(f"one thread, {machine['CPU']}; logarithmic scale")
    axes.set_title(f"Speed as a multiple of OpenSpiel {machine['OpenSpiel']}", loc="left")
    axes.margins(y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(title="CPU path", loc="upper right", frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "cardcore"}):
        chart.savefig(file, dpi=120, metadata={"Date": None} if file.suffix == ".svg" else None)
