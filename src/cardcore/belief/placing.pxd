# cython: language_level=3, cdivision=True
"""Puts cards in piles uniformly at random, given each pile's size and possible cards.

Cards with only one place are put there first. Piles that could take the same cards make one
*lot*, which is dealt as a whole and then shared out. Cards that could go to the same lots make
one *group*. A *split* says how many cards of each group go to each lot but the last two, which
need no table: what is left either has one place, or is shared freely between them. A draw picks
a split by its number of ways, and then the cards.
"""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask, bit, count_bits
from cardcore.base.choices cimport Wide, random_index, random_subset
from cardcore.base.rng cimport Rng
from cardcore.belief.sampler cimport MAX_PILES

cdef enum:
    # The rules tell apart four suits and one card more, such as QS or a joker.
    MAX_GROUPS = 5
    BITS_PER_GROUP = 6
    # The seat's own hand is no lot.
    MAX_LOTS = MAX_PILES - 1

cdef struct Limits:
    Mask cards  # all that are to be placed
    Mask possible[MAX_PILES]
    int sizes[MAX_PILES]
    int piles

cdef struct Lot:
    Mask possible
    int size

cdef struct Split:
    uint64_t ways_before  # those of all earlier splits
    uint32_t taken[MAX_LOTS - 2]  # for each lot, BITS_PER_GROUP for each group

cdef struct Placing:
    Limits limits
    Mask certain[MAX_PILES]
    uint8_t lacking[MAX_PILES]  # how many cards a pile takes beside its certain ones
    uint8_t lot_of[MAX_PILES]
    uint8_t last_taker[MAX_LOTS]  # the pile that gets what the others leave of a lot
    Mask loose  # the cards that are not certain
    Lot lots[MAX_LOTS]
    Mask groups[MAX_GROUPS]
    int num_lots
    int num_groups
    Split* splits
    int num_splits
    uint64_t ways  # to fill the lots
    Wide count  # of ways to fill the piles


cdef inline const Split* random_split(const Placing* placing, Rng* rng) noexcept nogil:
    cdef uint64_t index = random_index(rng, placing.ways)
    cdef const Split* first = placing.splits
    cdef int span = placing.num_splits
    cdef int half
    while span > 1:
        half = span >> 1
        first += half & -<int>(first[half].ways_before <= index)
        span -= half
    return first


cdef inline void place_cards(const Placing* placing, Rng* rng, Mask* piles) noexcept nogil:
    cdef int in_table = placing.num_lots - 2
    cdef const Lot* last = &placing.lots[in_table]
    cdef const Split* split = random_split(placing, rng) if in_table else NULL
    cdef Mask in_lot[MAX_LOTS]
    cdef Mask rest = placing.loose
    cdef Mask cards
    cdef int lot, group, pile, taken
    for lot in range(in_table):
        cards = 0
        for group in range(placing.num_groups):
            taken = (split.taken[lot] >> (BITS_PER_GROUP * group)) % bit(BITS_PER_GROUP)
            if taken:
                cards |= random_subset(rng, rest & placing.groups[group], taken)
        in_lot[lot] = cards
        rest ^= cards
    cards = rest & ~last[1].possible
    cards |= random_subset(rng, (rest ^ cards) & last[0].possible, last[0].size - count_bits(cards))
    in_lot[in_table] = cards
    in_lot[in_table + 1] = rest ^ cards
    for pile in range(placing.limits.piles):
        cards = 0
        if placing.lacking[pile]:
            lot = placing.lot_of[pile]
            cards = in_lot[lot]
            if pile != placing.last_taker[lot]:
                cards = random_subset(rng, cards, placing.lacking[pile])
                in_lot[lot] ^= cards
        piles[pile] = placing.certain[pile] | cards


cdef inline bint is_within(const Limits* limits, const Mask* piles) noexcept nogil:
    cdef Mask placed = 0
    cdef int pile
    for pile in range(limits.piles):
        if piles[pile] & ~limits.possible[pile] or count_bits(piles[pile]) != limits.sizes[pile]:
            return False
        placed |= piles[pile]
    return placed == limits.cards


cdef inline void confine(Limits* limits, Mask cards, int holder) noexcept nogil:
    """Rule out every other pile for these cards."""
    cdef int pile
    for pile in range(limits.piles):
        if pile != holder:
            limits.possible[pile] &= ~cards
