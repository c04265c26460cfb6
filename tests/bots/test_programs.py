"""Programs as players, the records of views that they read, and `cardcore serve`."""

import io
import json
import multiprocessing
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext

import pytest

import cardcore as cc
from arena_players import lowest
from cardcore.cli import main
from positions import position_of
from processes import COMMAND, HERE, PATIENCE, is_running, started, wait_until, windows_lacks
from support import default_games, endgame, every_game, every_position

HEARTS = cc.Hearts()
SEED = 987654321987
RIVAL = cc.bots.make("random", 1)
VIEW = HEARTS.deal(1).view(0)


@every_game
def test_a_record_gives_its_view_back(game):
    totals = [7] * game.players
    for index, state in enumerate(every_position(game.deal(5, 1, totals), 5)):
        for seat in range(game.players) if state.is_over else {state.player, index % game.players}:
            view = state.view(seat)
            record = json.loads(json.dumps(view.to_record()))
            assert record == view.to_record() and cc.view_from_record(record) == view
            assert record["legal"] == [game.move_name(move) for move in view.legal_moves()]


@default_games
def test_the_view_of_a_position_has_a_record_that_hides_the_other_hands(game):
    view = position_of(endgame(game, 4, 14)).view(1)
    assert cc.view_from_record(json.loads(json.dumps(view.to_record()))) == view
    assert view.sample(1).view(1).to_record() == view.to_record()


@default_games
def test_a_record_is_the_same_in_every_world(game):
    for state in every_position(game.deal(3), 3):
        if not state.is_over:
            view = state.view(state.player)
            assert view.sample(1).view(view.seat).to_record() == view.to_record()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "newer than this release"),
        ({"seat": None}, 'no "seat"'),
        ({"seat": 4}, "seat must be from 0 to 3"),
        ({"rules": []}, "rules must be"),
        ({"rules": {"speed": 1}}, "no option 'speed'"),
        ({"dealt": ["2C"]}, "13 cards, not 1"),
        ({"picks": 2}, "picks"),
        ({"moves": [[0, "2C"]]}, r"moves\[0\]"),
        ({"hand": ["2C"]}, '"hand": .* its other keys give'),
        ({"legal": []}, '"legal": .* its other keys give'),
        ({"legal": 3}, "must be a list"),
        ({"world": 3}, "must be an object"),
    ],
)
def test_a_wrong_record_names_its_fault(change, cause):
    with pytest.raises(cc.RecordError, match=cause):
        cc.view_from_record(VIEW.to_record() | change)


def wayward(way, folder):
    return [sys.executable, "-IS", str(HERE / "wayward_program.py"), way, str(folder)]


def lines_in(folder):
    return "".join(path.read_text() for path in folder.glob("*.lines"))


def assert_none_is_left(folder):
    pids = [path.stem for path in folder.glob("*.pid")]
    assert pids
    wait_until(lambda: not any(map(is_running, pids)))


EXECUTORS = {
    "none": nullcontext,
    "threads": lambda: ThreadPoolExecutor(2),
    "processes": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
}


@pytest.mark.parametrize("kind", EXECUTORS)
def test_a_program_plays_and_is_told_only_its_views(kind, tmp_path):
    folder = tmp_path / "$(echo a); 'b' & %OS%"  # a shell would mangle this
    folder.mkdir()
    views = []

    def twin(view):
        views.append(json.dumps(view.to_record()))
        return lowest(view)

    program = cc.bots.program(wayward("quotes", folder), timeout=PATIENCE)
    expected = cc.duel(HEARTS, twin, RIVAL, 6, SEED, names=[program.name, "random"])
    with EXECUTORS[kind]() as executor:
        assert cc.duel(HEARTS, program, RIVAL, 6, SEED, executor) == expected
        assert_none_is_left(folder)
    lines = lines_in(folder)
    assert sorted(lines.splitlines()) == sorted(views) and str(SEED) not in lines
    for path in folder.glob("*.lines"):
        assert len({json.loads(line)["seat"] for line in path.read_text().splitlines()}) == 1


@pytest.mark.parametrize(
    ("way", "cause"),
    [
        ("dies", "exited with status 7"),
        ("floods", "too long a line"),
        ("chatters", "more than it was asked for"),
        ("babbles", r"answered '\x1b[2J hello'"),
        ("cheats", "does not hold"),
    ],
)
def test_a_program_that_goes_wrong_stops_the_run(way, cause, tmp_path):
    program = cc.bots.program(wayward(way, tmp_path), timeout=PATIENCE)
    with pytest.raises(cc.PlayerError) as caught:
        cc.duel(HEARTS, RIVAL, program, 6, 1)
    error = caught.value
    assert cause in str(error) and (error.name, error.index) == (program.name, 1)
    last_lines = [path.read_text().splitlines()[-1] for path in tmp_path.glob("*.lines")]
    assert cc.from_record(error.record).view(error.seat).to_record() in map(json.loads, last_lines)
    assert error.result.deals == 2
    assert_none_is_left(tmp_path)


def test_a_program_that_hangs_runs_out_of_time(capsys):
    bot = f'program="{sys.executable}" -ISc "import time; time.sleep(600)"'
    assert main(["duel", "hearts", bot, "random", "--timeout", "0.2"]) == 1
    cause, record = capsys.readouterr().err.splitlines()
    assert "'program=" in cause and "no line in 0.2 s" in cause
    assert cc.from_record(json.loads(record)).number == 0


def python_program(code, timeout=PATIENCE):
    return cc.bots.program([sys.executable, "-ISc", code], timeout)


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_an_answer_may_be_json_with_escapes_or_follow_a_byte_order_mark(mark):
    name = HEARTS.move_name(move := lowest(VIEW)).translate(str.maketrans("CDHS", "♣♦♥♠"))
    for answer in json.dumps(name), json.dumps(name, ensure_ascii=False), name:
        line = mark + answer.encode() + b"\n"
        with python_program(f"import os; input(); os.write(1, {line!r})") as program:
            assert program(VIEW) == move


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a writer what is unread")
def test_a_slow_start_is_told_from_output_that_is_not_flushed():
    with pytest.raises(TimeoutError, match="starts slowly") as caught:
        python_program("import time; time.sleep(600)", 0.3)(VIEW)
    assert "flush" not in str(caught.value)
    with pytest.raises(TimeoutError, match="must flush"):
        python_program("import sys; input(); print('2C'); sys.stdin.read()", 2)(VIEW)


@windows_lacks("scripts that name their interpreter")
def test_the_program_that_was_found_is_the_one_that_starts(tmp_path, monkeypatch):
    for move in VIEW.legal_moves()[:2]:
        (script := tmp_path / str(move) / "bot").parent.mkdir()
        script.write_text(f"#!/bin/sh\nread line; echo {HEARTS.move_name(move)}")
        script.chmod(0o700)
        monkeypatch.setenv("PATH", str(script.parent))
        if move == lowest(VIEW):
            program = cc.bots.program(["bot"], PATIENCE)
    assert program(VIEW) == lowest(VIEW)


IN_A_TERMINAL = """
import fcntl, sys, termios, cardcore as cc
fcntl.ioctl(2, termios.TIOCSCTTY)
modes = termios.tcgetattr(2)
modes[3] |= termios.TOSTOP
termios.tcsetattr(2, termios.TCSANOW, modes)
for deed in "print('a log', file=sys.stderr)", "open('/dev/tty').read()":
    code = f"import json, sys; {deed}; print(json.loads(input())['legal'][0])"
    with cc.bots.program([sys.executable, "-ISc", code], 30) as program:
        try:
            print(program(cc.Hearts().deal(1).view(0)))
        except ChildProcessError as error:
            print(error)
"""


@pytest.mark.skipif(not hasattr(os, "waitid"), reason="needs job control, and os.waitid")
def test_a_program_may_log_under_tostop_but_not_read_the_terminal():
    screen, terminal = os.openpty()
    command = [sys.executable, "-c", IN_A_TERMINAL]
    out = subprocess.check_output(command, stderr=terminal, start_new_session=True, text=True)
    move, cause = out.splitlines()
    assert move == str(lowest(VIEW)) and "stopped for using the terminal" in cause
    assert b"a log" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_program_that_hangs_does_not_outlive_a_killed_run(jobs, tmp_path):
    bot = f"program={shlex.join(wayward('hangs', tmp_path))}"
    with started("duel", "hearts", bot, "random", "-j", jobs, "--timeout", 600) as process:
        wait_until((tmp_path / "hanging").exists)
        process.kill()
        process.communicate(timeout=PATIENCE)
    assert_none_is_left(tmp_path)


ENDS_AS_IT_STARTS = """
import os, pathlib, subprocess, sys, time, cardcore as cc
moment, folder, *argv = sys.argv[1:]
def end():
    while len(list(pathlib.Path(folder).glob("*.pid"))) < 2:
        time.sleep(0.01)
    os._exit(0)
class Popen(subprocess.Popen):
    def __init__(self, command, *args, **options):
        super().__init__(command, *args, **options)
        if moment == "at once" and folder in command:
            end()
subprocess.Popen = Popen
program = cc.bots.program(argv)
program(cc.Hearts().deal(1).view(0))
end()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to leave")
@pytest.mark.parametrize("moment", ["at once", "later"])
def test_a_program_is_watched_from_its_start_and_in_a_group_of_its_own(moment, tmp_path):
    leaves = "import os, sys; os.setpgid(0, 0); os.execv(sys.argv[1], sys.argv[1:])"
    argv = [sys.executable, "-ISc", leaves] * (moment == "later") + wayward("well", tmp_path)
    command = [sys.executable, "-c", ENDS_AS_IT_STARTS, moment, tmp_path, *argv]
    subprocess.run(command, check=True, timeout=PATIENCE)
    assert_none_is_left(tmp_path)


def test_a_program_ends_with_its_block_or_its_last_reference(tmp_path):
    with cc.bots.program(wayward("well", tmp_path), PATIENCE) as program:
        assert program(VIEW) == program(VIEW) == lowest(VIEW)
    assert len(list(tmp_path.glob("*.pid"))) == 2
    assert_none_is_left(tmp_path)
    assert program(VIEW) == lowest(VIEW)
    del program
    assert_none_is_left(tmp_path)


@pytest.mark.parametrize(
    ("argv", "timeout", "kind", "cause"),
    [
        ("cat -u", 1, TypeError, "must be a list"),
        ([], 1, ValueError, "empty"),
        (["cat", 3], 1, TypeError, "string or a path"),
        (["cat", "\0"], 1, ValueError, "null"),
        (["cat"], 0, ValueError, "timeout"),
        (["no such bot"], 1, FileNotFoundError, "no such bot"),
    ],
)
def test_a_wrong_command_is_refused_at_once(argv, timeout, kind, cause):
    with pytest.raises(kind, match=cause):
        cc.bots.program(argv, timeout=timeout)


@pytest.mark.skipif(not shutil.which("perl"), reason="needs Perl")
def test_the_perl_example_beats_random_play():
    example = HERE.parents[1] / "examples" / "duck.pl"
    program = cc.bots.program(["perl", example], PATIENCE)
    lead, error = cc.duel(HEARTS, program, RIVAL, 12, 1).margin(0, 1)
    assert lead > 2 * error


def test_a_served_bot_plays_as_it_does_here():
    bot = cc.bots.make("heuristic", 4)
    with cc.bots.program([*COMMAND, "serve", "heuristic:seed=4"], PATIENCE) as served:
        for game in HEARTS, cc.JinxHearts(players=3), cc.Quinto.preset("hoyle"), cc.FourAFour():
            for state in every_position(game.deal(2), 2):
                if not state.is_over:
                    assert served(state.view(state.player)) == bot(state.view(state.player))
            position = position_of(endgame(game, 4, 14))
            assert served(position.view(position.player)) == bot(position.view(position.player))


@pytest.mark.parametrize(
    ("bot", "line", "cause"),
    [
        ("arena_players:chatty", "{", "no JSON"),
        ("arena_players:chatty", "[]", "must be an object"),
        ("arena_players:chatty", json.dumps(HEARTS.deal(1).view(1).to_record()), "no move to make"),
        ("arena_players:fails_late", json.dumps(VIEW.to_record() | {"seat": 9}), "seat must be"),
    ],
    ids=range(4),
)
def test_serve_stops_at_a_wrong_line(bot, line, cause, capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{json.dumps(VIEW.to_record())}\n\n{line}\n"))
    assert main(["serve", bot]) == 1
    out, err = capsys.readouterr()
    assert out == f"{HEARTS.move_name(lowest(VIEW))}\n"
    assert "line 3: " in err and cause in err
