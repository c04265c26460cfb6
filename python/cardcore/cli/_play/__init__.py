"""Play a match against bots."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial

from cardcore._arena.turns import PlayerError
from cardcore._bindings.state import State
from cardcore._games.base import Game
from cardcore._games.match import Match
from cardcore._review import checked_judge
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli import _signals as signals
from cardcore.cli._output import Status
from cardcore.cli._play.keyboard import open_keyboard
from cardcore.cli._play.saved import Record, SavedMatch, write_match
from cardcore.cli._play.screen import PROMPT, Screen
from cardcore.cli._play.session import Session
from cardcore.cli._play.settings import RIVAL, settle
from cardcore.cli._players import SYNTAX, read_player, report_failure
from cardcore.cli._saving import SaveFile, anchored, check_writable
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
    file = None
    if args.save is not None:
        check_writable(args.save)
        file = SaveFile(args.save, args.overwrite, source=args.resume)
    session = _new_session(game, saved, args)
    setup = {"seat": session.screen.seat, "seed": args.seed, "deals": args.deals, "bot": args.bot}

    def checkpoint(deals: Sequence[State]) -> None:
        if file is not None:
            file.checkpoint(partial(write_match, records=saved.records_of(deals, setup)))

    session.after_deal = checkpoint
    status = Status.OK
    with signals.held():
        try:
            with signals.allowed():
                session.play()
        except EOFError:
            session.screen.unfinished(session.deals)
        except KeyboardInterrupt:
            status = Status.INTERRUPTED
            session.screen.unfinished(session.deals)
        except PlayerError as error:
            status = Status.WRONG_FILE
            session.screen.end_line()
            report_failure(error)
        finally:
            if file is not None and not _save(file, saved.records_of(session.deals, setup)):
                status = Status.WRONG_FILE
    if status is Status.OK and session.match.is_over:
        session.offer_review()
    return status


def _new_session(game: Game, saved: SavedMatch, args: argparse.Namespace) -> Session:
    bots = [read_player(args.bot, args.seed, seat, game=game) for seat in range(game.players)]
    cuts = game._cut_for_seats(args.seed) if args.seat is None else ()
    screen = Screen(game, cuts[0][1] if cuts else args.seat or 0, args.deals)
    screen.welcome(args.bot, args.seed)
    if cuts:
        screen.cut(cuts)
    keyboard = open_keyboard(PROMPT)
    usual_pause = _PAUSE if keyboard.is_terminal and sys.stdout.isatty() else 0
    return Session(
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


def _save(file: SaveFile, records: Sequence[Record]) -> bool:
    """Return whether the deals are in the file. If not they are printed: no rerun can make them."""
    try:
        file.save(partial(write_match, records=records))
    except OSError as error:
        output.complain(f"{output.describe_os_error(error)}; these deals were not saved:")
        output.print_records(records)
        return False
    output.say(f"Saved {output.counted(len(records), 'deal')} in {file.path}")
    return True
