"""`sample_hands` and `count_deals`, against enumeration, rejection and formulas."""

import functools
import itertools
import math
import random
import signal

import numpy as np
import pytest
from scipy import stats

import cardcore as cc
from support import default_games, every_game

HEARTS = cc.Hearts()
SMALL_GAMES = [
    cc.Hearts.preset("tiny"),
    cc.JinxHearts.preset("tiny"),
    cc.Hearts(players=4, deck="2C 3C AC 2D 2H AH QS KS", passing=False),
    cc.Hearts(players=5, deck="3C 2D 2H AH QS", passing=False),
    cc.JinxHearts(players=3, deck="1C 2C 6C 7C 1D 2D 1H 2H", hand_size=2, passing=False),
    cc.JinxHearts(players=6, deck="1C 6C 7C 1D 2D 1H 2H", hand_size=1, passing=False),
]
SUIT_LENGTHS = [(seat, suit, range(2, 6)) for seat in range(4) for suit in "CDHS"]


def piles_of(game, number=0):
    state = game.deal(0, number)
    return [*state.dealt_hands, state.face_down]


def deck_of(game):
    return sorted(card for pile in piles_of(game) for card in pile)


@functools.cache
def every_deal(game):
    deals = [()]
    bits = [1 << card for card in deck_of(game)]
    for pile in piles_of(game):
        deals = [
            (*deal, sum(cards))
            for deal in deals
            for cards in itertools.combinations([b for b in bits if not b & sum(deal)], len(pile))
        ]
    return np.array(deals)


def held(hands, pile, cards):
    return sum((hands[:, pile] >> card & 1 for card in cards), np.zeros(len(hands), int))


def fitting(game, hands, where):
    fits = np.ones(len(hands), bool)
    for pile, cards, count in where:
        if cards in ("C", "D", "H", "S"):
            cards = [card for card in deck_of(game) if game.card_name(card)[-1] == cards]
        fits &= np.isin(held(hands, pile, game.cards(cards)), count)
    return hands[fits]


def random_where(game, rng, most):
    """Most counts are near those of one deal, so that some deals fit."""
    deck, deal, where = deck_of(game), game.deal(rng.randrange(10**6)), []
    for _ in range(rng.randint(1, most)):
        pile, cards = rng.randint(0, game.players), rng.sample(deck, rng.randint(0, len(deck)))
        true = len({*cards} & {*(*deal.dealt_hands, deal.face_down)[pile]})
        counts = [true, range(true, 99), range(-1, true + 1), range(true % 2, 20, 2)]
        where.append((pile, cards, rng.choice([*counts * 3, rng.randrange(3)])))
    return where


@pytest.mark.parametrize("game", SMALL_GAMES, ids=repr)
def test_small_decks_against_enumeration(game):
    rng, p_values = random.Random(1), []
    for seed in range(60):
        where = random_where(game, rng, 7)
        expected = fitting(game, every_deal(game), where)
        assert game.count_deals(where) == len(expected)
        if len(expected) == 0:
            with pytest.raises(ValueError, match="no deal fits"):
                game.sample_hands(1, where=where)
        elif 1 < len(expected) < 400:
            hands = game.sample_hands(25 * len(expected), seed, where=where)
            deals, counts = np.unique(hands, axis=0, return_counts=True)
            assert np.array_equal(deals, np.unique(expected, axis=0))
            p_values.append(stats.chisquare(counts).pvalue)
    assert len(p_values) > 5
    assert min(p_values) > 1e-5
    assert stats.combine_pvalues(p_values).pvalue > 1e-3


@default_games
def test_whole_decks_against_rejection(game):
    shuffles = cc.Batch(game, 160_000, seed=1).hands()[:: game.players]  # with one dealer
    deck = deck_of(game)
    where = [(0, deck[::3], range(4, 7)), (0, "H", range(2, 5)), (2, "C", range(3)), (1, [5], 0)]
    kept = fitting(game, shuffles, where)
    share = game.count_deals(where) / game.count_deals()
    assert stats.binomtest(len(kept), len(shuffles), share).pvalue > 1e-3
    hands = game.sample_hands(20_000, 1, where=where)
    assert len(fitting(game, hands, where)) == len(hands)
    for pile, card in itertools.product(range(game.players + 1), deck):
        ours, theirs = (held(each, pile, [card]).mean() for each in (hands, kept))
        assert abs(ours - theirs) <= 4.5 * math.sqrt(ours * (1 - ours) * (1 / len(kept) + 5e-5))


@every_game
@pytest.mark.parametrize("number", [0, 1])
def test_without_constraints_every_deal_counts(game, number):
    sizes = [len(pile) for pile in piles_of(game, number)]
    ways = math.factorial(sum(sizes)) // math.prod(map(math.factorial, sizes))
    assert game.count_deals(number=number) == ways
    hands = game.sample_hands(300, 1, number=number)
    assert (hands.dtype, hands.shape) == (np.int64, (300, game.players + 1))
    assert all([mask.bit_count() for mask in row] == sizes for row in hands.tolist())
    assert np.array_equal(cc.Batch.from_hands(game, hands, number=number).hands(), hands)


def test_all_sixteen_suit_lengths():
    lengths = [[4, 3, 3, 3], [0, 7, 1, 5], [9, 0, 2, 2], [0, 3, 7, 3]]
    where = [(seat, suit, lengths[seat][i]) for seat in range(4) for i, suit in enumerate("CDHS")]
    orders = math.prod(math.factorial(length) for hand in lengths for length in hand)
    assert HEARTS.count_deals(where) == math.factorial(13) ** 4 // orders
    assert len(fitting(HEARTS, HEARTS.sample_hands(99, 1, where=where), where)) == 99


def test_all_sixteen_suit_lengths_as_ranges():
    shapes = [shape for shape in itertools.product(range(2, 6), repeat=4) if sum(shape) == 13]
    ways = {s: math.factorial(13) // math.prod(map(math.factorial, s)) for s in shapes}
    total = sum(
        math.prod(ways[suit] for suit in suits) * ways.get(last, 0)
        for suits in itertools.product(shapes, repeat=3)
        for last in [tuple(13 - sum(seat) for seat in zip(*suits, strict=True))]
    )
    assert HEARTS.count_deals(SUIT_LENGTHS) == total
    where = [*SUIT_LENGTHS, (0, "QS", 1), (1, "AC AD AH AS", range(2, 5))]
    assert len(fitting(HEARTS, HEARTS.sample_hands(999, 1, where=where), where)) == 999


def test_one_deal_in_all_can_be_asked_for_card_by_card():
    piles = piles_of(cc.Quinto())
    where = [(p, [card], int(card in pile)) for p, pile in enumerate(piles) for card in range(53)]
    assert cc.Quinto().count_deals(where) == 1
    assert cc.Quinto().sample_hands(2, where=where).tolist() == [[*map(int, piles)]] * 2


def test_a_row_depends_on_the_seed_alone():
    hands = HEARTS.sample_hands(600, 1, where=SUIT_LENGTHS)
    assert len(np.unique(hands, axis=0)) == 600
    assert np.array_equal(HEARTS.sample_hands(300, 1, where=SUIT_LENGTHS[::-1]), hands[:300])
    assert not np.array_equal(HEARTS.sample_hands(600, 2, where=SUIT_LENGTHS), hands)
    assert HEARTS.sample_hands(0).shape == (0, 5)


@pytest.mark.parametrize("cards", ["s", " ♠", "AKQJT98765432...", range(39, 52), 0x1FFF << 39])
def test_ways_to_name_a_suit(cards):
    assert HEARTS.count_deals([[0, cards, np.int64(4)]]) == HEARTS.count_deals([(0, "S", 4)])


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ([(0, "S", 3), (1, "QS KS", 3)], r"where\[1\]: the deck has 2 .* only 0 to 2 of them"),
        ([(4, "QS", 1)], r"where\[0\]: .* only 0 of them"),
        ([(0, "S", range(3, 3))], r"where\[0\]: its count allows no number"),
        ([(0, "QS", 1), (1, "QS", 1)], "all these constraints together"),
        ([(0, "S", 2), (0, "S", 3)], "all these constraints together"),
        ([(0, "S", 7), (0, "H", 7)], "all these constraints together"),
    ],
)
def test_constraints_that_no_deal_fits(where, message):
    assert HEARTS.count_deals(where) == 0
    with pytest.raises(ValueError, match=f"no deal fits {message}"):
        HEARTS.sample_hands(10**12, where=where)


@pytest.mark.parametrize(
    ("where", "error", "message"),
    [
        ("QS", TypeError, "where must be a list"),
        ((0, "QS", 1), TypeError, r"where\[0\]: a constraint must be \(pile, cards, count\)"),
        ([(5, "QS", 1)], ValueError, "pile must be from 0 to 4"),
        ([(0, "QS", 1), (0, "X", 1)], cc.NotationError, r"where\[1\]: cannot read 'X'"),
        ([(0, "QS", -1)], ValueError, "count must be from 0"),
        ([(0, "QS", True)], TypeError, "count must be an int"),
        ([(0, "S", (1, 3))], TypeError, "count must be an int or a range"),
        (itertools.repeat((0, "QS", 1)), ValueError, "at most 500 constraints"),
    ],
)
def test_wrong_constraints(where, error, message):
    with pytest.raises(error, match=message):
        HEARTS.count_deals(where)


def test_a_table_past_the_limit_is_refused():
    rng = random.Random(1)
    where = [(index % 4, rng.sample(range(52), 26), range(5, 9)) for index in range(40)]
    with pytest.raises(ValueError, match="limit of 256 MiB"):
        HEARTS.sample_hands(1, where=where)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
@pytest.mark.parametrize(
    "call",
    [
        lambda: HEARTS.sample_hands(10**7, where=SUIT_LENGTHS),
        lambda: HEARTS.count_deals([*SUIT_LENGTHS, *((0, range(r, 52, 13), 1) for r in range(9))]),
    ],
    ids=["sampling", "counting"],
)
def test_ctrl_c(call):
    places = []

    def interrupt_a_long_call(_, frame):
        places.append((frame, frame.f_lasti))
        if places[-3:] == places[-1:] * 3:
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGVTALRM, interrupt_a_long_call)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.01)
        with pytest.raises(KeyboardInterrupt) as caught:
            call()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert any(str(entry.path).endswith("dealing.pyx") for entry in caught.traceback)
