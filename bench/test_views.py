"""Making a view mid-deal, preparing it, and drawing from it."""

from typing import Any

import pytest

import cardcore as cc
from bench.deals import positions
from bench.weighted import some_weights

GAMES = [cc.Hearts(), cc.JinxHearts(), cc.Quinto(), cc.FourAFour()]
MOVES = 26

each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)


def mid_deal(game: cc.Game) -> tuple[cc.State, int]:
    state = positions(game, MOVES)[0]
    assert state.player is not None
    return state, state.player


@each_game
def test_view(benchmark: Any, game: cc.Game) -> None:
    state, seat = mid_deal(game)
    benchmark(state.view, seat)


@each_game
def test_view_and_prepare(benchmark: Any, game: cc.Game) -> None:
    state, seat = mid_deal(game)
    benchmark(lambda: state.view(seat).count_worlds())


def test_prepare_the_longest_table(benchmark: Any) -> None:
    """Each other seat lacks a suit of its own, and the cachette could hold any card."""
    tricks = "0AH 12S 22H 33H 0AD 12D 23S 33D 0AC 12C 23C 34S"
    moves = [(int(word[0]), word[1:]) for word in tricks.split()]
    hand = "AC KC QC AD KD QD AH KH QH AS KS QS"
    state = cc.Quinto().from_view(0, hand, moves, number=3).sample(0)
    benchmark(lambda: state.view(0).count_worlds())


@each_game
@pytest.mark.parametrize(
    ("member", "arguments"),
    [
        ("key", ()),
        ("tensor", ()),
        ("marginals", ()),
        ("sample", (0,)),
        ("sample_hands", (1000, 0)),
        ("evaluate", (1000, 0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_view_member(benchmark: Any, game: cc.Game, member: str, arguments: tuple[int]) -> None:
    state, seat = mid_deal(game)
    benchmark(getattr(state.view(seat), member), *arguments)


@each_game
@pytest.mark.parametrize(
    ("member", "arguments"),
    [("sample_hands", (0, 0)), ("sample_hands", (1000, 0)), ("marginals", ())],
    ids=["prepare", "sample_hands", "marginals"],
)
def test_weighted(benchmark: Any, game: cc.Game, member: str, arguments: tuple[int]) -> None:
    state, seat = mid_deal(game)
    benchmark(getattr(state.view(seat), member), *arguments, weights=some_weights(game))


@each_game
def test_fit_weights(benchmark: Any, game: cc.Game) -> None:
    state, seat = mid_deal(game)
    weights = some_weights(game)
    benchmark(state.view(seat).fit_weights, weights / weights.sum(axis=0))
