"""Each rule, ruling and option of 4A4, on a built position. In deal 3, seats 0 and 1 hold 14."""

import pytest

import cardcore as cc
from building import deal_with, legal, play, refusal

GAME = cc.FourAFour()
NO_FORKS = cc.FourAFour(forks=False)
ROUND = "pass pass pass"


def table(first, *others, game=GAME):
    return deal_with(game, f"3H {first}", *others, number=3)


@pytest.mark.parametrize(
    ("number", "sizes"), [(0, (13, 14, 14, 13)), (2, (14, 13, 13, 14)), (3, (14, 14, 13, 13))]
)
def test_the_long_hands_follow_the_dealer(number, sizes):
    assert GAME.deal(5, number).hand_sizes == sizes


def test_given_hands_may_have_the_long_ones_anywhere():
    a, b, c, d = GAME.deal(5, 3).dealt_hands
    assert GAME.from_hands([a, c, b, d]).hand_sizes == (14, 13, 14, 13)


def test_the_three_of_hearts_leads_anything_and_may_not_pass():
    state = deal_with(GAME, "", "", "3H 9H 9S")
    assert state.player == 2
    assert {"9", "99"} <= set(legal(state).split())
    assert refusal(state, "pass") == "the leader may not pass"
    assert refusal(state, "fork") == "seat 2 is not asked to fork"


def test_every_combination_of_a_hand():
    state = table("4C 4D 5C 5D 6C 6D 6H 6S AC KC 2C BJ RJ")
    assert legal(state) == "4 5 6 K A 2 3 BJ RJ 44 55 66 456 445566 666 6666 BJRJ A44"
    assert refusal(state, "444") == "seat 0 does not hold 444"


def test_cards_of_a_rank_go_in_the_order_h_c_d_s():
    state = table("9C 9D 9H 9S")
    nines = GAME.cards("9C 9D 9H 9S")
    for left in ("9C 9D 9S", "9D 9S", "9S", ""):
        assert str(play(state, f"9 {ROUND}").hand(0) & nines) == left


def cards_for(*moves):
    """Suited cards for moves that do not need more than four of a rank between them."""
    used = {"3H"}
    hands = []
    for move in moves:
        hand = [joker for joker in ("BJ", "RJ") if joker in move]
        for rank in "" if hand else move:
            hand.append(next(rank + suit for suit in "CDSH" if rank + suit not in used))
            used.add(hand[-1])
        hands.append(" ".join(hand))
    return hands


@pytest.mark.parametrize(
    ("led", "answer", "beats"),
    [
        ("A", "2", True),
        ("2", "3", True),
        ("3", "BJ", True),
        ("BJ", "RJ", True),
        ("7", "7", False),
        ("2", "A", False),
        ("7", "88", False),
        ("77", "88", True),
        ("77", "8", False),
        ("456", "567", True),
        ("456", "5678", False),
        ("567", "456", False),
        ("QKA", "4567", False),
        ("TJQKA", "445566", True),
        ("445566", "556677", True),
        ("445566", "55667788", False),
        ("445566", "789", False),
        ("77", "445566", False),
        ("RJ", "444", True),
        ("22", "444", True),
        ("TJQKA", "444", True),
        ("445566", "222", False),
        ("777", "445566", False),
        ("777", "888", True),
        ("888", "777", False),
        ("556677", "4444", True),
        ("222", "4444", True),
        ("5555", "4444", False),
        ("4444", "5555", True),
        ("4444", "222", False),
        ("2222", "BJRJ", True),
        ("BJRJ", "2222", False),
        ("BJRJ", "A44", True),
        ("7", "A44", True),
        ("A44", "A44", False),
        ("A44", "BJRJ", False),
    ],
)
def test_what_beats_what(led, answer, beats):
    state = play(table(*cards_for(led, answer), game=NO_FORKS), led)
    if beats:
        assert play(state, answer).to_beat == GAME.parse_move(answer)
    else:
        assert refusal(state, answer) == f"{answer} does not beat {led}"


def test_a_seat_that_passed_may_play_again_and_three_passes_give_the_lead():
    state = play(table("5C 5D", "KC KD", "9C 9D"), "55 pass 99 pass pass KK pass pass")
    assert (state.player, state.last_player) == (0, 1)
    state.play("pass")
    assert (state.player, state.to_beat, state.last_player) == (1, None, None)


def test_a_fork_is_asked_out_of_turn_and_a_refusal_is_no_pass():
    state = play(table("9C -9", "-9", "9D 9H 9S", "-9"), "9")
    assert (state.phase, state.player, legal(state)) == ("fork", 2, "pass fork")
    assert refusal(state, "999") == "seat 2 is asked to fork, and must say fork or pass"
    assert (play(state, "pass").phase, state.player) == ("play", 1)
    assert play(state, "pass pass").to_beat is not None
    assert (play(state, "pass").player, state.to_beat) == (0, None)


def test_a_single_that_is_no_lead_can_be_forked():
    state = play(table("5C 5D 5H 5S 9D 9H 9S", "9C"), "5 9")
    assert (state.phase, state.player) == ("fork", 0)


def test_the_forker_leads_when_it_holds_the_last_card_itself():
    state = play(table("9C", "", "9D 9H 9S"), "9 fork")
    assert (state.phase, state.player, state.to_beat) == ("play", 2, None)
    assert state.hand_sizes == (13, 14, 11, 13)


@pytest.mark.parametrize(
    ("hands", "hooker"), [(("9C", "", "9D 9H", "9S"), 3), (("9C 9S", "", "9D 9H"), 0)]
)
def test_the_hook(hands, hooker):
    state = play(table(*hands), "9 fork")
    assert (state.phase, state.player, legal(state)) == ("hook", hooker, "pass hook")
    declined = play(state.clone(), "pass")
    assert (declined.phase, declined.player, declined.to_beat) == ("play", 2, None)
    assert (play(state, "hook").phase, state.player, state.to_beat) == ("play", hooker, None)
    assert "9" not in str(state.hand(hooker))


def test_nothing_is_asked_without_forks_or_of_the_singles_own_player():
    assert play(table("9C", "", "9D 9H", game=NO_FORKS), "9").player == 1
    assert play(table("9C 9D 9H", "", "9S"), "9").phase == "play"


LONG_DRAGON = "4C 5C 6C 7C 8C 9C TC JC QC KC AC"
OTHERS = [
    "4D 4H AD BJ RJ 5D 5H 5S 6D 6H 6S 7D 7H 7S",
    "3C 3D 3S 8D 8H 8S 9D 9H 9S TD TH TS 4S",
    "JD JH JS QD QH QS KD KH KS AH AS 2H 2S",
]


@pytest.mark.parametrize(
    ("settlement", "scores"), [("all", (108, -116, 4, 4)), ("winner", (108, -56, -26, -26))]
)
def test_going_out_ends_the_deal_and_penalties_are_settled(settlement, scores):
    """Seat 2 could fork the last card. Seat 1 has a rocket and both jokers, which double once."""
    state = table(f"{LONG_DRAGON} 2C 2D", *OTHERS, game=cc.FourAFour(settlement=settlement))
    play(state, f"456789TJQKA {ROUND} 22 {ROUND}")
    assert state.scores() == (0, 0, 0, 0)
    state.play("3")
    assert (state.is_over, state.scores(), state.match_winners) == (True, scores, (0,))


def test_a_seat_that_played_or_forked_is_not_doubled():
    state = table(f"{LONG_DRAGON} 2C 2D", *OTHERS, game=cc.FourAFour(settlement="winner"))
    play(state, f"2 fork hook 456789TJQKA {ROUND} 3")
    assert state.scores() == (93, -56, -26, -11)


def test_a_hook_can_empty_a_hand():
    state = table(f"{LONG_DRAGON} 2C 2D", *OTHERS)
    play(state, f"456789TJQKA {ROUND} 3 pass {ROUND} 2 fork hook")
    assert (state.is_over, state.last_player) == (True, 0)


def test_the_move_table():
    names = [GAME.move_name(move) for move in range(GAME.num_moves)]
    assert len(set(names)) == 139
    landmarks = {0: "pass", 1: "4", 15: "RJ", 16: "44", 29: "456", 73: "456789TJQKA", 74: "445566"}
    landmarks |= {108: "8899TTJJQQKKAA", 109: "444", 122: "4444", 135: "BJRJ", 138: "hook"}
    assert {move: names[move] for move in landmarks} == landmarks


def test_each_move_takes_the_cards_that_its_name_says():
    for move in range(1, GAME.parse_move("fork")):
        name = GAME.move_name(move)
        cards = cards_for(name)[0] if name != "3333" else "3C 3D 3S"
        state = table(cards) if len(cards.split()) < 14 else play(table("6H 7H 8H", cards), "678")
        seat = state.player
        gone = state.hand(seat) - play(state, name).hand(seat)
        ranks = [card if card.endswith("J") else card[0] for card in gone.names()]
        assert GAME.parse_move(" ".join(ranks)) == move
