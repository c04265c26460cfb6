"""Counts the instructions of each operation under valgrind's callgrind.

One Python process runs them all. It calls getppid() before and after each, which nothing else in
it does, and callgrind writes out its count at every such call.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from itertools import repeat
from pathlib import Path

import cardcore as cc
from bench.operations import all_operations

UNITS_PER_OPERATION = 200


def run_operations(names: list[str]) -> None:
    """Run those with these names, or all."""
    units = {}
    for operation in all_operations():
        if names and str(operation) not in names:
            continue
        call = operation.call
        calls = -(-UNITS_PER_OPERATION // operation.units)
        call()
        os.getppid()
        for _ in repeat(None, calls):
            call()
        os.getppid()
        units[str(operation)] = calls * operation.units
    print(json.dumps({"cpu_path": cc.cpu_path(), "units": units}))


def count_instructions(cpu_path: str) -> dict[str, float]:
    """Return the instructions for one unit of each operation."""
    steady = {"CARDCORE_CPU": cpu_path, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    environment = os.environ | steady
    # Valgrind's CPU may lack what a forced OpenBLAS kernel needs.
    environment.pop("OPENBLAS_CORETYPE", None)
    with tempfile.TemporaryDirectory() as folder:
        callgrind = ["valgrind", "-q", "--tool=callgrind", "--dump-before=getppid"]
        command = [
            *callgrind,
            f"--callgrind-out-file={folder}/count",
            sys.executable,
            "-m",
            __name__,
        ]
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
        report = json.loads(done.stdout)
        dumps = len(list(Path(folder).glob("count.*")))
        if report["cpu_path"] != cpu_path or dumps != 2 * len(report["units"]):
            raise RuntimeError(f"callgrind ran {report['cpu_path']} and wrote {dumps} counts")
        return {
            name: round(total_in(Path(folder, f"count.{2 * index + 2}")) / units, 1)
            for index, (name, units) in enumerate(report["units"].items())
        }


def total_in(dump: Path) -> int:
    return int(re.findall(r"^totals: (\d+)", dump.read_text(errors="replace"), re.MULTILINE)[0])


if __name__ == "__main__":
    run_operations(sys.argv[1:])
