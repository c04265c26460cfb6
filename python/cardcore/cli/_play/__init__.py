"""Play a match against bots."""

import argparse
import errno
import os
import sys

from cardcore._arena.turns import PlayerError
from cardcore._games.base import Game
from cardcore._games.match import Match
from cardcore._records import write_records
from cardcore._state import State
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._output import CallError, Status
from cardcore.cli._play.keyboard import Keyboard
from cardcore.cli._play.screen import Screen
from cardcore.cli._play.sitting import Sitting
from cardcore.cli._players import SYNTAX, read_player, report_failure
from cardcore.cli._saving import anchored, check_writable
from cardcore.errors import quote

_STRONG_BOT = "ismcts"
_PAUSE = 0.5
_MOST_SECONDS = 3600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    add = parser.add_argument
    add(
        "--bot",
        default=_STRONG_BOT,
        help=f"who has the other seats (default: {_STRONG_BOT}): {SYNTAX}",
    )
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
    game = options.game_of(args)
    if args.seat is not None and args.seat >= game.players:
        raise CallError(f"--seat must be from 0 to {game.players - 1}, not {args.seat}")
    sitting = _sit_down(game, args)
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
            if args.save is not None and not _save(args, sitting.deals):
                status = Status.WRONG_FILE
    return status


def _sit_down(game: Game, args: argparse.Namespace) -> Sitting:
    bots = [read_player(args.bot, args.seed, seat) for seat in range(game.players)]
    if args.save is not None:
        check_writable(args.save)
        if _would_overwrite(args):
            raise CallError(f"{args.save} exists: give another name, or --overwrite")
    cuts = game._cut_for_seats(args.seed) if args.seat is None else ()
    screen = Screen(game, cuts[0][1] if cuts else args.seat or 0, args.deals)
    screen.welcome(args.bot, args.seed)
    if cuts:
        screen.cut(cuts)
    keyboard = Keyboard()
    usual_pause = _PAUSE if keyboard.is_terminal and sys.stdout.isatty() else 0
    return Sitting(
        match=Match(game, args.seed, args.deals),
        bots=bots,
        bot_name=args.bot,
        adviser=read_player(_STRONG_BOT, args.seed, screen.seat),
        screen=screen,
        keyboard=keyboard,
        pause=usual_pause if args.pause is None else args.pause,
        fork_seconds=args.fork_seconds,
    )


def _would_overwrite(args: argparse.Namespace) -> bool:
    return not args.overwrite and os.path.isfile(args.save) and os.path.getsize(args.save) > 0


def _save(args: argparse.Namespace, deals: list[State]) -> bool:
    """Return whether the deals are in the file. If not they are printed: no rerun can make them."""
    try:
        if _would_overwrite(args):
            raise FileExistsError(errno.EEXIST, "the file was written during the match", args.save)
        write_records(args.save, deals)
    except OSError as error:
        output.complain(f"{output.describe_os_error(error)}; these deals were not saved:")
        output.print_records(deal.to_record() for deal in deals)
        return False
    output.say(f"Saved {output.counted(len(deals), 'deal')} in {args.save}")
    return True
