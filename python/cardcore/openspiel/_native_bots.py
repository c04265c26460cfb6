"""Keeps OpenSpiel's C++ search bots from crashing the process on our states.

Their methods let go of the GIL, and then call the state, which is Python. The methods of their
base class `Bot` run the same C++ and keep the GIL. States of other games are passed on untouched.
"""

from functools import wraps
from typing import Any

import pyspiel

_METHODS_WITHOUT_GIL = {
    pyspiel.MCTSBot: ("step", "mcts_search"),
    pyspiel.ISMCTSBot: ("step", "get_policy", "step_with_policy"),
}


def _is_ours(state: object) -> bool:
    """Also true inside a C++ transform, whose name holds ours: `misere(game=cardcore_hearts())`."""
    return isinstance(state, pyspiel.State) and "cardcore_" in str(state.get_game())


def _guard(cls: type, name: str) -> None:
    original = getattr(cls, name)
    with_gil = getattr(pyspiel.Bot, name, None)

    @wraps(original)
    def method(bot: Any, *args: Any, **keywords: Any) -> Any:
        given = (*args, *keywords.values())
        if not any(map(_is_ours, given)):
            return original(bot, *args, **keywords)
        if with_gil is None:
            raise TypeError(
                f"{cls.__name__}.{name} cannot take a game that is written in Python: "
                "use step, or open_spiel.python.algorithms.mcts"
            )
        return with_gil(bot, *given)

    setattr(cls, name, method)


def guard_native_bots() -> None:
    for cls, names in _METHODS_WITHOUT_GIL.items():
        for name in names:
            _guard(cls, name)
