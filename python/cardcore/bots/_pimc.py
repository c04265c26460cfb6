"""Perfect-information Monte Carlo: value each move in sampled worlds, and take the best mean."""

import random
import time
from collections import Counter
from typing import Any, SupportsIndex

from cardcore._cpu import load_kernel
from cardcore._solver import solve
from cardcore._view import View
from cardcore.bots._search import Estimate, SearchBot
from cardcore.cpython._arguments import read_int
from cardcore.errors import SearchLimit

_kernel = load_kernel("pimc")

# About as many nodes of the solver as take the time of one playout, or of one second.
NODES_PER_SIMULATION = 30
NODES_PER_SECOND = 20_000_000
# What it costs to draw a world and hand it over, in nodes.
NODES_PER_WORLD = 300
# A world that takes more than this share of the budget is too large to solve.
FEWEST_WORLDS = 8
# With more than two sides the solver's values are too gloomy to play by.
SOLVE_CARDS_WITH_TWO_SIDES = 12


class PimcBot(SearchBot):
    """Plays each move out in the same sampled worlds, or solves them when few cards are left.

    Give `simulations` (playouts, for all moves together) or `seconds` for each move. With
    `simulations`, the move depends on the seed and the view alone. The solver takes over once all
    hands together hold at most `solve_cards`: by default 12 in a game of two sides, and else never.
    """

    name = "pimc"

    def __init__(
        self,
        seed: SupportsIndex | None = None,
        *,
        simulations: SupportsIndex | None = None,
        seconds: float | None = None,
        solve_cards: SupportsIndex | None = None,
    ) -> None:
        cards = None if solve_cards is None else read_int(solve_cards, "solve_cards", 0, 54)
        super().__init__(seed, simulations=simulations, seconds=seconds)
        self._solve_cards = cards

    def _search(self, view: View) -> dict[int, Estimate]:
        simulations, nanoseconds = self._limits()
        if sum(view.hand_sizes) <= self._cards_to_solve(view):
            deadline = time.monotonic_ns() + nanoseconds
            if estimates := self._solve_worlds(view, deadline):
                return estimates
            if nanoseconds:
                nanoseconds = max(1, deadline - time.monotonic_ns())
        found = _kernel.search(view, self._seed, simulations, nanoseconds)
        return {move: Estimate(*pair) for move, pair in found.items()}

    def _cards_to_solve(self, view: View) -> int:
        if self._solve_cards is not None:
            return self._solve_cards
        has_two_sides = view.game.name == "quinto" or view.game.players == 2
        return SOLVE_CARDS_WITH_TWO_SIDES if has_two_sides else 0

    def _solve_worlds(self, view: View, deadline: int) -> dict[int, Estimate]:
        """Solve worlds until the budget is gone. Return nothing if an early one is too large."""
        if self._seconds is None:
            nodes = NODES_PER_SIMULATION * self._limits()[0]
        else:
            nodes = int(NODES_PER_SECOND * self._seconds)
        rng = random.Random(self._seed << 64 | view.key())
        totals: Counter[int] = Counter()
        worlds = spent = 0
        while spent < nodes if self._seconds is None else time.monotonic_ns() < deadline:
            world = view.sample(rng.getrandbits(64))
            try:
                solution = solve(world, max_nodes=nodes // FEWEST_WORLDS)
            except SearchLimit:
                break
            totals.update(solution.move_values)
            worlds += 1
            spent += solution.nodes + NODES_PER_WORLD
        if worlds < FEWEST_WORLDS:
            return {}
        return {move: Estimate(worlds, total / worlds) for move, total in totals.items()}

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        if self._solve_cards is not None:
            settings["solve_cards"] = self._solve_cards
        return settings
