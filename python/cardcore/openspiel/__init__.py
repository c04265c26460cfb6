"""The games in OpenSpiel.

Importing this module registers `cardcore_hearts`, `cardcore_jinx`, `cardcore_quinto` and
`cardcore_4a4`, for `pyspiel.load_game`. Their parameters are the games' options, `number` and
`totals`.
"""

from collections.abc import Sequence
from typing import Any, SupportsIndex

from cardcore._basics.extras import require
from cardcore._bindings.arguments import read_int
from cardcore._bindings.state import State
from cardcore._games.base import Game, check_game
from cardcore._wording.describe import numbers

require("pyspiel", extra="openspiel")

from cardcore.openspiel._game import MAX_NUMBER, name_of, parameters_of, restore_game  # noqa: E402
from cardcore.openspiel._state import replay  # noqa: E402

__all__ = ["load", "mirror"]


def load(
    game: Game, number: SupportsIndex | None = None, totals: Sequence[SupportsIndex] | None = None
) -> Any:
    """Return the OpenSpiel game for one deal of a game. By default chance picks its number."""
    check_game(game)
    params = parameters_of(game)
    if number is not None:
        params["number"] = read_int(number, "number", 0, MAX_NUMBER)
    if any(checked := game.deal(0, totals=totals).totals):
        params["totals"] = numbers(checked)
    return restore_game(name_of(type(game)), params)


def mirror(state: State) -> Any:
    """Return an OpenSpiel state with the same deal and moves. Its game has the number fixed."""
    if not isinstance(state, State):
        raise TypeError(f"state must be a cardcore.State, not {type(state).__name__}")
    if state._setup:
        raise ValueError("in OpenSpiel a deal starts from a shuffle, not from a position")
    hands = [list(hand) for hand in state.dealt_hands]
    if tuple(map(len, hands)) != state.game.deal(0, state.number).hand_sizes:
        raise ValueError("in OpenSpiel the 14s go to the two seats after the dealer")
    game = load(state.game, state.number, state.totals)
    return replay(game, state.number, hands, [move for _, move in state.history()])
