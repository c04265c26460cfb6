"""What earlier releases wrote opens whole, and goes on. No file in stored/ is ever rewritten.

Each pickle has a list of (object, facts), where the facts are plain data that the release which
wrote the file read from the object. helpers/storing.py wrote each folder release-X.
"""

import io
import json
import os
import pickle
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest

import cardcore as cc
import storing
from cardcore import _pickles
from cardcore.cli import main
from storing import facts_of
from support import run_python

STORED = Path(__file__).parents[1] / "stored"
RELEASES = sorted(folder for folder in STORED.glob("release-*") if folder.is_dir())
NOT_OF_THE_DEAL = {"format", "players", "places", "deal_id", "match_id"}
PICKLES = [*sorted(STORED.glob("*.pickle")), *(each / "core.pickle" for each in RELEASES)]
RECORDS = ["format-1.jsonl", "format-2.jsonl", "release-0.2.jsonl"]
RECORDS += [f"{each.name}/records.jsonl" for each in RELEASES]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def unpickled(path):
    if b"numpy._core" in (data := path.read_bytes()):
        pytest.importorskip(
            "numpy._core", reason="NumPy before 1.26.1 cannot open NumPy 2's arrays"
        )
    return pickle.loads(data)


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def holds(new, old):
    """Whether all that is in the old data is in the new, whose dicts may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def check_facts(stored, read):
    assert stored
    for item, facts in stored:
        now = read(item)
        for key, fact in facts.items():
            assert holds(now[key], fact), (item, key, now[key], fact)


@pytest.mark.parametrize("name", RECORDS)
def test_records(name):
    states = list(cc.read_records(STORED / name))
    assert {state.game.name for state in states} == {"hearts", "jinx", "quinto", "4a4"}
    for state, record in zip(states, lines_of(STORED / name), strict=True):
        of_deal = {key: value for key, value in record.items() if key not in NOT_OF_THE_DEAL}
        assert holds(state.to_record(), of_deal)


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz"])
def test_compressed_records(release, ending):
    states = list(cc.read_records(release / f"records.jsonl.{ending}"))
    assert states == storing.states() + storing.positions()


def test_view_records(release):
    records = lines_of(release / "views.jsonl")
    assert {record["format"] for record in records} == {1, 2}
    assert list(map(cc.view_from_record, records)) == storing.views()


def test_a_policy_file_is_the_policy_that_was_pickled(release):
    stored = unpickled(release / "core.pickle")
    [(pickled, facts)] = [pair for pair in stored if isinstance(pair[0], cc.Policy)]
    policy = cc.Policy.load(release / "policy.npz")
    assert policy == pickled and facts_of(policy) == facts
    assert len(cc.train(cc.FourAFour(), deals=8, seed=1, start=policy).training) == 2


@pytest.mark.parametrize("path", PICKLES, ids=lambda path: path.relative_to(STORED).as_posix())
def test_pickles(path):
    check_facts(unpickled(path), facts_of)


@pytest.mark.parametrize("folder", RELEASES[1:], ids=lambda folder: folder.name)
def test_other_seats_and_decks(folder):
    check_facts(unpickled(folder / "tables.pickle"), facts_of)
    deals = list(cc.read_records(folder / "tables.jsonl"))
    assert [deal.game.players for deal in deals] == [5, 3, 3]
    for index, deal in enumerate(deals):
        policy, state = cc.Policy.load(folder / f"table-{index}.npz"), deal.game.deal(3)
        while not state.is_over:
            state.play(policy(state.view(state.player)))
        assert state == deal


@pytest.mark.parametrize("extra", storing.EXTRAS)
def test_pickles_of_extras(release, extra):
    check_facts(unpickled(release / f"{extra}.pickle"), storing.EXTRAS[extra][1])


def test_a_pickled_program(release):
    with unpickled(release / "program.pickle") as program:
        assert repr(program) == f"program({['python3', '-c', storing.PROGRAM]}, timeout=60.0)"
        if not shutil.which("python3"):
            pytest.skip("it starts python3")
        view = storing.positions()[0].view(1)
        assert program(view) == storing.lowest(view)


@pytest.mark.parametrize("game", storing.GAMES, ids=lambda game: game.name)
def test_saved_matches_go_on(release, game, tmp_path, monkeypatch):
    path = Path(shutil.copy(release / f"match-{game.name}.jsonl", tmp_path))
    first, second = cc.read_records(path)
    assert first.is_over and second.history() and not second.is_over
    # An answer that is not legal is asked for again.
    every_move = "".join(f"{game.move_name(move)}\n" for move in range(game.num_moves))
    monkeypatch.setattr(sys, "stdin", io.StringIO(every_move * 50))
    assert main(["play", "--resume", str(path)]) == 0
    kept, finished = cc.read_records(path)
    assert kept == first and finished.is_over
    while len(finished.history()) > len(second.history()):
        finished.undo()
    assert finished == second
    setup = {"seat": 1, "seed": storing.MATCH_SEED, "deals": 2, "bot": "heuristic"}
    assert holds(lines_of(path)[-1]["sitting"], setup)


@pytest.mark.parametrize("name", storing.RUNS)
def test_saved_runs_go_on(release, name, tmp_path, monkeypatch):
    run, records = (
        Path(shutil.copy(release / f"{name}.{end}", tmp_path)) for end in ("json", "jsonl")
    )
    [old], old_records = lines_of(run), lines_of(records)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    assert main(storing.run_command(name, 3).split()) == 0
    new, new_records = json.loads(run.read_bytes()), lines_of(records)
    assert len(new["returns"]) == 3 and new["returns"][:2] == old.pop("returns")
    del old["run_format"]
    assert holds(new, old)
    assert new_records[: len(old_records)] == old_records
    assert len(list(cc.read_records(records))) == len(old_records) * 3 // 2


def modules_in(data):
    """The package's modules that a pickle names."""
    found = set()

    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            found.add(module)
            return super().find_class(module, name)

    Noting(io.BytesIO(data)).load()
    return {module for module in found if module.startswith("cardcore")}


def test_new_pickles_name_one_module(release):
    stored = unpickled(release / "core.pickle")
    *objects, public_names, _ = [item for item, _ in stored]
    compiled_classes = (cc.Batch, cc.CardSet, cc.State, cc.View)
    objects += [item for item in public_names if item not in compiled_classes]
    objects.append(cc.bots.program([sys.executable]))
    assert modules_in(pickle.dumps(objects)) == {"cardcore"}
    check_facts(pickle.loads(pickle.dumps(stored)), facts_of)


@pytest.mark.parametrize("extra", storing.EXTRAS)
def test_new_pickles_of_extras_name_public_modules_and_open_in_a_new_process(extra, tmp_path):
    data = pickle.dumps(storing.EXTRAS[extra][0]())
    assert modules_in(data) <= {"cardcore", f"cardcore.{extra}"}
    (tmp_path / "new").write_bytes(data)
    code = f"""
import pickle, sys
sys.path.append({os.path.dirname(storing.__file__)!r})
sys.stdout.write(pickle.dumps(pickle.load(open({str(tmp_path / "new")!r}, "rb"))).hex())
"""
    assert modules_in(bytes.fromhex(run_python(code))) <= {"cardcore", f"cardcore.{extra}"}


def test_every_old_name_leads_to_a_new_one_with_openspiel_and_gymnasium():
    import_module("cardcore.openspiel"), import_module("cardcore.gymnasium")
    for name in _pickles.HOMES:
        item = getattr(cc, name)
        assert (item.__module__, item.__qualname__) == ("cardcore", name)
    for module, entries in _pickles.OLD_NAMES.items():
        for old, _, new in (entry.partition("=") for entry in entries.split()):
            assert pickle.loads(f"ccardcore.{module}\n{old}\n.".encode()) is getattr(cc, new or old)


def test_an_old_name_is_found_after_it_has_left_a_module_that_stays(monkeypatch):
    monkeypatch.delitem(vars(import_module("cardcore._games.hearts")), "Hearts")
    assert pickle.loads(b"ccardcore._games.hearts\nHearts\n.") is cc.Hearts
    with pytest.raises(AttributeError, match="has no attribute 'Heart'"):
        cc.Heart  # noqa: B018
    with pytest.raises(ModuleNotFoundError):
        import_module("cardcore._stat")
