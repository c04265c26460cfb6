"""Perfect-information Monte Carlo: value each move in sampled worlds, and take the best mean."""

from dataclasses import replace
from typing import Any, SupportsIndex

from cardcore._basics.arguments import Seed
from cardcore.bots._flat import FlatBot
from cardcore.bots._flat_search import Tunables
from cardcore.bots._policy import PolicyOption
from cardcore.bots._search import Beliefs, Sampler, read_solve_cards


class PimcBot(FlatBot):
    """Plays each move out in the same sampled worlds, or solves them when few cards are left.

    Give `simulations` (playouts, for all moves together) or `seconds` for each move. With
    `simulations`, the move depends on the seed and the view alone. The solver takes over once all
    hands together hold at most `solve_cards`: by default 12 in a game of two sides, and else never.
    `policy` makes the playouts' moves, and `beliefs` or a `sampler` gives the worlds.
    """

    name = "pimc"
    _tunables = Tunables(
        infers=False,
        playouts_per_world=1,
        candidates=999,
        horizons={},
        stages=5,
        solve_cards_in_the_open=0,
        plays_for_match=False,
    )

    def __init__(
        self,
        seed: Seed | None = None,
        *,
        simulations: SupportsIndex | None = None,
        seconds: float | None = None,
        solve_cards: SupportsIndex | None = None,
        policy: PolicyOption = None,
        beliefs: Beliefs | None = None,
        sampler: Sampler | None = None,
    ) -> None:
        self._solve_cards = None if solve_cards is None else read_solve_cards(solve_cards)
        super().__init__(
            seed,
            simulations=simulations,
            seconds=seconds,
            policy=policy,
            beliefs=beliefs,
            sampler=sampler,
        )
        if self._solve_cards is not None:
            self._tunables = replace(
                self._tunables, solve_cards=self._solve_cards, solves_any_game=True
            )

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        if self._solve_cards is not None:
            settings["solve_cards"] = self._solve_cards
        return settings
