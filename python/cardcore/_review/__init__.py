"""What each choice of a deal cost, judged by what its seat could know."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, SupportsIndex

from cardcore import bots
from cardcore._bindings.arguments import read_int
from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._review.action_values import Valued, value_moves
from cardcore.bots._flat import FlatBot
from cardcore.bots._search import SearchBot
from cardcore.errors import quote

SIMULATIONS = 2_000


class Choice(NamedTuple):
    """One reviewed move, `state.history()[index]`: it earns `loss` points less than `best`."""

    index: int  # type: ignore[assignment]
    seat: int
    played: int
    best: int
    loss: float
    error: float


class Judged(NamedTuple):
    choice: Choice
    values: list[Valued]
    signed_loss: float  # for totals: see `ValuedMoves`
    error: float


def review(
    state: State, seat: SupportsIndex | None = None, bot: Callable[[View], object] | None = None
) -> list[Choice]:
    """Return a `Choice` for each move of a deal that was not forced: one seat's, or every seat's.

    `bot` is a search bot, by default a seeded expert. It sees only the mover's view. `loss` is
    never negative, and `error` is its standard error.
    """
    if not isinstance(state, State):
        raise TypeError(f"state must be a State, not {quote(state)}")
    only = None if seat is None else read_int(seat, "seat", 0, state.game.players - 1)
    return [judged.choice for judged in judge(state, only, checked_judge(bot))]


def checked_judge(bot: object, seed: int = 0) -> FlatBot:
    if bot is None:
        bot = bots.make("expert", seed, simulations=SIMULATIONS)
    if not isinstance(bot, SearchBot):
        raise TypeError(
            "a review needs a bot that values moves, such as cardcore.bots.make('expert'), "
            f"'pimc' or 'ismcts', not {quote(bot)}"
        )
    # A tree tries its moves in different worlds, so they cannot be compared in pairs.
    return bot if isinstance(bot, FlatBot) else bots.PimcBot(**SearchBot._settings(bot))


def judge(state: State, seat: int | None, bot: FlatBot) -> Iterator[Judged]:
    for index, view, played in choices_in(state, seat):
        values, signed_loss, error = value_moves(bot, view, played)
        own = next(each for each in values if each.moves == (played,))
        choice = Choice(index, view.seat, played, values[0].moves[0], own.loss, own.error)
        yield Judged(choice, values, signed_loss, error)


def choices_in(state: State, seat: int | None) -> Iterator[tuple[int, View, int]]:
    """The index, the mover's view and the move, wherever there was more than one."""
    for index, (before, mover, move) in enumerate(steps_of(state)):
        if seat in (None, mover) and len(before.legal_moves()) > 1:
            yield index, before.view(mover), move


def steps_of(state: State) -> Iterator[tuple[State, int, int]]:
    """The state before each move, with its seat and the move."""
    replay = state.clone()
    history = replay.history()
    for _ in history:
        replay.undo()
    for seat, move in history:
        yield replay.clone(), seat, move
        replay.play(move)
