"""What a view holds, what it must not hold, and the states that it gives back."""

import copy
import ctypes
import pickle
import random
import threading

import numpy as np
import pytest

import cardcore as cc
from processes import windows_lacks
from support import (
    CPU_PATHS,
    default_games,
    endgame,
    every_game,
    full_decks,
    play_randomly,
    run_python,
)
from view_support import ASKING, piles_of, some_positions, some_views, trick_world

ACCESSORS = (
    *("game", "number", "totals", "dealer", "is_over", "phase", "player", "hand_sizes"),
    *("trick", "leader", "trick_winner", "tricks_won", "pass_offset", "hearts_broken"),
    *("trick_value", "to_beat", "last_player"),
)


def table_of(scene):
    return [getattr(scene, name, "missing") for name in ACCESSORS], scene.scores()


def everything_from(view):
    return (
        table_of(view),
        (view.seat, view.hand, view.dealt, view.dealt_sizes, view.passed, view.received),
        (view.history(), view.legal_moves(), view.key(), hash(view), str(view), repr(view)),
        (pickle.dumps(view), view.tensor().tobytes(), view.marginals().tobytes()),
        (view.count_worlds(), view.sample(1), view.sample_hands(3, 2).tobytes()),
        (view.evaluate(3, 3), view.world(view.sample_hands(1, 4)[0], 5)),
    )


def after_refusal(state, seat):
    state = state.clone()
    if state.phase in ASKING and state.player != seat:
        state.play("pass")
    return state


@every_game
def test_a_view_shows_its_seats_part_of_the_state(game):
    for true_state, view in some_views(game, deals=3, step=2):
        state, seat = after_refusal(true_state, view.seat), view.seat
        assert table_of(view) == table_of(state)
        assert (view.hand, view.dealt) == (state.hand(seat), state.dealt_hands[seat])
        assert view.dealt_sizes == tuple(map(len, state.dealt_hands))
        assert view.legal_moves() == (state.legal_moves() if state.player == seat else [])

        replay = game.from_hands(state.dealt_hands, state.number)
        seen, passed, received = [], [], game.cards()
        for mover, move in state.history():
            if replay.phase == "pass":
                passed += [move] * (mover == seat)
                if (mover + state.pass_offset) % game.players == seat and state.phase != "pass":
                    received |= game.cards([move])
            elif replay.phase not in ASKING or mover == seat or move != 0:
                seen.append((mover, move))
            replay.play(move)
        assert (view.history(), view.passed, view.received) == (seen, tuple(passed), received)


@every_game
def test_samples_are_legal_and_give_the_view_back(game):
    for index, (state, view) in enumerate(some_views(game, deals=4, step=3)):
        world = view.sample(index)
        replayed = cc.from_record(world.to_record())
        assert replayed == world
        assert (replayed.key(), replayed.legal_moves()) == (world.key(), world.legal_moves())
        assert (str(replayed), world.player) == (str(world), view.player)
        assert replayed.view(view.seat) == world.view(view.seat) == view
        assert piles_of(world) == tuple(view.sample_hands(1, index)[0])
        assert play_randomly(world, index).scores() == play_randomly(replayed, index).scores()

        true_world = view.world(piles_of(state), index)
        assert piles_of(true_world) == piles_of(state)
        assert true_world.view(view.seat) == view


@full_decks
def test_states_that_look_alike_give_the_same_of_everything(game):
    rng = random.Random(0)
    differing = 0
    for state, view in some_views(game, deals=2, step=7):
        twins = [view.sample(0), view.world(piles_of(state), 0), after_refusal(state, view.seat)]
        if game.name != "4a4" and not state.is_over:
            # Built by the rules alone, with other picks.
            twins.append(trick_world(view, view.sample_hands(1, 0)[0], rng))
        wanted = everything_from(view)
        for twin in twins:
            differing += twin != state
            assert twin.view(view.seat) == view
            assert everything_from(twin.view(view.seat)) == wanted
    assert differing > 5 or game.players == 2


@every_game
def test_a_view_holds_no_hidden_byte(game):
    def memory_of(view):
        return ctypes.string_at(id(view), cc.View.__basicsize__)[object.__basicsize__ :]

    for state, view in some_views(game, deals=2, step=3):
        first, second = state.view(view.seat), view.sample(0).view(view.seat)
        assert memory_of(first) == memory_of(second)


def assert_alike_only_to(seats, first, second):
    for seat in range(first.game.players):
        views = first.view(seat), second.view(seat)
        assert (views[0] == views[1]) == (views[0].key() == views[1].key()) == (seat in seats)
        if seat in seats:
            assert everything_from(views[0]) == everything_from(views[1])


def played(game, hands, moves, **deal):
    state = game.from_hands(hands, **deal)
    for move in moves.split():
        state.play(move)
    return state


SUITS = [list(range(13 * suit, 13 * suit + 13)) for suit in range(4)]


def test_picks_do_not_leak():
    game = cc.Hearts()
    # Not even who will lead: only one of these passes 2C on.
    assert_alike_only_to(
        {1, 2, 3}, played(game, SUITS, "2C 3C 4C"), played(game, SUITS, "5C 6C 7C")
    )
    rest = " 2D 3D 4D 2H 3H 4H 2S 3S 4S"
    first = played(game, SUITS, "3C 4C 5C" + rest)
    assert_alike_only_to({1, 2, 3}, first, played(game, SUITS, "5C 4C 3C" + rest))
    assert_alike_only_to({2, 3}, first, played(game, SUITS, "3C 4C 6C" + rest))


def test_face_down_cards_do_not_leak():
    game = cc.JinxHearts(players=5, passing=False)
    hands = [list(range(7 * seat, 7 * seat + 7)) for seat in range(5)]
    # The Jinx lies face down in one deal, and seat 1 has won it.
    other = [[0, 1, 2, 3, 4, 35, 6], *hands[1:]]
    moves = "1C 8C 3D 10D 5H"
    assert_alike_only_to({1, 2, 3, 4}, played(game, hands, moves), played(game, other, moves))


def four_a_four_hands(*swaps):
    hands = [
        "3H 3C 7C 4C 4D 4H 4S 5C 5D 5H 5S 6C 6D",
        "7D 7H 6H 6S 8C 8D 8H 8S 9C 9D 9H 9S 3D 3S",
        "7S TC TD TH TS JC JD JH JS QC QD QH QS BJ",
        "KC KD KH KS AC AD AH AS 2C 2D 2H 2S RJ",
    ]
    names = {a: b for swap in swaps for a, b in (swap.split(), swap.split()[::-1])}
    return [[names.get(card, card) for card in hand.split()] for hand in hands]


def test_the_suits_of_played_cards_do_not_leak():
    first = played(cc.FourAFour(), four_a_four_hands(), "7 fork")
    second = played(cc.FourAFour(), four_a_four_hands("7C 7H"), "7 fork")
    assert_alike_only_to({2, 3}, first, second)


def test_declined_forks_do_not_leak():
    game = cc.FourAFour()
    asked = played(game, four_a_four_hands(), "7")
    declined = played(game, four_a_four_hands(), "7 pass")
    # Here no seat has two sevens.
    never_asked = played(game, four_a_four_hands("7H KC"), "7")
    assert (asked.phase, never_asked.phase) == ("fork", "play")
    assert_alike_only_to({0, 2, 3}, asked, declined)
    assert_alike_only_to({0, 2}, declined, never_asked)
    assert declined.view(1).history()[-1] == (1, 0)


def test_declined_hooks_do_not_leak():
    game = cc.FourAFour()
    asked = played(game, four_a_four_hands(), "7 fork")
    declined = played(game, four_a_four_hands(), "7 fork pass")
    never_asked = played(game, four_a_four_hands("7S 8C"), "7 fork")
    assert (asked.phase, never_asked.phase) == ("hook", "play")
    assert_alike_only_to({0, 1, 3}, asked, declined)
    assert_alike_only_to({0, 3}, declined, never_asked)
    assert asked.view(1).legal_moves() == declined.legal_moves()


@default_games
def test_different_views_have_different_keys(game):
    views = {s.view(seat) for s in some_positions(game, deals=6) for seat in range(game.players)}
    views |= {game.deal(0, 0, [5] * 4).view(0), game.deal(0, 4).view(0)}
    assert len({view.key() for view in views}) == len(views) > 500
    assert all(0 <= view.key() < 2**63 for view in views)
    assert len({pickle.dumps(view) for view in views}) == len(views)


def test_the_options_are_part_of_a_view():
    views = [cc.Hearts(moon=moon).deal(0).view(0) for moon in ("off", "others")]
    assert views[0] != views[1]
    assert views[0].key() != views[1].key()
    assert cc.Hearts(moon="off").deal(0).view(0) == views[0] != cc.Hearts().deal(0)


@every_game
def test_pickles_and_copies(game):
    for _, view in some_views(game, deals=2, step=3):
        assert pickle.loads(pickle.dumps(view)) == copy.copy(view) == copy.deepcopy(view) == view


@default_games
def test_a_view_stays_as_it_was(game):
    state = play_randomly(game.deal(0), 0, moves=20)
    view = state.view(0)
    before = everything_from(state.view(0))
    play_randomly(state, 1)
    play_randomly(view.sample(0), 1)
    assert everything_from(view) == before
    with pytest.raises(AttributeError):
        view.seat = 1


@every_game
def test_nothing_is_hidden_at_the_end(game):
    state = play_randomly(game.deal(3, 1), 3)
    view = state.view(1)
    assert (view.count_worlds(), view.sample(), view.world(piles_of(state))) == (1, state, state)
    assert view.sample_hands(2).tolist() == [list(piles_of(state))] * 2
    bits = np.array(piles_of(state))[:, None] >> np.arange(game.num_cards) & 1
    assert (view.marginals() == bits).all()
    assert (view.evaluate(5), view.legal_moves(), view.scores()) == ({}, [], state.scores())


@every_game
def test_tensor(game):
    view = play_randomly(game.deal(0), 0, moves=15).view(1)
    out = np.full(game.observation_shape, 99, np.int8)
    assert view.tensor(out) is out
    assert view.tensor().dtype == np.int8
    assert np.array_equal(view.tensor(), out)


def test_str():
    state = played(cc.Hearts(), SUITS, "3C 5C 4C 2D 3D 4D 2H 3H 4H 2S 3S 4S 2C")
    assert str(state.view(0)).splitlines() == [
        "Hearts, deal 0: seat 1 to play",
        "you are seat 0: 6C 7C 8C 9C TC JC QC KC AC 2S 3S 4S",
        "you passed 3C 5C 4C and received 2S 3S 4S",
        "cards in hand: 12 13 13 13",
        "trick: 2C by seat 0",
        "tricks won: 0 0 0 0",
        "scores: 0 0 0 0",
    ]


def returns_of(scores, game, seat):
    return game.score_sign * (scores[:, seat] - scores.mean(axis=1))


@every_game
def test_evaluate_is_the_mean_over_worlds_and_playouts(game):
    """At the first moves, the last pick, mid-deal and the last move."""
    states = [play_randomly(game.deal(1, 1), 1, moves) for moves in (0, 11, 25)]
    for state in [*states, endgame(game, 2, 1), endgame(game, 4, 6)]:
        if state.is_over:
            continue
        view = state.view(state.player)
        values = view.evaluate(2000, 0)
        assert list(values) == view.legal_moves()
        for move in {min(values), max(values)}:
            worlds = [view.sample(seed) for seed in range(400)]
            for world in worlds:
                world.play(move)
            scores = np.vstack([world.playouts(1, seed) for seed, world in enumerate(worlds)])
            returns = returns_of(scores, game, view.seat)
            assert abs(values[move] - returns.mean()) <= 0.3 * returns.std() + 1e-9


@pytest.mark.parametrize("game", [cc.Hearts(), cc.JinxHearts(players=5), cc.Quinto()], ids=repr)
def test_evaluate_uses_the_worlds_of_sample_hands(game):
    """In the last trick all moves are forced, so a world has one outcome."""
    state = endgame(game, 5, game.players)
    view = state.view(state.player)
    finished = [play_randomly(view.world(piles), 0) for piles in view.sample_hands(600, 7)]
    mean = np.mean([world.returns()[view.seat] for world in finished])
    assert list(view.evaluate(600, 7).values()) == [pytest.approx(mean)]


def test_evaluate_out_of_turn_is_empty():
    assert cc.Hearts().deal(0).view(1).evaluate(10) == {}


@default_games
def test_threads_change_nothing(game):
    state = play_randomly(game.deal(0), 0, moves=20)
    wanted = state.view(state.player).evaluate(1000, 5)
    assert state.view(state.player).evaluate(1000, 6) != wanted
    shared, results = state.view(state.player), []
    threads = [
        threading.Thread(target=lambda n=count: results.append(shared.evaluate(1000, 5, n)))
        for count in (1, 2, 3, 7)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [wanted] * 4


def test_every_cpu_path_and_process_gives_the_same():
    code = """
import random, cardcore as cc
for game in cc.Hearts(), cc.JinxHearts(players=5), cc.Quinto(), cc.FourAFour():
    state, rng = game.deal(1), random.Random(1)
    while not state.is_over:
        view = state.view(state.player)
        print(view.key(), view.sample(1).to_record(), view.sample_hands(300, 2).sum(axis=0))
        print(view.evaluate(70, 3), view.marginals().tobytes())
        state.play(rng.choice(state.legal_moves()))
"""
    assert len({run_python(code, path) for path in CPU_PATHS}) == 1


def test_fresh_entropy():
    view = cc.Hearts().deal(0).view(0)
    assert len({view.sample().key() for _ in range(200)}) == 200
    assert view.sample_hands(0).shape == (0, 5)


@windows_lacks("fork")
def test_a_forked_worker_has_entropy_of_its_own():
    code = """
import os, cardcore as cc
view = cc.Hearts().deal(0).view(0)
view.sample()
if os.fork():
    os.wait()
print(view.sample().key())
"""
    assert len(set(run_python(code).split())) == 2
