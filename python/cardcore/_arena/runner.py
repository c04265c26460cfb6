"""Plays an arena's deals, here or in an executor, and hands them back in order."""

import time
import traceback
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsIndex

from cardcore._basics.printable import printable
from cardcore._games.base import Game
from cardcore._state import State
from cardcore._view import View
from cardcore.errors import quote

Player = Callable[[View], SupportsIndex | str]

IN_FLIGHT = 128
# Long enough to hide the cost of sending a task, and short enough to stop soon when asked.
_TASK_SECONDS = 0.05
_MOST_DEALS_IN_TASK = 250
_LONGEST_CAUSE = 500


class PlayerError(RuntimeError):
    """A player raised an exception or made an illegal move, which stopped an arena.

    `name` is the player's name, `index` its place among the players and `seat` where it sat.
    `record` is the deal up to its turn: `cc.from_record(record).view(seat)` is what it was shown.
    """

    def __init__(
        self, message: str, name: str, index: int, seat: int, record: dict[str, Any]
    ) -> None:
        super().__init__(message)
        self.name, self.index, self.seat, self.record = name, index, seat, record

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.name, self.index, self.seat, self.record), vars(self)


class Outcome(NamedTuple):
    """One deal: each player's mean return over the rotations, and these if they are kept."""

    returns: tuple[float, ...]
    states: list[State]


def sides_of(game: Game) -> int:
    """How many players an arena takes: one for each seat, or for each team."""
    return 2 if game.name == "quinto" else game.players


def describe_exception(error: BaseException) -> str:
    """Such as "KeyError: 3 (bot.py, line 7)", on one line."""
    text = "".join(traceback.format_exception_only(error))
    cause = " ".join(text.split())[:_LONGEST_CAUSE]
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if frames and not frames[-1].filename.startswith("<frozen"):
        cause += f" ({frames[-1].filename}, line {frames[-1].lineno})"
    return printable(cause)


def take_turn(state: State, seat: int, player: Player, name: str, index: int) -> None:
    """Make the move that a player chooses, or raise `PlayerError` and change nothing."""

    def failure(deed: str) -> PlayerError:
        where = f"seat {seat}, deal {state.number}, move {len(state.history()) + 1}"
        message = f"player {quote(name)} ({where}) {deed}"
        return PlayerError(message, name, index, seat, state.to_record())

    view = state.view(seat)
    try:
        move = player(view)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # SystemExit and asyncio's CancelledError too
        raise failure(f"raised {describe_exception(error)}") from error
    try:
        state.play(move)
    except Exception as error:
        raise failure(f"returned {quote(move)}: {error}") from error


@dataclass(frozen=True)
class Contest:
    """All that a worker needs to play any of the deals."""

    game: Game
    players: tuple[Player, ...]
    names: tuple[str, ...]
    seed: int
    keeps_states: bool

    def play(self, number: int) -> Outcome:
        """In rotation r, player p has seat p + r, and its partner's too."""
        sides = len(self.players)
        sums = [0.0] * sides
        states = []
        for rotation in range(sides):
            state = self.game.deal(self.seed, number)
            while (seat := state.player) is not None:
                index = (seat - rotation) % sides
                take_turn(state, seat, self.players[index], self.names[index], index)
            for seat, gain in enumerate(state.returns()[:sides]):
                sums[(seat - rotation) % sides] += gain
            states.append(state)
        return Outcome(tuple(total / sides for total in sums), states if self.keeps_states else [])

    def outcomes(
        self, deals: int, executor: Executor | None, in_flight: int = IN_FLIGHT
    ) -> Generator[Outcome, None, None]:
        """Yield deals 0, 1, ... Closing the generator cancels the work that has not started."""
        if executor is None:
            yield from map(self.play, range(deals))
            return
        pending: deque[Future[tuple[list[Outcome], float]]] = deque()
        sent, size = 0, 1
        try:
            while pending or sent < deals:
                while sent < deals and len(pending) < in_flight:
                    numbers = range(sent, min(sent + size, deals))
                    pending.append(executor.submit(play_deals, self, numbers))
                    sent = numbers.stop
                # Taking them in order makes even the first failure independent of the split.
                outcomes, seconds = pending[0].result()
                pending.popleft()
                fitting = int(_TASK_SECONDS * len(outcomes) / max(seconds, 1e-6))
                size = max(1, min(fitting, _MOST_DEALS_IN_TASK))
                yield from outcomes
        finally:
            for future in pending:
                future.cancel()


def play_deals(contest: Contest, numbers: range) -> tuple[list[Outcome], float]:
    """A worker's task. It also returns the seconds that it took, to size the next ones."""
    start = time.perf_counter()
    return [contest.play(number) for number in numbers], time.perf_counter() - start
