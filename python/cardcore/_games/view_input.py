"""Makes a view from what a seat at a real table knows, or from a pickle."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import count, islice
from typing import Any, SupportsIndex

from cardcore._basics.arguments import is_list
from cardcore._bindings.arguments import read_int
from cardcore._bindings.cardset import CardSet
from cardcore._bindings.state import shuffled
from cardcore._bindings.view import View
from cardcore._bindings.view_input import DealIsOver, fitting_view
from cardcore._notation.decks import words
from cardcore._notation.hands import own_hand
from cardcore._notation.pbn import is_hand
from cardcore._notation.vocabulary import Cards, History, Vocabulary
from cardcore._wording.view_errors import explain_impossible
from cardcore.errors import NotationError, quote

Moves = Iterable[tuple[SupportsIndex, SupportsIndex | str]]
# From the first leader and some moves to their view, or to None if no world fits them.
Fit = Callable[[int, History], View | None]

_NOBODY = -1
# `Game.cards` reads these, or refuses them.
_UNORDERED = (CardSet, Set, Mapping, bytes, bytearray)


def build_view(
    game: Vocabulary,
    max_length: int,
    seat: SupportsIndex,
    dealt: Cards,
    moves: Moves,
    passed: Cards,
    received: Cards,
    leader: SupportsIndex | None,
    sizes: Sequence[SupportsIndex] | None,
    number: SupportsIndex,
    totals: Sequence[SupportsIndex] | None,
    picks_made: SupportsIndex | None = None,
) -> View:
    """See `Game.from_view`. `picks_made`, by all seats, is needed only out of turn in the pass."""
    picks = _read_picks(game, passed)
    got = int(game.cards(received))
    dealt_sizes = (
        shuffled(game, 0, number, None).hand_sizes if sizes is None else _read_sizes(game, sizes)
    )
    history = _read_history(game, moves, max_length)
    given = None if leader is None else read_int(leader, "leader", 0, game.players - 1)
    viewer = read_int(seat, "seat", 0, game.players - 1)
    opener = history[0][0] if history else given
    leads = None if opener is None else opener == viewer
    hand = int(game._read_dealt(own_hand(dealt, viewer, game.players), leads))

    def fit(first: int, seen: History) -> View | None:
        facts = (seat, hand, picks, got, picks_made, first, dealt_sizes, number, totals)
        return fitting_view(game, *facts, *_as_bytes(seen))

    try:
        first = _first_leader(game, fit, given, history)
        view = fit(first, history[:max_length])
    except DealIsOver:
        view = None
    if view is None or len(history) > max_length:
        raise ValueError(_first_fault(game, fit, first, history))
    return view


def reduce_view(view: View, picks_made: int, leader: int) -> tuple[Any, ...]:
    """Put the view of an unfinished deal into plain data."""
    cards = (int(view.dealt), bytes(view.passed), int(view.received))
    deal = (picks_made, leader, view.dealt_sizes, view.number, view.totals)
    return restore_view, (view.game, view.seat, *cards, *deal, *_as_bytes(view.history()))


def restore_view(*facts: Any) -> View:
    """Pickles name this function."""
    view = fitting_view(*facts)
    if view is None:
        raise ValueError("this pickle of a view is damaged: no deal fits it")
    return view


def _as_bytes(history: History) -> tuple[bytes, bytes]:
    return bytes([seat for seat, _ in history]), bytes([move for _, move in history])


def _read_picks(game: Vocabulary, passed: Cards) -> bytes:
    """Keep the order of the cards, if they come in one."""
    in_order: Iterable[object]
    if isinstance(passed, str):
        in_order = game.cards(passed) if is_hand(passed) else words(passed)
    elif isinstance(passed, Iterable) and not isinstance(passed, _UNORDERED):
        in_order = passed
    else:
        in_order = game.cards(passed)
    picks = [game._deck.card(card) for card in islice(in_order, game.num_cards + 1)]
    game.cards(picks)  # refuses a repeated card
    return bytes(picks)


def _read_sizes(game: Vocabulary, sizes: Sequence[SupportsIndex]) -> tuple[int, ...]:
    if not is_list(sizes):
        raise TypeError(f"sizes must be a list of ints, not {type(sizes).__name__}")
    given = islice(sizes, game.players + 1)
    return tuple(read_int(size, "a hand's size", 0, game.num_cards) for size in given)


def _read_history(game: Vocabulary, moves: Moves, max_length: int) -> History:
    if not is_list(moves):
        raise TypeError(f"moves must be a list of (seat, move) pairs, not {type(moves).__name__}")
    history: list[tuple[int, int]] = []
    last_seat, last_move = game.players - 1, game.num_moves - 1
    for index, pair in enumerate(islice(moves, max_length + 1)):
        items = pair if type(pair) is list else tuple(islice(pair, 3)) if is_list(pair) else ()
        if len(items) != 2:
            raise TypeError(f"moves[{index}] must be a (seat, move) pair, not {quote(pair)}")
        try:
            mover = read_int(items[0], "seat", 0, last_seat)
            move = items[1]
            if isinstance(move, str):
                move = game._move_meant(game._parse_move(move), mover, history)
            else:
                move = read_int(move, "move", 0, last_move)
            history.append((mover, move))
        except (ValueError, TypeError) as error:
            kinds = (NotationError, ValueError, TypeError)
            kind = next(kind for kind in kinds if isinstance(error, kind))
            raise kind(f"moves[{index}]: {error}") from None
    return history


def _first_leader(game: Vocabulary, fit: Fit, given: int | None, history: History) -> int:
    """The seat with the first open move, or _NOBODY in the pass."""
    if fit(_NOBODY, ()) is not None:
        return _NOBODY
    if history and given not in (None, history[0][0]):
        raise ValueError(
            f"{_name_move(game, history, 0)} cannot be: `leader` says that seat {given} began. "
            "It means the deal's first leader, and is not needed once there are moves"
        )
    claimed = history[0][0] if history else given
    if claimed is not None and fit(claimed, ()) is not None:
        return claimed
    possible = [seat for seat in range(game.players) if fit(seat, ()) is not None]
    leads = f"the first lead is with seat {' or '.join(map(str, possible))}"
    if history:
        raise ValueError(f"{_name_move(game, history, 0)} cannot be: {leads}")
    if given is not None:
        raise ValueError(f"leader cannot be {given}: {leads}")
    if len(possible) > 1:
        raise ValueError(f"leader is needed before the first move: {leads}")
    return possible[0]


def _first_fault(game: Vocabulary, fit: Fit, first: int, history: History) -> str:
    before = fit(first, ())
    for index in count():
        assert before is not None
        try:
            after = fit(first, history[: index + 1])
        except DealIsOver:
            break
        if after is None:
            reason = explain_impossible(before, *history[index])
            return f"{_name_move(game, history, index)} cannot be: {reason}"
        before = after
    if index + 1 < len(history):
        return f"{_name_move(game, history, index + 1)} cannot be: the deal is over"
    return (
        f"{_name_move(game, history, index)} ends the deal, and then a view holds all the cards: "
        "play the deal from `from_hands` instead"
    )


def _name_move(game: Vocabulary, history: History, index: int) -> str:
    seat, move = history[index]
    return f"moves[{index}], {game.move_name(move)} by seat {seat},"
