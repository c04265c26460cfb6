"""Plays an arena's deals in the calling thread."""

import hashlib
import json
import struct
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from cardcore._arena.seating import Arrangement, Places
from cardcore._arena.settings import Settings
from cardcore._arena.turns import (
    PlayerError,
    blame,
    describe_exception,
    make_move,
    take_turn,
)
from cardcore._bindings.players import play_natively
from cardcore._games.match import MatchProgress

# How many deals are played in step for a player that takes many views at once.
DEALS_IN_STEP = 256
# Native players alone are so quick that setting up each deal by itself would show.
_NATIVE_DEALS = 32


class Outcome(NamedTuple):
    """One deal or match: each player's mean return, and its records as lines if they are kept."""

    returns: list[float]
    records: bytes


def play(
    settings: Settings, numbers: range, check: Callable[[], None] = lambda: None
) -> Iterator[Outcome]:
    """Yield these deals in order, up to the first in which a player fails.

    `check` is called between moves, and may raise to stop the play.
    """
    scheduler = _Scheduler(settings, check)
    size = DEALS_IN_STEP if settings.is_in_step else _NATIVE_DEALS if scheduler.is_native else 1
    for first in range(0, len(numbers), size):
        yield from scheduler.play(numbers[first : first + size])


def match_seed(seed: int, number: int) -> int:
    """The seed of a run's match. Runs with other seeds share no match with it."""
    words = struct.pack("<QQ", seed, number)
    return int.from_bytes(hashlib.blake2b(words, digest_size=8, person=b"match").digest(), "little")


class _Table:
    """One play of a deal or match. It has `returns` once it is finished."""

    __slots__ = ("number", "places", "progress", "records", "returns", "seed", "state")

    def __init__(self, settings: Settings, number: int, places: Places) -> None:
        self.number, self.places = number, places
        self.seed = match_seed(settings.seed, number) if settings.matches else settings.seed
        self.state = settings.game.deal(self.seed, 0 if settings.matches else number)
        self.progress = MatchProgress(self.state.totals)
        self.records = b""
        self.returns: tuple[float, ...] = ()

    def end_deal(self, settings: Settings) -> None:
        state = self.state
        if settings.keeps_records:
            self.records += self._record(settings)
        if not settings.matches:
            self.returns = state.returns()
        elif winners := state.match_winners:
            seats = range(len(self.places))
            self.returns = tuple((s in winners) / len(winners) - 1 / len(seats) for s in seats)
        else:
            totals = [a + b for a, b in zip(state.totals, state.scores(), strict=True)]
            self.progress = self.progress.after(totals)
            self.state = settings.game.deal(self.seed, state.number + 1, totals)

    def _record(self, settings: Settings) -> bytes:
        record = self.state.to_record()
        record["players"] = [settings.names[place] for place in self.places]
        record["places"] = self.places
        if any(settings.digests):
            record["digests"] = settings.digests
        # As text, since many readers of JSON round a number of 64 bits.
        record["deal_id"] = f"{self.seed}:{self.state.number}"
        if settings.matches:
            record["match_id"] = f"{settings.seed}:{self.number}"
        return json.dumps(record).encode() + b"\n"


class _Scheduler:
    """Plays some deals, each at a table for each of its plays.

    A table waits at the turn of a player that takes many views, until all have come so far. A
    failure closes its table and the later ones. The earlier ones play on, so the failure that is
    raised is the first in the order of the deals, however many are in step.
    """

    def __init__(self, settings: Settings, check: Callable[[], None]) -> None:
        self._settings, self._check = settings, check
        self._cycle = settings.cycle
        self._players = players = settings.resolved
        self._moves_natively = [player.is_native for player in players]
        self.is_native = all(self._moves_natively)
        self._seated = cache(lambda places: tuple(players[place] for place in places))
        self._tables: list[_Table] = []
        self._failure: PlayerError | None = None

    def play(self, numbers: range) -> Iterator[Outcome]:
        arrangements = [self._cycle[number % len(self._cycle)] for number in numbers]
        self._tables = [
            _Table(self._settings, number, places)
            for number, arrangement in zip(numbers, arrangements, strict=True)
            for places in arrangement.plays
        ]
        while waiting := self._advance_all():
            # The others wait on, so that their queues grow.
            place = max(waiting, key=lambda place: len(waiting[place]))
            self._ask_many(place, waiting[place])
        plays = len(arrangements[0].plays)
        for deal in range(len(self._tables) // plays):
            yield _outcome(arrangements[deal], self._tables[deal * plays : (deal + 1) * plays])
        if self._failure is not None:
            raise self._failure

    def _advance_all(self) -> dict[int, list[_Table]]:
        """Return the unfinished tables, by the player that they wait for."""
        waiting: dict[int, list[_Table]] = {}
        try:
            for table in self._tables:
                if (place := self._advance(table)) is not None:
                    waiting.setdefault(place, []).append(table)
        except PlayerError as error:
            self._close_from(table, error)
        return waiting

    def _advance(self, table: _Table) -> int | None:
        settings, check = self._settings, self._check
        while not table.returns:
            state = table.state
            while (seat := state.player) is not None:
                place = table.places[seat]
                player = self._players[place]
                if player.is_batched:
                    return place
                check()
                if self._moves_natively[place]:
                    table.state = state = play_natively(state, self._seated(table.places))
                else:
                    take_turn(state, seat, player.call, settings.names[place], place)
            table.end_deal(settings)
        return None

    def _ask_many(self, place: int, tables: list[_Table]) -> None:
        choose, name = self._players[place].choose, self._settings.names[place]
        assert choose is not None
        views = [table.state.view(table.state.player or 0) for table in tables]
        self._check()
        try:
            answers = list(zip(tables, choose(views), strict=True))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self._find_failure(place, tables, error)
            return
        try:
            for table, move in answers:
                make_move(table.state, move, name, place)
        except PlayerError as error:
            self._close_from(table, error)

    def _find_failure(self, place: int, tables: list[_Table], cause: BaseException) -> None:
        """Ask for one move at a time. If each comes, it was their number that was too much."""
        player, name = self._settings.players[place], self._settings.names[place]
        deed = f"raised {describe_exception(cause)}, given {len(tables)} views at once"
        failure = blame(tables[0].state, name, place, deed)
        failure.__cause__ = cause
        try:
            for table in tables:
                self._check()
                take_turn(table.state, table.state.player or 0, player, name, place)
        except PlayerError as error:
            self._close_from(table, error)
        else:
            self._close_from(tables[0], failure)

    def _close_from(self, table: _Table, failure: PlayerError) -> None:
        del self._tables[self._tables.index(table) :]
        self._failure = failure


def _outcome(arrangement: Arrangement, tables: list[_Table]) -> Outcome:
    means = []
    for turns in arrangement.turns:
        total = 0.0
        for table, seat in turns:  # `sum` rounds in another way from Python 3.12 on
            total += tables[table].returns[seat]
        means.append(total / len(turns))
    return Outcome(means, b"".join([table.records for table in tables]))
