"""A compiler that cannot build the engine is refused in one line, and so is such a platform."""

import runpy
import sys
import sysconfig

import pytest

from probing import require_compiler
from src import toolchain


def compiler_that_defines(*macros):
    return [sys.executable, "-ISc", f"print(*(f'#define {{name}} 1' for name in {macros!r}))"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (compiler_that_defines("_MSC_VER", "_WIN32"), "needs gcc's extensions"),
        (compiler_that_defines("__GNUC__", "_WIN32"), "misaligns vectors"),
        (["no such compiler"], "no such compiler cannot be run"),
    ],
    ids=["Microsoft's", "MinGW's gcc", "none"],
)
def test_a_compiler_that_cannot_work_gets_one_line(command, cause, capfd):
    with pytest.raises(SystemExit, match=cause) as caught:
        toolchain.check_compiler(command)
    assert "\n" not in caught.value.code and capfd.readouterr() == ("", "")


def test_gcc_clang_and_the_compiler_at_hand_are_accepted():
    require_compiler()
    for command in (
        compiler_that_defines("__GNUC__"),
        compiler_that_defines("__GNUC__", "__clang__", "_WIN32"),
        toolchain.compiler(),
    ):
        assert toolchain.check_compiler(command) is None


def test_a_probe_that_fails_shows_its_output():
    with pytest.raises(SystemExit, match=r"-dM -E -xc -` failed:\nNO SDK$"):
        toolchain.check_compiler([sys.executable, "-ISc", "raise SystemExit('no sdk'.upper())"])


def test_a_compiler_for_two_architectures_is_accepted():
    clang = "import sys; assert sys.argv[1:3] == ['-O2', '-dM']; print('#define __clang__ 1')"
    command = [sys.executable, "-ISc", clang, "-arch", "arm64", "-O2", "-arch", "x86_64"]
    assert toolchain.check_compiler(command) is None


@pytest.fixture
def toolchain_on(monkeypatch):
    def load(system, platform):
        with monkeypatch.context() as patch:
            patch.delenv("CARDCORE_TARGET", raising=False)
            patch.setattr(sys, "platform", system)
            patch.setattr(sysconfig, "get_platform", lambda: platform)
            return runpy.run_path(toolchain.__file__)

    return load


@pytest.mark.parametrize(
    ("system", "platform", "flags"),
    [
        ("darwin", "macosx-10.9-universal2", ["-Xarch_x86_64", "-mavx2", "-Xarch_x86_64", "-mbmi"]),
        ("darwin", "macosx-11.0-x86_64", ["-mavx2", "-mbmi"]),
        ("win32", "win-amd64", ["-mavx2", "-mbmi"]),
        ("darwin", "macosx-11.0-arm64", False),
        ("linux", "linux-aarch64", False),
    ],
)
def test_every_build_for_x86_gets_the_cpu_paths(toolchain_on, system, platform, flags):
    loaded = toolchain_on(system, platform)
    assert (loaded["IS_X86"] and loaded["for_x86"](["-mavx2", "-mbmi"])) == flags


@pytest.mark.parametrize("platform", ["win32", "win-arm64"])
def test_windows_on_another_cpu_gets_one_line(toolchain_on, platform):
    with pytest.raises(SystemExit, match=rf"^cardcore does not support {platform}: .*$"):
        toolchain_on("win32", platform)
