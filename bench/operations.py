"""The hot paths of the core, as calls that are both timed and counted in instructions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import cardcore as cc
from bench.deals import positions

GAMES = [cc.Hearts(), cc.JinxHearts(), cc.Quinto(), cc.FourAFour()]
PLAYOUTS = 2048
PERFT_LEAVES = 5000


@dataclass(frozen=True)
class Operation:
    name: str
    game: cc.Game
    call: Callable[[], object]
    units: int = 1  # playouts, deals or leaves in one call

    def __str__(self) -> str:
        return f"{self.name}-{self.game.name}"


def core_operations(game: cc.Game) -> list[Operation]:
    dealt = game.deal(1)
    midway = positions(game, moves=24)[0]
    move = midway.legal_moves()[0]
    depth = next(depth for depth in range(game.max_length) if midway.perft(depth) > PERFT_LEAVES)
    out = np.empty((PLAYOUTS, game.players), np.int16)

    def play_and_undo() -> None:
        midway.play(move)
        midway.undo()

    return [
        Operation("deal", game, lambda: game.deal(1)),
        Operation("legal_moves", game, midway.legal_moves),
        Operation("play_and_undo", game, play_and_undo),
        Operation("clone", game, midway.clone),
        Operation("key", game, midway.key),
        Operation("perft", game, lambda: midway.perft(depth), midway.perft(depth)),
        Operation("playouts", game, lambda: dealt.playouts(PLAYOUTS, 1, out=out), PLAYOUTS),
        Operation("simulate", game, lambda: cc.simulate(game, PLAYOUTS, 1, out=out), PLAYOUTS),
    ]


def all_operations() -> list[Operation]:
    return [operation for game in GAMES for operation in core_operations(game)]
