"""Tensors hold what docs/observations.md says, for every game, seat and phase."""

import random
import zlib
from itertools import accumulate

import numpy as np
import pytest

import cardcore as cc
from support import (
    ALL_GAMES,
    default_games,
    every_game,
    every_position,
    lopsided_deal,
    play_randomly,
)
from tensor_model import PAGE, expected_fields, layout, split

SUITS = [" ".join(rank + suit for rank in "23456789TJQKA") for suit in "CDHS"]


def random_totals(game, seed):
    rng = random.Random(seed)
    totals = [rng.randrange(-40, 260) for _ in range(game.players)]
    return totals[:2] * 2 if game.name == "quinto" else totals


def positions(game):
    yield from every_position(game.deal(1, number=4), 1)
    for seed in (2, 7):
        yield from every_position(lopsided_deal(game, seed, seed, random_totals(game, seed)), seed)


def field(state, seat, name):
    return split(state.game, state.view(seat).tensor())[name]


def lacking(state, seat):
    """What a seat lacks, as the seat on its right sees it."""
    planes = np.reshape(field(state, (seat - 1) % 4, "lacks"), (4, -1))
    return state.game.cards(np.flatnonzero(planes[1]))


def after(state, moves):
    for move in moves.split():
        state.play(move)
    return state


@every_game
def test_movers_in_a_batch_see_what_the_manual_says(game):
    states = [state for state in positions(game) if not state.is_over]
    for state, tensor in zip(states, cc.Batch.from_states(states).observe(), strict=True):
        assert split(game, tensor) == expected_fields(state, state.player)


@every_game
def test_every_view_holds_what_the_manual_says(game):
    for index, state in enumerate(positions(game)):
        is_rare = state.phase in ("hook", "over")
        for seat in range(game.players) if is_rare else [index % 7 % game.players]:
            assert split(game, state.view(seat).tensor()) == expected_fields(state, seat)


@default_games
def test_the_manual_has_the_starts_and_the_size(game):
    _, starts, sizes = zip(*layout(game.title, 4), strict=True)
    assert [*starts, *game.observation_shape] == [0, *accumulate(sizes)]
    assert f" {sum(sizes)} " in PAGE.read_text(encoding="utf-8").split(f"| {game.title} |")[1][:40]


@every_game
def test_the_sizes_are_frozen(game):
    n = game.players
    sizes = {"hearts": 163 + 167 * n, "jinx": 117 + 120 * n, "quinto": 740, "4a4": 421}
    assert game.observation_shape == (sizes[game.name],)


@default_games
def test_the_layouts_are_frozen(game):
    checksums = {"hearts": 1751480363, "jinx": 4190553328, "quinto": 1181115593, "4a4": 4216784198}
    state = game.deal(5, number=1, totals=[10, 35, 10, 35])
    tensors = []
    while not state.is_over:
        moves = state.legal_moves()
        state.play(moves[len(tensors) % 7 % len(moves)])
        tensors += [state.view(seat).tensor() for seat in range(4)]
    assert zlib.crc32(np.array(tensors)) == checksums[game.name]


@default_games
@pytest.mark.parametrize("far", [1, 4, 6, 127, 128, 635, 636, 10**9])
def test_any_totals_fit(game, far):
    for target in (1, 10**9) if hasattr(game, "target") else (None,):
        game = game.replace(target=target) if target else game
        state = game.deal(0, totals=[far, -far, far, -far])
        for seat in (0, 1):
            assert split(game, state.view(seat).tensor()) == expected_fields(state, seat)


def test_the_highest_scores_fit():
    game = cc.Quinto.preset("hoyle", target=10**6)
    hands = [" ".join(suit.split()[:12]) for suit in SUITS]
    state = play_randomly(after(game.from_hands(hands), "double redouble pass pass"), 0)
    assert state.scores()[0] > 255
    assert split(game, state.view(1).tensor()) == expected_fields(state, 1)


def test_every_combination_to_beat():
    game = cc.FourAFour()
    deck = [game.card_name(card) for card in range(54)]
    for move in range(1, game.parse_move("fork")):
        ranks = game.move_name(move).replace("BJ", "B").replace("RJ", "R")
        cards = []
        for rank in ranks:
            ordered = sorted(deck, key=lambda card: card != "3H")
            cards += [next(card for card in ordered if card[0] == rank and card not in cards)]
        if len(cards) == 14:
            continue  # It leaves no room for 3H, and it would end the deal.
        cards = list(dict.fromkeys([*cards, "3H", *deck]))
        state = game.from_hands([cards[:14], cards[14:28], cards[28:41], cards[41:]])
        state.play(move)
        assert split(game, state.view(1).tensor()) == expected_fields(state, 1)


@pytest.mark.parametrize("game", [game for game in ALL_GAMES if game.name != "4a4"], ids=repr)
def test_no_seat_holds_what_it_is_said_to_lack(game):
    for seed in range(8):
        for state in every_position(lopsided_deal(game, seed, seed), seed):
            planes = np.reshape(field(state, 0, "lacks"), (game.players, -1))
            for seat, plane in enumerate(planes):
                assert not plane[list(state.hand(seat))].any()


def test_a_point_card_on_the_first_trick_shows_a_hand_of_points():
    game = cc.Hearts(passing=False)
    assert lacking(after(game.from_hands(SUITS), "2C 2D 2H"), 2) == game.cards(
        f"{SUITS[0]} {SUITS[1]} {SUITS[3]}"
    ) - game.cards("QS")
    game = game.replace(clean_first_trick=False)
    assert lacking(after(game.from_hands(SUITS), "2C 2D 2H"), 2) == game.cards(SUITS[0])


@pytest.mark.parametrize(
    ("options", "may_hold"),
    [
        ({}, SUITS[2]),
        ({"hearts_before_queen": True}, f"{SUITS[2]} QS"),
        ({"must_break_hearts": False}, " ".join(SUITS)),
    ],
)
def test_an_early_heart_lead_shows_a_hand_of_hearts(options, may_hold):
    game = cc.Hearts(passing=False, **options)
    hands = [SUITS[0].replace("AC", "AH"), SUITS[1], SUITS[2].replace("AH", "AC"), SUITS[3]]
    state = after(game.from_hands(hands), "2C 2D AC 2S 2H")
    assert lacking(state, 2) == game.cards(" ".join(SUITS)) - game.cards(may_hold)


def test_a_first_lead_of_a_heart_in_jinx_shows_a_hand_of_hearts():
    game = cc.JinxHearts(passing=False)
    state = game.from_hands([range(27, 36), range(9), range(9, 18), range(18, 27)])
    assert lacking(after(state, "12H"), 0) == game.cards(range(24))


@pytest.mark.parametrize(("free_joker", "void"), [(False, SUITS[1]), (True, "")])
def test_only_a_joker_that_is_not_free_shows_a_void(free_joker, void):
    game = cc.Quinto(free_joker=free_joker)
    hands = [suit.split()[:12] for suit in SUITS]
    hands[2][0] = "BJ"
    assert lacking(after(game.from_hands(hands), "2D BJ"), 2) == game.cards(void)
