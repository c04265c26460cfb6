"""What each choice of a deal cost, judged by what its seat could know."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, SupportsIndex

from cardcore._bindings.arguments import read_int
from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._review.appraisal import Valued, appraise, checked_judge
from cardcore.bots._flat import FlatBot
from cardcore.errors import quote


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


def judge(state: State, seat: int | None, bot: FlatBot) -> Iterator[Judged]:
    for index, view, played in choices_in(state, seat):
        values = appraise(bot, view, played)
        own = next(each for each in values if each.moves == (played,))
        yield Judged(
            Choice(index, view.seat, played, values[0].moves[0], own.loss, own.error), values
        )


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
