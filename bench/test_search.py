"""The solver and the search bots, for pytest-benchmark."""

import itertools
from typing import Any

import pytest

import cardcore as cc
from bench.model_search import SIMULATIONS_PER_ROOT, free_model, roots
from bench.solver_times import endgames
from cardcore.bots._ismcts import IsmctsBot
from cardcore.bots._pimc import PimcBot
from cardcore.bots._search import SearchBot

GAMES = ["hearts", "jinx", "quinto", "4a4"]


@pytest.mark.parametrize(
    ("name", "cards"),
    [("hearts", 8), ("hearts", 28), ("jinx", 24), ("quinto", 24), ("4a4", 16)],
)
def test_solve(benchmark: Any, name: str, cards: int) -> None:
    states = list(itertools.islice(endgames(cc.game(name), cards), 8))
    benchmark(lambda: [cc.solve(state) for state in states])


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("kind", [PimcBot, IsmctsBot])
def test_search(benchmark: Any, kind: type[SearchBot], name: str) -> None:
    state = next(endgames(cc.game(name), 32))
    assert state.player is not None
    benchmark(kind(0, simulations=2000).analyse, state.view(state.player))


@pytest.mark.parametrize("name", GAMES)
def test_search_with_a_model(benchmark: Any, name: str) -> None:
    game = cc.game(name)
    views = [state.view(state.player or 0) for state in roots(game)]
    benchmark(cc.search, views, free_model(game), SIMULATIONS_PER_ROOT, 0)
