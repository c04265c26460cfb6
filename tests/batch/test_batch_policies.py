"""The calls that apply a policy to a batch, against the same work on single states."""

import math
import pickle

import numpy as np
import pytest
from scipy import special, stats

import cardcore as cc
from processes import interrupt_soon
from support import DEFAULT_GAMES, OTHER_TABLES, every_position
from toy_models import Scrambled, even, highest
from view_support import LEAST_P_VALUE, piles_of, some_positions, some_views

GAMES = [*DEFAULT_GAMES, *OTHER_TABLES, cc.Quinto.preset("hoyle")]
games = pytest.mark.parametrize("game", GAMES, ids=repr)
kinds = pytest.mark.parametrize("kind", ["policy", "model", "uniform"])


def policy_of(game, kind):
    return {"policy": cc.Policy.default(game), "model": Scrambled(game), "uniform": "uniform"}[kind]


def batch_of(states, **settings):
    return cc.Batch.from_states(states, seed=1, auto_reset=False, **settings)


def records(batch):
    return [batch.state(row).to_record() for row in range(len(batch))]


def plain_logits(policy, state, temperature=1):
    logits = np.full(state.game.num_moves, -np.inf)
    if state.is_over:
        return logits
    view, moves = state.view(state.player), state.legal_moves()
    if isinstance(policy, cc.Policy):
        logits[moves] = np.log(list(policy.chances(view).values()))
    elif policy == "uniform":
        logits[moves] = 0
    else:
        logits[moves] = policy(view.tensor()[None], np.ones((1, len(logits)), bool))[0][0, moves]
    return special.log_softmax(logits / temperature)


def steps_to(state):
    before = state.clone()
    for seat, move in reversed(state.history()):
        before.undo()
        yield before, seat, move


@games
@kinds
def test_logits(game, kind):
    states, policy = list(some_positions(game, 2, 3)), policy_of(game, kind)
    logits = batch_of(states).logits(policy)
    assert logits.dtype == np.float32
    np.testing.assert_allclose(logits, [plain_logits(policy, each) for each in states], atol=1e-4)


@games
@pytest.mark.parametrize("temperature", [1, 0.3])
def test_log_likelihoods_with_another_policy_in_each_seat(game, temperature):
    policies = [policy_of(game, kind) for kind in ["policy", "model", "uniform"] * 2][
        : game.players
    ]
    states = list(some_positions(game, 2, 19))
    expected = np.zeros((len(states), game.players))
    for row, state in enumerate(states):
        for before, seat, move in steps_to(state):
            expected[row, seat] += plain_logits(policies[seat], before, temperature)[move]
    found = batch_of(states).log_likelihoods(policies, temperature=temperature)
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4)


@games
def test_at_temperature_0_only_the_best_moves_are_possible(game):
    policy, batch = cc.Policy.default(game), cc.Batch(game, 20, 1, auto_reset=False)
    batch.play_out(policy, temperature=0)
    assert not batch.log_likelihoods(policy, temperature=0).any()
    state = game.from_hands(batch.state(0).dealt_hands)
    while not state.is_over:
        state.play(policy(state.view(state.player)))
    assert state == batch.state(0)
    others = cc.Batch(game, 20, 1, auto_reset=False)
    others.play_out("uniform")
    assert set(others.log_likelihoods(policy, temperature=0).flat) <= {0, -math.inf}
    assert others.log_likelihoods(policy, temperature=0).min() == -math.inf


@games
def test_a_models_values_are_those_of_the_next_choice_by_absolute_seat(game):
    model, states = Scrambled(game), list(some_positions(game, 2))
    batch = batch_of(states)
    for state, found in zip(states, batch.values(model), strict=True):
        state = state.clone()
        while len(state.legal_moves()) == 1:
            state.play(state.legal_moves()[0])
        expected = state.returns()
        if not state.is_over:
            tensor = state.view(state.player).tensor()[None]
            expected = np.roll(model(tensor, np.ones((1, game.num_moves)))[1][0], state.player)
        np.testing.assert_allclose(found, expected, atol=1e-5)
    assert records(batch) == [state.to_record() for state in states]


@pytest.mark.parametrize("game", DEFAULT_GAMES, ids=repr)
def test_the_critic_foretells_the_policys_returns(game):
    policy, batch = cc.Policy.default(game), cc.Batch(game, 2000, 1, auto_reset=False)
    batch.play_out(policy, horizon=22)
    values = batch.values(policy)
    assert np.array_equal(values, batch.take(np.arange(2000)).values(policy))
    np.testing.assert_allclose(values.sum(axis=1), 0, atol=1e-3)
    batch.play_out(policy)
    returns = batch.values(policy)
    assert np.array_equal(returns[:9], [batch.state(row).returns() for row in range(9)])
    assert ((returns - values) ** 2).mean() < 0.8 * (returns**2).mean()


@pytest.mark.parametrize(
    ("state", "policy"),
    [
        (cc.Quinto().deal(1, totals=[240] * 4), cc.Policy.default("quinto")),
        (cc.Hearts(jack_of_diamonds=-26).deal(1), cc.Policy.default("hearts")),
        (cc.Hearts().deal(1), even),
        (cc.Hearts().deal(1), "uniform"),
    ],
)
def test_without_a_critic_a_value_is_the_return_of_a_playout(state, policy):
    batch = batch_of([state] * 1000)
    values = batch.values(policy)[:, 0]
    assert np.array_equal(batch.values(policy, rows=[7, 3])[:, 0], values[[7, 3]])
    batch.play_out(policy)
    assert stats.ks_2samp(values, batch.values(policy)[:, 0]).pvalue > LEAST_P_VALUE
    assert not isinstance(policy, cc.Policy) or not policy.can_value(state.view(0))


def test_can_value_until_the_deal_could_be_cut_short():
    policy = cc.Policy.default("quinto")
    views = [cc.Quinto().deal(1, totals=[0, total] * 2).view(0) for total in (0, 124, 125)]
    assert [policy.can_value(view) for view in views] == [True, True, False]
    with pytest.raises(ValueError, match="plays Quinto"):
        policy.can_value(cc.Hearts().deal(1).view(0))


@games
@kinds
def test_play_out_makes_legal_moves_up_to_the_horizon(game, kind):
    states, policy = list(some_positions(game, 1, 3)), policy_of(game, kind)
    batch = batch_of(states)
    batch.play_out(policy, horizon=5)
    after = [cc.from_record(record) for record in records(batch)]
    for state, later in zip(states, after, strict=True):
        length = len(state.history())
        assert later.history()[:length] == state.history()
        assert len(later.history()) == length + 5 or later.is_over
        assert len(later.history()) <= length + 5
    assert np.array_equal(batch.observe(), batch_of(after).observe())
    assert np.array_equal(batch.legal(), batch_of(after).legal())
    batch.play_out(policy)
    assert (batch.players == -1).all()


@kinds
@pytest.mark.parametrize("temperature", [1, 2.5])
def test_play_out_draws_by_the_logits(kind, temperature):
    state = cc.FourAFour().deal(3)
    policy, batch = policy_of(state.game, kind), batch_of([state] * 4000)
    batch.play_out(policy, horizon=1, temperature=temperature)
    counts = np.bincount(batch.history(seat=0)[:, 0, 1], minlength=state.game.num_moves)
    chances = np.exp(plain_logits(policy, state, temperature))
    assert stats.binom.cdf(counts, 4000, chances).min() > LEAST_P_VALUE
    assert stats.binom.sf(counts - 1, 4000, chances).min() > LEAST_P_VALUE


@kinds
def test_equal_seeds_and_streams_give_equal_games_in_any_call(kind):
    state = cc.Hearts().deal(1)
    policy = policy_of(state.game, kind)
    small, large = batch_of([state] * 3), batch_of([state] * 600, threads=2)
    small.play_out(policy, streams=[5, -1, 5], seed=9)
    large.play_out(policy, streams=np.arange(600) - 1, seed=9)
    assert records(small) == [large.state(row).to_record() for row in (6, 0, 6)]
    assert small.state(0) != small.state(1)


def test_without_a_seed_each_call_draws_anew_and_a_pickle_goes_on_alike():
    batch = batch_of([cc.Hearts().deal(1)] * 2)
    batch.play_out("uniform", streams=[0], rows=[0])
    copy = pickle.loads(pickle.dumps(batch))
    for each in (batch, copy):
        each.play_out("uniform", streams=[0], rows=[1])
    assert records(batch) == records(copy)
    assert batch.state(0) != batch.state(1)


def test_each_seat_plays_by_its_own_policy_and_only_in_the_chosen_rows():
    game, policy = cc.Hearts(), cc.Policy.default("hearts")
    batch = cc.Batch(game, 4, 1, auto_reset=False, opponents=[None, policy, None, None])
    batch.play_out([highest, policy, "uniform", highest], temperature=0, rows=[1, 3])
    assert batch.players.tolist() == [0, -1, 0, -1]
    for before, seat, move in steps_to(batch.state(3)):
        if seat != 2:
            assert move == (policy(before.view(1)) if seat == 1 else max(before.legal_moves()))


@pytest.mark.parametrize("call", ["logits", "values", "log_likelihoods"])
def test_rows_and_threads_change_nothing(call):
    policy, states = cc.Policy.default("4a4"), list(some_positions(cc.FourAFour(), 12))
    whole = getattr(batch_of(states), call)(policy)
    assert np.array_equal(getattr(batch_of(states, threads=2), call)(policy), whole)
    assert np.array_equal(getattr(batch_of(states), call)(policy, rows=[9, 2]), whole[[9, 2]])
    assert len(getattr(batch_of(states), call)(even, rows=[])) == 0


@pytest.mark.parametrize("call", ["logits", "values", "log_likelihoods", "play_out"])
def test_a_wrong_answer_names_the_row_and_changes_nothing(call):
    batch = cc.Batch(cc.Hearts(), 6, 1, auto_reset=False)
    batch.play_out("uniform", horizon=2)
    before, tensors = records(batch), batch.observe()

    def broken(tensors, legal):
        return np.where(np.arange(len(legal))[:, None] == 1, np.nan, even(tensors, legal))

    with pytest.raises(ValueError, match="is NaN in row 1, which is for the batch's row 4"):
        getattr(batch, call)(broken, rows=[2, 4])
    assert records(batch) == before and np.array_equal(batch.observe(), tensors)


def test_a_model_that_raises_late_leaves_the_batch_as_it_was():
    batch, calls = cc.Batch(cc.FourAFour(), 5, 1, auto_reset=False), []
    before = pickle.dumps(batch)

    def tiring(tensors, legal):
        calls.append(len(legal))
        return even(tensors, legal) if len(calls) < 9 else 1 / 0

    with pytest.raises(ZeroDivisionError):
        batch.play_out(tiring)
    assert calls[0] == 5 and len(calls) == 9 and pickle.dumps(batch) == before


def test_ctrl_c_takes_the_moves_back():
    batch = cc.Batch(cc.FourAFour(), 100_000, 1, auto_reset=False)
    keys, tensors = batch.keys(), batch.observe(rows=range(99))
    with pytest.raises(KeyboardInterrupt), interrupt_soon():
        batch.play_out(cc.Policy.default("4a4"))
    assert np.array_equal(batch.keys(), keys)
    assert np.array_equal(batch.observe(rows=range(99)), tensors)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"policy": None}, TypeError, 'a model or "uniform"'),
        ({"policy": "best"}, TypeError, 'a model or "uniform"'),
        ({"policy": ["uniform"] * 3}, ValueError, "each of the 4 seats"),
        ({"policy": cc.Policy.default("jinx")}, ValueError, "plays Jinx Hearts"),
        ({"policy": cc.bots.make("random")}, TypeError, "is a player"),
        ({"horizon": -1}, ValueError, "horizon"),
        ({"streams": [1]}, ValueError, r"shape \(2,\)"),
        ({"streams": [0.5, 1]}, TypeError, "ints"),
        ({"temperature": -1}, ValueError, "temperature"),
    ],
)
def test_play_out_refuses(arguments, error, message):
    with pytest.raises(error, match=message):
        cc.Batch(cc.Hearts(), 2, auto_reset=False).play_out(**{"policy": "uniform"} | arguments)


def test_play_out_refuses_a_batch_that_resets():
    with pytest.raises(ValueError, match="auto_reset=False"):
        cc.Batch(cc.Hearts(), 2).play_out("uniform")


@games
def test_history(game):
    states = list(some_positions(game, 2, 4))
    batch, seats = batch_of(states), np.arange(len(states)) % game.players

    def padded(state, seat):
        seen = [] if seat is None else state.view(seat).history()
        return [*map(list, seen), *[[-1, -1]] * (game.max_length - len(seen))]

    assert batch.history().dtype == np.int16
    assert batch.history().tolist() == [padded(state, state.player) for state in states]
    assert batch.history(seat=seats).tolist() == list(map(padded, states, seats))


@games
def test_from_worlds(game):
    for _, view in some_views(game, 2, 9):
        hands = view.sample_hands(3, 1)
        batch = cc.Batch.from_worlds(view, hands, 1)
        assert not batch.auto_reset
        for row in range(3):
            assert batch.state(row).view(view.seat) == view
            assert piles_of(batch.state(row)) == tuple(hands[row])
        assert records(cc.Batch.from_worlds(view, hands[:, :-1], 1)) == records(batch)
        assert records(cc.Batch.from_worlds(view, batch)) == records(batch)


def test_from_worlds_names_the_first_row_that_does_not_fit():
    view = cc.Hearts().deal(1).view(0)
    hands = view.sample_hands(4, 1)
    hands[2:, :2] = hands[2:, 1::-1]
    with pytest.raises(ValueError, match="row 2: seat 0's hand cannot hold"):
        cc.Batch.from_worlds(view, hands)
    hands[1, 3] = -1
    with pytest.raises(ValueError, match="row 1: a mask has bits that are no cards"):
        cc.Batch.from_worlds(view, hands)
    with pytest.raises(ValueError, match="row 1 is no world of the view"):
        cc.Batch.from_worlds(view, batch_of([view.sample(1), cc.Hearts().deal(2)]))


@games
def test_distinct_moves_are_those_that_differ_in_some_world(game):
    for state in every_position(game.deal(4, 3), 4):
        view = state.view(state.player or 0)
        distinct = view.distinct_moves()
        assert set(distinct) <= set(view.legal_moves())
        for seed in range(3 if distinct else 0):
            assert set(view.sample(seed).distinct_moves()) <= set(distinct)
        if not state.face_down and not state.is_over:
            assert distinct == state.distinct_moves()


def test_teams():
    assert cc.Quinto().teams == ((0, 2), (1, 3))
    assert cc.Hearts(players=3).teams == ((0,), (1,), (2,))


@pytest.mark.parametrize("horizon", [5, None])
@pytest.mark.parametrize(
    "options",
    [
        {"matches": True},
        {"opponents": [None, *[cc.bots.make("random", 0)] * 3]},
        {"skip_forced": True},
    ],
)
def test_a_pickle_keeps_the_rows_where_play_out_left_them(options, horizon):
    batch = cc.Batch(cc.Hearts(passing=False), 20, 1, auto_reset=False, **options)
    batch.play_out("uniform", horizon=horizon)
    twin = pickle.loads(pickle.dumps(batch))
    for _ in range(3):
        assert [twin.state(row) for row in range(20)] == [batch.state(row) for row in range(20)]
        for each in batch, twin:
            each.step(each.choose())
