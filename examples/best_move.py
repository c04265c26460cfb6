"""Compile best_move.c, and let it play seat 0 of each game against random players.

python examples/best_move.py
"""

import ctypes
import os
import random
import shlex
import subprocess
import tempfile
from pathlib import Path

import cardcore as cc
from cardcore import capi

DEALS = 20


def compile_library() -> ctypes.CDLL:
    compiler = [*shlex.split(os.environ.get("CC", "cc")), "-O2", "-shared", "-fPIC"]
    source = Path(__file__).with_suffix(".c")
    # Windows cannot delete a library that is in use.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        target = os.path.join(folder, "best_move.dll" if os.name == "nt" else "libbest_move.so")
        subprocess.run([*compiler, "-I", cc.get_include(), source, "-o", target], check=True)
        library = ctypes.CDLL(target)
    library.best_move.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_uint64]
    return library


def main() -> None:
    library = compile_library()
    rng = random.Random(0)
    for game in (cc.Hearts(), cc.JinxHearts(), cc.Quinto(), cc.FourAFour()):
        total = 0.0
        for number in range(DEALS):
            state = game.deal(seed=0, number=number)
            while not state.is_over:
                if state.player == 0:
                    # The name keeps the sampler alive while C has only its address.
                    sampler = capi.sampler(state.view(0))
                    move = library.best_move(capi.TABLE, sampler.ctypes, 200, rng.getrandbits(64))
                    if move < 0:
                        raise ValueError(f"best_move failed with code {move}")
                else:
                    move = rng.choice(state.legal_moves())
                state.play(move)
            total += state.returns()[0]
        print(f"{game.name}: mean return {total / DEALS:+.1f}")


if __name__ == "__main__":
    main()
