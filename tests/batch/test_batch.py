"""A batch is the same as its single states."""

import copy
import pickle
import tracemalloc

import numpy as np
import pytest
from scipy.stats import chisquare

import cardcore as cc
from batches import (
    THREADED,
    advanced,
    arrays_of,
    assert_alike,
    assert_rows_show,
    random_moves,
    states_of,
)
from cardcore._bindings.batch import restored
from support import CPU_PATHS, default_games, endgame, every_game, play_randomly, run_python


def follow(batch, rows, steps):
    """Step single states beside some rows, and return how many deals those rows finished."""
    rng = np.random.default_rng(0)
    states = {row: batch.state(row) for row in rows}
    finished = 0
    for _ in range(steps):
        assert_rows_show(batch, states)
        moves = random_moves(batch, rng)
        returns, done = batch.step(moves)
        for row, state in states.items():
            if not state.is_over:
                state.play(moves[row])
                finished += state.is_over
            assert (tuple(returns[row]), done[row]) == (state.returns(), state.is_over)
            if state.is_over and batch.auto_reset:
                states[row] = batch.game.from_hands(batch.state(row).dealt_hands, state.number + 1)
                assert states[row].dealt_hands != state.dealt_hands
    return finished


@every_game
@pytest.mark.parametrize("auto_reset", [True, False])
def test_a_batch_equals_its_single_states(game, auto_reset):
    batch = cc.Batch(game, 4, seed=1, auto_reset=auto_reset)
    finished = follow(batch, range(4), 150 if game.name == "4a4" else 2 * game.max_length + 1)
    assert finished >= 4 if auto_reset else finished == 4


@default_games
def test_threads_change_nothing(game):
    late = [endgame(game, seed, 1 + seed % 9) for seed in range(41)]
    states = [late[row % len(late)] for row in range(THREADED)]
    batches = [cc.Batch.from_states(states, seed=3, threads=threads) for threads in (1, 2, 64)]
    rows = range(0, THREADED, 1024)
    for batch in batches:
        assert follow(batch, rows, 10) > len(rows) / 2
    fresh = [cc.Batch(game, THREADED, seed=3, threads=threads) for threads in (1, 3)]
    for first, other in (batches[:2], batches[::2], fresh):
        assert_alike(arrays_of(first), arrays_of(other))


def test_threads_change_nothing_in_the_lightest_calls():
    one, two = (cc.Batch(cc.Hearts(), 2 * 32768 + 5, seed=3, threads=count) for count in (1, 2))
    assert_alike((one.players, one.legal(), one.hands()), (two.players, two.legal(), two.hands()))


def test_every_cpu_path_gives_the_same_bytes():
    code = """
import hashlib, numpy as np, cardcore as cc
digest, rng = hashlib.sha256(), np.random.default_rng(0)
jinxes = [cc.JinxHearts(players=5), cc.JinxHearts(players=6, jinx="extra")]
for game in [cc.Hearts(), *jinxes, cc.Quinto.preset("hoyle"), cc.FourAFour()]:
    digest.update(game.sample_hands(99, 2, where=[(0, "H", range(3)), (1, "C", range(2, 9))]))
    batch = cc.Batch(game, 33, seed=2)
    for _ in range(130):
        legal = batch.legal()
        stepped = batch.step((legal * (1 + rng.random(legal.shape))).argmax(axis=1))
        for array in (legal, *stepped, batch.players, batch.observe(), batch.hands()):
            digest.update(array)
print(digest.hexdigest())
"""
    assert len({run_python(code, path) for path in CPU_PATHS}) == 1


@default_games
def test_shapes_and_types(game):
    batch = cc.Batch(game, 3, seed=0, threads=2)
    assert (batch.game, batch.size, len(batch), batch.threads) == (game, 3, 3, 2)
    assert batch.auto_reset is True
    assert repr(batch) == f"<Batch of 3 deals of {game!r}>"
    arrays = (*arrays_of(batch), *batch.step(batch.legal().argmax(axis=1)))
    assert [(array.shape, array.dtype) for array in arrays] == [
        ((3,), np.int64),
        ((3, game.num_moves), bool),
        ((3, *game.observation_shape), np.int8),
        ((3, 5), np.int64),
        ((3, 4), np.float64),
        ((3,), bool),
    ]


def test_deal_numbers_go_round():
    batch = cc.Batch(cc.Hearts(), 4, seed=0)
    assert [state.number for state in states_of(batch)] == [0, 1, 2, 3]
    seen = set()
    for _ in range(4 * 64):
        seen |= {(row, s.dealer, s.pass_offset) for row, s in enumerate(states_of(batch))}
        advanced(batch, 1)
    assert seen == {(row, dealer, (dealer + 1) % 4) for row in range(4) for dealer in range(4)}


def test_the_last_deal_number_is_followed_by_the_first():
    state = play_randomly(cc.JinxHearts().deal(0, number=2**63 - 1), 0)
    assert advanced(cc.Batch.from_states([state]), 1).state(0).number == 0


def test_shuffles_are_uniform_and_never_repeat():
    game = cc.Hearts(passing=False)
    batches = [cc.Batch(game, 500, seed=seed) for seed in (0, 1, 2, 3, None, None)]
    deals = [batch.hands() for batch in batches]
    deals += [advanced(batch, 52).hands() for batch in batches]
    assert len(np.unique(np.concatenate(deals), axis=0)) == 12 * 500
    seeded = np.concatenate(deals[:4] + deals[6:10])
    counts = (seeded[:, :4, None] >> np.arange(52) & 1).sum(axis=0)
    assert chisquare(counts.ravel()).pvalue > 0.001


def test_a_row_does_not_depend_on_the_size():
    small, large = (cc.Batch(cc.Quinto(), size, seed=9) for size in (3, 50))
    assert states_of(small) == states_of(large)[:3]


@every_game
def test_from_states_copies_them(game):
    totals = [20] * game.players
    states = [endgame(game, seed, left, totals) for seed, left in enumerate([0, 1, 5, 30, 300])]
    kept = copy.deepcopy(states)
    assert states_of(cc.Batch.from_states(iter(states))) == states
    assert follow(cc.Batch.from_states(states, seed=0), range(5), 60) >= 2
    assert states == kept


def test_arrays_and_states_are_the_callers():
    batch = cc.Batch(cc.Hearts(), 5, seed=0)
    given = [*arrays_of(batch), *batch.step(batch.legal().argmax(axis=1))]
    kept = copy.deepcopy(given)
    advanced(batch, 70)
    now = arrays_of(batch)
    assert_alike(given, kept)
    kept = copy.deepcopy(now)
    for array in now:
        array[...] = 1
    play_randomly(batch.state(0), 0)
    assert_alike(arrays_of(batch), kept)


@every_game
@pytest.mark.parametrize("member", ["legal", "observe", "hands"])
def test_out_is_filled_and_nothing_beside_it(game, member):
    states = [endgame(game, 0, left) for left in (9, 0, 20)]
    call = getattr(cc.Batch.from_states(states), member)
    expected = call()
    room = np.empty((5, expected.shape[1]), expected.dtype)
    room.view(np.uint8)[...] = 99
    out = room[1:4]
    assert call(out=out) is out
    assert out.tobytes() == expected.tobytes()
    assert (room.view(np.uint8)[[0, 4]] == 99).all()


@pytest.mark.parametrize("member", ["legal", "observe", "hands"])
def test_a_wrong_out_is_refused_untouched(member):
    call = getattr(cc.Batch(cc.Hearts(), 4, seed=0), member)
    right = np.zeros_like(call())
    frozen = right.copy()
    frozen.flags.writeable = False
    strided = np.repeat(right, 2, axis=0)[::2]
    for out in (right[1:], right.ravel(), right.astype(np.float32), frozen, strided):
        with pytest.raises(ValueError, match="out "):
            call(out)
        assert not out.any()
    with pytest.raises(TypeError, match="NumPy array"):
        call(right.tolist())


def test_stepping_allocates_only_its_arrays():
    batch = cc.Batch(cc.JinxHearts(players=6), 5000, seed=0)
    legal, tensors = batch.legal(), batch.observe()
    tracemalloc.start()
    for _ in range(60):
        batch.observe(tensors)
        batch.step(batch.legal(legal).argmax(axis=1))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    moves_and_their_copy, returns, done = 2 * 8, 6 * 8, 1
    assert peak < 5000 * (moves_and_their_copy + returns + done) + 20_000


@default_games
@pytest.mark.parametrize("auto_reset", [True, False])
@pytest.mark.parametrize(
    "twin_of", [lambda batch: pickle.loads(pickle.dumps(batch)), copy.copy, copy.deepcopy]
)
def test_a_copy_goes_on_identically(game, auto_reset, twin_of):
    batch = advanced(cc.Batch(game, 9, threads=2, auto_reset=auto_reset), 57)
    twin = twin_of(batch)
    assert (twin.game, twin.threads, twin.auto_reset) == (game, 2, auto_reset)
    rng = np.random.default_rng(0)
    for _ in range(150):
        assert_alike(arrays_of(twin), arrays_of(batch))
        moves = random_moves(batch, rng)
        assert_alike(twin.step(moves), batch.step(moves))
    assert states_of(twin) == states_of(batch)


def test_a_damaged_pickle_is_refused():
    batch = advanced(cc.Batch(cc.Hearts(), 2, seed=0), 20)
    moves = bytes(move for _, move in batch.state(1).history())
    with pytest.raises(cc.IllegalMove):
        pickle.loads(pickle.dumps(batch).replace(moves, moves[:1] * 20))
    function, arguments = batch.__reduce__()
    assert function is restored
    for index in range(len(arguments)):
        for wrong in (-1, "x", [None], 2**64):
            with pytest.raises((TypeError, ValueError)):
                restored(*arguments[:index], wrong, *arguments[index + 1 :])


@pytest.mark.parametrize(
    "spell",
    [
        lambda ids, names: ids.tolist(),
        lambda ids, names: tuple(ids),
        lambda ids, names: ids.astype(np.uint8),
        lambda ids, names: ids.astype(np.uint64),
        lambda ids, names: ids.astype(">i4"),
        lambda ids, names: ids.astype(object),
        lambda ids, names: np.repeat(ids, 2)[::2],
        lambda ids, names: np.frombuffer(b"." + ids.tobytes(), ids.dtype, offset=1),
        lambda ids, names: names,
        lambda ids, names: np.array(names),
        lambda ids, names: [names[0], *ids[1:].tolist()],
    ],
)
def test_moves_in_any_form(spell):
    game = cc.FourAFour()
    batch = cc.Batch(game, 6, seed=0)
    ids = batch.legal().argmax(axis=1)
    batch.step(spell(ids, [game.move_name(move) for move in ids]))
    assert [state.history()[0][1] for state in states_of(batch)] == ids.tolist()


@pytest.mark.parametrize("ignored", [-1, 0, 10**12])
@pytest.mark.parametrize("form", [list, np.array])
def test_the_move_for_a_finished_deal_is_ignored(ignored, form):
    states = [endgame(cc.Hearts(), 0, left) for left in (0, 9)]
    batch = cc.Batch.from_states(states, auto_reset=False)
    returns, done = batch.step(form([ignored, states[1].legal_moves()[0]]))
    assert (tuple(returns[0]), done.tolist()) == (states[0].returns(), [True, False])
    assert batch.state(0) == states[0]
