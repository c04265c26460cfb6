"""Keeps importable the modules that pickles of earlier releases name, and that have since moved."""

import importlib
import sys

MOVED = {
    "_batch": "_bindings.batch",
    "_cardset": "_bindings.cardset",
    "_state": "_bindings.state",
    "_view": "_bindings.view",
    "_contest": "_arena.turns",
    "_from_view": "_games.view_input",
    "_game": "_games.base",
    "_match": "_games.match",
}

for old, new in MOVED.items():
    sys.modules[f"cardcore.{old}"] = importlib.import_module(f"cardcore.{new}")
