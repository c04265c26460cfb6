"""The kinds of option that a game can have. Each is a read-only attribute of its game."""

import operator
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from cardcore._bindings.cardset import card_set
from cardcore._bindings.engine import Engine
from cardcore._notation.decks import is_integer, plain
from cardcore.errors import NotationError, OptionError, quote

Value = bool | int | str | None


class Option(ABC):
    """One option: its default, the values that it takes, and their codes for the kernel."""

    name: str
    index: int  # its place among the game's options

    def __init__(self, default: Value, doc: str) -> None:
        self.default = default
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.index = sum(
            isinstance(other, Option) and hasattr(other, "index") for other in vars(owner).values()
        )

    def __get__(self, game: Engine | None, owner: type) -> "Value | Option":
        return self if game is None else game._values[self.index]

    def __set__(self, game: Engine, value: object) -> None:
        raise AttributeError(f"a game cannot be changed: use game.replace({self.name}=...)")

    @property
    @abstractmethod
    def allowed(self) -> str:
        """The values that it takes, in words."""

    @abstractmethod
    def checked(self, value: object) -> Value:
        """Return the value in its canonical form, or raise `OptionError`."""

    def code(self, value: Value) -> int:
        return int(value or 0)

    def _wrong(self, value: object) -> OptionError:
        return OptionError(f"{self.name} must be {self.allowed}, not {quote(value)}")


class Flag(Option):
    @property
    def allowed(self) -> str:
        return "True or False"

    def checked(self, value: object) -> bool:
        if not isinstance(value, (bool, np.bool_)):
            raise self._wrong(value)
        return bool(value)


class Number(Option):
    """It takes None only if that is its default."""

    def __init__(self, default: int | None, low: int, high: int, doc: str) -> None:
        super().__init__(default, doc)
        self.low = low
        self.high = high

    @property
    def allowed(self) -> str:
        or_none = ", or None" if self.default is None else ""
        return f"a whole number from {self.low:,} to {self.high:,}{or_none}"

    def checked(self, value: object) -> int | None:
        if self.default is None and _is_none(value):
            return None
        if isinstance(value, np.ndarray) or not is_integer(value):
            raise self._wrong(value)
        number = int(operator.index(value))
        if not self.low <= number <= self.high:
            raise self._wrong(number)
        return number


class Choice(Option):
    def __init__(self, choices: tuple[str, ...], doc: str, **nicknames: str) -> None:
        super().__init__(choices[0], doc)
        self.choices = choices
        self._by_plain_name = {plain(choice): choice for choice in choices} | nicknames

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(map(repr, self.choices))

    def checked(self, value: object) -> str:
        chosen = self._by_plain_name.get(plain(value)) if isinstance(value, str) else None
        if chosen is None:
            raise self._wrong(value)
        return chosen

    def code(self, value: Value) -> int:
        return self.choices.index(value)


class SomeCards(Option):
    """Cards of the deck with this name, or None. They read back as names, in order."""

    def __init__(self, deck_name: str, doc: str) -> None:
        super().__init__(None, doc)
        self._deck_name = deck_name

    @property
    def allowed(self) -> str:
        return "some cards, or None"

    def checked(self, value: object) -> str | None:
        if _is_none(value):
            return None
        try:
            return str(card_set(self._deck_name, value))
        except (NotationError, TypeError) as error:
            raise OptionError(f"{self.name}: {error}") from None

    def code(self, value: Value) -> int:
        return int(card_set(self._deck_name, value or ""))


def _is_none(value: object) -> bool:
    """A command line and OpenSpiel can give None only as text."""
    return value is None or (isinstance(value, str) and plain(value) == "NONE")


# These return Any so that a game can annotate each option with the type of its value.
def flag(default: bool, doc: str) -> Any:
    return Flag(default, doc)


def number(default: int | None, low: int, high: int, doc: str) -> Any:
    return Number(default, low, high, doc)


def some_cards(deck_name: str, doc: str) -> Any:
    return SomeCards(deck_name, doc)


def choice(choices: tuple[str, ...], doc: str, **nicknames: str) -> Any:
    """The first choice is the default."""
    return Choice(choices, doc, **nicknames)
