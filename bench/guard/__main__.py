"""Compare counted instructions with the budgets, or renew the budgets."""

import argparse
import json
import platform
import shutil
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.guard.counting import count_instructions
from cardcore._bindings.cpu import compiler, supported_paths

BUDGETS = Path(__file__).with_name("budgets.json")
TOLERANCE = 0.10
# Valgrind cannot run AVX-512.
COUNTED_PATHS = [path for path in supported_paths() if path != "avx512"]

Counts = Mapping[str, Mapping[str, float]]


def toolchain() -> str:
    """What the counts depend on. They include the interpreter's share of each call.

    They depend on Cython too, which the Makefile pins.
    """
    python = f"{platform.python_implementation()} {'.'.join(platform.python_version_tuple()[:2])}"
    return f"{platform.machine()}, {compiler()}, {python}"


def count_all() -> Counts:
    with ThreadPoolExecutor() as pool:
        return dict(zip(COUNTED_PATHS, pool.map(count_instructions, COUNTED_PATHS), strict=True))


def faults(counts: Counts, budgets: Counts) -> list[str]:
    found = []
    for path, operations in counts.items():
        allowed = budgets.get(path, {})
        found += [f"{name} on {path} was not counted" for name in allowed if name not in operations]
        for name, count in operations.items():
            if name not in allowed:
                found.append(f"{name} on {path} has no budget")
            elif count > allowed[name] * (1 + TOLERANCE):
                found.append(
                    f"{name} on {path} takes {count:,.1f} instructions, "
                    f"{count / allowed[name] - 1:.0%} over its budget of {allowed[name]:,.1f}"
                )
    return found


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.guard", description=__doc__)
    parser.add_argument("--renew", action="store_true", help="make today's counts the budgets")
    parser.add_argument("--strict", action="store_true", help="fail if the guard cannot judge")
    args = parser.parse_args()
    if not shutil.which("valgrind"):
        print("The guard did not judge: it needs valgrind.")
        return 1 if args.renew or args.strict else 0
    if args.renew:
        budgets = {"toolchain": toolchain(), "instructions": count_all()}
        BUDGETS.write_text(json.dumps(budgets, indent=2) + "\n")
        print(f"Renewed the budgets for {toolchain()}.")
        return 0
    stored = json.loads(BUDGETS.read_text())
    if stored["toolchain"] != toolchain():
        print(f"The guard did not judge: its budgets are for {stored['toolchain']},")
        print(f"and this build is for {toolchain()}.")
        return 1 if args.strict else 0
    counts = count_all()
    found = faults(counts, stored["instructions"])
    print(*found, sep="\n", end="\n" if found else "")
    print(f"Counted {sum(map(len, counts.values()))} operations; {len(found)} failed the guard.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
