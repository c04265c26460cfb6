"""Train a policy by self-play, under these options, and save it."""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore._learning.training import Run
from cardcore._records.destination import open_destination
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._output import CallError, Status, counted

_USUAL_MINUTES = 1
_MOST_MINUTES = 1_000_000
_LONGEST_BAR = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", required=True, help="where to save the policy")
    parser.add_argument(
        "--minutes",
        metavar="M",
        type=options.positive_number(_MOST_MINUTES),
        help=f"how long to train (default: {_USUAL_MINUTES}, without --deals)",
    )
    parser.add_argument(
        "-n",
        "--deals",
        metavar="N",
        type=options.positive_count,
        help="how many deals to train on; without --minutes, a seed then repeats the run",
    )
    parser.add_argument(
        "--start", metavar="FILE", help="go on from this policy, or from 'default', the shipped one"
    )
    options.add_game(parser)
    options.add_seed(parser)
    options.add_threads(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> Status:
    game = options.game_of(args)
    minutes = args.minutes or (None if args.deals else _USUAL_MINUTES)
    seconds = None if minutes is None else 60 * minutes
    if args.out == "-":
        raise CallError("--out must name a file, since the report goes to standard output")
    try:
        training = Run([game], args.seed, _start_of(args.start, game), args.threads)
    except ValueError as error:
        output.complain(str(error))
        return Status.WRONG_FILE
    _check_writable(args.out)
    with signals.held():
        with (
            _progress(args.deals, seconds) as advance,
            suppress(KeyboardInterrupt),
            signals.allowed(),
        ):
            training.go(args.deals, seconds, advance)
        policy = training.finish()
        record = policy.training[-1]
        is_cut_short = record.get("interrupted", False) or not training.deals
        if training.deals:
            policy.save(args.out)
        if is_cut_short:
            kept = f"{args.out} has what was learned" if training.deals else "nothing was saved"
            output.complain(f"interrupted after {counted(training.deals, 'deal')}: {kept}")
        if args.json:
            output.print_json(_report(game, record, training.seconds, is_cut_short, args))
        elif training.deals:
            _show(game, record, training.seconds, args)
    return Status.INTERRUPTED if is_cut_short else Status.OK


def _start_of(name: str | None, game: Game) -> Policy | None:
    if name is None:
        return None
    return Policy.default(game) if name == "default" else Policy.load(name)


class _OnlyATrial(Exception):
    pass


def _check_writable(path: str) -> None:
    """Find out before the training, and leave the path as it is. A pipe can be opened only once."""
    if os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path):
        with suppress(_OnlyATrial), open_destination(path):
            raise _OnlyATrial


@contextmanager
def _progress(deals: int | None, seconds: float | None) -> Iterator[Callable[[int], None]]:
    if seconds is None:
        with output.progress("deals", deals) as advance:
            yield advance
        return
    began, shown = time.monotonic(), 0

    def follow_clock(_: int) -> None:
        nonlocal shown
        passed = int(time.monotonic() - began)
        advance(passed - shown)
        shown = passed

    with output.progress("seconds", max(1, round(seconds))) as advance:
        yield follow_clock


def _report(
    game: Game, record: dict[str, Any], seconds: float, is_cut_short: bool, args: argparse.Namespace
) -> dict[str, object]:
    return {
        "game": game.name,
        "rules": game.options,
        "deals": record["deals"],
        "seed": args.seed,
        "interrupted": is_cut_short,
        "seconds": seconds,
        "threads": args.threads,
        "out": args.out,
        "curve": record["curve"],
    }


def _show(game: Game, record: dict[str, Any], seconds: float, args: argparse.Namespace) -> None:
    output.say(
        f"{output.describe_game(game)}: trained on {counted(record['deals'], 'deal')}, "
        f"seed {args.seed}"
    )
    output.say()
    output.say("How it stood against the finished policy, in points a seat a deal:")
    curve = output.table("after deals", "lead", "std error")
    curve.add_column()
    worst = min([point["lead"] for point in record["curve"]] + [-1e-9])
    for point in record["curve"]:
        bar = "#" * round(_LONGEST_BAR * min(1 - point["lead"] / worst, 1))
        curve.add_row(f"{point['deals']:,}", f"{point['lead']:+.2f}", f"{point['error']:.2f}", bar)
    output.console().print(curve)
    output.say()
    output.say(
        f"{output.per_second(record['deals'], seconds):,.0f} deals a second "
        f"({seconds:.1f} s, {counted(args.threads, 'thread')})"
    )
    output.say(f"Saved as {args.out}. As a bot it is policy:policy={args.out}")
