"""Settles the game, the seat and the rival: by the call, and else by the match that is resumed."""

import argparse
import os

from cardcore._games.base import Game
from cardcore._records.reading import shown_path
from cardcore.cli import _options as options
from cardcore.cli._output import CallError, describe_game
from cardcore.cli._play.saved import SETUP_KEYS, SavedMatch, read_match
from cardcore.cli._players import is_built_in
from cardcore.errors import quote

RIVAL = "expert"


def settle(args: argparse.Namespace) -> tuple[Game, SavedMatch]:
    """Fill in the arguments that were left out. `args.seat` stays None for a new match."""
    if args.resume is not None:
        saved = _resumed(args)
        game = saved.deals[0].game
    elif args.game is not None:
        game, saved = options.game_of(args), SavedMatch()
    else:
        raise CallError("give a GAME, or --resume FILE (see 'cardcore play --help')")
    args.bot = RIVAL if args.bot is None else args.bot
    args.seed = args.fresh_seed if args.seed is None else args.seed
    if args.seat is not None and args.seat >= game.players:
        raise CallError(f"--seat must be from 0 to {game.players - 1}, not {args.seat}")
    return game, saved


def _resumed(args: argparse.Namespace) -> SavedMatch:
    path = shown_path(args.resume)
    if args.resume == "-" or (os.path.exists(args.resume) and not os.path.isfile(args.resume)):
        raise CallError(f"--resume needs a file, which {path} is not")
    saved = read_match(args.resume)
    last = saved.deals[-1]
    if args.rule or args.preset is not None:
        args.game = args.game or last.game.name
        is_other_game = options.game_of(args) != last.game
    else:
        is_other_game = args.game is not None and options.game_of(args).name != last.game.name
    if is_other_game:
        raise CallError(f"{path} is a match of {describe_game(last.game)}: leave the game out")
    bot = saved.setup.get("bot")
    if args.bot is None and bot is not None and not is_built_in(bot):
        raise CallError(f"{path} was played against {quote(bot)}: name the rival with --bot")
    for key in SETUP_KEYS:
        if getattr(args, key) is None:
            setattr(args, key, saved.setup.get(key))
    if args.seat is None:
        args.seat = last.player or 0  # people leave when it is their turn
    if args.deals is not None and args.deals < len(saved.deals):
        raise CallError(f"--deals must be at least the {len(saved.deals)} that {path} has")
    if saved.continued(0, args.deals).is_over:
        raise CallError(f"the match in {path} is over: try 'cardcore review'")
    args.save = args.resume if args.save is None else args.save
    return saved
