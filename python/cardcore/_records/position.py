"""Reads the "position" of a record in format 2."""

from collections.abc import Mapping
from typing import Any

from cardcore._records.fields import known_fields, whole, whole_float
from cardcore.errors import quote

# Under these keys "7" is a name, and not a number.
_NAMING = frozenset(("trick", "taken", "face_down", "to_beat"))


def read_position(record: Mapping[str, Any]) -> dict[str, Any] | None:
    """Return `player` and the keywords for `from_position`, or None for a whole deal."""
    given = known_fields(record.items(), ("position",)).get("position")
    if given is None:
        return None
    if not isinstance(given, Mapping) or not all(isinstance(key, str) for key in given):
        raise TypeError(f"position must be an object with player, not {quote(given)}")
    fields = known_fields(given.items(), {key.strip().lower() for key in given})
    if fields.get("player") is None:
        raise ValueError('the position has no "player"')
    for key, value in fields.items():
        read = whole_float if key in _NAMING else whole
        if isinstance(value, Mapping):
            fields[key] = {whole(seat): read(item) for seat, item in value.items()}
        else:
            fields[key] = list(map(read, value)) if isinstance(value, list) else read(value)
    return fields
