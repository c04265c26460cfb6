"""Bad input, other threads and Ctrl-C never leave a batch half-changed."""

import pickle
import signal
import threading
from collections import Counter

import numpy as np
import pytest

import cardcore as cc
from batches import THREADED, advanced, assert_rows_show, states_of
from cardcore._bindings.batch import MAX_SIZE
from support import endgame


def last_is(move, dtype=None):
    def spoil(moves):
        listed = [*moves[:-1].tolist(), move]
        return np.array(listed, dtype) if dtype else listed

    return spoil


@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (last_is(0, int), cc.IllegalMove, "row 7: seat . does not hold 2C"),
        (last_is(52, int), cc.IllegalMove, "row 7: there is no move 52"),
        (last_is(-1, int), cc.IllegalMove, "row 7: there is no move -1"),
        (last_is(2**32 + 5, np.int64), cc.IllegalMove, f"row 7: there is no move {2**32 + 5}"),
        (last_is(2**64 - 1, np.uint64), cc.IllegalMove, f"row 7: there is no move {2**64 - 1}"),
        (last_is(10**30), cc.IllegalMove, "row 7: there is no move 1000"),
        (last_is("ZZ"), cc.NotationError, "row 7: .*ZZ"),
        (last_is(1.0), TypeError, "row 7: .* not float"),
        (last_is(True), TypeError, "row 7: .* not bool"),
        (last_is(None, object), TypeError, "row 7: .* not NoneType"),
        (lambda moves: moves.astype(float), TypeError, "must be ints, not float64"),
        (lambda moves: moves.astype(bool), TypeError, "must be ints, not bool"),
        (lambda moves: moves[1:], ValueError, r"shape \(8,\), one to a row, not \(7,\)"),
        (lambda moves: moves[:, None], ValueError, r"not \(8, 1\)"),
        (lambda moves: moves[0], ValueError, r"not \(\)"),
        (lambda moves: [*moves, 0], ValueError, "8 moves, one to a row, not 9"),
        (lambda moves: "2C3C4C5C", TypeError, "not str"),
        (lambda moves: None, TypeError, "not NoneType"),
        (lambda moves: set(moves), TypeError, "not set"),
    ],
)
def test_wrong_moves_change_no_deal(spoil, error, message):
    batch = advanced(cc.Batch(cc.Hearts(), 8, seed=0), 20)
    before = states_of(batch)
    with pytest.raises(error, match=message):
        batch.step(spoil(batch.legal().argmax(axis=1)))
    assert_rows_show(batch, dict(enumerate(before)))


@pytest.mark.parametrize("unreadable", [None, "ZZ", 1.5, 2**70], ids=repr)
def test_an_unreadable_move_counts_only_in_a_deal_that_goes_on(unreadable):
    game = cc.Hearts(passing=False)
    states = [endgame(game, 0, moves_left=0), game.deal(0), game.deal(1)]
    batch = cc.Batch.from_states(states, auto_reset=False)
    with pytest.raises(cc.IllegalMove, match=r"^row 1: "):
        batch.step([unreadable, "3C", unreadable])
    with pytest.raises((TypeError, ValueError), match=r"^row 2: "):
        batch.step([unreadable, "2C", unreadable])
    assert states_of(batch) == states
    returns, done = batch.step([unreadable, "2C", "2C"])
    assert (tuple(returns[0]), done.tolist()) == (states[0].returns(), [True, False, False])


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda game: cc.Batch("hearts", 1), TypeError, "game must be"),
        (lambda game: cc.Batch(cc.Hearts.__new__(cc.Hearts), 1), TypeError, "__init__"),
        (lambda game: cc.Batch(game, 0), ValueError, "size must be from 1 to 4,194,304"),
        (lambda game: cc.Batch(game, MAX_SIZE + 1), ValueError, "size must be"),
        (lambda game: cc.Batch(game, 2.0), TypeError, "size must be an int"),
        (lambda game: cc.Batch(game, 1, seed=-1), ValueError, "seed"),
        (lambda game: cc.Batch(game, 1, threads=0), ValueError, "threads"),
        (lambda game: cc.Batch(game, 1, auto_reset="no"), TypeError, "auto_reset"),
        (lambda game: cc.Batch.__new__(cc.Batch), TypeError, "argument"),
        (lambda game: cc.Batch(game, 2).state(2), IndexError, "rows are 0 to 1"),
        (lambda game: cc.Batch(game, 2).state(-1), IndexError, "no row -1"),
        (lambda game: cc.Batch(game, 2).state("0"), TypeError, "must be an int"),
        (lambda game: cc.Batch.from_states([]), ValueError, "from 1 to"),
        (lambda game: cc.Batch.from_states(game.deal()), TypeError, "list of states"),
        (lambda game: cc.Batch.from_states([game.deal(), None]), TypeError, "row 1"),
        (lambda game: cc.Batch.from_states([game.deal().view(0)]), TypeError, "not View"),
        (
            lambda game: cc.Batch.from_states([game.deal(), game.replace(target=50).deal()]),
            ValueError,
            r"row 1 is a deal of Hearts\(target=50\)",
        ),
    ],
)
def test_wrong_arguments(make, error, message):
    with pytest.raises(error, match=message):
        make(cc.Hearts())


def test_a_second_init_changes_nothing():
    batch = cc.Batch(cc.Hearts(), 2, seed=0)
    batch.__init__(cc.FourAFour(), 100)
    assert states_of(batch) == states_of(cc.Batch(cc.Hearts(), 2, seed=0))


def assert_whole_after(batch, steps):
    """Every row of a Hearts batch without passing is a legal deal that has had so many steps."""
    states = states_of(batch)
    progress = {
        52 * (state.number - row) + len(state.history()) for row, state in enumerate(states)
    }
    assert len(progress) == 1
    assert progress <= set(steps)
    assert_rows_show(batch, {row: copy_by_replay(states[row]) for row in range(0, len(batch), 97)})


def copy_by_replay(state):
    return pickle.loads(pickle.dumps(state))


def test_two_threads_never_corrupt_a_batch():
    batch = cc.Batch(cc.Hearts(passing=False), THREADED, seed=0, threads=2)
    outcomes = []

    def work():
        for _ in range(150):
            try:
                batch.step(batch.legal().argmax(axis=1))
                outcomes.append("stepped")
            except (RuntimeError, cc.IllegalMove):
                outcomes.append("refused")

    workers = [threading.Thread(target=work) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    counts = Counter(outcomes)
    assert counts.total() == 300
    assert counts["stepped"]
    assert_whole_after(batch, [counts["stepped"]])


def test_moves_that_change_during_the_call_do_no_harm():
    batch = cc.Batch(cc.Hearts(passing=False), THREADED, seed=0)
    moves = np.zeros(THREADED, np.int64)
    stop = threading.Event()

    def scribble():
        while not stop.wait(0.0001):
            moves[-1] = 10**9

    scribbler = threading.Thread(target=scribble)
    scribbler.start()
    steps = 0
    try:
        while steps < 30:
            moves[:] = batch.legal().argmax(axis=1).tolist()
            try:
                batch.step(moves)
                steps += 1
            except cc.IllegalMove:
                pass
    finally:
        stop.set()
        scribbler.join()
    assert_whole_after(batch, [steps])


def test_an_interrupt_leaves_no_step_half_made():
    # A step that ends every deal of so large a batch outlasts the wait between looks for a signal.
    game = cc.Hearts()
    state = endgame(game, 0, 1)
    batch = cc.Batch.from_states([state] * 500_000, seed=0)
    moves = np.full(len(batch), state.legal_moves()[0])
    timer = threading.Timer(0.02, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        batch.step(moves)
        timer.join()
    assert len(np.unique(batch.legal().sum(axis=1))) == 1
