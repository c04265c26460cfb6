"""What `arena` and `duel` share: their options, and a run that keeps what it has finished."""

import argparse
import time
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing, contextmanager
from itertools import groupby

from cardcore._arena import settings_of
from cardcore._arena.record_file import Keep, RecordFile
from cardcore._arena.running_stats import MAX_DEALS, RunningStats
from cardcore._arena.scheduler import Outcome
from cardcore._arena.seating import SEATINGS
from cardcore._arena.settings import Settings
from cardcore._arena.tasks import IN_FLIGHT, outcomes_of
from cardcore._arena.turns import PlayerError
from cardcore._basics.arguments import MAX_COUNT, MAX_THREADS
from cardcore._games.base import Game
from cardcore.bots._program import USUAL_TIMEOUT
from cardcore.bots._search import MAX_SECONDS
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._comparing.report import conclude
from cardcore.cli._comparing.run_file import RunFile
from cardcore.cli._output import Status
from cardcore.cli._players import read_player
from cardcore.cli._saving import anchored, check_writable, past_diversion
from cardcore.cli._workers import workers

_USUAL_DEALS = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-n",
        "--deals",
        metavar="N",
        type=options.whole_number(1, MAX_DEALS),
        help=f"how many deals or matches (default: {_USUAL_DEALS}, or as many as --error takes)",
    )
    add(
        "--error",
        metavar="E",
        type=options.positive_number(MAX_COUNT),
        help="stop once every lead has so small a standard error",
    )
    add("--matches", action="store_true", help="play whole matches, and score them by wins")
    add(
        "--seating",
        choices=SEATINGS,
        help="keep the players' neighbours, or go through every arrangement (default: mixed)",
    )
    add(
        "-j",
        "--jobs",
        metavar="N",
        type=options.whole_number(1, MAX_THREADS),
        default=1,
        help="how many processes play (default: 1)",
    )
    add("--records", metavar="FILE", type=anchored, help="write all that is played")
    add("--overwrite", action="store_true", help="replace what the file of --records holds")
    add(
        "--resume",
        metavar="FILE",
        type=anchored,
        help="keep the run in this file, and go on from there if it exists",
    )
    add(
        "--timeout",
        metavar="SECONDS",
        type=options.positive_number(MAX_SECONDS),
        default=USUAL_TIMEOUT,
        help=f"for each move of a program (default: {USUAL_TIMEOUT:g})",
    )
    options.add_seed(parser)
    parser.set_defaults(seed=None)  # a saved run has its own
    options.add_json(parser)


def run(args: argparse.Namespace, game: Game, names: tuple[str, ...]) -> Status:
    if args.deals is None and args.error is None:
        args.deals = _USUAL_DEALS
    saved = RunFile(args.resume, args.records)
    stop: BaseException | None = None
    faults: list[OSError] = []  # the finished deals still have a result
    with signals.held():
        with output.diverted() as stdout:
            with signals.allowed():
                settings = _settings_of(args, game, names, saved)
                stats = RunningStats(settings, args.deals and range(args.deals), args.error)
                saved.check_is_start_of(stats)
                file = _record_file(args, stdout, settings, stats.numbers)
                # A saved deal is played again if a full disk or SIGKILL has lost its records.
                count = min(len(saved.returns), len(stats.numbers))
                is_done = [True] * count if file is None else file.has_whole(count)
                if file is not None:
                    file.open()
            start = time.perf_counter()
            try:
                with _collecting(faults):
                    stop = _play(settings, stats, is_done, file, saved, args)
            finally:
                with _collecting(faults):
                    if file is not None:
                        file.close()
                with _collecting(faults):
                    saved.save(stats)
        if stats.warning:
            output.complain(stats.warning)
        status = conclude(stats.result(), stop, time.perf_counter() - start, args)
    if faults:
        raise faults[0]
    return status


def _settings_of(
    args: argparse.Namespace, game: Game, names: tuple[str, ...], saved: RunFile
) -> Settings:
    seed = saved.seed if args.seed is None else args.seed
    players = tuple(
        read_player(name, seed, place, args.timeout, game) for place, name in enumerate(names)
    )
    seating = args.seating or saved.seating
    return settings_of(game, players, names, seed, seating, args.matches, args.records is not None)


def _record_file(
    args: argparse.Namespace, stdout: int, settings: Settings, numbers: range
) -> RecordFile | None:
    if args.records is None:
        return None
    check_writable(args.records)
    keep: Keep = "all" if not args.overwrite else "own" if args.resume else "nothing"
    file = RecordFile(past_diversion(args.records, stdout), settings, numbers, keep)
    if not args.resume:
        file.check_is_own("--overwrite")
    return file


@contextmanager
def _collecting(faults: list[OSError]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        faults.append(error)


def _play(
    settings: Settings,
    stats: RunningStats,
    is_done: list[bool],
    file: RecordFile | None,
    saved: RunFile,
    args: argparse.Namespace,
) -> BaseException | None:
    """Return what cut the run short, if anything did."""
    total = args.deals and args.deals - sum(is_done)
    in_flight = max(IN_FLIGHT, 4 * args.jobs)
    with (
        output.progress("matches" if settings.matches else "deals", total) as advance,
        workers(args.jobs) as pool,
        closing(_missing_outcomes(settings, stats.numbers, is_done, pool, in_flight)) as outcomes,
    ):
        for number in stats.numbers:
            if number < len(is_done) and is_done[number]:
                stats.add(saved.returns[number].tolist())
            else:
                try:
                    with signals.allowed():
                        outcome = next(outcomes)
                except (KeyboardInterrupt, PlayerError, BrokenExecutor) as stop:
                    return stop
                stats.add(outcome.returns)
                if file is not None:
                    file.add(number, outcome.records)
                saved.save_now_and_then(stats, file)
                advance(1)
            if stats.stops_early:
                break
    return None


def _missing_outcomes(
    settings: Settings, numbers: range, is_done: list[bool], pool: Executor | None, in_flight: int
) -> Generator[Outcome, None, None]:
    first = 0
    for done, stretch in groupby(is_done):
        end = first + len(list(stretch))
        if not done:
            yield from outcomes_of(settings, numbers[first:end], pool, in_flight)
        first = end
    yield from outcomes_of(settings, numbers[first:], pool, in_flight)
