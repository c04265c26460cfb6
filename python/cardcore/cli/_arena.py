"""Compare players on the same deals, with the seats rotated."""

import argparse
import math
import time
from array import array
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from itertools import chain

import numpy as np

from cardcore._arena import MAX_DEALS, ArenaResult
from cardcore._arena.runner import IN_FLIGHT, Contest, Outcome, PlayerError, sides_of
from cardcore._basics.limits import MAX_THREADS
from cardcore._basics.printable import printable
from cardcore._records import write_records
from cardcore._state import State
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli._interrupts import Interrupts
from cardcore.cli._output import CallError, Status, counted
from cardcore.cli._players import SYNTAX, read_player
from cardcore.cli._saving import anchored, check_writable
from cardcore.cli._workers import workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument(
        "bots",
        metavar="BOT",
        nargs="+",
        help=f"one for each seat (each team in Quinto); the last fills any that are left: {SYNTAX}",
    )
    parser.add_argument(
        "-n",
        "--deals",
        metavar="N",
        type=options.whole_number(1, MAX_DEALS),
        default=200,
        help="how many deals, each played with every rotation (default: 200)",
    )
    parser.add_argument(
        "-j",
        "--jobs",
        metavar="N",
        type=options.whole_number(1, MAX_THREADS),
        default=1,
        help="how many processes play (default: 1)",
    )
    parser.add_argument(
        "--records",
        "--save",
        metavar="FILE",
        type=anchored,
        help="write every rotation of every deal",
    )
    options.add_seed(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> Status:
    contest = _contest_of(args)
    if args.records is not None:
        check_writable(args.records)
    write_error = None
    start = time.perf_counter()
    with (
        Interrupts() as interrupts,
        output.progress("deals", args.deals) as advance,
        workers(args.jobs) as pool,
        closing(contest.outcomes(args.deals, pool, max(IN_FLIGHT, 4 * args.jobs))) as outcomes,
    ):
        log = _Log()
        states = log.follow(outcomes, interrupts, advance)
        # Without --records no state comes, so this plays every deal. With no deal finished, an old
        # file stays as it is.
        if (first := next(states, None)) is not None:
            try:
                write_records(args.records, chain([first], states))
            except OSError as error:
                write_error = error  # the finished deals still have a result
    seconds = time.perf_counter() - start
    result = ArenaResult(contest.game, contest.names, contest.seed, np.asarray(log.returns))
    status = _conclude(result, log.stop, seconds, args)
    if write_error is not None:
        raise write_error
    return status


def _conclude(
    result: ArenaResult, stop: BaseException | None, seconds: float, args: argparse.Namespace
) -> Status:
    if isinstance(stop, PlayerError):
        report_failure(stop)
        return Status.WRONG_FILE
    if isinstance(stop, BrokenExecutor):
        output.complain(f"a worker process died after {counted(result.deals, 'deal')}")
        return Status.WRONG_FILE
    if stop is not None:
        output.complain(f"interrupted after {result.deals:,} of {counted(args.deals, 'deal')}")
    if args.json:
        output.print_json(_report(result, stop is not None, seconds, args.jobs))
    elif result.deals:
        _show(result, seconds)
    return Status.OK if stop is None else Status.INTERRUPTED


def report_failure(error: PlayerError) -> None:
    """Print the cause, then the record that leads to it, on standard error."""
    output.complain(f"{error}; this record leads to it:")
    output.print_records([error.record])


def _contest_of(args: argparse.Namespace) -> Contest:
    game = options.game_of(args)
    sides = sides_of(game)
    if len(args.bots) > sides:
        raise CallError(f"{game.title} takes at most {sides} bots, not {len(args.bots)}")
    names = (*args.bots, *args.bots[-1:] * (sides - len(args.bots)))
    players = tuple(read_player(name, args.seed, index) for index, name in enumerate(names))
    return Contest(game, players, names, args.seed, args.records is not None)


class _Log:
    """The returns of the finished deals, and what cut the run short."""

    def __init__(self) -> None:
        self.returns = array("d")
        self.stop: BaseException | None = None

    def follow(
        self, outcomes: Iterator[Outcome], interrupts: Interrupts, advance: Callable[[int], None]
    ) -> Iterator[State]:
        """Yield the states that are kept. It ends well when stopped, so that they are saved."""
        while True:
            try:
                with interrupts.allowed():
                    outcome = next(outcomes, None)
            except (KeyboardInterrupt, PlayerError, BrokenExecutor) as stop:
                self.stop = stop
                return
            if outcome is None:
                return
            self.returns.extend(outcome.returns)
            advance(1)
            yield from outcome.states


def _report(result: ArenaResult, is_cut_short: bool, seconds: float, jobs: int) -> object:
    unknown = [math.nan] * len(result.names)
    means, errors = (
        [None if math.isnan(figure) else figure for figure in figures]
        for figures in ((result.means, result.errors) if result.deals else (unknown, unknown))
    )
    return {
        "game": result.game.name,
        "rules": result.game.options,
        "deals": result.deals,
        "seed": result.seed,
        "interrupted": is_cut_short,
        "names": result.names,
        "means": means,
        "errors": errors,
        "seconds": seconds,
        "jobs": jobs,
    }


def _show(result: ArenaResult, seconds: float) -> None:
    output.say(
        f"{output.describe_game(result.game)}: {counted(result.deals, 'deal')}, "
        f"each in {len(result.names)} rotations, seed {result.seed}"
    )
    output.say()
    table = output.table("player", "mean return", "std error")
    table.columns[0].justify = "left"
    for name, mean, error in zip(result.names, result.means, result.errors, strict=True):
        table.add_row(printable(name), f"{mean:+.3f}", "-" if math.isnan(error) else f"{error:.3f}")
    output.console().print(table)
    output.say()
    output.say(f"A return is points a deal better than the table's mean. ({seconds:.1f} s)")
