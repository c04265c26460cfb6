"""A compiler that cannot build the engine is refused in one line."""

import sys

import pytest

from probing import require_compiler
from src import toolchain


def compiler_that_defines(*macros):
    return [sys.executable, "-ISc", f"print(*(f'#define {{name}} 1' for name in {macros!r}))"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (compiler_that_defines("_MSC_VER", "_WIN32"), "needs gcc's extensions"),
        ([sys.executable, "-ISc", "raise SystemExit('unknown option')"], "needs gcc's extensions"),
        (compiler_that_defines("__GNUC__", "_WIN32"), "misaligns vectors"),
        (["no such compiler"], "no such compiler cannot be run"),
    ],
    ids=["Microsoft's", "other flags", "MinGW's gcc", "none"],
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
