"""Threads that share games, states, views, batches and policies.

Under the GIL these pass quickly. They are meant for free-threaded Python, where they run longer.
"""

import copy
import pickle
import random
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

import cardcore as cc
from batches import arrays_of, assert_alike, assert_rows_show, states_of
from cardcore import capi
from cardcore._basics.players import resolve
from cardcore._bindings.entropy import fresh_seed
from cardcore._bindings.players import play_natively
from cardcore._bindings.trainer import Trainer
from support import default_games, endgame, every_position, play_randomly, run_python
from toy_models import choices, even

IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
THREADS = 4
ROUNDS = 20 if IS_FREE_THREADED else 1


@pytest.fixture(autouse=True)
def _switch_often():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def together(work):
    """Start `work(index)` on all threads at once, and return their results."""
    start = threading.Barrier(THREADS)

    def run(index):
        start.wait()
        return work(index)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


def unless_busy(call, *arguments, **options):
    """Whether the call was served."""
    try:
        call(*arguments, **options)
    except RuntimeError as error:
        assert "in use by another call" in str(error)
        return False
    return True


@pytest.mark.skipif(not IS_FREE_THREADED, reason="this Python has a GIL")
def test_no_module_turns_the_gil_on():
    code = """
import importlib, pathlib, sys
import cardcore
root = pathlib.Path(cardcore.__file__).parent
for file in root.rglob("*" + importlib.machinery.EXTENSION_SUFFIXES[0]):
    folders = file.parent.relative_to(root).parts
    if "_kernels" not in folders or cardcore.cpu_path() in folders:
        print(importlib.import_module(".".join(["cardcore", *folders, file.name.split(".")[0]])))
assert not sys._is_gil_enabled()
"""
    assert "_kernels" in run_python(code)


def readings_of(game):
    """Ways to read a state, each with a result that can be hashed."""
    policy = cc.Policy.default(game)
    natives = (resolve(policy, game),) + (None,) * (game.players - 1)
    members = [
        "is_over", "phase", "player", "face_down", "hand_sizes", "match_winners", "trick", "leader",
        "trick_winner", "tricks_won", "pass_offset", "hearts_broken", "trick_value", "to_beat",
        "last_player",
    ]  # fmt: skip
    methods = ["legal_moves", "legal_mask", "distinct_moves", "history", "scores", "returns", "key"]
    dealt = game.deal(0)

    def whole(state):
        return state.key(), state.is_over, state.legal_mask(), len(state.history())

    return [
        *(lambda s, name=name: str(getattr(s, name)) for name in members if hasattr(dealt, name)),
        *(lambda s, name=name: str(getattr(s, name)()) for name in methods),
        *([lambda s: s.picked(0)] if hasattr(dealt, "pass_offset") else []),
        repr,
        lambda s: s == s,
        lambda s: s.hand(1),
        lambda s: s.perft(1),
        lambda s: s.view(1).key(),
        lambda s: whole(s.clone()),
        lambda s: whole(copy.deepcopy(s)),
        lambda s: whole(play_natively(s, natives)),
        lambda s: whole(pickle.loads(pickle.dumps(s))),
        lambda s: whole(cc.Batch.from_states([s], auto_reset=False).state(0)),
        lambda s: capi.key(capi.position(s)),
        lambda s: s.playouts(2, seed=1).tobytes(),
        lambda s: s.playouts(1, seed=1, policy=policy).tobytes(),
    ]


@default_games
def test_readers_see_a_state_only_between_moves(game):
    state = play_randomly(game.deal(1), seed=1)
    positions = [state.clone()]
    for _ in range(5):
        state.undo()
        positions.append(state.clone())
    line = [move for _, move in positions[0].history()[-5:]]
    readings = [(read, set(map(read, positions))) for read in readings_of(game)]
    finished = []

    def work(index):
        # Each undo replays the deal, so a torn reading would show one of its early positions.
        while index == 0 and len(finished) < THREADS - 1:
            for move in line:
                state.play(move)
            for _ in line:
                state.undo()
        try:
            for _ in range(20 * ROUNDS if index else 0):
                for read, possible in readings:
                    assert read(state) in possible
        finally:
            finished.append(index)

    together(work)
    assert state == positions[-1]


@default_games
def test_no_move_or_undo_is_lost(game):
    state = game.deal(2)

    def work(index):
        rng, balance = random.Random(index), 0
        for _ in range(400 * ROUNDS):
            move = rng.choice(state.legal_moves() or [0])
            # Another thread may have been first.
            with suppress(cc.IllegalMove, IndexError):
                if rng.random() < 0.4:
                    state.undo()
                    balance -= 1
                else:
                    state.play(game.move_name(move) if index % 2 else move)
                    balance += 1
        return balance

    assert sum(together(work)) == len(state.history())
    replayed = pickle.loads(pickle.dumps(state))
    assert (replayed.key(), replayed.legal_moves()) == (state.key(), state.legal_moves())


@default_games
def test_views_give_every_thread_the_same_worlds(game):
    """A view prepares its sampler at first use, and 4A4's latest samplers are in one list."""
    positions = list(every_position(game.deal(3), seed=3))[::2]
    weights = np.random.default_rng(0).random((game.players + 1, game.num_cards)) + 0.1

    def uses(view):
        return (
            view.sample(1).key(),
            view.count_worlds(),
            view.sample_hands(2, 1, weights=weights).tobytes(),
            view.evaluate(2, 1),
            view.tensor().tobytes(),
        )

    expected = [uses(position.view(0)) for position in positions]
    for _ in range(ROUNDS // 4 or 1):
        views = [position.view(0) for position in positions]
        assert together(lambda _, views=views: list(map(uses, views))) == [expected] * THREADS


@default_games
def test_a_batch_serves_each_call_whole_or_not_at_all(game):
    batch, alone = cc.Batch(game, 16, seed=4), cc.Batch(game, 16, seed=4)

    def look():
        twin = pickle.loads(pickle.dumps(batch)) if random.random() < 0.1 else batch.take(range(16))
        assert len({state.number - row for row, state in enumerate(states_of(twin))}) == 1

    def work(_):
        resets = 0
        for _ in range(30 * ROUNDS):
            resets += unless_busy(batch.reset)
            unless_busy(look)
            unless_busy(batch.observe)
        return resets

    for _ in range(sum(together(work))):
        alone.reset()
    assert_alike(arrays_of(batch), arrays_of(alone))
    assert_rows_show(batch, dict(enumerate(states_of(alone))))


@default_games
def test_policies_bots_and_searches_answer_as_on_one_thread(game):
    policy = cc.Policy.default(game)
    views = choices(game.deal(5), seed=5)[::8]
    ending = endgame(game, seed=5, moves_left=6)
    bots = [
        cc.bots.make("heuristic", seed=1),
        *(cc.bots.make(name, seed=1, simulations=8) for name in ("expert", "ismcts", "pimc")),
    ]

    def work(_):
        batch = cc.Batch(game, 4, 1, opponents=[None] + [policy] * (game.players - 1))
        return (
            [(policy(view), policy.chances(view), [bot(view) for bot in bots]) for view in views],
            cc.simulate(game, 4, 1, policy=policy).tobytes(),
            cc.search(views, even, 4, 1, policy=policy).visits.tobytes(),
            batch.keys().tobytes(),
            cc.solve(ending, 0),
        )

    assert together(work) == [work(0)] * THREADS


def test_fresh_seeds_never_repeat():
    count = 5000 * ROUNDS
    drawn = together(lambda _: [fresh_seed() for _ in range(count)])
    assert len(set().union(*drawn)) == THREADS * count


def test_only_one_thread_gives_a_game_its_rules():
    games = [cc.JinxHearts.__new__(cc.JinxHearts) for _ in range(50 * ROUNDS)]

    def work(index):
        own = []
        for game in games:
            with suppress(TypeError):
                game.__init__(players=2 + index)
                own.append(game)
        assert all(len(game.deal(0).hand_sizes) == game.players == 2 + index for game in own)
        return len(own)

    assert sum(together(work)) == len(games)


def test_a_trainer_loses_no_gradient():
    shared, alone = Trainer([cc.Hearts()], 1, 1), Trainer([cc.Hearts()], 1, 1)
    method = {"entropy_bonus": 0.1, "pull": 0, "trace_decay": 0.9, "least_slope": 0}
    served = together(lambda _: sum(unless_busy(shared.play, 0, 1, **method) for _ in range(20)))
    for _ in range(sum(served)):
        alone.play(0, 1, **method)
    assert np.array_equal(shared.workings()[1], alone.workings()[1])
