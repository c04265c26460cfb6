"""The games inside the real OpenSpiel."""

import copy
import pickle
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import ismcts, mcts
from open_spiel.python.algorithms.generate_playthrough import playthrough
from open_spiel.python.observation import make_observation
from scipy.stats import chisquare

import cardcore as cc
from cardcore import openspiel
from cardcore._games import GAMES
from support import (
    deck_of,
    default_games,
    endgame,
    every_game,
    every_position,
    play_randomly,
    run_python,
)

PERFECT_RECALL = pyspiel.IIGObservationType(perfect_recall=True)


def every_state(game, seed):
    """Yield one state at each step of a random deal, from before the first card to the end."""
    rng = random.Random(seed)
    state = game.new_initial_state()
    yield state
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
        yield state


def after(game, actions, seed=0):
    return next(state for state in every_state(game, seed) if len(state.history()) == actions)


def shown_to(state, seat):
    return (
        state.information_state_string(seat),
        state.observation_string(seat),
        state.information_state_tensor(seat),
        state.observation_tensor(seat),
    )


@every_game
def test_openspiels_own_checks_pass(game):
    pyspiel.random_sim_test(openspiel.load(game), num_sims=1, serialize=True, verbose=False)


def test_they_pass_with_a_fixed_number_totals_and_an_observer():
    game = pyspiel.load_game("cardcore_quinto(number=7,totals=240 -10 240 -10,doubling=True)")
    assert (game.rules, game.number) == (cc.Quinto(doubling=True), 7)
    assert after(game, 48).deal.totals == (240, -10, 240, -10)
    pyspiel.random_sim_test(game, 2, True, False, observer=game.make_observer({}))


@every_game
def test_a_game_keeps_its_options_and_bounds(game):
    loaded = openspiel.load(game)
    for twin in (loaded, pyspiel.load_game(str(loaded)), pickle.loads(pickle.dumps(loaded))):
        assert twin.rules == game
        assert twin.get_type().short_name == f"cardcore_{game.name}"
        assert (twin.num_players(), twin.num_distinct_actions()) == (game.players, game.num_moves)
        assert (twin.min_utility(), twin.max_utility()) == (game.min_return, game.max_return)
        assert twin.observation_tensor_shape() == list(game.observation_shape)


@default_games
def test_the_name_alone_gives_the_default_game(game):
    assert pyspiel.load_game(f"cardcore_{game.name}").rules == game


@every_game
def test_chance_picks_the_number_and_deals_every_card_evenly(game):
    loaded = openspiel.load(game)
    states = every_state(loaded, seed=3)
    state = next(states)
    assert state.chance_outcomes() == [(number, 1 / game.players) for number in range(game.players)]
    while next(states).is_chance_node():
        left = sorted(set(deck_of(game)) - set(state.history()[1:]))
        assert state.chance_outcomes() == [(card, 1 / len(left)) for card in left]
    number, *cards = state.history()
    assert len(cards) + 1 == loaded.max_chance_nodes_in_history()
    assert state.deal.number == number
    assert state.deal.hand_sizes == game.deal(0, number).hand_sizes
    assert set(state.deal.hand((number + 1) % game.players)) == set(cards[:: game.players])


def test_the_number_sets_the_direction_of_the_pass():
    game = openspiel.load(cc.Hearts())
    offsets = []
    for number in range(4):
        state = game.new_initial_state()
        for action in (number, *range(52)):
            state.apply_action(action)
        offsets.append(state.deal.pass_offset)
    assert offsets == [1, 2, 3, 0]


@default_games
def test_a_mirror_follows_its_state(game):
    totals = [10, 20, 10, 20]
    for deal in list(every_position(game.deal(4, number=6, totals=totals), 4))[::-7]:
        state = openspiel.mirror(deal)
        assert state.deal == deal
        assert state.legal_actions() == deal.legal_moves()
        assert state.returns() == list(deal.returns())
        assert state.current_player() == (
            pyspiel.PlayerId.TERMINAL if deal.is_over else deal.player
        )
        assert state.observation_tensor(1) == deal.view(1).tensor().tolist()
        assert [*map(state.action_to_string, state.legal_actions())] == [
            *map(game.move_name, deal.legal_moves())
        ]


@default_games
def test_a_resampled_state_looks_the_same_to_its_seat_and_replays(game):
    loaded = openspiel.load(game)
    rng = random.Random(0)
    changed = 0
    for step, state in enumerate(every_state(loaded, seed=5)):
        seat = step % game.players
        other = state.resample_from_infostate(seat, rng.random)
        assert shown_to(other, seat) == shown_to(state, seat)
        replayed = loaded.new_initial_state()
        for action in other.history():
            replayed.apply_action_with_legality_check(action)
        assert (str(replayed), replayed.deal) == (str(other), other.deal)
        if state.deal is not None:
            assert other.deal.view(seat) == state.deal.view(seat)
        changed += str(other) != str(state)
    assert changed > step / 2


def test_being_asked_to_fork_shows_to_no_other_seat():
    states = every_state(openspiel.load(cc.FourAFour()), seed=1)
    asked = next(state for state in states if state.deal and state.deal.phase == cc.Phase.FORK)
    declined = asked.child(0)
    for seat in range(4):
        assert (shown_to(asked, seat) == shown_to(declined, seat)) == (seat != asked.deal.player)


@default_games
def test_information_states_differ_just_when_views_do(game):
    """Many short lines of play from two deals that share a hand, so that both cases are common."""
    loaded = openspiel.load(game, number=0)
    observer = make_observation(loaded, PERFECT_RECALL)
    rng = random.Random(0)
    seen = set()
    for start in (game.deal(1), game.deal(1).view(0).sample(2), endgame(game, 0, 9)):
        for _ in range(12):
            state = openspiel.mirror(start)
            while not state.is_terminal() and len(state.deal.history()) < len(start.history()) + 18:
                for seat in (0, 3):
                    observer.set_from(state, seat)
                    tensor = np.flatnonzero(observer.tensor), observer.tensor[observer.tensor != 0]
                    text = observer.string_from(state, seat)
                    seen.add((state.deal.view(seat), text, np.concatenate(tensor).tobytes()))
                state.apply_action(rng.choice(state.legal_actions()[:2]))
    for column in zip(*seen, strict=True):
        assert len(set(column)) == len(seen) > 50


def test_resampling_is_uniform_over_the_worlds_that_fit():
    deals = (endgame(cc.JinxHearts(players=3), seed, 6) for seed in range(100))
    deal = next(deal for deal in deals if deal.view(0).count_worlds() == 6)
    state, rng = openspiel.mirror(deal), random.Random(1)
    worlds = Counter(str(state.resample_from_infostate(0, rng.random)) for _ in range(600))
    assert len(worlds) == 6
    assert chisquare(list(worlds.values())).pvalue > 0.001


def test_resampling_follows_the_probability_sampler():
    state = after(openspiel.load(cc.Hearts()), 70)
    first, second, third = (
        state.resample_from_infostate(0, pyspiel.UniformProbabilitySampler(seed, 0, 1)).history()
        for seed in (1, 1, 2)
    )
    assert first == second != third


@default_games
@pytest.mark.parametrize("actions", [0, 20, 70])
def test_copies_are_equal_and_independent(game, actions):
    loaded = openspiel.load(game)
    state = after(loaded, actions)
    text, history = str(state), state.history()
    for twin in (
        state.clone(),
        copy.copy(state),
        copy.deepcopy(state),
        pickle.loads(pickle.dumps(state)),
        loaded.deserialize_state(state.serialize()),
        pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(loaded, state))[1],
    ):
        assert (str(twin), twin.history(), shown_to(twin, 1)) == (text, history, shown_to(state, 1))
        twin.apply_action(twin.legal_actions()[0])
        assert (str(state), state.history()) == (text, history)


def test_a_pickle_loads_in_a_process_that_has_registered_nothing():
    state = after(openspiel.load(cc.JinxHearts(players=5)), 50)
    code = f"import pickle; print(pickle.loads({pickle.dumps(state)!r}))"
    assert run_python(code) == f"{state}\n"


@default_games
def test_openspiels_ismcts_bot_plays(game):
    loaded = openspiel.load(game)
    rng = np.random.RandomState(0)
    evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
    bot = ismcts.ISMCTSBot(loaded, evaluator, uct_c=10, max_simulations=6, random_state=rng)
    state = loaded.new_initial_state()
    while not state.is_terminal():
        is_bot = state.current_player() in (0, 1)
        state.apply_action(bot.step(state) if is_bot else rng.choice(state.legal_actions()))
    assert state.returns() == list(state.deal.returns())


def test_openspiels_learning_environment_runs():
    environment = rl_environment.Environment("cardcore_jinx", players=3)
    environment.seed(0)
    step = environment.reset()
    while not step.last():
        seen = step.observations
        step = environment.step([seen["legal_actions"][seen["current_player"]][0]])
    assert step.rewards == list(environment.get_state.deal.returns())


@pytest.mark.parametrize(
    ("actions", "action", "message"),
    [
        ([], 4, "a deal number below 4, not 4"),
        ([0], 52, "there is no card 52"),
        ([0], -2, "there is no card -2"),
        ([0, 49], 49, "QS has been dealt already"),
        ([3, *range(52)], 4, "2C"),
    ],
)
def test_an_illegal_action_raises_and_changes_nothing(actions, action, message):
    state = openspiel.load(cc.Hearts()).new_initial_state()
    for earlier in actions:
        state.apply_action(earlier)
    text = str(state)
    with pytest.raises(cc.IllegalMove, match=message):
        state.apply_action(action)
    assert (str(state), state.history()) == (text, actions)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cardcore_jinx(players=7)", "players must be a whole number from 2 to 6"),
        ("cardcore_hearts(moon=sun)", "moon must be one of"),
        ("cardcore_hearts(number=-2)", "number must be from -1"),
        ("cardcore_hearts(totals=1 2)", "totals must have 4 entries"),
        ("cardcore_hearts(totals=a b c d)", "an int for each seat"),
        ("cardcore_quinto(totals=1 2 3 4)", "partners"),
    ],
)
def test_wrong_parameters_are_named(name, message):
    with pytest.raises(ValueError, match=message):
        pyspiel.load_game(name)


def test_other_wrong_calls_are_named():
    game = openspiel.load(cc.Hearts())
    with pytest.raises(TypeError, match="game must be a game"):
        openspiel.load("hearts")
    with pytest.raises(TypeError, match=r"must be a cardcore\.State"):
        openspiel.mirror(None)
    with pytest.raises(ValueError, match="number must be from 0"):
        openspiel.mirror(cc.Hearts().deal(0, number=2**31))
    with pytest.raises(ValueError, match="the 14s"):
        openspiel.mirror(cc.FourAFour().from_hands(cc.FourAFour().deal(0).dealt_hands, number=1))
    with pytest.raises(ValueError, match="player_id must be from 0 to 3"):
        game.new_initial_state().resample_from_infostate(4, random.random)
    with pytest.raises(ValueError, match="no chance node"):
        openspiel.mirror(play_randomly(cc.Hearts().deal(0), 0)).chance_outcomes()
    with pytest.raises(ValueError, match="takes no parameters"):
        make_observation(game, params={"cheat": True})
    public = pyspiel.IIGObservationType(True, False, pyspiel.PrivateInfoType.NONE)
    assert make_observation(game, public) is None


@pytest.mark.parametrize("name", GAMES)
def test_openspiel_writes_a_playthrough(name):
    assert "IsTerminal() = True" in playthrough(f"cardcore_{name}", None, seed=1)


def test_the_cpp_bots_work_or_raise_and_never_crash():
    printed = run_python("""if True:
        import pyspiel, cardcore as cc
        from cardcore.openspiel import mirror
        ours = mirror(cc.JinxHearts(players=2, passing=False).deal(1))
        theirs = pyspiel.load_game("kuhn_poker").new_initial_state().child(0).child(1)
        rollouts = pyspiel.RandomRolloutEvaluator(1, 1)
        most_visits = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        ismcts = pyspiel.ISMCTSBot(1, rollouts, 2.0, 5, -1, most_visits, False, False)
        wrapped = pyspiel.load_game("misere(game=cardcore_hearts())").new_initial_state()
        while wrapped.is_chance_node():
            wrapped.apply_action(wrapped.legal_actions()[0])
        for state in (ours, wrapped, theirs):
            mcts = pyspiel.MCTSBot(state.get_game(), rollouts, 2.0, 5, 10, False, 1, False)
            assert mcts.step(state) in state.legal_actions()
            for call in (mcts.mcts_search, ismcts.step, ismcts.get_policy, ismcts.step_with_policy):
                try:
                    call(state)
                    print("works")
                except (TypeError, pyspiel.SpielError):
                    print("raises")
    """)
    assert printed.split() == ["raises"] * 8 + ["works"] * 4


def test_a_missing_extra_is_named():
    code = """if True:
        import sys
        sys.modules["pyspiel"] = None
        try:
            import cardcore.openspiel
        except ImportError as error:
            print(error)
    """
    assert 'pip install ".[openspiel]"' in run_python(code)
