"""Running sums over playouts, for moves that are tried in the same worlds."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Tally:
    """`moves` are those that are still being tried. Each has had `count` playouts."""

    def __init__(self, moves: list[int]) -> None:
        self.moves, self.count = moves, 0
        self._returns, self._last_returns, self._worth = np.zeros((3, len(moves)))
        self._products = np.zeros((len(moves), len(moves)))
        self._dropped: dict[int, tuple[int, float]] = {}

    def add(self, returns: Floats, worth: Floats) -> None:
        """Count in playouts: a row for each world, and a column for each move."""
        self.count += len(returns)
        self._returns += returns.sum(axis=0)
        self._last_returns = returns[-1]
        self._worth += worth.sum(axis=0)
        # Unlike a matrix product, this adds up in the same order with any number of threads.
        self._products += np.einsum("wi,wj->ij", worth, worth)

    def mean_returns(self) -> Floats:
        return self._returns / self.count

    def leads_over(self, move: int) -> dict[int, tuple[float, float]]:
        """Each move's lead in worth: its sum over the worlds, and its root mean square."""
        base, own = self.moves.index(move), self._products.diagonal()
        squares = np.maximum(own + own[base] - 2 * self._products[base], 0) / max(self.count, 1)
        leads = zip(self._worth - self._worth[base], np.sqrt(squares), strict=True)
        return dict(zip(self.moves, leads, strict=True))

    def keep(self, moves: list[int]) -> None:
        """Stop trying all other moves."""
        self._dropped = self.estimates(choice=None)
        kept = [self.moves.index(move) for move in moves]
        self.moves, self._products = moves, self._products[np.ix_(kept, kept)]
        self._returns, self._worth = self._returns[kept], self._worth[kept]
        self._last_returns = self._last_returns[kept]

    def estimates(self, choice: int | None) -> dict[int, tuple[int, float]]:
        """Each move's playouts and mean return.

        All but the choice leave their last playout out, so that the choice is the move tried most.
        """
        found = dict(self._dropped)
        for move, total, last in zip(self.moves, self._returns, self._last_returns, strict=True):
            if move == choice:
                found[move] = self.count, float(total) / self.count if self.count else math.nan
            elif self.count > 1:
                found[move] = self.count - 1, float(total - last) / (self.count - 1)
        return found
