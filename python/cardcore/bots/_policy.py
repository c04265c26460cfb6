"""The learned player, with no search."""

import os
from collections.abc import Callable
from typing import Any, Literal

from cardcore._basics.arguments import Model, Seed
from cardcore._basics.players import ResolvedPlayer, resolve
from cardcore._bindings.players import uniform_move_in
from cardcore._bindings.view import View
from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore.bots._bot import Bot
from cardcore.bots._model import from_model
from cardcore.errors import OptionError, quote

PolicyOption = Policy | Model | str | os.PathLike[str] | None


def read_policy(option: object) -> Policy | Model | Literal["uniform"] | None:
    """Check a bot's `policy`. Any other text than "uniform" names a file, which is read now."""
    # A bot is callable too, and would fail only at its first move, as a model.
    if option is None or (callable(option) and not isinstance(option, Bot)):
        return option
    if not isinstance(option, str | os.PathLike):
        raise OptionError(
            'policy must be None, "uniform", a model, a cardcore.Policy or its file, '
            f"not {quote(option)}"
        )
    return "uniform" if option == "uniform" else Policy.load(option)


class PolicyBot(Bot):
    """Makes the best move of a policy, by default the shipped one, or of a model.

    With "uniform" it plays at random.
    """

    name = "policy"

    def __init__(self, seed: Seed | None = None, policy: PolicyOption = None) -> None:
        super().__init__(seed)
        self._policy = read_policy(policy)

    def __call__(self, view: View) -> int:
        """Return a move for the view's seat."""
        self._moves_of(view)  # refuses a view out of turn
        if isinstance(self._policy, str):
            return uniform_move_in(view, self._seed)
        if self._policy is None:
            return Policy.default(view.game)(view)
        return self._player_of(self._policy)(view)

    def _player_of(self, policy: Policy | Model) -> Callable[[View], int]:
        return policy if isinstance(policy, Policy) else from_model(policy, seed=self._seed)

    def _cardcore_resolve(self, game: Game) -> ResolvedPlayer:
        if isinstance(self._policy, str):
            return ResolvedPlayer(self, uniform_seed=self._seed)
        policy = Policy.default(game) if self._policy is None else self._policy
        return resolve(self._player_of(policy), game)

    def _settings(self) -> dict[str, Any]:
        return {**super()._settings(), "policy": self._policy}
