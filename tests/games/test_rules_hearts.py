"""Each rule, ruling and option of Hearts, on a built position."""

import pytest

import cardcore as cc
from building import deal_with, legal, play, play_lowest, refusal, suit

PLAIN = cc.Hearts(passing=False)
ONE_SUIT_EACH = [suit("C"), suit("D"), suit("H"), suit("S")]


@pytest.mark.parametrize(("number", "offset"), [(0, 1), (1, 2), (2, 3), (4, 1)])
def test_three_cards_go_left_across_and_right(number, offset):
    state = cc.Hearts().from_hands(ONE_SUIT_EACH, number)
    assert (state.phase, state.pass_offset, state.leader) == ("pass", offset, None)
    play(state, "AC 2C 3C 2D 3D 4D 2H 3H 4H 2S 3S")
    assert [seat for seat, _ in state.history()] == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3]
    assert state.hand_sizes == (10, 10, 10, 11)
    assert str(state.picked(0)) == "2C 3C AC"
    assert refusal(state, "2S") == "seat 3 does not hold 2S"
    state.play("4S")
    for seat in range(4):
        assert state.picked(seat) <= state.hand((seat + offset) % 4)
    assert (state.phase, state.player, state.hand_sizes) == ("play", offset, (13,) * 4)


@pytest.mark.parametrize(("game", "number"), [(cc.Hearts(), 3), (PLAIN, 0)])
def test_no_pass(game, number):
    state = game.from_hands(ONE_SUIT_EACH, number)
    assert (state.phase, state.pass_offset) == ("play", 0)


def test_the_two_of_clubs_opens():
    state = deal_with(PLAIN, "", "", "2C 9C 5D -C")
    assert (state.player, legal(state)) == (2, "2C")
    assert refusal(state, "9C") == "must lead 2C to the first trick"


def test_open_any_club():
    state = deal_with(PLAIN.replace(open_any_club=True), "", "", "2C 9C 5D -C")
    assert (state.player, legal(state)) == (2, "2C 9C")
    assert refusal(state, "5D") == "must lead a club to the first trick: you hold 2C 9C"


def test_must_follow_suit():
    state = play(deal_with(PLAIN, "2C", "4C 9C 5D -C"), "2C")
    assert refusal(state, "5D") == "must follow clubs: you hold 4C 9C"


def test_the_highest_of_the_suit_led_wins_and_hearts_are_no_trumps():
    game = PLAIN.replace(clean_first_trick=False)
    state = play(deal_with(game, "2C", "AH -C", "3C", "AS -C"), "2C AH 3C")
    assert (state.trick_winner, state.scores()) == (2, (0, 0, 0, 0))
    assert state.trick == [(0, 0), (1, 38), (2, 1)]
    state.play("AS")
    assert (state.player, state.scores(), state.tricks_won) == (2, (0, 0, 1, 0), (0, 0, 1, 0))


def test_no_point_card_on_the_first_trick():
    hand = suit("H", "23456789TJ") + " QS 5D 2S"
    state = play(deal_with(PLAIN, "2C", hand), "2C")
    for card in ("QS", "2H"):
        assert refusal(state, card) == "no point card on the first trick: you may play 5D 2S"
    state = play(deal_with(PLAIN.replace(clean_first_trick=False), "2C", hand), "2C")
    assert len(state.legal_moves()) == 13


def test_unless_the_seat_holds_nothing_else():
    hand = suit("H", "23456789TJQK") + " QS"
    assert legal(play(deal_with(PLAIN, "2C", hand), "2C")) == hand


def second_lead(game, rest_of_hand):
    """Seat 1 wins the first trick, in which no point card falls."""
    return play(deal_with(game, "2C", f"AC {rest_of_hand}", "3C", "4C"), "2C AC 3C 4C")


def test_hearts_must_be_broken():
    hand = suit("H", "23456789TJQ") + " 5D"
    assert refusal(second_lead(PLAIN, hand), "2H") == "hearts are not broken: you may lead 5D"
    assert len(second_lead(PLAIN.replace(must_break_hearts=False), hand).legal_moves()) == 12


def test_a_seat_with_only_hearts_leads_one():
    state = second_lead(PLAIN, suit("H", "23456789TJQK"))
    assert (len(state.legal_moves()), state.hearts_broken) == (12, False)
    assert play(state, "2H").hearts_broken


def test_hearts_and_the_queen():
    hand = suit("H", "23456789TJQ") + " QS"
    assert legal(second_lead(PLAIN, hand)) == "QS"
    lenient = PLAIN.replace(hearts_before_queen=True)
    assert legal(second_lead(lenient, hand)) == hand
    assert legal(second_lead(lenient, suit("H", "23456789TJ") + " QS 2S")) == "2S QS"


@pytest.mark.parametrize(
    ("discard", "queen_breaks", "broken"),
    [("2H", False, True), ("QS", False, False), ("QS", True, True)],
)
def test_what_breaks_hearts(discard, queen_breaks, broken):
    game = PLAIN.replace(queen_breaks_hearts=queen_breaks)
    state = deal_with(game, "2C 2D", "AC AD AH", "3C 2H QS -D", "4C 3D")
    play(state, f"2C AC 3C 4C AD {discard} 3D 2D")
    assert state.hearts_broken == broken == ("AH" in legal(state))


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        ({}, (0, 26, 26, 26)),
        ({"moon": "shooter"}, (-26, 0, 0, 0)),
        ({"moon": "off"}, (26, 0, 0, 0)),
        ({"jack_of_diamonds": -10}, (-10, 26, 26, 26)),
        ({"jack_of_diamonds": -10, "moon": "shooter"}, (-36, 0, 0, 0)),
        ({"no_trick_bonus": -5}, (0, 26, 26, 26)),
        ({"no_trick_bonus": -5, "moon": "off"}, (26, -5, -5, -5)),
    ],
)
def test_taking_every_trick(options, scores):
    state = play_lowest(PLAIN.replace(**options).from_hands(ONE_SUIT_EACH))
    assert state.scores() == scores
    state.undo()
    assert state.scores() == (25 + options.get("jack_of_diamonds", 0), 0, 0, 0)


def test_the_moon_does_not_need_the_jack():
    hands = [
        suit("C", "2456789TJQKA") + " AD",
        suit("D", "23456789TQK") + " 3C 2S",
        suit("H", "23456789TJQK") + " AS",
        suit("S", "3456789TJQK") + " JD AH",
    ]
    state = play(PLAIN.replace(jack_of_diamonds=-10).from_hands(hands), "2C 3C AS JD")
    assert state.scores() == (0, -10, 0, 0)
    assert play_lowest(state).scores() == (0, 16, 26, 26)


@pytest.mark.parametrize(
    ("totals", "winners"),
    [
        ((0, 73, 0, 0), ()),
        ((0, 74, 0, 0), (0,)),
        ((50, 74, 0, 10), (2,)),
        ((26, 74, 0, 10), ()),
        ((130, 150, 110, 100), (3,)),
    ],
)
def test_the_match_ends_at_the_target_unless_the_lowest_total_is_shared(totals, winners):
    assert play_lowest(PLAIN.from_hands(ONE_SUIT_EACH, totals=totals)).match_winners == winners


def test_target():
    assert play_lowest(PLAIN.replace(target=26).from_hands(ONE_SUIT_EACH)).match_winners == (0,)


def test_touching_cards_are_one_distinct_move():
    hand = "5C 6C 9D TD JD QD AD 2H TS JS QS KS"
    for jack, expected in [(0, "5C 9D AD TS QS KS"), (-10, "5C 9D JD QD AD TS QS KS")]:
        state = second_lead(PLAIN.replace(jack_of_diamonds=jack), hand)
        assert " ".join(map(PLAIN.move_name, state.distinct_moves())) == expected
    passing = cc.Hearts().from_hands(ONE_SUIT_EACH)
    assert passing.distinct_moves() == passing.legal_moves()
