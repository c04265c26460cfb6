"""The engine agrees with plain models of the rules on every mover, legal move and score."""

import random
from types import SimpleNamespace

import pytest

import cardcore as cc
from rule_models import MODELS
from support import ALL_GAMES, lopsided_deal, random_table


def play_in_step(state, rng, **changed_rules):
    game = state.game
    model = MODELS[game.name](
        SimpleNamespace(**game.options | changed_rules),
        [list(hand.names()) for hand in state.dealt_hands],
        list(state.face_down.names()),
        state.number,
        state.totals,
    )
    move = None
    while True:
        try:
            seat, legal = model.send(move)
        except StopIteration as end:
            assert state.is_over and list(state.scores()) == end.value
            return
        assert (state.player, set(map(game.move_name, state.legal_moves()))) == (seat, set(legal))
        move = rng.choice(sorted(legal))
        state.play(move)


@pytest.mark.parametrize("game", [game for game in ALL_GAMES if game.name in MODELS], ids=repr)
def test_the_engine_agrees_with_the_model(game):
    rng = random.Random(0)
    for seed in range(40):
        near_target = [rng.randrange(0, 260, 5) for _ in range(2)]
        totals = (near_target * 3)[: game.players]
        start = (
            game.deal(seed, seed, totals) if seed % 3 else lopsided_deal(game, seed, seed, totals)
        )
        play_in_step(start, rng)


def test_the_engine_agrees_with_the_model_at_random_tables():
    for seed in range(600):
        play_in_step(random_table(seed).deal(seed, seed), random.Random(seed))


@pytest.mark.parametrize(
    ("game", "other_rule"),
    [
        (cc.Hearts(), {"pass_order": "left-right-across"}),
        (cc.JinxHearts(), {"jinx": "6D"}),
        (cc.Quinto(), {"fives": True}),
        (cc.FourAFour(), {"settlement": "winner"}),
    ],
    ids=repr,
)
def test_a_model_of_other_rules_disagrees(game, other_rule):
    with pytest.raises(AssertionError):
        for seed in range(8):
            play_in_step(game.deal(seed, seed), random.Random(seed), **other_rule)
