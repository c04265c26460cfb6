"""What `arena` and `duel` share: their options, and a run that keeps what it has finished."""

import argparse
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import BinaryIO

from cardcore._arena import MAX_DEALS
from cardcore._arena.ledger import Ledger
from cardcore._arena.runner import Contest
from cardcore._arena.seating import SEATINGS
from cardcore._arena.tasks import IN_FLIGHT, outcomes_of
from cardcore._arena.turns import PlayerError
from cardcore._basics.arguments import MAX_COUNT, MAX_THREADS
from cardcore._games.base import Game
from cardcore._records.writing import open_records
from cardcore.bots._program import USUAL_TIMEOUT
from cardcore.bots._search import MAX_SECONDS
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._comparing.report import conclude
from cardcore.cli._comparing.run_file import RunFile, copy_earlier_records
from cardcore.cli._output import Status
from cardcore.cli._players import read_player
from cardcore.cli._saving import anchored, check_writable, past_diversion
from cardcore.cli._workers import workers

_USUAL_DEALS = 200


class _NothingPlayed(Exception):
    """Leaves the block of the records early, so that an old file stays as it is."""


def add_arguments(parser: argparse.ArgumentParser, seating: str) -> None:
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
        default=seating,
        help=f"keep the players' neighbours, or go through every arrangement (default: {seating})",
    )
    add(
        "-j",
        "--jobs",
        metavar="N",
        type=options.whole_number(1, MAX_THREADS),
        default=1,
        help="how many processes play (default: 1)",
    )
    add("--records", "--save", metavar="FILE", type=anchored, help="write all that is played")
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
    args.deals = args.deals or (MAX_DEALS if args.error else _USUAL_DEALS)
    saved = RunFile(args.resume, args.records)
    stop: BaseException | None = None
    faults: list[OSError] = []  # the finished deals still have a result
    with signals.held():
        with output.diverted() as stdout:
            with signals.allowed():
                contest = _contest_of(args, game, names, saved.seed)
                ledger = saved.ledger_for(contest, args.deals, args.error)
                earlier = len(ledger)
                records, file = _opened_records(args.records, stdout, contest, earlier)
            start = time.perf_counter()
            with _noting(faults), suppress(_NothingPlayed), records:
                stop = _play(contest, ledger, file, saved, args)
                if len(ledger) == earlier:
                    raise _NothingPlayed
            with _noting(faults):
                saved.save(ledger)
        status = conclude(ledger.result(), stop, time.perf_counter() - start, args)
    if faults:
        raise faults[0]
    return status


def _contest_of(
    args: argparse.Namespace, game: Game, names: tuple[str, ...], usual_seed: int
) -> Contest:
    seed = usual_seed if args.seed is None else args.seed
    players = (
        read_player(name, seed, place, args.timeout, game) for place, name in enumerate(names)
    )
    keeps_records = args.records is not None
    return Contest(game, tuple(players), names, seed, args.seating, args.matches, keeps_records)


def _opened_records(
    path: str | None, stdout: int, contest: Contest, earlier: int
) -> tuple[ExitStack, BinaryIO | None]:
    """Return the block whose end saves the records, and their file."""
    with ExitStack() as block:
        if path is None:
            return block, None
        check_writable(path)
        file = block.enter_context(open_records(past_diversion(path, stdout)))
        if earlier:
            copy_earlier_records(path, file, contest, earlier)
        return block.pop_all(), file


@contextmanager
def _noting(faults: list[OSError]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        faults.append(error)


def _play(
    contest: Contest,
    ledger: Ledger,
    file: BinaryIO | None,
    saved: RunFile,
    args: argparse.Namespace,
) -> BaseException | None:
    """Return what cut the run short, if anything did."""
    numbers = ledger.rest
    total = None if args.deals == MAX_DEALS else len(numbers)
    with (
        output.progress("matches" if contest.matches else "deals", total) as advance,
        workers(args.jobs) as pool,
        closing(outcomes_of(contest, numbers, pool, max(IN_FLIGHT, 4 * args.jobs))) as outcomes,
    ):
        while ledger.rest:
            try:
                with signals.allowed():
                    outcome = next(outcomes)
            except (KeyboardInterrupt, PlayerError, BrokenExecutor) as stop:
                return stop
            ledger.add(outcome.returns)
            if file is not None:
                file.write(outcome.records)
            saved.save_now_and_then(ledger)
            advance(1)
    return None
