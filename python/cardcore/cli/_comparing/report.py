"""Prints what `arena` and `duel` found."""

import argparse
import math
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor

from cardcore._arena.result import ArenaResult, count_of
from cardcore._arena.turns import PlayerError
from cardcore.cli import _output as output
from cardcore.cli._output import Status
from cardcore.cli._players import report_failure
from cardcore.errors import printable


def conclude(
    result: ArenaResult, stop: BaseException | None, seconds: float, args: argparse.Namespace
) -> Status:
    """Say what stopped the run, show its result, and return the status."""
    finished = count_of(result.deals, result.matches)
    status = Status.OK
    if isinstance(stop, PlayerError):
        report_failure(stop)
        return Status.WRONG_FILE
    if isinstance(stop, BrokenExecutor):
        output.complain(f"a worker process died after {finished}")
        status = Status.WRONG_FILE
    elif stop is not None:
        if args.deals is not None:
            finished = f"{result.deals:,} of {count_of(args.deals, result.matches)}"
        output.complain(f"interrupted after {finished}")
        status = Status.INTERRUPTED
    if args.json:
        output.print_json(_report(result, stop is not None, seconds, args))
    elif result.deals:
        _show(result, seconds, args.command == "duel")
    return status


def _report(
    result: ArenaResult, is_cut_short: bool, seconds: float, args: argparse.Namespace
) -> object:
    def known(figures: Iterable[float]) -> list[float | None]:
        return [None if math.isnan(figure) else figure for figure in figures]

    report = {
        "game": result.game.name,
        "rules": result.game.options,
        "deals": result.deals,
        "seed": result.seed,
        "seating": result.seating,
        "matches": result.matches,
        "interrupted": is_cut_short,
        "names": result.names,
        "means": known(result.means),
        "errors": known(result.errors),
        "seconds": seconds,
        "jobs": args.jobs,
    }
    if args.command == "duel":
        report["lead"], report["lead_error"] = known(result.margin(0, 1))
    return report


def _show(result: ArenaResult, seconds: float, is_duel: bool) -> None:
    def spelled(error: float) -> str:
        return "-" if math.isnan(error) else f"{error:.3f}"

    plays = "again with the sides swapped" if is_duel else f"in {len(result.names)} rotations"
    output.say(
        f"{output.describe_game(result.game)}: {count_of(result.deals, result.matches)}, "
        f"each {plays}, seed {result.seed}"
    )
    output.say()
    table = output.table("player", "mean return", "std error")
    table.columns[0].justify = "left"
    for name, mean, error in zip(result.names, result.means, result.errors, strict=True):
        table.add_row(printable(name), f"{mean:+.3f}", spelled(error))
    output.console().print(table)
    output.say()
    if is_duel:
        lead, error = result.margin(0, 1)
        unit = "wins a seat a match" if result.matches else "points a seat a deal"
        last = f"The lead of {result.names[0]} is {lead:+.3f} {unit}, std error {spelled(error)}."
    elif result.matches:
        last = "A return is a seat's share of the wins, less the table's mean."
    else:
        last = "A return is points a deal better than the table's mean."
    output.say(f"{last} ({seconds:.1f} s)")
