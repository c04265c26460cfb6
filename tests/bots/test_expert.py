"""The expert, its inference, and what every search bot takes in place of the defaults."""

import functools
import pickle
import random

import numpy as np
import pytest

import cardcore as cc
from cardcore._learning.policy import policy_from
from cardcore._review.action_values import advise
from cardcore.bots._budget import Budget
from cardcore.bots._flat_search import FlatSearch, Tunables
from support import (
    default_games,
    endgame,
    every_game,
    every_position,
    lopsided_deal,
    odd_moon_try,
    play_randomly,
)

search_bots = pytest.mark.parametrize("name", ["pimc", "ismcts", "expert"])
MOON = 19.5


def played_by(player, state, moves):
    while not state.is_over and (len(state.history()) < moves or len(state.legal_moves()) == 1):
        state.play(player(state.view(state.player)))
    return state


def movers_view(state):
    return state.view(state.player)


@every_game
def test_its_moves_are_legal_and_are_the_ones_tried_most(game):
    bots = [cc.bots.make("expert", 0, simulations=count) for count in (1, 12)]
    for state in list(every_position(lopsided_deal(game, 1, 1), 1))[:-1:3]:
        view = movers_view(state)
        for bot in bots:
            found = bot.analyse(view)
            assert bot(view) == max(found, key=found.get) in state.legal_moves()


@default_games
def test_it_depends_on_the_seed_and_the_view_alone(game):
    bot = cc.bots.make("expert", 7, simulations=40)
    twin = pickle.loads(pickle.dumps(bot))
    for state in list(every_position(game.deal(3), 3))[:-1:4]:
        view = movers_view(state)
        assert twin.analyse(view.sample(1).view(view.seat)) == bot.analyse(view)


def test_small_rounds_share_one_inference_and_use_each_of_its_worlds_once():
    policy = cc.Policy.default("hearts")
    view = movers_view(played_by(policy, cc.Hearts().deal(1), 30))
    search = FlatSearch(view, policy, Budget(1, None), 0, Tunables(least_inferred=60))
    rounds = [search.infer(n, seed) for seed, n in enumerate([10, 30, 20])]
    used = np.vstack([worlds.hands() for worlds in rounds])
    assert sorted(used.tolist()) == sorted(view.infer(policy, 60, 0).hands().tolist())


def test_inference_lets_it_foretell_a_deal_better():
    game, gains = cc.JinxHearts(), []
    policy = cc.Policy.default(game)
    bots = [
        cc.bots.make("expert", 0, simulations=60, beliefs=beliefs)
        for beliefs in (lambda view: np.ones((5, 36)), None)
    ]
    for seed in range(400):
        state = played_by(policy, game.deal(seed, seed), 30)
        if not state.is_over:
            view = movers_view(state)
            came = played_by(policy, state, 99).returns()[view.seat]
            blind, inferring = (max(bot.analyse(view).values()).mean for bot in bots)
            gains.append((blind - came) ** 2 - (inferring - came) ** 2)
    assert np.mean(gains) > 2 * np.std(gains) / np.sqrt(len(gains))


@pytest.mark.parametrize("name", ["pimc", "expert"])
@default_games
def test_with_a_tiny_budget_it_plays_as_its_policy(name, game):
    policy = cc.Policy.default(game)
    for state in list(every_position(game.deal(1), 1))[:-16:2]:
        view = movers_view(state)
        own = max(move for move in view.distinct_moves() if move <= policy(view))
        for budget in {"simulations": 1}, {"simulations": 4}, {"seconds": 1e-9}:
            assert cc.bots.make(name, 0, **budget)(view) == own


@pytest.mark.parametrize("name", ["pimc", "expert"])
def test_a_slow_model_is_not_called_after_the_time_is_up(name, monkeypatch):
    clock = [0.0]

    def slow(tensors, legal):
        clock[0] += 0.002
        return np.zeros(legal.shape)

    monkeypatch.setattr("time.perf_counter", lambda: clock[0])
    view = cc.Hearts().deal(1).view(0)
    assert cc.bots.make(name, 0, seconds=0.02, policy=slow)(view) in view.legal_moves()
    assert 0.02 <= clock[0] < 0.0221


def test_it_takes_the_queen_when_ducking_would_lose_the_match():
    game = cc.Hearts()
    hands = [
        "AS 9S 2S KH 3H 2H 9D 8D 7D 9C 8C 3C 2C",
        "4S 3S 5S AH QH 4H AD 2D 3D AC 4C 5C 6C",
        "8S 6S 7S JH TH 5H 6H KD QD 4D KC 7C TC",
        "QS KS JS TS 9H 8H 7H JD TD 6D 5D QC JC",
    ]
    choices = []
    for totals in (0, 0, 0, 0), (20, 0, 40, 90):
        state = game.from_hands(hands, 3, totals)
        for move in ["2C", "AC", "KC", "QC", "4S", "8S", "QS"]:
            state.play(move)
        found = cc.bots.make("expert", 0).analyse(state.view(0))
        choices.append(game.move_name(max(found, key=found.get)))
        assert found[game.parse_move("AS")].mean < found[game.parse_move("9S")].mean - 5
    assert choices[0] != choices[1] == "AS"
    hint = advise(cc.bots.make("expert", 0), state.view(0), 3)
    assert game.move_name(*hint[0].moves) == "AS" and hint[1].loss < -5


def test_it_values_quinto_near_the_target_by_playouts_that_stop():
    policy = cc.Policy.default("quinto")
    for seed in range(5):
        view = movers_view(cc.Quinto().deal(seed, totals=[240] * 4))
        found = cc.bots.make("expert", 0, simulations=3000).analyse(view)
        move = max(found, key=found.get)
        assert found[move].mean == pytest.approx(view.evaluate(999, 1, policy=policy)[move], abs=2)


def test_it_keeps_its_stopper_against_a_moon_that_the_policy_would_never_try():
    for seed in range(5):
        assert cc.bots.make("expert", seed)(odd_moon_try().view(3)) == cc.Hearts().parse_move("9C")


@pytest.mark.parametrize("name", ["pimc", "expert"])
@pytest.mark.parametrize("as_batch", [False, True])
def test_a_sampler_gives_the_worlds_and_they_are_not_changed(name, as_batch):
    state = play_randomly(cc.FourAFour().deal(2), 2)
    last, given = state.undo(), []

    def truth(view, n, seed):
        given.append(cc.Batch.from_states([state] * n))
        return given[-1] if as_batch else given[-1].hands()

    found = cc.bots.make(name, 0, simulations=200, sampler=truth).analyse(movers_view(state))
    assert all(batch.state(0) == state for batch in given)
    state.play(last)
    assert found[last].mean == state.returns()[state.history()[-1][0]]


@pytest.mark.parametrize(
    ("sampler", "error", "words"),
    [
        (lambda view, n, seed: view.sample_hands(n + 1), ValueError, "was asked for"),
        (lambda view, n, seed: view.sample_hands(n)[:, ::-1], ValueError, "worlds: row 0: seat 0"),
        (lambda view, n, seed: cc.Batch(view.game, n), ValueError, "row 0 is no world"),
        (lambda view, n, seed: None, (TypeError, ValueError), "the sampler's worlds"),
        (lambda view, n, seed: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_wrong_sampler_is_named(sampler, error, words):
    with pytest.raises(error, match=words):
        cc.bots.make("expert", sampler=sampler)(movers_view(cc.Hearts().deal(0)))
    with pytest.raises(ValueError, match="not both"):
        cc.bots.make("pimc", sampler=sampler, beliefs=min)


def test_the_critic_judges_only_options_that_it_has_learned():
    def can_value(game, policy=None):
        return (policy or cc.Policy.default(game)).can_value(game.deal(0).view(0))

    learned = [cc.Hearts(target=50), cc.Hearts.preset("omnibus"), cc.Quinto.preset("hoyle")]
    assert all(map(can_value, [*learned, cc.FourAFour()]))
    assert not can_value(cc.Hearts(jack_of_diamonds=-26))
    assert not can_value(cc.Hearts(), cc.train(cc.Hearts(), deals=100, seed=1))
    odd = '[{}, {"deals": 1, "games": 2}, {"deals": "x", "games": []}, {"deals": 1, "games": [3]}]'
    contents = cc.Policy.default("hearts")._contents._replace(training=odd)
    assert not can_value(cc.Hearts(), policy_from(contents))


def saving_moves(world):
    """The moves after which seat 3 cannot force the moon."""
    values = cc.solve(world, 3).move_values
    return frozenset(move for move, value in values.items() if value < MOON)


@functools.cache
def moons_to_stop():
    """Views with few worlds, in all of which the same cards alone keep seat 3 from the moon."""
    game, rng, found = cc.Hearts(passing=False), random.Random(0), []
    hearts, others = list(range(26, 39)), list(range(1, 26))
    while len(found) < 12:
        left = rng.sample(hearts, 3) + rng.sample(others, 9)
        left.sort(key=lambda card: card % 13 + rng.gauss(0, 2))
        taken = [[], [], [], game.cards([*hearts, "QS"]) - game.cards(left)]
        hands = [left[0:9:3], left[1:9:3], left[2:9:3], left[9:]]
        state = game.from_position(hands, 3, taken=taken)
        play_randomly(state, rng.random(), rng.choice([2, 3, 5, 6, 7]))
        if any(state.scores()[:3]) or state.player == 3:
            continue
        view, saving = movers_view(state), saving_moves(state)
        if 0 < len(saving) < len(state.legal_moves()) and view.count_worlds() <= 100:
            worlds = map(view.sample, range(5 * view.count_worlds()))
            if all(saving_moves(world) == saving and stops(world, saving) for world in worlds):
                found.append((view, saving))
    return found


def stops(world, saving):
    values = cc.solve(world).move_values
    return all(values[move] > -MOON / 3 for move in saving)


@search_bots
def test_it_stops_a_moon_that_it_certainly_can(name):
    bot = cc.bots.make(name, 0, simulations=500)
    assert [str(view) for view, saving in moons_to_stop() if bot(view) not in saving] == []


def test_it_solves_an_open_game():
    game = cc.JinxHearts(players=2)
    for seed in range(10):
        state = play_randomly(game.deal(seed), seed, 24)
        values = cc.solve(state).move_values
        assert values[cc.bots.make("expert", 0)(movers_view(state))] == max(values.values())


@pytest.mark.parametrize("name", ["pimc", "expert"])
def test_the_policy_breaks_the_solvers_ties(name):
    """A move that is no better double dummy may still give the others a chance to go wrong."""
    game = cc.JinxHearts(players=2)
    bot, policy, told_apart = cc.bots.make(name, 0), cc.Policy.default(game), 0
    for seed in range(40):
        state = endgame(game, seed, 10)
        values, view = cc.solve(state).move_values, movers_view(state)
        best = [move for move in values if values[move] == max(values.values())]
        favourite = policy(view)
        if favourite in view.distinct_moves() and favourite in best:
            assert bot(view) == favourite
            told_apart += favourite != min(best)
    assert told_apart >= 5


@search_bots
def test_beliefs_choose_the_worlds(name):
    """With all weight on the true world, a search knows what the last move brings."""
    state = play_randomly(cc.FourAFour().deal(2), 2)
    last = state.undo()
    weights = np.zeros((5, 54))
    for seat in range(4):
        weights[seat, list(state.hand(seat))] = 1
    view = movers_view(state)
    state.play(last)
    bot = cc.bots.make(name, 0, simulations=200, beliefs=lambda view: weights)
    assert bot.analyse(view)[last].mean == state.returns()[view.seat]


@search_bots
def test_a_model_or_uniform_play_stands_in_for_the_policy(name):
    view = movers_view(play_randomly(cc.JinxHearts().deal(1), 1, 24))
    rows = []

    def even(tensors, legal):
        rows.append(len(tensors))
        return np.zeros(legal.shape)

    by_model, uniform = (
        cc.bots.make(name, 0, simulations=3000, policy=policy).analyse(view)
        for policy in (even, "uniform")
    )
    assert max(rows) > 50
    best = max(uniform, key=uniform.get)
    assert by_model[best].mean == pytest.approx(uniform[best].mean, abs=0.8)
    assert cc.bots.make(name, 0, seconds=0.005, policy=even)(view) in view.legal_moves()


@search_bots
def test_bad_policies_and_beliefs(name):
    view = movers_view(cc.Hearts().deal(0))
    with pytest.raises(TypeError, match="beliefs must be a callable"):
        cc.bots.make(name, beliefs=np.ones((5, 52)))
    for wrong in 3, cc.bots.make("policy"):
        with pytest.raises(cc.OptionError, match="policy must be"):
            cc.bots.make(name, policy=wrong)
    with pytest.raises(ValueError, match="plays Quinto, not Hearts"):
        cc.bots.make(name, policy=cc.Policy.default(cc.Quinto()))(view)
    with pytest.raises(ValueError, match="shape"):
        cc.bots.make(name, beliefs=lambda view: np.ones(3))(view)


@search_bots
def test_its_policy_travels_with_it(name, tmp_path):
    policy = cc.train(cc.JinxHearts(), deals=64, seed=1)
    policy.save(tmp_path / "policy.npz")
    view = movers_view(cc.JinxHearts().deal(0))
    bot = cc.bots.make(name, 0, simulations=50, policy=policy)
    from_file = cc.bots.make(name, 0, simulations=50, policy=tmp_path / "policy.npz")
    found = bot.analyse(view)
    assert pickle.loads(pickle.dumps(bot)).analyse(view) == from_file.analyse(view) == found
    assert cc.bots.make(name, 0, simulations=50).analyse(view) != found


@pytest.mark.parametrize("policy", ["uniform", lambda tensors, legal: legal * np.arange(52) / -999])
def test_a_policy_without_favourites_leaves_no_move_untried(policy):
    view = cc.Hearts().deal(1).view(0)
    found = cc.bots.make("expert", 0, simulations=300, policy=policy).analyse(view)
    assert sorted(found) == view.distinct_moves()


@search_bots
@pytest.mark.parametrize("source", ["own", "masks", "batch"])
def test_in_the_pass_its_policy_makes_the_earlier_picks_unless_a_batch_has_them(name, source):
    def highest(tensors, legal):
        return legal * np.arange(52) * 99.0

    deal = cc.Hearts().deal(1, 4)
    state = played_by(lambda view: view.legal_moves()[0], deal.clone(), 10)
    view, hands = state.view(3), cc.Batch.from_states([deal]).hands()
    samplers = {
        "own": None,
        "masks": lambda view, n, seed: np.repeat(hands, n, axis=0),
        "batch": lambda view, n, seed: cc.Batch.from_states([state] * n),
    }
    weights = np.zeros((5, 52))
    for seat in range(4):
        weights[seat, list(deal.hand(seat))] = 1
    worlds = {"sampler": samplers[source]} if samplers[source] else {"beliefs": lambda _: weights}
    found = cc.bots.make(name, 0, simulations=3, policy=highest, **worlds).analyse(view)
    move = max(found, key=found.get)
    if source != "batch":
        state = played_by(lambda view: view.legal_moves()[-1], deal.clone(), 9)
        state.play(view.passed[0])
    state.play(move)
    played_by(lambda view: view.legal_moves()[-1], state, 99)
    assert found[move].mean == state.returns()[3]
