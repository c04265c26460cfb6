"""Weighted worlds, held to brute force in decimals, whose exponents have no limit that matters."""

import itertools
import math
import random
import re
from collections import Counter
from decimal import Decimal

import numpy as np
import pytest

import cardcore as cc
from endgames import brute_force, small_endgame
from positions import position_of
from support import DEFAULT_GAMES, default_games, endgame, lopsided_deal, play_randomly
from view_support import (
    assert_frequencies,
    cards_in,
    every_way,
    mask_of,
    piles_of,
    some_views,
    trick_world,
)

TRICK_GAMES = [
    *(game for game in DEFAULT_GAMES if game.name != "4a4"),
    cc.JinxHearts(players=2, jinx="extra"),
    cc.JinxHearts(players=3),
    cc.JinxHearts(players=6, jinx="extra"),
]
trick_games = pytest.mark.parametrize("game", TRICK_GAMES, ids=repr)


def shape_of(game):
    return (game.players + 1, game.num_cards)


def ordinary(game, seed):
    return np.random.default_rng(seed).lognormal(size=shape_of(game))


def kinds_of_weights(game, seed):
    rng = np.random.default_rng(seed)
    plain = ordinary(game, seed)
    yield plain
    yield plain * (rng.random(plain.shape) > 0.25)
    yield plain * 1e-310
    yield plain * 1e305
    yield plain * 10.0 ** rng.integers(-300, 300, (len(plain), 1))
    yield plain * rng.choice([1e-300, 1e300], plain.shape)


def assert_follows(view, worlds, weights):
    """`worlds` counts the worlds that leave each set of piles."""
    exact = [list(map(Decimal, row)) for row in weights.tolist()]
    exact[view.seat] = [1] * view.game.num_cards
    amounts = {
        piles: math.prod(
            (exact[pile][card] for pile, card in places_in(piles)), start=Decimal(count)
        )
        for piles, count in worlds.items()
    }
    if (total := sum(amounts.values())) == 0:
        with pytest.raises(ValueError, match="no world has any weight"):
            view.sample(weights=weights)
        return
    chances = {piles: float(amount / total) for piles, amount in amounts.items() if amount}
    expected = np.zeros(weights.shape)
    for piles, chance in chances.items():
        expected[tuple(zip(*places_in(piles), strict=True))] += chance
    np.testing.assert_allclose(view.marginals(weights=weights), expected, rtol=1e-9, atol=1e-60)
    drawn = view.sample_hands(2000, 0, weights=weights).tolist()
    assert_frequencies(map(tuple, drawn), chances)


def places_in(piles):
    return [(pile, card) for pile, mask in enumerate(piles) for card in cards_in(mask)]


def worlds_moving(state, view, free):
    """The worlds that the rules allow, of those that differ from the truth only in `free`."""
    truth = piles_of(state)
    ways = every_way(cards_in(free), [(mask & free).bit_count() for mask in truth])
    tried = (
        tuple(mask & ~free | new for mask, new in zip(truth, way, strict=True)) for way in ways
    )
    return {piles: 1 for piles in tried if trick_world(view, piles) is not None}


def unseen_by(state, seat):
    return sum(piles_of(state)) - piles_of(state)[seat]


def only_in(piles, cards, game):
    """Weights that hold some cards to their piles."""
    held = np.array(piles)[:, None] >> np.arange(game.num_cards) & 1
    return held | ~cards >> np.arange(game.num_cards) & 1


@trick_games
def test_endgames_match_brute_force(game):
    state, seat = small_endgame(game, 1)
    view = state.view(seat)
    worlds = worlds_moving(state, view, unseen_by(state, seat))
    for weights in kinds_of_weights(game, 0):
        assert_follows(view, worlds, weights)


@trick_games
@pytest.mark.parametrize("moves", [0, 4, 19])
def test_early_positions_match_brute_force(game, moves):
    """Zeros hold all but four cards in place, and one more if some lie face down."""
    state, seat = play_randomly(lopsided_deal(game, moves), 0, moves), moves % game.players
    view, unseen = state.view(seat), unseen_by(state, seat)
    free = mask_of(random.Random(moves).sample(cards_in(unseen), 4))
    free |= mask_of(cards_in(int(state.face_down))[:1])
    worlds = worlds_moving(state, view, free)
    for weights in kinds_of_weights(game, moves):
        weights[(only_in(piles_of(state), -1, game) == 1) & (weights == 0)] = 1
        assert_follows(view, worlds, weights * only_in(piles_of(state), unseen ^ free, game))


def small_4a4_endgames():
    for seed in itertools.count():
        state = endgame(cc.FourAFour(), seed, 1 + seed % 3)
        if sum(state.hand_sizes) - state.hand_sizes[seed % 4] == 4:
            yield state, state.view(seed % 4)


def test_4a4_weighs_the_cards_that_are_left():
    for seed, (state, view) in enumerate(itertools.islice(small_4a4_endgames(), 2)):
        worlds = Counter()
        for ranks in brute_force(state, view).values():
            by_rank = [Counter(left for _, left in ways).items() for ways in ranks]
            for chosen in itertools.product(*by_rank):
                lefts, counts = zip(*chosen, strict=True)
                worlds[(*map(sum, zip(*lefts, strict=True)), 0)] += math.prod(counts)
        assert worlds.total() == view.count_worlds()
        for weights in kinds_of_weights(view.game, seed):
            assert_follows(view, worlds, weights)


@default_games
def test_whole_deals(game):
    for seed, (state, view) in enumerate(some_views(game, 2, step=19)):
        weights = ordinary(game, seed)
        chances = view.marginals(weights=weights)
        even = view.marginals(weights=np.full(weights.shape, 3))
        np.testing.assert_allclose(even, view.marginals(), rtol=1e-12)
        # So wide a scale is worked in logarithms, and changes nothing.
        by_pile = 10.0 ** np.linspace(-250, 250, len(weights))[:, None]
        np.testing.assert_allclose(view.marginals(weights=weights * by_pile), chances, rtol=1e-9)
        for scale in (1, by_pile):
            hands = view.sample_hands(2000, seed, weights=weights * scale)
            seen = (hands[:, :, None] >> np.arange(game.num_cards) & 1).sum(axis=0)
            assert (
                abs(seen - 2000 * chances) <= 6 * np.sqrt(2000 * chances * (1 - chances)) + 2
            ).all()
            assert not seen[chances == 0].any()
        world = view.sample(seed, weights=weights * by_pile)
        assert piles_of(world) == tuple(hands[0])
        assert world.view(view.seat) == view
        if not state.is_over:
            truth = only_in(piles_of(state), -1, game)
            assert piles_of(view.sample(seed, weights=truth)) == piles_of(state)


@default_games
def test_a_deal_may_start_from_a_position(game):
    state, weights = position_of(endgame(game, 1, 6)), ordinary(game, 0)
    view = state.view(state.player)
    hands = view.sample_hands(20_000, 0)
    held = hands[:, :, None] >> np.arange(game.num_cards) & 1
    weights[view.seat] = 1
    estimate = np.average(held, axis=0, weights=(weights ** (held / 4)).prod(axis=(1, 2)))
    np.testing.assert_allclose(view.marginals(weights=weights**0.25), estimate, atol=0.03)
    assert view.sample(0, weights=weights).view(view.seat) == view


def test_a_wish_that_no_world_grants_is_kept_as_far_as_can_be():
    view = cc.Hearts().deal(0).view(0)
    wished = [card for card in range(52) if card not in view.hand][:20]
    weights = np.ones((5, 52))
    weights[2:, wished] = 1e-300
    np.testing.assert_allclose(view.marginals(weights=weights)[1, wished], 13 / 20)
    assert not (view.sample_hands(100, 0, weights=weights)[:, 1] & ~mask_of(wished)).any()


@default_games
def test_evaluate_plays_in_the_weighted_worlds(game):
    state = endgame(game, 3, 7)
    view, truth = state.view(state.player), only_in(piles_of(state), -1, game)
    values = view.evaluate(20_000, 0, weights=truth)
    assert values == view.evaluate(20_000, 0, 2, weights=truth)
    for move, value in values.items():
        after = state.clone()
        after.play(move)
        scores = after.playouts(20_000, 1)
        margins = scores[:, view.seat] - scores.mean(axis=1)
        assert abs(abs(value) - abs(margins.mean())) <= 7 * margins.std() / 20_000**0.5 + 1e-9


def test_own_cards_and_finished_deals_take_no_weight():
    state = cc.Hearts().deal(0)
    weights = np.ones((5, 52))
    weights[0] = weights[:, list(state.hand(0))] = 0
    np.testing.assert_allclose(state.view(0).marginals(weights=weights), state.view(0).marginals())
    over = play_randomly(cc.Quinto().deal(0), 0)
    assert over.view(0).sample(weights=np.zeros((5, 53))).key() == over.key()


def test_any_real_array_will_do():
    view, weights = cc.Hearts().deal(0).view(0), np.arange(1, 261).reshape(5, 52)
    forms = (weights.tolist(), weights.astype(">f4"), np.asfortranarray(weights, np.float16))
    for form in forms:
        assert (view.marginals(weights=form) == view.marginals(weights=weights)).all()


def changed(index, value):
    weights = np.ones((5, 52))
    weights[index] = value
    return weights


@pytest.mark.parametrize(
    ("weights", "error", "words"),
    [
        ("even", TypeError, "weights must be an array of real numbers, not str"),
        (print, TypeError, "not builtin_function_or_method"),
        (np.ones((5, 52), complex), TypeError, "not of complex128"),
        (np.ones((4, 52)), ValueError, "must have shape (5, 52), a row for each hand and one"),
        ([[1], [1, 2]], ValueError, "weights must be an array of shape (5, 52)"),
        (changed((2, 49), -1), ValueError, "weights[2, 49], for QS in seat 2's hand, is -1.0"),
        (changed((4, 0), np.nan), ValueError, "for 2C in the face-down pile, is nan"),
        (changed((0, 0), np.inf), ValueError, "is inf"),
        (changed(np.s_[1:4, 49], 0), ValueError, "weight of QS is 0 in every pile that could"),
        (changed(np.s_[2, 20:], 0), ValueError, "seat 2's hand has 13 cards, but only 7 of"),
        (changed(np.s_[1:3, 30:], 0), ValueError, "no world has any weight: each way"),
    ],
)
def test_bad_weights_are_named(weights, error, words):
    view = cc.Hearts().from_view(0, range(13), [])
    out = np.zeros((1, 5), np.int64)
    for call in (
        lambda: view.sample(weights=weights),
        lambda: view.sample_hands(1, out=out, weights=weights),
        lambda: view.marginals(weights=weights),
        lambda: view.evaluate(1, weights=weights),
    ):
        with pytest.raises(error, match=re.escape(words)):
            call()
    assert not out.any()
