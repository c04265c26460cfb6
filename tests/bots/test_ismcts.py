"""What is particular to the bot `ismcts`. test_search_bots.py has what it shares."""

import math
import time

import numpy as np
import pytest

import cardcore as cc
from cardcore._bindings import tree_search as _tree_search
from support import default_games, endgame
from toy_models import Scrambled, choices, even, highest, open_endgames

HEARTS = cc.Hearts(passing=False)
KINDS = ["shipped", "uniform", "model"]


def make(**options):
    return cc.bots.make("ismcts", 0, **options)


def opening(game):
    return choices(game.deal(0), 0)[0]


def test_the_tree_has_about_a_node_for_each_simulation_until_it_is_full():
    view = opening(HEARTS)
    assert 900 < _tree_search.ismcts(view, 0, 1000, 0, 0, 1 << 30)[1] <= 1001
    found, bounded = _tree_search.ismcts(view, 0, 1000, 0, 0, 10_000)
    assert 10 < bounded <= 10_000 // 48
    assert sum(visits for visits, _ in found.values()) == 1000


@pytest.mark.parametrize("policy", [None, "uniform", even], ids=KINDS)
def test_it_converges_on_best_play(policy):
    cases = list(open_endgames(cc.JinxHearts(players=2), 8, 60))
    assert len(cases) > 15
    for view, values in cases:
        found = make(simulations=1500, policy=policy).analyse(view)
        move = max(found, key=found.get)
        assert values[move] == max(values.values())


def scorning(card):
    return lambda tensors, legal: np.tile(-50.0 * (np.arange(52) == card), (len(legal), 1))


@pytest.mark.parametrize("policy", [None, "uniform", scorning(HEARTS.parse_move("AH"))], ids=KINDS)
def test_it_finds_the_one_card_that_stops_a_moon(policy):
    # Seat 0 has all points so far, and whichever ace it holds will take the last trick.
    state = HEARTS.from_position(
        ["AS", "AC", "AD", "AH 2H"],
        3,
        trick=["KH", "3S", "4S"],
        taken=["3H 4H 5H 6H 7H 8H 9H TH JH QH QS", "", "", ""],
        tricks_won=[11, 0, 0, 0],
    )
    assert HEARTS.move_name(make(simulations=100, policy=policy)(state.view(3))) == "AH"


@default_games
def test_a_model_is_asked_about_many_simulations_at_once(game):
    view, model = opening(game), Scrambled(game)
    found = make(simulations=300, policy=model).analyse(view)
    assert sum(estimate.simulations for estimate in found.values()) == 300
    assert max(len(tensors) for tensors, _ in model.asked) > 100
    assert found == make(simulations=300, policy=model).analyse(view.sample(1).view(view.seat))


@default_games
def test_a_few_simulations_do_not_overrule_the_policy(game):
    policy = cc.Policy.default(game)
    views = [view for seed in range(6) for view in choices(game.deal(seed), seed)]
    views = [view for view in views if view.count_worlds() > 1]
    for simulations, least in (1, 1), (2, 1), (5, 0.95), (20, 0.85):
        bot = make(simulations=simulations)
        agreed = [
            bot(view) == max(move for move in view.distinct_moves() if move <= policy(view))
            for view in views
        ]
        assert np.mean(agreed) >= least


@pytest.mark.parametrize("moves", [0, 10, 20])
def test_no_call_of_a_slow_model_starts_after_the_time_is_up(moves):
    calls = []

    def slow(tensors, legal):
        calls.append(len(legal))
        time.sleep(0.002)
        return highest(tensors, legal)

    view = choices(cc.Hearts().deal(1), 1)[moves]
    # No playout can end in this time, so the policy's own move stands.
    assert make(seconds=0.02, policy=slow)(view) == view.distinct_moves()[-1]
    assert len(calls) <= 10


def test_beliefs_choose_the_worlds():
    """A seat that is sure of the true world finds each move's true value."""
    game = cc.Quinto()
    for seed in range(20):
        state = endgame(game, seed, 5)
        truth = np.zeros((5, game.num_cards))
        for pile, cards in enumerate([*map(state.hand, range(4)), state.face_down]):
            truth[pile, list(cards)] = 1
        view = state.view(state.player)
        found = make(simulations=30, beliefs=lambda _, truth=truth: truth).analyse(view)
        exact = cc.solve(state).move_values
        assert all(estimate.mean == exact[move] for move, estimate in found.items())


def test_more_exploration_spreads_the_visits():
    view = opening(cc.Hearts())
    narrow, wide = (
        max(make(simulations=500, exploration=constant, policy="uniform").analyse(view).values())
        for constant in (0.1, 1000)
    )
    assert narrow.simulations > 2 * wide.simulations


def test_the_compiled_search_checks_its_arguments():
    state = cc.Hearts().deal(0)
    with pytest.raises(TypeError):
        _tree_search.ismcts(None, 0, 1, 0, 1.0, 1 << 20)
    for seat, *arguments in [(1, 0, 1, 0), (0, 0, 0, 0), (0, 0, 1, -1), (0, 0, 2**63, 0)]:
        with pytest.raises(ValueError):
            _tree_search.ismcts(state.view(seat), *arguments, 1.0, 1 << 20)


@pytest.mark.parametrize("exploration", [math.nan, math.inf, -math.inf])
def test_the_tree_survives_any_constant_in_the_least_memory(exploration):
    view = opening(cc.FourAFour())
    found, _ = _tree_search.ismcts(view, 0, 500, 0, exploration, 0)
    assert set(found) <= set(view.legal_moves())
