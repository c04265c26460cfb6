"""The ids and names of cards and moves, and sets of cards."""

import itertools
import operator
import pickle
import random
import re

import numpy as np
import pytest

import cardcore as cc
from support import every_game

HEARTS, JINX, QUINTO, FOUR = cc.Hearts(), cc.JinxHearts(jinx="extra"), cc.Quinto(), cc.FourAFour()
SYMBOLS = {"C": "♣♧", "D": "♦♢", "H": "♥♡", "S": "♠♤"}


def spellings(rank, suit):
    ranks = ("T", "10") if rank in ("T", "10") else (rank,)
    suits = (suit, *SYMBOLS[suit], *(SYMBOLS[suit][0] + look for look in "\ufe0e\ufe0f"))
    for typed_rank, typed_suit in itertools.product(ranks, suits):
        for name in (typed_rank + typed_suit, typed_suit + typed_rank):
            yield from (name, name.lower(), f" {name}\t")


@pytest.mark.parametrize("game", [HEARTS, QUINTO, FOUR], ids=repr)
def test_standard_cards_have_their_ids_in_every_spelling(game):
    for card, (suit, rank) in enumerate(itertools.product("CDHS", "23456789TJQKA")):
        assert game.card_name(card) == rank + suit
        for name in spellings(rank, suit):
            assert game.parse_card(name) == card
            assert int(game.cards(name)) == 1 << card
            assert game.move_name(name) == (rank if game is FOUR else rank + suit)


def test_jinx_cards_have_their_ids_in_every_spelling():
    for card, (suit, rank) in enumerate(itertools.product("CDH", map(str, range(1, 13)))):
        assert JINX.card_name(card) == rank + suit
        assert {JINX.parse_move(name) for name in spellings(rank, suit)} == {card}


def test_jokers_calls_and_the_extra_jinx():
    assert [FOUR.parse_card(name) for name in ("bj", "RJ")] == [52, 53]
    names = ("BJ", "Joker", "pass", " DOUBLE ", "redouble")
    assert [QUINTO.parse_move(name) for name in names] == [52, 52, 53, 54, 55]
    assert {JINX.parse_move(name) for name in ("6*", "*6", "6★", "jinx")} == {36}
    assert (FOUR.num_moves, FOUR.parse_move("Pass")) == (139, 0)


@every_game
def test_every_card_and_move_comes_back_from_its_name(game):
    for card in range(game.num_cards):
        assert game.parse_card(game.card_name(card)) == card
    # Quinto keeps the joker's id for the calls' sake when the deck has none.
    unused = {52} if game.name == "quinto" and not game.joker else set()
    for move in set(range(game.num_moves)) - unused:
        name = game.move_name(np.int16(move))
        assert game.parse_move(name) == game.parse_move(name.swapcase()) == move


def test_a_4a4_move_is_read_in_any_order_with_or_without_spaces_and_suits():
    rng = random.Random(0)
    for move in range(1, FOUR.parse_move("fork")):
        ranks = re.findall("[BR]J|.", FOUR.move_name(move))
        suits = [ranks[:index].count(rank) for index, rank in enumerate(ranks)]
        for form, gap in itertools.product(("{0}", "{0}{1}", "{2}{0}"), ("", " ", ", ")):
            cards = [
                form.format(rank.replace("T", "10"), "cdhs"[suit], "♣♦♥♠"[suit])
                if len(rank) == 1
                else rank
                for rank, suit in zip(ranks, suits, strict=True)
            ]
            rng.shuffle(cards)
            assert FOUR.parse_move(gap.join(cards)) == move


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        *(
            (HEARTS, text, "cannot read")
            for text in ("", "Q", "12", "QSS", "QS 2C", "pass", "Q\0S")
        ),
        (HEARTS, "\x1b[2J", r"cannot read '\x1b[2J'"),
        (HEARTS, "\ud800", "cannot read"),
        (HEARTS, "BJ", "not in the 52-card deck"),
        (HEARTS, "joker", "not in the 52-card deck"),
        (HEARTS, "1C", "not in the 52-card deck"),
        (QUINTO, "RJ", "not in the 53-card deck"),
        (cc.Quinto(joker=False), "joker", "not in the 52-card deck"),
        (JINX, "2S", "not in the 37-card Jinx deck"),
        (JINX, "13C", "write it like 1C"),
        (cc.JinxHearts(), "6*", "not in the 36-card Jinx deck"),
        *((FOUR, text, "no combination") for text in ("", "45", "KA2", "55555", "4455", "4" * 999)),
        *((FOUR, text, "cannot read") for text in ("1", "joker", "5X", "pass 5", "5HH")),
        (FOUR, "5h 5♥", "has 5H twice"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_name_that_cannot_be_read_says_why(game, text, cause):
    with pytest.raises(cc.NotationError, match=re.escape(cause)) as caught:
        game.parse_move(text)
    assert isinstance(caught.value, ValueError)
    assert str(caught.value).isprintable() and len(str(caught.value)) < 250


def test_an_int_is_an_id_and_a_string_a_name():
    assert FOUR.move_name("5") == "5" != FOUR.move_name(5)
    assert HEARTS.cards([np.uint8(49), "2c", 1]) == HEARTS.cards("2C 3C QS")
    for wrong in (5, None, b"QS"):
        with pytest.raises(TypeError, match="must be a string"):
            HEARTS.parse_move(wrong)
    for wrong in (-1, 52, 2**64):
        with pytest.raises(ValueError, match="from 0 to 51"):
            HEARTS.move_name(wrong)


@pytest.mark.parametrize(
    "cards",
    ["2C TD QS", "qs,10d,c2", " ♠Q ,\n2♣\u00a0T♦\ufe0f", ["QS", 0, "td"], {0, 21, 49}],
    ids=ascii,
)
def test_a_card_set_is_made_from_any_form(cards):
    made = HEARTS.cards(cards)
    assert (list(made), len(made), str(made)) == ([0, 21, 49], 3, "2C TD QS")
    assert int(made) == 1 | 1 << 21 | 1 << 49
    assert (
        made == HEARTS.cards(int(made)) == HEARTS.cards(np.int64(int(made))) == HEARTS.cards(made)
    )
    assert "qs" in made and np.int8(21) in made and "3C" not in made
    assert pickle.loads(pickle.dumps(made)) in {made}


@pytest.mark.parametrize(
    ("cards", "kind", "cause"),
    [
        ("2C 2C", cc.NotationError, "2C is repeated"),
        ("2C 2C 3C", cc.NotationError, "2C is repeated"),
        ("AS " * 99, cc.NotationError, "AS is repeated"),
        (["2C", 0], cc.NotationError, "2C is repeated"),
        ("2C BJ", cc.NotationError, "not in the 52-card deck"),
        ([52], cc.NotationError, "no card 52"),
        (1 << 52, cc.NotationError, "not in the 52-card deck"),
        (-1, cc.NotationError, "not in the 52-card deck"),
        (FOUR.cards("RJ"), cc.NotationError, "not in the 52-card deck"),
        (JINX.cards("1C"), ValueError, "cannot mix"),
        *((cards, TypeError, "must be") for cards in (None, True, 1.0, b"2C", [True], {"2C": 1})),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_wrong_cards_are_refused(cards, kind, cause):
    with pytest.raises(kind, match=cause):
        HEARTS.cards(cards)


@pytest.mark.parametrize("game", [HEARTS, JINX, QUINTO, FOUR], ids=repr)
def test_card_sets_behave_as_sets(game):
    rng = random.Random(1)
    masks = [0, 2**game.num_cards - 1, *(rng.getrandbits(game.num_cards) for _ in range(8))]
    for first, second in itertools.product(map(game.cards, masks), repeat=2):
        assert game.cards(str(first)) == first and bool(first) == bool(set(first))
        for combine in (operator.and_, operator.or_, operator.sub, operator.xor):
            assert list(combine(first, second)) == sorted(combine(set(first), set(second)))
        for compare in (operator.eq, operator.le, operator.lt, operator.ge, operator.gt):
            assert compare(first, second) == compare(set(first), set(second))


def test_a_card_set_knows_its_deck_and_cannot_change():
    assert (str(HEARTS.cards(1)), str(JINX.cards(1))) == ("2C", "1C")
    assert HEARTS.cards(1) != JINX.cards(1)
    with pytest.raises(ValueError, match="cannot mix"):
        HEARTS.cards(1) | JINX.cards(1)
    original = grown = HEARTS.cards("2C")
    grown |= FOUR.cards("RJ")
    assert (str(original), str(grown)) == ("2C", "2C RJ")
