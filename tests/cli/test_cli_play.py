"""`cardcore play`, with piped input and at a terminal."""

import io
import itertools
import json
import os
import re
import sys
import time
from itertools import count
from unittest.mock import Mock

import pytest

import cardcore as cc
from cardcore.cli import main
from cardcore.cli._card_rendering import CardRenderer
from cardcore.cli._play import session
from cardcore.cli._play.keyboard import PipedInput
from cardcore.cli._play.score_breakdown import finished_trick, score_breakdown
from cardcore.cli._play.screen import Screen
from processes import IS_WINDOWS, SENT_SIGNALS, send_signal, windows_lacks
from support import default_games, every_game, every_position, lopsided_deal, play_randomly
from terminals import Terminal

BOT = "heuristic:seed=0"
HEURISTIC = cc.bots.make("heuristic", 0)


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "match.jsonl"


@pytest.fixture
def play(capsys, monkeypatch, saved):
    """Returns what was shown, and the deals that were saved."""
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("COLUMNS", "200")

    def run(game, lines, *args, seed=3, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        rules = [f"--rule={name}={value}" for name, value in game.options.items()]
        call = ["play", game.name, *rules, "--bot", BOT, "--seed", seed, "--save", saved, *args]
        assert main([*map(str, call), "--overwrite"]) == status
        out, err = capsys.readouterr()
        assert (out + err).replace("\n", "").isprintable()
        return out + err, list(cc.read_records(saved)) if saved.exists() else None

    return run


def whole_match(game, seed, seat, deals=None):
    """Returns a match between heuristics, its deals, and what one seat would type."""
    match, states, lines = cc.Match(game, seed, deals), [], []
    while True:
        state = match.state
        while not state.is_over:
            move = HEURISTIC(state.view(state.player))
            if state.player == seat:
                lines.append(CardRenderer(game, False).move(move).plain)
            state.play(move)
        states.append(state)
        if match.is_over:
            return match, states, lines
        match.next_deal()


@every_game
def test_a_match_is_played_to_its_end(play, game):
    match, states, lines = whole_match(game, 3, seat=1, deals=2)
    out, deals = play(game, lines, "--seat", 1, "-n", 2)
    assert deals == states
    totals = (match.totals * 2)[1:][: 2 if game.name == "quinto" else game.players]
    assert ["Total", *map(str, totals)] in [line.split() for line in out.splitlines()]
    assert out.splitlines()[-5].startswith("You") == (1 in match.winners)


def test_quinto_is_cut_for_and_runs_to_its_target(play):
    seed = next(seed for seed in count() if cc.Quinto.cut(seed)[0].seat == 3)
    _, states, lines = whole_match(cc.Quinto(), seed, seat=3)
    out, deals = play(cc.Quinto(), lines, seed=seed)
    assert deals == states and len(deals) > 1
    assert f"You {CardRenderer(cc.Quinto(), False).card(cc.Quinto.cut(seed)[0].card)}" in out


def test_typos_ask_again_and_change_nothing(play):
    mistakes = {
        "hnit": "Did you mean hint?",
        "": "Name 3 cards to pass, not 0",
        "3c 4c 5c 7c": "Name 3 cards to pass, not 4",
        "3c 3c 4c": "3C is repeated",
        "3c 4c as": "You do not hold AS",
        "[red]\x1b[2J": "Cannot read",
        "undo": "no move in this deal",
        "HELP": "take back",
        "rules": "shoot the moon",
    }
    out, deals = play(cc.Hearts(), [*mistakes, "k♦, 10H td", "2s", "", "quit", "9c"])
    answers = out.split("        > ")[1:]
    for answer, cause in zip(answers, mistakes.values(), strict=False):
        assert cause in answer
    assert "Must follow clubs" in answers[-3] and "one of the moves" in answers[-2]
    mine = [deals[0].game.move_name(move) for seat, move in deals[0].history() if seat == 0]
    assert mine == ["KD", "TH", "TD"]


def test_undo_takes_back_one_answer(play):
    game, passing = cc.Hearts(), "kd th td"
    assert play(game, [passing, "9c", "undo"])[1] == play(game, [passing])[1]
    assert play(game, [passing, "9c", "undo", "undo"])[1] == [game.deal(3)]


def test_a_hint_can_be_typed_back_and_makes_no_move(play):
    out, deals = play(cc.Hearts(), ["hint"])
    assert deals == [cc.Hearts().deal(3)]
    hint = next(line for line in out.splitlines() if line.startswith("Hint"))[4:]
    assert play(cc.Hearts(), [hint])[1][0].phase == "play"
    rows = re.findall(r"^.{10}(\S+ \S+ \S+) +([-+][\d.]+)   ", out, re.MULTILINE)
    values = [float(value) for _, value in rows]
    assert rows[0][0] == hint.strip() and values[1:] == sorted(values[1:], reverse=True)
    assert len(dict(rows)) == 5 and out.count(" ± ") == 4


@pytest.mark.parametrize("answer", ["y", "n", ""])
def test_a_match_ends_with_an_offer_to_review_it(play, answer):
    game = cc.JinxHearts(players=6)
    _, [state], lines = whole_match(game, 3, seat=2)
    out, _ = play(game, [*lines, answer], "--seat", 2)
    assert out.index("Saved") < out.index("Review")
    choices = len(cc.review(state, 2, cc.bots.make("pimc", simulations=1)))
    assert bool(re.search(rf"\n +You +{choices} +[\d.]+ ± ", out)) == (answer == "y")


@pytest.fixture
def resume(capsys, monkeypatch, saved):
    def run(lines, *args, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        assert main(["play", "--resume", *map(str, [saved, *args])]) == status
        return "".join(capsys.readouterr())

    return run


@default_games
def test_a_resumed_match_goes_on_as_if_it_had_never_stopped(play, resume, saved, game):
    _, states, lines = whole_match(game, 3, seat=1, deals=2)
    play(game, lines[:1], "--seat", 1, "-n", 2)
    resume(lines[1:-3])
    assert "Total" in resume(lines[-3:]).split("Deal 2")[0]
    assert list(cc.read_records(saved)) == states
    assert "is over" in resume([], status=2)


@pytest.mark.parametrize("game", [cc.JinxHearts(), cc.Quinto(target=10_000)], ids=repr)
def test_a_finished_match_can_be_made_longer(play, resume, saved, game):
    _, states, lines = whole_match(game, 3, seat=1, deals=2)
    first = len(whole_match(game, 3, seat=1, deals=1)[2])
    assert play(game, lines[:first], "--seat", 1, "-n", 1)[1] == states[:1]
    resume(lines[first:], "--deals", 2)
    assert list(cc.read_records(saved)) == states


def test_a_match_that_reached_its_target_cannot_be_made_longer(play, resume):
    _, states, lines = whole_match(cc.Quinto(), 3, seat=1)
    play(cc.Quinto(), lines, "--seat", 1)
    assert "is over" in resume([], "--deals", len(states) + 1, status=2)


def as_pandas_writes(records, orient):
    keys = list(dict.fromkeys(key for record in records for key in record))
    rows = [{key: record.get(key) for key in keys} for record in records]
    return {
        "records": rows,
        "index": dict(enumerate(rows)),
        "columns": {key: dict(enumerate(row[key] for row in rows)) for key in keys},
        "split": {"columns": keys, "data": [list(row.values()) for row in rows]},
        "table": {"schema": {}, "data": rows},
    }[orient]


@pytest.mark.parametrize("orient", ["records", "index", "columns", "split", "table"])
@pytest.mark.parametrize("key", ["sitting", " Sitting"])
def test_an_edited_match_keeps_its_settings_and_its_notes(play, resume, saved, orient, key):
    game = cc.JinxHearts()
    _, states, lines = whole_match(game, 3, seat=1, deals=3)
    played = len(whole_match(game, 3, seat=1, deals=1)[2]) + 1
    play(game, lines[:played], "--seat", 1, "-n", 3)
    first, last = map(json.loads, saved.read_text().splitlines())
    del last["sitting"]
    last[key] = {"Seat": 1.0, "seed": "3", "DEALS": "3.0", "bot": BOT, "Mood": "calm"}
    saved.write_text(json.dumps(as_pandas_writes([first | {"Place": "Leeds"}, last], orient)))
    resume(lines[played:])
    assert list(cc.read_records(saved)) == states
    first, second, third = map(json.loads, saved.read_text().splitlines())
    assert first["Place"] == "Leeds" and key not in second
    assert third["sitting"] == {"seat": 1, "seed": 3, "deals": 3, "bot": BOT, "Mood": "calm"}


def test_a_resumed_deal_is_retold_and_can_be_undone(play, resume, saved):
    first, _ = play(cc.Hearts(), ["kd th td", "9c"])
    tricks = re.findall(r"^Trick 2.*", first, re.MULTILINE)
    assert tricks and tricks[0] in resume(["undo", "undo"])
    assert list(cc.read_records(saved)) == [cc.Hearts().deal(3)]


def test_a_match_without_its_setup_is_resumed_and_keeps_its_notes(resume, saved, tmp_path):
    state = play_randomly(cc.JinxHearts().deal(1), 1, moves=10)
    saved.write_text(before := json.dumps(state.to_record() | {"place": "Leeds"}))
    assert "against expert" in resume([], "jinx", "--save", tmp_path / "copy")
    record = json.loads((tmp_path / "copy").read_text())
    assert (record["place"], record["sitting"]["seat"]) == ("Leeds", state.player)
    assert cc.from_record(record) == state and saved.read_text() == before


@pytest.mark.parametrize(
    ("changes", "args", "status", "cause"),
    [
        ([], [], 1, "no deals"),
        ([{}, {"number": 1}], [], 1, "record 1 is unfinished"),
        ([{"number": 2}], [], 1, "number or totals"),
        ([{"sitting": {"seat": 4}}], [], 1, "4 cannot be the seat"),
        ([{"sitting": {"seed": 2.0**60}}], [], 1, "cannot be the seed"),
        ([{"sitting": {"deals": 1.5}}], [], 1, "1.5 cannot be the deals"),
        ([{"sitting": {"seat": True}}], [], 1, "cannot be the seat"),
        ([{"sitting": {"seat": 1}, "Sitting": {"seat": 2}}], [], 1, "given twice"),
        ([{"sitting.seed": 3}], [], 1, "flattened"),
        ([{"sitting": []}], [], 1, "must be an object"),
        ([{"sitting": {"bot": "random:random"}}], [], 2, "name the rival with --bot"),
        ([{"sitting": {"bot": "program=true"}}], [], 2, "name the rival with --bot"),
        *(
            ([{"sitting": {"bot": f"ismcts:{option}=os:abort"}}], [], 2, "name the rival with")
            for option in ("policy", "beliefs", "seed=1, sampler ")
        ),
        ([{}], ["quinto"], 2, "a match of Hearts"),
        ([{}], ["--rule", "moon=off"], 2, "a match of Hearts"),
    ],
)
def test_what_cannot_be_resumed_is_left_as_it_is(resume, saved, changes, args, status, cause):
    record = cc.Hearts().deal(0).to_record()
    saved.write_text(before := "\n".join(json.dumps(record | change) for change in changes))
    assert cause in resume([], *args, status=status)
    assert saved.read_text() == before


def test_the_unfinished_deal_is_saved_with_the_finished(play):
    _, states, lines = whole_match(cc.Hearts(), 3, seat=0, deals=2)
    _, (first, second) = play(cc.Hearts(), lines[:22])
    assert first == states[0] and not second.is_over
    assert second.history() == states[1].history()[: len(second.history())] != []


def test_closed_input_ends_a_match_against_the_default_bot(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert main(["play", "jinx", "--seat", "3"]) == 0
    assert "You left the match in deal 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("game", "args", "said", "unsaid"),
    [
        (cc.Hearts(), [], "reaches 100", "After"),
        (cc.Hearts(), ["--deals", 9], "After 9 deals the lowest", "reaches 100"),
        (cc.JinxHearts(), [], "After 1 deal the lowest", "h or s"),
        (cc.Quinto(), ["--deals", 2], "After 2 deals the highest", "cards to pass"),
    ],
)
def test_the_rules_and_the_help_fit_the_match(play, game, args, said, unsaid):
    out, _ = play(game, ["help"], *args)
    assert said in out and unsaid not in out


def test_a_failing_bot_loses_no_deal(play):
    out, deals = play(cc.Hearts(), ["kd th td"], "--bot", "arena_players:cheats", status=1)
    assert "'arena_players:cheats'" in out and len(deals[0].history()) == 3


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["--save", "no/such/folder"], 1, "No such file"),
        (["--save", "."], 1, "Is a directory"),
        (["--save", "old"], 2, "--overwrite"),
        (["--save", "-"], 2, "name of a file"),
        (["--seat", "4"], 2, "from 0 to 3"),
        (["--pause", "nan"], 2, "seconds"),
        (["--bot", "clever"], 2, "the bots are"),
    ],
)
def test_a_wrong_call_stops_before_play(capsys, monkeypatch, tmp_path, args, status, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old").write_text("kept")
    assert main(["play", "hearts", *args]) == status
    out, err = capsys.readouterr()
    assert not out and cause in err and err.count("\n") == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_a_refusal_shows_nothing_and_takes_no_time(capsys, monkeypatch):
    """Seat 2 could fork the 7 in one deal, and no seat could in the other."""
    game = cc.FourAFour()
    mine = "3H 7C 4C 4D 5C 5D 6C 6D 8C 8D 9C 9D TC"
    rest = game.cards(2**54 - 1) - game.cards(f"{mine} 7D 7H 7S")
    others = rest.names()

    def account(sevens):
        hands, pool = [mine], iter(others)
        for held, size in zip(sevens, (14, 14, 13), strict=True):
            hands.append([*held.split(), *(next(pool) for _ in range(size - len(held.split())))])
        state = game.from_hands(hands)
        events = Mock(spec=["bot", "quick"])
        clock, shown = [0.0], []

        def spend(seconds):
            clock[0] += seconds
            return "pass"

        events.bot.side_effect = lambda view: spend(2)
        events.quick.side_effect = lambda view: spend(0.125)
        monkeypatch.setattr(session, "time", Mock(sleep=spend, monotonic=lambda: clock[0]))
        screen = Screen(game, 0)
        screen.end_line = lambda: shown.append(clock[0])
        monkeypatch.setattr(sys, "stdin", io.StringIO("7\nundo\n7\n"))
        match = Mock(state=state)
        bots = [events.bot] * 4
        with pytest.raises(EOFError):
            session.Session(match, bots, "", events.quick, None, screen, PipedInput(), 1, 5).play()
        return len(state.history()), capsys.readouterr().out, shown

    asked, unasked = account(["", "7D 7H", "7S"]), account(["7D", "7H", "7S"])
    assert asked[0] == unasked[0] + 1
    assert asked[1:] == unasked[1:]
    assert asked[2][-1] >= 6 * 2


@pytest.fixture
def terminal(request, saved):
    def start(*args, **env):
        call = ["play", "--bot", BOT, "--pause", 0, *args, "--save", saved]
        started = Terminal([*map(str, call)], env)
        request.addfinalizer(started.close)
        return started

    return start


@pytest.mark.parametrize(
    ("env", "card"),
    [
        ({}, "\x1b[1;31m10♥"),
        ({"NO_COLOR": "1"}, "\x1b[1m10♥"),
        ({"PYTHONIOENCODING": "ascii"}, "10H"),
    ],
)
@windows_lacks("pseudo-terminals of POSIX")
def test_colour_and_symbols_suit_the_terminal(terminal, env, card):
    assert card in terminal("hearts", "--seed", 3, **env).until(">")


@pytest.mark.parametrize("number", SENT_SIGNALS)
def test_a_signal_saves_the_deal(terminal, saved, number):
    table = terminal("hearts", "--seed", 3)
    table.until(">")
    table.type("kd th td\n")
    table.until("Trick 1")
    send_signal(table.process, number)
    table.until("Saved 1 deal")
    assert table.process.wait() == 130
    assert next(cc.read_records(saved)).phase == "play"
    assert list(saved.parent.iterdir()) == [saved]


def test_the_last_move_of_a_deal_can_be_undone_at_a_terminal(terminal, saved):
    table = terminal("jinx", "--seed", 3, "-n", 2)
    _, states, lines = whole_match(cc.JinxHearts(), 3, seat=0, deals=1)
    table.until(">")
    table.type("\n".join([*lines, "undo", "", "", "quit", ""]))
    assert table.until("Deal 2").count("Press Enter for the next deal") == 2
    table.until("Saved 2 deals")
    assert next(cc.read_records(saved)) == states[0]


def test_a_line_can_be_corrected_and_the_input_ended(terminal, saved):
    table = terminal("hearts", "--seed", 3)
    table.until(">")
    table.type("kd th tx" + ("\b" if IS_WINDOWS else "\x7f") + "d\n")
    table.until("Trick 1")
    table.until(">")
    table.type("\x04")
    table.until("Saved 1 deal")
    assert table.process.wait() == 0
    passed = next(cc.read_records(saved)).view(0).passed
    assert list(map(cc.Hearts().card_name, passed)) == ["KD", "TH", "TD"]


@windows_lacks("pseudo-terminals of POSIX")
def test_a_terminal_has_completion_history_and_pasting(terminal, saved):
    table = terminal("hearts", "--seed", 3)
    table.until(">")
    table.type("k\t 10h\rund\t\r")
    table.until("Taken back")
    table.until(">")
    table.type("\x1b[A\x1b[A\r\x1b[200~td\nquit\n\x1b[201~")
    table.until("Saved 1 deal")
    passed = next(cc.read_records(saved)).view(0).passed
    assert list(map(cc.Hearts().card_name, passed)) == ["KD", "TH", "TD"]


@windows_lacks("pseudo-terminals of POSIX")
@pytest.mark.parametrize("term", ["xterm", "dumb"])
def test_ctrl_c_at_the_prompt_saves_and_restores_the_terminal(terminal, saved, term):
    table = terminal("hearts", "--seed", 3, TERM=term)
    shown = table.until(">")
    table.type("kd\x03")
    assert ("\x1b" in shown + table.until("Saved 1 deal")) == (term != "dumb")
    assert table.process.wait() == 130 and table.edits_lines()


def test_a_killed_match_has_its_finished_deals(terminal, resume, saved):
    _, states, lines = whole_match(cc.JinxHearts(), 3, seat=0, deals=2)
    first = len(whole_match(cc.JinxHearts(), 3, seat=0, deals=1)[2])
    table = terminal("jinx", "--seed", 3, "-n", 2)
    table.until(">")
    table.type("\n".join([*lines[:first], ""]))
    table.until("Press Enter for the next deal")
    table.process.kill()
    table.process.wait()
    assert list(cc.read_records(saved)) == states[:1]
    resume(lines[first:])
    assert list(cc.read_records(saved)) == states


def test_a_pipe_is_read_with_a_time_limit(monkeypatch):
    reader, writer = os.pipe()
    with open(reader) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        keyboard = PipedInput()
        os.write(writer, b"one\r\ntw")
        assert (keyboard.is_terminal, keyboard.read_line(None)) == (False, "one")
        assert keyboard.read_line(time.monotonic() + 0.05) is None
        os.write(writer, b"o")
        os.close(writer)
        assert keyboard.read_line(None) == "two"
        with pytest.raises(EOFError):
            keyboard.read_line(None)


def first_asked_to_fork_and_then_to_play():
    for seed in count():
        state = cc.FourAFour().deal(seed)
        while state.player != 0:
            state.play(HEURISTIC(state.view(state.player)))
        if state.phase == "fork" and state.last_player == 3:
            return seed, state


@pytest.mark.parametrize("late", ["", "pass"])
def test_silence_declines_and_a_late_answer_is_no_move(terminal, saved, late):
    seed, state = first_asked_to_fork_and_then_to_play()
    table = terminal("4a4", "--seed", seed, "--fork-seconds", 1)
    table.until(">")
    table.type(late)
    table.until("Time is up")
    if late:
        table.until("too late")
        table.type("\n")
    table.until("To beat")
    table.type("quit\n")
    table.until("Saved")
    state.play("pass")
    assert list(cc.read_records(saved)) == [state]


@windows_lacks("pseudo-terminals of POSIX")
def test_what_was_typed_ahead_is_no_answer_to_a_fork(terminal, saved):
    seed, state = first_asked_to_fork_and_then_to_play()
    table = terminal("4a4", "--seed", seed, "--fork-seconds", 0.2)
    table.type("fork\ny\nfo")
    table.until("Time is up")
    assert "too late" not in table.until("To beat")
    table.type("quit\n")
    table.until("Saved")
    state.play("pass")
    assert list(cc.read_records(saved)) == [state]


@pytest.mark.parametrize(("answer", "move"), [("y", "fork"), ("Fork", "fork"), ("", "pass")])
def test_a_fork_is_answered(play, answer, move):
    seed, state = first_asked_to_fork_and_then_to_play()
    out, deals = play(state.game, ["frok", answer], seed=seed)
    assert "You have 5 s" in out
    assert deals[0].history()[len(state.history())] == (0, state.game.parse_move(move))


@every_game
def test_the_points_that_are_shown_add_up_to_the_scores(game):
    for seed in range(12 if game._has_tricks else 0):
        positions = list(every_position(lopsided_deal(game, seed), seed))
        for before, after in itertools.pairwise(positions):
            if trick := finished_trick(before, after):
                cards = game.cards([card for _, card in (*before.trick, after.history()[-1])])
                assert trick.points == game._points_in(cards)
        end, (_, rest) = positions[-1], score_breakdown(positions[-1])
        if game.name == "quinto" and any(rest):
            assert rest[:2] == [end.trick_value * sum(end.tricks_won[team::2]) for team in (0, 1)]
        elif game.name == "jinx" or game.options.get("moon") == "off":
            assert not any(rest)


def test_quinto_shows_its_last_trick_its_cachette_and_its_tricks(play):
    game = cc.Quinto()
    _, [state], lines = whole_match(game, 5, seat=0, deals=1)
    out, _ = play(game, lines, "--seat", 0, "--deals", 1, seed=5)
    assert "Face down" in out and re.search(r"Tricks +You & North \d+ +West & East \d+\n", out)
    assert sum(map(int, re.findall(r"\+(\d+)\)", out))) == sum(state.scores()[:2])
