"""Endgames that are small enough to list their worlds by brute force."""

import itertools
import math

import numpy as np

from support import lopsided_deal, play_randomly
from view_support import cards_in, every_way, mask_of, piles_of, replay_open_moves

THREE_OF_HEARTS = 27
# Each rank's cards, in the order in which they are given up.
RANKS = [[rank + 13 * suit for suit in (2, 0, 1, 3)] for rank in range(13)] + [[52], [53]]
RANK_MASKS = [mask_of(cards) for cards in RANKS]


def rank_counts(hands):
    return tuple(tuple((int(hand) & rank).bit_count() for hand in hands) for rank in RANK_MASKS)


def suitings(view, cards, counts, leader):
    """Every way to deal one rank in these numbers."""
    for owners in itertools.product(range(4), repeat=len(cards)):
        dealt = dict(zip(cards, owners, strict=True))
        if (
            tuple(map(owners.count, range(4))) == counts
            and all((owner == view.seat) == (card in view.dealt) for card, owner in dealt.items())
            and dealt.get(THREE_OF_HEARTS, leader) == leader
        ):
            yield dealt


def left_of(dealt, played):
    """The piles that are left of one rank."""
    hands = [[card for card, owner in dealt.items() if owner == seat] for seat in range(4)]
    return tuple(mask_of(hand[gone:]) for hand, gone in zip(hands, played, strict=True))


def brute_force(state, view):
    """For each table of rank counts that replays, list each rank's suitings and their piles."""
    held = piles_of(state)[:4]
    played = (np.array(rank_counts(state.dealt_hands)) - rank_counts(held)).tolist()
    hidden = [0 if seat == view.seat else mask for seat, mask in enumerate(held)]
    leader = view.history()[0][0]
    kept = {
        rank_counts([*way[: view.seat], held[view.seat], *way[view.seat + 1 :]])
        for way in every_way(cards_in(sum(hidden)), [mask.bit_count() for mask in hidden])
    }
    known = {}
    tables = {}
    for counts in sorted(kept):
        table = tuple(map(tuple, (np.array(counts) + played).tolist()))
        for rank, numbers in enumerate(table):
            if (rank, numbers) not in known:
                ways = suitings(view, RANKS[rank], numbers, leader)
                known[rank, numbers] = [(dealt, left_of(dealt, played[rank])) for dealt in ways]
        options = [known[rank, numbers] for rank, numbers in enumerate(table)]
        if all(options):
            owner = {card: seat for ways in options for card, seat in ways[0][0].items()}
            hands = [[card for card in owner if owner[card] == seat] for seat in range(4)]
            world = replay_open_moves(view.game.from_hands(hands, view.number), view)
            if world is not None:
                assert piles_of(world)[:4] == tuple(sum(np.array(ways[0][1]) for ways in options))
                tables[table] = options
    return tables


def multinomial(*sizes):
    return math.factorial(sum(sizes)) // math.prod(map(math.factorial, sizes))


def candidates(state, seat):
    """The unseen cards, and how many of them each pile holds."""
    hidden = [0 if pile == seat else mask for pile, mask in enumerate(piles_of(state))]
    return cards_in(sum(hidden)), [mask.bit_count() for mask in hidden]


def small_endgame(game, seed):
    """The earliest position of a deal that has few enough candidates, and a seat."""
    start = lopsided_deal(game, seed, seed) if seed % 2 else game.deal(seed, seed)
    state, seat = play_randomly(start, seed), seed % game.players
    state.undo()
    # Quinto's target can end a deal long before the last trick.
    if multinomial(*candidates(state, seat)[1]) > 1600:
        return small_endgame(game, seed + 10)
    while state.history() and multinomial(*candidates(state, seat)[1]) <= 1600:
        last = state.undo()
    if multinomial(*candidates(state, seat)[1]) > 1600:
        state.play(last)
    return state, seat
