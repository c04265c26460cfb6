"""Compiles extension modules with the clang in PyPI's ziglang, which can build for any platform.

setup.py uses it on Windows, whose usual compiler lacks gcc's extensions, and wherever the variable
CARDCORE_TARGET names a platform. `python src/toolchain.py FILE...` only checks that C compiles.
"""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

VERSION = "{}.{}".format(*sys.version_info)
THREADING = "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""
ABI = VERSION.replace(".", "") + THREADING
PYTHONS = Path(__file__).absolute().parents[1] / "build" / "pythons"


class Target(NamedTuple):
    """What each tool calls one platform."""

    zig: str
    conda: str
    wheel: str
    modules: str

    @property
    def suffix(self) -> str:
        """The end of a module's file name."""
        if self is WINDOWS:
            return f".cp{ABI}-{self.modules}.pyd"
        return f".cpython-{ABI}-{self.modules}.so"


TARGETS = {
    "linux-x86_64": Target(
        "x86_64-linux-gnu.2.17", "linux-64", "manylinux_2_17_x86_64", "x86_64-linux-gnu"
    ),
    "linux-aarch64": Target(
        "aarch64-linux-gnu.2.17", "linux-aarch64", "manylinux_2_17_aarch64", "aarch64-linux-gnu"
    ),
    "windows-x86_64": Target("x86_64-windows-gnu", "win-64", "win_amd64", "win_amd64"),
    "macos-x86_64": Target("x86_64-macos.11.0", "osx-64", "macosx_11_0_x86_64", "darwin"),
    "macos-arm64": Target("aarch64-macos.11.0", "osx-arm64", "macosx_11_0_arm64", "darwin"),
}
WINDOWS = TARGETS["windows-x86_64"]
ASKED = os.environ.get("CARDCORE_TARGET")
if ASKED and ASKED not in TARGETS:
    sys.exit(f"CARDCORE_TARGET is {ASKED!r}, but must be one of {', '.join(TARGETS)}")
# Such as win-amd64 or macosx-10.9-universal2. On a Mac it follows the variable ARCHFLAGS.
PLATFORM = sysconfig.get_platform()
if not ASKED and sys.platform == "win32" and PLATFORM != "win-amd64":
    sys.exit(f"cardcore does not support {PLATFORM}: on Windows it needs a Python for x86-64")
# None where setuptools and the system's own compiler do the work.
TARGET = TARGETS[ASKED] if ASKED else WINDOWS if sys.platform == "win32" else None
# python.org's Python for a Mac compiles each module for both x86-64 and ARM.
IS_UNIVERSAL = not TARGET and PLATFORM.endswith("universal2")
IS_X86 = TARGET.zig.startswith("x86_64") if TARGET else IS_UNIVERSAL or PLATFORM.endswith("x86_64")


def for_x86(flags: list[str]) -> list[str]:
    """Keep these flags from the ARM half of a universal build."""
    return [word for flag in flags for word in ("-Xarch_x86_64", flag)] if IS_UNIVERSAL else flags


@cache
def python_home() -> Path:
    """Where the headers are, for the running version. Another platform's are fetched once."""
    if not ASKED or TARGET is None:
        return Path(sys.base_prefix)
    if given := os.environ.get("CARDCORE_TARGET_PYTHON"):
        return Path(given)
    home = PYTHONS / f"{ASKED}-{ABI}"
    if not list(home.glob("conda-meta/python-3*.json")):
        if not shutil.which("micromamba"):
            sys.exit(f"install micromamba, or set CARDCORE_TARGET_PYTHON to a Python for {ASKED}")
        package = f"python={VERSION}=*_cp{ABI if sys.version_info >= (3, 13) else 'ython'}"
        where = ["--prefix", str(home), "--platform", TARGET.conda, "--channel", "conda-forge"]
        fetch = ["micromamba", "create", "--quiet", "--yes", "--no-deps", *where, package]
        subprocess.run(fetch, stdout=sys.stderr, check=True)
    return home


def compiler() -> list[str]:
    """The command that compiles C. The variable CC counts, except for another platform."""
    given = os.environ.get("CC")
    if TARGET is None:
        return shlex.split(given or sysconfig.get_config_var("CC"))
    if given and not ASKED:
        return [word.strip('"') for word in shlex.split(given, posix=False)]
    if find_spec("ziglang") is None:
        sys.exit("this build of cardcore needs the clang that `pip install ziglang` provides")
    return [sys.executable, "-m", "ziglang", "cc", "-target", TARGET.zig]


def check_compiler(command: list[str]) -> None:
    """Exit with the cause, and not with pages of errors, unless the compiler can build cardcore."""
    # clang refuses -E for several architectures at once.
    words = [word for before, word in pairwise(["", *command]) if "-arch" not in (before, word)]
    probe = [*words, "-dM", "-E", "-xc", "-"]
    try:
        done = subprocess.run(probe, input="", capture_output=True, text=True, errors="replace")
    except OSError as error:
        sys.exit(f"cardcore needs a C compiler, and {command[0]} cannot be run: {error.strerror}")
    advice = "unset CC to use ziglang's clang" if TARGET else "set CC to gcc or clang"
    if done.returncode:
        said = (done.stdout + done.stderr).strip()
        sys.exit(f"cardcore needs gcc or clang, and `{shlex.join(probe)}` failed:\n{said}")
    macros = done.stdout.split()
    if "__clang__" in macros:
        return
    if "__GNUC__" not in macros:
        sys.exit(f"{command[0]} cannot build cardcore, which needs gcc's extensions to C: {advice}")
    if "_WIN32" in macros:
        sys.exit(f"gcc cannot build cardcore for Windows, where it misaligns vectors: {advice}")


def python_flags() -> tuple[list[str], list[str]]:
    """The flags that compile a module for the target's Python, and those that link it."""
    home = python_home()
    if TARGET is WINDOWS:
        # Python's headers define these only for Microsoft's compiler, or not at all.
        macros = ["-DMS_WIN64=", *(["-DPy_GIL_DISABLED=1"] if THREADING else [])]
        return [f"-I{home / 'include'}", *macros], [str(home / "libs" / f"python{ABI}.lib")]
    include = home / "include" / f"python{VERSION}{THREADING}" if TARGET else None
    is_mac = TARGET.modules == "darwin" if TARGET else sys.platform == "darwin"
    return (
        [f"-I{include or sysconfig.get_path('include')}", "-fPIC"],
        ["-Wl,-undefined,dynamic_lookup"] if is_mac else [],
    )


def compile_c(source: Path, folder: str, own_flags: Iterable[str]) -> Path:
    """Return the object file. The variable CFLAGS has the last word."""
    flags = ["-DNDEBUG", "-fwrapv", *python_flags()[0], *own_flags]
    flags += shlex.split(os.environ.get("CFLAGS", ""))
    command = compiler()
    if "ziglang" in command:
        # Left to itself, zig turns -O3 into -O2, keeps frame pointers, and adds UBSan to -O0.
        command += ["-fomit-frame-pointer", "-fno-sanitize=undefined"]
        if levels := [flag for flag in flags if flag.startswith("-O")]:
            command += ["-Xclang", levels[-1]]
    compiled = Path(folder, source.name).with_suffix(".o")
    if subprocess.run([*command, *flags, "-c", source, "-o", compiled]).returncode:
        sys.exit(f"{source} did not compile")
    return compiled


def build_module(source: Path, module: Path, flags: Iterable[str]) -> None:
    """Compile and link one C file."""
    module.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=module.parent) as folder:
        # In one step, zig would compile its own libraries anew for each CPU path.
        compiled, temporary = compile_c(source, folder, flags), Path(folder, module.name)
        subprocess.run(
            [*compiler(), "-shared", "-O2", "-s", compiled, *python_flags()[1], "-o", temporary],
            check=True,
        )
        temporary.replace(module)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:]:
            compile_c(Path(name), scratch, [f"-I{Path(__file__).parent}", "-O0", "-g0", "-Werror"])
