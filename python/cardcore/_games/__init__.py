"""The games, by name."""

from cardcore._games.base import Game
from cardcore._games.four_a_four import FourAFour
from cardcore._games.hearts import Hearts
from cardcore._games.jinx import JinxHearts
from cardcore._games.quinto import Quinto
from cardcore.errors import OptionError, quote

__all__ = ["GAMES", "FourAFour", "Hearts", "JinxHearts", "Quinto", "game", "game_class"]

GAMES: dict[str, type[Game]] = {cls.name: cls for cls in (Hearts, JinxHearts, Quinto, FourAFour)}


def game_class(name: object) -> type[Game]:
    cls = GAMES.get(name.strip().lower()) if isinstance(name, str) else None
    if cls is None:
        raise OptionError(f"there is no game {quote(name)}: the games are {', '.join(GAMES)}")
    return cls


def game(name: str, **options: object) -> Game:
    """Return the game "hearts", "jinx", "quinto" or "4a4", with these options."""
    return game_class(name)(**options)


def read_game(given: object) -> Game:
    """A game as it is, or the game of a name with its default options."""
    if not isinstance(given, Game | str):
        raise TypeError(f"game must be a game or its name, not {quote(given)}")
    return game(given) if isinstance(given, str) else given
