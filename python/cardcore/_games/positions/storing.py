"""States and views that start from a position, as plain data."""

from collections.abc import Mapping
from typing import Any

from cardcore._bindings.state import State
from cardcore._bindings.view import View, view_of
from cardcore._games.positions.reader import Facts, PositionReader, Setup


def facts_of(reader: type[PositionReader], state: State) -> Facts:
    """The arguments of `from_position`, less the hands, the number and the totals."""
    start = state._at_start()
    assert start._setup is not None
    return {"player": start.player, **reader.facts(start, Setup(*start._setup))}


def reduce_state(reader: type[PositionReader], state: State) -> tuple[Any, ...]:
    hands = tuple(map(int, state.dealt_hands))
    moves = bytes(move for _, move in state.history())
    facts = facts_of(reader, state)
    return restore_position, (state.game, hands, state.number, state.totals, facts, moves)


def reduce_view(view: View) -> tuple[Any, ...]:
    """Every world that fits gives the same view, and a sampled one tells no more than the view."""
    return view_of, (view.sample(0), view.seat)


def restore_position(
    game: Any, hands: object, number: object, totals: object, facts: Mapping[str, Any], moves: bytes
) -> State:
    """Pickles name this function."""
    state: State = game.from_position(hands, number=number, totals=totals, **facts)
    for move in moves:
        state.play(move)
    return state
