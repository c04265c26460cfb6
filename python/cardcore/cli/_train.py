"""Train a policy by self-play, by imitation or against a rival, and save it."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from cardcore._arena.turns import describe_exception
from cardcore._bindings.state import State
from cardcore._games.base import Game
from cardcore._learning.imitation import TeacherRun
from cardcore._learning.policy import Policy
from cardcore._learning.run import Run
from cardcore._learning.training import new_run
from cardcore._records.fields import known_fields
from cardcore._records.reading import Fault, scan_with_records, shown_path
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._output import CallError, Status, counted
from cardcore.cli._players import SYNTAX, read_player
from cardcore.cli._saving import SaveFile, check_room, is_stream
from cardcore.errors import RecordError, quote

_USUAL_MINUTES = 1
_MOST_MINUTES = 1_000_000
_LONGEST_BAR = 30
_MOST_NAMES_SHOWN = 12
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
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--teacher", metavar="BOT", help=f"imitate this player: {SYNTAX}")
    source.add_argument(
        "--examples",
        metavar="FILE",
        type=os.path.expanduser,
        help="imitate the moves in these records, or - for standard input",
    )
    source.add_argument(
        "--against", metavar="BOT", help="learn to beat policy, policy:policy=FILE or random"
    )
    parser.add_argument(
        "--player", metavar="NAME", help="only this player's moves in an arena's --examples"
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
    if args.player is not None and args.examples is None:
        raise CallError("--player goes with --examples")
    try:
        start = _start_of(args.start, game)
    except ValueError as error:
        output.complain(str(error))
        return Status.WRONG_FILE
    training = _run_of(args, game, start)
    weights = training.trainer.policy.size + training.trainer.critic.size
    check_room(args.out, 2 * weights + _BYTES_BESIDE_WEIGHTS)  # int16, before compression
    file = SaveFile(args.out, args.overwrite, None if args.start == "default" else args.start)
    with signals.held():
        failure = _go(training, args.deals, seconds, file)
        if failure is not None:
            output.complain(failure)
        policy = training.finish() if failure is None else training.checkpoint()
        record = policy.training[-1]
        is_cut_short = record.get("interrupted", False) or not training.deals
        is_kept = training.updates > 0 or not is_cut_short
        if is_kept and not _save(policy, file):
            return Status.WRONG_FILE
        if is_cut_short:
            kept = f"{args.out} has what was learned" if is_kept else "nothing was saved"
            verb = "interrupted" if failure is None else "stopped"
            output.complain(f"{verb} after {counted(training.deals, 'deal')}: {kept}")
        if failure is not None:
            return Status.WRONG_FILE
        if args.json:
            output.print_json(_report(game, record, training.seconds, is_cut_short, args))
        elif is_kept:
            _show(game, record, training.seconds, args)
    return Status.INTERRUPTED if is_cut_short else Status.OK


def _start_of(name: str | None, game: Game) -> Policy | None:
    if name is None:
        return None
    start = Policy.default(game) if name == "default" else Policy.load(name)
    start._check_game(game)
    return start


def _run_of(args: argparse.Namespace, game: Game, start: Policy | None) -> Run:
    teacher, rival = (
        None if name is None else read_player(name, args.seed, 0, game=game)
        for name in (args.teacher, args.against)
    )
    examples = None if args.examples is None else _examples_in(args.examples, args.player, game)
    try:
        return new_run(game, args.seed, start, args.threads, teacher, examples, rival)
    except (TypeError, ValueError) as error:
        raise CallError(str(error)) from None


def _examples_in(path: str, player: str | None, game: Game) -> Iterator[tuple[State, list[int]]]:
    """Each record in which the player sat, with its seats. None stands for everyone."""
    seen: dict[str, None] = {}
    is_found = False
    for place, (state, record) in enumerate(scan_with_records(path), start=1):
        if isinstance(state, Fault):
            raise RecordError(str(state))
        if state.game != game:
            games = f"{output.describe_game(state.game)}, not {output.describe_game(game)}"
            raise RecordError(f"{shown_path(path)}: record {place:,} is of {games}")
        seats = list(range(game.players))
        if player is not None:
            names = known_fields(record.items(), ("players",)).get("players")
            names = names if isinstance(names, list) and len(names) == game.players else []
            seats = [seat for seat, name in enumerate(names) if name == player]
            if len(seen) < _MOST_NAMES_SHOWN:
                seen |= dict.fromkeys(map(quote, names))
        if seats:
            is_found = True
            yield state, seats
    if not is_found:
        whose = "" if player is None else f" of the player {quote(player)}"
        others = f": its players are {', '.join(seen)}" if seen else ""
        raise RecordError(f"{shown_path(path)} has no record{whose}{others}")


def _go(training: Run, deals: int | None, seconds: float | None, file: SaveFile) -> str | None:
    """Train, and return the cause if the run fails."""
    try:
        # What a teacher prints must not mix with the report.
        with _progress(deals, seconds) as advance, redirect_stdout(sys.stderr), signals.allowed():
            training.go(deals, seconds, _with_checkpoints(advance, training, file))
    except KeyboardInterrupt:
        pass
    except BaseException as error:  # a teacher may raise anything, SystemExit too
        if isinstance(training, TeacherRun):
            return f"the teacher failed: {describe_exception(error)}"
        if isinstance(error, OSError):
            return output.describe_os_error(error)
        return str(error) if isinstance(error, ValueError) else describe_exception(error)
    return None


def _with_checkpoints(
    advance: Callable[[int], None], training: Run, file: SaveFile
) -> Callable[[int], None]:
    saved_at = time.monotonic()

    def after_step(deals: int) -> None:
        nonlocal saved_at
        signals.check()  # a teacher may have caught the KeyboardInterrupt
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
        **({"accuracy": record["accuracy"]} if "accuracy" in record else {}),
    }


def _show(game: Game, record: dict[str, Any], seconds: float, args: argparse.Namespace) -> None:
    output.say(
        f"{output.describe_game(game)}: trained on {counted(record['deals'], 'deal')}, "
        f"seed {args.seed}"
    )
    if (accuracy := record.get("accuracy")) is not None:
        output.say(f"It foretells {accuracy:.1%} of the held-out choices.")
    output.say()
    yardstick = "against" if args.against is None else "against the rival, compared with"
    output.say(f"How it stood {yardstick} the finished policy, in points a seat a deal:")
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
