"""The limits of one decision's search: a number of playouts, or a time."""

import math
import time
from collections.abc import Callable
from typing import Any

# About as many nodes of the solver take the time of one playout, or of one second.
NODES_PER_SIMULATION = 100
NODES_PER_SECOND = 10_000_000
# A timed search starts with so many playouts, and then knows its speed.
FIRST_PLAYOUTS = 64
# So that memory does not grow with the budget.
MOST_PLAYOUTS = 1 << 15


class OutOfTime(Exception):
    """The time ran out in the middle of a model's playouts."""


class Budget:
    """It hands the work out in rounds. Its clock starts when it is made."""

    def __init__(self, simulations: int | None, seconds: float | None) -> None:
        self._simulations, self._seconds = simulations, seconds
        self._start = time.perf_counter()  # on Windows, `monotonic` moves in steps of 16 ms
        self._spent = self._in_round = 0
        self.nodes = int((simulations or 0) * NODES_PER_SIMULATION)
        self.nodes += int((seconds or 0) * NODES_PER_SECOND / 2)

    def refund(self, playouts: int) -> None:
        self._spent -= playouts

    def next_round(self, moves: int, share: float) -> int:
        """Return in how many worlds to try so many moves, or 0 once that share is spent."""
        if self._seconds is None:
            playouts = share * (self._simulations or 0) - self._spent
        else:
            now = time.perf_counter()
            left = self._start + share * self._seconds - now
            # The first rounds are slow for their size, so this errs on the short side.
            speed = self._spent / max(now - self._start, 1e-6)
            playouts = max(min(left * speed, 8 * self._in_round), FIRST_PLAYOUTS) * (left > 0)
        worlds = math.ceil(min(max(playouts, 0), MOST_PLAYOUTS) / moves)
        self._in_round = worlds * moves or self._in_round
        self._spent += worlds * moves
        return worlds

    def timed(self, model: Callable[..., Any]) -> Callable[..., Any]:
        """Return the model, but raising `OutOfTime` once the time is up."""

        def in_time(tensors: object, legal: object) -> Any:
            if time.perf_counter() > self._start + (self._seconds or math.inf):
                raise OutOfTime
            return model(tensors, legal)

        return in_time
