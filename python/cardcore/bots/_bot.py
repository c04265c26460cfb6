"""What every built-in bot has: a seed, checks on its view, and a stable pickle."""

import copy
import hashlib
import struct
from typing import Any, ClassVar, Self

from cardcore._basics.arguments import Seed
from cardcore._bindings.arguments import read_seed
from cardcore._bindings.view import View
from cardcore.errors import quote


def mixed(seed: int, key: int) -> int:
    """Return 64 bits that look random, and depend on two numbers below 2**64 alone."""
    digest = hashlib.blake2b(struct.pack("<QQ", seed, key), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def legal_moves_of(view: View, name: str) -> list[int]:
    """Refuse, in the name of a player, all but the view of a seat that is to move."""
    if not isinstance(view, View):
        raise TypeError(f"{name} takes a View, such as state.view(state.player), not {quote(view)}")
    if moves := view.legal_moves():
        return moves
    if view.is_over:
        raise ValueError(f"{name} has no move to make: the deal is over")
    raise ValueError(
        f"{name} has no move to make: this is seat {view.seat}'s view, "
        f"and seat {view.player} is to move"
    )


def restore_bot(kind: type["Bot"], settings: dict[str, Any]) -> "Bot":
    """Pickles name this function."""
    _check_is_bot(kind)
    return kind(**settings)


def restore_subclass(kind: type["Bot"], settings: dict[str, Any]) -> "Bot":
    """Skip the class's own `__init__`, which may take anything. Pickles name this function."""
    _check_is_bot(kind)
    bot = object.__new__(kind)
    _built_in_base(kind).__init__(bot, **settings)
    return bot


def _check_is_bot(kind: object) -> None:
    if not (isinstance(kind, type) and issubclass(kind, Bot)):
        raise TypeError(f"{quote(kind)} is no bot")


def _built_in_base(kind: type["Bot"]) -> type["Bot"]:
    return next(base for base in kind.__mro__ if base.__module__.partition(".")[0] == "cardcore")


class Bot:
    """A player that never changes, so threads can share it and any process can stand in for it."""

    name: ClassVar[str]

    def __init__(self, seed: Seed | None = None) -> None:
        self._seed = read_seed(seed)

    @property
    def seed(self) -> int:
        """The seed that was given, or the one drawn in place of None."""
        return self._seed

    def _reseeded(self, stream: int) -> Self:
        """A copy that draws other random numbers."""
        other = copy.copy(self)
        other._seed = mixed(self._seed, stream)
        return other

    def _moves_of(self, view: View) -> list[int]:
        return legal_moves_of(view, self.name)

    def _settings(self) -> dict[str, Any]:
        return {"seed": self._seed}

    def __reduce__(self) -> tuple[Any, ...]:
        made_from = (type(self), self._settings())
        if _built_in_base(type(self)) is type(self):
            return restore_bot, made_from
        built_in = vars(restore_subclass(*made_from))
        own = {name: value for name, value in vars(self).items() if name not in built_in}
        return restore_subclass, made_from, own

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self._settings().items())
        return f"{type(self).__name__}({settings})"
