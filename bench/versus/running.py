"""Measures the rows of the table on a CPU path."""

import importlib
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor

import cardcore as cc
from bench.versus.timing import Result, measure

# Each has a module rows_<area>.py. They are in the order of the table.
# What search and learning code does comes first, in the table and in the chart.
AREAS = ["policies", "search", "batch", "playouts", "core", "views", "dealing", "compiled"]


def measure_here(areas: list[str], pairs: int) -> list[Result]:
    results = []
    for area in areas:
        print(f"measuring {area} on {cc.cpu_path()}", file=sys.stderr)
        for comparison in importlib.import_module(f"bench.versus.rows_{area}").comparisons():
            results.append(measure(comparison, cc.cpu_path(), pairs))
    return results


def measure_on(cpu_path: str, areas: list[str], pairs: int) -> list[Result]:
    """The path is chosen at import, so each one needs a process of its own."""
    os.environ["CARDCORE_CPU"] = cpu_path
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure_here, areas, pairs).result()
