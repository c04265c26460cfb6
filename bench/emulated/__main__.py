"""Count the guard's operations on aarch64 and on x86-64's baseline, both under qemu.

It fails if Hearts' playouts, at random or by the policy, take over 1.25 times as many on aarch64.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_RATIO = 1.25
JUDGED = ("playouts-hearts", "policy_playouts-hearts")
WITH_SSE2 = ["qemu-x86_64", "-cpu", "Nehalem", sys.executable]
# Each qemu takes only some versions of its interface. The calls that we use are in all of them.
INTERFACE_VERSIONS = range(1, 7)


def build_counter(folder: Path) -> Path:
    source, plugin = Path(__file__).with_name("counter.c"), folder / "counter.so"
    for version in INTERFACE_VERSIONS:
        flags = ["-O2", "-shared", "-fPIC", f"-DINTERFACE_VERSION={version}"]
        subprocess.run(["cc", *flags, source, "-o", plugin], check=True)
        trial = ["qemu-x86_64", "-plugin", f"{plugin},counts={os.devnull}", "/bin/true"]
        done = subprocess.run(trial, capture_output=True, text=True)
        if done.returncode == 0:
            return plugin
    raise RuntimeError(f"qemu does not load the counter: {done.stderr}")


def count_instructions(python: list[str], counter: Path, names: list[str]) -> dict[str, float]:
    """Return the instructions for one unit of each operation."""
    counts = counter.with_name("counts")
    counts.write_text("")
    steady = {"CARDCORE_CPU": "baseline", "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    environment = os.environ | steady | {"QEMU_PLUGIN": f"{counter},counts={counts}"}
    environment.pop("OPENBLAS_CORETYPE", None)
    command = [*python, "-m", "bench.guard.counting", *names]
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    units = json.loads(done.stdout)["units"]
    totals = counts.read_text().split()[1::2]
    return {name: int(total) / units[name] for name, total in zip(units, totals, strict=True)}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.emulated", description=__doc__)
    parser.add_argument("python", help="a command that runs aarch64's Python under qemu-aarch64")
    parser.add_argument("operations", nargs="*", help="such as solve-jinx (default: all)")
    arguments = parser.parse_args()
    names = [*JUDGED, *arguments.operations] if arguments.operations else []
    with tempfile.TemporaryDirectory() as folder:
        counter = build_counter(Path(folder))
        sse2 = count_instructions(WITH_SSE2, counter, names)
        neon = count_instructions([arguments.python], counter, names)
    print(f"{'instructions for one':32}{'aarch64':>14}{'SSE2':>14}{'ratio':>7}")
    for name in sse2:
        print(f"{name:32}{neon[name]:14,.1f}{sse2[name]:14,.1f}{neon[name] / sse2[name]:7.2f}")
    return int(any(neon[name] > MOST_RATIO * sse2[name] for name in JUDGED))


if __name__ == "__main__":
    sys.exit(main())
