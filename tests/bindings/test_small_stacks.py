"""Long calls on a thread with little stack, and views that stay small."""

import pytest

from support import run_python

CALLS = """
import contextlib, threading
import cardcore as cc
from cardcore._games import GAMES

def everything(results):
    for game in (cls() for cls in GAMES.values()):
        state = game.deal(1)
        view = state.view(state.player)
        batch = cc.Batch(game, 70, seed=1, threads=2)
        results += [
            view.evaluate(300, seed=1),
            view.evaluate(600, seed=1, threads=2),
            view.marginals().tolist(),
            view.sample_hands(300, seed=1).tolist(),
            view.sample(1),
            state.playouts(300, seed=1).tolist(),
            state.playouts(300, seed=1, policy=cc.Policy.default(game)).tolist(),
            cc.simulate(game, 300, seed=1).tolist(),
            batch.step(batch.legal().argmax(axis=1))[0].tolist(),
            batch.observe().tolist(),
        ]
        for name in set(cc.bots.NAMES) - {"random", "heuristic", "policy"}:
            results.append(cc.bots.make(name, 1, simulations=60)(view))
        try:
            cc.solve(state, max_nodes=20_000)
        except cc.SearchLimit as error:
            results.append(str(error))
        while not state.is_over:
            state.play(state.legal_moves()[0])
        for _ in range(7):
            state.undo()
        results += [cc.solve(state), state.perft(9)]

everything(expected := [])
# Some Pythons and CPUs allow no stack so small.
for size in range(SIZE, 1 << 18, 4096):
    with contextlib.suppress(ValueError):
        threading.stack_size(size)
        break
thread = threading.Thread(target=everything, args=(found := [],))
thread.start()
thread.join()
assert found == expected
"""


@pytest.mark.measures_memory
@pytest.mark.parametrize("kib", [32, 64])
def test_every_long_call_gives_the_same_on_a_small_stack(kib):
    run_python(CALLS.replace("SIZE", str(kib << 10)))


@pytest.mark.measures_memory
def test_views_of_4a4_stay_small_once_they_have_been_searched():
    growth = run_python("""if True:
        import sys
        import cardcore as cc
        def peak():
            if sys.platform == "win32":
                import psutil
                return psutil.Process().memory_info().peak_wset
            import resource
            unit = 1 if sys.platform == "darwin" else 1024
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
        game, bot, kept = cc.FourAFour(), cc.bots.make("ismcts", 1, simulations=1), []
        for seed in range(1200):
            if seed == 200:
                before = peak()
            state = game.deal(seed)
            kept.append(view := state.view(state.player))
            bot(view), view.sample(1), view.count_worlds()
            kept.append(game.from_view(view.seat, view.dealt, leader=view.seat))
        print((peak() - before) // 2000)
    """)
    assert int(growth) < 4000
