"""Chosen rows, other seats' tensors, copies, sampled worlds, and moves chosen from logits."""

import copy
import pickle

import numpy as np
import pytest
from scipy import stats

import cardcore as cc
from batches import THREADED, advanced, assert_rows_show, states_of
from support import default_games, endgame, every_game, every_position, play_randomly


@every_game
def test_arrays_are_those_of_the_states(game):
    totals = [7 * (seat % 2) for seat in range(game.players)]
    states = list(every_position(game.deal(3, 1, totals), 3))
    batch = cc.Batch.from_states(states)
    assert batch.keys().tolist() == [state.key() for state in states]
    assert batch.scores().tolist() == [list(state.scores()) for state in states]
    assert batch.totals().tolist() == [totals] * len(states)
    for seat in range(game.players):
        assert np.array_equal(batch.observe(seat=seat), [s.view(seat).tensor() for s in states])
    seats = np.arange(len(states)) % game.players
    tensors = [state.view(seat).tensor() for state, seat in zip(states, seats, strict=True)]
    assert np.array_equal(batch.observe(seat=seats), tensors)


@pytest.mark.parametrize("phase", [cc.Phase.FORK, cc.Phase.HOOK])
def test_a_tensor_does_not_show_that_another_seat_is_asked(phase):
    deals = [every_position(cc.FourAFour().deal(seed), seed) for seed in range(15)]
    states = [state for deal in deals for state in deal if state.phase == phase]
    batch = cc.Batch.from_states(states)
    for seat in range(4):
        assert np.array_equal(batch.observe(seat=seat), [s.view(seat).tensor() for s in states])
    assert states_of(batch) == states


@default_games
@pytest.mark.parametrize("rows", [[5, 0, 3], np.arange(8) % 3 == 0, np.uint8([7]), []], ids=str)
def test_a_call_with_rows_has_only_those(game, rows):
    batch = advanced(cc.Batch(game, 8, seed=1), 20)
    numbers = np.arange(8)[rows]
    for name in ("legal", "observe", "hands", "keys", "scores", "totals"):
        call = getattr(batch, name)
        assert np.array_equal(call(rows=rows), call()[numbers])
    assert np.array_equal(batch.observe(rows=rows, seat=1), batch.observe(seat=1)[numbers])
    assert np.array_equal(copy.copy(batch).choose(rows=rows), batch.choose()[numbers])


@default_games
def test_other_rows_wait(game):
    rng = np.random.default_rng(0)
    batch = cc.Batch(game, 6, seed=1)
    ended = 0
    for _ in range(200):
        rows = rng.permutation(6)[:3]
        states, moves = states_of(batch), batch.choose(rows=rows)
        returns, done = batch.step(moves, rows=rows)
        for entry, row in enumerate(rows):
            states[row].play(moves[entry])
            assert tuple(returns[entry]) == states[row].returns()
            assert done[entry] == states[row].is_over
            if done[entry]:
                assert batch.state(row).number == states[row].number + 1
                states[row] = batch.state(row)
        assert states_of(batch) == states
        ended += done.sum()
    assert ended


@default_games
def test_reset_gives_the_deal_that_would_have_come(game):
    batch, whole = advanced(cc.Batch(game, 4, seed=1), 5), cc.Batch(game, 4, seed=1)
    states = states_of(batch)
    batch.reset([2])
    while not whole.step(whole.choose())[1][2]:
        pass
    states[2] = whole.state(2)
    assert_rows_show(batch, dict(enumerate(states)))
    batch.reset()
    assert [state.number for state in states_of(batch)] == [1, 2, 4, 4]


@default_games
def test_copies_are_alike_until_the_next_shuffle(game):
    batch = advanced(cc.Batch(game, 3, seed=1, threads=2, auto_reset=False), 9)
    twin, states = copy.copy(batch), states_of(batch)
    copies, more = batch.take([0, 0, 2]), batch.take([True, False, False])
    assert_rows_show(copies, {0: states[0], 1: states[0], 2: states[2]})
    assert (copies.threads, copies.auto_reset, len(more)) == (2, False, 1)
    assert twin.take([0]).seed == copies.seed
    assert pickle.loads(pickle.dumps(batch)).take([0]).seed == batch.take([0]).seed
    for each in (copies, more):
        each.reset()
    assert states_of(batch) == states
    batch.reset()
    assert len({*copies.keys()[:2], more.keys()[0], batch.keys()[0]}) == 4


def test_seed_is_the_int_in_use():
    game = cc.Hearts()
    assert cc.Batch(game, 1, seed=2**64 - 1).seed == 2**64 - 1
    unseeded = cc.Batch(game, 2)
    assert states_of(cc.Batch(game, 2, unseeded.seed)) == states_of(unseeded)


@every_game
def test_worlds_fit_their_views(game):
    states = list(every_position(game.deal(2, 1), 2))
    views = [state.view(index % game.players) for index, state in enumerate(states)]
    views = views[::5] + views[-1:]
    batch = cc.Batch.from_views(views, 3, seed=1)
    worlds = states_of(batch)
    for row, world in enumerate(worlds):
        assert world.view(views[row // 3].seat) == views[row // 3]
    assert_rows_show(batch, dict(enumerate(pickle.loads(pickle.dumps(worlds)))))
    assert len(set(batch.keys()[:3])) == min(3, views[0].count_worlds())


@default_games
def test_worlds_have_the_views_marginals_with_any_threads(game):
    view = play_randomly(game.deal(1), 1, 20).view(0)
    piles = cc.Batch.from_views([view], 4000, seed=1).hands()
    assert np.array_equal(piles, cc.Batch.from_views([view], 4000, seed=1, threads=2).hands())
    held = piles[:, :, None] >> np.arange(game.num_cards) & 1
    assert np.abs(held.mean(axis=0) - view.marginals()).max() < 0.04


def test_worlds_follow_the_beliefs():
    def beliefs(view):
        weights = np.ones((5, 52))
        weights[1:, min({*range(52)} - {*view.hand})] = [0, 1, 0, 0]
        return weights

    views = [cc.Hearts().deal(seed).view(0) for seed in range(3)]
    for world in states_of(cc.Batch.from_views(views, 20, seed=1, beliefs=beliefs)):
        assert min({*range(52)} - {*world.hand(0)}) in world.hand(2)


@default_games
@pytest.mark.parametrize("temperature", [None, 0.5, 1, 3])
def test_choices_follow_the_softmax(game, temperature):
    state = game.deal(1)
    batch = cc.Batch.from_states([state] * 6000, seed=1)
    legal = state.legal_moves()
    logits = np.full(game.num_moves, np.nan, np.float32)
    logits[legal] = 1000 + np.random.default_rng(1).random(len(legal))
    if temperature is None:
        moves, weights = batch.choose(), np.ones(len(legal))
    else:
        moves = batch.choose(np.broadcast_to(logits, (6000, len(logits))), temperature)
        weights = np.exp((logits[legal].astype(float) - 1000) / temperature)
    counts = np.bincount(moves, minlength=game.num_moves)[legal]
    assert stats.chisquare(counts, 6000 * weights / weights.sum()).pvalue > 1e-4


@default_games
@pytest.mark.parametrize("dtype", [np.float16, np.float32, ">f8", int])
def test_temperature_zero_gives_the_best_legal_move(game, dtype):
    batch = cc.Batch.from_states(every_position(game.deal(1), 1))
    logits = np.random.default_rng(0).normal(0, 5, batch.legal().shape).astype(dtype)
    best = np.where(batch.legal(), logits, -np.inf).argmax(axis=1)
    assert batch.choose(logits, 0).tolist() == [*best[:-1], -1]


def test_a_logit_of_minus_infinity_is_never_drawn():
    batch = cc.Batch(cc.JinxHearts(), 500, seed=1)
    wanted = batch.choose()
    logits = np.where(np.arange(batch.game.num_moves) == wanted[:, None], -1e300, -np.inf)
    assert np.array_equal(batch.choose(logits, 1e-300), wanted)


def test_choices_move_on_and_do_not_depend_on_threads():
    one, three = (cc.Batch(cc.Hearts(), THREADED, seed=1, threads=n) for n in (1, 3))
    first = one.choose()
    assert np.array_equal(first, three.choose())
    second = pickle.loads(pickle.dumps(one)).choose()
    assert np.array_equal(second, one.choose())
    assert np.mean(first == second) < 0.5


@pytest.mark.parametrize(
    ("value", "message"),
    [(np.nan, "legal move is NaN"), (np.inf, r"is \+inf"), (-np.inf, "no legal move has a finite")],
)
def test_wrong_logits_name_the_row_and_use_up_no_draws(value, message):
    batch, twin = (cc.Batch(cc.Hearts(), 8, seed=1) for _ in range(2))
    logits = np.zeros((3, 52))
    logits[1:] = value
    with pytest.raises(ValueError, match=f"^row 6: .*{message}"):
        batch.choose(logits, rows=[4, 6, 1])
    assert np.array_equal(batch.choose(), twin.choose())


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda batch: batch.legal(rows=[1, 2, 1]), ValueError, "row 1 is named twice"),
        (lambda batch: batch.reset([0, 0]), ValueError, "row 0 is named twice"),
        (lambda batch: batch.reset([0, 4]), IndexError, "no row 4: the rows are 0 to 3"),
        (lambda batch: batch.take([-1]), IndexError, "no row -1"),
        (lambda batch: batch.take(np.uint64([2**64 - 1])), IndexError, "no row 1844"),
        (lambda batch: batch.take([]), ValueError, "from 1 to"),
        (lambda batch: batch.take(None), TypeError, "flat array"),
        (lambda batch: batch.reset(1), TypeError, "flat array"),
        (lambda batch: batch.reset([[1]]), ValueError, "flat array"),
        (lambda batch: batch.reset([1.0]), TypeError, "ints or bools, not float64"),
        (lambda batch: batch.reset([True]), ValueError, "4 entries, not 1"),
        (lambda batch: batch.legal(batch.legal(), rows=[1]), ValueError, r"shape \(1, 52\)"),
        (lambda batch: batch.observe(seat=4), ValueError, "seat must be from 0 to 3"),
        (lambda batch: batch.observe(seat=[0, 1, -1, 0]), ValueError, "not -1"),
        (lambda batch: batch.observe(seat=[0.0] * 4), TypeError, "seat must be an int"),
        (lambda batch: batch.observe(seat=np.array([0, 1.5, 2, 3], object)), TypeError, "object"),
        (lambda batch: batch.observe(seat=[0]), ValueError, r"shape \(4,\)"),
        (lambda batch: batch.step(batch.choose(), rows=[1]), ValueError, r"shape \(1,\)"),
        (lambda batch: batch.step(["2C", "3C"], rows=[3, 1]), cc.IllegalMove, "^row 1: "),
        (lambda batch: batch.step(["2C", "ZZ"], rows=[3, 2]), cc.NotationError, "^row 2: "),
        (lambda batch: batch.choose(np.zeros((4, 51))), ValueError, r"\(4, 52\).*not \(4, 51\)"),
        (lambda batch: batch.choose("heuristic"), TypeError, "numbers, a policy or a bot"),
        (lambda batch: batch.choose(temperature=-1), ValueError, "not negative"),
        (lambda batch: batch.choose(temperature=np.nan), ValueError, "finite"),
        (lambda batch: batch.choose(temperature="1"), TypeError, "must be a number"),
        (lambda batch: batch.from_views([batch.state(0)], 1), TypeError, "view 0: .*not State"),
        (lambda batch: batch.from_views([], 1), ValueError, "from 1 to"),
        (lambda batch: batch.from_views(batch._views(), 0), ValueError, "worlds must be"),
        (lambda batch: batch.from_views(batch._views(), 2**21), ValueError, "1,048,576"),
        (lambda batch: batch.from_views(batch._views(), 1, beliefs=1), TypeError, "beliefs"),
        (
            lambda batch: batch.from_views([*batch._views(), cc.Quinto().deal().view(0)], 1),
            ValueError,
            "view 4 is a deal of Quinto",
        ),
    ],
)
def test_wrong_arguments_change_nothing(call, error, message):
    batch = cc.Batch(cc.Hearts(passing=False), 4, seed=0)
    before = states_of(batch)
    with pytest.raises(error, match=message):
        call(batch)
    assert states_of(batch) == before


def test_no_rows_take_an_empty_array_of_any_type():
    returns, done = cc.Batch(cc.Hearts(), 2).step(np.array([]), rows=[])
    assert (returns.shape, done.shape) == ((0, 4), (0,))


def test_a_finished_row_has_no_movers_view():
    game = cc.Hearts()
    assert cc.Batch.from_states([game.deal(0)])._views() == [game.deal(0).view(0)]
    with pytest.raises(ValueError, match="row 1 has no mover"):
        cc.Batch.from_states([game.deal(0), endgame(game, 0, 0)])._views()
