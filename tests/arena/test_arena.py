"""`cc.arena`: what it plays, what it finds, and how it stops."""

import math
import multiprocessing
import os
import pickle
import tempfile
import threading
import time
import traceback
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest
from scipy.stats import sem

import cardcore as cc
from arena_players import (
    InStep,
    cheats,
    dies_late,
    fails_late,
    highest_by_name,
    lowest,
    plays_as_file_says,
    raises_with_a_lock,
)
from cardcore._arena import tasks
from processes import wait_until
from support import DEFAULT_GAMES

HEARTS = cc.Hearts()
PLAYERS = [cc.bots.make("heuristic", 1), cc.bots.make("random", 2), lowest, highest_by_name]


@pytest.mark.parametrize("game", [*DEFAULT_GAMES, cc.JinxHearts(players=3)], ids=repr)
def test_every_deal_is_played_with_every_rotation(game, tmp_path):
    players = PLAYERS[: 2 if game.name == "quinto" else game.players]
    sides, ticks = len(players), []
    result = cc.arena(
        game, players, 6, seed=7, seating="fixed", records=tmp_path / "all", progress=ticks.append
    )
    expected, returns = [], np.zeros((6, sides))
    for number in range(6):
        for rotation in range(sides):
            seated = players[-rotation:] + players[:-rotation]
            state = game.deal(7, number)
            while not state.is_over:
                state.play(seated[state.player % sides](state.view(state.player)))
            expected.append(state)
            returns[number] += [state.returns()[seated.index(player)] for player in players]
    returns /= sides
    assert list(cc.read_records(tmp_path / "all")) == expected
    assert result.returns == pytest.approx(returns)
    assert result.means == pytest.approx(returns.mean(axis=0))
    assert result.errors == pytest.approx(sem(returns))
    leads = returns[:, 0] - returns[:, 1]
    with pytest.warns(UserWarning, match='seating="mixed"') if sides > 2 else nullcontext():
        assert result.margin(0, 1) == pytest.approx((leads.mean(), sem(leads)))
    assert result.margin(0)[0] == pytest.approx(result.means[0] * sides / (sides - 1))
    assert result.names == ("heuristic", "random", "lowest", "highest_by_name")[:sides]
    assert (result.deals, sum(ticks)) == (6, 6)


def test_the_luck_of_the_cards_cancels():
    result = cc.arena(HEARTS, [PLAYERS[1]] * 4, 5)
    assert result.means == result.errors == (0, 0, 0, 0)


def test_a_result_is_a_value_that_names_its_seed():
    result = cc.arena(HEARTS, iter(PLAYERS), 1, names=list("abcd"))
    assert all(map(math.isnan, result.errors))
    assert result == cc.arena(HEARTS, PLAYERS, 1, result.seed, names=list("abcd"))
    assert result == pickle.loads(pickle.dumps(result)) != cc.arena(HEARTS, PLAYERS, 2, result.seed)
    assert "'a' " in repr(result)
    with pytest.raises(ValueError, match="read-only"):
        result.returns[0, 0] = 1
    with pytest.raises(ValueError, match="rival must be from 0 to 3"):
        result.margin(0, 4)


def hosts_listened_on(pids):
    psutil = pytest.importorskip("psutil")
    sockets = (socket for pid in pids for socket in psutil.Process(pid).net_connections())
    return {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN}


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "threads":
        with ThreadPoolExecutor(3) as pool:
            yield pool
    elif request.param == "processes":
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool
    else:
        distributed = pytest.importorskip("distributed")
        with (
            distributed.LocalCluster(
                n_workers=2,
                threads_per_worker=1,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                host="127.0.0.1",
                dashboard_address=None,
            ) as cluster,
            distributed.Client(cluster) as client,
        ):
            pids = client.run(os.getpid).values()
            assert os.getpid() not in pids
            assert hosts_listened_on([os.getpid(), *pids]) == {"127.0.0.1"}
            yield client.get_executor()


@pytest.mark.parametrize("in_flight", [2, 128])
def test_the_split_changes_nothing(executor, in_flight, tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    result = cc.arena(HEARTS, PLAYERS, 25, 3, executor, records=there, in_flight=in_flight)
    assert result == cc.arena(HEARTS, PLAYERS, 25, 3, records=here)
    assert here.read_bytes() == there.read_bytes()


@pytest.mark.parametrize("matches", [False, True])
def test_a_long_duel_is_the_same_however_it_is_split(executor, matches):
    game, error = cc.JinxHearts(players=3, passing=False), 0.04 if matches else 0.3
    play = partial(cc.duel, game, seed=3, matches=matches, other=PLAYERS[1])
    whole = play(lowest, error=error)
    assert whole == play(lowest, error=error, executor=executor)
    parts = range(7, whole.deals, 2), range(7), range(8, whole.deals, 2)
    assert whole == sum(play(InStep(lowest), deals=part, executor=executor) for part in parts)


def test_a_second_run_does_not_get_the_first_ones_results(executor, tmp_path):
    def interrupt(count):
        raise KeyboardInterrupt

    model = tmp_path / "model"
    play = partial(cc.duel, HEARTS, partial(plays_as_file_says, model), PLAYERS[1], 8, 3)
    with pytest.raises(KeyboardInterrupt) as kept:
        play(executor, progress=interrupt)
    model.touch()
    assert play(executor) == play()
    assert kept.value.result.deals == 1


def test_equal_runs_never_send_equal_tasks():
    class Spy(LazyExecutor):
        def submit(self, task, *args):
            sent.append(pickle.dumps(args))
            return super().submit(task, *args)

    sent = []
    assert cc.arena(HEARTS, PLAYERS, 1, 3, Spy()) == cc.arena(HEARTS, PLAYERS, 1, 3, Spy())
    assert len(set(sent)) == 2


def failure(players, executor=None, **keywords):
    with pytest.raises(cc.PlayerError) as caught:
        cc.arena(HEARTS, players, 12, 3, executor, **keywords)
    return caught.value


@pytest.mark.parametrize("bad", [fails_late, raises_with_a_lock, cheats])
def test_a_failure_crosses_processes_whole(executor, bad):
    players = [lowest, lowest, bad, lowest]
    here, there = failure(players), failure(players, executor)
    in_step = failure([InStep(player) for player in players], executor)
    assert here.result.deals == (0 if bad is cheats else 3)
    assert bad is cheats or bad.__name__ in "".join(traceback.format_exception(there))
    here.__cause__ = here.__context__ = None  # Dask puts these in every pickle of an exception
    for error in (there, in_step, pickle.loads(pickle.dumps(here))):
        assert error.result == here.result
        assert str(error) == str(here)
        assert (error.name, error.index, error.seat) == (bad.__name__, 2, here.seat)
        assert error.record == here.record


def test_the_record_of_a_failure_reproduces_it():
    error = failure([lowest, fails_late, lowest, lowest], seating="fixed")
    assert "'fails_late' (seat 1, deal 3" in str(error)
    assert "ideas" in str(error) and "arena_players.py, line" in str(error)
    assert str(error).isprintable()
    with pytest.raises(type(error.__cause__)):
        fails_late(cc.from_record(error.record).view(error.seat))


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        (cheats, "does not hold"),
        (lambda view: None, "returned None"),
        (lambda view: 10**30, "returned 1000"),
        (lambda view: "nonsense", "cannot read"),
        (lambda view: exit(1), "raised SystemExit"),
    ],
)
def test_a_wrong_answer_names_its_cause(player, cause):
    assert cause in str(failure([player] * 4))


class LazyExecutor(Executor):
    """Runs a task only when its result is asked for."""

    def __init__(self):
        self.futures = []
        self.most_waiting = 0

    def submit(self, task, *args):
        future = Future()
        future.result = lambda timeout=None: future.set_result(task(*args)) or Future.result(future)
        self.futures.append(future)
        self.most_waiting = max(self.most_waiting, sum(not f.done() for f in self.futures))
        return future


def test_work_in_flight_is_bounded_and_cancelled_by_ctrl_c():
    def progress(count):
        if len(executor.futures) > 7:
            raise KeyboardInterrupt

    executor = LazyExecutor()
    with pytest.raises(KeyboardInterrupt):
        cc.arena(HEARTS, PLAYERS, 10**9, 1, executor, progress=progress, in_flight=5)
    assert executor.most_waiting == 5
    assert [future.cancelled() for future in executor.futures] == [False] * 4 + [True] * 4


def test_the_window_of_tasks_widens_by_degrees(monkeypatch):
    monkeypatch.setattr(tasks, "_MOST_DEALS_IN_TASK", 1)
    executor, sent = LazyExecutor(), []
    cc.duel(
        HEARTS,
        *PLAYERS[:2],
        60,
        1,
        executor,
        in_flight=20,
        progress=lambda _: sent.append(len(executor.futures)),
    )
    assert sent[:3] == [4, 6, 8] and executor.most_waiting == 20


def test_ctrl_c_stops_running_tasks_at_their_next_move(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    is_stuck, may_go_on, late_moves = threading.Event(), threading.Event(), []

    def slow(view):
        if view.number:
            is_stuck.set()
            may_go_on.wait()
            time.sleep(0.02)
            late_moves.append(view.number)
        # The first deal must not end before a later one has begun.
        assert is_stuck.wait(60)
        return lowest(view)

    def interrupt(count):
        raise KeyboardInterrupt

    with ThreadPoolExecutor(2) as pool:
        with pytest.raises(KeyboardInterrupt) as caught:
            cc.arena(HEARTS, [slow] * 4, 100, 1, pool, progress=interrupt)
        may_go_on.set()
    assert 1 <= len(late_moves) <= 2 and not list(tmp_path.iterdir())
    assert caught.value.result == cc.arena(HEARTS, [lowest] * 4, 1, 1, names=["slow"] * 4)


def test_a_worker_that_dies_leaves_the_finished_deals():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        with pytest.raises(BrokenExecutor) as caught:
            cc.duel(HEARTS, dies_late, PLAYERS[1], 10**6, 1, pool, in_flight=4000)
        wait_until(lambda: not any(worker.is_alive() for worker in pool._processes.values()))
    result = caught.value.result
    assert result == cc.duel(HEARTS, dies_late, PLAYERS[1], result.deals, 1)


def test_quick_deals_share_a_task(monkeypatch):
    monkeypatch.setattr(tasks, "_TASK_SECONDS", 10**6)
    executor = LazyExecutor()
    assert cc.arena(HEARTS, [lowest] * 4, 300, 1, executor, in_flight=1).deals == 300
    assert len(executor.futures) == 3


@pytest.mark.parametrize(
    ("change", "kind", "cause"),
    [
        ({"game": "hearts"}, TypeError, "game must be"),
        ({"game": cc.Quinto()}, ValueError, "2 players, one for each team, not more"),
        ({"players": PLAYERS[:3]}, ValueError, "4 players, one for each seat, not 3"),
        ({"players": lowest}, TypeError, "players must be a list"),
        ({"players": ["random"] * 4}, TypeError, "player 0 must be a callable"),
        ({"deals": 0}, ValueError, "deals must be from 1"),
        ({"deals": 2.5}, TypeError, "deals must be an int"),
        ({"deals": None}, TypeError, "number of deals, or an error"),
        ({"deals": range(3, 3)}, ValueError, "one or more"),
        ({"deals": range(-1, 3)}, ValueError, "from 0"),
        ({"deals": range(3, 0, -1)}, ValueError, "rising"),
        ({"deals": range(10**30)}, ValueError, "999,999,999"),
        ({"deals": range(0, 9, 2), "error": 1}, ValueError, "step of 1"),
        ({"error": 0}, ValueError, "above 0"),
        ({"error": math.nan}, ValueError, "above 0"),
        ({"error": 10**400}, ValueError, "above 0"),
        ({"error": "0.1"}, TypeError, "must be a number"),
        ({"seating": "random"}, ValueError, '"fixed" or "mixed"'),
        ({"matches": 5}, TypeError, "True or False"),
        ({"overwrite": "no"}, TypeError, "True or False"),
        ({"seed": -1}, ValueError, "seed"),
        ({"executor": 4}, TypeError, "concurrent.futures"),
        ({"names": [1, 2, 3, 4]}, TypeError, "a name must be"),
        ({"progress": True}, TypeError, "progress must be"),
        ({"in_flight": 0}, ValueError, "in_flight"),
        ({"records": "no/such/folder/deals"}, FileNotFoundError, "no/such"),
    ],
)
def test_wrong_arguments_stop_it_before_any_play(change, kind, cause):
    with pytest.raises(kind, match=cause):
        cc.arena(**{"game": HEARTS, "players": [cheats] * 4, "deals": 2, **change})
