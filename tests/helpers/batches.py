"""What the tests of batches share."""

import numpy as np

# Enough for three threads, and no multiple of a chunk.
THREADED = 3 * 4096 + 5


def random_moves(batch, rng):
    legal = batch.legal()
    return (legal * rng.integers(1, 256, legal.shape, np.uint8)).argmax(axis=1)


def advanced(batch, steps, seed=0):
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        batch.step(random_moves(batch, rng))
    return batch


def states_of(batch):
    return [batch.state(row) for row in range(len(batch))]


def arrays_of(batch):
    return batch.players, batch.legal(), batch.observe(), batch.hands()


def assert_alike(arrays, others):
    assert all(np.array_equal(*pair) for pair in zip(arrays, others, strict=True))


def assert_rows_show(batch, states):
    players, legal, tensors, hands = arrays_of(batch)
    for row, state in states.items():
        copied = batch.state(row)
        assert copied == state
        assert (copied.key(), copied.legal_moves()) == (state.key(), state.legal_moves())
        assert np.flatnonzero(legal[row]).tolist() == state.legal_moves()
        piles = [*map(state.hand, range(state.game.players)), state.face_down]
        assert hands[row].tolist() == [int(pile) for pile in piles]
        if state.is_over:
            assert players[row] == -1
            assert not tensors[row].any()
        else:
            assert players[row] == state.player
            assert np.array_equal(tensors[row], state.view(state.player).tensor())
