"""The search bots: legal in every phase, repeatable, within budget, and sensible."""

import copy
import math
import pickle
import random
import signal
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cardcore as cc
from cardcore.bots._ismcts import IsmctsBot
from cardcore.bots._pimc import PimcBot
from support import (
    CPU_PATHS,
    DEFAULT_GAMES,
    default_games,
    endgame,
    every_game,
    every_position,
    lopsided_deal,
    play_randomly,
    run_python,
)

both_bots = pytest.mark.parametrize("kind", [PimcBot, IsmctsBot])


def choices(state, seed):
    """The mover's view wherever it has a choice, in one random deal."""
    return [
        position.view(position.player)
        for position in every_position(state, seed)
        if len(position.legal_moves()) > 1
    ]


def opening(game):
    return choices(game.deal(0), 0)[0]


@both_bots
@every_game
def test_moves_are_legal_in_every_phase(kind, game):
    bots = [kind(0, simulations=1), kind(1, simulations=150)]
    for seed, state in enumerate([game.deal(0), lopsided_deal(game, 1, 1), game.deal(2, 2)]):
        for position in every_position(state, seed):
            if not position.is_over:
                view = position.view(position.player)
                for bot in bots:
                    move = bot(view)
                    assert type(move) is int and move in position.legal_moves()


@both_bots
@default_games
def test_a_move_depends_on_the_seed_and_the_view_alone(kind, game):
    views = choices(game.deal(3), 3)
    bot = kind(7, simulations=100)
    found = [bot.analyse(view) for view in views]
    twin = pickle.loads(pickle.dumps(bot))
    elsewhere = [view.sample(1).view(view.seat) for view in reversed(views)]
    assert [twin.analyse(view) for view in elsewhere] == found[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bot.analyse, views)) == found
    assert [kind(8, simulations=100).analyse(view) for view in views] != found
    assert [bot(view) for view in views] == [max(each, key=each.get) for each in found]


def test_every_cpu_path_and_process_searches_alike():
    code = """
import cardcore as cc
from cardcore.bots._ismcts import IsmctsBot
from cardcore.bots._pimc import PimcBot
for game in cc.Hearts(), cc.JinxHearts(players=5), cc.Quinto.preset("hoyle"), cc.FourAFour():
    state = game.deal(1)
    while not state.is_over:
        view = state.view(state.player)
        print(IsmctsBot(3, simulations=600).analyse(view))
        print(PimcBot(3, simulations=200).analyse(view))
        state.play(PimcBot(3, simulations=20)(view))
"""
    assert len({run_python(code, path) for path in CPU_PATHS}) == 1


# With a moon to shoot, pimc also plays out plans that it does not report.
@pytest.mark.parametrize("game", [cc.Hearts(moon="off"), *DEFAULT_GAMES[1:]], ids=repr)
def test_simulations_are_counted(game):
    view = opening(game)
    moves = len(view.legal_moves())
    for budget in (1, 100, 3000):
        tree = IsmctsBot(0, simulations=budget).analyse(view)
        assert sum(estimate.simulations for estimate in tree.values()) == budget
        # Each world is finished for all the moves that are left.
        flat = PimcBot(0, simulations=budget).analyse(view)
        assert budget <= sum(estimate.simulations for estimate in flat.values()) < budget + moves
        for estimate in [*tree.values(), *flat.values()]:
            assert game.min_return <= estimate.mean <= game.max_return


@both_bots
@default_games
def test_a_time_budget_is_used_and_ends(kind, game):
    view = opening(game)
    start, cpu_start = time.perf_counter(), time.thread_time()
    assert kind(0, seconds=0.05)(view) in view.legal_moves()
    assert time.perf_counter() - start >= 0.05
    # A busy machine stretches the clock's time, but not the CPU's.
    assert time.thread_time() - cpu_start < 0.1
    assert kind(0, seconds=1e-12)(opening(game)) in opening(game).legal_moves()


@both_bots
def test_a_forced_move_takes_no_search(kind):
    state = cc.Hearts(passing=False).deal(0)
    assert kind(0, seconds=10**6)(state.view(state.player)) == state.game.parse_move("2C")


def open_endgames(game, moves_left):
    """With two seats and no face-down card, a view hides nothing."""
    for seed in range(60):
        state = endgame(game, seed, moves_left)
        values = cc.solve(state).move_values
        if len(set(values.values())) > 1:
            yield state.view(state.player), values


def test_pimc_solves_small_endgames():
    for view, values in open_endgames(cc.JinxHearts(players=2), 10):
        for bot in (PimcBot(0, simulations=2000), PimcBot(0, simulations=2000, solve_cards=10)):
            assert {move: each.mean for move, each in bot.analyse(view).items()} == values


@pytest.mark.parametrize("budget", [{"simulations": 300}, {"seconds": 0.002}])
@default_games
def test_pimc_plays_out_worlds_that_are_too_large_to_solve(game, budget):
    bot = PimcBot(0, solve_cards=54, **budget)
    views = choices(game.deal(0), 0)
    for view in views[::3]:
        assert bot(view) in view.legal_moves()
    if "simulations" in budget:
        assert bot.analyse(views[0]) == PimcBot(0, solve_cards=0, **budget).analyse(views[0])


@both_bots
def test_it_gives_the_queen_to_the_ace(kind):
    game = cc.Hearts(passing=False)
    state = game.from_hands(
        [
            "2C 3C 4C 2D 3D 4D 2H 3H 4H 5H 2S 3S 4S",
            "5C 6C 7C 5D 6D 7D 6H 7H 8H 9H TH KS AS",
            "8C 9C TC 8D 9D TD JD JH QH 5S 6S 7S QS",
            "JC QC KC AC QD KD AD KH AH 8S 9S TS JS",
        ]
    )
    for move in ["2C", "5C", "8C", "AC", "8S", "2S", "AS"]:
        state.play(move)
    assert game.move_name(kind(0, simulations=2000)(state.view(2))) == "QS"


def test_pimc_shoots_the_moon_with_a_strong_hand():
    game = cc.Hearts()
    strong = game.cards("AH KH QH JH 2H AS KS QS AC KC AD 3D 4C")
    rest = [card for card in range(52) if card not in strong]
    bot, moons = PimcBot(0, simulations=1000), 0
    for seed in range(20):
        random.Random(seed).shuffle(rest)
        state = game.from_hands([strong, rest[:13], rest[13:26], rest[26:]])
        while not state.is_over:
            if state.player == 0:
                state.play(bot(state.view(0)))
            else:
                play_randomly(state, state.key(), 1)
        moons += state.scores() == (0, 26, 26, 26)
    assert moons >= 10


@both_bots
def test_a_move_that_ends_the_deal_is_valued_as_the_worlds_say(kind):
    for seed in range(20):
        state = play_randomly(cc.FourAFour().deal(seed), seed)
        last = state.undo()
        view = state.view(state.player)
        tries, mean = kind(0, simulations=2000).analyse(view)[last]
        returns = []
        for world in map(view.sample, range(300)):
            world.play(last)
            returns.append(world.returns()[view.seat])
        error = statistics.stdev(returns) * math.sqrt(1 / tries + 1 / len(returns))
        assert abs(mean - statistics.fmean(returns)) <= 5 * error + 0.5


@both_bots
@default_games
def test_it_beats_random_play(kind, game):
    bot = kind(0, simulations=100)
    returns = []
    for seed in range(160):
        state, seat = game.deal(seed, seed), seed % 4
        while not state.is_over:
            if state.player == seat:
                state.play(bot(state.view(seat)))
            else:
                play_randomly(state, state.key(), 1)
        returns.append(state.returns()[seat])
    assert statistics.fmean(returns) > 3 * statistics.stdev(returns) / math.sqrt(len(returns))


@both_bots
def test_ctrl_c_stops_it_and_other_threads_run_meanwhile(kind):
    view = opening(cc.Hearts())
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        kind(0, simulations=10**8)(view)
    timer.join()


@pytest.mark.parametrize(
    ("bot", "text"),
    [
        (PimcBot(1), "PimcBot(seed=1, simulations=5000)"),
        (PimcBot(1, seconds=1, solve_cards=0), "PimcBot(seed=1, seconds=1.0, solve_cards=0)"),
        (IsmctsBot(np.int8(2), simulations=np.int64(9)), "IsmctsBot(seed=2, simulations=9)"),
        (
            IsmctsBot(2, seconds=np.float32(0.5), exploration=3, megabytes=1),
            "IsmctsBot(seed=2, seconds=0.5, exploration=3.0, megabytes=1)",
        ),
    ],
)
def test_repr_and_pickle_keep_the_settings(bot, text):
    assert repr(bot) == repr(pickle.loads(pickle.dumps(bot))) == repr(copy.deepcopy(bot)) == text
    assert text.lower().startswith(bot.name)


@both_bots
def test_a_fresh_seed_is_drawn_once(kind):
    bot = kind()
    assert bot.seed != kind().seed
    assert pickle.loads(pickle.dumps(bot)).seed == bot.seed
    assert (bot.simulations, bot.seconds) == (5000, None)


@both_bots
@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"simulations": 5, "seconds": 1}, ValueError, "not both"),
        ({"simulations": 0}, ValueError, "simulations must be from 1"),
        ({"simulations": 2**70}, ValueError, "simulations must be from 1"),
        ({"simulations": 1.5}, TypeError, "simulations must be an int"),
        ({"seconds": 0}, ValueError, "seconds must be above 0"),
        ({"seconds": math.nan}, ValueError, "seconds must be above 0"),
        ({"seconds": math.inf}, ValueError, "seconds must be above 0"),
        ({"seconds": 10**400}, ValueError, "seconds must be above 0"),
        ({"seconds": "1"}, TypeError, "seconds must be a number"),
        ({"seconds": True}, TypeError, "seconds must be a number"),
        ({"seed": -1}, ValueError, "seed must be"),
    ],
)
def test_bad_settings(kind, settings, error, words):
    with pytest.raises(error, match=words):
        kind(**settings)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(PimcBot, "solve_cards"), (IsmctsBot, "exploration"), (IsmctsBot, "megabytes")],
)
def test_bad_options(kind, name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        kind(**{name: -1})


@both_bots
def test_views_with_no_move(kind):
    state = cc.Hearts().deal(0)
    for ask in (kind(0), kind(0).analyse):
        with pytest.raises(TypeError, match="takes a View"):
            ask(state)
        with pytest.raises(ValueError, match="seat 1's view, and seat 0 is to move"):
            ask(state.view(1))
        with pytest.raises(ValueError, match="the deal is over"):
            ask(endgame(cc.Hearts(), 0, 0).view(0))
