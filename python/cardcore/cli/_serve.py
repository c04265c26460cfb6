"""Be a player for another program: read a view on each line, and answer with a move."""

import argparse
import json
import sys

from cardcore._arena.turns import Player, describe_exception
from cardcore._bindings.view import View
from cardcore._records.view_record import view_from_record
from cardcore.cli import _options as options
from cardcore.cli import _output as output
from cardcore.cli._output import Status
from cardcore.cli._players import SYNTAX, read_player
from cardcore.errors import quote

_LONGEST_LINE = 2**20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=SYNTAX)
    parser.add_argument(
        "--seed",
        type=options.whole_number(0, 2**64 - 1),
        default=0,
        help="for the bot's draws (default: 0, so that every copy plays alike)",
    )


def run(args: argparse.Namespace) -> Status:
    with output.diverted():
        player = read_player(args.bot, args.seed, 0)
    lines = getattr(sys.stdin, "buffer", sys.stdin)
    number = 0
    while lines is not None and (line := lines.readline(_LONGEST_LINE)):
        number += 1
        if not line.strip():
            continue
        try:
            answer = _answer(player, args.bot, _view_in(line))
        except ValueError as error:
            output.complain(f"standard input, line {number}: {error}")
            return Status.WRONG_FILE
        print(answer, flush=True)
    return Status.OK


def _view_in(line: bytes | str) -> View:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"this is no JSON: {error}") from None
    view = view_from_record(record)
    if not view.legal_moves():
        raise ValueError(f"seat {view.seat} has no move to make")
    return view


def _answer(player: Player, name: str, view: View) -> str:
    try:
        with output.diverted():
            move = player(view)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise ValueError(f"player {quote(name)} raised {describe_exception(error)}") from None
    try:
        answer = view.game.move_name(move)
        if view.game.parse_move(answer) not in view.legal_moves():
            raise ValueError("that is no legal move")
    except (ValueError, TypeError) as error:
        raise ValueError(f"player {quote(name)} returned {quote(move)}: {error}") from None
    return answer
