"""Training: its gradients, that it learns and repeats, and how it ends."""

import json
import signal

import numpy as np
import pytest

import cardcore as cc
from cardcore._bindings.network import SECOND_LAYER, WEIGHT_SCALE
from cardcore._bindings.trainer import Trainer
from cardcore._learning.policy_file import EARLIER_ROWS
from cardcore._learning.reinforcement import SelfPlay
from cardcore._learning.run import Run, randomize
from cardcore.cli import main
from probing import probes
from support import DEFAULT_GAMES, OTHER_TABLES, default_games, every_position

HEAD = SECOND_LAYER + 2
BONUS, PULL, DECAY = 0.3, 0.2, 0.7
SMALL_GAME = cc.JinxHearts(players=6, passing=False)


def scores_of(table, candidates):
    """The network, written again in NumPy."""
    first = np.maximum([table[HEAD:][rows].sum(axis=0) for rows in candidates], 0)
    biases, outputs = table[SECOND_LAYER + 1].reshape(2, -1)
    second = np.maximum(first @ table[:SECOND_LAYER].T + biases, 0)
    return first @ table[SECOND_LAYER] + second @ outputs


def log_chances(table, choice):
    scores = scores_of(table, choice["moves"])
    return scores - np.log(np.exp(scores) @ choice["sizes"])


def policy_objective(table, choices):
    total = 0
    for choice in choices:
        logs, sizes = log_chances(table, choice), np.array(choice["sizes"])
        advantage = choice["targets"][choice["seat"]] - choice["values"][choice["seat"]]
        total += advantage * logs[choice["chosen"]]
        total += -BONUS * (sizes * np.exp(logs)) @ logs + PULL * np.average(logs, weights=sizes)
    return total


def critic_values(table, choice, sides):
    scores = scores_of(table, choice["seats"])
    return np.resize(scores.reshape(-1, sides).mean(axis=0), len(scores)) - scores.mean()


def assert_is_gradient(objective, table, gradient):
    """Along random directions, in each part of the head and in the features."""
    rng = np.random.default_rng(0)
    parts = [slice(SECOND_LAYER), slice(SECOND_LAYER, HEAD - 1), slice(HEAD - 1, HEAD)]
    for part in [*parts, slice(HEAD, None)]:
        direction = np.zeros_like(table)
        # The gradient's own signs keep the slope far from 0.
        direction[part] = rng.normal(size=table[part].shape) + np.sign(gradient[part])
        slope = (objective(table + 1e-7 * direction) - objective(table - 1e-7 * direction)) / 2e-7
        assert abs(slope) > 0.1
        assert np.vdot(gradient, direction) == pytest.approx(slope, rel=0.01)


@pytest.mark.parametrize(
    "game", [*DEFAULT_GAMES, cc.JinxHearts(players=5), *OTHER_TABLES[:2]], ids=repr
)
def test_gradients_match_finite_differences(game):
    trainer = Trainer([game], 1, 1)
    for table in trainer.policy, trainer.critic:
        randomize(table, np.random.default_rng(1))
        table[HEAD:] *= 3
    trainer.play(0, 1, entropy_bonus=BONUS, pull=PULL, trace_decay=DECAY, least_slope=0)
    choices, gradient = trainer.workings()
    policy, critic = trainer.policy.astype(float), trainer.critic.astype(float)
    sides = 2 if game.name == "quinto" else game.players
    banked = [choice["values"] - critic_values(critic, choice, sides) for choice in choices]
    assert banked[0] == pytest.approx(0, abs=1e-5)

    def critic_objective(table):
        return -sum(
            np.square(choice["targets"] - taken - critic_values(table, choice, sides)).sum() / 2
            for choice, taken in zip(choices, banked, strict=True)
        )

    assert_is_gradient(lambda t: policy_objective(t, choices), policy, gradient[: len(policy)])
    assert_is_gradient(critic_objective, critic, gradient[len(policy) :])
    for choice, following in zip(choices, choices[1:], strict=False):  # noqa: RUF007
        later = DECAY * np.array(following["targets"]) + (1 - DECAY) * np.array(following["values"])
        assert choice["targets"] == pytest.approx(later, abs=1e-5)


def test_thinning_out_small_slopes_leaves_the_mean_gradient():
    gradients = []
    for least_slope in 0, 0.02:
        trainer = SelfPlay([SMALL_GAME], 1, None, 1).trainer
        trainer.play(0, 1000, entropy_bonus=0, pull=0, trace_decay=DECAY, least_slope=least_slope)
        gradients.append(trainer.workings()[1][: len(trainer.policy)])
    exact, thinned = gradients
    assert 0 < np.linalg.norm(thinned - exact) < 0.1 * np.linalg.norm(exact)


@default_games
def test_the_integer_network_agrees_with_the_floats(game):
    policy = cc.Policy.default(game)
    for state in every_position(game.deal(1), 1):
        if not state.is_over:
            seen = probes().seen_in_state(state, policy)
            chances = np.exp(log_chances(policy._weights / WEIGHT_SCALE, seen))
            expected = pytest.approx(np.repeat(chances, seen["sizes"]), rel=0.02, abs=1e-6)
            assert list(seen["chances"].values()) == expected


def newer_rows(game):
    """For the policy and the critic: each candidate's active rows past version 2's, in order."""
    trainer = Trainer([game], 1, 1)
    found = [], []
    for number in range(40):
        trainer.play(number, 1, entropy_bonus=0, pull=0, trace_decay=DECAY, least_slope=0)
        for choice in trainer.workings()[0]:
            for rows, key, known in zip(
                found, ("moves", "seats"), EARLIER_ROWS[game.name, 2], strict=True
            ):
                rows += [sorted(row for row in each if row >= known - HEAD) for each in choice[key]]
    return zip(map(np.array, found), (trainer.policy, trainer.critic), strict=True)


@pytest.mark.parametrize("game", [cc.Hearts.preset("omnibus"), SMALL_GAME], ids=repr)
def test_the_usual_tables_use_no_rows_of_the_others(game):
    assert [rows.size for rows, _ in newer_rows(game)] == [0, 0]


@pytest.mark.parametrize("game", OTHER_TABLES, ids=repr)
def test_the_other_tables_have_blocks_of_their_own(game):
    for rows, table in newer_rows(game):
        starts = [*rows.min(axis=0), len(table) - HEAD]
        assert rows.size
        assert (rows.max(axis=0) < starts[1:]).all()


@pytest.mark.parametrize("game", [*OTHER_TABLES[:2], *OTHER_TABLES[4:]], ids=repr)
def test_it_learns_at_the_other_tables(game):
    start = cc.train(game, deals=3000, seed=1).training[-1]["curve"][0]
    assert start["lead"] < -2 * start["error"]


def test_it_learns_and_says_how():
    counts = []
    policy = cc.train(SMALL_GAME, deals=6000, seed=1, progress=counts.append)
    lead, error = cc.duel(SMALL_GAME, policy, cc.bots.make("random", 1), 100, 1).margin(0, 1)
    assert lead > 5 * error
    assert sum(counts) == 6000
    (run,) = policy.training
    assert (run["deals"], run["seed"], run["games"]) == (6000, 1, [SMALL_GAME._stored_options()])
    assert run["curve"][0]["lead"] < -3 * run["curve"][0]["error"]
    further = cc.train(SMALL_GAME, deals=10, seed=2, start=policy)
    assert [run["deals"] for run in further.training] == [6000, 10]
    assert 0 < np.abs(further._weights - policy._weights).max() < 5


def test_a_seed_repeats_with_any_number_of_threads():
    one = cc.train(cc.Hearts(), deals=600, seed=3)
    assert cc.train(cc.Hearts(), deals=600, seed=3, threads=3)._encoded == one._encoded
    assert cc.train(cc.Hearts(), deals=600, seed=4) != one


def test_ctrl_c_keeps_what_was_learned():
    def interrupt(_):
        signal.raise_signal(signal.SIGINT)

    (run,) = cc.train(SMALL_GAME, seconds=1000, seed=1, progress=interrupt).training
    assert run["interrupted"]
    assert 0 < run["deals"] <= 512


@pytest.mark.parametrize(
    ("arguments", "error", "reason"),
    [
        ({}, ValueError, "give deals or seconds"),
        ({"deals": 0}, ValueError, "deals must be"),
        ({"seconds": float("nan")}, ValueError, "seconds must be"),
        ({"seconds": -(10**400)}, ValueError, "seconds must be"),
        ({"seconds": "1"}, TypeError, "seconds must be"),
        ({"deals": 1, "threads": 0}, ValueError, "threads must be"),
        ({"deals": 1, "progress": 1}, TypeError, "progress must be"),
        ({"deals": 1, "start": "file"}, TypeError, "start must be"),
        ({"deals": 1, "start": cc.Policy.default("4a4")}, ValueError, "plays 4A4, not Jinx"),
        ({"deals": 1, "game": "hearts"}, TypeError, "game must be"),
    ],
)
def test_bad_arguments_are_named(arguments, error, reason):
    with pytest.raises(error, match=reason):
        cc.train(**{"game": SMALL_GAME, **arguments})


def test_a_policy_says_which_options_it_was_trained_under():
    first = cc.train(cc.JinxHearts(), 1, seed=1)
    assert repr(first).endswith("on 1 deal under the default options>")
    second = cc.train(cc.JinxHearts(players=6, jinx="extra"), 2, seed=1, start=first)
    assert repr(second).endswith("on 3 deals under players=4|6, jinx='6C'|'extra'>")


def test_the_command_trains_a_bot(tmp_path, capsys):
    path, rules = str(tmp_path / "mine"), ["--rule", "players=6", "--rule", "passing=false"]
    assert main(["train", "jinx", *rules, "-n", "300", "--seed", "1", "--out", path]) == 0
    assert "after deals" in capsys.readouterr().out
    assert cc.Policy.load(path) == cc.train(SMALL_GAME, 300, seed=1)
    assert main(["train", "jinx", "--minutes=.001", "--start", path, "--out", path, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["deals"] == cc.Policy.load(path).training[1]["deals"]
    assert main(["duel", "jinx", f"policy:policy={path}", "random", "-n", "4"]) == 0


def test_the_command_saves_on_ctrl_c(tmp_path, capsys, monkeypatch):
    step = Run._step

    def step_and_interrupt(*arguments):
        step(*arguments)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Run, "_step", step_and_interrupt)
    assert main(["train", "jinx", "--minutes", "99", "--out", str(tmp_path / "mine")]) == 130
    assert "has what was learned" in capsys.readouterr().err
    assert cc.Policy.load(tmp_path / "mine").training[0]["interrupted"]


def test_the_command_finds_bad_files_before_it_trains(tmp_path, capsys):
    cc.Policy.default("4a4").save(other := tmp_path / "other")
    for arguments, reason in [
        (["--out", tmp_path / "no" / "folder"], "No such file"),
        (["--out", tmp_path], "Is a directory"),
        (["--out", tmp_path / "new", "--start", other], "plays 4A4, not Hearts"),
        (["--out", tmp_path / "new", "--start", __file__], "no .npz file"),
    ]:
        assert main(["train", "hearts", "--minutes", "99", *map(str, arguments)]) == 1
        assert reason in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [other]


@pytest.mark.parametrize("call", ["play hearts --bot expert", "duel hearts random policy"])
def test_a_policy_for_another_game_is_refused_before_any_play(tmp_path, capsys, call):
    cc.Policy.default("4a4").save(path := tmp_path / "other")
    *words, bot = call.split()
    assert main([*words, f"{bot}:policy={path}"]) == 2
    out, err = capsys.readouterr()
    assert not out and "plays 4A4, not Hearts" in err and err.count("\n") == 1
