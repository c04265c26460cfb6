"""4A4's lanes make the very moves that the mask rules make with the same generator."""

import hashlib
import itertools
import random

import numpy as np
import pytest

import cardcore as cc
from probing import probes

GAMES = [
    cc.FourAFour(settlement=settlement, forks=forks)
    for settlement in ("all", "winner")
    for forks in (True, False)
]
every_4a4 = pytest.mark.parametrize("game", GAMES, ids=repr)


def assert_same_rows(states, seed):
    by_mask_rules = probes().play_each(states, seed, by_mask_rules=True)
    assert np.array_equal(probes().play_each(states, seed), by_mask_rules)


def positions_in_play(state, rng):
    while not state.is_over:
        yield state.clone()
        state.play(rng.choice(state.legal_moves()))


def deal_from(game, cards):
    cuts = (0, 14, 28, 41, 54)
    return game.from_hands([cards[start:end] for start, end in itertools.pairwise(cuts)])


def rank_of(card):
    return (card - 2) % 13 if card < 52 else card


@every_4a4
def test_every_position_of_random_deals(game):
    rng = random.Random(0)
    states = [state for seed in range(150) for state in positions_in_play(game.deal(seed), rng)]
    phases = {cc.Phase.PLAY, cc.Phase.FORK, cc.Phase.HOOK} if game.forks else {cc.Phase.PLAY}
    assert {state.phase for state in states} == phases
    for seed in range(3):
        assert_same_rows(states, seed)


@every_4a4
def test_every_combination_is_played_and_answered(game):
    rng = random.Random(0)
    states, led = [], set()
    for together in (1, 2, 4) * 40:
        # Suits that are sorted together give long dragons, double dragons or bombs.
        shift = rng.randrange(54)
        cards = sorted(range(54), key=lambda card: (card % 52 // 13 // together, rank_of(card)))
        state = deal_from(game, cards[shift:] + cards[:shift])
        for seat in range(4):
            for move in state.legal_moves():
                after = state.clone()
                after.play(move)
                led.add(move)
                states += [] if after.is_over else [after]
            states += [state.clone()] * 20
            state = lead_of(state, seat)
    assert len(led) >= 130
    assert_same_rows(states, 1)


def lead_of(state, seat):
    """Play the least, until the seat leads or a hand is nearly empty."""
    state = state.clone()
    while min(state.hand_sizes) > 4 and (state.player != seat or state.to_beat is not None):
        moves = state.legal_moves()
        state.play(moves[1] if state.player == seat and len(moves) > 1 else moves[0])
    return state


@every_4a4
def test_rows_from_one_position(game):
    # Some three rows in a thousand have a draw that the lanes leave to the mask rules.
    state = game.deal(3)
    expected = probes().play_each([state] * 20_000, 5, by_mask_rules=True)
    assert np.array_equal(state.playouts(20_000, 5), expected)


def test_seeded_results_are_those_of_the_first_release():
    digest = hashlib.sha256()
    for game in GAMES:
        digest.update(cc.simulate(game, 5000, 1).astype("<i2"))
        digest.update(game.deal(2).playouts(5000, 3).astype("<i2"))
    assert digest.hexdigest()[:16] == "403fab6cdb099445"
