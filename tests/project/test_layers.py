"""The folders are layers: every import and cimport goes to its own layer or to an earlier one."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOPS = [ROOT / "src" / "cardcore", ROOT / "python" / "cardcore"]
LISTED = (TOPS[0] / "games" / "list.txt").read_text(encoding="utf-8").splitlines()
GAMES = [line for line in LISTED if line and not line.startswith("#")]


def bindings(names):
    return [f"_bindings.{name}" for name in names.split()]


# A module is in the layer with the longest name that is it, or a folder above it.
LAYERS = [
    ["_basics", "_pickles", "errors", "phase"],
    ["_notation", "capi.pxd"],
    ["base"],
    ["_bindings.cpu", "dealing", "parts"],
    [f"games.{game}" for game in GAMES],
    ["games"],
    ["belief", "playouts", "policies.priors", "search.values"],
    # 4A4's samplers serve the interface of belief/, whose kernel then names them.
    [f"games.four_a_four.{part}" for part in ("counting", "sampler", "weighted_sampler")],
    ["belief.kernel", "network", "solver"],
    ["policies"],
    ["inference"],
    ["batch", "c_api", "search"],
    ["_kernels"],
    bindings("arguments entropy exits sealed sharing slot threads"),
    [*bindings("cardset dealing engine"), "_notation.hands", "_notation.vocabulary"],
    [*bindings("network piles public_state"), "_notation.piles", "_notation.weights"],
    bindings("batch_input models weights"),
    bindings("playouts policies"),
    bindings("state view"),
    bindings("capi dataset inference players solver trainer view_input worlds"),
    bindings("batch"),
    ["_bindings"],
    ["_wording"],
    ["_pictures"],
    ["_games"],
    ["_records", "_solver"],
    ["_learning"],
    ["_model_search"],
    ["bots"],
    ["_arena", "_review"],
    ["capi", "gymnasium", "openspiel", "pettingzoo", "__init__"],
    ["cli"],
    ["__main__"],
]
DEPTHS = {name: depth for depth, names in enumerate(LAYERS) for name in names}
# Stubs are left out: they name the public classes that a compiled one is used with.
SOURCES = [
    (top, path)
    for top in TOPS
    for path in sorted(top.rglob("*"))
    if path.suffix in (".py", ".pyx", ".pxd", ".pxi", ".in")
]


def module_of(top, path):
    parts = [*path.relative_to(top).parts[:-1], path.name.partition(".")[0]]
    if path.name == "capi.pxd":
        return path.name
    return ".".join(parts[:-1] if parts[1:] and parts[-1] == "__init__" else parts)


MODULES = {module_of(top, path) for top, path in SOURCES}


def depth_of(module):
    names = [name for name in DEPTHS if f"{module}.".startswith(f"{name}.")]
    assert names, f"{module} is in no layer"
    return DEPTHS[max(names, key=len)]


def imports_of(path):
    """Wherever they stand: in functions, and for type checkers, too."""
    code = path.read_text(encoding="utf-8")
    # `import cardcore as cc` is not counted: the flat search uses the package as its users do.
    found = set(re.findall(r"^ *c?import cardcore\.([\w.]+)", code, re.MULTILINE))
    lines = r"^ *from cardcore\.?([\w.]*) (c?)import (\([^)]*\)|.*)"
    for package, is_cimport, names in re.findall(lines, code, re.MULTILINE):
        for name in re.findall(r"\w+", re.sub(r" as \w+|#.*", "", names)):
            member = f"{package}.{name}".lstrip(".")
            module = member if member in MODULES else package or "__init__"
            found.add("capi.pxd" if is_cimport and module == "capi" else module)
    return found


def test_nothing_uses_a_later_layer():
    upward = [
        (module_of(top, path), used)
        for top, path in SOURCES
        for used in imports_of(path)
        if depth_of(used) > depth_of(module_of(top, path))
    ]
    # A view's `infer` makes a batch, and imports its module only then.
    assert upward == [("_bindings.view", "_bindings.batch")]


def test_there_is_no_cycle():
    uses = {module: set() for module in MODULES}
    for top, path in SOURCES:
        uses[module_of(top, path)] |= imports_of(path) - {module_of(top, path)}
    # States make views and views make states. The first import waits until it is needed.
    uses["_bindings.state"].remove("_bindings.view")
    # So it is with views and batches.
    uses["_bindings.view"].remove("_bindings.batch")
    assert set(TopologicalSorter(uses).static_order()) == MODULES


@pytest.mark.parametrize("game", GAMES)
def test_few_compiled_files_outside_its_folder_name_a_game(game):
    struct = f"{game.title().replace('_', '')}Position"
    name = rf"(games|position)\.{game}\b|KIND_{game.upper()}|{struct}"
    naming = [
        path.name
        for top, path in SOURCES
        if top == TOPS[0] and path.parent.name != game
        if re.search(name, path.read_text(encoding="utf-8"))
    ]
    assert len(naming) <= 3, naming


def test_few_files_lie_loose():
    suffixes = (".py", ".pyi", ".pyx", ".pxd", ".h", ".typed")
    assert sum(path.suffix in suffixes for top in TOPS for path in top.iterdir()) <= 15
