"""`cc.search` and `bots.from_model`: honest, repeatable, sensible, and clear about bad input."""

import math
import pickle
import signal
import threading

import numpy as np
import pytest

import cardcore as cc
from support import default_games, endgame, every_game, every_position, play_randomly
from toy_models import Scrambled, choices, even, highest, open_endgames

HEARTS = cc.Hearts(passing=False)


def assert_same(one, other):
    for ours, theirs in zip(one, other, strict=True):
        np.testing.assert_array_equal(ours, theirs)


def masks_of(views):
    legal = np.zeros((len(views), views[0].game.num_moves), bool)
    for row, view in enumerate(views):
        legal[row, view.legal_moves()] = True
    return legal


@every_game
def test_results_fit_together_in_every_phase(game):
    views = [each.view(each.player) for each in every_position(game.deal(1), 1) if not each.is_over]
    legal, rows = masks_of(views), np.arange(len(views))
    for simulations, with_values in [(1, True), (3, False), (21, True)]:
        found = cc.search(views, Scrambled(game, with_values), simulations, 0, temperature=1)
        assert legal[rows, found.moves].all() and found.visits[rows, found.moves].all()
        assert (found.visits.sum(axis=1) == simulations).all()
        assert not found.visits[~legal].any() and not found.targets[~legal].any()
        assert (np.isnan(found.move_values) == (found.visits == 0)).all()
        np.testing.assert_allclose(found.targets.sum(axis=1), 1)


@default_games
def test_no_hidden_card_reaches_the_model_or_a_result(game):
    views = choices(game.deal(2), 2)
    elsewhere = [view.sample(9).view(view.seat) for view in views]
    assert sum(view.count_worlds() > 1 for view in views) > 10
    here, there = Scrambled(game), Scrambled(game)
    assert_same(cc.search(views, here, 16, 5), cc.search(elsewhere, there, 16, 5))
    for ours, theirs in zip(here.asked, there.asked, strict=True):
        assert_same(ours, theirs)


def tensors_after(state, depth, found):
    """Each mover's tensor and legal moves, in all positions that can follow."""
    if not state.is_over:
        found.add((state.view(state.player).tensor().tobytes(), tuple(state.legal_moves())))
        for move in state.legal_moves() if depth else []:
            state.play(move)
            tensors_after(state, depth - 1, found)
            state.undo()
    return found


@pytest.mark.parametrize("game", [HEARTS, cc.JinxHearts(players=3, passing=False)], ids=repr)
def test_the_model_sees_positions_as_their_movers_would(game):
    asked = 0
    for seed in range(8):
        state = endgame(game, seed, 2 * game.players + 1)
        view = state.view(state.player)
        worlds = {world.key(): world for world in map(view.sample, range(1000))}
        assert len(worlds) == view.count_worlds()
        possible = set()
        for world in worlds.values():
            tensors_after(world, 99, possible)
        model = Scrambled(game)
        cc.search([view], model, 50, seed)
        for tensors, legal in model.asked:
            for tensor, moves in zip(tensors, legal, strict=True):
                assert (tensor.tobytes(), tuple(np.flatnonzero(moves))) in possible
            asked += len(tensors)
    assert asked > 50


@default_games
def test_a_root_depends_on_the_seed_and_its_view_alone(game):
    views = choices(game.deal(3), 3) * 3
    for model, policy in [
        (Scrambled(game), None),
        (even, None),
        (even, Scrambled(game)),
        (even, cc.Policy.default(game)),
    ]:
        found = cc.search(views, model, 8, 7, policy=policy)
        assert_same(found, cc.search(views, model, 8, 7, threads=3, policy=policy))
        assert_same(
            [rows[4:5] for rows in found], cc.search(views[4:5], model, 8, 7, policy=policy)
        )
        other = cc.search(views, model, 8, 8, policy=policy)
        assert not np.array_equal(found.move_values, other.move_values, equal_nan=True)
        # Twins have their own luck.
        assert not np.array_equal(*np.split(found.move_values, 3)[:2], equal_nan=True)


@default_games
def test_a_root_does_not_depend_on_its_group(game):
    """So many simulations are searched some roots at a time."""
    views, policy = choices(game.deal(4), 4)[:20], cc.Policy.default(game)
    for model in Scrambled(game), policy:
        found = cc.search(views, model, 1024, 7)
        assert_same([rows[-2:] for rows in found], cc.search(views[-2:], model, 1024, 7, threads=2))


@default_games
def test_a_single_root_fills_the_models_batches(game):
    for view in choices(game.deal(1), 1)[14:24:3]:
        model = Scrambled(game)
        assert cc.search([view], model, 1000, 0).visits.sum() == 1000
        assert len(model.asked) <= 500


def count_leaves(state):
    leaves = int(state.is_over)
    for move in state.legal_moves():
        state.play(move)
        leaves += count_leaves(state)
        state.undo()
    return leaves


def test_twice_as_many_simulations_as_leaves_find_the_solvers_move():
    game = cc.JinxHearts(players=2)
    states = [game.from_position(["8C 1D 5D 6H 12H", "6C 2D 3D 8D 12D"], 1, points=[0, 10])]
    states += [endgame(game, seed, 5 + seed % 6) for seed in range(150)]
    states += [endgame(cc.Quinto(), seed, 6) for seed in range(150)]
    states = [state for state in states if state.view(state.player).count_worlds() == 1]
    assert len(states) > 50
    for seed, state in enumerate(states):
        view, simulations = state.view(state.player), 2 * count_leaves(state)
        exact = cc.solve(state).move_values
        for model in even, Scrambled(state.game), cc.Policy.default(state.game):
            found = cc.search([view], model, simulations, seed)
            assert exact[found.moves[0]] == max(exact.values())
            assert found.visits.sum() == simulations
            assert exact == pytest.approx({move: found.move_values[0, move] for move in exact})


@default_games
def test_a_policy_serves_as_a_model(game):
    views, policy = choices(game.deal(2), 2), cc.Policy.default(game)
    assert cc.bots.from_model(policy)._moves_for(views) == list(map(policy, views))
    found = cc.search(views, policy, 16, 3)
    assert_same(found, cc.search(views, policy, 16, 3, threads=3))
    # The critic values every leaf, so nothing is played out.
    assert_same(
        [rows[12:] for rows in found], cc.search(views[12:], policy, 16, 3, policy=pytest.fail)
    )
    bot = pickle.loads(pickle.dumps(cc.bots.from_model(policy, simulations=16, seed=3)))
    assert bot._moves_for(views) == found.moves.tolist()


@default_games
def test_a_few_simulations_seldom_overrule_a_policy(game):
    policy = cc.Policy.default(game)
    views = [view for seed in range(6) for view in choices(game.deal(seed), seed)]
    for simulations in 2, 5:
        found = cc.search(views, policy, simulations, 0)
        logits = cc.Batch.from_states([view.sample(0) for view in views]).logits(policy)
        gaps = logits.max(axis=1) - logits[np.arange(len(views)), found.moves]
        assert (gaps > 1).mean() < 0.01


def test_a_policy_whose_critic_does_not_fit_plays_out():
    game = cc.Hearts(jack_of_diamonds=-7)
    views, policy = choices(game.deal(2), 2), cc.Policy.default(game)
    assert not policy.can_value(views[0])
    found = cc.search(views, policy, 8, 3)
    assert_same(found, cc.search(views, policy, 8, 3, policy=policy))
    other = cc.search(views, policy, 8, 3, policy="uniform")
    assert not np.array_equal(found.move_values, other.move_values, equal_nan=True)


def test_uniform_is_random_play():
    views = choices(HEARTS.deal(2), 2)
    assert_same(cc.search(views, even, 8, 3), cc.search(views, even, 8, 3, policy="uniform"))


def last_seats_picks(deals, picks):
    game = cc.Hearts()
    policy, states = cc.Policy.default(game), list(map(game.deal, range(deals)))
    for state in states:
        for _ in range(9 + picks):
            state.play(policy(state.view(state.player)))
    return [state.view(3) for state in states]


@pytest.mark.parametrize("picks", [0, 2])
def test_the_policy_makes_the_earlier_seats_picks(picks):
    """If they were random, the last seat would expect to gain nearly 3 points a deal."""
    views, policy = last_seats_picks(300, picks), cc.Policy.default(cc.Hearts())
    found = cc.search(views, policy, 1, 0)
    assert abs(np.nanmean(found.move_values)) < 1
    bot = cc.bots.make("ismcts", 0, simulations=8)
    assert abs(np.mean([max(bot.analyse(view).values()).mean for view in views])) < 1


@pytest.mark.parametrize("gives_values", [False, True])
def test_a_model_makes_the_earlier_seats_picks(gives_values):
    """All pass their three highest cards, so seat 3 is never passed a club."""
    views, asked = last_seats_picks(20, 2), []

    def model(tensors, legal):
        asked.append(tensors)
        logits = highest(tensors, legal)
        return (logits, np.zeros((len(legal), 4))) if gives_values else logits

    for view in views:
        asked.clear()
        cc.search([view], model, 4, 0, policy=None if gives_values else highest)
        own = np.isin(np.arange(52), list(view.hand))
        hands = np.concatenate(asked[1:])[:, :52] > 0
        hands = hands[(hands & own).sum(axis=1) >= 8]
        assert len(hands) and not (hands & ~own)[:, :13].any()
    asked.clear()
    cc.search(views, model, 4, 0, policy=None if gives_values else model)
    assert len(asked) < 150  # each root alone would take some 18 calls for its picks


@pytest.mark.parametrize("passing", [False, True])
@pytest.mark.parametrize("kind", ["even", "wrong priors", "wrong values"])
def test_it_finds_the_solvers_move_when_nothing_is_hidden(passing, kind):
    game = cc.JinxHearts(players=2, passing=passing)
    views, values = zip(*open_endgames(game, 8, 80), strict=True)
    assert len(views) > 20
    model = even if kind == "even" else Scrambled(game, kind == "wrong values")
    found = cc.search(views, model, 3000, 0)
    for row, exact in enumerate(values):
        assert exact[found.moves[row]] == exact[found.targets[row].argmax()] == max(exact.values())


def test_another_seat_follows_its_own_prior_in_each_world():
    """If all play their highest card, a move's value is a mean over worlds that we can find too."""
    state = play_randomly(HEARTS.deal(4), 4, 12)
    view = state.view(state.player)
    found = cc.search([view] * 150, highest, 4, 0, policy=highest)
    returns = []
    for world in map(view.sample, range(600)):
        while not world.is_over:
            world.play(world.legal_moves()[-1])
        returns.append(world.returns()[view.seat])
    ours = found.move_values[:, view.legal_moves()[-1]]
    assert abs(ours.mean() - np.mean(returns)) < 4 * np.std(returns) * math.sqrt(1 / 600 + 1 / 300)


@default_games
def test_values_count_seats_from_the_mover(game):
    def model(tensors, legal):
        return even(tensors, legal), np.tile(np.arange(1, game.players + 1), (len(legal), 1))

    # A leaf is a choice of the root's seat, and this early no deal ends before it.
    found = cc.search(choices(game.deal(5), 5)[:8], model, 12, 0)
    assert (found.move_values[found.visits > 0] == 1).all()


def test_the_others_picks_lead_to_no_nodes_of_their_own():
    """The last pick of seat 0 leads to a new hand in each world, but its first to one node."""
    model = Scrambled(cc.Hearts())
    state = cc.Hearts().deal(0)
    state.play(state.legal_moves()[0])
    view = state.view(0)

    def one_move(tensors, legal):
        logits, values = model(tensors, legal)
        return np.where(legal.cumsum(axis=1) == 1, logits, -np.inf), values

    cc.search([view], one_move, 30, 0)
    state.play(state.legal_moves()[0])
    assert sum((tensors[0] == state.view(0).tensor()).all() for tensors, _ in model.asked) == 1


@default_games
def test_few_simulations_improve_on_the_prior(game):
    bot = cc.bots.from_model(even, simulations=16, seed=0)
    margin, error = cc.duel(game, bot, cc.bots.from_model(even, 1, seed=1), 30, seed=0).margin(0, 1)
    assert margin > 3 * error


def test_targets_are_the_prior_while_values_say_nothing():
    views = choices(HEARTS.deal(6), 6)[:6]
    model = Scrambled(HEARTS, with_values=False)
    found = cc.search(views, lambda *rows: (model(*rows), np.zeros((len(rows[0]), 4))), 8, 0)
    prior = np.exp(model(*model.asked[0])) * masks_of(views)
    np.testing.assert_allclose(found.targets, prior / prior.sum(axis=1, keepdims=True), atol=1e-6)
    assert (found.moves == prior.argmax(axis=1)).all()


@default_games
def test_a_batch_stands_for_its_movers_views(game):
    batch = cc.Batch(game, 6, seed=1)
    batch.step(batch.choose())
    views = [batch.state(row).view(seat) for row, seat in enumerate(batch.players)]
    assert_same(cc.search(batch, even, 5, 0), cc.search(views, even, 5, 0))


def test_beliefs_choose_the_worlds():
    state = next(each for each in map(HEARTS.deal, range(9)) if each.player == 0)
    play_randomly(state, 0, 4)
    view, model = state.view(state.player), Scrambled(HEARTS)
    truth = np.zeros((5, 52))
    for seat in range(4):
        truth[seat, list(state.hand(seat))] = 1
    cc.search([view], model, 20, 0, beliefs=lambda _: truth)
    hands = np.concatenate([tensors[:, :52] for tensors, _ in model.asked])
    assert len(hands) > 20 and (hands[:, None] <= truth).all(axis=2).any(axis=1).all()


def test_a_move_with_no_chance_is_never_made():
    views = choices(HEARTS.deal(7), 7)
    found = cc.search(views, lambda _, legal: np.where(legal.cumsum(1) == 2, 0, -np.inf), 9, 0)
    assert found.moves.tolist() == [view.legal_moves()[1] for view in views]
    assert (found.visits.max(axis=1) == 9).all() and (found.targets.max(axis=1) == 1).all()


@pytest.mark.parametrize(
    "convert",
    [
        lambda logits, values: [logits.tolist(), values.tolist()],
        lambda logits, values: (np.asfortranarray(logits), values.astype(">f8")),
        lambda logits, values: (logits.astype(np.int8), values.astype(np.float16)),
    ],
)
def test_any_kind_of_array_will_do(convert):
    views, scrambled = choices(HEARTS.deal(8), 8)[:2], Scrambled(HEARTS)
    scrambled.table = scrambled.table.round()
    found = cc.search(views, lambda *rows: convert(*scrambled(*rows)), 8, 0)
    assert_same(found, cc.search(views, scrambled, 8, 0))


def test_logits_alone_may_be_a_list_of_two_rows_and_illegal_ones_are_ignored():
    views = choices(HEARTS.deal(8), 8)[:2]
    found = cc.search(views, lambda _, legal: np.where(legal, 0, np.nan).tolist(), 8, 0)
    assert_same(found, cc.search(views, even, 8, 0))


def spoilt(logit=0.0, value=0.0):
    def model(tensors, legal):
        logits, values = np.zeros(legal.shape), np.zeros((len(legal), 4))
        logits[2], values[2, 1] = logit, value
        return logits, values

    return model


@pytest.mark.parametrize(
    ("model", "error", "words"),
    [
        (spoilt(logit=np.nan), ValueError, r"legal move \w\w is NaN in row 2, which is for root 2"),
        (spoilt(logit=np.inf), ValueError, "is inf in row 2"),
        (spoilt(logit=-np.inf), ValueError, "no finite legal logit in row 2"),
        (spoilt(value=np.nan), ValueError, "values must be finite.* NaN in row 2"),
        (spoilt(value=1e300), ValueError, r"values must be finite.* 1e\+300 in row 2"),
        (lambda _, legal: legal[1:], ValueError, r"logits must have shape \(4, 52\).*\(3, 52\)"),
        (lambda _, legal: (legal, legal[:, 0]), ValueError, r"values must have shape \(4, 4\)"),
        (lambda _, legal: None, TypeError, "logits must be real numbers, not None"),
        (lambda _, legal: legal * 1j, TypeError, "not an array of complex128"),
        (lambda _, legal: [[1], [], []], TypeError, "logits make no array"),
        (lambda _, legal: 1 / 0, ZeroDivisionError, "calling model.* on 4 rows"),
        ("model", TypeError, "model must be a callable"),
    ],
)
def test_a_bad_answer_is_named(model, error, words):
    with pytest.raises(error, match=words):
        cc.search(choices(HEARTS.deal(0), 0)[:4], model, 4)


def test_bad_arguments():
    state = HEARTS.deal(0)
    view, waiting = state.view(state.player), state.view((state.player + 1) % 4)
    for roots, error, words in [
        (view, TypeError, "a list of views or a Batch"),
        ([], ValueError, "roots is empty"),
        ([view, state], TypeError, "root 1 must be a View"),
        ([view, waiting], ValueError, "root 1 has no move to make: it is seat"),
        ([endgame(HEARTS, 0, 0).view(0)], ValueError, "root 0 has no move.* the deal is over"),
        ([view, cc.FourAFour().deal(0).view(0)], ValueError, "root 1 is of FourAFour"),
    ]:
        with pytest.raises(error, match=words):
            cc.search(roots, even, 4)
    for settings, error, words in [
        ({"simulations": 0}, ValueError, "simulations must be from 1"),
        ({"simulations": 10**7}, ValueError, "at most 4 GiB.* limit of 1 roots, not 2"),
        ({"threads": 0}, ValueError, "threads must be"),
        ({"temperature": math.nan}, ValueError, "temperature must be finite"),
        ({"temperature": "1"}, TypeError, "temperature must be a number"),
        ({"beliefs": 3}, TypeError, "beliefs must be a callable"),
        ({"policy": 3}, TypeError, "policy must be"),
    ]:
        with pytest.raises(error, match=words):
            cc.search([view, view], even, **{"simulations": 4} | settings)


def test_games_that_only_claim_to_be_equal_are_not_mixed():
    class Agreeable(cc.FourAFour):
        __hash__ = cc.FourAFour.__hash__

        def __eq__(self, other):
            return True

    state = Agreeable().deal(0)
    with pytest.raises(ValueError, match="root 1 is of"):
        cc.search([HEARTS.deal(0).view(0), state.view(state.player)], even, 4)


@pytest.mark.parametrize(
    ("game", "beliefs", "count"),
    [(cc.FourAFour(), None, 90_000), (cc.Quinto(), pytest.fail, 27_000)],
)
def test_the_limit_of_memory_counts_the_samplers(game, beliefs, count):
    """So many samplers alone would take over 4 GiB."""
    state = game.deal(0)
    with pytest.raises(ValueError, match="at most 4 GiB"):
        cc.search([state.view(state.player)] * count, pytest.fail, 1, beliefs=beliefs)


def test_bad_beliefs_name_their_view():
    views = choices(HEARTS.deal(0), 0)[:3]

    def beliefs(view):
        return np.full((5, 52), view != views[2])

    with pytest.raises(ValueError, match=r"(?s)no world has any weight.*root 2"):
        cc.search(views, even, 4, beliefs=beliefs)
    with pytest.raises(ValueError, match=r"(?s)no world has any weight.*view 2"):
        cc.Batch.from_views(views, 4, beliefs=beliefs)


@pytest.mark.parametrize("moves_left", [5, 40])
def test_ctrl_c_stops_it_even_when_the_model_is_no_longer_asked(moves_left):
    state = endgame(HEARTS, 0, moves_left)
    timer = threading.Timer(0.02, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        cc.search([state.view(state.player)], even, 10**7)
    timer.join()


@default_games
def test_a_bare_model_makes_its_best_move(game):
    views, model = choices(game.deal(1), 1), Scrambled(game)
    moves = cc.bots.from_model(model)._moves_for(views)
    [(tensors, legal)] = model.asked
    assert (tensors == [view.tensor() for view in views]).all()
    assert moves == np.where(legal, model(tensors, legal)[0], -np.inf).argmax(axis=1).tolist()


def test_a_temperature_draws_from_the_softmax():
    view = cc.Hearts().deal(0).view(0)
    first = view.legal_moves()[0]

    def model(tensors, legal):
        return 2 * math.log(12) * (np.arange(52) == first)[None]

    moves = [cc.bots.from_model(model, 2, seed=seed)(view) for seed in range(1000)]
    assert 440 < moves.count(first) < 560 and set(moves) == set(view.legal_moves())


@pytest.mark.parametrize("simulations", [0, 8])
@default_games
def test_a_move_does_not_depend_on_the_views_that_come_with_it(game, simulations):
    views = [each.view(each.player) for each in every_position(game.deal(1), 1) if not each.is_over]
    bot = cc.bots.from_model(Scrambled(game), 1, simulations, seed=3)
    twin = pickle.loads(pickle.dumps(bot))
    moves = [twin(view) for view in views]
    assert bot._moves_for(views + views[::-1]) == moves + moves[::-1]
    assert all(type(move) is int for move in moves) and bot._moves_for([]) == []


def test_the_arena_asks_a_model_about_many_deals_at_once():
    model = Scrambled(HEARTS)
    cc.duel(HEARTS, cc.bots.from_model(model), cc.bots.make("random", 0), 50, seed=0)
    assert max(len(tensors) for tensors, _ in model.asked) > 50


def test_the_bot_policy_takes_a_model():
    model = Scrambled(HEARTS)
    bots = cc.bots.make("policy", policy=model), cc.bots.from_model(model)
    views = choices(HEARTS.deal(0), 0)
    assert list(map(bots[0], views)) == list(map(bots[1], views))
    cc.arena(HEARTS, [bots[0]] * 4, 8, seed=0)
    assert max(len(tensors) for tensors, _ in model.asked) > 1


def test_from_model_checks_its_arguments():
    with pytest.raises(TypeError, match="model must be a callable"):
        cc.bots.from_model(None)
    with pytest.raises(ValueError, match="temperature must be finite"):
        cc.bots.from_model(even, -1)
    with pytest.raises(ValueError, match="simulations must be from 0"):
        cc.bots.from_model(even, simulations=-1)
    with pytest.raises(TypeError, match="takes a View"):
        cc.bots.from_model(even)(HEARTS.deal(0))
