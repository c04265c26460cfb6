"""A policy as a player, and in playouts."""

import hashlib
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import cardcore as cc
from cardcore._learning.policy import policy_from
from probing import probes
from support import (
    ALL_GAMES,
    CPU_PATHS,
    default_games,
    endgame,
    every_game,
    play_randomly,
    run_python,
)
from view_support import assert_frequencies, some_positions


def noisy_policy(game, spread=30):
    """Every row counts in this one, also those that training never met."""
    shipped = cc.Policy.default(game)._contents
    weights = np.random.default_rng(0).integers(-spread, spread, shipped.weights.shape, np.int16)
    weights[:18] *= np.int16(5 if spread < 1000 else 1)
    return policy_from(shipped._replace(weights=weights))


def movers_views(game, deals):
    for state in some_positions(game, deals):
        if not state.is_over:
            yield state, state.view(state.player)


@every_game
def test_every_legal_move_has_a_chance_and_the_best_is_the_likeliest(game):
    policy = cc.Policy.default(game)
    bot = cc.bots.make("policy")
    for _, view in movers_views(game, 2):
        chances = policy.chances(view)
        assert list(chances) == view.legal_moves()
        assert min(chances.values()) > 0
        assert sum(chances.values()) == pytest.approx(1, abs=1e-12)
        assert chances[policy(view)] == max(chances.values())
        assert bot(view) == policy(view)


@every_game
def test_the_chances_are_the_same_in_all_worlds_that_the_mover_cannot_tell_apart(game):
    policy = noisy_policy(game)
    for index, (state, view) in enumerate(movers_views(game, 4)):
        seen = probes().seen_in_state(state, policy)
        assert seen["chances"] == pytest.approx(policy.chances(view), rel=1e-6)
        assert probes().seen_in_state(view.sample(index), policy) == seen
        assert max(map(max, seen["moves"])) < seen["table_size"] == len(policy._weights) - 18


def states_of_all_kinds(game):
    """Of several deals and phases. Every other deal is a later one of a match, if it has any."""
    states = []
    for number in range(6):
        totals = [(number * 37 + 29 * seat) % 25 for seat in range(game.players)]
        is_later = number % 2 and game.name == "hearts"
        state = game.deal(number, number=number, totals=totals if is_later else None)
        for moves in range(0, game.max_length, 1 + game.max_length // 25):
            states.append(play_randomly(state.clone(), number, moves + number % 3))
    return states


@every_game
def test_a_position_has_the_same_chances_whichever_others_share_its_lanes(game):
    policy, states = noisy_policy(game), states_of_all_kinds(game)
    expected = np.zeros((len(states), game.num_moves))
    for row, state in zip(expected, states, strict=True):
        if not state.is_over:
            chances = policy.chances(state.view(state.player))
            row[list(chances)] = list(chances.values())
    for seed, size in enumerate([len(states), len(states), 7, 3, 2]):
        order = np.random.default_rng(seed).permutation(len(states))[:size]
        logits = cc.Batch.from_states([states[index] for index in order]).logits(policy)
        assert np.exp(logits) == pytest.approx(expected[order], rel=1e-5)


@every_game
def test_a_batch_chooses_what_the_policy_would_in_each_row(game):
    policy = noisy_policy(game)
    states = [state for state in states_of_all_kinds(game) if not state.is_over]
    chosen = cc.Batch.from_states(states).choose(policy, temperature=0)
    assert chosen.tolist() == [policy(state.view(state.player)) for state in states]


def score_chances(state, policy, known):
    """The exact distribution of the scores, when each mover asks the policy about its view."""
    if state.is_over:
        return {state.scores(): 1}
    # In 4A4, whose passes make a vast tree, the key tells all that a policy sees of one deal.
    key = state.key() if state.game.name == "4a4" else tuple(state.history())
    if key in known:
        return known[key]
    found = known[key] = Counter()
    for move, chance in policy.chances(state.view(state.player)).items():
        after = state.clone()
        after.play(move)
        for scores, later in score_chances(after, policy, known).items():
            found[scores] += chance * later
    return found


@every_game
def test_playouts_draw_each_move_by_the_chances_of_its_movers_view(game):
    policy = noisy_policy(game)
    for seed in range(2):
        state = endgame(game, seed, min(3 * game.players, 10))
        if game.name == "4a4":
            state = short_4a4_ending(game, seed)
        drawn = map(tuple, state.playouts(1000, seed, policy=policy).tolist())
        assert_frequencies(drawn, score_chances(state, policy, {}))


def short_4a4_ending(game, first_seed):
    for seed in range(1000 * first_seed, 1000 * (first_seed + 1)):
        state = endgame(game, seed, 2)
        if sum(state.hand_sizes) <= 6:
            return state
    raise AssertionError("no deal had so short an ending")


@default_games
def test_evaluate_is_the_mean_of_playouts_in_sampled_worlds(game):
    policy = cc.Policy.default(game)
    state = next(
        state
        for seed in range(99)
        if len((state := play_randomly(game.deal(seed), seed, 24)).legal_moves()) > 1
    )
    view, seat = state.view(state.player), state.player
    values = view.evaluate(600, 1, policy=policy)
    assert list(values) == view.legal_moves()
    assert values == view.evaluate(600, 1, threads=3, policy=policy)
    for move in view.legal_moves()[:2]:
        returns = []
        for seed in range(600):
            world = view.sample(seed)
            world.play(move)
            scores = world.playouts(1, seed, policy=policy)[0]
            returns.append(game.score_sign * (scores[seat] - scores.mean()))
        error = np.std(returns) * math.sqrt(2 / len(returns))
        assert values[move] == pytest.approx(np.mean(returns), abs=4 * error + 1e-9)
    assert state.view((seat + 1) % 4).evaluate(5, policy=policy) == {}


@default_games
def test_playouts_that_share_their_first_moves_go_as_each_would_alone(game):
    policy = cc.Policy.default(game)
    for moves in 0, 20, 30, 44:
        state = play_randomly(game.deal(3), 3, moves=moves)
        # With more threads than rows, each row is a job of its own.
        alone = state.playouts(300, 4, threads=301, policy=policy)
        assert np.array_equal(state.playouts(300, 4, policy=policy), alone)


@default_games
def test_rows_depend_on_the_seed_and_their_number_alone(game):
    policy = cc.Policy.default(game)
    state = play_randomly(game.deal(1), 1, moves=2)
    for run in state.playouts, lambda *args, **more: cc.simulate(game, *args, **more):
        rows = run(200, 4, policy=policy)
        assert np.array_equal(run(200, 4, threads=3, policy=policy), rows)
        assert np.array_equal(run(37, 4, policy=policy), rows[:37])
        assert not np.array_equal(run(200, 5, policy=policy), rows)
        assert np.array_equal(run(200, 4, policy=None), run(200, 4))
    over = play_randomly(state, 1)
    assert over.playouts(2, policy=policy).tolist() == [list(over.scores())] * 2


def fingerprint():
    digest = hashlib.sha256()
    for game in ALL_GAMES:
        # The sums of the second overflow, as those of a strange file could.
        for policy in cc.Policy.default(game), noisy_policy(game, spread=32767):
            digest.update(cc.simulate(game, 40, 1, policy=policy))
            state = game.deal(1)
            digest.update(repr(policy.chances(state.view(state.player))).encode())
    return digest.hexdigest()


@pytest.mark.parametrize("cpu_path", CPU_PATHS)
def test_every_cpu_path_makes_the_same_moves(cpu_path):
    code = (
        f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
        "import cardcore, test_policy\n"
        "print(cardcore.cpu_path(), test_policy.fingerprint())"
    )
    assert run_python(code, cpu_path).split() == [cpu_path, fingerprint()]


@pytest.mark.parametrize(
    "game",
    [
        cc.Hearts.preset("omnibus"),
        cc.Hearts(players=3),
        cc.Hearts(players=5),
        cc.JinxHearts(players=6),
        cc.Quinto(),
        cc.FourAFour(),
    ],
    ids=repr,
)
def test_the_shipped_policy_beats_the_heuristic(game):
    deals = 50 if game.name == "4a4" else 400 if game.players == 5 else 150
    result = cc.duel(game, cc.Policy.default(game), cc.bots.make("heuristic", 1), deals, seed=1)
    lead, error = result.margin(0, 1)
    assert lead > 2 * error


def test_misuse_is_named():
    policy, state = cc.Policy.default("hearts"), cc.Quinto().deal(1)
    view = state.view(state.player)
    for use in (
        lambda given: state.playouts(1, policy=given),
        lambda given: cc.simulate(state.game, 1, policy=given),
        lambda given: view.evaluate(1, policy=given),
    ):
        with pytest.raises(ValueError, match="plays Hearts, not Quinto"):
            use(policy)
        with pytest.raises(TypeError, match="policy must be"):
            use("hearts")
        with pytest.raises(TypeError, match="has no weights"):
            use(cc.Policy.__new__(cc.Policy))
    with pytest.raises(ValueError, match="plays Hearts, not Quinto"):
        policy(view)
    with pytest.raises(TypeError, match="View"):
        policy(state)
    with pytest.raises(ValueError, match="seat 1 is not to move"):
        policy(cc.Hearts().deal(1).view(1))
    assert policy.chances(cc.Hearts().deal(1).view(1)) == {}
    with pytest.raises(TypeError, match=r"Policy\.default"):
        cc.Policy()
    with pytest.raises(cc.OptionError, match="policy must be"):
        cc.bots.make("policy", policy=3)
