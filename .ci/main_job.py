"""Plays all four games with an installed cardcore, and prints a digest of the seeded results.

The digest is the same for every way of installing, compiler, CPU path and platform.
"""

import hashlib
import sys

import numpy as np

import cardcore as cc

digest = hashlib.sha256()
for name in ("hearts", "jinx", "quinto", "4a4"):
    game = cc.game(name)
    state = game.deal(seed=1)
    digest.update(cc.simulate(game, 5000, seed=1, threads=2).tobytes())
    batch = cc.Batch(game, 8, seed=1)
    bot = cc.bots.make("expert", seed=4, simulations=20)
    while state.player is not None:
        view = state.view(state.player)
        digest.update(state.playouts(100, seed=2).tobytes())
        digest.update(view.sample_hands(10, seed=3).tobytes())
        digest.update(batch.observe().tobytes())
        batch.step(batch.legal().argmax(axis=1))
        state.play(bot(view))
    state.undo()
    digest.update(repr((state.key(), cc.solve(state).value)).encode())
    assert cc.from_record(state.to_record()) == state
versions = f"Python {sys.version.split()[0]}, NumPy {np.__version__}"
print(f"{versions}, {cc.cpu_path()}: {cc.__file__}", file=sys.stderr)
print(digest.hexdigest())
