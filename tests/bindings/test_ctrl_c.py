"""Ctrl-C in Python code that compiled code calls comes out as `KeyboardInterrupt`."""

import abc
import collections.abc
import numbers
import re
from collections import deque
from pathlib import Path

import pytest

import cardcore as cc

GAME = cc.Hearts()
SOURCES = Path(__file__).parents[2] / "src"


@pytest.mark.parametrize(
    "call",
    [
        lambda: GAME.deal(1, totals=deque([0] * 4)),
        lambda: cc.Batch(GAME, 1).step(deque([0])),
        lambda: cc.Batch.from_states(deque([GAME.deal(1)])),
        lambda: cc.Batch(GAME, 1, opponents=deque([None] * 4)),
        lambda: list(cc.dataset(deque([GAME.deal(1)]))),
    ],
)
def test_in_a_check_against_an_abstract_class(call, monkeypatch):
    def interrupted(cls, instance):
        monkeypatch.undo()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        monkeypatch.setattr(abc.ABCMeta, "__instancecheck__", interrupted)
        call()


def test_compiled_code_never_gives_isinstance_an_abstract_class():
    """Cython's `isinstance` ignores a failure, where `PyObject_IsInstance` raises it."""
    abstract = "|".join([*collections.abc.__all__, *numbers.__all__, "PathLike", r"Supports\w+"])
    check = re.compile(rf"isinstance\([^,]*, \(?[\w., |]*\b({abstract})\b")
    assert check.search("isinstance(totals, (str, bytes, Mapping, Set))")
    found = [
        (path.name, line.strip())
        for path in SOURCES.rglob("*.p[xy][dxi]*")
        for line in path.read_text("utf-8").splitlines()
        # NumPy's Generator is a plain class.
        if check.search(line) and "seed, Generator" not in line
    ]
    assert found == []
