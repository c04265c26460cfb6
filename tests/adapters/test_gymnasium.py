"""The Gymnasium environments: its own checks, the batch that they stand for, and MaskablePPO."""

import pickle

import numpy as np
import pytest

import cardcore as cc
from support import default_games, run_python

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from cardcore.gymnasium import env, vector_env  # noqa: E402


@default_games
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", [{}, {"seat": 1, "matches": True, "render_mode": "ansi"}])
def test_gymnasiums_own_checks(game, settings):
    check_env(env(game, **settings))


@default_games
@pytest.mark.parametrize("matches", [False, True])
def test_an_episode_is_a_batchs_with_the_shipped_policy(game, matches):
    table = env(game, seat=2, matches=matches, strict=True)
    opponents = [None if seat == 2 else cc.Policy.default(game) for seat in range(4)]
    batch = cc.Batch(game, 1, 5, opponents=opponents, matches=matches)
    for seed in (5, None, None):
        tensor, info = table.reset(seed=seed)
        is_over = False
        while not is_over:
            assert np.array_equal(tensor, batch.observe()[0])
            assert np.array_equal(info["action_mask"], batch.legal()[0])
            moves = batch.choose()
            returns, done = batch.step(moves)
            tensor, reward, is_over, is_cut, info = table.step(moves[0])
            assert (reward, is_over, is_cut) == (returns[0, 2], done[0], False)
        assert np.array_equal(tensor, table.batch.state(0).view(2).tensor())
    with pytest.raises(gymnasium.error.ResetNeeded):
        table.step(0)


@default_games
def test_a_row_of_a_vector_is_as_in_gymnasiums_own(game):
    settings = {"opponents": "heuristic", "seat": 1, "skip_forced": True}
    ours = gymnasium.wrappers.vector.RecordEpisodeStatistics(vector_env(game, 3, **settings))
    theirs = gymnasium.vector.SyncVectorEnv([lambda: env(game, **settings)])
    assert np.array_equal(ours.reset(seed=1)[0][:1], theirs.reset(seed=1)[0])
    episodes = 0
    for _ in range(45):
        actions = ours.unwrapped.action_masks().argmax(axis=1)
        *arrays, info = ours.step(actions)
        *expected, _ = theirs.step(actions[:1])
        assert all(np.array_equal(a[:1], b) for a, b in zip(arrays, expected, strict=True))
        assert arrays[0] in ours.observation_space
        assert info["action_mask"][arrays[2]].all() and not info["illegal_move"].any()
        episodes += "episode" in info
    assert episodes


def test_an_illegal_action_is_replaced_or_with_strict_refused():
    lenient, strict = (env("hearts", strict=flag) for flag in (False, True))
    for table in (lenient, strict):
        wrong = table.reset(seed=1)[1]["action_mask"].argmin()
        with pytest.raises(cc.IllegalMove, match="no move 52"):
            table.step(52)
        with pytest.raises(TypeError, match="must be an int"):
            table.step(1.0)
    with pytest.raises(cc.IllegalMove, match="does not hold"):
        strict.step(wrong)
    assert strict.batch.state(0).history() == []
    assert lenient.step(wrong)[4]["illegal_move"]
    assert len(lenient.batch.state(0).history()) == 1


def test_only_the_illegal_actions_of_a_vector_are_replaced():
    tables = vector_env("hearts", 3)
    masks = tables.reset(seed=1)[1]["action_mask"]
    actions = [masks[0].argmax(), masks[1].argmin(), masks[2].argmax()]
    with pytest.raises(cc.IllegalMove, match="row 2: there is no move 52"):
        tables.step([*actions[:2], 52])
    assert tables.step(actions)[4]["illegal_move"].tolist() == [False, True, False]
    assert [tables.batch.state(row).history()[0][1] for row in (0, 2)] == actions[::2]


def test_a_pickle_goes_on_alike():
    table = env("4a4")
    table.reset(seed=1)
    twin = pickle.loads(pickle.dumps(table))
    assert np.array_equal(table.reset()[0], twin.reset()[0])


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: env(3), TypeError, "game or its name"),
        (lambda: env("hearts", seat=4), ValueError, "seat must be from 0 to 3"),
        (lambda: env("hearts", "nobody"), cc.OptionError, "no bot 'nobody'"),
        (lambda: env("hearts", 3), TypeError, "must be a policy"),
        (lambda: env("hearts", [None, None, "random", "random"]), ValueError, "learner's seat, 0"),
        (lambda: env("hearts", cc.Policy.default(cc.Quinto())), ValueError, "Quinto"),
        (lambda: env("hearts", matches=1), TypeError, "matches"),
        (lambda: env("hearts", render_mode="human"), ValueError, "render_mode"),
        (lambda: env("hearts").step(0), gymnasium.error.ResetNeeded, "reset"),
        (lambda: vector_env("hearts", 0), ValueError, "size"),
        (lambda: vector_env("hearts", 2).step([0]), ValueError, r"shape \(2,\)"),
    ],
)
def test_wrong_arguments(make, error, message):
    with pytest.raises(error, match=message):
        make()


def test_without_gymnasium_the_error_names_the_extra():
    code = """
import sys
sys.modules["gymnasium"] = None
try:
    import cardcore.gymnasium
except ImportError as error:
    print(error)
"""
    assert ".[gymnasium]" in run_python(code)


@pytest.mark.parametrize("is_vector", [False, True])
def test_maskable_ppo_trains_with_legal_moves_alone(is_vector):
    sb3_contrib = pytest.importorskip("sb3_contrib")
    from stable_baselines3.common.vec_env import VecMonitor

    if is_vector:
        tables = VecMonitor(vector_env("hearts", 4, strict=True).to_sb3())
    else:
        tables = env("hearts", strict=True)
    model = sb3_contrib.MaskablePPO("MlpPolicy", tables, n_steps=64, n_epochs=1, seed=1)
    before = model.policy.parameters_to_vector()
    model.learn(64)
    assert not np.array_equal(before, model.policy.parameters_to_vector())
    assert {episode["l"] for episode in model.ep_info_buffer} == {13, 16}
