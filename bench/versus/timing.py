"""Paired timing: a machine's speed drifts, but the ratio of two runs next to each other holds."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

# Does a few milliseconds of work, and returns how many units of it that was.
Workload = Callable[[], float]

SECONDS_PER_RUN = 0.03


@dataclass(frozen=True)
class Comparison:
    """One row of the table. Each `rows_*.py` module yields its own from `comparisons()`."""

    work: str
    unit: str  # what the workloads count, in the plural
    ours: Workload
    against: str
    peer: Workload
    # The least ratio wanted: one for all CPU paths, or by path for the paths that have one.
    target: float | Mapping[str, float] | None = None

    def target_on(self, cpu_path: str) -> float | None:
        return self.target.get(cpu_path) if isinstance(self.target, Mapping) else self.target


@dataclass(frozen=True)
class Result:
    """Medians over the pairs. Rates are in units a second."""

    work: str
    unit: str
    against: str
    rate: float
    peer_rate: float
    ratio: float
    quartiles: tuple[float, float]
    target: float | None


def rate_of(workload: Workload) -> float:
    units = 0.0
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS_PER_RUN:
        units += workload()
    return units / elapsed


def measure(comparison: Comparison, cpu_path: str, pairs: int) -> Result:
    """Run the two sides in turn, after one run each to warm up."""
    comparison.ours()
    comparison.peer()
    rates = [(rate_of(comparison.ours), rate_of(comparison.peer)) for _ in range(pairs)]
    low, median, high = statistics.quantiles([ours / peer for ours, peer in rates], n=4)
    return Result(
        work=comparison.work,
        unit=comparison.unit,
        against=comparison.against,
        rate=statistics.median(ours for ours, _ in rates),
        peer_rate=statistics.median(peer for _, peer in rates),
        ratio=median,
        quartiles=(low, high),
        target=comparison.target_on(cpu_path),
    )
