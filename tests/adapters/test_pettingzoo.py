"""The PettingZoo environments, against the real package."""

import copy
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import cardcore as cc
from cardcore.pettingzoo import env
from support import default_games, every_game, run_python
from view_support import ASKING

# Its advice against dicts, which are how PettingZoo's own card games carry their masks.
pytestmark = [
    pytest.mark.filterwarnings("ignore:Observation is not a NumPy array"),
    pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be"),
]


def started(game, seed=0, **keywords):
    table = env(game, **keywords)
    table.reset(seed=seed, options={"number": 0})
    return table


@every_game
def test_pettingzoos_api_test(game):
    table = env(game)
    for seat, agent in enumerate(table.possible_agents):
        table.action_space(agent).seed(seat)
    api_test(table, num_cycles=100)


@default_games
def test_pettingzoos_seed_and_render_tests(game):
    seed_test(lambda: env(game), num_cycles=100)
    render_test(lambda render_mode: env(game, render_mode))


@every_game
def test_an_episode_is_the_deal_of_its_seed(game):
    table, state, rng = started(game, seed=5), game.deal(5), random.Random(0)
    left = {}
    for agent in table.agent_iter():
        _, reward, is_over, is_cut, info = table.last()
        assert (is_over, is_cut) == (state.is_over, False)
        for seat, other in enumerate(table.possible_agents):
            seen = table.observe(other)
            assert table.observation_space(other).contains(seen)
            assert np.array_equal(seen["observation"], state.view(seat).tensor())
            legal = (state if seat == state.player else state.view(seat)).legal_moves()
            assert np.flatnonzero(seen["action_mask"]).tolist() == legal
            assert seen["action_mask"].dtype == np.int8
        if is_over:
            left[agent] = reward, info["score"]
            table.step(None)
        else:
            assert (agent, reward) == (f"player_{state.player}", 0)
            move = rng.choice(state.legal_moves())
            state.play(move)
            table.step(move)
    assert list(left) == table.possible_agents
    assert list(left.values()) == list(zip(state.returns(), state.scores(), strict=True))


def test_being_asked_to_fork_or_hook_shows_in_no_other_observation():
    table, rng = started("4a4"), random.Random(0)

    def seen_by(agents):
        return [[part.tolist() for part in table.observe(agent).values()] for agent in agents]

    refused = []
    for _ in range(30):
        table.reset()
        while not table.deal.is_over:
            move = rng.choice(table.deal.legal_moves())
            others = [agent for agent in table.agents if agent != table.agent_selection]
            phase, before = table.deal.phase, seen_by(others)
            table.step(move)
            if phase in ASKING and table.game.move_name(move) == "pass":
                assert seen_by(others) == before
                refused.append(phase)
    assert set(refused) == set(ASKING)


def test_resets_go_through_the_deal_numbers():
    game = cc.Hearts()
    table = started(game, seed=3)
    for number in (1, 2):
        table.reset()
        assert table.deal == game.deal(3, number)
    table.reset(options={"number": 7, "totals": [1, 2, 3, 4]})
    assert table.deal == game.deal(3, 7, [1, 2, 3, 4])
    table.reset(seed=np.int64(3))
    assert table.deal == game.deal(3, table.deal.number)
    assert started(game, seed=None).deal != started(game, seed=None).deal


@every_game
def test_a_seed_for_each_episode_gives_every_dealer_alike(game):
    table, counts = env(game), Counter()
    for seed in range(60):
        table.reset(seed=seed)
        counts[table.deal.number] += 1
    assert counts == dict.fromkeys(range(game.players), 60 // game.players)


def test_a_game_by_name_and_with_options():
    assert env("jinx", players=3).possible_agents == ["player_0", "player_1", "player_2"]
    assert env(cc.Hearts(target=50), passing=False).game == cc.Hearts(target=50, passing=False)
    assert [str(env(name)) for name in ("4a4", "quinto")] == [
        "cardcore_4a4_v0",
        "cardcore_quinto_v0",
    ]


def test_rendering(capsys):
    state = cc.Quinto().deal(0)
    assert started("quinto", render_mode="ansi").render() == str(state)
    assert not capsys.readouterr().out
    table = started("quinto", render_mode="human")
    assert capsys.readouterr().out.strip() == str(state)
    table.step(state.legal_moves()[0])
    assert capsys.readouterr().out.strip() == str(table.deal) != str(state)
    with pytest.warns(UserWarning, match="render_mode"):
        started("quinto").render()


def test_a_pickled_environment_goes_on():
    table = started("hearts")
    table.step(table.deal.legal_moves()[0])
    twin = pickle.loads(pickle.dumps(table))
    assert twin.deal == table.deal
    twin.reset()
    assert twin.deal == cc.Hearts().deal(0, 1)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda table: table.step(51), cc.IllegalMove, "2C|does not hold"),
        (lambda table: table.step(99), cc.IllegalMove, "no move 99"),
        (lambda table: table.step(0.0), TypeError, "float"),
        (lambda table: table.step(None), TypeError, "must move"),
        (lambda table: table.observe("north"), ValueError, "player_0, player_1"),
        (lambda table: table.reset(seed=-1), ValueError, "seed"),
        (lambda table: table.reset(seed=1, options={"totals": [0]}), ValueError, "totals"),
        (lambda table: table.reset(options=3), TypeError, "dict"),
        (lambda table: table.reset(options={"state": 3}), ValueError, "no option 'state'"),
        (lambda table: env("bridge"), cc.OptionError, "hearts"),
        (lambda table: env("hearts", jokers=True), cc.OptionError, "passing"),
        (lambda table: env(cc.Hearts), TypeError, "a game or its name"),
        (lambda table: env("hearts", "rgb_array"), ValueError, "render_mode"),
    ],
)
def test_bad_input_changes_nothing(call, error, message):
    game = cc.Hearts(passing=False)
    table = started(game)
    with pytest.raises(error, match=message):
        call(table)
    assert (table.deal, table.agent_selection) == (game.deal(0), f"player_{game.deal(0).player}")
    table.reset()
    assert table.deal == game.deal(0, 1)


def test_a_missing_extra_says_what_to_install():
    code = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
try:
    import cardcore.pettingzoo
except ImportError as error:
    print(error)
"""
    assert 'pip install ".[pettingzoo]"' in run_python(code)


def test_copies_of_a_new_environment_get_deals_of_their_own():
    table = env("hearts")
    copies = [copy.deepcopy(table) for _ in range(4)]
    for twin in copies:
        twin.reset()
    assert len({twin.deal.key() for twin in copies}) == 4


@default_games
def test_the_state_shows_all_the_cards(game):
    table = env(game)
    table.reset(seed=1)
    while not table.deal.is_over:
        state, deal = table.state(), table.deal
        assert table.state_space.contains(state)
        piles, mover, tensors = np.split(
            state, np.cumsum([(game.players + 1) * game.num_cards, game.players])
        )
        assert [game.cards(np.flatnonzero(row)) for row in piles.reshape(-1, game.num_cards)] == [
            *map(deal.hand, range(game.players)),
            deal.face_down,
        ]
        assert list(np.flatnonzero(mover)) == [deal.player]
        assert (tensors.reshape(game.players, -1)[-1] == deal.view(game.players - 1).tensor()).all()
        table.step(deal.legal_moves()[-1])
