"""The instruction guard's verdicts, and how its budgets change."""

import json
import sys

import pytest

from bench.guard import __main__ as guard
from bench.guard.counting import is_named, total_in

BUDGETS = {"clone-hearts": 500.0, "key-hearts": 100.0, "key-4a4": 200.0}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command on given counts, and returns its status and the budgets that it leaves."""
    file = tmp_path / "budgets.json"
    stored = {
        "toolchain": guard.toolchain(),
        "instructions": {"baseline": BUDGETS, "avx2": BUDGETS},
    }
    file.write_text(json.dumps(stored))
    monkeypatch.setattr(guard, "BUDGETS", file)
    monkeypatch.setattr(guard, "COUNTED_PATHS", ["baseline"])
    monkeypatch.setattr(guard.shutil, "which", str)

    def run(counts, *arguments):
        def count(path, names):
            return {name: counts[name] for name in counts if is_named(name, names or ["*"])}

        monkeypatch.setattr(guard, "count_instructions", count)
        monkeypatch.setattr(sys, "argv", ["guard", *arguments])
        status = guard.main()
        left = json.loads(file.read_text())["instructions"]
        assert left["avx2"] == BUDGETS
        return status, left["baseline"]

    return run


def test_two_percent_over_is_the_limit(run, capsys):
    assert run(BUDGETS | {"clone-hearts": 509.0, "key-4a4": 1.0}) == (0, BUDGETS)
    assert run(BUDGETS | {"clone-hearts": 511.0}) == (1, BUDGETS)
    assert "takes 511.0 instructions, 2.2% over its budget of 500.0" in capsys.readouterr().out


def test_operations_and_budgets_must_match():
    assert guard.faults({"key-hearts": 1.0}, {"clone-hearts": 1.0}) == [
        "clone-hearts was not counted",
        "key-hearts has no budget",
    ]


def test_small_steps_do_not_add_up(run):
    assert run(BUDGETS | {"clone-hearts": 508.0}, "--renew") == (0, BUDGETS)
    assert run(BUDGETS | {"clone-hearts": 516.0}, "--renew") == (1, BUDGETS)


def test_renewing_lowers_adds_drops_and_prints_each(run, capsys):
    counts = {"clone-hearts": 400.0, "key-hearts": 100.0, "solve-jinx": 7.0}
    assert run(counts, "--renew") == (0, counts)
    assert [line.split() for line in capsys.readouterr().out.splitlines()[1:-1]] == [
        ["clone-hearts", "500.0", "400.0", "-20.00%"],
        ["key-4a4", "200.0", "none"],
        ["solve-jinx", "none", "7.0"],
    ]


def test_only_named_budgets_rise(run):
    doubled = {name: 2 * count for name, count in BUDGETS.items()}
    assert run(doubled, "--renew", "--raise", "key") == (1, doubled | {"clone-hearts": 500.0})


def test_counting_some_leaves_the_others_alone(run):
    halved = {name: count / 2 for name, count in BUDGETS.items()}
    assert run(halved, "*-4a4", "--renew") == (0, BUDGETS | {"key-4a4": 100.0})
    with pytest.raises(SystemExit, match="clon names none"):
        run(BUDGETS, "clon")


DUMP = """\
fl=kernel.c
fn=work
1 1000
cfn=calloc
calls=1 3
2 {calloc}
cfn=__memset_avx2_unaligned_erms
calls=1 7
3 200
cfn=_PyType_Lookup
calls=1 9
4 {lookup}

fl=./malloc/./malloc/malloc.c
fn=calloc
3 {allocating}
cfi=memset-vec-unaligned-erms.S
cfn=__memset_avx2_unaligned_erms
calls=1 7
4 {clearing}

fl=memset-vec-unaligned-erms.S
fn=__memset_avx2_unaligned_erms
7 {memset}

fl=typeobject.c
fn=_PyType_Lookup
9 {lookup}

totals: {total}
"""


@pytest.mark.parametrize(("allocating", "clearing", "lookup"), [(40, 0, 33), (90, 4096, 400)])
def test_the_state_of_the_heap_moves_no_count(tmp_path, allocating, clearing, lookup):
    costs = {"allocating": allocating, "clearing": clearing, "lookup": lookup}
    sums = {"calloc": allocating + clearing, "memset": 200 + clearing}
    dump = tmp_path / "count.2"
    dump.write_text(DUMP.format(**costs, **sums, total=1200 + sum(costs.values())))
    assert total_in(dump) == 1200
