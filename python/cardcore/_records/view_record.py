"""Reads the record of a view, as `View.to_record` gives it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from cardcore._bindings.cpu import cpu_path
from cardcore._bindings.view import View
from cardcore._bindings.view_input import fitting_view, is_identical
from cardcore._games import game_class
from cardcore._games.base import Game
from cardcore._games.view_input import build_view
from cardcore._notation.decks import words
from cardcore._records.fields import (
    array_as_list,
    known_fields,
    read_rules,
    seated_move,
    whole,
    whole_float,
)
from cardcore._records.record import check_format, from_record, shared_game
from cardcore.errors import RecordError, quote

# A view is built from these, or else from "world".
_INPUTS = ("game", "rules", "dealt", "passed", "received", "moves")
_NUMBERS = ("number", "seat", "picks", "first_leader", "player", "pass_offset")
_LISTS_OF_NUMBERS = ("totals", "dealt_sizes", "hand_sizes", "scores")
_OTHERS = ("hand", "legal", "phase", "trick", "to_beat")
_CHECKED = _OTHERS + _NUMBERS + _LISTS_OF_NUMBERS
_KEYS = frozenset(("format", "world", *_INPUTS, *_CHECKED))
# How a key's value, or each item of it, is read, and the type that needs no reading.
_READERS: dict[str, tuple[Callable[[Any], Any], type]] = (
    dict.fromkeys(_KEYS, (whole_float, str))
    | dict.fromkeys(_NUMBERS + _LISTS_OF_NUMBERS, (whole, int))
    | dict.fromkeys(("moves", "trick"), (seated_move, str))
)


def view_from_record(record: Mapping[str, Any]) -> View:
    """Make the view of a record such as `View.to_record` gives.

    Only "game", "seat" and "dealt" are required. Every other key of the format must agree with
    the view. A wrong record raises `RecordError`, which names the cause.
    """
    if not isinstance(record, Mapping):
        raise RecordError(
            f"a view's record must be an object with game, seat and dealt, not {quote(record)}"
        )
    if (view := _view_as_written(record)) is not None:
        return view
    try:
        fields = known_fields(record.items(), _KEYS)
        given = {key: _with_ints(key, value) for key, value in fields.items() if value is not None}
        view = _view_of(given)
        _check(view, given)
    except (ValueError, TypeError) as error:
        cpu_path()  # raises for a wrong CARDCORE_CPU, which is no fault of the record
        raise RecordError(str(error)) from None
    return view


def _view_as_written(record: Mapping[str, Any]) -> View | None:
    """The view whose `to_record` gives this very record, which then needs no other check."""
    match record:
        case {
            "game": str(name), "rules": dict(rules), "dealt": list(dealt), "passed": list(passed),
            "received": list(received), "dealt_sizes": list(sizes), "totals": list(totals),
            "moves": list(moves), "first_leader": leader, "picks": picks,
        }:  # fmt: skip
            with suppress(LookupError, TypeError, ValueError):
                game, move_ids, card_ids = _game_with_ids(name, **rules)
                view = fitting_view(
                    game,
                    record["seat"],
                    sum([1 << card_ids[card] for card in dealt]),
                    bytes([card_ids[card] for card in passed]),
                    sum([1 << card_ids[card] for card in received]),
                    picks,
                    -1 if leader is None else leader,
                    tuple(sizes),
                    record["number"],
                    totals,
                    bytes([pair[0] for pair in moves]),
                    bytes([move_ids[pair[1]] for pair in moves]),
                )
                if view is not None and is_identical(view.to_record(), record):
                    return view
    return None


@lru_cache(maxsize=256, typed=True)
def _game_with_ids(name: str, /, **rules: Any) -> tuple[Game, dict[str, int], dict[str, int]]:
    """The game, and its moves and its cards by their canonical names."""
    game, move_ids = shared_game(name, *read_rules(game_class(name), rules).items())
    return game, move_ids, {card: index for index, card in enumerate(game._deck.names)}


def _with_ints(key: str, value: Any) -> Any:
    """A card's id may be 13.0, but "7" is a name. Anything wrong is left to its user to refuse."""
    read, ready = _READERS[key]
    if type(value) is ready:
        return value
    value = array_as_list(value, key)
    if isinstance(value, (list, tuple)):
        return [item if type(item) is ready else read(array_as_list(item, key)) for item in value]
    return read(value)


def _view_of(given: dict[str, Any]) -> View:
    check_format(given.get("format"))
    for key in ("game", "seat", "dealt"):
        if key not in given:
            raise ValueError(f'the record of a view has no "{key}"')
    if "world" in given:
        return from_record(given["world"]).view(given["seat"])
    cls = game_class(given["game"])
    game, _ = shared_game(cls.name, *read_rules(cls, given.get("rules")).items())
    return build_view(
        game,
        game.max_length,
        given["seat"],
        given["dealt"],
        given.get("moves", ()),
        given.get("passed", ()),
        given.get("received", ()),
        given.get("first_leader"),
        given.get("dealt_sizes"),
        given.get("number", 0),
        given.get("totals"),
        given.get("picks"),
    )


def _check(view: View, given: dict[str, Any]) -> None:
    """Refuse a key that disagrees with the view, so that no edit is ignored."""
    has_world = "world" in given
    actual = view.to_record()
    for key in _INPUTS + _CHECKED if has_world else _CHECKED:
        right = actual.get(key)
        if key not in given or given[key] == right:
            continue
        try:
            agrees = _meaning(view.game, key, given[key]) == _meaning(view.game, key, right)
        except (ValueError, TypeError) as error:
            raise ValueError(f"{key}: {error}") from None
        if not agrees:
            origin = 'its "world" gives' if has_world else "its other keys give"
            raise ValueError(
                f'the record has "{key}": {quote(given[key])}, but {origin} {quote(right)}'
            )


def _meaning(game: Game, key: str, value: Any) -> object:
    """A key's value in a form that does not depend on how it is spelt."""
    if value is None:
        return None
    match key:
        case "game":
            return game_class(value)
        case "rules":
            players = {"players": game.players} if "players" in game.options else {}
            return game_class(game.name)(**players | read_rules(type(game), value))
        case "dealt" | "received" | "hand":
            return game.cards(value)
        case "passed":
            return list(map(game._deck.card, words(value) if isinstance(value, str) else value))
        case "phase":
            return str(value).strip().lower()
        case "to_beat":
            return game.move_name(value)
        case "legal":
            return set(map(game.move_name, _listed(value)))
        case "moves" | "trick":
            return [(seat, game.move_name(move)) for seat, move in _listed(value)]
    return _listed(value) if key in _LISTS_OF_NUMBERS else value


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError(f"it must be a list, not {quote(value)}")
    return value
