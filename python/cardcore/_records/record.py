"""Replays one record, and says what is wrong with it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from cardcore._bindings.arguments import whole_number
from cardcore._bindings.cpu import cpu_path
from cardcore._bindings.state import State, replayed
from cardcore._games import game_class
from cardcore._games.base import POSITION_FORMAT, RECORD_FORMAT, Game
from cardcore._games.options import Value
from cardcore._notation import pbn
from cardcore._notation.decks import words
from cardcore._records.fields import (
    array_as_list,
    flag,
    known_fields,
    read_rules,
    seated_move,
    whole,
    whole_float,
    whole_floats,
)
from cardcore.errors import OptionError, RecordError, quote

_KEYS = frozenset(("format", "game", "rules", "number", "totals", "hands", "moves", "scores"))
# The keys of a position that hold no numbers. Among cards and moves, "7" is a name.
_POSITION_READERS = {
    "trick": seated_move,
    "taken": whole_floats,
    "face_down": whole_float,
    "to_beat": whole_float,
    "hearts_broken": flag,
    "has_played": flag,
}


def from_record(record: Mapping[str, Any]) -> State:
    """Replay a record such as `State.to_record` gives, checking every move and any scores.

    Only "game" and "hands" are required. A wrong record raises `RecordError`, which names the
    cause, and the move if there is one, counted from 1.
    """
    if type(record) is not dict and not isinstance(record, Mapping):
        raise RecordError(f"a record must be an object with game and hands, not {quote(record)}")
    try:
        return _replay(known_fields(record.items(), _KEYS), record)
    except (ValueError, TypeError) as error:
        cpu_path()  # raises for a wrong CARDCORE_CPU, which is no fault of the record
        raise RecordError(str(error)) from None


def _replay(fields: dict[str, Any], record: Mapping[str, Any]) -> State:
    version = check_format(fields.get("format"))
    for key in ("game", "hands"):
        if fields.get(key) is None:
            raise ValueError(f'the record has no "{key}"')
    hands, seats = _hands(fields["hands"])
    game, move_ids = _game(fields["game"], fields.get("rules"), seats)
    number = 0 if fields.get("number") is None else _number(fields["number"], "number")
    totals = _numbers(fields.get("totals"), "totals")
    moves = _moves(fields.get("moves"), game)
    # In format 1, "position" is one more key for a user's own notes.
    if version >= POSITION_FORMAT and (position := _position(record)) is not None:
        given_number = None if fields.get("number") is None else number
        reader = game._reader()(game, hands, position.pop("player"), given_number, totals)
        state = reader.state(position)
        _play_each(state, moves)
    else:
        try:
            state = replayed(game, hands, number, totals, map(move_ids.__getitem__, moves))
        except (KeyError, ValueError, TypeError):
            # Not every move has its canonical name, or something is wrong: go one move at a time.
            state = replayed(game, hands, number, totals, ())
            _play_each(state, moves)
    _check_scores(state, _numbers(fields.get("scores"), "scores"))
    return state


def check_format(given: object) -> int:
    version = RECORD_FORMAT if given is None else _number(given, "format")
    if version > POSITION_FORMAT:
        raise ValueError(
            f"format {quote(version)} is newer than this release, which reads up to format "
            f"{POSITION_FORMAT}: upgrade cardcore"
        )
    if version < 1:
        raise ValueError(f"there is no format {quote(version)}: the first is 1")
    return version


def _position(record: Mapping[str, Any]) -> dict[str, Any] | None:
    """Return `player` and the keywords for `from_position`, or None for a whole deal."""
    given = known_fields(record.items(), ("position",)).get("position")
    if given is None:
        return None
    if not isinstance(given, Mapping) or not all(isinstance(key, str) for key in given):
        raise TypeError(f"position must be an object with player, not {quote(given)}")
    fields = known_fields(given.items(), {key.strip().lower() for key in given})
    if fields.get("player") is None:
        raise ValueError('the position has no "player"')
    for key, field in fields.items():
        read, value = _POSITION_READERS.get(key, whole), array_as_list(field, key)
        if isinstance(value, Mapping):
            fields[key] = {whole(seat): read(item) for seat, item in value.items()}
        else:
            fields[key] = list(map(read, value)) if isinstance(value, list) else read(value)
    return fields


def _hands(given: object) -> tuple[object, int | None]:
    """The hands, and how many there are if they are a list."""
    if isinstance(given, str) and pbn.is_deal(given):
        return given, None
    hands = [hand if type(hand) is str else whole_floats(hand) for hand in _list(given, "hands")]
    return hands, len(hands)


def _list(value: object, key: str) -> Sequence[Any]:
    if type(value) is list:
        return value
    value = array_as_list(value, key)
    if not isinstance(value, list | tuple):
        raise TypeError(f"{key} must be a list, not {quote(value)}")
    return value


def _numbers(value: object, key: str) -> list[int] | None:
    if value is None:
        return None
    return [
        number if type(number) is int else _number(number, f"each of the {key}")
        for number in _list(value, key)
    ]


def _number(value: object, name: str) -> int:
    if type(value) is int:
        return value
    try:
        return whole_number(whole(value), name)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {quote(value)}") from None


def _moves(moves: object, game: Game) -> Sequence[Any]:
    if isinstance(moves, str):
        return list(islice(words(moves), game.max_length + 1))
    return () if moves is None else _list(moves, "moves")


def _game(name: object, rules: object, hands: int | None) -> tuple[Game, dict[str, int]]:
    cls = game_class(name)
    options = read_rules(cls, rules)
    # Hearts with three hands and no `players` is likelier to have lost a hand.
    has_seats = "players" in cls._options and "players" not in cls._newer_options
    if has_seats and hands is not None and "players" not in options:
        try:
            options["players"] = cls._options["players"].checked(hands)
        except OptionError as error:
            raise ValueError(f"there is one hand for each player, and {error}") from None
    return shared_game(cls.name, *options.items())


@lru_cache(maxsize=256)
def shared_game(name: str, *options: tuple[str, Value]) -> tuple[Game, dict[str, int]]:
    """The game, and its moves by their canonical names."""
    game = game_class(name)(**dict(options))
    return game, {move_name: move for move, move_name in enumerate(game._move_names)}


def _play_each(state: State, moves: Sequence[Any]) -> None:
    for count, move in enumerate(moves, start=1):
        try:
            state.play(whole_float(move))
        except (ValueError, TypeError) as error:
            raise ValueError(f"move {count} ({quote(move)}): {error}") from None


def _check_scores(state: State, scores: list[int] | None) -> None:
    if scores is None or tuple(scores) == state.scores():
        return
    if not state.is_over:
        raise ValueError(
            f"the record has the scores {quote(scores)}, but its deal is not over "
            f"after {len(state.history())} moves"
        )
    raise ValueError(
        f"the record has the scores {quote(scores)}, but its moves give {list(state.scores())}"
    )
