"""The names in pickles, which must outlive every move of the code.

A new pickle names each class and function as an attribute of `cardcore`: those in its `__all__`,
and those in HOMES. Pickles of releases 0.1 and 0.2 name private modules, which OLD_NAMES maps.
tests/project/test_stored.py checks both tables.
"""

import sys
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

PACKAGE = "cardcore"
_IMMUTABLE_TYPE = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE

# A key is for good. Its value says where the thing is today. The key of a compiled function must be
# its own name, which cannot be changed.
HOMES = {
    "card_set": "_bindings.cardset:card_set",
    "replayed": "_bindings.state:replayed",
    "restored": "_bindings.batch:restored",
    "view_of": "_bindings.view:view_of",
    "restore_bot": "bots._bot:restore_bot",
    "restore_bot_subclass": "bots._bot:restore_subclass",
    "restore_game": "_games.base:restore_game",
    "restore_game_subclass": "_games.base:restore_subclass",
    "restore_match": "_games.match:restore_match",
    "restore_policy": "_learning.policy:restore_policy",
    "restore_position": "_games.positions.storing:restore_position",
    "restore_result": "_arena.result:restore_result",
    "restore_spiel_game": "openspiel._game:restore_game",
    "restore_spiel_state": "openspiel._state:restore_state",
    "restore_view": "_games.view_input:restore_view",
    "from_model": "bots:from_model",
    "program": "bots:program",
    "Choice": "_review:Choice",
    "Cut": "_games.quinto:Cut",
    "Estimate": "bots._search:Estimate",
    "ExpertBot": "bots:ExpertBot",
    "HeuristicBot": "bots:HeuristicBot",
    "IsmctsBot": "bots:IsmctsBot",
    "ModelBot": "bots._model:ModelBot",
    "PimcBot": "bots:PimcBot",
    "PolicyBot": "bots:PolicyBot",
    "Program": "bots._program:Program",
    "RandomBot": "bots:RandomBot",
    "Tables": "gymnasium._tables:Tables",
}

# What each module held. "old=new" is for a name that differs from the one in new pickles.
OLD_NAMES = {
    "_arena": "ArenaResult arena duel",
    "_arena.result": "ArenaResult restore_result",
    "_arena.turns": "PlayerError",
    "_basics.include": "get_include",
    "_batch": "Batch restored",
    "_cardset": "CardSet card_set",
    "_contest": "PlayerError",
    "_cpu": "cpu_path",
    "_dataset": "dataset",
    "_from_view": "restore_view",
    "_game": "Game restore_game",
    "_games": "game",
    "_games.base": "Game restore_game restore_subclass=restore_game_subclass",
    "_games.four_a_four": "FourAFour",
    "_games.hearts": "Hearts",
    "_games.jinx": "JinxHearts",
    "_games.match": "Match restore_match",
    "_games.positions.storing": "restore_position",
    "_games.quinto": "Cut Quinto",
    "_games.view_input": "restore_view",
    "_gymnasium.tables": "Tables",
    "_learning.policy": "Policy restore_policy",
    "_learning.training": "train",
    "_match": "Match restore_match",
    "_model_search": "SearchResult search",
    "_openspiel.game": "restore_game=restore_spiel_game",
    "_openspiel.state": "restore_state=restore_spiel_state",
    "_records.reading": "read_records",
    "_records.record": "from_record",
    "_records.view_record": "view_from_record",
    "_records.writing": "write_records",
    "_review": "Choice review",
    "_solver": "Solution solve",
    "_state": "State replayed",
    "_view": "View view_of",
    "bots._bot": "restore_bot restore_subclass=restore_bot_subclass",
    "bots._expert": "ExpertBot",
    "bots._heuristic": "HeuristicBot",
    "bots._ismcts": "IsmctsBot",
    "bots._model": "ModelBot from_model",
    "bots._pimc": "PimcBot",
    "bots._policy": "PolicyBot",
    "bots._program": "Program program",
    "bots._random": "RandomBot",
    "bots._search": "Estimate",
    "cpython._playouts": "simulate",
}


def find(name: str) -> Any:
    """The package's `__getattr__`. An extra is imported only when a pickle asks for it."""
    if name not in HOMES:
        raise AttributeError(f"module {PACKAGE!r} has no attribute {name!r}")
    module, _, attribute = HOMES[name].partition(":")
    return getattr(import_module(f"{PACKAGE}.{module}"), attribute)


def give_stable_names(public: Iterable[str] = ()) -> None:
    """Apply both tables to all that is imported so far. An extra calls this again."""
    for name in public:
        _rename(getattr(sys.modules[PACKAGE], name), name)
    for name, home in HOMES.items():
        module, _, attribute = home.partition(":")
        _rename(getattr(sys.modules.get(f"{PACKAGE}.{module}"), attribute, None), name)
    for module in OLD_NAMES:
        if loaded := sys.modules.get(f"{PACKAGE}.{module}"):
            _MovedModules.exec_module(loaded)


def _rename(item: Any, name: str) -> None:
    # A compiled class is immutable. No pickle of an instance names it.
    if callable(item) and not (isinstance(item, type) and item.__flags__ & _IMMUTABLE_TYPE):
        item.__module__ = PACKAGE
        if item.__qualname__ != name:
            item.__qualname__ = name


def _find_old(module: str, name: str) -> Any:
    for entry in OLD_NAMES.get(module.removeprefix(f"{PACKAGE}."), "").split():
        old, _, new = entry.partition("=")
        if old == name:
            return getattr(sys.modules[PACKAGE], new or old)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _MovedModules:
    """The last resort of `import`: it stands in for an old module, or its folder, that is gone."""

    @classmethod
    def find_spec(cls, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.startswith(f"{PACKAGE}.") and any(
            f"{PACKAGE}.{old}.".startswith(f"{name}.") for old in OLD_NAMES
        ):
            return ModuleSpec(name, cls, is_package=True)  # type: ignore[arg-type]
        return None

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        vars(module).setdefault("__getattr__", partial(_find_old, module.__name__))


sys.meta_path.append(_MovedModules)
