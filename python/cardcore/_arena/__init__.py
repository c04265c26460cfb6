"""Compares players on the same deals, with the seats changed round."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from itertools import islice
from typing import SupportsIndex, TypeVar

import numpy as np

from cardcore._arena.ledger import Ledger
from cardcore._arena.result import ArenaResult
from cardcore._arena.runner import Contest
from cardcore._arena.seating import SEATINGS, sides_of
from cardcore._arena.tasks import IN_FLIGHT, outcomes_of
from cardcore._arena.turns import Player, PlayerError
from cardcore._basics.arguments import MAX_COUNT, Seed, is_list, read_amount
from cardcore._bindings.arguments import read_int, read_seed
from cardcore._games.base import Game, check_game
from cardcore._records.reading import Path
from cardcore._records.writing import open_records
from cardcore.errors import quote

__all__ = ["ArenaResult", "PlayerError", "arena", "duel"]

MAX_DEALS = 10**9

_Item = TypeVar("_Item")


def arena(
    game: Game,
    players: Iterable[Player],
    deals: SupportsIndex | range | None = None,
    seed: Seed | None = None,
    executor: Executor | None = None,
    *,
    names: Iterable[str] | None = None,
    progress: Callable[[int], object] | None = None,
    records: Path | None = None,
    in_flight: SupportsIndex = IN_FLIGHT,
    seating: str = "fixed",
    matches: bool = False,
    error: float | None = None,
) -> ArenaResult:
    """Play `game.deal(seed, n)` for each n below `deals`, once with each rotation of the players.

    There is one player for each seat, or for each team in Quinto. `deals` may be a range of deal
    numbers. With `seating="mixed"` the players go through every order round the table. With
    `matches`, whole matches take the place of deals, and are scored by wins. With `error`, the run
    stops once every `margin(player)` has so small a standard error.

    `executor` is any `concurrent.futures` executor, and holds at most `in_flight` tasks at a time.
    `progress(1)` is called after each deal. `records` names a file for all that is played. A player
    that raises or moves illegally stops the run with a `PlayerError`. Whatever stops it, Ctrl-C
    too, has the finished deals as its `result`.
    """
    seated = _one_for_each(players, "players", *_sides(game))
    named = None if names is None else _one_for_each(names, "names", *_sides(game))
    contest = _contest(game, seated, named, seed, seating, matches, records)
    return _run(contest, deals, error, executor, in_flight, progress, records)


def duel(
    game: Game,
    one: Player,
    other: Player,
    deals: SupportsIndex | range | None = None,
    seed: Seed | None = None,
    executor: Executor | None = None,
    *,
    names: Iterable[str] | None = None,
    progress: Callable[[int], object] | None = None,
    records: Path | None = None,
    in_flight: SupportsIndex = IN_FLIGHT,
    seating: str = "mixed",
    matches: bool = False,
    error: float | None = None,
) -> ArenaResult:
    """Give two players half the seats each, and play each deal again with the sides swapped.

    The run goes through every way to split the table; in Quinto each has a team. With
    `seating="fixed"` they have alternate seats. `margin(0, 1)` of the result is the lead of `one`,
    in points a seat a deal. The other arguments are those of `arena`.
    """
    _sides(game)
    named = None if names is None else _one_for_each(names, "names", "a duel", 2, "side")
    contest = _contest(game, (one, other), named, seed, seating, matches, records)
    return _run(contest, deals, error, executor, in_flight, progress, records)


def _run(
    contest: Contest,
    deals: SupportsIndex | range | None,
    error: float | None,
    executor: Executor | None,
    in_flight: SupportsIndex,
    progress: Callable[[int], object] | None,
    records: Path | None,
) -> ArenaResult:
    numbers = _read_deals(deals, error is not None)
    ledger = Ledger(
        contest, numbers, None if error is None else read_amount(error, "error", MAX_COUNT)
    )
    window = read_int(in_flight, "in_flight", 1, MAX_DEALS)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            "executor must be a concurrent.futures executor, such as ProcessPoolExecutor() or a "
            f"Dask client's get_executor(), not {quote(executor)}"
        )
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {quote(progress)}")

    try:
        with (
            nullcontext() if records is None else open_records(records) as file,
            closing(outcomes_of(contest, numbers, executor, window)) as outcomes,
        ):
            for outcome in outcomes:
                ledger.add(outcome.returns)
                if file is not None:
                    file.write(outcome.records)
                if progress is not None:
                    progress(1)
                if ledger.is_precise:
                    break
        return ledger.result()
    except BaseException as stop:
        vars(stop)["result"] = ledger.result()
        raise


def _sides(game: Game) -> tuple[str, int, str]:
    check_game(game)
    sides = sides_of(game)
    return game.title, sides, "seat" if sides == game.players else "team"


def _one_for_each(
    items: Iterable[_Item], what: str, taker: str, sides: int, side: str
) -> tuple[_Item, ...]:
    if not is_list(items):
        raise TypeError(f"{what} must be a list, not {quote(items)}")
    given = tuple(islice(items, sides + 1))
    if len(given) != sides:
        count = "more" if len(given) > sides else len(given)
        raise ValueError(f"{taker} takes {sides} {what}, one for each {side}, not {count}")
    return given


def _contest(
    game: Game,
    players: tuple[Player, ...],
    names: tuple[str, ...] | None,
    seed: Seed | None,
    seating: str,
    matches: bool,
    records: Path | None,
) -> Contest:
    for index, player in enumerate(players):
        if not callable(player):
            raise TypeError(
                f"player {index} must be a callable from a View to a move, such as "
                f"cardcore.bots.make('heuristic'), not {quote(player)}"
            )
    for name in names or ():
        if not isinstance(name, str):
            raise TypeError(f"a name must be a string, not {quote(name)}")
    if not isinstance(seating, str) or seating not in SEATINGS:
        raise ValueError(f'seating must be "fixed" or "mixed", not {quote(seating)}')
    if not isinstance(matches, bool | np.bool_):
        raise TypeError(f"matches must be True or False, not {quote(matches)}: `deals` counts them")
    names = names or tuple(map(_name_of, players))
    keeps_records = records is not None
    return Contest(game, players, names, read_seed(seed), seating, bool(matches), keeps_records)


def _read_deals(deals: SupportsIndex | range | None, has_error: bool) -> range:
    if deals is None:
        if not has_error:
            raise TypeError("give the number of deals, or an error to stop at")
        return range(MAX_DEALS)
    if not isinstance(deals, range):
        return range(read_int(deals, "deals", 1, MAX_DEALS))
    if not (deals and 0 < deals.step <= MAX_DEALS and deals[0] >= 0 and deals[-1] < MAX_DEALS):
        raise ValueError(
            f"deals must be a rising range of numbers from 0 to {MAX_DEALS - 1:,}, with one or "
            f"more in it, not {quote(deals)}"
        )
    if has_error and deals.step != 1:
        raise ValueError("a stop at an error needs every seating, so deals must have a step of 1")
    return deals


def _name_of(player: Player) -> str:
    names = (getattr(player, attribute, None) for attribute in ("name", "__name__"))
    return next((name for name in names if isinstance(name, str)), type(player).__name__)
