"""Train a policy by self-play, under these options, and save it."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cardcore._games.base import Game
from cardcore._learning.policy import Policy
from cardcore._learning.training import Run
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._output import CallError, Status, counted
from cardcore.cli._saving import SaveFile, check_room, is_stream

_USUAL_MINUTES = 1
_MOST_MINUTES = 1_000_000
_LONGEST_BAR = 30
_CHECKPOINT_SECONDS = 120
# Room for a policy file's headers and its record of training.
_BYTES_BESIDE_WEIGHTS = 2**16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        metavar="FILE",
        type=os.path.expanduser,
        required=True,
        help="where to save the policy",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="let --out replace a file that is not the --start"
    )
    parser.add_argument(
        "--minutes",
        metavar="M",
        type=options.positive_number(_MOST_MINUTES),
        help=f"how long to train, in wall-clock time (default: {_USUAL_MINUTES}, without --deals)",
    )
    parser.add_argument(
        "-n",
        "--deals",
        metavar="N",
        type=options.positive_count,
        help="how many deals to train on; without --minutes, a seed then repeats the run",
    )
    parser.add_argument(
        "--start",
        metavar="FILE",
        type=os.path.expanduser,
        help="go on from this policy, or from 'default', the shipped one",
    )
    options.add_game(parser)
    options.add_seed(parser)
    options.add_threads(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> Status:
    game = options.game_of(args)
    minutes = args.minutes or (None if args.deals else _USUAL_MINUTES)
    seconds = None if minutes is None else 60 * minutes
    if args.out in ("-", ""):
        raise CallError("--out must name a file, since the report goes to standard output")
    try:
        training = Run([game], args.seed, _start_of(args.start, game), args.threads)
    except ValueError as error:
        output.complain(str(error))
        return Status.WRONG_FILE
    weights = training.trainer.policy.size + training.trainer.critic.size
    check_room(args.out, 2 * weights + _BYTES_BESIDE_WEIGHTS)  # int16, before compression
    file = SaveFile(args.out, args.overwrite, None if args.start == "default" else args.start)
    with signals.held():
        with (
            _progress(args.deals, seconds) as advance,
            suppress(KeyboardInterrupt),
            signals.allowed(),
        ):
            training.go(args.deals, seconds, _with_checkpoints(advance, training, file))
        policy = training.finish()
        record = policy.training[-1]
        is_cut_short = record.get("interrupted", False) or not training.deals
        if training.deals and not _save(policy, file):
            return Status.WRONG_FILE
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


def _with_checkpoints(
    advance: Callable[[int], None], training: Run, file: SaveFile
) -> Callable[[int], None]:
    saved_at = time.monotonic()

    def after_step(deals: int) -> None:
        nonlocal saved_at
        advance(deals)
        if time.monotonic() - saved_at >= _CHECKPOINT_SECONDS:
            file.checkpoint(training.checkpoint().save)
            saved_at = time.monotonic()

    return after_step


def _save(policy: Policy, file: SaveFile) -> bool:
    """Return whether the policy is in its file. If not, it goes to the temporary folder."""
    try:
        file.save(policy.save)
    except OSError as error:
        output.complain(output.describe_os_error(error))
        spare = os.path.join(tempfile.mkdtemp(prefix="cardcore-"), "policy.npz")
        policy.save(spare)
        output.complain(f"the policy is kept as {spare}")
        return False
    return True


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
    bot = _bot_name(args.out)
    output.say(f"Saved as {args.out}." + (f" As a bot it is {bot}" if bot else ""))


def _bot_name(path: str) -> str | None:
    """The bot that plays by this file, as typed in a shell. None if no bot's name can hold it."""
    if is_stream(path) or not path.isprintable() or re.search(r",\s*\w+\s*=|\s$", path):
        return None
    # Bare, a name could be read as "uniform", or lose a first space or ~.
    if not re.fullmatch(r"\w.*\.npz", path):
        path = os.path.join(os.curdir, path)
    name = f"policy:policy={path}"
    return subprocess.list2cmdline([name]) if sys.platform == "win32" else shlex.quote(name)
