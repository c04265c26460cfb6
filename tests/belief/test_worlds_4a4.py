"""The sampler of 4A4, held to the rules and to brute force over ranks."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

import cardcore as cc
from endgames import RANK_MASKS, RANKS, THREE_OF_HEARTS, brute_force, left_of, rank_counts
from support import ALL_GAMES, play_randomly
from view_support import (
    assert_frequencies,
    cards_in,
    some_views,
)

games = pytest.mark.parametrize("game", [g for g in ALL_GAMES if g.name == "4a4"], ids=repr)


def small_endgames(game):
    for seed in itertools.count(100 * ALL_GAMES.index(game)):
        state = play_randomly(game.deal(seed, seed), seed)
        for _ in range(1 + seed % 3):
            state.undo()
        seat = seed % 4
        if 6 <= sum(state.hand_sizes) - state.hand_sizes[seat] <= 8:
            yield state, state.view(seat)


@games
def test_endgames_match_brute_force(game):
    for state, view in itertools.islice(small_endgames(game), 2):
        tables = brute_force(state, view)
        weights = {table: math.prod(map(len, options)) for table, options in tables.items()}
        assert view.count_worlds() == sum(weights.values())

        # By rank: how many worlds deal it in each way, and how many leave each set of piles.
        deals, piles = [Counter() for _ in RANKS], [Counter() for _ in RANKS]
        chances = np.zeros((5, 54))
        for table, options in tables.items():
            for rank, ways in enumerate(options):
                for dealt, left in ways:
                    deals[rank][left_of(dealt, [0] * 4)] += weights[table] // len(ways)
                    piles[rank][left] += weights[table] // len(ways)
        for left, worlds in itertools.chain(*(counter.items() for counter in piles)):
            for seat, mask in enumerate(left):
                chances[seat, cards_in(mask)] += worlds / view.count_worlds()
        np.testing.assert_allclose(view.marginals(), chances, rtol=1e-12)

        dealt = np.array([list(map(int, view.sample(seed).dealt_hands)) for seed in range(2000)])
        left = view.sample_hands(4000, 0)[:, :4]
        assert_frequencies(map(rank_counts, dealt.tolist()), weights)
        for rank, mask in enumerate(RANK_MASKS):
            assert_frequencies(map(tuple, (dealt & mask).tolist()), deals[rank])
            assert_frequencies(map(tuple, (left & mask).tolist()), piles[rank])


def test_count_at_the_start():
    state = cc.FourAFour().deal(0)
    for seat in range(4):
        sizes = [
            size - (other == state.player)
            for other, size in enumerate(state.hand_sizes)
            if other != seat
        ]
        wanted = math.factorial(sum(sizes)) // math.prod(map(math.factorial, sizes))
        assert state.view(seat).count_worlds() == wanted


def test_draws_agree_with_the_chances_all_through_a_deal():
    for _, view in some_views(cc.FourAFour(), deals=2, step=15):
        chances = view.marginals()
        np.testing.assert_allclose(chances.sum(axis=1), [*view.hand_sizes, 0])
        held = (view.sample_hands(3000, 0)[:, :, None] >> np.arange(54) & 1).mean(axis=0)
        assert np.abs(held - chances).max() < 0.05
        assert (held[chances == 0] == 0).all()
        assert (held[chances == 1] == 1).all()


HAND = "4C 4D 5C 5D 6C 8C 9C TC JC QC KC AC 2C"


def test_the_first_leader_was_dealt_the_three_of_hearts():
    game = cc.FourAFour()
    assert game.from_view(0, HAND, leader=2).marginals()[2, THREE_OF_HEARTS] == 1
    # Hearts go first, so it is the three that was played.
    assert game.from_view(0, HAND, [(2, "3")]).marginals()[:, THREE_OF_HEARTS].sum() == 0


def test_a_fork_that_nobody_made_shows_nothing():
    moves = [(1, "7"), (2, "pass")]
    view = cc.FourAFour().from_view(0, HAND, moves)
    plain = cc.FourAFour(forks=False).from_view(0, HAND, moves)
    assert view.count_worlds() == plain.count_worlds()
    assert {len(view.sample(seed).history()) for seed in range(50)} == {2, 3}


def test_a_hook_that_nobody_made_shows_nothing():
    view = cc.FourAFour().from_view(0, HAND, [(1, "7"), (3, "fork")])
    assert (view.player, view.phase) == (3, "play")
    sevens = [view.game.parse_card(f"7{suit}") for suit in "CDHS"]
    assert (view.marginals()[1:4, sevens].sum(axis=1) > 0).all()
    assert {len(view.sample(seed).history()) for seed in range(50)} == {2, 3}


def test_world_draws_the_suits_of_played_cards_uniformly():
    view = cc.FourAFour().from_view(0, HAND, [(1, "77"), (2, "pass"), (3, "pass"), (0, "pass")])
    view = cc.FourAFour().from_view(0, HAND, [*view.history(), (1, "6"), (2, "7"), (3, "pass")])
    sevens = RANK_MASKS[5]
    piles = next(row for row in view.sample_hands(200, 0).tolist() if row[3] & sevens)
    drawn = [int(view.world(piles, seed).dealt_hands[2]) & sevens for seed in range(600)]
    assert_frequencies(drawn, {1 << card: 1 for card in cards_in(sevens & ~piles[3])})


def test_world_refuses_a_suit_that_would_have_gone_first():
    game = cc.FourAFour()
    view = game.from_view(0, HAND, [(1, "7")])
    clubs, diamonds = game.parse_card("7C"), game.parse_card("7D")
    # Seat 1 played 7D and kept 7S. Had it been dealt 7C and 7D, it would have played 7C.
    spade = 1 << game.parse_card("7S")
    piles = next(
        row
        for row in view.sample_hands(2000, 0).tolist()
        if row[1] & RANK_MASKS[5] == spade
        and (row[2] >> clubs & 1)
        and not sum(row) >> diamonds & 1
    )
    piles[1] ^= spade | 1 << clubs
    piles[2] ^= spade | 1 << clubs
    with pytest.raises(ValueError, match="in the order H, C, D, S"):
        view.world(piles)
