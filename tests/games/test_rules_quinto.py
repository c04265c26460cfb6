"""Each rule, ruling and option of Quinto, on a built position. In deal 3, seat 0 leads."""

from collections import Counter

import pytest

import cardcore as cc
from building import deal_with, legal, play, play_lowest, refusal, suit

GAME = cc.Quinto()


def one_trick(cards, game=GAME, totals=None):
    """Seats 0 to 3 play these cards, and a seat that does not follow suit has none of it."""
    led, *rest = cards.split()
    hands = [card if card[-1] == led[-1] or led == "BJ" else f"{card} -{led[-1]}" for card in rest]
    return play(deal_with(game, led, *hands, number=3, totals=totals), cards)


def hearts_take_all(game=GAME, totals=None, without="2"):
    """Seat 2 holds hearts and wins every trick. The cachette has one rank, and the joker."""
    ranks = "23456789TJQKA".replace(without, "")
    return game.from_hands([suit(letter, ranks) for letter in "SCHD"], 3, totals)


def test_the_deck_and_the_cachette():
    assert (GAME.num_cards, GAME.deal(0).hand_sizes, len(GAME.deal(0).face_down)) == (
        53,
        (12,) * 4,
        5,
    )
    bare = cc.Quinto(joker=False)
    assert (bare.num_cards, bare.num_moves, len(bare.deal(0).face_down)) == (52, 56, 4)


@pytest.mark.parametrize("number", range(5))
def test_the_dealers_left_leads_any_card(number):
    state = GAME.deal(0, number)
    assert state.player == (number + 1) % 4
    assert state.legal_moves() == list(state.hand(state.player))


def test_must_follow_suit_even_with_the_joker():
    state = play(deal_with(GAME, "9C", "5C 6C BJ AH -C", number=3), "9C")
    assert refusal(state, "BJ") == refusal(state, "AH") == "must follow clubs: you hold 5C 6C"
    assert refusal(state, "pass") == "must play a card: pass is only for the round of doubling"


def test_free_joker():
    game = cc.Quinto(free_joker=True)
    state = play(deal_with(game, "9C", "5C 6C BJ AH -C", number=3), "9C")
    assert legal(state) == "5C 6C BJ"
    assert refusal(state, "AH") == "must follow clubs: you hold 5C 6C"
    void = play(deal_with(game, "9C", "BJ AH -C", number=3), "9C")
    assert void.legal_moves() == list(void.hand(1))


def test_any_card_goes_on_a_led_joker():
    state = play(deal_with(GAME, "BJ", "5C 6D 7H", "8C 8D 8H", number=3), "BJ")
    assert (state.legal_moves(), state.trick_winner) == (list(state.hand(1)), None)
    assert play(state, "5C").legal_moves() == list(state.hand(2))


@pytest.mark.parametrize(
    ("cards", "winner"),
    [
        ("9S AS 2C KS", 2),
        ("AC 2D KC QC", 1),
        ("AD KD QD 2H", 3),
        ("KH AH QH 9H", 1),
        ("6H AD 7H AS", 2),
        ("BJ 2S 6S 5S", 2),
    ],
)
def test_the_highest_card_of_the_highest_suit_wins(cards, winner):
    assert one_trick(cards).player == winner


@pytest.mark.parametrize(
    ("cards", "points"),
    [
        ("KS 2S 3S 9S", 5),
        ("KC 2C 3C 9C", 10),
        ("AD 4D 8D 9D", 15),
        ("AH 2H 3H 4H", 40),
        ("KH BJ 2H 3H", 45),
        ("KH 2H 3D 4H", 0),
        ("KH 5H 6H 7H", 0),
        ("KH 2S 3S 7H", 5),
    ],
)
def test_quints_go_at_once_to_the_team_that_wins_the_trick(cards, points):
    assert one_trick(cards).scores() == (points, 0, points, 0)


def test_fives():
    assert one_trick("5H 5S KH 5D", cc.Quinto(fives=True)).scores() == (40, 0, 40, 0)


def test_the_cachette_is_a_thirteenth_trick_with_its_quints():
    state = play_lowest(hearts_take_all())
    assert (state.scores(), state.tricks_won) == ((65 + 25, 0) * 2, (0, 0, 13, 0))
    state.undo()
    assert state.scores() == (0, 0, 0, 0)
    fives = play_lowest(hearts_take_all(cc.Quinto(fives=True), without="5"))
    assert fives.scores()[0] == 65 + 25 + 50


def test_eleven_tricks_to_two():
    hands = [suit(letter, "3456789TJQKA") for letter in "SCHD"]
    hands[2] = hands[2].replace("KH AH", "KD AD")
    hands[3] = hands[3].replace("KD AD", "KH AH")
    state = play(cc.Quinto(joker=False).from_hands(hands, 3), "3S 3C KD AH KH 5S 5C 3H")
    play(state, "3D 6S 6C AD")
    assert play_lowest(state).scores() == (55, 10, 55, 10)


def test_a_quint_that_reaches_the_target_ends_the_deal_at_once():
    state = one_trick("KC 2C 3C 9C", totals=[240, 245] * 2)
    assert (state.is_over, state.scores(), state.match_winners) == (True, (10, 0) * 2, (0, 2))
    assert not one_trick("KC 2C 3C 9C", totals=[239, 245] * 2).is_over
    assert one_trick("KC 2C 3C 9C", cc.Quinto(target=10)).is_over


def test_a_trick_without_a_quint_ends_nothing_even_past_the_target():
    assert not one_trick("KC 2C 4C 9C", totals=[260] * 4).is_over
    assert one_trick("KS 2S 3S 9S", totals=[260] * 4).match_winners == (0, 2)


def test_a_quint_in_the_cachette_can_end_the_deal_before_tricks_score():
    assert play_lowest(hearts_take_all(totals=[225, 0] * 2)).scores() == (25, 0) * 2
    assert play_lowest(hearts_take_all(totals=[220, 0] * 2)).scores() == (90, 0) * 2


@pytest.mark.parametrize(
    ("totals", "winners"),
    [
        ([155, 0], ()),
        ([160, 0], (0, 2)),
        ([170, 260], ()),
        ([170, 265], (1, 3)),
        ([170, 255], (0, 2)),
    ],
)
def test_the_higher_total_past_the_target_wins(totals, winners):
    assert play_lowest(hearts_take_all(totals=totals * 2)).match_winners == winners


def test_who_may_double_and_redouble():
    state = hearts_take_all(cc.Quinto(doubling=True))
    assert (state.phase, state.player, legal(state)) == ("double", 0, "pass double")
    assert refusal(state, "3S").startswith("every seat must speak before the lead")
    assert legal(play(state, "double")) == "pass redouble"
    assert refusal(state, "double").startswith("a seat has already doubled")
    assert legal(play(state, "pass")) == "pass"
    assert refusal(state, "redouble").startswith("only an opponent's double")
    assert legal(play(state, "pass")) == "pass redouble"
    assert (play(state, "pass").phase, state.player) == ("play", 0)
    assert legal(play(hearts_take_all(state.game), "double redouble pass")) == "pass"


@pytest.mark.parametrize(
    ("calls", "value"),
    [("pass pass pass pass", 5), ("pass pass pass double", 10), ("pass double redouble pass", 20)],
)
def test_doubling_raises_tricks_and_not_quints(calls, value):
    state = play(hearts_take_all(cc.Quinto(doubling=True, target=1000)), calls)
    assert state.trick_value == value
    assert play_lowest(state).scores()[0] == 13 * value + 25


def test_partners_have_equal_totals():
    with pytest.raises(ValueError, match="partners"):
        GAME.deal(0, totals=[5, 0, 0, 0])


def test_the_cut_seats_the_two_highest_as_partners():
    dealers = Counter()
    for seed in range(400):
        cut = cc.Quinto.cut(seed)
        assert cut == cc.Quinto.cut(seed)
        names = [GAME.card_name(card) for card, _ in sorted(cut, key=lambda drawn: drawn.seat)]
        worth = [("SCDH".index(name[1]), "23456789TJQKA".index(name[0])) for name in names]
        assert worth[0] > worth[2] > worth[1] > worth[3]
        dealers[[seat for _, seat in cut].index(0)] += 1
    assert min(dealers[person] for person in range(4)) > 70
