"""Compares players on the same deals, with the seats changed round."""

import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import ContextDecorator, ExitStack, closing
from itertools import islice
from typing import SupportsIndex, TypeVar

import numpy as np

from cardcore._arena.record_file import Keep, RecordFile
from cardcore._arena.result import ArenaResult
from cardcore._arena.running_stats import MAX_DEALS, RunningStats
from cardcore._arena.seating import SEATINGS, sides_of
from cardcore._arena.settings import Settings, digest_of
from cardcore._arena.tasks import IN_FLIGHT, outcomes_of
from cardcore._arena.turns import Player, PlayerError
from cardcore._basics.arguments import MAX_COUNT, Seed, is_list, read_amount
from cardcore._basics.players import name_of
from cardcore._bindings.arguments import read_int, read_seed
from cardcore._games.base import Game, check_game
from cardcore._records.reading import Path
from cardcore.errors import quote

__all__ = ["ArenaResult", "PlayerError", "arena", "duel"]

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
    overwrite: bool = False,
    in_flight: SupportsIndex = IN_FLIGHT,
    seating: str = "mixed",
    matches: bool = False,
    error: float | None = None,
) -> ArenaResult:
    """Play `game.deal(seed, n)` for each n below `deals`, once with each rotation of the players.

    There is one player for each seat, or for each team in Quinto. `deals` may be a range of deal
    numbers. The players go through every order round the table, unless `seating="fixed"`. With
    `matches`, whole matches take the place of deals, and are scored by wins. With `error`, the run
    stops once every `margin(player)` has so small a standard error.

    `records` names a file for all that is played. A run adds to its own records there, and refuses
    any other file that is not empty, unless `overwrite` lets it start the file afresh.

    `executor` is any `concurrent.futures` executor, and holds at most `in_flight` tasks at a time.
    `progress(1)` is called after each deal. A player that raises or moves illegally stops the run
    with a `PlayerError`. Whatever stops it, Ctrl-C too, has the finished deals as its `result`.
    """
    seated = _one_for_each(players, "players", *_sides(game))
    named = None if names is None else _one_for_each(names, "names", *_sides(game))
    settings = settings_of(game, seated, named, seed, seating, matches, records is not None)
    return _run(settings, deals, error, executor, in_flight, progress, records, overwrite)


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
    overwrite: bool = False,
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
    settings = settings_of(game, (one, other), named, seed, seating, matches, records is not None)
    return _run(settings, deals, error, executor, in_flight, progress, records, overwrite)


def _run(
    settings: Settings,
    deals: SupportsIndex | range | None,
    error: float | None,
    executor: Executor | None,
    in_flight: SupportsIndex,
    progress: Callable[[int], object] | None,
    records: Path | None,
    overwrite: bool,
) -> ArenaResult:
    numbers = _read_deals(deals, error is not None)
    stats = RunningStats(
        settings, numbers, None if error is None else read_amount(error, "error", MAX_COUNT)
    )
    window = read_int(in_flight, "in_flight", 1, MAX_DEALS)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            "executor must be a concurrent.futures executor, such as ProcessPoolExecutor() or a "
            f"Dask client's get_executor(), not {quote(executor)}"
        )
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {quote(progress)}")
    if not isinstance(overwrite, bool | np.bool_):
        raise TypeError(f"overwrite must be True or False, not {quote(overwrite)}")
    file = None
    if records is not None:
        keep: Keep = "nothing" if overwrite else "all"
        file = RecordFile(os.fsdecode(records), settings, stats.numbers, keep)
        file.check_is_own("overwrite=True")

    try:
        with ExitStack() as block:
            ctrl_c = _DeferredCtrlC()
            if file is not None:
                ctrl_c.install(block)
                file.open()
                block.callback(ctrl_c(file.close))
            outcomes = outcomes_of(settings, stats.numbers, executor, window)
            numbered = zip(stats.numbers, block.enter_context(closing(outcomes)), strict=True)
            for number, outcome in numbered:
                with ctrl_c:
                    stats.add(outcome.returns)
                    if file is not None:
                        file.add(number, outcome.records)
                if progress is not None:
                    progress(1)
                if stats.stops_early:
                    break
        if stats.warning:
            warnings.warn(stats.warning, stacklevel=3)
        return stats.result()
    except BaseException as stop:
        vars(stop)["result"] = stats.result()
        raise


class _DeferredCtrlC(ContextDecorator):
    """Puts off a first Ctrl-C until its block ends, since half a write would lose all records."""

    _is_deferring = _has_come = False

    def install(self, run: ExitStack) -> None:
        """Stand in for Python's own handler until the run ends. Any other handler stays."""
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            run.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
            signal.signal(signal.SIGINT, self._on_signal)

    def _on_signal(self, *_: object) -> None:
        if self._has_come or not self._is_deferring:
            raise KeyboardInterrupt
        self._has_come = True

    def __enter__(self) -> None:
        self._is_deferring = True

    def __exit__(self, kind: object, *_: object) -> None:
        self._is_deferring = False
        has_come, self._has_come = self._has_come, False
        if has_come and kind is None:
            raise KeyboardInterrupt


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


def settings_of(
    game: Game,
    players: tuple[Player, ...],
    names: tuple[str, ...] | None,
    seed: Seed | None,
    seating: str,
    matches: bool,
    keeps_records: bool,
) -> Settings:
    """Check the arguments that define a run."""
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
    names = names or tuple(map(name_of, players))
    digests = tuple(digest_of(player, game) for player in players)
    return Settings(
        game, players, names, read_seed(seed), seating, bool(matches), keeps_records, digests
    )


def _read_deals(deals: SupportsIndex | range | None, has_error: bool) -> range | None:
    if deals is None:
        if not has_error:
            raise TypeError("give the number of deals, or an error to stop at")
        return None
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
