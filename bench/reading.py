"""Shows that reading records takes linear time and flat memory: python -m bench.reading"""

import argparse
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cardcore as cc

TARGET = 20_000  # deals a second
DISTINCT_DEALS = 1000


def finished_deals(game: cc.Game, count: int) -> list[cc.State]:
    rng = random.Random(0)
    states = [game.deal(0, number) for number in range(count)]
    for state in states:
        while not state.is_over:
            state.play(rng.choice(state.legal_moves()))
    return states


def count_deals(path: Path) -> int:
    return sum(1 for _ in cc.read_records(path))


def measure(path: Path) -> tuple[int, float, float, float]:
    """Return the deals read, the seconds by the clock and of CPU, and the peak memory in MB."""
    start, cpu_start = time.perf_counter(), time.process_time()
    deals = count_deals(path)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    return deals, seconds, cpu_seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", metavar="DEALS", type=int, nargs="*", default=[10**5, 10**6])
    sizes = parser.parse_args().sizes
    print(f"Finished deals of Hearts, every move checked. The target is {TARGET:,} a second.")
    print(f"{'deals':>10} {'file MB':>8} {'deals/s':>8} {'deals/CPU s':>12} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "deals.jsonl")
        cc.write_records(path, finished_deals(cc.Hearts(), DISTINCT_DEALS))
        lines = path.read_bytes().splitlines(keepends=True)
        for size in sizes:
            with path.open("wb") as file:
                file.writelines(lines[index % len(lines)] for index in range(size))
            # A process of its own, so that the peak is this size's.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                deals, seconds, cpu_seconds, peak = pool.submit(measure, path).result()
            rates = f"{deals / seconds:8,.0f} {deals / cpu_seconds:12,.0f}"
            print(f"{deals:10,} {path.stat().st_size / 1e6:8.0f} {rates} {peak:8.1f}")


if __name__ == "__main__":
    main()
