"""Compare two players, with half the seats each and then the other half."""

import argparse

from cardcore.cli import _comparing as comparing
from cardcore.cli import _options as options
from cardcore.cli._output import Status
from cardcore.cli._players import SYNTAX


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("one", metavar="BOT", help=f"the player whose lead is given: {SYNTAX}")
    parser.add_argument("other", metavar="RIVAL", help="the other player")
    comparing.add_arguments(parser)


def run(args: argparse.Namespace) -> Status:
    return comparing.run(args, options.game_of(args), (args.one, args.other))
