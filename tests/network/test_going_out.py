"""In 4A4 a move that empties the hand is never worse than another."""

import contextlib
import itertools
import random

import pytest

import cardcore as cc

GAME = cc.FourAFour()
NAMES = [GAME.move_name(move) for move in range(GAME.num_moves)]
COMBINATIONS = [name for name in NAMES if name not in ("pass", "fork", "hook")]
DECK = [GAME.card_name(card) for card in range(GAME.num_cards)]


def cards_of(combination, suits="CDHS"):
    if combination.startswith(("BJ", "RJ")):
        return [joker for joker in ("BJ", "RJ") if joker in combination]
    return [rank + suits[combination[:at].count(rank)] for at, rank in enumerate(combination)]


def last_moves(game, rng):
    """Yield a state and the move that is the mover's whole hand."""

    def position(hand, to_beat=None, gone=(), **keywords):
        rest = [card for card in DECK if card not in hand and card not in gone]
        rng.shuffle(rest)
        most = min(rng.choice([2, 5, 12]), len(rest) // 3)
        others = [[rest.pop() for _ in range(rng.randint(1, most))] for _ in range(3)]
        if to_beat:
            keywords |= {"to_beat": to_beat, "last_player": rng.randint(1, 3)}
        return game.from_position([hand, *others], 0, **keywords)

    for name in COMBINATIONS:
        hand = cards_of(name)
        if len(hand) < 14:  # else the seat has not played, and so cannot have won the lead
            yield position(hand), name
        for to_beat in rng.sample(COMBINATIONS, 12):
            with contextlib.suppress(ValueError):  # the two may share a card
                yield position(hand, to_beat, cards_of(to_beat, "SHDC")), name
    for rank in "23456789TJQKA" * game.options["forks"]:
        four = cards_of(rank * 4)
        yield position(four[:2], rank, four[3:], phase="fork"), "fork"
        yield position(four[:1], rank, four[1:], phase="hook"), "hook"


@pytest.mark.parametrize(
    ("settlement", "forks"), list(itertools.product(["all", "winner"], [True, False]))
)
def test_the_shipped_policy_goes_out_with_every_kind_of_combination(settlement, forks):
    game, rng = cc.FourAFour(settlement=settlement, forks=forks), random.Random(1)
    policy, tried = cc.Policy.default(game), set()
    for _ in range(5):
        for state, name in last_moves(game, rng):
            if (move := game.parse_move(name)) in state.legal_moves():
                assert policy.chances(state.view(0))[move] > 0.99, (state, name)
                tried.add(name)
    assert tried == {*COMBINATIONS, *["fork", "hook"] * forks}


def test_it_does_not_split_a_last_bomb():
    state = GAME.from_position(["7H 7D 7C 7S", "4C 9D 4D QS 5C AS 5H", "AH", "AC"], 0)
    assert GAME.move_name(cc.Policy.default(GAME)(state.view(0))) == "7777"
