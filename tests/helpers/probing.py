"""Compiles probes.pyx against the engine's own headers, once for each state of the source.

`python -m tests.helpers.probing` does so ahead of the tests, for the platform in CARDCORE_TARGET.
"""

import functools
import hashlib
import importlib.util
import runpy
import subprocess
import sys
import sysconfig
import tempfile
import unittest
from pathlib import Path

from src import toolchain

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src"
PROBES = Path(__file__).with_name("probes.pyx")
SUFFIX = toolchain.TARGET.suffix if toolchain.TARGET else sysconfig.get_config_var("EXT_SUFFIX")


def require_compiler():
    if toolchain.TARGET and not compiler_runs():
        raise unittest.SkipTest("ziglang does not run here, as under Wine")


@functools.cache
def compiler_runs():
    probe = [*toolchain.compiler(), "-E", "-xc", "-"]
    return subprocess.run(probe, input=b"", capture_output=True).returncode == 0


def compile_cython(source, module, *include_path):
    includes = [f"-I{folder}" for folder in include_path]
    with tempfile.TemporaryDirectory() as folder:
        translated = Path(folder, source.name).with_suffix(".c")
        command = [sys.executable, "-m", "cython", *includes, source, "-o", translated]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        toolchain.build_module(translated, module, ["-O1", "-g0", *includes])


def built_probes():
    headers = [path for end in ("pxd", "in", "h") for path in SOURCE.rglob(f"*.{end}")]
    # Paths sort in another order on Windows.
    digest = hashlib.sha256(b"".join(sorted(path.read_bytes() for path in [PROBES, *headers])))
    built = ROOT / "build" / "probes" / digest.hexdigest()[:16] / f"probes{SUFFIX}"
    if not built.exists():
        with tempfile.TemporaryDirectory() as rendered:
            runpy.run_path(str(SOURCE / "templates.py"))["render_all"](Path(rendered))
            compile_cython(PROBES, built, SOURCE, rendered)
    return built


@functools.cache
def probes():
    spec = importlib.util.spec_from_file_location("probes", built_probes())
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if __name__ == "__main__":
    print(built_probes())
