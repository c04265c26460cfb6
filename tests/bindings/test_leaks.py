"""Long use leaks neither Python objects nor C memory."""

import sys

import pytest

from support import run_python

pytestmark = [
    pytest.mark.measures_memory,
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
]

MEASURE = """
import ctypes, gc, mmap, pickle, sys
# PR_SET_THP_DISABLE: at any time the kernel may fill a few touched pages up to 2 MB.
ctypes.CDLL(None).prctl(41, *map(ctypes.c_ulong, (1, 0, 0, 0)))
import numpy as np
import cardcore as cc

games = [cc.game(name) for name in ("hearts", "jinx", "quinto", "4a4")]

def usage():
    gc.collect()
    sys._clear_type_cache()  # It keeps thousands of the names that were looked up.
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[1]) * mmap.PAGESIZE, sys.getallocatedblocks()

def growth(work, times):
    for seed in range(times // 10):
        work(games[seed % 4], seed)
    before = usage()
    for seed in range(times):
        work(games[seed % 4], seed)
    print(*(after - earlier for after, earlier in zip(usage(), before)))
"""

A_MILLION_DEALS = """
def work(game, seed):
    state = game.deal(seed)
    state.play(state.legal_moves()[0])
    state.clone().undo()
growth(work, 1_000_000)
"""

EVERY_KIND_OF_CALL = """
def work(game, seed):
    state = game.deal(seed)
    for _ in range(28):
        state.play(state.legal_moves()[0])
    view = state.view(state.player)
    view.sample(seed), view.sample_hands(2), view.marginals(), view.evaluate(2), view.tensor()
    state.playouts(8), cc.simulate(game, 8), state.history(), str(state), list(state.hand(0))
    cc.from_record(state.to_record()), pickle.loads(pickle.dumps(view))
    cc.bots.make("ismcts", seed, simulations=2)(view)
    batch = cc.Batch(game, 2, seed)
    batch.step(batch.legal().argmax(axis=1))
    for wrong in (
        lambda: state.play(-1),
        lambda: state.playouts(2, out=np.empty(3)),
        lambda: batch.step([0, 200]),
        lambda: cc.solve(state, max_nodes=5),
    ):
        try:
            wrong()
        except (ValueError, cc.SearchLimit):
            pass
growth(work, 4000)
"""

SEARCHES = """
def model(tensors, legal):
    return np.zeros(legal.shape, np.float32)

def fails(*_):
    raise KeyError

def work(game, seed):
    state = game.deal(seed)
    while len(state.history()) < 20 or len(state.legal_moves()) < 2 and not state.is_over:
        state.play(state.legal_moves()[0])
    if state.is_over:
        return
    view, policy = state.view(state.player), cc.Policy.default(game)
    weights = np.ones((game.players + 1, game.num_cards))
    view.sample(seed, weights=weights), view.sample_hands(2, weights=weights)
    view.marginals(weights=weights), view.evaluate(1, policy=policy, weights=weights)
    cc.search([view], model, 2, seed, lambda view: weights, policy=policy)
    cc.bots.make("pimc" if seed % 5 else "expert", seed, simulations=2)(view)
    worlds = cc.Batch.from_worlds(view, view.sample_hands(2, seed))
    worlds.logits(model), worlds.values(policy), worlds.log_likelihoods(policy), worlds.history()
    batch = cc.Batch(game, 1, seed, opponents=[None] + [policy] * (game.players - 1))
    batch.step(batch.choose(policy))
    for wrong in (
        lambda: cc.search([view], fails, 2),
        lambda: worlds.play_out(fails),
        lambda: view.infer(fails, 2),
        lambda: cc.bots.make("expert", simulations=2, beliefs=fails)(view),
        lambda: view.sample(weights=-weights),
    ):
        try:
            wrong()
        except (KeyError, ValueError):
            pass
growth(work, 1000)
"""

TRAINING = """
def work(game, seed):
    cc.train(games[3], deals=2, seed=seed)
growth(work, 60)
"""

BULK_RUNS = """
out = np.ones((4_000_000, 4), np.int16)
def peak():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))
for game in games[:3]:
    cc.simulate(game, 1000), game.deal(0).playouts(1000)
before = peak(), sys.getallocatedblocks()
for game in games[:3]:
    cc.simulate(game, len(out), out=out), game.deal(0).playouts(len(out), out=out)
print(peak() - before[0], sys.getallocatedblocks() - before[1])
"""


@pytest.mark.parametrize(
    "work",
    [A_MILLION_DEALS, EVERY_KIND_OF_CALL, SEARCHES, TRAINING, BULK_RUNS],
    ids=["deals", "calls", "searches", "training", "bulk"],
)
def test_memory_does_not_grow(work):
    resident_bytes, python_blocks = map(int, run_python(MEASURE + work).split())
    assert resident_bytes < 2**20
    assert python_blocks < 500
