"""The built-in players. A player is any callable from a `View` to a move."""

import inspect
from collections.abc import Callable
from typing import Literal, overload

from cardcore._basics.arguments import Seed
from cardcore._bindings.view import View
from cardcore.bots._expert import ExpertBot
from cardcore.bots._heuristic import HeuristicBot
from cardcore.bots._ismcts import IsmctsBot
from cardcore.bots._model import from_model
from cardcore.bots._pimc import PimcBot
from cardcore.bots._policy import PolicyBot
from cardcore.bots._program import program
from cardcore.bots._random import RandomBot
from cardcore.errors import OptionError, quote

__all__ = [
    "NAMES",
    "HeuristicBot",
    "IsmctsBot",
    "PimcBot",
    "RandomBot",
    "from_model",
    "make",
    "program",
]

_BOTS: dict[str, Callable[..., Callable[[View], int]]] = {
    "random": RandomBot,
    "heuristic": HeuristicBot,
    "policy": PolicyBot,
    "pimc": PimcBot,
    "ismcts": IsmctsBot,
    "expert": ExpertBot,
}
NAMES = tuple(_BOTS)


# A type checker takes a list of players for a list of objects, unless their types are unions.
@overload
def make(
    name: Literal["random", "heuristic"], seed: Seed | None = None, **options: object
) -> RandomBot | HeuristicBot: ...
@overload
def make(
    name: Literal["pimc", "ismcts", "expert"], seed: Seed | None = None, **options: object
) -> PimcBot | IsmctsBot | ExpertBot: ...
@overload
def make(name: Literal["policy"], seed: Seed | None = None, **options: object) -> PolicyBot: ...
@overload
def make(name: str, seed: Seed | None = None, **options: object) -> Callable[[View], int]: ...
def make(name: str, seed: Seed | None = None, **options: object) -> Callable[[View], int]:
    """Return a built-in player: "random", "heuristic", "policy", "pimc", "ismcts" or "expert".

    The last three take `simulations` or `seconds` for each move. Without `seconds`, a bot's move
    depends on its seed and the view alone. An unknown name or option raises `OptionError`.
    """
    kind = _BOTS.get(name.strip().lower()) if isinstance(name, str) else None
    if kind is None:
        raise OptionError(f"there is no bot {quote(name)}: the bots are {', '.join(NAMES)}")
    known = inspect.signature(kind).parameters
    for option in options:
        if option not in known:
            raise OptionError(
                f"the bot {quote(name)} has no option {quote(option)}: it takes {', '.join(known)}"
            )
    return kind(seed, **options)
