"""Playouts have the distribution that the mask rules give."""

import random

import numpy as np
import pytest
from scipy import stats

import cardcore as cc
from playout_support import (
    LEAST_P,
    SAMPLES,
    as_numbers,
    assert_follows_mask_rules,
    assert_has_distribution,
    by_mask_rules,
    exact_distribution,
    least_p,
)
from probing import probes
from support import ALL_GAMES, every_game, lopsided_deal, play_randomly

TRICK_GAMES = [game for game in ALL_GAMES if not isinstance(game, cc.FourAFour)]
trick_games = pytest.mark.parametrize("game", TRICK_GAMES, ids=repr)


def moves_before_tricks(state):
    state = state.clone()
    while state.phase != cc.Phase.PLAY:
        state.play(state.legal_moves()[0])
    return len(state.history())


@trick_games
def test_endgames_have_the_exact_distribution(game):
    for seed in range(4):
        state = lopsided_deal(game, seed, seed) if seed % 2 else game.deal(seed, number=seed)
        play_randomly(state, seed)
        for _ in range(13):
            assert_has_distribution(state.playouts(8192, seed), exact_distribution(state))
            state.undo()
            if sum(state.hand_sizes) > 14 or not state.history():
                break


@pytest.mark.parametrize("game", [g for g in ALL_GAMES if g not in TRICK_GAMES], ids=repr)
def test_4a4_endgames_have_the_exact_distribution(game):
    judged = 0
    for seed in range(60):
        rng = random.Random(seed)
        state = game.deal(seed)
        # Short hands wait, so that all four are short at once.
        while not state.is_over and sum(state.hand_sizes) > 9:
            moves = state.legal_moves()
            passes = [move for move in moves if game.move_name(move) == "pass"]
            is_short = state.hand_sizes[state.player] <= 3
            state.play(rng.choice(passes if passes and is_short else moves))
        if not state.is_over and judged < 4:
            judged += 1
            assert_has_distribution(state.playouts(SAMPLES, seed), exact_distribution(state))
    assert judged == 4


@trick_games
def test_earlier_positions_follow_the_mask_rules(game):
    players = game.players
    for number in range(4):
        state = lopsided_deal(game, number, number) if number % 2 else game.deal(7, number=number)
        before = moves_before_tricks(state)
        # Dealt, mid-pass, before the last pick, in the first trick and in later ones.
        stops = [
            (0, before + 1),
            (before // 3, before + players - 1),
            (max(before - 1, 0), before + 2 * players + 1),
            (before, before + 3 * players - 1),
        ]
        for moves in stops[number]:
            assert_follows_mask_rules(play_randomly(state.clone(), number, moves))


@every_game
def test_simulate_is_a_deal_and_a_playout_for_each_number(game):
    each = SAMPLES // 4
    scores = cc.simulate(game, each * game.players, seed=1)
    for number in range(game.players):
        deals = [game.deal(seed, number=number) for seed in range(each)]
        assert least_p(scores[number :: game.players], by_mask_rules(deals)) > LEAST_P


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_simulate_moves_the_dealer_round(players):
    # The dealer leads the first trick, and only who leads the extra Jinx is sure to take it.
    game = cc.JinxHearts(players=players, jinx="extra")
    scores = cc.simulate(game, players * 100_000, seed=1).reshape(-1, players, players)
    assert scores.mean(axis=0).argmax(axis=1).tolist() == list(range(players))


def lookalike(state, rng):
    """The same trick play or calls with other hidden cards, or other picks."""
    game = state.game
    history = state.history()
    picks = min(len(history), moves_before_tricks(game.from_hands(state.dealt_hands, state.number)))
    while True:
        piles = [list(pile) for pile in (*state.dealt_hands, state.face_down)]
        for _ in range(3):
            one, other = rng.sample([pile for pile in piles if pile], 2)
            here, there = rng.randrange(len(one)), rng.randrange(len(other))
            one[here], other[there] = other[there], one[here]
        twin = game.from_hands(piles[:-1], state.number, state.totals)
        for index, (seat, move) in enumerate(history):
            if twin.phase == cc.Phase.PASS and picks == len(history):
                move = rng.choice(twin.legal_moves())
            if twin.player != seat or move not in twin.legal_moves():
                break
            twin.play(move)
            if index == len(history) - 1:
                return twin
        if not history:
            return twin


@trick_games
def test_each_row_starts_from_its_own_position(game):
    rng = random.Random(0)
    dealt = game.deal(3)
    before = moves_before_tricks(dealt)
    for moves in (0, before // 2, before, before + 1, before + 2 * game.players + 1):
        state = play_randomly(dealt.clone(), 0, moves)
        states = [lookalike(state, rng) for _ in range(7)]
        rows = probes().play_each(states * 29, 5)
        for index, twin in enumerate(states):
            assert (rows[index::7] == twin.playouts(len(rows), seed=5)[index::7]).all()


@every_game
def test_finished_positions_give_their_scores(game):
    state = play_randomly(game.deal(1), 1)
    assert state.playouts(70).tolist() == [list(state.scores())] * 70
    assert probes().play_each([state] * 3, 0).tolist() == [list(state.scores())] * 3


def test_rolls_have_no_bias():
    # 65,536 fractions give some of the 35 ** 3 outcomes two and some one, unless some are redrawn.
    for bound in (13, 35):
        outcomes = probes().roll_three(bound, 1_000_000) @ bound ** np.arange(3)
        assert outcomes.max() < bound**3
        assert stats.chisquare(np.bincount(outcomes, minlength=bound**3)).pvalue > LEAST_P


def test_neighbouring_rows_are_independent():
    # A third of these rows are redrawn, and eight of them share a generator.
    rolls = probes().roll_three(35, 400_000)[:, 0].astype(int).reshape(-1, 16)
    for other in range(1, 16):
        pairs = np.bincount(35 * rolls[:, 0] + rolls[:, other], minlength=35 * 35)
        assert stats.chisquare(pairs).pvalue > LEAST_P


def test_every_deal_is_as_likely():
    deals = probes().deal_seven(200_000)
    assert (np.sort(deals) == np.arange(7)).all()
    _, counts = np.unique(as_numbers(deals[:, :6]), return_counts=True)
    assert len(counts) == 7 * 6 * 5 * 4 * 3 * 2 // 2**3
    assert stats.chisquare(counts).pvalue > LEAST_P
