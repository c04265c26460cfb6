"""`view.infer`, against Bayes' rule over all worlds."""

from collections import Counter

import numpy as np
import pytest
from scipy import special

import cardcore as cc
from positions import position_of
from processes import interrupt_soon
from support import (
    DEFAULT_GAMES,
    OTHER_TABLES,
    endgame,
    play_randomly,
    played_down_to,
)
from toy_models import Scrambled, even, highest
from view_support import piles_of, some_views

SMALL_HEARTS = cc.Hearts(players=3, deck="2C 7C KC AC 2H 9H KH AH 3S QS KS AS")
SMALL_JINX = cc.JinxHearts(players=3, deck="2C 5C 6C 9C 1D 7D 1H 2H 8H 9H", hand_size=3)
# The manual's opponent models: prior, temperature and epsilon.
MODELS = [(0.25, 0.25, 0.04), (0.05, 1, 0.1), (0.25, 4, 0.1), (0.45, np.inf, 0)]


def world_of(state):
    """The cards as dealt and each seat's picks, in any order."""
    picks = state.history()[: state.game.players * len(state.view(0).passed)]
    if state.phase == "pass":
        picks = state.history()
    return tuple(map(int, state.dealt_hands)), frozenset(picks)


def all_worlds(view):
    """One state for each whole history that fits. Each is equally likely before the evidence."""
    batch = cc.Batch.from_views([view], 30_000, 1, auto_reset=False)
    distinct = {}
    for state in map(batch.state, range(len(batch))):
        distinct[tuple(map(int, state.dealt_hands)), tuple(state.history())] = state
    assert len(distinct) < 2500
    return list(distinct.values())


def robust_likelihoods(states, policy):
    """By the manual's formula, one move at a time."""
    by_model = np.zeros((len(states), states[0].game.players, len(MODELS)))
    for row, state in enumerate(map(cc.State.clone, states)):
        for seat, move in reversed(state.history()):
            state.undo()
            chances = policy.chances(state.view(seat))
            for k, (_, temperature, epsilon) in enumerate(MODELS):
                powers = {each: chance ** (1 / temperature) for each, chance in chances.items()}
                softmax = powers[move] / sum(powers.values())
                by_model[row, seat, k] += np.log((1 - epsilon) * softmax + epsilon / len(chances))
    return special.logsumexp(by_model, axis=2, b=[model[0] for model in MODELS])


def distance_from_bayes(view, policy, *, robust=False, weights=None, key=world_of, n=20_000):
    """The total variation from the posterior, and that of the prior."""
    states = all_worlds(view)
    if robust:
        by_seat = robust_likelihoods(states, policy)
    else:
        by_seat = cc.Batch.from_states(states, auto_reset=False).log_likelihoods(policy)
    posterior = np.exp(np.delete(by_seat, view.seat, axis=1).sum(axis=1))
    if weights is not None:
        for row, state in enumerate(states):
            for pile, mask in enumerate(piles_of(state)):
                posterior[row] *= weights[pile, list(view.game.cards(mask))].prod()
    inferred = view.infer(policy, n, 1, weights=weights, robust=robust)
    gaps, prior_gaps = Counter(), Counter()
    for state, chance in zip(states, posterior / posterior.sum(), strict=True):
        gaps[key(state)] += chance
        prior_gaps[key(state)] += chance - 1 / len(states)
    for row in range(n):
        gaps[key(inferred.state(row))] -= 1 / n
    return sum(map(abs, gaps.values())) / 2, sum(map(abs, prior_gaps.values())) / 2


def after(game, seed, moves, policy):
    batch = cc.Batch(game, 1, seed, auto_reset=False)
    batch.play_out(policy, horizon=moves)
    return batch.state(0)


def ending(game, seed, moves_left):
    """A deal that starts from a late position, after all but two of its moves."""
    return play_randomly(position_of(endgame(game, seed, moves_left)), seed, moves_left // 2)


CASES = {
    "tiny Hearts": lambda _: after(cc.Hearts.preset("tiny"), 2, 4, cc.Policy.default("hearts")),
    "after a pass": lambda policy: after(SMALL_HEARTS, 2, 12, policy),
    "face-down cards": lambda policy: after(SMALL_JINX, 1, 9, policy),
    "in the pass": lambda policy: after(SMALL_JINX.replace(players=2), 1, 3, policy),
    "Quinto": lambda _: endgame(cc.Quinto(joker=False), 2, 3),
    "4A4": lambda _: play_randomly(
        cc.FourAFour().from_position(["5C 9D KH", "5D 6D 7C", "5H 7S", "7D AH"], 0), 3, 3
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_tends_to_bayes_rule(case):
    game = CASES[case]("uniform").game
    for policy in (cc.Policy.default(game), Scrambled(game)):
        state = CASES[case](policy)
        found, by_prior = distance_from_bayes(state.view(state.player), policy)
        assert found < 0.07 and found < by_prior / 2


@pytest.mark.parametrize("case", ["after a pass", "4A4"])
def test_robust_inference_follows_the_manuals_formula(case):
    state = CASES[case]("uniform")
    policy = cc.Policy.default(state.game)
    found, by_prior = distance_from_bayes(state.view(state.player), policy, robust=True)
    assert found < 0.07 and found < by_prior / 2


@pytest.mark.parametrize("case", ["face-down cards", "in the pass", "4A4"])
def test_weights_are_the_prior_and_each_seat_may_have_its_own_policy(case):
    state = CASES[case]("uniform")
    game = state.game
    weights = np.random.default_rng(1).random((game.players + 1, game.num_cards)) ** 2
    policies = [Scrambled(game), "uniform", even, Scrambled(game)][: game.players]
    found, by_prior = distance_from_bayes(
        state.view(state.player), policies, weights=weights, key=piles_of
    )
    assert found < 0.05 and found < by_prior / 2


@pytest.mark.parametrize(
    "game", [*DEFAULT_GAMES, *OTHER_TABLES, cc.Quinto(doubling=True)], ids=repr
)
def test_every_row_is_a_legal_world_of_the_view_in_every_phase(game):
    for _, view in some_views(game, 2, 7):
        batch = view.infer(cc.Policy.default(game), 5, 1)
        assert len(batch) == 5 and not batch.auto_reset
        for row in range(5):
            state = cc.from_record(batch.state(row).to_record())
            assert state.view(view.seat) == view
            assert (batch.keys()[row], batch.legal()[row].sum()) == (
                state.key(),
                len(state.legal_moves()),
            )


def test_the_worlds_depend_on_the_view_and_the_seed_alone():
    policy, state = cc.Policy.default("hearts"), played_down_to(cc.Hearts(), 1, 30)
    view = state.view(2)
    hands = view.infer(policy, 3000, 5).hands()
    assert np.array_equal(view.sample(1).view(2).infer(policy, 3000, 5, threads=2).hands(), hands)
    assert not np.array_equal(view.infer(policy, 3000, 6).hands(), hands)


def test_only_robust_inference_survives_moves_that_the_model_rules_out():
    def never_low(tensors, legal):
        logits = highest(tensors, legal) * legal
        return np.where(logits == logits.max(axis=1, keepdims=True), 0, -np.inf)

    state = cc.Hearts(passing=False, open_any_club=True).deal(1)
    for _ in range(24):
        state.play(min(state.legal_moves()))
    assert len(state.view(0).infer(never_low, 50, 1)) == 50
    with pytest.raises(ValueError, match="robust=True"):
        state.view(0).infer(never_low, 50, 1, robust=False)


def test_a_model_is_asked_about_many_worlds_at_once_and_its_errors_pass():
    view, model = played_down_to(cc.Hearts(), 1, 40).view(0), Scrambled(cc.Hearts())
    view.infer(model, 500, 1)
    assert np.mean([len(legal) for _, legal in model.asked]) > 20
    with pytest.raises(ZeroDivisionError):
        view.infer(lambda tensors, legal: 1 / 0, 5)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [({"n": 0}, ValueError), ({"n": 2**20 + 1}, ValueError), ({"robust": 1}, TypeError)],
)
def test_it_refuses(arguments, error):
    with pytest.raises(error, match=next(iter(arguments))):
        cc.Hearts().deal(1).view(0).infer(**{"policy": "uniform", "n": 1} | arguments)


def test_ctrl_c():
    view = played_down_to(cc.Hearts(), 1, 20).view(0)
    with pytest.raises(KeyboardInterrupt), interrupt_soon():
        view.infer(cc.Policy.default("hearts"), 200_000)


def test_the_search_of_six_lines_stays_near_the_truth_in_the_pass():
    policy, values = cc.Policy.default("hearts"), []
    for seed in range(150):
        view = after(cc.Hearts(), seed, 9, policy).view(3)
        moves, n = view.legal_moves(), 10
        worlds = np.repeat(np.arange(n), len(moves))
        trial = view.infer(policy, n, seed).take(worlds)
        trial.step(np.tile(moves, n))
        trial.play_out(policy, horizon=16, streams=worlds)
        values.append(
            trial.values(policy)[:, 3].reshape(n, -1).mean(axis=0)[moves.index(policy(view))]
        )
    assert abs(np.mean(values)) < 0.5
