"""The expert, its reading of rivals, and what every search bot takes in place of the defaults."""

import functools
import pickle
import random

import numpy as np
import pytest

import cardcore as cc
from cardcore._bindings.reading import SiftReading
from cardcore._bindings.search import FlatSearch
from cardcore._learning.policy import policy_from
from support import (
    default_games,
    every_game,
    every_position,
    hand_masks,
    lopsided_deal,
    play_randomly,
    played_down_to,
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


def gain_by_reading(game, player):
    """The mean log-likelihood of the true hands with the weights, less that without."""
    gains = []
    for seed in range(40):
        state = played_by(player, game.deal(seed, seed), 24)
        if not state.is_over:
            view = movers_view(state)
            weights = SiftReading(view, 0, cc.Policy.default(game), 3000, 0).weights()
            read, plain = view.marginals(weights=weights), view.marginals()
            places = [(seat, card) for seat in range(game.players) for card in state.hand(seat)]
            gains.append(sum(np.log(read[place] / plain[place]) for place in places))
    return np.mean(gains), np.std(gains) / np.sqrt(len(gains))


@default_games
def test_reading_the_policy_foretells_its_cards(game):
    gain, error = gain_by_reading(game, cc.Policy.default(game))
    assert gain > 2 * error


@default_games
def test_reading_a_stranger_does_little_harm(game):
    gain, _ = gain_by_reading(game, cc.bots.make("random", 1))
    assert gain > -0.6


@pytest.mark.parametrize("game", [cc.Hearts(), cc.JinxHearts(players=3)], ids=str)
def test_sifting_finds_the_true_world_more_often_than_the_weights_do(game):
    policy, gains = cc.Policy.default(game), []
    for seed in range(60):
        state = played_down_to(game, seed, 11)
        view = movers_view(state)
        reading = SiftReading(view, 0, policy, 3000, 0)
        sifted = reading.sample_hands(100, 1)
        weighed = view.sample_hands(1000, 1, weights=reading.weights())[:, : game.players]
        shares = [(hands == hand_masks(state)).all(axis=1).mean() for hands in (sifted, weighed)]
        gains.append(shares[0] - shares[1])
    assert np.mean(gains) > 3 * np.std(gains) / np.sqrt(len(gains))


def test_the_expert_foretells_a_deal_better_than_the_weights_alone_let_it():
    game, gains = cc.JinxHearts(), []
    policy = cc.Policy.default(game)
    bots = [
        cc.bots.make("expert", 0, simulations=100, beliefs=beliefs)
        for beliefs in (lambda view: SiftReading(view, 0, policy, 1200, 0).weights(), None)
    ]
    for seed in range(1200):
        state = played_by(policy, game.deal(seed, seed), 34)
        if not state.is_over:
            view, move = movers_view(state), policy(movers_view(state))
            came = played_by(policy, state, 99).returns()[view.seat]
            weighed, sifted = (bot._values(view, [move])[move].mean() for bot in bots)
            gains.append((weighed - came) ** 2 - (sifted - came) ** 2)
    assert np.mean(gains) > 2 * np.std(gains) / np.sqrt(len(gains))


@pytest.mark.parametrize("number", range(3))
def test_its_worlds_have_the_voids_that_hidden_passes_make(number):
    game, counts = cc.Hearts(), []
    policy, suits = cc.Policy.default(game), 8191 << 13 * np.arange(4)
    for seed in range(150):
        state = played_by(policy, game.deal(seed, number), 16)
        view = movers_view(state)
        reading = SiftReading(view, 0, policy, 1000, 0)
        weighed = view.sample_hands(20, 1, weights=reading.weights())[:, :4]
        worlds = map(np.int64, ([hand_masks(state)], reading.sample_hands(20, 1), weighed))
        counts.append([(hands[..., None] & suits == 0).sum() / len(hands) for hands in worlds])
    true, read, weighed = np.mean(counts, axis=0)
    assert abs(true - read) < 0.6 * (true - weighed)


@every_game
def test_sifted_worlds_fit_the_view(game):
    policy = cc.Policy.default(game)
    for state in list(every_position(lopsided_deal(game, 4, 4), 4))[:-1:2]:
        view = movers_view(state)
        possible = view.marginals() > 0
        for hands in SiftReading(view, 0, policy, 200, 0).sample_hands(5, 1).tolist():
            assert hands[view.seat] == hand_masks(state)[view.seat]
            for seat, hand in enumerate(hands):
                cards = [card for card in range(game.num_cards) if hand >> card & 1]
                assert len(cards) == len(state.hand(seat))
                assert possible[seat, cards].all()


def test_a_reading_serves_its_own_view_alone():
    state = play_randomly(cc.Hearts().deal(1), 1, 20)
    reading = SiftReading(movers_view(state), 0, None, 10, 0)
    with pytest.raises(ValueError, match="of another view"):
        FlatSearch(movers_view(cc.Quinto().deal(1)), 0, None, reading, 1, 0)
    with pytest.raises(ValueError, match="the deal is over"):
        SiftReading(play_randomly(state, 1).view(0), 0, None, 10, 0)


def values_by_group(view, horizon, policy):
    """Of the lowest legal move, in 32 groups of 8 worlds."""
    search, move = FlatSearch(view, 1, policy, None, 1, horizon), view.legal_moves()[0]
    search.play_out([move], 256, 0)
    return search.totals()[move] / (8 * view.game.players)


@default_games
def test_the_critic_foretells_how_playouts_end_with_less_noise(game):
    policy = cc.Policy.default(game)
    views = [movers_view(played_by(policy, game.deal(seed, seed), 13)) for seed in range(30)]
    judged, ended = (np.array([values_by_group(view, h, policy) for view in views]) for h in (6, 0))
    slope, offset = np.polyfit(judged.mean(axis=1), ended.mean(axis=1), 1)
    assert slope == pytest.approx(1, abs=0.2)
    assert abs(offset) < 0.2 * ended.mean(axis=1).std()
    assert judged.std(axis=1).mean() < 0.95 * ended.std(axis=1).mean()


@default_games
def test_a_horizon_is_idle_past_the_end_and_without_a_critic(game):
    view = movers_view(play_randomly(game.deal(1), 1, 5))
    for horizon, policy in (300, cc.Policy.default(game)), (1, None):
        whole = values_by_group(view, 0, policy)
        assert np.array_equal(values_by_group(view, horizon, policy), whole)


def test_the_critic_judges_only_options_that_it_has_learned():
    def horizon(game, policy=None):
        return cc.bots.make("expert", 0, policy=policy)._horizon(game)

    learned = [cc.Hearts(target=50), cc.Hearts.preset("omnibus"), cc.Quinto.preset("hoyle")]
    assert all(map(horizon, [*learned, cc.FourAFour()]))
    assert horizon(cc.Hearts(jack_of_diamonds=-26)) == 0
    assert horizon(cc.Hearts(), cc.train(cc.Hearts(), deals=100, seed=1)) == 0
    assert horizon(cc.Hearts(), "uniform") == 0
    odd = '[{}, {"deals": 1, "games": 2}, {"deals": "x", "games": []}, {"deals": 1, "games": [3]}]'
    contents = cc.Policy.default("hearts")._contents._replace(training=odd)
    assert horizon(cc.Hearts(), policy_from(contents)) == 0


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
