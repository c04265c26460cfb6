"""Sums up any number of scores exactly, in fixed memory."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardcore._bindings.playouts import LOWEST_SCORE, SCORE_VALUES, count_scores

# Rows for each thread in one call: enough to hide the call's cost, and few enough to stay in cache.
_CHUNK_PER_THREAD = 2**17
_LARGEST_CHUNK = 2**22


def chunk_buffer(players: int, rows: int, threads: int) -> NDArray[np.int16]:
    """Return an array for a long run to fill again and again."""
    return np.empty((min(rows, _CHUNK_PER_THREAD * threads, _LARGEST_CHUNK), players), np.int16)


class SeatSummary(NamedTuple):
    """One seat's scores. The spread is None until there are two."""

    seat: int
    mean: float
    error: float | None  # the standard error of the mean
    deviation: float | None
    min: int
    max: int
    histogram: dict[int, int]


class ScoreCounts:
    """How often each seat got each score."""

    def __init__(self, players: int) -> None:
        self._counts = np.zeros((players, SCORE_VALUES), np.int64)

    def add(self, scores: NDArray[np.int16]) -> None:
        """Count an array of shape (deals, players). Ctrl-C cannot leave it half counted."""
        count_scores(scores, self._counts)

    @property
    def deals(self) -> int:
        return int(self._counts[0].sum())

    def seats(self) -> list[SeatSummary]:
        """Return a summary for each seat, or none before the first deal."""
        return [_summary(seat, row) for seat, row in enumerate(self._counts) if row.any()]


def _summary(seat: int, counts: NDArray[np.int64]) -> SeatSummary:
    histogram = {int(at) + LOWEST_SCORE: int(counts[at]) for at in np.flatnonzero(counts)}
    deals = sum(histogram.values())
    total = sum(score * count for score, count in histogram.items())
    squares = sum(score * score * count for score, count in histogram.items())
    deviation = error = None
    if deals > 1:
        deviation = math.sqrt((deals * squares - total * total) / (deals * (deals - 1)))
        error = deviation / math.sqrt(deals)
    return SeatSummary(
        seat, total / deals, error, deviation, min(histogram), max(histogram), histogram
    )


def binned(seats: list[SeatSummary], most_bins: int) -> dict[range, int]:
    """Pool the seats' scores in bins of one width that span the same number of possible scores."""
    pooled = sum((Counter(seat.histogram) for seat in seats), Counter[int]())
    step = math.gcd(*pooled) or 1  # Quinto scores in fives
    low, high = min(pooled) // step, max(pooled) // step
    width = next(
        width
        for power in range(6)
        for width in (10**power, 2 * 10**power, 5 * 10**power)
        if high // width - low // width < most_bins
    )
    bins = (
        range(first * step, (first + width) * step, step)
        for first in range(low - low % width, high + 1, width)
    )
    return {scores: sum(pooled[score] for score in scores) for scores in bins}
