"""The sampler of the trick games, held to the rules and to brute force."""

import functools
import itertools
import math
import random

import numpy as np
import pytest
from scipy import stats

import cardcore as cc
from endgames import candidates, multinomial, small_endgame
from support import ALL_GAMES, play_randomly
from view_support import (
    assert_frequencies,
    cards_in,
    every_way,
    piles_of,
    some_views,
    trick_world,
)

trick_games = pytest.mark.parametrize(
    "game", [game for game in ALL_GAMES if game.name != "4a4"], ids=repr
)


def chances_of(worlds, game):
    bits = np.array(worlds)[:, :, None] >> np.arange(game.num_cards) & 1
    return bits.mean(axis=0)


@trick_games
def test_endgames_match_brute_force(game):
    for seed in range(2):
        state, seat = small_endgame(game, seed)
        view = state.view(seat)
        worlds = []
        for hidden in every_way(*candidates(state, seat)):
            piles = (*hidden[:seat], piles_of(state)[seat], *hidden[seat + 1 :])
            if trick_world(view, piles) is not None:
                worlds.append(piles)
        assert piles_of(state) in worlds
        assert view.count_worlds() == len(worlds)
        np.testing.assert_allclose(view.marginals(), chances_of(worlds, game), rtol=1e-14)
        uniform = dict.fromkeys(worlds, 1)
        assert_frequencies(map(tuple, view.sample_hands(20 * len(worlds), seed).tolist()), uniform)
        assert_frequencies((piles_of(view.sample(draw)) for draw in range(1000)), uniform)


@trick_games
def test_a_world_fits_exactly_when_the_rules_allow_it(game):
    """Swap two cards of a world that fits: that tries each limit from both sides, in all phases."""
    rng = random.Random(0)
    verdicts = set()
    for state, view in some_views(game, deals=6, step=5):
        others = [pile for pile, mask in enumerate(piles_of(state)) if mask and pile != view.seat]
        if state.is_over or len(others) < 2:
            continue
        for piles in view.sample_hands(5, 0).tolist():
            first, second = rng.sample(others, 2)
            swap = 1 << rng.choice(cards_in(piles[first])) | 1 << rng.choice(
                cards_in(piles[second])
            )
            piles[first] ^= swap
            piles[second] ^= swap
            fits = trick_world(view, piles) is not None
            verdicts.add(fits)
            if fits:
                assert piles_of(view.world(piles)) == tuple(piles)
            else:
                with pytest.raises(ValueError, match="cannot hold"):
                    view.world(piles)
    assert True in verdicts or game.players == 2
    assert False in verdicts or game.players == 2


def count_placings(places, sizes):
    """Count card by card, given the piles that each card can be in."""

    @functools.cache
    def ways(left):
        if not any(left):
            return 1
        return sum(
            ways((*left[:pile], left[pile] - 1, *left[pile + 1 :]))
            for pile in places[sum(left) - 1]
            if left[pile]
        )

    return ways(tuple(sizes))


def check_against_plain_count(state, view):
    chances = view.marginals()
    cards, sizes = candidates(state, view.seat)
    places = [np.flatnonzero(chances[:, card]).tolist() for card in cards]
    assert view.count_worlds() == count_placings(places, sizes)
    np.testing.assert_allclose(chances.sum(axis=1), [mask.bit_count() for mask in piles_of(state)])
    np.testing.assert_allclose(chances[:, cards].sum(axis=0), 1)
    draws = 2000
    held = np.rint(chances_of(view.sample_hands(draws, 1), view.game) * draws)
    assert stats.binom.cdf(held, draws, chances).min() > 1e-9
    assert stats.binom.sf(held - 1, draws, chances).min() > 1e-9


@trick_games
def test_counts_and_chances_all_through_a_deal(game):
    for state, view in some_views(game, deals=2, step=13):
        if not state.is_over:
            check_against_plain_count(state, view)


@pytest.mark.parametrize(
    ("game", "sizes"),
    [
        (cc.Hearts(), (13, 13, 13)),
        (cc.Quinto(), (12, 12, 12, 5)),
        (cc.JinxHearts(players=6, jinx="extra"), (6, 6, 6, 6, 6, 1)),
    ],
    ids=repr,
)
def test_count_at_the_start(game, sizes):
    assert game.deal(0).view(0).count_worlds() == multinomial(*sizes)


def quinto_view(tricks):
    """Seat 0 has an ace in each suit, and the tricks are written from their leaders on."""
    moves = [(int(word[0]), word[1:]) for word in tricks.split()]
    return cc.Quinto().from_view(0, "AC KC QC AD KD QD AH KH QH AS KS QS", moves, number=3)


@pytest.mark.parametrize(
    "tricks",
    [
        # Most ways to fill the lots: each seat's voids differ after the fewest cards.
        "0AH 12H 22C 33C",
        "0AH 12S 22H 33S 0AD 12D 24S 35S",
        # Most splits: each seat lacks a suit of its own.
        "0AH 12S 22H 33H 0AD 12D 23S 33D 0AC 12C 23C 34S",
        "0AH 12S 22H 33H 0AD 12D 23S 33D 0AC 12C 23C 34S 0AS 14C 25S 36S",
    ],
)
def test_the_hardest_views_of_quinto(tricks):
    view = quinto_view(tricks)
    check_against_plain_count(view.sample(0), view)


def test_suit_patterns_have_the_right_frequencies():
    view = quinto_view("0AH 12S 22H 33H 0AD 12D 23S 33D 0AC 12C 23C 34S")
    # Seat 1 holds no heart and seat 2 no diamond: count by seat 3's hearts and diamonds.
    hearts, diamonds = 0x1FFF << 26, 0x1FFF << 13
    chances = view.marginals()
    unseen = [card for card in range(53) if chances[1:, card].any()]
    weights = {}
    for pattern in itertools.product(range(9), repeat=2):
        others = 9 - sum(pattern)
        if others >= 0:
            kinds = [[c for c in unseen if suit >> c & 1] for suit in (hearts, diamonds)]
            kinds.append([card for card in unseen if card >= 39])
            taken = list(zip(kinds, (*pattern, others), strict=True))
            if ways := math.prod(math.comb(len(kind), count) for kind, count in taken):
                gone = {card for kind, count in taken for card in kind[:count]}
                places = [
                    [place for place, pile in enumerate((1, 2, 4)) if chances[pile, card]]
                    for card in unseen
                    if card not in gone
                ]
                weights[pattern] = ways * count_placings(places, (9, 9, 5))
    assert sum(weights.values()) == view.count_worlds()
    hands = view.sample_hands(50_000, 0)[:, 3].tolist()
    drawn = [((hand & hearts).bit_count(), (hand & diamonds).bit_count()) for hand in hands]
    assert_frequencies(drawn, {pattern: ways for pattern, ways in weights.items() if ways})


def test_unseen_picks_are_uniform():
    state = play_randomly(cc.JinxHearts(players=6).deal(0), 0, moves=2)
    drawn = []
    for seed in range(3000):
        world = state.view(1).sample(seed)
        hand = list(world.dealt_hands[0])
        drawn.append(tuple(hand.index(card) for _, card in world.history()))
    pairs = dict.fromkeys(itertools.permutations(range(6), 2), 1)
    assert_frequencies(drawn, pairs)

    view = play_randomly(state, 0, moves=10).view(1)
    worlds = [view.world(piles_of(state), seed) for seed in range(3000)]
    hand = list(state.hand(4))
    drawn = [tuple(hand.index(card) for _, card in world.history()[6:8]) for world in worlds]
    assert_frequencies(drawn, pairs)
    orders = dict.fromkeys(itertools.permutations(view.received), 1)
    assert_frequencies([tuple(card for _, card in world.history()[:2]) for world in worlds], orders)


def chance(view, seat, card):
    return view.marginals()[seat, view.game.parse_card(card)]


def possible_cards(view, seat):
    return view.game.cards(np.flatnonzero(view.marginals()[seat]))


def test_the_first_leader_holds_the_two_of_clubs():
    game = cc.Hearts(passing=False, open_any_club=True)
    hand = "3C 4C 5C 2D 3D 4D 2H 3H 4H 2S 3S 4S 5S"
    assert chance(game.from_view(0, hand, leader=2), 2, "2C") == 1
    assert chance(game.from_view(0, hand, [(2, "AC")]), 2, "2C") == 1


def test_passed_cards_stay_with_their_taker():
    hand = "2C 4C 5C 2D 3D 4D 2H 3H 4H 2S 3S QS AS"
    view = cc.Hearts().from_view(0, hand, passed="QS AS 4H", received="KH KD KC", number=1)
    assert [chance(view, 2, card) for card in ("QS", "AS", "4H")] == [1, 1, 1]
    assert view.count_worlds() == multinomial(13, 10, 13)


LOW_CLUBS = "2C 3C 4C 5C 6C 7C 8C 9C 2D 3D 2S 3S 4S"


@pytest.mark.parametrize("clean", [True, False])
def test_a_point_card_on_the_first_trick(clean):
    game = cc.Hearts(passing=False, clean_first_trick=clean)
    view = game.from_view(0, LOW_CLUBS, [(0, "2C"), (1, "2H")])
    assert (chance(view, 1, "AD") == 0) == clean
    assert chance(view, 1, "QS") > 0


@pytest.mark.parametrize("before_queen", [True, False])
def test_a_heart_led_early(before_queen):
    game = cc.Hearts(passing=False, hearts_before_queen=before_queen)
    moves = [(0, "2C"), (1, "AC"), (2, "KC"), (3, "QC"), (1, "2H")]
    hearts = " ".join(rank + "H" for rank in "3456789TJQKA")
    wanted = game.cards(hearts + " QS" * before_queen)
    assert possible_cards(game.from_view(0, LOW_CLUBS, moves), 1) == wanted


def test_a_heart_as_the_first_lead_of_jinx():
    game = cc.JinxHearts(players=5, passing=False)
    view = game.from_view(1, "1C 2C 3C 1D 2D 3D 4D", [(0, "1H")])
    assert possible_cards(view, 0) == game.cards([f"{rank}H" for rank in range(2, 13)])
    assert chance(view, 5, "6C") > 0


@pytest.mark.parametrize("free_joker", [True, False])
def test_what_the_joker_shows(free_joker):
    game = cc.Quinto(free_joker=free_joker)
    hand = "AC KC QC AD KD QD AH KH QH AS KS QS"
    followed = game.from_view(0, hand, [(0, "AC"), (1, "BJ")], number=3)
    assert (chance(followed, 1, "2C") > 0) == free_joker
    led = game.from_view(0, hand, [(1, "BJ"), (2, "2C"), (3, "2D")])
    assert led.count_worlds() == multinomial(11, 11, 11, 5)
