"""Training from a teacher, from examples and against rivals."""

import dataclasses
import itertools
import json
import signal
import sys

import numpy as np
import pytest

import cardcore as cc
from cardcore._learning import examples, imitation
from cardcore._learning.reinforcement import SelfPlay
from cardcore.cli import main
from support import DEFAULT_GAMES, OTHER_TABLES

GAME = cc.JinxHearts(players=6, passing=False)
SHIPPED = cc.Policy.default(GAME)
RANDOM = cc.bots.make("random", 1)


def lowest(view):
    return view.legal_moves()[0]


def highest(view):
    return view.legal_moves()[-1]


def played(players, count, seed=1):
    """Finished deals, with a player for each seat, or for each seat of a repeating pattern."""
    for number in range(count):
        state = GAME.deal(seed, number)
        while not state.is_over:
            state.play(players[state.player % len(players)](state.view(state.player)))
        yield state


def midway():
    batch = cc.Batch(GAME, 400, seed=9, auto_reset=False)
    batch.play_out("uniform", horizon=2 * GAME.players)
    return batch.take(np.flatnonzero(batch.legal().sum(axis=1) > 1))


def agreement(policy, player):
    """On fresh positions: how often the player's move is among the policy's best."""
    batch = midway()
    logits = batch.logits(policy)
    return np.mean(logits[np.arange(len(batch)), batch.choose(player)] == logits.max(axis=1))


def distance(policy, logits):
    """The mean total variation distance to the softmax of some logits for `midway`."""
    wanted = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    return np.abs(np.exp(midway().logits(policy)) - wanted).sum(axis=1).mean() / 2


def accuracy(policy):
    return policy.training[-1]["accuracy"]


SOURCES = {
    "policy": lambda: {"teacher": SHIPPED},
    "player": lambda: {"teacher": RANDOM},
    "examples": lambda: {"examples": played([RANDOM], 20)},
    "opponents": lambda: {"opponents": SHIPPED},
}
every_source = pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)


@pytest.mark.parametrize("game", [*DEFAULT_GAMES, *OTHER_TABLES], ids=repr)
def test_every_table_learns_from_a_player(game):
    heuristic = cc.bots.make("heuristic", 1)
    taught = cc.train(game, max(60, 4000 // game.max_length), seed=1, teacher=heuristic)
    assert accuracy(taught) > 0.65
    assert taught.training[-1]["teacher"] == "heuristic"


def test_a_policy_teaches_its_probabilities_and_its_bot_the_best_move():
    unsure = cc.train(GAME, 1500, seed=2)
    bot = cc.bots.make("policy", policy=unsure)
    pupil, of_bot = (cc.train(GAME, 2000, seed=1, teacher=each) for each in (unsure, bot))
    logits = midway().logits(unsure)
    assert distance(pupil, logits) < 0.05 < 0.2 < distance(of_bot, logits)
    assert agreement(of_bot, bot) > 0.7


@pytest.mark.parametrize("temperature", [1, 3])
def test_a_model_teaches_its_probabilities(temperature):
    def model(tensors, legal):
        # By suit, so that touching cards have equal chances.
        suits = ["CDHS".index(GAME.move_name(move)[-1]) for move in range(GAME.num_moves)]
        return np.tile(np.float32(suits), (len(legal), 1))

    pupil = cc.train(GAME, 300, seed=1, teacher=cc.bots.from_model(model, temperature))
    logits = midway().logits(model)
    near, far = (distance(pupil, logits / each) for each in (temperature, 4 - temperature))
    assert near < 0.08 and near < far


def test_examples_teach_only_their_seats():
    states = list(played([lowest, highest], 150))
    for seats, player, other in ([0, 2, 4], lowest, highest), (1, highest, lowest):
        pupil = cc.train(GAME, 600, seed=1, examples=[(state, seats) for state in states])
        assert agreement(pupil, player) > 0.75 > agreement(pupil, other)
        assert accuracy(pupil) > 0.75
        assert (pupil.training[0]["deals"], pupil.training[0]["examples"]) == (600, 150)


def test_accuracy_is_held_out_by_shuffle():
    """Random moves can be learned by heart, and not foretold. Each deal comes twice."""
    states = list(played([RANDOM], 40))
    assert accuracy(cc.train(GAME, 1500, seed=1, examples=states * 2)) < 0.6
    assert accuracy(cc.train(GAME, 50, seed=1, examples=states[:9])) is None
    assert accuracy(cc.train(GAME, 200, seed=1, teacher=RANDOM)) < 0.6


def test_an_iterator_is_read_once_and_no_further_than_needed(monkeypatch):
    monkeypatch.setattr(examples, "CHUNK", 8)
    states = list(played([lowest], 30))
    assert cc.train(GAME, 100, seed=1, examples=iter(states)) == cc.train(
        GAME, 100, seed=1, examples=states
    )
    stream = examples.ExampleStream(iter(states), GAME)
    kept = [state for place, state in enumerate(states) if place % 10 != 9]
    given = [each.state for each in itertools.islice(stream.passes(np.random.default_rng(1)), 54)]
    assert given[:27] == kept != given[27:]
    assert sorted(map(kept.index, given[27:])) == list(range(27))
    assert cc.train(GAME, 5, examples=itertools.repeat(states[0])).training[0]["examples"] == 5


def test_a_source_may_go_on_playing_in_its_state():
    def undone():
        for state in played([lowest], 12):
            yield state
            while state.history():
                state.undo()

    fresh = cc.train(GAME, 40, seed=1, examples=played([lowest], 12))
    assert cc.train(GAME, 40, seed=1, examples=undone()) == fresh


@pytest.mark.parametrize("kind", ["teacher", "examples"])
def test_memory_does_not_grow_with_the_deals(monkeypatch, kind):
    monkeypatch.setattr(examples, "CHUNK", 16)
    monkeypatch.setattr(examples, "FIRST_SHUFFLES", 16)
    monkeypatch.setattr(imitation, "REPLAY_CHOICES", 512)
    counts = []

    def count_states(_):
        counts.append(sys.getrefcount(GAME))  # each state has a reference to it

    source = {kind: lowest if kind == "teacher" else played([lowest], 300)}
    cc.train(GAME, 280, seed=1, progress=count_states, **source)
    early = max(counts[: len(counts) // 3])
    assert counts[0] < early == max(counts)


@every_source
def test_a_seed_repeats_with_any_number_of_threads(source):
    counts = []
    one = cc.train(GAME, 60, seed=3, progress=counts.append, **source())
    assert sum(counts) == 60
    assert cc.train(GAME, 60, seed=3, threads=3, **source())._encoded == one._encoded
    assert cc.train(GAME, 60, seed=4, **source()) != one


@every_source
def test_ctrl_c_keeps_what_was_learned(source):
    def interrupt(_):
        signal.raise_signal(signal.SIGINT)

    (run,) = cc.train(GAME, seconds=1000, seed=1, progress=interrupt, **source()).training
    assert run["interrupted"] and run["deals"]


@every_source
def test_only_self_play_trains_the_critic(source, monkeypatch):
    monkeypatch.setattr("cardcore._learning.policy.LEAST_DEALS_OF_CRITIC", 10)
    view = GAME.deal(1).view(0)
    policy = cc.train(GAME, 20, seed=1, **source())
    assert not policy.can_value(view) and "on 20 deals" in repr(policy)
    valued = cc.train(GAME, 20, seed=1, start=policy)
    assert valued.can_value(view) and valued._critic[18:].any()
    further = cc.train(GAME, 20, seed=1, start=valued, **source())
    assert np.array_equal(further._critic, valued._critic)
    assert further._deals_under(GAME) == 20


@dataclasses.dataclass(frozen=True)
class Frozen(Exception):
    pass


@pytest.mark.parametrize("error", [KeyError, SystemExit, cc.IllegalMove])
def test_a_teacher_that_fails_leaves_what_was_learned(error):
    calls = itertools.count()

    def teacher(view):
        if next(calls) < 2000:
            return lowest(view)
        if error is cc.IllegalMove:
            return min(set(range(GAME.num_moves)) - set(view.legal_moves()))
        raise error

    with pytest.raises(error) as caught:
        cc.train(GAME, 1000, seed=1, teacher=teacher)
    (run,) = caught.value.policy.training
    assert run["interrupted"] and 0 < run["deals"] < 1000
    assert agreement(caught.value.policy, lowest) > 0.75


def test_any_exception_has_the_policy():
    def fail(_):
        raise Frozen

    with pytest.raises(Frozen) as caught:
        cc.train(GAME, 1000, seed=1, progress=fail)
    assert caught.value.policy.training[0]["deals"] == 256


@pytest.mark.parametrize(
    ("item", "error", "reason"),
    [
        (cc.Hearts().deal(1), ValueError, r"example 30: it is of Hearts\(.*the run of JinxHearts"),
        (cc.JinxHearts().deal(1), ValueError, "example 30: it is of JinxHearts"),
        ((GAME.deal(1), [6]), ValueError, "example 30: a seat must be from 0 to 5"),
        ((GAME.deal(1), None), TypeError, "example 30: a seat must be an int"),
        ({"game": "jinx"}, TypeError, "example 30: expected a State"),
    ],
)
def test_a_wrong_example_leaves_what_was_learned(item, error, reason):
    with pytest.raises(error, match=reason) as caught:
        cc.train(GAME, 100, seed=1, examples=[*played([lowest], 30), item])
    assert caught.value.policy.training[0]["deals"] == 24


@pytest.mark.parametrize(
    ("arguments", "error", "reason"),
    [
        ({"teacher": RANDOM, "examples": []}, ValueError, "at most one of"),
        ({"teacher": "heuristic"}, TypeError, "teacher must be"),
        ({"teacher": cc.Policy.default("4a4")}, ValueError, "plays 4A4, not Jinx"),
        ({"examples": "deals.jsonl"}, TypeError, "read_records"),
        ({"examples": []}, ValueError, "no choice"),
        ({"examples": [GAME.deal(1)], "deals": None, "seconds": 999}, ValueError, "no choice"),
        ({"examples": itertools.repeat(GAME.deal(1))}, ValueError, "no choice"),
        ({"opponents": lowest}, ValueError, "'lowest'.*imitate it first"),
        ({"opponents": [None, *[cc.bots.make("heuristic")] * 5]}, ValueError, "imitate it first"),
        ({"opponents": "random"}, TypeError, "opponents must be"),
        ({"opponents": [None, RANDOM]}, ValueError, "must have 6 entries"),
        ({"opponents": [None, *[1] * 5]}, TypeError, "an opponent must be"),
        ({"opponents": [RANDOM] * 6}, ValueError, "must be None"),
        ({"opponents": cc.Policy.default("4a4")}, ValueError, "plays 4A4, not Jinx"),
    ],
)
def test_bad_arguments_are_named(arguments, error, reason):
    with pytest.raises(error, match=reason):
        cc.train(**{"game": GAME, "deals": 10, **arguments})


def seats_taught(game, number, **rivals):
    trainer = SelfPlay([game], 1, None, 1).trainer
    trainer.play(number, 1, entropy_bonus=0, pull=0, trace_decay=1, least_slope=0, **rivals)
    return tuple(sorted({choice["seat"] for choice in trainer.workings()[0]}))


@pytest.mark.parametrize("game", [*DEFAULT_GAMES, OTHER_TABLES[0]], ids=repr)
def test_only_the_learners_side_is_taught_and_it_goes_round(game):
    rival = cc.Policy.default(game), 1
    everywhere = (rival,) * game.players
    sides = {seats_taught(game, number, rivals=everywhere, rotates=True) for number in range(20)}
    assert sides == set(game.teams)
    assert seats_taught(game, 0, rivals=(rival, None, *everywhere[2:])) == (1,)


@pytest.mark.parametrize("opponents", [RANDOM, [SHIPPED, None, *[RANDOM] * 4]])
def test_it_learns_to_beat_its_rivals(opponents):
    policy = cc.train(GAME, 60_000, seed=1, opponents=opponents)
    lead, error = cc.duel(GAME, policy, RANDOM, 100, 1).margin(0, 1)
    assert lead > 5 * error
    first = policy.training[0]["curve"][0]
    assert first["lead"] < -2 * first["error"]


def test_each_rival_plays_its_own_way():
    rivals = [RANDOM, SHIPPED, cc.bots.make("policy"), cc.train(GAME, 1, seed=1)]
    assert len({cc.train(GAME, 20, seed=1, opponents=rival) for rival in rivals}) == 4


TABLE = ["jinx", "--rule", "players=6", "--rule", "passing=false", "--seed", "1"]
TRAIN = ["train", *TABLE, "--out", "mine", "-n", "40"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


@pytest.mark.parametrize("flag", ["teacher", "against"])
def test_the_command_takes_a_bot(folder, capsys, flag):
    assert main([*TRAIN, f"--{flag}", "policy"]) == 0
    assert ("of the held-out choices" in capsys.readouterr().out) == (flag == "teacher")
    source = {flag.replace("against", "opponents"): cc.bots.make("policy")}
    assert cc.Policy.load("mine") == cc.train(GAME, 40, seed=1, **source)


def test_the_command_learns_one_player_of_an_arena(folder, capsys):
    assert main(["duel", *TABLE, "heuristic", "random", "-n", "12", "--records", "deals"]) == 0
    capsys.readouterr()
    assert main([*TRAIN, "--examples", "deals", "--player", "heuristic", "--json"]) == 0
    records = map(json.loads, (folder / "deals").read_text().splitlines())
    own = [
        (cc.from_record(record), np.flatnonzero(np.array(record["players"]) == "heuristic"))
        for record in records
    ]
    expected = cc.train(GAME, 40, seed=1, examples=own)
    assert cc.Policy.load("mine") == expected
    assert json.loads(capsys.readouterr().out)["accuracy"] == accuracy(expected) > 0
    assert main([*TRAIN, "--overwrite", "--examples", "deals", "--player", "nobody"]) == 1
    assert "its players are 'heuristic', 'random'" in capsys.readouterr().err
    assert cc.Policy.load("mine") == expected


def test_the_command_keeps_what_came_before_a_wrong_record(folder, capsys):
    cc.write_records("deals", [*played([lowest], 9), cc.Hearts().deal(1)])
    assert main([*TRAIN, "--examples", "deals"]) == 1
    assert "deals: record 10 is of Hearts" in capsys.readouterr().err
    assert cc.Policy.load("mine").training[0]["deals"] == 8


def test_the_command_keeps_what_came_before_a_teachers_failure(folder, capsys):
    (folder / "tiring.py").write_text(
        "left = list(range(200))\ndef play(view):\n"
        "    print(left.pop())\n    return view.legal_moves()[0]\n"
    )
    assert main([*TRAIN, "--teacher", "tiring:play"]) == 1
    out, err = capsys.readouterr()
    assert not out and "the teacher failed: IndexError" in err and "has what was learned" in err
    assert cc.Policy.load("mine").training[0]["interrupted"]


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        ("--against heuristic", 2, "imitate it first"),
        ("--against random --teacher random", 2, "not allowed with"),
        ("--player random", 2, "--player goes with --examples"),
        ("--examples missing", 1, "missing: No such file"),
    ],
)
def test_a_wrong_call_is_named_and_saves_nothing(folder, capsys, arguments, status, reason):
    assert main([*TRAIN, *arguments.split()]) == status
    assert reason in capsys.readouterr().err
    assert not list(folder.iterdir())
