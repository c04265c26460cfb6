# cython: language_level=3, cdivision=True
"""A quick player of Hearts and Jinx Hearts. It knows which cards are out, but not who has them.

The *queen* is the one costly card: QS, or the Jinx.
"""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit, bits_below, highest_bit, lowest_bit
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport PHASE_PASS, Turn
from cardcore.search.playing.choice cimport Choice, chosen, new_choice, weigh

cdef extern from * nogil:
    """
    static inline int cardcore_count_ranks(uint64_t ranks) {
    #if defined(__x86_64__) && !defined(__POPCNT__)
        /* Spread 15 bits to one in each nibble, and add the nibbles up in the top one. */
        uint64_t nibbles = ranks * 0x200040008001ULL & 0x111111111111111ULL;
        return (int)(nibbles * 0x1111111111111111ULL >> 60);
    #else
        return __builtin_popcountll(ranks);
    #endif
    }
    """
    # As count_bits for one suit at the low end, but faster on the baseline path.
    int count_ranks "cardcore_count_ranks"(Mask ranks) noexcept

# What the mover knows.
cdef struct Table:
    Mask legal
    Mask theirs  # the cards that it has not seen
    Mask hearts
    Mask queen
    Mask lowest_suit
    int suit_size
    int points  # on the trick
    int followers  # seats that play to the trick after the mover

# One suit of that, as sets of ranks.
cdef struct Suit:
    Mask ours  # the legal ones
    Mask theirs
    Mask queen  # 0 in the other suits
    bint is_hearts

# The merit of leading a suit.
cdef struct Leading:
    int per_card_below  # their cards under our lowest
    int per_card_out
    int per_card_held
    int sure_to_win
    int sure_to_lose
    int hearts
    int hunts_queen  # she is out, and we hold nothing over her
    int fears_queen  # she is out, and we hold a card over her
    int holds_queen
    int risks_queen  # the card led could take her

# The risk in winning a trick. Where it is below 0, a seat gets rid of a high card.
cdef struct Risk:
    int base
    int per_point
    int not_last
    int per_follower
    int per_card_out
    int queen_out
    int hearts
    int on_lead

# The merit of getting rid of a suit's highest card, by a discard or a pass.
cdef struct Shedding:
    int per_card_below
    int per_card_above
    int per_card_below_lowest
    int per_card_held
    int harmless  # none of their cards is under it
    int hearts
    int queen
    int over_queen
    int under_queen


cdef inline Mask or_else(Mask cards, Mask otherwise) noexcept nogil:
    return cards if cards else otherwise


cdef inline Suit suit_from(const Table* table, int start) noexcept nogil:
    return Suit(
        ours=table.legal >> start & table.lowest_suit,
        theirs=table.theirs >> start & table.lowest_suit,
        queen=table.queen >> start & table.lowest_suit,
        is_hearts=table.hearts >> start & 1,
    )


cdef inline int count_theirs_below(const Suit* suit, int rank) noexcept nogil:
    return count_ranks(suit.theirs & bits_below(rank))


cdef inline int low_rank(const Suit* suit) noexcept nogil:
    return lowest_bit(or_else(suit.ours & ~suit.queen, suit.ours))


cdef inline Mask safe_ranks(const Table* table, const Suit* suit) noexcept nogil:
    """If there are any: those that are not the queen, and that no follower can drop her under."""
    cdef bint is_exposed = (table.followers > 0) & (suit.theirs & suit.queen != 0)
    cdef Mask plain = or_else(suit.ours & ~suit.queen, suit.ours)
    return or_else(plain & (suit.queen - 1) & -<Mask>is_exposed, plain)


cdef inline int risk_of_winning(
    const Table* table, const Risk* risk, const Suit* suit
) noexcept nogil:
    return risk.base + risk.per_point * table.points + (table.followers > 0) * (
        risk.not_last
        + risk.per_follower * table.followers
        + risk.per_card_out * count_ranks(suit.theirs)
        + risk.queen_out * (table.theirs & table.queen != 0)
        + risk.hearts * suit.is_hearts
    )


cdef inline int merit_of_lead(const Leading* style, const Suit* suit) noexcept nogil:
    cdef int rank = low_rank(suit)
    cdef int below = count_theirs_below(suit, rank)
    cdef int out = count_ranks(suit.theirs)
    cdef int merit = (
        style.per_card_below * below
        + style.per_card_out * out
        + style.per_card_held * count_ranks(suit.ours)
        + style.sure_to_win * (below == out)
        + style.sure_to_lose * ((below == 0) & (out > 0))
        + style.hearts * suit.is_hearts
    )
    if suit.queen & (suit.ours | suit.theirs):
        if suit.ours & suit.queen:
            merit += style.holds_queen
        else:
            merit += style.fears_queen if suit.ours > suit.queen else style.hunts_queen
        merit += style.risks_queen * (bit(rank) >= suit.queen)
    return merit


cdef inline int lead(
    const Table* table, const Leading* style, const Risk* risk, uint64_t noise
) noexcept nogil:
    cdef Choice choice = new_choice(noise)
    cdef Suit suit
    cdef int index
    for index in range(4):
        suit = suit_from(table, index * table.suit_size)
        if suit.ours:
            weigh(&choice, index * table.suit_size, merit_of_lead(style, &suit))
    suit = suit_from(table, chosen(&choice))
    if risk_of_winning(table, risk, &suit) + risk.on_lead < 0:
        return chosen(&choice) + highest_bit(safe_ranks(table, &suit))
    return chosen(&choice) + low_rank(&suit)


cdef inline int follow(
    const Table* table, const Tricks* tricks, const Risk* risk, uint64_t noise
) noexcept nogil:
    cdef int start = lowest_bit(tricks.suit_led)
    cdef Suit suit = suit_from(table, start)
    cdef Mask under = suit.ours & bits_below(tricks.winning_strength - start)
    cdef Mask lowest = bit(low_rank(&suit))
    cdef bint must_win = (under == 0) & ((table.followers == 0) | (suit.theirs < lowest))
    cdef bint dares = risk_of_winning(table, risk, &suit) + <int>(noise & 15) < 0
    cdef Mask high = safe_ranks(table, &suit) & -<Mask>(dares | must_win)
    return start + highest_bit(or_else(under & suit.queen, or_else(high, or_else(under, lowest))))


cdef inline int shed(const Table* table, const Shedding* style, uint64_t noise) noexcept nogil:
    cdef Choice choice = new_choice(noise)
    cdef Suit suit
    cdef int index, rank, below, merit
    for index in range(4):
        suit = suit_from(table, index * table.suit_size)
        if not suit.ours:
            continue
        rank = highest_bit(or_else(suit.ours & suit.queen, suit.ours))
        below = count_theirs_below(&suit, rank)
        merit = (
            style.per_card_below * below
            + style.per_card_above * (count_ranks(suit.theirs) - below)
            + style.per_card_below_lowest * count_theirs_below(&suit, lowest_bit(suit.ours))
            + style.per_card_held * count_ranks(suit.ours)
            + style.harmless * (below == 0)
            + style.hearts * suit.is_hearts
            + style.queen * (suit.ours & suit.queen != 0)
        )
        if suit.theirs & suit.queen:
            merit += style.over_queen if bit(rank) > suit.queen else style.under_queen
        weigh(&choice, index * table.suit_size + rank, merit)
    return chosen(&choice)


cdef inline int duck(
    const Turn* turn, const Tricks* tricks, const Table* table, Leading leading, Risk risk,
    Shedding discarding, Shedding passing, uint64_t noise,
) noexcept nogil:
    if table.legal & tricks.suit_led:
        return follow(table, tricks, &risk, noise)
    if tricks.size:
        return shed(table, &discarding, noise)
    if turn.phase == PHASE_PASS:
        return shed(table, &passing, noise)
    return lead(table, &leading, &risk, noise)
