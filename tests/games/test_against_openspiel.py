"""Hearts agrees with OpenSpiel's, move by move, under every mix of the options that both have."""

import itertools
import random

import pytest

import cardcore as cc
from support import lopsided_deal

pytest.importorskip("pyspiel")

from bench.versus.peer import mirror, our_card, spiel_card

SHARED_OPTIONS = {
    "passing": (True, False),
    "clean_first_trick": (True, False),
    "open_any_club": (False, True),
    "must_break_hearts": (True, False),
    "queen_breaks_hearts": (False, True),
    "hearts_before_queen": (False, True),
    "jack_of_diamonds": (0, -10),
    "no_trick_bonus": (0, -5),
}


def test_moves_and_scores_agree():
    rng = random.Random(0)
    moons = 0
    for values in itertools.product(*SHARED_OPTIONS.values()):
        game = cc.Hearts(**dict(zip(SHARED_OPTIONS, values, strict=True)))
        for number in range(12):
            seed = rng.getrandbits(32)
            state = game.deal(seed, number) if number < 4 else lopsided_deal(game, seed, number)
            twin = mirror(state)
            while not state.is_over:
                assert state.player == twin.current_player(), state.to_record()
                assert state.legal_moves() == sorted(map(our_card, twin.legal_actions()))
                move = rng.choice(state.legal_moves())
                state.play(move)
                twin.apply_action(spiel_card(move))
            assert twin.is_terminal()
            assert [26 - score for score in state.scores()] == twin.returns(), state.to_record()
            moons += sum(state.scores()) > 52
    assert moons > 20
