"""`Batch.solve` and `capi.solve`: their bounds hold the value, under any window and limit."""

import math
import signal
import threading

import numpy as np
import pytest

import cardcore as cc
from cardcore import capi
from support import default_games, endgame, every_game, every_position


def endgames(game, count, moves_left):
    """With finished deals among them, and a seat and its value for each."""
    states = [endgame(game, seed, seed * 7 % moves_left) for seed in range(count)]
    seats = np.arange(count) % game.players
    values = [cc.solve(state, seat).value for state, seat in zip(states, seats, strict=True)]
    return states, seats, np.array(values)


def batch_of(states, threads=1):
    return cc.Batch.from_states(states, 0, threads, auto_reset=False)


@every_game
def test_values_windows_and_limits(game):
    states, seats, values = endgames(game, 40, 20)
    batch = batch_of(states)
    keys = batch.keys()
    for bound in batch.solve(seats):
        assert bound.dtype == np.float64 and bound.tolist() == values.tolist()
    edges = np.unique(values)
    windows = [(0, 0.01), (-3, 4), (-math.inf, 0), (0, math.inf), (1e300, math.inf)]
    windows += [(value, np.nextafter(value, math.inf)) for value in edges]
    windows += [(np.nextafter(value, -math.inf), value) for value in edges]
    for a, b in windows:
        low, high = batch.solve(seats, window=(a, b))
        assert np.all((low <= values) & (values <= high))
        assert np.all((high <= a) | (low >= b) | (low == high))
    for limit in (0, 1, 7, 30, 200):
        for window in (None, (-3, 4)):
            low, high = batch.solve(seats, window=window, max_nodes=limit)
            assert np.all((low <= values) & (values <= high))
    assert np.array_equal(batch.keys(), keys)


@every_game
def test_bounds_hold_in_every_phase(game):
    """A move by the seat's side cannot raise its value, and one by another cannot lower it."""
    for seed in range(3):
        states = list(every_position(game.deal(seed, seed), seed))
        for seat in range(game.players):
            low, high = batch_of(states).solve(seat, max_nodes=100 * seed)
            assert np.all(np.isfinite(low) & np.isfinite(high) & (low <= high))
            assert low[-1] == high[-1] == states[-1].returns()[seat]
            for index, state in enumerate(states[:-1]):
                if (state.player - seat) % game._sides == 0:
                    assert low[index + 1] <= high[index]
                else:
                    assert low[index] <= high[index + 1]


def test_the_first_bounds_count_the_points_that_are_being_passed():
    state = cc.Hearts().from_hands([range(seat, 52, 4) for seat in range(4)])
    while state.phase == "pass":
        low, _ = batch_of([state]).solve(0, max_nodes=0)
        assert low[0] <= 6.5 - 25
        state.play(max(state.legal_moves(), key=lambda card: state.game.move_name(card) == "QS"))


def test_a_row_keeps_the_bounds_that_it_has():
    batch = batch_of([endgame(cc.Quinto(), seed, 28) for seed in range(20)])
    limits = 0, 300, 3000, None
    widths = np.array([np.subtract(*batch.solve(0, max_nodes=limit)[::-1]) for limit in limits])
    assert np.all(np.diff(widths, axis=0) <= 0) and np.all(np.diff(widths.sum(axis=1)) < 0)


@default_games
@pytest.mark.parametrize("options", [{}, {"window": (0, 0.01)}, {"max_nodes": 150}], ids=repr)
def test_a_row_does_not_depend_on_threads_or_other_rows(game, options):
    states, seats, _ = endgames(game, 60, 20)
    expected = np.array(batch_of(states).solve(seats, **options))
    assert np.array_equal(batch_of(states, threads=3).solve(seats, **options), expected)
    for rows in ([41, 5, 17], np.arange(60) % 3 == 1, []):
        found = batch_of(states, threads=2).solve(seats[rows], rows=rows, **options)
        assert np.array_equal(found, expected[:, rows])


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"seat": 4}, ValueError, "seat must be from 0 to 3"),
        ({"seat": [0, -1]}, ValueError, "seat must be from 0 to 3"),
        ({"seat": [0, 1, 2]}, ValueError, "shape"),
        ({"seat": None}, TypeError, "seat must be an int"),
        ({"window": (0, 0)}, ValueError, "a < b"),
        ({"window": (0, math.nan)}, ValueError, "a < b"),
        ({"window": (0, 10**400)}, ValueError, "window must fit"),
        ({"window": 0}, TypeError, "pair of numbers"),
        ({"window": (0, 1, 2)}, TypeError, "pair of numbers"),
        ({"window": "01"}, TypeError, "pair of numbers"),
        ({"max_nodes": -1}, ValueError, "max_nodes must be from 0"),
        ({"max_nodes": 1e6}, TypeError, "max_nodes must be an int"),
        ({"rows": [2]}, IndexError, "no row 2"),
    ],
)
def test_bad_arguments(arguments, error, words):
    batch = batch_of([endgame(cc.Hearts(), 0, 8)] * 2)
    with pytest.raises(error, match=words):
        batch.solve(**{"seat": 0} | arguments)


@pytest.mark.parametrize(("threads", "long_row"), [(1, 0), (2, 0), (2, 1), (3, 2)])
def test_ctrl_c_stops_a_long_row_on_any_thread(threads, long_row):
    states = [endgame(cc.Hearts(), seed, 28) for seed in range(3)]
    states[long_row] = cc.Hearts().deal(0)
    batch = batch_of(states, threads)
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        batch.solve(0)
    timer.join()
    low, high = batch.solve(0, rows=[long_row - 1 if long_row else 1])
    assert low == high


@default_games
@pytest.mark.parametrize(
    ("window", "limit"), [((-math.inf, math.inf), 2**63 - 1), ((0, 0.01), 10**9), ((-9, 9), 50)]
)
def test_compiled_callers_get_the_same_bounds(game, window, limit):
    states, seats, _ = endgames(game, 20, 20)
    expected = np.transpose(batch_of(states).solve(seats, window=window, max_nodes=limit))
    for state, seat, row in zip(states, seats.tolist(), expected, strict=True):
        position, bounds = capi.position(state), np.array(window, np.float64)
        assert capi.solve(position, seat, bounds, limit) == 0
        assert np.array_equal(bounds, row) and capi.key(position) == state.key()


@pytest.mark.parametrize(
    ("seat", "window", "limit"),
    [(4, [0, 1], 9), (-1, [0, 1], 9), (0, [1, 1], 9), (0, [math.nan, 1], 9), (0, [0, 1], -1)],
)
def test_a_compiled_callers_mistake_changes_nothing(seat, window, limit):
    position, bounds = capi.position(cc.Hearts().deal(0)), np.array(window, np.float64)
    assert capi.solve(position, seat, bounds, limit) == capi.BAD_ARGUMENT
    assert np.array_equal(bounds, window, equal_nan=True)
