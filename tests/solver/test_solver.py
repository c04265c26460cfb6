"""`solve` against plain minimax, and its limits and errors."""

import pickle
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cardcore as cc
from cardcore._bindings import solver
from support import (
    ALL_GAMES,
    CPU_PATHS,
    default_games,
    endgame,
    every_game,
    lopsided_deal,
    play_randomly,
    run_python,
)


def is_ally(state, seat):
    return (state.player - seat) % state.game._sides == 0


def minimax(state, seat, known=None):
    """Try every legal move. `known` keeps values by `key()`, for the deeper endgames."""
    if state.is_over:
        return state.returns()[seat]
    if known is not None and state.key() in known:
        return known[state.key()]
    value = (max if is_ally(state, seat) else min)(move_values(state, seat, known).values())
    if known is not None:
        known[state.key()] = value
    return value


def after(state, move):
    child = state.clone()
    child.play(move)
    return child


def move_values(state, seat, known=None):
    return {move: minimax(after(state, move), seat, known) for move in state.legal_moves()}


def check(state, seat, known=None):
    solution = cc.solve(state, seat)
    assert solution.move_values == move_values(state, seat, known), state.to_record()
    assert solution.value == minimax(state, seat, known)
    return solution


def with_cards_left(state, cards, seed):
    rng = random.Random(seed)
    while not state.is_over and (state.phase == "pass" or sum(state.hand_sizes) > cards):
        state.play(rng.choice(state.legal_moves()))
    return state


def replayed(state, game, totals=None):
    twin = game.from_hands(state.dealt_hands, state.number, totals)
    for _, move in state.history():
        twin.play(move)
    return twin


def some_endgame(game, seed, cards):
    """Shuffles and lopsided deals in turn. Quinto's teams stand near the target or far from it."""
    deal = lopsided_deal(game, seed, seed) if seed % 2 else game.deal(seed, seed)
    state = with_cards_left(deal, cards, seed)
    if game.name != "quinto" or state.is_over:
        return state
    rng = random.Random(seed)
    short_by = [rng.choice([1, 5, 10, 15, 25, 40, 200]) for _ in range(2)] * 2
    totals = [game.target - a - b for a, b in zip(state.scores(), short_by, strict=True)]
    return replayed(state, game, totals)


def check_children(state, seat):
    """Each child gets a table of its own, so a wrong hit in the parent's table shows."""
    solution = cc.solve(state, seat)
    assert solution.move_values == {
        move: cc.solve(after(state, move), seat).value for move in state.legal_moves()
    }
    return solution


@every_game
def test_small_endgames_equal_plain_minimax(game):
    # Passes make 4A4's tree too wide to walk without remembering positions.
    for seed in range(100):
        if game.name == "4a4":
            check(some_endgame(game, seed, 4 + seed % 5), seed // 5 % 4, {})
        else:
            check(
                some_endgame(game, seed, seed % min(11, 5 + 2 * game.players)), seed % game.players
            )


@every_game
def test_deeper_endgames_equal_minimax(game):
    cards = {"4a4": 12, "jinx": 11 + game.players}.get(game.name, 16)
    for seed in range(8):
        state = some_endgame(game, seed, cards - seed % 3)
        check(state, seed // 2 % game.players, {})


@every_game
def test_a_line_of_best_moves_keeps_the_value(game):
    cards = {"4a4": 18, "jinx": 12 + 2 * game.players}.get(game.name, 24)
    for seed in range(6):
        state = some_endgame(game, seed, cards)
        seat = seed % game.players
        value = cc.solve(state, seat).value
        while not state.is_over:
            values = check_children(state, seat).move_values
            state.play((max if is_ally(state, seat) else min)(values, key=values.get))
        assert state.returns()[seat] == value


def check_strategy(state, seat, sign, value, seen):
    """Play the solver's moves for the seat's side, or with sign -1 for the other, against all."""
    if state.is_over:
        assert sign * state.returns()[seat] >= sign * value, state.to_record()
    elif state.key() not in seen:
        seen.add(state.key())
        moves = state.distinct_moves()
        if len(moves) > 1 and is_ally(state, seat) == (sign == 1):
            values = cc.solve(state, seat).move_values
            moves = [max(moves, key=lambda move: sign * values[move])]
        for move in moves:
            check_strategy(after(state, move), seat, sign, value, seen)


def check_both_strategies(state, seat):
    """Two strategies that hold prove a value, at depths where minimax would take too long."""
    value = cc.solve(state, seat).value
    for sign in (1, -1):
        check_strategy(state, seat, sign, value, set())


@pytest.mark.parametrize("game", [game for game in ALL_GAMES if game.name != "4a4"], ids=repr)
def test_both_sides_can_force_the_value(game):
    """These are deep enough for the relaxation bound."""
    cards = max(4 * game.players + 2, 17)
    for seed in range(2 if game.players == 6 else 8):
        check_both_strategies(some_endgame(game, seed, cards), seed // 2 % game.players)


@pytest.mark.parametrize("game", [cc.Hearts(), cc.JinxHearts(players=3), cc.Quinto()], ids=repr)
def test_a_result_covers_only_positions_with_its_value(game):
    """It takes this many tricks for a stored result to meet many other positions."""
    for seed in range(60):
        check_children(with_cards_left(game.deal(seed), 28, seed), seed % game.players)


def test_a_free_joker_lets_a_shorter_suit_draw_out_the_top_card():
    """Seat 0 has the most hearts, but seat 3 follows with the joker, and leads its heart later."""
    state = cc.Quinto(free_joker=True).from_position(
        ["AH 6H 3C 4C 6C", "7H 7C 8C 9C", "TS JS QS KS", "8H BJ JC QC"],
        0,
        trick="KC 9S TC",
        points=[0] * 4,
        tricks_won=[2, 2, 2, 1],
        face_down="2D 3D 2H 3H 8D",
    )
    for seat in (0, 1):
        check(state, seat, {})


def moon_threats(game, cards):
    """Endgames in which one seat has all the points so far."""
    plain = cc.Hearts(passing=False)
    for seed in range(10_000):
        state = with_cards_left(lopsided_deal(plain, seed), cards, seed)
        if np.count_nonzero(state.scores()) == 1 and 6 <= sum(state.scores()) < 26:
            yield replayed(state, game)


@pytest.mark.parametrize("moon", ["others", "shooter", "off"])
@pytest.mark.parametrize(("jack", "bonus"), [(0, 0), (-10, -5), (-26, -26)])
def test_the_moon(moon, jack, bonus):
    game = cc.Hearts(passing=False, moon=moon, jack_of_diamonds=jack, no_trick_bonus=bonus)
    values = set()
    for _, state in zip(range(16), moon_threats(game, 12), strict=False):
        for seat in range(4):
            values.add(check(state, seat, {}).value)
    for seat, state in zip(range(4), moon_threats(game, 18), strict=False):
        check_both_strategies(state, seat)
    if (jack, bonus) == (0, 0):
        assert (19.5 in values) == (moon != "off")


def sorted_deal(game, turn=0, totals=None):
    """Hands of touching cards, which leave so few choices that a whole deal can be solved."""
    size = game.deal(0).hand_sizes[0]
    cards = [(card + turn) % game.num_cards for card in range(game.num_cards)]
    return game.from_hands([cards[seat * size :][:size] for seat in range(game.players)], 0, totals)


def test_a_whole_suit_shoots_the_moon():
    state = sorted_deal(cc.Hearts(passing=False))
    assert [cc.solve(state, seat).value for seat in range(4)] == [19.5, -6.5, -6.5, -6.5]


def test_face_down_cards_go_with_the_first_trick():
    game = cc.JinxHearts(players=5, jinx="extra", passing=False)
    for turn in range(0, 37, 4):
        state = sorted_deal(game, turn)
        seat = turn % 5
        value = cc.solve(state, seat).value
        while not state.is_over:
            values = check_children(state, seat).move_values
            state.play((max if state.player == seat else min)(values, key=values.get))
        assert state.returns()[seat] == value


@pytest.mark.parametrize(
    ("game", "turn", "picks"), [(cc.Hearts(), 3, 11), (cc.JinxHearts(players=6), 2, 9)], ids=repr
)
def test_the_pass(game, turn, picks):
    """Each seat passes its highest cards, which sorts the suits and keeps the search small."""
    state = sorted_deal(game, turn)
    for _ in range(picks):
        hand = state.hand(state.player)
        state.play(max(hand, key=lambda card: (card - turn) % game.num_cards))
    assert state.phase == "pass"
    for seat in (0, game.players - 1):
        check_children(state, seat)


@pytest.mark.parametrize("moon", ["others", "off"])
def test_points_that_are_being_passed_are_still_at_risk(moon):
    game = cc.Hearts(players=3, deck="2C KC AC 2D KD AD 2H KH AH QS KS AS", moon=moon)
    for seed in range(30):
        state = play_randomly(game.deal(seed), seed, 6 + seed % 3)
        assert state.phase == "pass"
        check(state, seed // 3 % 3, {})


def test_doubling():
    """The stronger team doubles, and would redouble if the other spoke up."""
    plain = sorted_deal(cc.Quinto())
    value = cc.solve(plain, 0).value
    while not plain.is_over:
        values = cc.solve(plain).move_values
        plain.play(max(values, key=values.get))
    won = plain.tricks_won
    for_tricks = 5 * (won[0] + won[2] - won[1] - won[3]) / 2
    state = sorted_deal(cc.Quinto(doubling=True))
    assert (state.phase, state.player) == ("double", 1) and for_tricks > 0
    assert check_children(state, 0).move_values == {
        state.game.parse_move("pass"): value + for_tricks,
        state.game.parse_move("double"): value + 3 * for_tricks,
    }


@default_games
def test_the_mover_is_the_default_seat_and_the_state_is_left_alone(game):
    state = endgame(game, 3, 9)
    before = state.clone()
    solution = cc.solve(state)
    assert solution == cc.solve(state, np.int64(state.player))
    assert solution.value == max(solution.move_values.values())
    assert list(solution.move_values) == state.legal_moves()
    assert state == before
    assert isinstance(solution, cc.Solution)
    assert pickle.loads(pickle.dumps(solution)) == solution


@default_games
def test_a_finished_deal(game):
    state = endgame(game, 1, 0)
    assert cc.solve(state, 2) == cc.Solution(state.returns()[2], {}, 1)
    with pytest.raises(ValueError, match="deal is over"):
        cc.solve(state)


@default_games
def test_max_nodes_is_exact(game):
    state = endgame(game, 5, 14)
    solution = cc.solve(state)
    assert cc.solve(state, max_nodes=solution.nodes) == solution
    for limit in (0, solution.nodes - 1):
        with pytest.raises(cc.SearchLimit, match=f"max_nodes={limit:,}"):
            cc.solve(state, max_nodes=limit)
    with pytest.raises(cc.SearchLimit):
        cc.solve(game.deal(0), max_nodes=10_000)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"state": None}, TypeError, "must be a State"),
        ({"state": cc.Hearts()}, TypeError, "must be a State"),
        ({"seat": 4}, ValueError, "seat must be from 0 to 3"),
        ({"seat": -1}, ValueError, "seat must be from 0 to 3"),
        ({"seat": "0"}, TypeError, "seat must be an int"),
        ({"max_nodes": -1}, ValueError, "max_nodes must be from 0"),
        ({"max_nodes": 2**70}, ValueError, "max_nodes must be from 0"),
        ({"max_nodes": 1e6}, TypeError, "max_nodes must be an int"),
    ],
)
def test_bad_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        cc.solve(**{"state": endgame(cc.Hearts(), 0, 8)} | arguments)


def test_the_kernel_checks_its_state():
    with pytest.raises(TypeError):
        solver.solve(None, 0, 1)


def test_ctrl_c_stops_it_and_other_threads_run_meanwhile():
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        cc.solve(cc.Hearts().deal(0), max_nodes=10**9)
    timer.join()


def test_threads_share_nothing():
    states = [endgame(cc.Hearts(), seed, 22) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cc.solve, states)) == [cc.solve(state) for state in states]


def test_every_cpu_path_searches_alike():
    code = """
import cardcore as cc
for game in cc.Hearts(), cc.JinxHearts(players=6), cc.Quinto(), cc.FourAFour():
    state = game.deal(1)
    while state.phase == "pass" or sum(state.hand_sizes) > 20 and not state.is_over:
        state.play(state.legal_moves()[0])
    print(cc.solve(state, 1))
"""
    assert len({run_python(code, path) for path in CPU_PATHS}) == 1
