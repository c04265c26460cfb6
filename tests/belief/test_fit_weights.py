"""Weights that are fitted to chances."""

import numpy as np
import pytest

import cardcore as cc
from support import default_games, endgame, play_randomly


def views_of(game):
    for moves_left in (200, 25, 9, 3):
        state = endgame(game, moves_left, moves_left)
        yield state.view(state.player)


def as_chances(hands, game):
    return hands[..., None] >> np.arange(game.num_cards) & 1


@default_games
def test_chances_that_can_be_met_are_met(game):
    rng = np.random.default_rng(0)
    for view in views_of(game):
        worlds = as_chances(view.sample_hands(3, 0), game)
        weighted = view.marginals(weights=rng.lognormal(0, 2, worlds[0].shape))
        for chances in (view.marginals(), weighted, worlds[0], worlds.mean(axis=0)):
            found = view.marginals(weights=view.fit_weights(chances))
            np.testing.assert_allclose(found, chances, atol=1e-5)
            assert not found[chances == 0].any()


@default_games
def test_other_chances_are_met_as_nearly_as_can_be(game):
    """The distance is convex, so it is least where a move towards any world would raise it."""
    rng = np.random.default_rng(1)
    for view in views_of(game):
        chances = rng.dirichlet(np.full(game.players + 1, 2), game.num_cards).T
        found = view.marginals(weights=view.fit_weights(chances))
        slope = np.log(np.maximum(found, 1e-300) / chances)
        worlds = as_chances(view.sample_hands(200, 0), game)
        assert ((worlds - found) * slope).sum(axis=(1, 2)).min() > -1e-4


def test_a_certainty_that_no_world_allows_is_shared_out():
    view = cc.Hearts().from_view(0, range(13), [])
    chances = np.zeros((5, 52))
    chances[1, 13:27] = chances[2, 27:39] = chances[3, 39:] = 1
    found = view.marginals(weights=view.fit_weights(chances))
    np.testing.assert_allclose(found[1:3, 13:27], [[13 / 14] * 14, [1 / 14] * 14], atol=1e-5)
    np.testing.assert_allclose(found[:, 27:], chances[:, 27:], atol=1e-5)


@default_games
def test_chances_that_say_nothing_give_weights_that_work(game):
    nothing = np.zeros((game.players + 1, game.num_cards))
    for view in [*views_of(game), play_randomly(game.deal(0), 0).view(0)]:
        found = view.marginals(weights=view.fit_weights(nothing))
        np.testing.assert_allclose(found.sum(axis=1), view.marginals().sum(axis=1))


def test_bad_chances_are_named():
    view = cc.Hearts().deal(0).view(0)
    with pytest.raises(ValueError, match=r"chances\[0, 0\], for 2C in seat 0's hand, is -1"):
        view.fit_weights(-np.ones((5, 52)))
    with pytest.raises(ValueError, match=r"chances must have shape \(5, 52\)"):
        view.fit_weights(np.ones(52))
    with pytest.raises(TypeError, match="chances must be an array of real numbers, not NoneType"):
        view.fit_weights(None)
