"""Compiles probes.pyx against the engine's own headers, once for each state of the source."""

import functools
import hashlib
import importlib.util
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROBES = ROOT / "tests" / "probes.pyx"
BUILD = f"""
import pathlib, runpy
from Cython.Build import cythonize
from setuptools import Extension, setup
source = {str(ROOT / "src")!r}
runpy.run_path(source + "/templates.py")["render_all"](pathlib.Path("rendered"))
module = Extension("probes", ["probes.pyx"], include_dirs=[source], extra_compile_args=["-O1"])
setup(ext_modules=cythonize([module], include_path=[source, "rendered"]))
"""


@functools.cache
def probes():
    headers = sorted(path for end in ("pxd", "in", "h") for path in ROOT.glob(f"src/**/*.{end}"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in [PROBES, *headers]))
    name = f"probes{sysconfig.get_config_var('EXT_SUFFIX')}"
    built = ROOT / "build" / "probes" / digest.hexdigest()[:16] / name
    if not built.exists():
        built.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=built.parent) as folder:
            Path(folder, PROBES.name).write_bytes(PROBES.read_bytes())
            command = [sys.executable, "-c", BUILD, "build_ext", "--inplace"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            os.replace(Path(folder, name), built)
    spec = importlib.util.spec_from_file_location("probes", built)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
