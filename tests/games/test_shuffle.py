"""Shuffles are uniform, and depend on the seed and the deal's number alone."""

import random

import numpy as np
import pytest
from scipy.stats import chi2, chisquare

import cardcore as cc
from support import DEFAULT_GAMES, default_games

DEALS = 6000


def piles_of_cards(states):
    """For each deal and card, the pile that holds it."""
    game = states[0].game
    masks = np.array([[*map(int, s.dealt_hands), int(s.face_down)] for s in states])
    return (masks[:, :, None] >> np.arange(game.num_cards) & 1).argmax(axis=1)


@pytest.mark.parametrize("varying", ["seed", "number"])
@pytest.mark.parametrize("game", [*DEFAULT_GAMES, cc.JinxHearts(players=5, jinx="extra")], ids=repr)
def test_each_card_and_each_pair_falls_evenly(game, varying):
    if varying == "seed":
        states = [game.deal(seed) for seed in range(DEALS)]
    else:
        states = [game.deal(1, number=4 * index) for index in range(DEALS)]
    piles = piles_of_cards(states)
    sizes = np.trim_zeros(np.array([*states[0].hand_sizes, len(states[0].face_down)]))
    cards = game.num_cards

    counts = np.array([np.bincount(column, minlength=len(sizes)) for column in piles.T])
    expected = DEALS * sizes / cards
    # A deal is a draw without replacement, which scales the statistic by n / (n - 1).
    statistic = ((counts - expected) ** 2 / expected).sum() * (cards - 1) / cards
    assert 1e-4 < chi2.sf(statistic, (cards - 1) * (len(sizes) - 1)) < 1 - 1e-4

    pair_chances = (np.outer(sizes, sizes) - np.diag(sizes)).ravel() / (cards * (cards - 1))
    for first, second in [(0, 1), (0, cards - 1), (cards - 2, cards - 1)]:
        pairs = np.bincount(
            piles[:, first] * len(sizes) + piles[:, second], minlength=len(sizes) ** 2
        )
        assert chisquare(pairs, DEALS * pair_chances).pvalue > 1e-4


@default_games
def test_seeds_and_numbers_do_not_collide(game):
    deals = {game.deal(seed, number).dealt_hands for seed in range(40) for number in range(40)}
    assert len(deals) == 1600


def test_options_and_totals_do_not_change_the_shuffle():
    other = cc.Hearts(passing=False, moon="off").deal(5, 2, totals=[1, 2, 3, 4])
    assert other.dealt_hands == cc.Hearts().deal(np.uint64(5), np.int8(2)).dealt_hands


def test_no_seed_means_fresh_entropy_and_no_global_generator():
    deals = set()
    for _ in range(3):
        random.seed(0)
        np.random.seed(0)
        deals.add(cc.Hearts().deal().dealt_hands)
        cc.simulate(cc.Hearts(), 10)
        assert random.random() == random.Random(0).random()
        assert np.random.random() == np.random.RandomState(0).random()
    assert len(deals) == 3
