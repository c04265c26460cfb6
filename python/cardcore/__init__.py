"""A fast, exact engine for Hearts, Jinx Hearts, Quinto and 4A4."""

import importlib
from typing import Any

from cardcore._bulk import simulate
from cardcore._cardset import CardSet
from cardcore._cpu import cpu_path
from cardcore._game import Game
from cardcore._games import FourAFour, Hearts, JinxHearts, Quinto, game
from cardcore._match import Match
from cardcore._state import State
from cardcore.errors import IllegalMove, NotationError, OptionError, RecordError, SearchLimit
from cardcore.phase import Phase

__version__ = "0.1.0"

__all__ = [
    "CardSet",
    "FourAFour",
    "Game",
    "Hearts",
    "IllegalMove",
    "JinxHearts",
    "Match",
    "NotationError",
    "OptionError",
    "Phase",
    "Quinto",
    "RecordError",
    "SearchLimit",
    "State",
    "cpu_path",
    "game",
    "simulate",
]

# Loaded on first use.
_MODULE_OF = {
    "Batch": "_batch",
    "Solution": "_solver",
    "View": "_view",
    "ArenaResult": "_arena",
    "PlayerError": "_arena",
    "arena": "_arena",
    "from_record": "_records",
    "get_include": "_include",
    "read_records": "_records",
    "solve": "_solver",
    "write_records": "_records",
}


def __getattr__(name: str) -> Any:
    if name == "bots":
        return importlib.import_module("cardcore.bots")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'cardcore' has no attribute {name!r}")
    return getattr(importlib.import_module(f"cardcore.{_MODULE_OF[name]}"), name)
