"""Asks players for their moves, and says which one failed and how."""

import os
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, SupportsIndex

from cardcore._arena.result import ArenaResult
from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore.errors import printable, quote

Player = Callable[[View], SupportsIndex | str]

_LONGEST_CAUSE = 500
_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"


class PlayerError(RuntimeError):
    """A player raised an exception or made an illegal move, which stopped an arena.

    `name` is the player's name, `index` its place among the players and `seat` where it sat.
    `record` is the deal up to its turn: `cc.from_record(record).view(seat)` is what it was shown.
    `result` has the deals that were finished before it.
    """

    result: ArenaResult | None = None

    def __init__(
        self, message: str, name: str, index: int, seat: int, record: dict[str, Any]
    ) -> None:
        super().__init__(message)
        self.name, self.index, self.seat, self.record = name, index, seat, record

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.name, self.index, self.seat, self.record), vars(self)


def describe_exception(error: BaseException) -> str:
    """Such as "KeyError: 3 (bot.py, line 7)", on one line."""
    text = "".join(traceback.format_exception_only(error))
    cause = " ".join(text.split())[:_LONGEST_CAUSE]
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if frames and not frames[-1].filename.startswith(("<frozen", _PACKAGE)):
        cause += f" ({frames[-1].filename}, line {frames[-1].lineno})"
    return printable(cause)


def blame(state: State, name: str, index: int, deed: str) -> PlayerError:
    """The error for something that the player to move did."""
    seat = state.player
    assert seat is not None
    where = f"seat {seat}, deal {state.number}, move {len(state.history()) + 1}"
    message = f"player {quote(name)} ({where}) {deed}"
    return PlayerError(message, name, index, seat, state.to_record())


def take_turn(state: State, seat: int, player: Player, name: str, index: int) -> None:
    """Make the move that a player chooses, or raise `PlayerError` and change nothing."""
    view = state.view(seat)
    try:
        move = player(view)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # SystemExit and asyncio's CancelledError too
        raise blame(state, name, index, f"raised {describe_exception(error)}") from error
    make_move(state, move, name, index)


def make_move(state: State, move: SupportsIndex | str, name: str, index: int) -> None:
    """Make a player's move, or raise `PlayerError` and change nothing."""
    try:
        state.play(move)
    except Exception as error:
        raise blame(state, name, index, f"returned {quote(move)}: {error}") from error
