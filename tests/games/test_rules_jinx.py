"""Each rule, ruling and option of Jinx Hearts, on a built position."""

import pytest

import cardcore as cc
from building import deal_with, legal, play, play_lowest, refusal, suit

PLAIN = cc.JinxHearts(passing=False)


@pytest.mark.parametrize(
    ("players", "size", "face_down"), [(2, 18, 0), (3, 12, 0), (4, 9, 0), (5, 7, 1), (6, 6, 0)]
)
def test_as_many_cards_as_go_round_evenly(players, size, face_down):
    for jinx, extra in [("6C", 0), ("extra", 1)]:
        state = cc.JinxHearts(players=players, jinx=jinx).deal(1)
        assert (state.hand_sizes, len(state.face_down)) == ((size,) * players, face_down + extra)


@pytest.mark.parametrize("number", range(4))
def test_two_cards_go_left_in_every_deal_and_the_dealer_leads(number):
    hands = [suit(letter, range(1, 13)) for letter in "CDH"]
    state = play(cc.JinxHearts(players=3).from_hands(hands, number), "1C 2C 1D 2D 1H")
    assert (state.phase, state.player, state.hand_sizes) == ("pass", 2, (10, 10, 11))
    state.play("2H")
    assert str(state.hand(0)) == suit("C", range(3, 13)) + " 1H 2H"
    assert str(state.hand(1)) == "1C 2C " + suit("D", range(3, 13))
    assert state.player == state.dealer == number % 3


def test_no_heart_leads_the_first_trick_but_any_card_a_later_one():
    state = deal_with(PLAIN, "12C " + suit("H", range(1, 9)), "1C", "2C", "3C")
    assert refusal(state, "1H") == "no heart may lead the first trick: you may lead 12C"
    state = play(deal_with(PLAIN, "12C 11C 1H", "1C", "2C", "3C"), "12C 1C 2C 3C")
    assert state.legal_moves() == list(state.hand(0))


def test_unless_the_dealer_holds_only_hearts():
    assert legal(deal_with(PLAIN, suit("H", range(1, 10)))) == suit("H", range(1, 10))


def test_following_and_discarding_on_the_first_trick():
    state = play(deal_with(PLAIN, "1C", "2C 9C 1D -C", "12H 12D -C", "3C"), "1C")
    assert refusal(state, "1D") == "must follow clovers: you hold 2C 9C"
    assert play(state, "9C").legal_moves() == list(state.hand(2))
    play(state, "12H 3C")
    assert (state.player, state.scores()) == (1, (0, 1, 0, 0))


@pytest.mark.parametrize(("jinx", "points"), [("6C", 6), ("6D", 0), ("extra", 0)])
def test_the_six_of_clovers_follows_and_wins_as_any_clover(jinx, points):
    state = play(deal_with(PLAIN.replace(jinx=jinx), "1C", "6C -C", "5C", "2C"), "1C")
    assert legal(state) == "6C"
    assert play(state, "6C 5C 2C").scores() == (0, points, 0, 0)


def test_the_jinx_as_a_diamond():
    state = deal_with(PLAIN.replace(jinx="6D"), "1D", "6D", "7D", "2D")
    assert play(state, "1D 6D 7D 2D").scores() == (0, 0, 6, 0)


def test_the_extra_jinx_is_a_suit_by_itself():
    game = PLAIN.replace(jinx="extra")
    assert "6*" not in legal(play(deal_with(game, "1C", "6* 2C"), "1C"))
    discarded = play(deal_with(game, "1C", "6* -C", "2C", "3C"), "1C 6* 2C 3C")
    assert discarded.scores() == (0, 0, 0, 6)
    led = play(deal_with(game, "6*", "12C 1D", "12D", "12H"), "6*")
    assert led.legal_moves() == list(led.hand(1))
    assert play(led, "12C 12D 12H").scores() == (7, 0, 0, 0)


def test_the_first_trick_takes_the_face_down_cards_at_the_end():
    state = deal_with(PLAIN.replace(players=5), "1C", "2C", "12C", "3C", "4C", face_down="6C")
    assert str(state.face_down) == "6C"
    assert play(state, "1C 2C 12C 3C 4C").scores() == (0,) * 5
    final = play_lowest(state).scores()
    last_trick = [state.game.move_name(state.undo()) for _ in range(5)]
    hearts_in_it = sum(name.endswith("H") for name in last_trick)
    assert sum(state.scores()) + hearts_in_it == 12
    assert final[2] - state.scores()[2] in (6, 6 + hearts_in_it)


def test_there_is_no_moon_and_a_tie_is_shared():
    hands = [suit(letter, range(1, 13)) for letter in "CDH"]
    state = play_lowest(PLAIN.replace(players=3).from_hands(hands))
    assert (state.scores(), state.match_winners) == ((18, 0, 0), (1, 2))
