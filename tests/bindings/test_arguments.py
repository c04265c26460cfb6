"""Wrong ints, seats, depths and arrays are refused before they reach C."""

import numpy as np
import pytest

import cardcore as cc

GAME = cc.Hearts()
HUGE = [2**31, 2**32, 2**32 + 1, 2**63, 2**64, 10**30]


@pytest.mark.parametrize("move", [-1, -52, 52, 64, 255, 256, *HUGE, np.int64(-1)])
def test_a_move_out_of_range(move):
    state = GAME.deal(0)
    with pytest.raises(cc.IllegalMove, match="the ids are 0 to 51"):
        state.play(move)
    assert state == GAME.deal(0)
    with pytest.raises(ValueError, match="move must be from 0 to 51"):
        GAME.move_name(move)


@pytest.mark.parametrize("value", [1.0, None, True, np.True_, b"2C", [0], np.array([0, 1])])
def test_values_that_are_no_ints(value):
    state = GAME.deal(0)
    for call in (state.play, state.hand, state.perft, state.playouts, GAME.move_name):
        with pytest.raises(TypeError):
            call(value)


def test_numpy_ints_are_ids():
    state = GAME.deal(0)
    move = state.legal_moves()[0]
    state.play(np.uint8(move))
    assert state.history() == [(0, move)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GAME.deal(0).hand(-1), "seat must be from 0 to 3, not -1"),
        (lambda: GAME.deal(0).hand(4), "seat must be from 0 to 3, not 4"),
        (lambda: GAME.deal(0).picked(2**32), "seat must be from 0 to 3"),
        (lambda: GAME.deal(0).perft(-1), "depth must be from 0"),
        (lambda: GAME.deal(-1), r"seed must be None or in range\(2\*\*64\), not -1"),
        (lambda: GAME.deal(2**64), "seed must be None or in range"),
        (lambda: GAME.deal(0, -1), "number must be from 0"),
        (lambda: GAME.deal(0, 2**63), "number must be from 0"),
        (lambda: GAME.deal(0, totals=[0] * 3), "totals must have 4 entries, not 3"),
        (lambda: GAME.deal(0, totals=[0, 0, 0, 2**31]), "a total must be from -1,000,000,000"),
        (lambda: GAME.deal(0).playouts(-1), "n must be from 0"),
        (lambda: cc.simulate(GAME, 10**13), "n must be from 0 to 1,000,000,000,000"),
        (lambda: cc.simulate(GAME, 1, threads=0), "threads must be from 1 to 1,024, not 0"),
        (lambda: cc.simulate(GAME, 1, threads=1025), "threads must be from 1 to 1,024"),
    ],
)
def test_numbers_out_of_range(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_depth_past_the_end_of_the_deal():
    state = cc.JinxHearts(players=6).deal(0)
    while len(state.history()) < 40:
        state.play(state.legal_moves()[0])
    assert state.perft(2**62) == state.perft(8)


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (np.full((9, 4), 7, np.int16), r"shape \(10, 4\), not \(9, 4\)"),
        (np.full(40, 7, np.int16), "shape"),
        (np.full((10, 4), 7, np.int32), "dtype int16, not int32"),
        (np.full((10, 4), 7, np.dtype(np.int16).newbyteorder()), "dtype"),
        (read_only(np.full((10, 4), 7, np.int16)), "read-only"),
        (np.full((20, 4), 7, np.int16)[::2], "strided"),
        (np.full((4, 10), 7, np.int16).T, "C-contiguous"),
    ],
)
def test_a_wrong_out_is_refused_before_anything_is_written(out, message):
    for call in (GAME.deal(0).playouts, lambda n, out: cc.simulate(GAME, n, out=out)):
        with pytest.raises(ValueError, match=message):
            call(10, out=out)
        assert (out == 7).all()


def test_out_is_filled_and_returned():
    out = np.empty((10, 4), np.int16)
    assert GAME.deal(0).playouts(10, seed=1, out=out) is out
    assert (out == GAME.deal(0).playouts(10, seed=1)).all()
    assert GAME.deal(0).playouts(0).shape == (0, 4)


def test_simulate_needs_a_game():
    with pytest.raises(TypeError, match=r"such as cardcore\.Hearts"):
        cc.simulate("hearts", 1)


def test_a_member_of_another_game():
    with pytest.raises(AttributeError, match="4A4 has no trick"):
        _ = cc.FourAFour().deal(0).trick
    with pytest.raises(AttributeError, match="Quinto has no picked"):
        cc.Quinto().deal(0).picked(0)
    assert not hasattr(GAME.deal(0), "to_beat")


SEEDED_CALLS = [
    lambda seed: GAME.deal(seed),
    lambda seed: cc.simulate(GAME, 5, seed).tolist(),
    lambda seed: GAME.deal(0).playouts(5, seed).tolist(),
    lambda seed: GAME.deal(0).view(0).sample(seed),
    lambda seed: GAME.deal(0).view(0).evaluate(5, seed),
    lambda seed: cc.Batch(GAME, 2, seed).hands().tolist(),
    lambda seed: cc.Match(GAME, seed).seed,
    lambda seed: cc.bots.make("pimc", seed).seed,
    lambda seed: cc.arena(GAME, [cc.bots.make("random", 1)] * 4, 1, seed).seed,
    cc.Quinto.cut,
]


@pytest.mark.parametrize("call", SEEDED_CALLS)
def test_a_numpy_source_gives_one_word_as_the_seed(call):
    sequence = np.random.SeedSequence(7)
    assert call(sequence) == call(int(sequence.generate_state(1, np.uint64)[0]))
    generator, twin = np.random.default_rng(7), np.random.default_rng(7)
    for _ in range(2):
        assert call(generator) == call(twin.bit_generator.random_raw())
    with pytest.raises(TypeError, match=r"seed must be an int, not an array .* shape \(1,\)"):
        call(sequence.generate_state(1))


def test_a_drawn_seed_can_be_read_back():
    match = cc.Match(GAME)
    assert match.state == cc.Match(GAME, match.seed).state


@pytest.mark.parametrize(
    ("call", "size"),
    [
        (lambda items: cc.Hearts().deal(0, totals=items), 4),
        (lambda items: cc.Batch(cc.Hearts(), 4).step(items), 4),
        (lambda items: cc.simulate(cc.Hearts(), 1, policy=lambda *_: items), 2),
    ],
)
def test_a_list_may_be_emptied_while_it_is_read(call, size):
    class Emptying:
        def __index__(self):
            items.clear()
            return 0

        def __array__(self, dtype=None, copy=None):
            return np.array(self.__index__())

    items = [Emptying() for _ in range(size)]
    with pytest.raises(IndexError):
        call(items)
