"""The command line: what it prints, and how it ends."""

import gzip
import json
import os
import signal
import subprocess
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pytest

import cardcore as cc
from cardcore._bindings.playouts import SCORE_VALUES, count_scores
from cardcore.cli import _scores, _simulate, main
from processes import IS_WINDOWS, windows_lacks
from record_samples import LINES, STATES, TEXT, changed, saved
from support import default_games, run_python

COMMAND = [sys.executable, "-m", "cardcore"]


@pytest.fixture
def call(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("COLUMNS", "80")

    def run(*args, status=0):
        assert main(list(map(str, args))) == status
        out, err = capsys.readouterr()
        assert (out + err).replace("\n", "").isprintable()
        return (json.loads(out) if "--json" in args else out), err

    return run


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(_scores, "_CHUNK_PER_THREAD", 1024)


def assert_sums_up(report, scores):
    assert report["deals"] == len(scores)
    for seat, column in zip(report["seats"], scores.T, strict=True):
        assert seat["histogram"] == Counter(map(str, column.tolist()))
        assert (seat["min"], seat["max"]) == (column.min(), column.max())
        assert seat["mean"] == pytest.approx(column.mean())
        assert seat["deviation"] == pytest.approx(column.std(ddof=1))
        assert seat["error"] == pytest.approx(column.std(ddof=1) / len(column) ** 0.5)


@default_games
@pytest.mark.parametrize("threads", [1, 3])
def test_simulate_in_chunks_equals_one_call(call, small_chunks, game, threads):
    report, err = call(
        "simulate", game.name, "-n", 7001, "--seed", 5, "--threads", threads, "--json"
    )
    assert_sums_up(report, cc.simulate(game, 7001, seed=5))
    assert report["cpu_path"] == cc.cpu_path() and err == ""


def test_a_fresh_seed_is_shown_and_repeats_the_run(call):
    first, second = (call("simulate", "jinx", "-n", 99, "--json")[0] for _ in range(2))
    assert first["seed"] != second["seed"]
    assert_sums_up(first, cc.simulate(cc.JinxHearts(), 99, first["seed"]))


def test_rules_change_a_preset(call):
    rules = ("--rule", "Passing=no", "--rule", "no-trick-bonus=-5", "--rule=moon=OFF")
    report, _ = call("simulate", "HEARTS", "--preset", "omnibus", *rules, "-n", 500, "--json")
    game = cc.Hearts(jack_of_diamonds=-10, passing=False, no_trick_bonus=-5, moon="off")
    assert report["rules"] == game.options
    assert_sums_up(report, cc.simulate(game, 500, report["seed"]))


@pytest.mark.parametrize("count", ["2000", "2e3", "2_000", "2,000"])
def test_a_count_is_read_as_people_type_it(call, count):
    assert call("simulate", "jinx", "--deals", count, "--json")[0]["deals"] == 2000


@default_games
@pytest.mark.parametrize("deals", [1, 3000])
def test_simulate_shows_means_a_histogram_and_the_rate(call, game, deals):
    out, _ = call("simulate", game.name, "-n", deals, "--seed", 1)
    scores = cc.simulate(game, deals, seed=1)
    assert all(f"{mean:.4f}" in out for mean in scores.mean(axis=0))
    assert "deals a second" in out and cc.cpu_path() in out
    rows = [line.partition("%")[0].split() for line in out.splitlines() if "%" in line]
    covered = 0
    for *label, share in rows:
        inside = (int(label[0]) <= scores) & (scores <= int(label[-1]))
        assert float(share.lstrip("<")) == pytest.approx(100 * inside.mean(), abs=0.011)
        covered += inside.sum()
    assert covered == scores.size and len(rows) <= 27


def test_simulate_holds_one_chunk_and_sums_up_the_whole_ones_on_ctrl_c(call, monkeypatch):
    def interrupted(game, first, *rest):
        if first:
            raise KeyboardInterrupt
        return simulate_from(game, first, *rest)

    simulate_from = _simulate.simulate_from
    monkeypatch.setattr(_simulate, "simulate_from", interrupted)
    tracemalloc.start()
    try:
        report, err = call("simulate", "hearts", "-n", "1e9", "--seed", 2, "--json", status=130)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()
    assert report["interrupted"] and f"interrupted after {report['deals']:,} of" in err
    assert_sums_up(report, cc.simulate(cc.Hearts(), report["deals"], seed=2))


def test_scores_are_counted_over_their_whole_range_and_arrays_are_checked():
    scores, counts = np.array([[-32768, 32767]], np.int16), np.zeros((2, SCORE_VALUES), np.int64)
    count_scores(scores, counts)
    assert np.flatnonzero(counts).tolist() == [0, counts.size - 1]
    for wrong in [
        (scores, counts[:1]),
        (scores[0], counts),
        (None, counts),
        (scores + 0.0, counts),
    ]:
        with pytest.raises((TypeError, ValueError)):
            count_scores(*wrong)


def test_replay_counts_each_files_deals(call, tmp_path):
    whole, empty = saved(tmp_path, TEXT), saved(tmp_path, "", "empty")
    name = "[bold]\x9b" if IS_WINDOWS else "[bold]:smile:\x1b"  # it forbids ":" and ESC
    begun = saved(tmp_path, json.dumps(changed(moves=[], scores=None)), name)
    out, err = call("replay", whole, empty, begun)
    assert f"{empty}: empty, with no deals to replay" in err and len(err.splitlines()) == 1
    assert out.splitlines() == [
        f"{whole}: 5 deals replayed",
        f"{empty}: 0 deals replayed",
        f"{tmp_path}{os.sep}{ascii(name)[1:-1]}: 1 deal replayed, 1 of them unfinished",
    ]


def test_replay_reports_every_wrong_deal_and_file_and_goes_on(call, tmp_path):
    wrong = json.dumps(changed(moves=["2C", "[/]\x1b[2J"]))
    path = saved(tmp_path, f"{wrong}\n{LINES[0]}{LINES[1][:50]}\n{LINES[2]}")
    files = (tmp_path / "none", tmp_path, path, saved(tmp_path, f"[{LINES[0]}", "cut"))
    out, err = call("replay", *files, status=1)
    assert out.splitlines() == [
        f"{path}: 2 deals replayed, 2 wrong",
        f"{files[3]}: 1 deal replayed, the rest not read",
    ]
    starts = [
        f"{files[0]}: No such",
        f"{tmp_path}: Is a",
        f"{path}, line 1: move 2 ('[/]\\x1b[2J')",
    ]
    starts += [f"{path}, line 3: the record is cut off", f"{files[3]}, line 1: the file is cut off"]
    for line, start in zip(err.splitlines(), starts, strict=True):
        assert line.startswith(f"cardcore: {start}")
    report, _ = call("replay", *files, "--json", status=1)
    assert (report["ok"], report["deals"], report["wrong"]) == (False, 3, 2)
    lines = [[error["line"] for error in file["errors"]] for file in report["files"]]
    assert lines == [[None], [None], [1, 3], [1]]


def test_any_number_of_wrong_deals_is_reported(call, tmp_path):
    path = saved(tmp_path, (json.dumps(changed(scores=[])) + "\n") * 1100 + TEXT)
    assert call("replay", path, status=1)[0] == f"{path}: 5 deals replayed, 1,100 wrong\n"


def test_playouts_start_from_the_deal_as_dealt(call, small_chunks, tmp_path):
    args = ("replay", saved(tmp_path, LINES[0] * 2), "--playouts", 10_000, "--seed", 1)
    playouts = call(*args, "--json")[0]["playouts"]
    assert (playouts["count"], playouts["cpu_path"]) == (20_000, cc.cpu_path())
    expected = STATES[0].game.from_hands(STATES[0].dealt_hands).playouts(20_000, 0).mean(axis=0)
    assert playouts["games"][0]["means"] == pytest.approx(expected, abs=0.4)
    assert call(*args, "--threads", 2, "--json")[0]["playouts"]["games"] == playouts["games"]
    out, _ = call(*args)
    assert "20,000 random playouts" in out and "playouts a second" in out and cc.cpu_path() in out


def test_info_lists_every_game_option_and_preset(call):
    (out, _), (report, _) = call("info"), call("info", "--json")
    assert (report["version"], report["cpu_path"]) == (cc.__version__, cc.cpu_path())
    assert list(report["games"]) == ["hearts", "jinx", "quinto", "4a4"]
    assert report["games"]["hearts"]["presets"]["omnibus"] == {"jack_of_diamonds": -10}
    for name, facts in report["games"].items():
        defaults = {option: about["default"] for option, about in facts["options"].items()}
        assert defaults == cc.game(name).options
        assert all(word in out for word in (name, *defaults, *facts["presets"], cc.cpu_path()))


def test_help_and_version(call):
    assert "simulate" in call("--help")[0] and "--playouts" in call("replay", "-h")[0]
    assert call("--version")[0] == f"cardcore {cc.__version__}\n"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("", "give a command"),
        ("shuffle", "invalid choice: 'shuffle'"),
        ("simulate", "required: GAME"),
        ("simulate bridge", "the games are hearts"),
        ("simulate jinx --preset x", "no preset 'x'"),
        ("simulate jinx --rule players", "NAME=VALUE"),
        ("simulate jinx --rule players=9", "from 2 to 6, not 9"),
        ("simulate jinx --rule speed=9", "its options are players"),
        ("simulate jinx --rule players=2 --rule PLAYERS=3", "given twice"),
        *(
            (f"simulate jinx -n={count}", "must be a whole number from 1")
            for count in (
                "0",
                "-1",
                "1.5",
                "1,5",
                "1.000",
                "x",
                "nan",
                "inf",
                "1e13",
                "1e999999999",
            )
        ),
        (f"simulate jinx --seed {2**64}", "--seed: must be"),
        ("simulate jinx --threads 1025", "from 1 to 1,024"),
        ("replay", "required: FILE"),
        ("replay - --playouts 0", "--playouts: must be"),
        ("info \x1b[2J\nx", r"unrecognized arguments: \x1b[2J\nx"),
    ],
    ids=ascii,
)
def test_a_wrong_call_gets_one_line_and_status_2(call, args, cause):
    out, err = call(*filter(None, args.split(" ")), status=2)
    assert out == "" and cause in err and err.count("\n") == 1


def test_only_the_command_line_imports_rich():
    code = "import sys, cardcore; cardcore.read_records; print('rich' in sys.modules)"
    assert run_python(code) == "False\n"


def test_a_terminal_without_utf_8_gets_ascii(tmp_path):
    def run(*args, **options):
        env = os.environ | {"PYTHONIOENCODING": "ascii"}
        return subprocess.run([*COMMAND, *args], env=env, capture_output=True, **options)

    done = run("simulate", "hearts", "-n", "99")
    assert done.returncode == 0 and b"####" in done.stdout and b"\\" not in done.stdout
    done = run("replay", "-", saved(tmp_path, TEXT, "♠"), input=gzip.compress(TEXT.encode()))
    assert done.returncode == 0 and done.stdout.startswith(b"standard input: 5 deals")
    assert done.stdout.endswith(f"\\u2660: 5 deals replayed{os.linesep}".encode())


@pytest.mark.parametrize("args", [["info"], ["info", "--json"]], ids=" ".join)
def test_a_closed_pipe_ends_it_quietly(args):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run([*COMMAND, *args], stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_gets_one_line():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, "info"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr.decode() == f"cardcore: No space left on device{os.linesep}"


@pytest.mark.parametrize("no_color", ["", "1"])
@windows_lacks("pseudo-terminals of POSIX")
def test_a_terminal_gets_a_bar_and_after_ctrl_c_the_summary(no_color):
    env = os.environ | {"TERM": "xterm", "NO_COLOR": no_color, "COLUMNS": "80"}
    screen, terminal = os.openpty()
    process = subprocess.Popen(
        [*COMMAND, "simulate", "hearts", "-n", "1e12"],
        stdout=terminal,
        stderr=terminal,
        env={name: value for name, value in env.items() if value},
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    try:
        while b"," not in shown:  # the bar counts a first chunk
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"deals a second" not in shown:
            shown += os.read(screen, 4096)
        assert process.wait() == 130
    finally:
        process.kill()
        os.close(screen)
    assert b"interrupted after" in shown and b"Traceback" not in shown
    assert (b"\x1b[36m" in shown) == (not no_color)
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"\x1b[?25l")  # the cursor is back


def test_options_may_stand_between_files(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a", "-b":
        cc.write_records(name, [cc.Hearts().deal(1)])
    for args in ["a", "--json", "a"], ["--json", "--", "a", "-b"]:
        assert main(["replay", *args]) == 0
        assert json.loads(capsys.readouterr().out)["deals"] == 2


def test_a_wrong_cpu_path_is_not_blamed_on_the_file():
    done = subprocess.run(
        [sys.executable, "-m", "cardcore", "replay", "-"],
        input=json.dumps(cc.Hearts().deal(1).to_record()),
        env=os.environ | {"CARDCORE_CPU": "sse9"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("cardcore: CARDCORE_CPU is 'sse9'")
