"""Times the bots that do not search, and what the arena adds to them."""

import pytest

import cardcore as cc
from bench.operations import GAMES
from cardcore._arena.seating import sides_of


def views_of(game: cc.Game, deals: int) -> list[cc.View]:
    bot, views = cc.bots.make("heuristic", 0), []
    for number in range(deals):
        state = game.deal(1, number)
        while state.player is not None:
            views.append(state.view(state.player))
            state.play(bot(views[-1]))
    return views


@pytest.mark.parametrize("name", ["random", "heuristic"])
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_moves(benchmark, game, name):
    bot, views = cc.bots.make(name, 0), views_of(game, 20)
    benchmark.group = f"{name} bot"
    benchmark.extra_info["units_per_call"] = len(views)
    benchmark(lambda: list(map(bot, views)))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_arena(benchmark, game):
    players = [cc.bots.make("random", seed) for seed in range(sides_of(game))]
    benchmark.group = "arena of random bots"
    benchmark.extra_info["units_per_call"] = deals = 20
    benchmark(cc.arena, game, players, deals, 1)
