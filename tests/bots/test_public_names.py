"""The flat search, reviews and hints reach the engine by public names alone."""

import ast
from pathlib import Path

import pytest

import cardcore as cc
from cardcore.bots._budget import Budget
from support import played_down_to

PACKAGE = Path(cc.__file__).parent
SEARCH = ["bots._flat_search", "bots._budget", "bots._match_odds", "bots._tally"]
MODULES = [*SEARCH, "bots._flat", "bots._expert", "_review.action_values"]


def source_of(module):
    return (PACKAGE / f"{module.replace('.', '/')}.py").read_text("utf-8")


@pytest.mark.parametrize("module", MODULES)
def test_no_private_name_of_the_engine_is_used(module):
    helpers = {f"cardcore.{name}" for name in [*MODULES, "bots._search"]}
    for node in ast.walk(ast.parse(source_of(module))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("cardcore"):
            assert node.module in helpers
        elif isinstance(node, ast.Import):
            assert not any(alias.name.startswith("cardcore.") for alias in node.names)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "cc":
            assert node.attr in cc.__all__
        elif isinstance(node, ast.Attribute) and node.attr[0] == "_" and node.attr[-1] != "_":
            assert ast.unparse(node.value).partition(".")[0] in ("self", "bot"), ast.unparse(node)
            assert not ast.unparse(node.value).startswith(("self.view", "self.policy"))


def test_a_copy_of_the_search_is_the_expert(tmp_path, monkeypatch):
    (tmp_path / "my_search.py").write_text(source_of("bots._flat_search"), "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    mine = __import__("my_search")
    state = played_down_to(cc.Hearts(), 1, 40)
    view, policy = state.view(state.player), cc.Policy.default("hearts")
    found = mine.FlatSearch(view, policy, Budget(300, None), 7, mine.Tunables()).run()
    assert found == cc.bots.make("expert", 7, simulations=300).analyse(view)
