"""Reads the record of a view, as `View.to_record` gives it."""

from collections.abc import Mapping
from typing import Any

from cardcore._bindings.cpu import cpu_path
from cardcore._bindings.view import View
from cardcore._games import game_class
from cardcore._games.view_input import build_view
from cardcore._records.fields import known_fields, read_rules, whole
from cardcore._records.record import check_format, from_record
from cardcore.errors import RecordError, quote

_KEYS = frozenset(
    ("format", "game", "rules", "number", "totals", "seat", "dealt", "dealt_sizes", "passed")
) | {"received", "picks", "first_leader", "moves", "hand", "legal", "world"}


def view_from_record(record: Mapping[str, Any]) -> View:
    """Make the view of a record such as `View.to_record` gives.

    Only "game", "seat" and "dealt" are required. Any "hand" and "legal" are checked. A wrong
    record raises `RecordError`, which names the cause.
    """
    if not isinstance(record, Mapping):
        raise RecordError(
            f"a view's record must be an object with game, seat and dealt, not {quote(record)}"
        )
    try:
        fields = known_fields(record.items(), _KEYS)
        given = {key: value for key, value in fields.items() if value is not None}
        view = _view_of(given)
        _check(view, given)
    except (ValueError, TypeError) as error:
        cpu_path()  # raises for a wrong CARDCORE_CPU, which is no fault of the record
        raise RecordError(str(error)) from None
    return view


def _view_of(given: dict[str, Any]) -> View:
    check_format(given.get("format"))
    for key in ("game", "seat", "dealt"):
        if key not in given:
            raise ValueError(f'the record of a view has no "{key}"')
    seat = whole(given["seat"])
    if "world" in given:
        return from_record(given["world"]).view(seat)
    cls = game_class(given["game"])
    game = cls(**read_rules(cls, given.get("rules")))
    return build_view(
        game,
        game.max_length,
        seat,
        given["dealt"],
        given.get("moves", ()),
        given.get("passed", ()),
        given.get("received", ()),
        whole(given.get("first_leader")),
        given.get("dealt_sizes"),
        whole(given.get("number", 0)),
        given.get("totals"),
        whole(given.get("picks")),
    )


def _check(view: View, given: dict[str, Any]) -> None:
    game = view.game
    if "hand" in given and game.cards(given["hand"]) != view.hand:
        raise ValueError(
            f"the record has the hand {quote(given['hand'])}, but its moves leave {view.hand}"
        )
    if "legal" in given:
        if not isinstance(given["legal"], list | tuple):
            raise TypeError(f"legal must be a list, not {quote(given['legal'])}")
        legal = [game.move_name(move) for move in view.legal_moves()]
        if set(map(game.move_name, given["legal"])) != set(legal):
            raise ValueError(
                f"the record has the legal moves {quote(given['legal'])}, but the rules give "
                f"{' '.join(legal) or 'none'}"
            )
