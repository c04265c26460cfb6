"""Perfect-information Monte Carlo: value each move in sampled worlds, and take the best mean."""

from typing import Any, SupportsIndex

from cardcore._basics.arguments import Seed
from cardcore._bindings.arguments import read_int
from cardcore._bindings.view import View
from cardcore.bots._flat import FlatBot
from cardcore.bots._policy import PolicyOption
from cardcore.bots._search import Beliefs, Estimate


class PimcBot(FlatBot):
    """Plays each move out in the same sampled worlds, or solves them when few cards are left.

    Give `simulations` (playouts, for all moves together) or `seconds` for each move. With
    `simulations`, the move depends on the seed and the view alone. The solver takes over once all
    hands together hold at most `solve_cards`: by default 12 in a game of two sides, and else never.
    `policy` makes the playouts' moves, and `beliefs` weighs the worlds.
    """

    name = "pimc"

    def __init__(
        self,
        seed: Seed | None = None,
        *,
        simulations: SupportsIndex | None = None,
        seconds: float | None = None,
        solve_cards: SupportsIndex | None = None,
        policy: PolicyOption = None,
        beliefs: Beliefs | None = None,
    ) -> None:
        cards = None if solve_cards is None else read_int(solve_cards, "solve_cards", 0, 54)
        super().__init__(
            seed, simulations=simulations, seconds=seconds, policy=policy, beliefs=beliefs
        )
        self._solve_cards = cards

    def _search(self, view: View) -> dict[int, Estimate]:
        trial = self._open(view)
        if self._solves(view) and trial.solve():
            return trial.estimates(view.legal_moves())
        return trial.race(trial.search.chances())

    def _solves(self, view: View) -> bool:
        if self._solve_cards is None:
            return super()._solves(view)
        return sum(view.hand_sizes) <= self._solve_cards

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        if self._solve_cards is not None:
            settings["solve_cards"] = self._solve_cards
        return settings
