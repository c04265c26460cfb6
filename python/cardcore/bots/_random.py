"""The weakest baseline."""

from cardcore._basics.players import ResolvedPlayer
from cardcore._bindings.players import uniform_move_in
from cardcore._bindings.view import View
from cardcore.bots._bot import Bot


class RandomBot(Bot):
    """Makes each legal move with equal chance, drawn from its seed and the view."""

    name = "random"

    def __call__(self, view: View) -> int:
        """Return a move for the view's seat."""
        self._moves_of(view)  # refuses a view out of turn
        return uniform_move_in(view, self._seed)

    def _cardcore_resolve(self, game: object) -> ResolvedPlayer:
        return ResolvedPlayer(self, uniform_seed=self._seed)
