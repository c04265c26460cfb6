"""A model as the `policy` of playouts, `simulate` and `evaluate`."""

import math

import numpy as np
import pytest

import cardcore as cc
from support import default_games, endgame, every_game, play_randomly
from toy_models import Scrambled, choices, even, highest


def finish_by(model, state):
    """Play the model's best moves, through the ordinary classes."""
    state, bot = state.clone(), cc.bots.from_model(model)
    while not state.is_over:
        state.play(bot(state.view(state.player)))
    return state


@every_game
def test_a_sure_model_plays_as_it_would_from_views(game):
    scrambled = Scrambled(game, with_values=False)

    def sure(tensors, legal):
        return 1e9 * scrambled(tensors, legal)

    for moves in (0, 7, 300):
        state = play_randomly(game.deal(moves, number=1, totals=[3] * game.players), 0, moves)
        scores = state.playouts(2, 0, policy=sure)
        assert scores.tolist() == [list(finish_by(sure, state).scores())] * 2


@default_games
def test_an_even_model_plays_at_random(game):
    state = endgame(game, 1, 20)
    ours, random = state.playouts(2500, 0, policy=even), state.playouts(20_000, 0)
    errors = random.std(axis=0) * math.sqrt(1 / len(ours) + 1 / len(random))
    assert (abs(ours.mean(axis=0) - random.mean(axis=0)) <= 4.5 * errors).all()


def test_deals_are_played_in_step_and_a_row_depends_on_its_number():
    game = cc.JinxHearts(players=2, passing=False)
    model = Scrambled(game)
    scores = cc.simulate(game, 2100, 3, policy=model)
    assert len(model.asked) <= 2 * game.max_length
    assert all((legal.sum(axis=1) > 1).all() for _, legal in model.asked)
    assert (cc.simulate(game, 9, 3, threads=2, policy=model) == scores[:9]).all()
    assert (scores[2048:] != scores[:52]).any()
    assert cc.simulate(game, 0, policy=model).shape == (0, 2)


@default_games
def test_evaluate_gives_the_mean_over_worlds(game):
    view = choices(game.deal(2), 2)[-9]
    found = view.evaluate(1100, 0, policy=highest)
    assert list(found) == view.legal_moves()
    for move in view.legal_moves()[-2:]:
        returns = []
        for world in map(view.sample, range(300)):
            world.play(move)
            while not world.is_over:
                world.play(world.legal_moves()[-1])
            returns.append(world.returns()[view.seat])
        assert abs(found[move] - np.mean(returns)) <= 5 * np.std(returns) / math.sqrt(300) + 0.05
    assert view.sample(0).view((view.seat + 1) % 4).evaluate(5, policy=highest) == {}


def test_a_model_that_fails_late_leaves_out_as_it_was():
    state, out = endgame(cc.Hearts(), 0, 12), np.full((2050, 4), 99, np.int16)

    def model(tensors, legal):
        return np.full(legal.shape, np.nan if len(legal) <= 2 else 0)

    with pytest.raises(ValueError, match="is NaN in row 0"):
        state.playouts(2050, 0, out=out, policy=model)
    assert (out == 99).all()


def test_what_is_no_policy_is_refused():
    with pytest.raises(TypeError, match=r'must be a cardcore\.Policy, a model or "uniform"'):
        cc.simulate(cc.Hearts(), 1, policy="best")
    with pytest.raises(TypeError, match=r"was calling model\(tensors, legal\)"):
        cc.simulate(cc.Hearts(), 1, policy=cc.bots.make("heuristic"))


def test_uniform_is_a_name_for_random_play():
    state = cc.Quinto().deal(1)
    view = state.view(state.player)
    assert np.array_equal(state.playouts(9, 1, policy="uniform"), state.playouts(9, 1))
    assert np.array_equal(
        cc.simulate(state.game, 9, 1, policy="uniform"), cc.simulate(state.game, 9, 1)
    )
    assert view.evaluate(9, 1, policy="uniform") == view.evaluate(9, 1)


def test_evaluate_lets_the_policy_make_the_earlier_picks():
    policy, batch = cc.Policy.default("hearts"), cc.Batch(cc.Hearts(), 800, 1, auto_reset=False)
    batch.play_out(policy, horizon=9)
    gaps = []
    for state in (batch.state(row) for row in range(800) if row % 4 != 3):
        view = state.view(3)
        state.play(policy(view))
        scores = state.playouts(8, state.key(), policy=policy)
        value = view.evaluate(4, state.key(), policy=policy)[policy(view)]
        gaps.append(value - (scores.mean() - scores[:, 3].mean()))
    assert abs(np.mean(gaps)) < 0.5
