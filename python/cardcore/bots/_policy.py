"""The learned player, with no search."""

import os
from collections.abc import Callable
from typing import Any, Literal

from cardcore._basics.arguments import Model, Seed
from cardcore._basics.player_extras import extra_of
from cardcore._bindings.view import View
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
    _cardcore_extras = ("_extra",)

    def __init__(self, seed: Seed | None = None, policy: PolicyOption = None) -> None:
        super().__init__(seed)
        self._policy = read_policy(policy)

    def __call__(self, view: View) -> int:
        """Return a move for the view's seat."""
        moves = self._moves_of(view)
        if isinstance(self._policy, str):
            return self._draw(view, moves)
        if self._policy is None:
            return Policy.default(view.game)(view)
        return self._player_of(self._policy)(view)

    def _player_of(self, policy: Policy | Model) -> Callable[[View], int]:
        return policy if isinstance(policy, Policy) else from_model(policy, seed=self._seed)

    def _extra(self, name: str) -> Callable[..., Any] | None:
        if self._policy is None:
            return Policy.default if name == "_policy_for" else None
        if isinstance(self._policy, str):
            return (lambda: self._seed) if name == "_uniform_seed" else None
        return extra_of(self._player_of(self._policy), name)

    def _settings(self) -> dict[str, Any]:
        return {**super()._settings(), "policy": self._policy}
