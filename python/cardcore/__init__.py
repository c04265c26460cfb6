"""A fast, exact engine for Hearts, Jinx Hearts, Quinto and 4A4."""

from cardcore._basics import launch as _launch  # noqa: F401

# isort: split
import typing as _typing
from pathlib import Path as _Path

from cardcore import _pickles, bots
from cardcore._arena import ArenaResult, PlayerError, arena, duel
from cardcore._bindings.batch import Batch
from cardcore._bindings.cardset import CardSet
from cardcore._bindings.cpu import cpu_path
from cardcore._bindings.dataset import dataset
from cardcore._bindings.playouts import simulate
from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._games import FourAFour, Hearts, JinxHearts, Quinto, game
from cardcore._games.base import Game
from cardcore._games.match import Match
from cardcore._learning.policy import Policy
from cardcore._learning.training import train
from cardcore._model_search import SearchResult, search
from cardcore._records import from_record, read_records, view_from_record, write_records
from cardcore._review import review
from cardcore._solver import Solution, solve
from cardcore.errors import IllegalMove, NotationError, OptionError, RecordError, SearchLimit
from cardcore.phase import Phase

__version__ = "0.3.0"

__all__ = [
    "ArenaResult",
    "Batch",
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
    "PlayerError",
    "Policy",
    "Quinto",
    "RecordError",
    "SearchLimit",
    "SearchResult",
    "Solution",
    "State",
    "View",
    "arena",
    "bots",
    "cpu_path",
    "dataset",
    "duel",
    "from_record",
    "game",
    "get_include",
    "read_records",
    "review",
    "search",
    "simulate",
    "solve",
    "train",
    "view_from_record",
    "write_records",
]


def get_include() -> str:
    """Return the folder to put on the include paths of Cython and of the C compiler.

    It holds `cardcore/capi.pxd` and `cardcore/cardcore.h`.
    """
    header = _Path("cardcore", "cardcore.h")
    installed = _Path(__file__).resolve().parents[1]
    # A wheel has the headers beside the Python files. A checkout keeps them with the Cython source.
    for folder in (installed, installed.parent / "src"):
        if (folder / header).is_file():
            return str(folder)
    raise FileNotFoundError(f"this installation of cardcore lacks {installed / header}")


_pickles.give_stable_names(__all__)
# A type checker would take any name for one of the package's.
if not _typing.TYPE_CHECKING:
    __getattr__ = _pickles.find
