"""The learned player, with no search."""

import os
from typing import Any, Literal

from cardcore._basics.seeds import Seed
from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore._view import View
from cardcore.bots._bot import Bot
from cardcore.errors import OptionError, quote

PolicyOption = Policy | str | os.PathLike[str] | None


def read_policy(option: object) -> Policy | Literal["uniform"] | None:
    """Check a bot's `policy`. Any other text than "uniform" names a file, which is read now."""
    if option is None or isinstance(option, Policy):
        return option
    if not isinstance(option, str | os.PathLike):
        raise OptionError(
            f'policy must be None, "uniform", a cardcore.Policy or its file, not {quote(option)}'
        )
    return "uniform" if option == "uniform" else Policy.load(option)


class PolicyBot(Bot):
    """Makes a policy's best move: by default, the shipped one's. "uniform" plays at random."""

    name = "policy"
    _cardcore_extras = ("_policy_for",)

    def __init__(self, seed: Seed | None = None, policy: PolicyOption = None) -> None:
        super().__init__(seed)
        self._policy = read_policy(policy)

    def __call__(self, view: View) -> int:
        """Return a move for the view's seat."""
        moves = self._moves_of(view)
        if isinstance(self._policy, str):
            return self._draw(view, moves)
        return (self._policy or Policy.default(view.game))(view)

    def _policy_for(self, game: Game) -> Policy | None:
        if isinstance(self._policy, str):
            return None
        return (self._policy or Policy.default(game))._policy_for(game)

    def _settings(self) -> dict[str, Any]:
        return {**super()._settings(), "policy": self._policy}
