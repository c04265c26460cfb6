"""Compare players on the same deals, with the seats rotated."""

import argparse

from cardcore._arena.seating import sides_of
from cardcore.cli import _comparing as comparing
from cardcore.cli import _options as options
from cardcore.cli._output import CallError, Status
from cardcore.cli._players import SYNTAX


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument(
        "bots",
        metavar="BOT",
        nargs="+",
        help=f"one for each seat (each team in Quinto); the last fills any that are left: {SYNTAX}",
    )
    comparing.add_arguments(parser)


def run(args: argparse.Namespace) -> Status:
    game = options.game_of(args)
    sides = sides_of(game)
    if len(args.bots) > sides:
        raise CallError(f"{game.title} takes at most {sides} bots, not {len(args.bots)}")
    return comparing.run(args, game, (*args.bots, *args.bots[-1:] * (sides - len(args.bots))))
