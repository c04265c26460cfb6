"""The strongest player: a policy, checked by playouts in worlds that fit how the others play."""

import math
from typing import ClassVar

from cardcore._basics.arguments import MAX_COUNT
from cardcore._bindings.reading import Reading, SiftReading, SwapReading
from cardcore._bindings.view import View
from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore.bots._flat import Budget, FlatBot
from cardcore.bots._search import Beliefs, Estimate

MOST_CANDIDATES = 5
# With so few worlds every move is tried, so that what is certain is found whatever the policy says.
FEW_WORLDS = 2000
# With nothing hidden the solver is exact, so it is worth a try from so many cards on.
SOLVE_CARDS_IN_THE_OPEN = 26
# After so many moves the critic judges a playout, which is quicker and less noisy than its end.
# Deals of Jinx Hearts are too short for that.
HORIZONS = {"hearts": 17, "quinto": 10, "4a4": 28}
# A critic misjudges options that it has hardly met.
LEAST_DEALS_OF_CRITIC = 100_000

READING_SHARE_OF_TIME = 0.4
# The same share, in moves weighed for each playout.
READING_PER_SIMULATION = 12
# The weights are hardly better for more.
MOST_MOVES_READ = 50_000
# Swaps read better than sifting where passes make up so much of a hand, and few cards are hidden.
LEAST_SHARE_PASSED_FOR_SWAPS = 0.25
MOST_CARDS_FOR_SWAPS = 24


class ExpertBot(FlatBot):
    """Plays the policy's likeliest moves out, and leaves the policy's choice only on evidence.

    Give `simulations` (playouts, for all moves together) or `seconds` for each move. With
    `simulations`, the move depends on the seed and the view alone. Worlds are weighted by how the
    others have passed and played, or by `beliefs` in place of that.
    """

    name = "expert"
    _default_simulations: ClassVar[int] = 1000

    def _search(self, view: View) -> dict[int, Estimate]:
        is_near_certain = view.count_worlds() <= FEW_WORLDS
        trial = self._open(view, 0 if is_near_certain else self._horizon(view.game))
        chances = trial.search.chances()
        by_chance = sorted(chances, key=chances.__getitem__, reverse=True)
        if self._solves(view) and trial.solve():
            return trial.estimates(by_chance)
        tried = by_chance if is_near_certain else by_chance[:MOST_CANDIDATES]
        return trial.race({move: chances[move] for move in tried})

    def _horizon(self, game: Game) -> int:
        policy = self._playout_policy(game)
        if isinstance(policy, Policy) and policy._deals_under(game) >= LEAST_DEALS_OF_CRITIC:
            return HORIZONS.get(game.name, 0)
        return 0

    def _beliefs_within(
        self, budget: Budget, view: View, needs_errors: bool
    ) -> Beliefs | Reading | None:
        has_seen_rivals = view.received or any(seat != view.seat for seat, _ in view.history())
        if self._beliefs is not None or not has_seen_rivals or view.count_worlds() == 1:
            return self._beliefs
        policy = self._playout_policy(view.game)
        # A model would take too long over it, one move at a time.
        reader = policy if isinstance(policy, Policy | None) else Policy.default(view.game)
        if _swaps_pay(view) and not needs_errors:
            return SwapReading(view, reader)
        return SiftReading(
            view,
            self._seed,
            reader,
            min(int(budget.scaled(READING_PER_SIMULATION, 0)) or MAX_COUNT, MOST_MOVES_READ),
            math.ceil(budget.scaled(0, 1e9 * READING_SHARE_OF_TIME)),
        )

    def _solves(self, view: View) -> bool:
        is_open = view.game._sides == 2 and view.count_worlds() == 1
        return super()._solves(view) or (
            is_open and sum(view.hand_sizes) <= SOLVE_CARDS_IN_THE_OPEN
        )


def _swaps_pay(view: View) -> bool:
    hidden = sum(view.hand_sizes) - view.hand_sizes[view.seat]
    share_passed = len(view.received) / max(len(view.dealt), 1)
    return share_passed >= LEAST_SHARE_PASSED_FOR_SWAPS and hidden <= MOST_CARDS_FOR_SWAPS
