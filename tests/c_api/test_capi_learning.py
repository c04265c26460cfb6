"""Tensors, weights and policies for compiled callers."""

import ctypes
import gc
import pickle
import sys
from collections import Counter

import numpy as np
import pytest

import cardcore as cc
from cardcore import capi
from positions import can_be_cut, position_of
from support import (
    DEFAULT_GAMES,
    default_games,
    endgame,
    every_game,
    every_position,
    lopsided_deal,
    play_randomly,
    run_python,
)
from view_support import assert_frequencies, piles_of


def blank():
    return np.zeros(capi.POSITION_SIZE, np.uint8)


def tensor_of(position, seat):
    size = capi.tensor_size(position)
    out = np.full(size + 64, 99, np.int8)
    assert capi.tensor(position, seat, out) == size
    assert (out[size:] == 99).all()
    return out[:size]


@every_game
def test_logits_and_values_are_the_rows_of_a_batch(game):
    policy = cc.Policy.default(game)
    states = [state.clone() for state in every_position(game.deal(1, 1), 1)]
    batch = cc.Batch.from_states(states, auto_reset=False)
    logits, values = np.zeros(capi.MAX_MOVES, np.float32), np.zeros(capi.MAX_SEATS)
    for given in policy, None:
        opened, position = capi.policy(given, temperature=0), capi.position(states[0])
        fits = given is not None and policy.can_value(states[0].view(0))
        rows = zip(batch.logits(given or "uniform"), batch.values(policy), strict=True)
        for state, (expected_logits, expected_values) in zip(states, rows, strict=True):
            if state is not states[0]:
                capi.play(position, state.history()[-1][1])
            assert capi.policy_logits(position, opened, logits) == game.num_moves
            np.testing.assert_array_equal(logits[: game.num_moves], expected_logits)
            found = capi.policy_values(position, opened, values)
            assert found == (game.players if fits else capi.BAD_ARGUMENT)
            assert not fits or (values[: game.players] == expected_values).all()


def test_the_critic_serves_where_can_value_says_so():
    values, answers = np.zeros(capi.MAX_SEATS), set()
    for game in (
        *(kind(target=target) for kind in (cc.Quinto, cc.Hearts) for target in (150, 250, 1000)),
        cc.Hearts(jack_of_diamonds=-7),
    ):
        policy = cc.Policy.default(game)
        opened = capi.policy(policy)
        for total in range(game.target):
            state = game.deal(0, totals=(0, total, 0, total))
            answers.add(fits := policy.can_value(state.view(0)))
            assert (capi.policy_values(capi.position(state), opened, values) == 4) == fits
    assert answers == {False, True}
    other = capi.position(cc.FourAFour().deal(0))
    assert capi.policy_values(other, opened, values) == capi.BAD_ARGUMENT
    logits = np.zeros(capi.MAX_MOVES, np.float32)
    assert capi.policy_logits(other, opened, logits) == capi.BAD_ARGUMENT


def follow(position, state, seats):
    """Play both to the end, and hold the tensors of some seats to the state's."""
    rng, policy = capi.rng(0), cc.Policy.default(state.game)
    best = capi.policy(policy, temperature=0)
    while True:
        for seat in seats:
            assert (tensor_of(position, seat) == state.view(seat).tensor()).all()
        if state.is_over:
            return
        if state.player in seats:
            assert capi.policy_move(position, best, rng) == policy(state.view(state.player))
        move = capi.random_move(position, rng)
        capi.play(position, move)
        state.play(move)


@every_game
def test_tensors_and_best_moves_follow_a_loaded_state(game):
    totals = [3 * (seat % 2) + 11 for seat in range(game.players)]
    totals = [11, -11, 11, -11] if game.name == "4a4" else totals
    for seed, moves in enumerate((0, 3, 29)):
        state = play_randomly(lopsided_deal(game, seed, seed + 4, totals), seed, moves)
        follow(capi.position(state), state, range(seed % 2, game.players, 2))


@pytest.mark.parametrize("game", [*DEFAULT_GAMES, cc.Quinto(doubling=True)], ids=repr)
def test_a_deal_may_start_from_a_position(game):
    states = filter(can_be_cut, every_position(lopsided_deal(game, 2), 2))
    for seed, state in enumerate(map(position_of, list(states)[1::9])):
        position, view = capi.position(state), state.view(seed % game.players)
        follow(position, state, [view.seat])
        capi.sample(position, capi.sampler(view), capi.rng(seed))
        follow(position, view.sample(seed), [(view.seat + 1) % game.players])


def test_the_seat_that_redoubled_is_kept():
    state = cc.Quinto(doubling=True).deal(0)
    position = capi.position(state)
    for name in ("double", "redouble", "pass", "pass"):
        capi.play(position, state.game.parse_move(name))
        state.play(name)
    assert (tensor_of(position, 0) == tensor_of(capi.position(state), 0)).all()
    follow(position, state, [0])


@default_games
def test_tensors_follow_a_sampled_world(game):
    """Only the viewer's tensor is the same for all picks that it did not see."""
    states, position = list(every_position(game.deal(1), 1)), blank()
    for seed, state in enumerate([*states[::13], states[-1]]):
        view = state.view(seed % game.players)
        capi.sample(position, capi.sampler(view), capi.rng(seed))
        follow(position, view.sample(seed), [view.seat] if view.received else range(game.players))


def test_unseen_picks_are_uniform_and_belong_to_one_deal():
    state = play_randomly(cc.JinxHearts().deal(1), 1, moves=18)
    view, width = state.view(0), 37
    truth = np.array(piles_of(state))[:, None] >> np.arange(state.game.num_cards) & 1
    sampler, position, rng = capi.sampler(view, weights=truth), blank(), capi.rng(0)
    drawn = Counter()
    for _ in range(720):
        capi.sample(position, sampler, rng)
        tensors = np.array([tensor_of(position, seat) for seat in range(4)])
        given, got = tensors[:, width : 2 * width], tensors[:, 2 * width : 3 * width]
        assert (np.roll(given, 1, axis=0) == got).all() and (got.sum(axis=1) == 2).all()
        drawn[tuple(np.flatnonzero(got[2]).tolist())] += 1
    pool = sorted(set(state.hand(2)) | {move for seat, move in view.history() if seat == 2})
    assert len(drawn) == 36
    assert_frequencies(drawn.elements(), {(a, b): 1 for a in pool for b in pool if a < b})
    for _ in range(9):
        capi.play(position, capi.random_move(position, rng))
    assert (tensor_of(position, 2)[width : 3 * width] == tensors[2, width : 3 * width]).all()


@default_games
def test_a_weighted_sample_is_the_one_that_the_view_draws(game):
    view, position = play_randomly(game.deal(2), 2, moves=20).view(1), blank()
    weights = np.random.default_rng(0).lognormal(size=(game.players + 1, game.num_cards))
    expected = [view.sample(seed, weights=weights).key() for seed in range(5)]
    sampler = capi.sampler(view, weights=weights)
    weights[:] = 0
    for seed, key in enumerate(expected):
        assert capi.sample(position, sampler, capi.rng(seed)) == 0
        assert capi.key(position) == key
    with pytest.raises(ValueError, match="no world has any weight"):
        capi.sampler(view, weights=weights)


@default_games
def test_moves_are_drawn_by_the_policys_chances(game):
    state, policy = game.deal(1), cc.Policy.default(game)
    position, rng = capi.position(state), capi.rng(0)
    even = dict.fromkeys(state.legal_moves(), 1)
    for given, chances in [(policy, policy.chances(state.view(state.player))), (None, even)]:
        opened = capi.policy(given)
        assert_frequencies((capi.policy_move(position, opened, rng) for _ in range(1000)), chances)


@default_games
def test_a_playout_finishes_a_copy(game):
    state, policy = endgame(game, 4, 25), cc.Policy.default(game)
    position, rng, returns = capi.position(state), capi.rng(0), np.zeros(capi.MAX_SEATS)
    best = capi.policy(policy, temperature=0)
    before = position.copy()
    assert capi.playout(position, best, rng, returns) == game.players
    assert (position == before).all() and rng[0] != 0
    while not state.is_over:
        state.play(policy(state.view(state.player)))
    assert tuple(returns[: game.players]) == tuple(state.returns())
    for opened in (best, capi.policy(None)):
        returns[:] = 0
        assert capi.policy_move(capi.position(state), opened, rng) == capi.ILLEGAL_MOVE
        assert capi.playout(capi.position(state), opened, rng, returns) == game.players
        assert tuple(returns[: game.players]) == tuple(state.returns())


def test_only_a_policy_for_the_game_is_a_policy():
    state = cc.Hearts().deal(1)
    position, rng, returns = capi.position(state), capi.rng(7), np.zeros(capi.MAX_SEATS)
    right, other = (capi.policy(cc.Policy.default(name)) for name in ("hearts", "quinto"))
    for impostor in (other, right.copy(), capi.sampler(state.view(0)), position):
        assert capi.policy_move(position, impostor, rng) == capi.BAD_ARGUMENT
        assert capi.playout(position, impostor, rng, returns) == capi.BAD_ARGUMENT
    assert capi.sample(position, right, rng) == capi.BAD_ARGUMENT
    assert rng[0] == 7 and not returns.any()


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match=r"policy must be None or a cardcore\.Policy, not str"):
        capi.policy("policy")
    with pytest.raises(TypeError, match="has no weights"):
        capi.policy(cc.Policy.__new__(cc.Policy))
    with pytest.raises(TypeError, match="temperature must be a number"):
        capi.policy(None, temperature="1")
    for temperature in (-1, np.nan, np.inf, 10**400):
        with pytest.raises(ValueError, match="temperature must be finite and not negative"):
            capi.policy(None, temperature=temperature)
    game = cc.Hearts()
    position, (size,) = capi.position(game.deal(1)), game.observation_shape
    with pytest.raises(ctypes.ArgumentError, match=f"tensor needs room for {size} items"):
        capi.tensor(position, 0, np.zeros(size - 1, np.int8))
    with pytest.raises(ctypes.ArgumentError, match="tensor must be a contiguous buffer of int8"):
        capi.tensor(position, 0, np.zeros(size))
    for seat in (-1, 4, 2**32):
        assert capi.tensor(position, seat, np.zeros(size, np.int8)) == capi.BAD_ARGUMENT


def test_an_open_policy_keeps_its_policy():
    policy = cc.Policy.default("jinx")
    alone = sys.getrefcount(policy)
    opened = capi.policy(policy)
    assert sys.getrefcount(policy) == alone + 1
    del opened
    gc.collect()
    assert sys.getrefcount(policy) == alone


def test_numba_can_make_every_new_call():
    numba = pytest.importorskip("numba")

    def use(position, sampler, policy, rng, tensor, returns):
        capi.sample(position.ctypes, sampler.ctypes, rng.ctypes)
        capi.play(position.ctypes, capi.policy_move(position.ctypes, policy.ctypes, rng.ctypes))
        capi.tensor(position.ctypes, 0, tensor.ctypes)
        capi.playout(position.ctypes, policy.ctypes, rng.ctypes, returns.ctypes)
        return capi.tensor_size(position.ctypes)

    game, results = cc.Hearts(), []
    sampler = capi.sampler(game.deal(0).view(0), weights=np.arange(260).reshape(5, 52))
    policy = capi.policy(cc.Policy.default(game))
    for function in (use, numba.njit(nogil=True)(use)):
        tensor, returns = np.zeros(game.observation_shape, np.int8), np.zeros(capi.MAX_SEATS)
        assert function(blank(), sampler, policy, capi.rng(1), tensor, returns) == len(tensor)
        assert tensor.any() and returns.any()
        results.append((tensor.tolist(), returns.tolist()))
    assert results[0] == results[1]


def test_numba_uses_globals_in_place_and_keeps_them_alive():
    pytest.importorskip("numba")
    # In a process of its own, since a write to a frozen copy would end it.
    run_python("""if True:
        import gc
        import numpy as np
        import cardcore as cc
        from cardcore import capi

        def arrays():
            state = cc.Quinto().deal(7)
            policy = capi.policy(cc.Policy.default(state.game))
            return capi.position(state), capi.sampler(state.view(0)), policy, capi.rng(1)

        def value():
            returns = np.zeros(capi.MAX_SEATS)
            assert capi.sample(position.ctypes, sampler.ctypes, rng.ctypes) == 0
            assert capi.playout(position.ctypes, policy.ctypes, rng.ctypes, returns.ctypes) == 4
            return returns[0]

        position, sampler, policy, rng = arrays()
        expected = [value() for _ in range(6)]
        position, sampler, policy, rng = arrays()

        import numba

        compiled = numba.njit(value)
        found = [compiled()]
        assert rng[0] != 1
        del position, sampler, policy, rng
        gc.collect()
        found += [compiled() for _ in range(5)]
        assert found == expected and len(set(found)) > 1
    """)


def test_what_is_made_from_the_arrays_is_plain():
    rng = capi.rng(5)
    assert type(rng.sum()) is np.uint64
    assert type(rng + 1) is type(pickle.loads(pickle.dumps(rng))) is np.ndarray
