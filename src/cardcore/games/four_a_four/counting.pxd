# cython: language_level=3, cdivision=True
"""Counts and numbers the ways to deal the 4A4 cards that a seat did not get, rank by rank.

The three other seats are its *rivals*, from its left on. All that their moves show is how many
cards of each rank they were dealt at least, and who was dealt 3H. A *share* is one way to deal a
rank to them, and a *spread* is all shares that leave the first two the same numbers of cards.
There are at most 41! / (14! 14! 13!) < 2**60 deals.
"""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memset

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit
from cardcore.base.deck cimport SMALL_JOKER, TWOS
from cardcore.games.four_a_four.holding cimport (
    NUM_RANKS,
    RANK_SMALL_JOKER,
    Holding,
    all_copies_of,
    cards_in_suit,
)
from cardcore.games.four_a_four.position cimport SHORT_HAND, THREE_OF_HEARTS

cdef enum:
    RIVALS = 3
    RANKS = NUM_RANKS
    COPIES = 4
    MAX_SHARES = 81  # RIVALS ** COPIES
    MAX_SPREADS = 15
    HAND_SIZES = SHORT_HAND + 2

# What the first two rivals were dealt. The third has the rest.
cdef struct Share:
    Mask first
    Mask second

cdef struct Spread:
    uint8_t first_keeps
    uint8_t second_keeps
    uint8_t start  # in `Rank.shares`
    uint8_t size

cdef struct Rank:
    Mask cards
    int num_spreads
    Spread spreads[MAX_SPREADS]
    Share shares[MAX_SHARES]

# The ways to deal some ranks, by how many of their cards the first two rivals still hold.
cdef struct Ways:
    uint64_t keeping[HAND_SIZES][HAND_SIZES]

cdef struct RankDealing:
    Mask unseen
    Holding played[RIVALS]
    int hand_sizes[RIVALS]
    Mask openers  # a bit for each rival that can have been dealt 3H
    Rank ranks[NUM_RANKS]
    Ways from_rank[NUM_RANKS + 1]  # for that rank and all higher ones


cdef inline Mask cards_of_rank(int rank) noexcept nogil:
    if rank >= RANK_SMALL_JOKER:
        return bit(SMALL_JOKER + rank - RANK_SMALL_JOKER)
    return cards_in_suit(bit(rank), 0) * TWOS


cdef inline void hands_in(Share share, Mask cards, Mask* hands) noexcept nogil:
    hands[0] = share.first
    hands[1] = share.second
    hands[2] = cards ^ share.first ^ share.second


cdef inline bint fits(const RankDealing* dealing, int rank, Share share, int* kept) noexcept nogil:
    """Whether a share covers what was seen. If so, `kept` is what it leaves each rival."""
    cdef Mask hands[RIVALS]
    cdef int rival
    hands_in(share, dealing.ranks[rank].cards, hands)
    for rival in range(RIVALS):
        kept[rival] = count_bits(hands[rival])
        kept[rival] -= count_bits(dealing.played[rival] & all_copies_of(bit(rank)))
        if kept[rival] < 0:
            return False
        if has_bit(hands[rival], THREE_OF_HEARTS) and not has_bit(dealing.openers, rival):
            return False
    return True


cdef inline void list_shares(RankDealing* dealing, int rank) noexcept nogil:
    cdef Rank* listed = &dealing.ranks[rank]
    cdef Share found[COPIES + 1][COPIES + 1][MAX_SPREADS]
    cdef uint8_t sizes[COPIES + 1][COPIES + 1]
    cdef int kept[RIVALS]
    cdef Share share = Share(0, 0)
    cdef int start = 0
    cdef int first, second, index
    cdef Mask rest
    memset(sizes, 0, sizeof(sizes))
    listed.cards = cards_of_rank(rank) & dealing.unseen
    listed.num_spreads = 0
    while True:
        if fits(dealing, rank, share, kept):
            found[kept[0]][kept[1]][sizes[kept[0]][kept[1]]] = share
            sizes[kept[0]][kept[1]] += 1
        # (subset - cards) & cards is the next subset, and 0 after the last.
        rest = listed.cards ^ share.first
        share.second = (share.second - rest) & rest
        if share.second == 0:
            share.first = (share.first - listed.cards) & listed.cards
            if share.first == 0:
                break
    for first in range(COPIES + 1):
        for second in range(COPIES + 1 - first):
            if sizes[first][second]:
                listed.spreads[listed.num_spreads] = Spread(
                    first, second, start, sizes[first][second]
                )
                listed.num_spreads += 1
            for index in range(sizes[first][second]):
                listed.shares[start] = found[first][second][index]
                start += 1


cdef inline void start_ways(Ways* ways) noexcept nogil:
    memset(ways, 0, sizeof(Ways))
    ways.keeping[0][0] = 1


cdef inline void add_rank(
    const RankDealing* dealing, int rank, const Ways* without, Ways* with_rank
) noexcept nogil:
    """A count that no deal passes through may wrap round, but none such is ever used."""
    cdef Spread spread
    cdef int index, first, second
    memset(with_rank, 0, sizeof(Ways))
    for index in range(dealing.ranks[rank].num_spreads):
        spread = dealing.ranks[rank].spreads[index]
        for first in range(dealing.hand_sizes[0] + 1 - spread.first_keeps):
            for second in range(dealing.hand_sizes[1] + 1 - spread.second_keeps):
                with_rank.keeping[first + spread.first_keeps][second + spread.second_keeps] += (
                    spread.size * without.keeping[first][second]
                )


cdef inline uint64_t count_deals(RankDealing* dealing) noexcept nogil:
    """Fill in the tables of a dealing that has the members before them."""
    cdef int rank
    start_ways(&dealing.from_rank[<int>NUM_RANKS])
    for rank in range(NUM_RANKS - 1, -1, -1):
        list_shares(dealing, rank)
        add_rank(dealing, rank, &dealing.from_rank[rank + 1], &dealing.from_rank[rank])
    return dealing.from_rank[0].keeping[dealing.hand_sizes[0]][dealing.hand_sizes[1]]


cdef inline uint64_t ways_after(
    const Ways* ways, Spread spread, int first, int second
) noexcept nogil:
    """The ways to make up two hands of these sizes, once they have their cards of a spread."""
    if spread.first_keeps > first or spread.second_keeps > second:
        return 0
    return ways.keeping[first - spread.first_keeps][second - spread.second_keeps]


cdef inline Share nth_deal(const RankDealing* dealing, uint64_t n) noexcept nogil:
    """Each n below the count gives another deal."""
    cdef Share deal = Share(0, 0)
    cdef int first = dealing.hand_sizes[0]
    cdef int second = dealing.hand_sizes[1]
    cdef const Spread* spread
    cdef const Share* share
    cdef uint64_t ways
    cdef int rank
    for rank in range(NUM_RANKS):
        spread = &dealing.ranks[rank].spreads[0]
        while True:
            ways = spread.size * ways_after(&dealing.from_rank[rank + 1], spread[0], first, second)
            if n < ways:
                break
            n -= ways
            spread += 1
        share = &dealing.ranks[rank].shares[spread.start + n % spread.size]
        n //= spread.size
        deal.first |= share.first
        deal.second |= share.second
        first -= spread.first_keeps
        second -= spread.second_keeps
    return deal


cdef inline uint64_t deals_with_share(
    const RankDealing* dealing, const Ways* lower_ranks, int rank, Spread spread
) noexcept nogil:
    """How many deals have any one share of a spread."""
    cdef uint64_t deals = 0
    cdef int first, second
    for first in range(dealing.hand_sizes[0] + 1):
        for second in range(dealing.hand_sizes[1] + 1):
            deals += lower_ranks.keeping[first][second] * ways_after(
                &dealing.from_rank[rank + 1],
                spread,
                dealing.hand_sizes[0] - first,
                dealing.hand_sizes[1] - second,
            )
    return deals
