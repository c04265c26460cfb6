"""Play a match against bots."""

import argparse
import errno
import os
import sys

from cardcore._arena.turns import PlayerError
from cardcore._games.base import Game
from cardcore._games.match import Match
from cardcore._review.appraisal import checked_judge
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._output import CallError, Status
from cardcore.cli._play.arrangement import RIVAL, settle
from cardcore.cli._play.keyboard import Keyboard
from cardcore.cli._play.saved import SavedMatch, write_match
from cardcore.cli._play.screen import Screen
from cardcore.cli._play.sitting import Sitting
from cardcore.cli._players import SYNTAX, read_player, report_failure
from cardcore.cli._saving import anchored, check_writable
from cardcore.errors import quote

_PAUSE = 0.5
_MOST_SECONDS = 3600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser, is_optional=True)
    add = parser.add_argument
    add("--bot", help=f"who has the other seats (default: {RIVAL}): {SYNTAX}")
    add("--seat", type=options.whole_number(0, 5), help="yours (default: 0, or by Quinto's cut)")
    add(
        "-n",
        "--deals",
        metavar="N",
        type=options.positive_count,
        help="play this many deals (default: as the game's rules say)",
    )
    add(
        "--save",
        metavar="FILE",
        type=anchored,
        help="keep the deals as records, an unfinished one too",
    )
    add(
        "--resume",
        metavar="FILE",
        type=anchored,
        help="go on with a saved match, in place of GAME, and save it there again",
    )
    add("--overwrite", action="store_true", help="let --save replace a file that holds something")
    add(
        "--pause",
        metavar="SECONDS",
        type=_seconds,
        help=f"before each bot's move (default: {_PAUSE} at a terminal, else 0)",
    )
    add(
        "--fork-seconds",
        metavar="SECONDS",
        type=_seconds,
        default=5.0,
        help="4A4's time to fork or hook; 0 is no limit (default: 5)",
    )
    options.add_seed(parser)
    # A resumed match has a seed of its own, unless one is given.
    parser.set_defaults(fresh_seed=parser.get_default("seed"), seed=None)


def _seconds(text: str) -> float:
    try:
        if 0 <= float(text) <= _MOST_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"must be from 0 to {_MOST_SECONDS:,} seconds, not {quote(text)}"
    )


def run(args: argparse.Namespace) -> Status:
    game, saved = settle(args)
    found = _identity(args.save)
    sitting = _sit_down(game, saved, args)
    status = Status.OK
    with signals.held():
        try:
            with signals.allowed():
                sitting.play()
        except EOFError:
            sitting.screen.unfinished(sitting.deals)
        except KeyboardInterrupt:
            status = Status.INTERRUPTED
            sitting.screen.unfinished(sitting.deals)
        except PlayerError as error:
            status = Status.WRONG_FILE
            sitting.screen.end_line()
            report_failure(error)
        finally:
            if args.save is not None and not _save(args, saved, sitting, found):
                status = Status.WRONG_FILE
    if status is Status.OK and sitting.match.is_over:
        sitting.offer_review()
    return status


def _sit_down(game: Game, saved: SavedMatch, args: argparse.Namespace) -> Sitting:
    bots = [read_player(args.bot, args.seed, seat, game=game) for seat in range(game.players)]
    if args.save is not None:
        check_writable(args.save)
        if not args.overwrite and _identity(args.save) not in (None, _identity(args.resume)):
            raise CallError(f"{args.save} exists: give another name, or --overwrite")
    cuts = game._cut_for_seats(args.seed) if args.seat is None else ()
    screen = Screen(game, cuts[0][1] if cuts else args.seat or 0, args.deals)
    screen.welcome(args.bot, args.seed)
    if cuts:
        screen.cut(cuts)
    keyboard = Keyboard()
    usual_pause = _PAUSE if keyboard.is_terminal and sys.stdout.isatty() else 0
    return Sitting(
        match=saved.continued(args.seed, args.deals)
        if saved.deals
        else Match(game, args.seed, args.deals),
        bots=bots,
        bot_name=args.bot,
        quick_bot=read_player(RIVAL, args.seed, game.players),
        adviser=checked_judge(None, args.seed),
        screen=screen,
        keyboard=keyboard,
        pause=usual_pause if args.pause is None else args.pause,
        fork_seconds=args.fork_seconds,
        finished=saved.deals[:-1],
    )


def _identity(path: str | None) -> tuple[int, ...] | None:
    """What changes when a file is written, or None if there is nothing in it to lose."""
    if path is None or not os.path.isfile(path):
        return None
    about = os.stat(path)
    return (about.st_dev, about.st_ino, about.st_size, about.st_mtime_ns) if about.st_size else None


def _save(
    args: argparse.Namespace, saved: SavedMatch, sitting: Sitting, found: tuple[int, ...] | None
) -> bool:
    """Return whether the deals are in the file. If not they are printed: no rerun can make them."""
    setup = {"seat": sitting.screen.seat, "seed": args.seed, "deals": args.deals, "bot": args.bot}
    records = saved.records_of(sitting.deals, setup)
    try:
        if not args.overwrite and _identity(args.save) not in (None, found):
            raise FileExistsError(errno.EEXIST, "the file was written during the match", args.save)
        write_match(args.save, records)
    except OSError as error:
        output.complain(f"{output.describe_os_error(error)}; these deals were not saved:")
        output.print_records(records)
        return False
    output.say(f"Saved {output.counted(len(records), 'deal')} in {args.save}")
    return True
