"""Compiled callers: the examples' rollout policy in Numba and in Cython, and caller.c."""

import ctypes
import functools
import importlib.util
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import cardcore as cc

EXAMPLES = Path(__file__).parents[1] / "examples"

MeanReturns = Callable[[cc.State | cc.View, int, int], list[float]]


def mean_returns_in(path: Path) -> MeanReturns:
    spec = importlib.util.spec_from_file_location(path.name.partition(".")[0], path)
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    mean_returns: MeanReturns = module.mean_returns
    return mean_returns


@functools.cache
def numba_rollouts() -> MeanReturns:
    return mean_returns_in(EXAMPLES / "rollout_numba.py")


@functools.cache
def cython_rollouts() -> MeanReturns:
    """Build it as a user would: outside the checkout, against the cardcore that is installed."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("rollout_cython.pyx", "build_rollout.py"):
            shutil.copy(EXAMPLES / name, folder)
        command = [sys.executable, "build_rollout.py", "build_ext", "--inplace"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"the Cython example does not build:\n{done.stdout}{done.stderr}")
        return mean_returns_in(next(Path(folder).glob("rollout_cython.*.so")))


@functools.cache
def c_caller() -> ctypes.CDLL:
    # Under an emulator, `cc` would compile for the host.
    compiler = shutil.which(f"{platform.machine()}-linux-gnu-gcc") or "cc"
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("caller.c"), f"{folder}/caller.so"
        flags = ["-O2", "-shared", "-fPIC", f"-I{cc.get_include()}"]
        subprocess.run([compiler, *flags, source, "-o", library], check=True)
        return ctypes.CDLL(library)


ROLLOUTS = {"Numba": numba_rollouts, "Cython": cython_rollouts}
