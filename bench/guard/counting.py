"""Counts the instructions of each operation under valgrind's callgrind.

One Python process runs them all. It calls getppid() before and after each, which nothing else in
it does, and callgrind writes out its count at every such call.
"""

import gc
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import repeat, starmap
from pathlib import Path

import cardcore as cc
from bench.operations import all_operations

# A call of one unit is repeated, so that the work of starting and stopping hardly counts.
SINGLE_CALLS = 200


def is_named(operation: str, names: Iterable[str]) -> bool:
    """A name is `clone-hearts`, or `clone` for all games, or a pattern such as `*-4a4`."""
    return any(
        fnmatchcase(operation, name) or fnmatchcase(operation, f"{name}-*") for name in names
    )


def call_often(call: Callable[[], object], times: int) -> None:
    """A loop in Python would be specialised for the operation before."""
    deque(starmap(call, repeat((), times)), maxlen=0)


def run_operations(names: Sequence[str]) -> None:
    """Run those with these names, or all."""
    units = {}
    # A collection would be charged to whichever operation it fell in.
    gc.disable()
    for operation in all_operations():
        if names and not is_named(str(operation), names):
            continue
        calls = SINGLE_CALLS if operation.units == 1 else 1
        call_often(operation.call, calls)  # to warm up
        os.getppid()
        call_often(operation.call, calls)
        os.getppid()
        units[str(operation)] = calls * operation.units
    print(json.dumps({"cpu_path": cc.cpu_path(), "units": units}))


def count_instructions(cpu_path: str, names: Sequence[str]) -> dict[str, float]:
    """Return the instructions for one unit of each operation that is named, or of all."""
    steady = {"CARDCORE_CPU": cpu_path, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    environment = os.environ | steady | {"PYTHONMALLOC": "malloc"}
    # Valgrind's CPU may lack what a forced OpenBLAS kernel needs.
    environment.pop("OPENBLAS_CORETYPE", None)
    with tempfile.TemporaryDirectory() as folder:
        callgrind = ["valgrind", "-q", "--tool=callgrind", "--dump-before=getppid"]
        command = [
            *callgrind,
            *("--compress-strings=no", "--compress-pos=no"),
            f"--callgrind-out-file={folder}/count",
            sys.executable,
            "-m",
            __name__,
            *names,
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
    """Less the work that depends on the state of the heap, and so on all that ran before."""
    text = dump.read_text(errors="replace")
    total = int(re.findall(r"^totals: (\d+)", text, re.MULTILINE)[0])
    # The C library's allocator moves a short call by up to 15%, and so would Python's own.
    for lines in re.findall(r"^fl=.*/malloc/malloc\.c\n((?:(?!fl=).*\n)*)", text, re.MULTILINE):
        # A file's lines are "LINE COUNT". The one after "calls=" is the callee's.
        own = re.sub(r"^calls=.*\n.*\n", "", lines, flags=re.MULTILINE)
        total -= sum(map(int, re.findall(r"^\d+ (\d+)$", own, re.MULTILINE)))
        # calloc clears only memory that was used before, and realloc may grow in place.
        total -= spent_in(".*mem(?:set|cpy|move).*", lines)
    # CPython's method cache is indexed by a name's address, so two may keep evicting each other.
    return total - spent_in("_PyType_Lookup", text)


def spent_in(callee: str, lines: str) -> int:
    """The instructions of all calls that these lines make to functions that fit the pattern."""
    calls = re.findall(rf"^cfn={callee}\ncalls=.*\n\d+ (\d+)$", lines, re.MULTILINE)
    return sum(map(int, calls))


if __name__ == "__main__":
    run_operations(sys.argv[1:])
