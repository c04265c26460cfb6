"""Hands and deals in PBN."""

import re

import pytest

import cardcore as cc

HEARTS = cc.Hearts()
HANDS = ["AK32..QJT98.7654", "QJT.AKQJ.765.T98", "987.T987.AK4.AKQ", "654.65432.32.J32"]
DEAL = "N:" + " ".join(HANDS)


def pbn_of(hand):
    names = hand.names()
    suits = ("".join(name[0] for name in names if name[1] == suit) for suit in "SHDC")
    return ".".join(suits), [name for name in names if name[1] == "J"]


@pytest.mark.parametrize(
    "text", ["AK32..QJT98.7654", "ak32.-.qj1098.7654", " 23KA..89TJQ.4567\n", "AK3..QJT98.7654 2S"]
)
def test_a_hand(text):
    assert HEARTS.cards(text) == HEARTS.cards("AS KS 3S 2S QD JD TD 9D 8D 7C 6C 5C 4C")


@pytest.mark.parametrize(
    "text",
    [
        DEAL,
        DEAL.lower().replace("t", "10").replace(":", ": "),
        " ".join(HANDS),
        "E:" + " ".join(HANDS[1:] + HANDS[:1]),
        "S:" + "\n".join(HANDS[2:] + HANDS[:2]),
        "W:" + " ".join(HANDS[3:] + HANDS[:3]),
        DEAL.replace(HANDS[2], "-"),
        f'[Deal "{DEAL}"]',
        f'[Event "Club: pairs"]\n[Dealer "S"]\n[Deal "{DEAL}"]\n',
    ],
)
def test_a_deal(text):
    assert HEARTS.from_hands(text).dealt_hands == tuple(map(HEARTS.cards, HANDS))


@pytest.mark.parametrize("game", [cc.Quinto(), cc.FourAFour()], ids=repr)
@pytest.mark.parametrize("joint", [".", " "])
def test_jokers_are_a_fifth_group_or_words(game, joint):
    for seed in range(12):
        deal = game.deal(seed)
        hands = [
            suits + joint + ("" if joint == "." else " ").join(jokers)
            for suits, jokers in map(pbn_of, deal.dealt_hands)
        ]
        assert game.from_hands("N:" + " ".join(hands)) == deal
        assert game.from_view(deal.player, hands[deal.player], leader=deal.player) == deal.view(
            deal.player
        )


def test_wherever_hands_are_read():
    view = HEARTS.from_view(1, f"E:{HANDS[1]} - - -", passed="Q.AK..", received="AK3...", leader=3)
    assert (view.dealt, view.received) == (HEARTS.cards(HANDS[1]), HEARTS.cards("AS KS 3S"))
    assert HEARTS.cards(view.passed) == HEARTS.cards("QS AH KH")
    ending = HEARTS.from_position("E:A... .2.. .K.. ...", 1, trick="QS", points={1: 11})
    assert ending.hand_sizes == (0, 1, 1, 1)
    assert cc.from_record({"game": "hearts", "hands": DEAL}) == HEARTS.from_hands(DEAL)


@pytest.mark.parametrize(
    ("call", "text", "reason"),
    [
        (HEARTS.cards, "AK32.QJ.T9", "three dots"),
        (HEARTS.cards, "AKx..Q.7", "'X', which is no rank"),
        (HEARTS.cards, "AA...", "AS is repeated"),
        (HEARTS.cards, "A....BJ", "not in the 52-card deck"),
        (HEARTS.cards, "A....K", "fifth group"),
        (HEARTS.cards, "A... K...", "a second hand"),
        (HEARTS.cards, DEAL, "give a whole deal to from_hands"),
        (cc.JinxHearts().cards, "A...", "PBN cannot name"),
        (cc.JinxHearts().from_hands, DEAL, "PBN cannot name"),
        (HEARTS.from_hands, DEAL.replace("N:", "X:"), "starts with N:, E:, S: or W:"),
        (HEARTS.from_hands, "N:" + " ".join(HANDS[:3]), "4 hands with spaces between them, not 3"),
        (HEARTS.from_hands, DEAL.replace("QJT.", "QJZ."), "seat 1's hand"),
        (HEARTS.from_hands, DEAL.replace("QJT.", "AJT."), "AS dealt to both seat 0 and seat 1"),
        (HEARTS.from_hands, f"N:{HANDS[0]} - {HANDS[2]} -", "seat 1's hand is left open"),
        (cc.Quinto().from_hands, DEAL.replace(HANDS[2], "-"), "seat 2's hand is left open"),
        (HEARTS.from_hands, f'[Deal "{DEAL}"]' * 2, "more than one Deal tag"),
        (lambda text: HEARTS.from_view(1, text), f"N:{HANDS[0]} - - -", "does not give seat 1's"),
    ],
)
def test_wrong_pbn_is_refused(call, text, reason):
    with pytest.raises(ValueError, match=re.escape(reason)):
        call(text)


REAL = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"
REAL_TAG, OTHER_TAG = f'[Deal "{REAL}"]', f'[Deal "E{REAL[1:]}"]'


@pytest.mark.parametrize(
    "text",
    [
        f"; {OTHER_TAG}\n{REAL_TAG}",
        f"% {OTHER_TAG}\r{REAL_TAG}\r% {OTHER_TAG}",
        f"{{ was\n{OTHER_TAG} ; {{ }}{REAL_TAG} ; {OTHER_TAG}",
        f"; {{\n{REAL_TAG}",
        f'[Event "a; \\" {{"] [Score "60%"] {REAL_TAG}',
        f"; {OTHER_TAG}\n{REAL} {{a note}}",
        f"\ufeff{REAL}",
        f"\ufeff% {OTHER_TAG}\r\n{REAL_TAG}",
    ],
)
def test_comments_and_a_byte_order_mark_are_skipped(text):
    game = cc.Hearts()
    assert game.from_hands(text) == game.from_hands(REAL)
    assert cc.from_record({"game": "hearts", "hands": text}) == game.from_hands(REAL)
    assert game.from_view(1, text).dealt == game.cards("\ufeff.AKQJT98765432..")


@pytest.mark.parametrize("text", [f"; {REAL_TAG}", f'[Board "1"]\n%{REAL_TAG}', f"{{ {REAL_TAG}"])
def test_a_deal_in_a_comment_is_no_deal(text):
    with pytest.raises(cc.NotationError, match="only in a comment"):
        cc.Hearts().from_hands(text)
