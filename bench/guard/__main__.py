"""Compare counted instructions with the budgets, or renew the budgets."""

import argparse
import json
import platform
import shutil
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from bench.guard.counting import count_instructions, is_named
from cardcore._bindings.cpu import compiler, supported_paths

BUDGETS = Path(__file__).with_name("budgets.json")
TOLERANCE = 0.02
# Valgrind cannot run AVX-512.
COUNTED_PATHS = [path for path in supported_paths() if path != "avx512"]

Counts = Mapping[str, float]


def toolchain() -> str:
    """What the counts depend on. They include the interpreter's share of each call.

    They depend on Cython too, which the Makefile pins.
    """
    python = f"{platform.python_implementation()} {'.'.join(platform.python_version_tuple()[:2])}"
    return f"{platform.machine()}, {compiler()}, {python}"


def faults(counts: Counts, budgets: Counts) -> list[str]:
    found = [f"{name} was not counted" for name in budgets if name not in counts]
    for name, count in counts.items():
        if name not in budgets:
            found.append(f"{name} has no budget")
        elif count > budgets[name] * (1 + TOLERANCE):
            found.append(
                f"{name} takes {count:,.1f} instructions, "
                f"{count / budgets[name] - 1:.1%} over its budget of {budgets[name]:,.1f}"
            )
    return found


def renewed(counts: Counts, budgets: Counts, raised: Sequence[str]) -> dict[str, float]:
    """No budget rises unless it is named, so small steps cannot add up unseen."""
    return {
        name: count if is_named(name, raised) else min(count, budgets.get(name, count))
        for name, count in counts.items()
    }


def differences(counts: Counts, budgets: Counts) -> list[str]:
    lines = []
    for name in {**budgets, **counts}:
        old, new = budgets.get(name), counts.get(name)
        if old != new:
            figures = "".join(f"{'none' if it is None else f'{it:,.1f}':>14}" for it in (old, new))
            lines.append(f"{name:32}{figures}{f'{new / old - 1:+9.2%}' if old and new else ''}")
    return lines


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.guard", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help="such as clone, solve-jinx or '*-4a4' (default: all)")
    add("--path", choices=COUNTED_PATHS, help="count on this CPU path alone")
    add("--renew", action="store_true", help="lower, add and drop budgets to fit the counts")
    add("--raise", dest="raised", nargs="+", default=[], metavar="NAME", help="raise these too")
    add("--strict", action="store_true", help="fail if the guard cannot judge")
    args = parser.parse_args()
    if args.raised and not args.renew:
        parser.error("--raise needs --renew")
    return args


def main() -> int:
    args = read_arguments()
    stored: dict[str, Any] = {"toolchain": toolchain(), "instructions": {}}
    if BUDGETS.exists():
        stored = json.loads(BUDGETS.read_text())
    if not shutil.which("valgrind"):
        print("The guard did not judge: it needs valgrind.")
        return int(args.renew or args.strict)
    if stored["toolchain"] != toolchain():
        print(f"The guard did not judge: its budgets are for {stored['toolchain']},")
        print(f"and this build is for {toolchain()}. To start anew, delete {BUDGETS.name}.")
        return int(args.renew or args.strict)

    paths = [args.path] if args.path else COUNTED_PATHS
    with ThreadPoolExecutor() as pool:
        counted = list(pool.map(lambda path: count_instructions(path, args.names), paths))
    failures = 0
    for path, counts in zip(paths, counted, strict=True):
        every = stored["instructions"].get(path, {})
        budgets = {name: every[name] for name in every if is_named(name, args.names or ["*"])}
        for name in [*args.names, *args.raised]:
            if not any(is_named(operation, [name]) for operation in {**budgets, **counts}):
                sys.exit(f"{name} names none of the operations that were counted")
        print(f"{path:32}{'budget':>14}{'count':>14}", *differences(counts, budgets), sep="\n")
        if args.renew:
            others = {name: every[name] for name in every if name not in budgets}
            budgets = renewed(counts, budgets, args.raised)
            stored["instructions"][path] = dict(sorted((others | budgets).items()))
        for fault in faults(counts, budgets):
            print(f"FAILED on {path}: {fault}")
            failures += 1
    if args.renew:
        BUDGETS.write_text(json.dumps(stored, indent=2) + "\n")
    print(f"Counted {sum(map(len, counted))} operations; {failures} failed the guard.")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
