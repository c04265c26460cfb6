"""What holds for every game under every option, checked along random deals."""

import copy
import json
import pickle
import random
from collections import Counter

import pytest

import cardcore as cc
from support import deck_of, endgame, every_game, every_position, lopsided_deal, play_randomly


def deals(game, count=4):
    for seed in range(count):
        totals = [10 * seed + seat % 2 for seat in range(game.players)]
        yield game.deal(seed, seed, totals) if seed % 2 else lopsided_deal(game, seed, seed, totals)


def positions(game, count=4):
    for seed, state in enumerate(deals(game, count)):
        yield from every_position(state, seed)


def facts(state):
    hands = [state.hand(seat) for seat in range(state.game.players)]
    return hands, state.player, state.phase, state.legal_moves(), state.scores(), state.key()


@every_game
def test_members_agree_with_each_other(game):
    for state in positions(game):
        legal = state.legal_moves()
        assert legal == sorted(set(legal))
        assert state.legal_mask() == sum(1 << move for move in legal) < 1 << game.num_moves
        assert state.is_over == (not legal) == (state.player is None) == (state.phase == "over")
        assert set(state.distinct_moves()) <= set(legal)
        assert bool(state.distinct_moves()) == bool(legal)
        assert state.perft(0) == 1
        assert state.perft(1) == max(len(legal), 1)
        assert 0 <= state.key() < 2**63
        assert len(state.history()) <= game.max_length
        piles = [*map(state.hand, range(game.players)), state.face_down]
        assert state.hand_sizes == tuple(map(len, piles[:-1]))
        assert max(Counter(card for pile in piles for card in pile).values(), default=1) == 1
        assert game.title in str(state)
        if not state.is_over:
            assert state.returns() == (0.0,) * game.players
            assert state.match_winners == ()


@every_game
def test_every_other_move_is_refused_and_changes_nothing(game):
    for state in positions(game, count=2):
        before = state.clone()
        for move in set(range(game.num_moves)) - set(state.legal_moves()):
            with pytest.raises(cc.IllegalMove, match=r"\w+ \w+"):
                state.play(move)
        assert state == before
        assert facts(state) == facts(before)


@every_game
def test_undo_goes_back_to_the_start(game):
    for seed, start in enumerate(deals(game)):
        *earlier, state = every_position(start, seed)
        history = state.history()
        assert [seat for seat, _ in history] == [position.player for position in earlier]
        while earlier:
            assert state.undo() == history.pop()[1]
            assert state == earlier[-1]
            assert facts(state) == facts(earlier.pop())
        with pytest.raises(IndexError, match="no move to undo"):
            state.undo()


@every_game
def test_copies_pickles_and_records_are_equal_and_independent(game):
    for state in positions(game, count=2):
        before = facts(state)
        for twin in (
            state.clone(),
            copy.copy(state),
            copy.deepcopy(state),
            pickle.loads(pickle.dumps(state)),
            cc.from_record(json.loads(json.dumps(state.to_record()))),
        ):
            assert twin == state
            assert facts(twin) == before
            if not twin.is_over:
                twin.play(twin.legal_moves()[0])
                assert twin != state
                assert facts(state) == before


@every_game
def test_returns_are_centred_scores_within_the_bounds(game):
    for seed, state in enumerate(deals(game, count=60)):
        scores = play_randomly(state, seed).scores()
        mean = sum(scores) / game.players
        assert state.returns() == pytest.approx([game.score_sign * (s - mean) for s in scores])
        assert game.min_return <= min(state.returns()) <= max(state.returns()) <= game.max_return


def tricks_of(state):
    """The finished tricks as (winner, names), where a winner is whoever led the next."""
    game = state.game
    cards = [(seat, move) for seat, move in state.history() if move < game.num_cards]
    cards = cards[sum(len(state.picked(seat)) for seat in range(game.players)) :]
    tricks = [cards[first : first + game.players] for first in range(0, len(cards), game.players)]
    for trick in tricks:
        suit = game.card_name(trick[0][1])[-1]
        winner = max((card, seat) for seat, card in trick if game.card_name(card)[-1] == suit)[1]
        yield winner, [game.card_name(card) for _, card in trick]


@every_game
def test_points_add_up(game):
    deck = game.cards(deck_of(game)).names()
    hearts = sum(name.endswith("H") for name in deck)
    for seed, state in enumerate(deals(game, count=40)):
        scores = play_randomly(state, seed).scores()
        if game.name == "hearts":
            points = hearts + 13 * ("QS" in deck)
            takers = {winner for winner, _ in tricks_of(state)}
            pointed = {
                w for w, names in tricks_of(state) if any("H" in n or n == "QS" for n in names)
            }
            if len(pointed) == 1 and game.moon != "off":
                expected = points * (game.players - 1 if game.moon == "others" else -1)
            else:
                expected = points + game.no_trick_bonus * (game.players - len(takers))
            assert sum(scores) == expected + game.jack_of_diamonds
        elif game.name == "jinx":
            assert sum(scores) == hearts + 6
            assert Counter(w for w, _ in tricks_of(state)) == Counter(
                dict(enumerate(state.tricks_won))
            )
        elif game.name == "quinto":
            assert scores[:2] == scores[2:]
            assert scores[0] % 5 == scores[1] % 5 == 0
            assert state.match_winners or scores[0] + scores[1] >= 13 * state.trick_value
        elif game.name == "4a4":
            assert sum(scores) == 0
            assert state.hand_sizes[scores.index(max(scores))] == 0


def outcomes(state):
    """How many move sequences lead to each final score."""
    if state.is_over:
        return Counter([state.scores()])
    total = Counter()
    for move in state.legal_moves():
        state.play(move)
        total += outcomes(state)
        state.undo()
    return total


def small_endgame(game, seed, most=400):
    """The earliest position of a random deal that has few enough ways to end."""
    state = play_randomly(game.deal(seed, seed), seed)
    while state.history():
        move = state.undo()
        # Depth by depth, since a count that is far too large would take long.
        if any(state.perft(depth) > most for depth in (*range(1, 40), game.max_length)):
            return after(state, move)
    return state


def after(state, move):
    child = state.clone()
    child.play(move)
    return child


@every_game
def test_equal_keys_mean_equal_futures(game):
    """Walks whole endgames, in which many orders of play meet in one position."""
    futures = {}
    transpositions = 0

    def walk(state):
        nonlocal transpositions
        children = {move: walk(after(state, move)) for move in state.legal_moves()}
        future = hash((state.player, state.scores() if state.is_over else None, *children.items()))
        transpositions += state.key() in futures and not state.is_over
        assert futures.setdefault(state.key(), future) == future
        return future

    for seed in range(25):
        walk(small_endgame(game, seed))
    assert transpositions or not game._has_tricks


@pytest.mark.parametrize("game", [cc.Hearts(), cc.JinxHearts(players=5)], ids=repr)
def test_the_key_ignores_the_order_of_picks(game):
    start = game.deal(3)
    first, second, third = start.legal_moves()[:3]
    assert after(after(start, first), second).key() == after(after(start, second), first).key()
    assert after(after(start, first), second).key() != after(after(start, first), third).key()


def test_the_key_ignores_the_order_of_4a4_rounds():
    hands = ["3H 4C 4D 5C 5D 6C 6D 7C 7D 8C 8D 9C 9D TC"]
    rest = list(cc.FourAFour().cards(2**54 - 1) - cc.FourAFour().cards(hands[0]))
    start = cc.FourAFour().from_hands([*hands, rest[:14], rest[14:27], rest[27:]])
    keys = []
    for leads in (["44", "55"], ["55", "44"], ["44", "66"]):
        state = start.clone()
        for move in leads:
            for said in (move, "pass", "pass", "pass"):
                state.play(said)
        keys.append(state.key())
    assert keys[0] == keys[1] != keys[2]


@every_game
def test_dropped_moves_have_a_twin_among_the_distinct_ones(game):
    dropped = 0
    for seed in range(25):
        state = small_endgame(game, seed)
        distinct = state.distinct_moves()
        for move in set(state.legal_moves()) - set(distinct):
            twin = max(kept for kept in distinct if kept < move)
            assert outcomes(after(state, move)) == outcomes(after(state, twin))
            dropped += 1
    assert dropped or not game._has_tricks or game.max_length < 10


@every_game
def test_perft_counts_what_play_reaches(game):
    def count(state, depth):
        if depth == 0 or state.is_over:
            return 1
        return sum(count(after(state, move), depth - 1) for move in state.legal_moves())

    for seed in range(6):
        state = endgame(game, seed, random.Random(seed).randrange(1, 30))
        assert state.perft(3) == count(state, 3)


def test_equality_sees_each_part_of_a_state():
    state = cc.Hearts().deal(1)
    hands = state.dealt_hands
    assert state == cc.Hearts().from_hands(hands)
    assert state != cc.Hearts(target=50).from_hands(hands)
    assert state != cc.Hearts().from_hands(hands, number=4)
    assert state != cc.Hearts().from_hands(hands, totals=[0, 0, 0, 1])
    assert state != cc.Hearts().from_hands(hands[::-1])
    assert state != "a state"
    with pytest.raises(TypeError, match="unhashable"):
        hash(state)
