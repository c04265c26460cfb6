"""Print one area's comparisons, on the CPU path in use: `python -m bench.versus AREA`."""

import importlib
import sys

import cardcore as cc
from bench.versus.timing import measure

for comparison in importlib.import_module(f"bench.versus.rows_{sys.argv[1]}").comparisons():
    print(measure(comparison, cc.cpu_path(), pairs=11))
