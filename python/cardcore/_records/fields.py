"""Keys, numbers and option values as people write them, in records and on the command line."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from cardcore._games.base import Game
from cardcore._games.options import Flag, Number, Value
from cardcore.errors import OptionError, quote

_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "off", "0"), False)
_DIGITS = re.compile(r"\s*([+-]?[0-9]{1,30})(?:\.0+)?\s*")
# From here on a float no longer tells which whole number was written.
_LEAST_INEXACT_FLOAT = 2**53
_LISTS = (list, tuple)
# Far more than any key of a record needs.
_MAX_ENTRIES = 2**16

Pairs = Iterable[tuple[Any, Any]]


class Clash(NamedTuple):
    """Stands for the value of a key that a JSON object gives twice, in different ways."""

    first: object
    second: object

    def describe(self, key: str) -> str:
        return f"{key} is given twice, as {quote(self.first)} and as {quote(self.second)}"


def object_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a dict for the JSON decoder, which by itself would keep the last of repeated keys."""
    members = dict(pairs)
    if len(members) < len(pairs):
        for key, value in pairs:
            if type(members[key]) is not Clash and members[key] != value:
                members[key] = Clash(value, members[key])
    return members


def known_fields(pairs: Pairs, known: Container[str]) -> dict[str, Any]:
    """Keep the known keys, whatever their letter case and outer spaces."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key not in known:
            if not isinstance(key, str):
                continue
            key = key.strip().lower()
            if key not in known:
                continue
        if key in fields and fields[key] != value:
            value = Clash(fields[key], value)
        if type(value) is Clash:
            raise ValueError(value.describe(key))
        fields[key] = value
    return fields


def array_as_list(value: Any, key: str) -> Any:
    """Turn a NumPy array into lists, and leave anything else to be checked by its user."""
    if not isinstance(value, np.ndarray):
        return value
    if value.size > _MAX_ENTRIES:
        raise ValueError(f"{key} can have at most {_MAX_ENTRIES:,} entries, not {value.size:,}")
    return value.tolist()


def whole_float(value: Any) -> Any:
    """Turn 13.0 into 13, and leave anything else to be checked by its user."""
    if isinstance(value, float) and value.is_integer() and abs(value) < _LEAST_INEXACT_FLOAT:
        return int(value)
    return value


def whole(value: Any) -> Any:
    """Turn 13.0 and "13" into 13, and leave anything else to be checked by its user."""
    if type(value) is int:
        return value
    if isinstance(value, str) and (digits := _DIGITS.fullmatch(value)):
        return int(digits[1])
    return whole_float(value)


def whole_floats(value: Any) -> Any:
    """`whole_float`, of a value or of each item of a list."""
    if isinstance(value, _LISTS):
        return [item if type(item) is str else whole_float(item) for item in value]
    return whole_float(value)


def seated_move(value: Any) -> Any:
    """Read the numbers of a [seat, move] pair, or of a move alone."""
    if isinstance(value, _LISTS) and len(value) == 2:
        seat, move = value
        return [
            seat if type(seat) is int else whole(seat),
            move if type(move) is str else whole_float(move),
        ]
    return whole_float(value)


def flag(value: Any) -> Any:
    """Turn "yes" into True, and leave anything else to be checked by its user."""
    return _TRUTHS.get(value.strip().lower(), value) if isinstance(value, str) else value


def read_options(cls: type[Game], pairs: Pairs) -> dict[str, Value]:
    """Check (name, value) pairs as options of a game. Any value may be given as text."""
    options: dict[str, Value] = {}
    for name, value in pairs:
        option = cls._options.get(name.strip().lower()) if isinstance(name, str) else None
        if option is None:
            raise cls._unknown_option(name)
        if type(value) is Clash:
            raise OptionError(value.describe(option.name))
        if isinstance(option, Number):
            value = whole(value)
        elif isinstance(option, Flag):
            value = flag(value)
        value = option.checked(value)
        if options.setdefault(option.name, value) != value:
            raise OptionError(Clash(options[option.name], value).describe(option.name))
    return options


def read_rules(cls: type[Game], rules: object) -> dict[str, Value]:
    """Check a record's "rules", which may be left out."""
    if not (rules is None or type(rules) is dict or isinstance(rules, Mapping)):
        raise TypeError(f"rules must be an object of options, not {quote(rules)}")
    return read_options(cls, rules.items()) if rules else {}
