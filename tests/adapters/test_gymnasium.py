"""The Gymnasium environments: its own checks, the batch that they stand for, and MaskablePPO."""

import pickle
import sys
from collections import Counter
from importlib.util import find_spec
from types import SimpleNamespace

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
        tensor, info = table.reset(seed=seed, options=None if seed is None else {"number": 0})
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


def test_an_illegal_action_is_a_forfeit_or_with_strict_refused():
    lenient, strict = (env("hearts", strict=flag) for flag in (False, True))
    for table in (lenient, strict):
        wrong = table.reset(seed=1, options={"number": 0})[1]["action_mask"].argmin()
        with pytest.raises(cc.IllegalMove, match="no move 52"):
            table.step(52)
        with pytest.raises(TypeError, match="must be an int"):
            table.step(1.0)
    with pytest.raises(cc.IllegalMove, match="does not hold"):
        strict.step(wrong)
    assert strict.batch.state(0).history() == []
    _, reward, is_over, is_cut, info = lenient.step(wrong)
    assert (reward, is_over, is_cut) == (cc.Hearts().min_return, True, False)
    assert info["illegal_move"] and not info["action_mask"].any()
    assert lenient.batch.state(0).history() == []
    with pytest.raises(gymnasium.error.ResetNeeded):
        lenient.step(0)
    assert not lenient.step(lenient.reset()[1]["action_mask"].argmax())[2]


def test_an_illegal_action_loses_a_match():
    table = env("quinto", matches=True)
    assert table.step(table.reset(seed=1)[1]["action_mask"].argmin())[1:3] == (-0.25, True)


def test_only_the_illegal_actions_of_a_vector_are_forfeits():
    tables = vector_env("hearts", 3)
    masks = tables.reset(seed=1, options={"number": 0})[1]["action_mask"]
    actions = [masks[0].argmax(), masks[1].argmin(), masks[2].argmax()]
    with pytest.raises(cc.IllegalMove, match="row 2: there is no move 52"):
        tables.step([*actions[:2], 52])
    number = tables.batch.state(1).number
    _, rewards, done, _, info = tables.step(actions)
    assert info["illegal_move"].tolist() == done.tolist() == [False, True, False]
    assert rewards.tolist() == [0, cc.Hearts().min_return, 0]
    assert [tables.batch.state(row).history()[0][1] for row in (0, 2)] == actions[::2]
    _, rewards, done, _, info = tables.step(info["action_mask"].argmax(axis=1))
    assert not (rewards.any() or done.any() or info["illegal_move"].any())
    assert tables.batch.state(1).number == number + 1


both_kinds = pytest.mark.parametrize(
    "make", [lambda: env("hearts"), lambda: vector_env("hearts", 3)], ids=["env", "vector_env"]
)


def number_after(table, **arguments):
    table.reset(**arguments)
    return table.batch.state(0).number


@both_kinds
def test_the_seed_spreads_the_first_number_unless_it_is_given(make):
    table = make()
    counts = Counter(number_after(table, seed=seed) for seed in range(40))
    assert counts == dict.fromkeys(range(4), 10)
    strided = Counter(number_after(table, seed=1000 * seed) for seed in range(200))
    assert min(strided[number] for number in range(4)) > 30
    assert number_after(table, seed=1, options={"number": 7}) == 7
    assert number_after(table) == 8
    assert number_after(table, options={"number": 2}) == 2
    for options in ({"state": None}, {"number": -1}, {"reset_mask": [True]}):
        with pytest.raises(ValueError, match=next(iter(options))):
            table.reset(seed=9, options=options)
    assert (number_after(table), table.np_random_seed) == (3, 1)


@both_kinds
def test_np_random_and_its_seed_drive_the_deals(make):
    def run(table, seed=None):
        return [table.reset(seed=given)[0].tolist() for given in (seed, None, None)]

    table = make()
    unseeded = run(table)
    assert unseeded == run(make(), table.np_random_seed) != run(make())
    runs = []
    for seed in (1, 1, 2):
        table.np_random = np.random.Generator(np.random.MT19937(seed))
        runs.append(run(table))
    assert runs[0] == runs[1] != runs[2]


@default_games
def test_the_environments_are_registered(game):
    table = env(game, seat=1)
    made = gymnasium.make(table.spec.id, seat=1)
    assert np.array_equal(made.reset(seed=1)[0], table.reset(seed=1)[0])
    expected = vector_env(game, 3, seat=1).reset(seed=1)[0]
    for many in (gymnasium.make_vec(table.spec.id, 3, seat=1), gymnasium.make_vec(table.spec, 3)):
        assert isinstance(many, vector_env)
        assert np.array_equal(many.reset(seed=1)[0], expected)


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

    if is_vector:
        tables = vector_env("hearts", 4, strict=True).to_sb3()
    else:
        tables = env("hearts", strict=True)
    model = sb3_contrib.MaskablePPO("MlpPolicy", tables, n_steps=64, n_epochs=1, seed=1)
    before = model.policy.parameters_to_vector()
    model.learn(64)
    assert not np.array_equal(before, model.policy.parameters_to_vector())
    assert {episode["l"] for episode in model.ep_info_buffer} == {13, 16}


class BareVecEnv:
    """As much of Stable-Baselines3's base class as ours uses."""

    def __init__(self, num_envs, observation_space, action_space):
        self.num_envs = num_envs
        self._reset_seeds()

    def seed(self, seed):
        self._seeds = [seed + row for row in range(self.num_envs)]

    def step(self, actions):
        self.step_async(actions)
        return self.step_wait()

    def _reset_seeds(self):
        self._seeds = [None] * self.num_envs

    def _get_indices(self, indices):
        return range(self.num_envs) if indices is None else indices


@pytest.fixture
def sb3(monkeypatch):
    """The real package if it is installed, and else a stand-in without a monitor."""
    if find_spec("stable_baselines3"):
        yield
        return
    names = {"VecEnv": BareVecEnv, "VecEnvIndices": list, "VecEnvStepReturn": tuple}
    module = SimpleNamespace(VecMonitor=lambda tables: tables, __spec__=None, **names)
    for part in ("", ".common.vec_env", ".common.vec_env.base_vec_env"):
        monkeypatch.setitem(sys.modules, f"stable_baselines3{part}", module)
    yield
    sys.modules.pop("cardcore.gymnasium._sb3", None)


def test_sb3s_calls_are_done_or_refused(sb3):
    tables, twin = vector_env("hearts", 3).to_sb3(), vector_env("hearts", 3)
    with pytest.raises(AttributeError, match="cannot set 'opponents'"):
        tables.set_attr("opponents", "random", indices=[1])
    with pytest.raises(ValueError, match="no option 'state'"):
        tables.set_options({"state": None})
    with pytest.raises(TypeError, match="must be a dict"):
        tables.set_options([{"number": 1}] * 3)
    with pytest.raises(IndexError):
        tables.get_attr("render_mode", [3])
    tables.seed(4)
    tables.set_options({"number": 6})
    assert np.array_equal(tables.reset(), twin.reset(seed=4, options={"number": 6})[0])
    before, masks = twin.reset()[0], twin.action_masks()
    assert np.array_equal(tables.reset(), before)
    assert np.array_equal(tables.env_method("action_masks", indices=[2]), masks[2:])

    actions = np.array([masks[0].argmax(), masks[1].argmin(), masks[2].argmax()])
    tensors, rewards, done, infos = tables.step(actions)
    assert done.tolist() == [info["illegal_move"] for info in infos] == [False, True, False]
    assert rewards[1] == cc.Hearts().min_return
    assert np.array_equal(infos[1]["terminal_observation"], before[1])
    assert not np.array_equal(tensors[1], before[1]) and tables.action_masks()[1].any()


def test_a_huge_range_is_refused_before_it_is_built():
    for one in (env("hearts"), vector_env("hearts", 2)):
        one.reset(seed=1)
        with pytest.raises(ValueError, match="can have at most"):
            one.step(range(10**15))
    with pytest.raises(ValueError, match="a list of 4"):
        env("hearts", opponents=range(10**15))
