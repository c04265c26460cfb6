"""Compile src/cardcore into the package that python/cardcore defines."""

import ast
import gc
import multiprocessing
import os
import re
import runpy
import subprocess
import sys
import zlib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

sys.path.append("src")
import toolchain

SOURCE = Path("src")
C_HEADERS = sorted(SOURCE.rglob("*.h"))
PUBLIC_HEADERS = [SOURCE / "cardcore" / name for name in ("capi.pxd", "cardcore.h")]
RENDERED = Path("build", "rendered")
CHECKED = os.environ.get("CARDCORE_CHECKED") == "1"
# Cython's workers would run this file again wherever processes are not forked.
WORKERS = (os.cpu_count() or 1) if multiprocessing.get_start_method() == "fork" else 0

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "autotestdict": False,
    "binding": False,
    "boundscheck": CHECKED,
    "cdivision": True,
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "freethreading_compatible": True,
    "initializedcheck": CHECKED,
}
# The lanes lose a third of their speed at -O2, which is what many Pythons pass. Positions are
# read through a union of the games' structs, so the compiler may not assume strict aliasing.
FLAGS = ["-O3", "-g0"]
if CHECKED:
    # A sanitizer adds its checks to every inlined copy, so nothing is forced inline.
    FLAGS = ["-Og", "-g1", "-Dalways_inline=unused"]
FLAGS += ["-fno-strict-aliasing"]
# Seeded results are the same on every CPU only if no multiply and add are fused. Nothing reads
# errno or traps on floats, and loops over them vectorise only if the compiler knows that.
FLAGS += ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
# These only read arguments and set work up. -O1 compiles them in three fifths of the time.
GLUE = {"capi", "cpu", "exits", "network", "trainer", "view_input", "weights"}
GLUE_FLAGS = FLAGS if CHECKED else [*FLAGS, "-O1"]
# Without this, gcc copies and clears a state with `rep movs`, which is slow to start.
LIBRARY_COPIES = ["-mstringop-strategy=libcall"]
# With AVX-512, gcc copies a position 64 bytes at a time, which costs a search a fifth of its speed.
NARROW_COPIES = ["-mmove-max=256", "-mstore-max=256"]
# Features have many live values. gcc would vectorise loops over four seats, whose loads then wait
# for the last move's stores, and would put off work until its inputs have been spilled.
AS_WRITTEN = ["-fno-tree-vectorize", "-fno-tree-ter", "-fno-tree-reassoc"]
# gcc 12 would build each constant vector from a scalar register, in place of one memory operand,
# and would hoist more out of a loop of one or two rounds than it has registers for.
CONSTANTS_FROM_MEMORY = ["-mtune-ctrl=^inter_unit_moves_to_vec"]
NO_HOISTING = ["-fno-tree-loop-im", "-fno-move-loop-invariants", "-fno-tree-pre", "-fno-gcse"]
# The samplers recurse, so they cannot be forced inline, and gcc's own limit leaves the rules out.
MORE_INLINING = ["--param=inline-unit-growth=100"]
AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]
AVX512 = [*AVX2, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl"]
CPU_PATHS: dict[str, list[str]] = {"baseline": []}
if toolchain.IS_X86:
    CPU_PATHS |= {"avx2": toolchain.for_x86(AVX2), "avx512": toolchain.for_x86(AVX512)}
WANTED_PATHS = os.environ.get("CARDCORE_BUILD_PATHS", "").split() or list(CPU_PATHS)
CHOOSING = (SOURCE / "cardcore" / "_bindings" / "cpu.pyx").read_text("utf-8")
WIDE_KERNELS = ast.literal_eval(re.findall(r"WIDE_KERNELS = (.*)", CHOOSING)[0])

# Cython does not notice changed settings, so each set of them gets a folder of its own. All
# platforms share it.
ALL_FLAGS = (FLAGS, sorted(GLUE), GLUE_FLAGS, LIBRARY_COPIES, NARROW_COPIES, AS_WRITTEN, AVX512)
SETTINGS = repr((DIRECTIVES, ALL_FLAGS, version("Cython")))
GENERATED = Path(
    "build", "checked" if CHECKED else "cython", f"{zlib.crc32(SETTINGS.encode()):08x}"
)


def translated_modules() -> list[Extension]:
    """Turn each .pyx file into C, once."""
    runpy.run_path(str(SOURCE / "templates.py"))["render_all"](RENDERED)
    modules = [
        Extension(
            ".".join(source.relative_to(SOURCE).with_suffix("").parts),
            [source.as_posix()],
            include_dirs=[SOURCE.as_posix()],
            extra_compile_args=GLUE_FLAGS if source.stem in GLUE else FLAGS,
        )
        for source in sorted(SOURCE.rglob("*.pyx"))
    ]
    # Cython makes millions of objects that live to its end, and would scan them again and again.
    gc.set_threshold(1_000_000)
    translated: list[Extension] = cythonize(
        modules,
        include_path=[SOURCE.as_posix(), RENDERED.as_posix()],
        build_dir=GENERATED.as_posix(),
        compiler_directives=DIRECTIVES,
        nthreads=WORKERS,
    )
    for module in translated:
        module.depends = [header.as_posix() for header in C_HEADERS]
    return translated


def is_kernel(module: Extension) -> bool:
    return module.name.startswith("cardcore._kernels.")


def builds_of_kernel(kernel: Extension) -> Iterator[Extension]:
    """Compile one kernel's C for each CPU path, as cardcore._kernels.<path>.<kernel>."""
    package, _, name = kernel.name.rpartition(".")
    c_source = Path(*kernel.sources)
    paths = set(WANTED_PATHS)
    if name not in WIDE_KERNELS:
        paths = {path.replace("avx512", "avx2") for path in paths}
    for path in sorted(paths):
        # Object files are named after their source, so each build needs a source of its own.
        wrapper = c_source.with_name(f"{name}_{path}.c")
        if not wrapper.exists():
            wrapper.write_text(f'#include "{c_source.name}"\n')
        yield Extension(
            f"{package}.{path}.{name}",
            [wrapper.as_posix()],
            depends=[c_source.as_posix(), *kernel.depends],
            include_dirs=kernel.include_dirs,
            extra_compile_args=FLAGS + CPU_PATHS[path],
        )


def extensions() -> Iterator[Extension]:
    """The kernels come first, so that no core is left alone with a long job at the end."""
    modules = translated_modules()
    for kernel in filter(is_kernel, modules):
        yield from builds_of_kernel(kernel)
    yield from (module for module in modules if not is_kernel(module))


class BuildExt(build_ext):
    """Compile in parallel, and make the kernels' folders for a build in place."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()

    def get_ext_filename(self, fullname: str) -> str:
        if toolchain.TARGET:
            return os.path.join(*fullname.split(".")) + toolchain.TARGET.suffix
        return str(super().get_ext_filename(fullname))  # type: ignore[no-untyped-call]

    def build_extensions(self) -> None:
        if toolchain.TARGET:
            toolchain.python_home()
            toolchain.check_compiler(toolchain.compiler())
        else:
            toolchain.check_compiler(self.compiler.compiler_so)
            self.tune_for_gcc()
        super().build_extensions()

    def build_extension(self, ext: Extension) -> None:
        if not toolchain.TARGET:
            return super().build_extension(ext)
        # zig keeps a cache, and compiles only what has changed.
        flags = [*(f"-I{folder}" for folder in ext.include_dirs), *ext.extra_compile_args]
        toolchain.build_module(Path(*ext.sources), Path(self.get_ext_fullpath(ext.name)), flags)

    def tune_for_gcc(self) -> None:
        classes = [module for module in self.extensions if not is_kernel(module)]
        widest_kernels = [module for module in self.extensions if ".avx512." in module.name]
        features = [module for module in self.extensions if module.name.endswith(".features")]
        samplers = [module for module in self.extensions if module.name.endswith(".worlds")]
        learning = [module for module in self.extensions if module.name.endswith(".learning")]
        self.add_if_accepted(LIBRARY_COPIES, classes)
        self.add_if_accepted(AS_WRITTEN, features)
        self.add_if_accepted(["-fno-tree-vectorize"], learning)
        self.add_if_accepted(NO_HOISTING, features)
        self.add_if_accepted(CONSTANTS_FROM_MEMORY, features)
        self.add_if_accepted(MORE_INLINING, samplers)
        self.add_if_accepted(NARROW_COPIES, widest_kernels)

    def add_if_accepted(self, flags: list[str], modules: list[Extension]) -> None:
        probe = [*self.compiler.compiler_so, *flags, "-Werror", "-fsyntax-only", "-xc", os.devnull]
        if subprocess.run(probe, capture_output=True).returncode == 0:
            for module in modules:
                module.extra_compile_args = [*module.extra_compile_args, *flags]

    def copy_extensions_to_source(self) -> None:
        # No __init__.py goes there: a tool that walks packages would import a kernel that the
        # CPU lacks, and die of an illegal instruction.
        for path in CPU_PATHS:
            self.mkpath(f"python/cardcore/_kernels/{path}")
        super().copy_extensions_to_source()


class BuildPy(build_py):
    """Ship the headers beside the Python files, for compiled callers."""

    def run(self) -> None:
        super().run()
        for header in PUBLIC_HEADERS:
            target = Path(self.build_lib, header.relative_to(SOURCE))
            self.mkpath(str(target.parent))
            self.copy_file(str(header), str(target))


OPTIONS = {}
if toolchain.TARGET:
    OPTIONS["build"] = {"build_lib": f"build/lib.{toolchain.TARGET.wheel}-{toolchain.ABI}"}
    OPTIONS["bdist_wheel"] = {"plat_name": toolchain.TARGET.wheel}

setup(
    ext_modules=list(extensions()),
    cmdclass={"build_ext": BuildExt, "build_py": BuildPy},
    options=OPTIONS,
)
