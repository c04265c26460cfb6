"""Times duels, in deals a second. Each deal is played twice."""

import pytest

import cardcore as cc
from bench.operations import GAMES


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_duel_of_policies(benchmark, game):
    one, other = cc.Policy.default(game), cc.train(game, deals=20_000, seed=1)
    benchmark.group = "duel of two policies"
    benchmark.extra_info["units_per_call"] = deals = 2400
    benchmark(cc.duel, game, one, other, deals, 1)
