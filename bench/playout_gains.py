"""Random playouts as a multiple of release 0.1's speed, in CPU time on one thread.

    python -m bench.playout_gains [WORK ...]

Each release runs in a process of its own, and they take turns. CARDCORE_CPU lowers the CPU path of
both. See first_release.py for where the release comes from.
"""

import hashlib
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import cardcore as cc

PAIRS = 21
POSITIONS = 8
HEARTS = cc.Hearts.preset("openspiel", passing=False)


def states_after(game: cc.Game, moves: int) -> list[cc.State]:
    rng = random.Random(0)
    states = [game.deal(seed) for seed in range(POSITIONS)]
    for state in states:
        for _ in range(moves):
            state.play(rng.choice(state.legal_moves()))
    return states


def playouts(game: cc.Game, n: int) -> list[Callable[[], object]]:
    return [partial(state.playouts, n, 1) for state in states_after(game, 0)]


def evaluate(game: cc.Game, n: int) -> list[Callable[[], object]]:
    views = [state.view(state.player or 0) for state in states_after(game, 24)]
    return [partial(view.evaluate, n, 1) for view in views]


WORK: dict[str, Callable[[], list[Callable[[], object]]]] = {
    "4a4-playouts": lambda: playouts(cc.FourAFour(), 1024),
    "4a4-simulate": lambda: [partial(cc.simulate, cc.FourAFour(), 8192, 1)],
    "4a4-evaluate": lambda: evaluate(cc.FourAFour(), 512),
    "hearts-playouts": lambda: playouts(HEARTS, 16_384),
    "hearts-simulate": lambda: [partial(cc.simulate, cc.Hearts(), 65_536, 1)],
    "hearts-evaluate": lambda: evaluate(HEARTS, 2048),
    "jinx-playouts": lambda: playouts(cc.JinxHearts(passing=False), 16_384),
    "quinto-playouts": lambda: playouts(cc.Quinto(), 16_384),
}


def serve() -> None:
    """For each name of work, answer with its seconds and a hash of its results."""
    for name in sys.stdin:
        seconds, digest = 0.0, hashlib.sha256()
        for call in WORK[name.strip()]():
            start = time.process_time()
            result = call()
            seconds += time.process_time() - start
            digest.update(repr(result).encode() if isinstance(result, dict) else result)  # type: ignore[arg-type]
        print(seconds, digest.hexdigest(), flush=True)


def start(**variables: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-P", __file__, "--serve"]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, env=os.environ | variables, stdin=pipe, stdout=pipe, text=True)


def ask(server: subprocess.Popen[str], name: str) -> tuple[float, str]:
    assert server.stdin is not None and server.stdout is not None
    print(name, file=server.stdin, flush=True)
    seconds, digest = server.stdout.readline().split()
    return float(seconds), digest


def main(names: list[str]) -> None:
    from bench.first_release import installed

    if unknown := set(names) - set(WORK):
        sys.exit(f"there is no work {unknown.pop()!r}: choose from {', '.join(WORK)}")
    print(f"{cc.cpu_path():18}median  quartiles    results")
    with start(PYTHONPATH=str(installed())) as release, start() as today:
        for name in names or WORK:
            pairs = [(ask(release, name), ask(today, name)) for _ in range(PAIRS)]
            low, median, high = statistics.quantiles(old[0] / new[0] for old, new in pairs)
            results = "the same" if all(old[1] == new[1] for old, new in pairs) else "differ"
            print(f"{name:18}{median:6.2f}{low:6.2f}{high:5.2f}    {results}")


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main(sys.argv[1:])
