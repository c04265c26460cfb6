"""Compares players on the same deals, with the seats rotated."""

import math
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardcore._arena.runner import IN_FLIGHT, Contest, Player, PlayerError, sides_of
from cardcore._basics.lists import is_list
from cardcore._games.base import Game
from cardcore._records import write_records
from cardcore._records.reading import Path
from cardcore._state import State
from cardcore.cpython._arguments import read_int, read_seed
from cardcore.errors import quote

__all__ = ["ArenaResult", "PlayerError", "arena"]

MAX_DEALS = 10**9

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False, repr=False)
class ArenaResult:
    """What `arena` found. Players are in the order given.

    `returns` has shape (deals, players): each player's mean return over a deal's rotations.
    `seed` is the one given, or the one drawn in place of None.
    """

    game: Game
    names: tuple[str, ...]
    seed: int
    returns: NDArray[np.float64]

    def __post_init__(self) -> None:
        returns = np.array(self.returns, np.float64).reshape(-1, len(self.names))
        returns.flags.writeable = False
        object.__setattr__(self, "returns", returns)

    @property
    def deals(self) -> int:
        """How many deals were played, each once for every rotation."""
        return len(self.returns)

    @property
    def means(self) -> tuple[float, ...]:
        """Each player's mean return. More is better in every game."""
        return tuple(float(column.mean()) for column in self.returns.T)

    @property
    def errors(self) -> tuple[float, ...]:
        """The standard error of each mean, over deals. NaN after a single deal."""
        return tuple(map(_standard_error, self.returns.T))

    def margin(
        self, player: SupportsIndex, rival: SupportsIndex | None = None
    ) -> tuple[float, float]:
        """Return a player's mean lead over a rival, and its standard error, paired by deal.

        Both are given by their places. With no rival it is the lead over the mean of the others.
        """
        last = len(self.names) - 1
        place = read_int(player, "player", 0, last)
        if rival is None:
            theirs = np.delete(self.returns, place, axis=1).mean(axis=1)
        else:
            theirs = self.returns[:, read_int(rival, "rival", 0, last)]
        leads = self.returns[:, place] - theirs
        return float(leads.mean()), _standard_error(leads)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ArenaResult):
            return NotImplemented
        is_same_contest = (self.game, self.names, self.seed) == (
            other.game,
            other.names,
            other.seed,
        )
        return is_same_contest and np.array_equal(self.returns, other.returns)

    def __reduce__(self) -> tuple[Any, ...]:
        return ArenaResult, (self.game, self.names, self.seed, self.returns.tolist())

    def __repr__(self) -> str:
        rows = zip(self.names, self.means, self.errors, strict=True)
        scores = ", ".join(f"{name!r} {mean:+.3f} +/- {error:.3f}" for name, mean, error in rows)
        deals = f"{self.deals:,} deal{'s' * (self.deals != 1)}"
        return f"<ArenaResult of {self.game!r}, {deals}: {scores}>"


def _standard_error(values: NDArray[np.float64]) -> float:
    return float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else math.nan


def arena(
    game: Game,
    players: Iterable[Player],
    deals: SupportsIndex,
    seed: SupportsIndex | None = None,
    executor: Executor | None = None,
    *,
    names: Iterable[str] | None = None,
    progress: Callable[[int], object] | None = None,
    records: Path | None = None,
    in_flight: SupportsIndex = IN_FLIGHT,
) -> ArenaResult:
    """Play `game.deal(seed, n)` for each n below `deals`, once with each rotation of the players.

    There is one player for each seat, or for each team in Quinto. `executor` is any
    `concurrent.futures` executor, and holds at most `in_flight` tasks at a time. `progress(1)` is
    called after each deal. `records` names a file for every rotation of every deal. A player that
    raises or moves illegally stops the run with a `PlayerError`.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a game such as cardcore.Hearts(), not {quote(game)}")
    seated = _read_players(game, players)
    contest = Contest(
        game, seated, _read_names(game, names, seated), read_seed(seed), records is not None
    )
    count = read_int(deals, "deals", 1, MAX_DEALS)
    window = read_int(in_flight, "in_flight", 1, MAX_DEALS)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            "executor must be a concurrent.futures executor, such as ProcessPoolExecutor() or a "
            f"Dask client's get_executor(), not {quote(executor)}"
        )
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {quote(progress)}")
    returns = array("d")

    def played() -> Iterator[State]:
        for outcome in outcomes:
            returns.extend(outcome.returns)
            yield from outcome.states
            if progress is not None:
                progress(1)

    with closing(contest.outcomes(count, executor, window)) as outcomes:
        if records is None:
            deque(played(), maxlen=0)
        else:
            write_records(records, played())
    return ArenaResult(game, contest.names, contest.seed, np.asarray(returns))


def _one_for_each_side(game: Game, items: Iterable[_Item], what: str) -> tuple[_Item, ...]:
    if not is_list(items):
        raise TypeError(f"{what} must be a list, not {quote(items)}")
    sides = sides_of(game)
    given = tuple(islice(items, sides + 1))
    if len(given) != sides:
        side = "seat" if sides == game.players else "team"
        count = "more" if len(given) > sides else len(given)
        raise ValueError(f"{game.title} takes {sides} {what}, one for each {side}, not {count}")
    return given


def _read_players(game: Game, players: Iterable[Player]) -> tuple[Player, ...]:
    given = _one_for_each_side(game, players, "players")
    for index, player in enumerate(given):
        if not callable(player):
            raise TypeError(
                f"player {index} must be a callable from a View to a move, such as "
                f"cardcore.bots.make('heuristic'), not {quote(player)}"
            )
    return given


def _read_names(
    game: Game, names: Iterable[str] | None, players: tuple[Player, ...]
) -> tuple[str, ...]:
    if names is None:
        return tuple(map(_name_of, players))
    given = _one_for_each_side(game, names, "names")
    for name in given:
        if not isinstance(name, str):
            raise TypeError(f"a name must be a string, not {quote(name)}")
    return given


def _name_of(player: Player) -> str:
    names = (getattr(player, attribute, None) for attribute in ("name", "__name__"))
    return next((name for name in names if isinstance(name, str)), type(player).__name__)
