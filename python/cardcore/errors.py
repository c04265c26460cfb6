"""The exceptions that cardcore raises beside Python's own."""

import reprlib

__all__ = ["IllegalMove", "NotationError", "OptionError", "RecordError", "SearchLimit"]


class NotationError(ValueError):
    """A card or move that cannot be read, or a card that is not in the game's deck."""


class IllegalMove(ValueError):
    """A move that the rules forbid. The message names the rule."""


class OptionError(ValueError, TypeError):
    """An unknown game, preset or option, or a value that an option cannot take.

    It is a TypeError too, because that is what Python raises for an unknown keyword.
    """


class RecordError(ValueError):
    """A record that is no legal deal, or a file of records that cannot be read."""


class SearchLimit(RuntimeError):
    """A search needed more nodes than it was allowed."""


_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60
_SHORT.maxlevel = 2


def printable(text: str) -> str:
    """Escape the characters that a terminal would obey or could not show."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quote(value: object) -> str:
    """Show a user's value in a message: short, and with control characters escaped."""
    try:
        return printable(_SHORT.repr(value))
    except ValueError:
        return "a number too long to print"
