# cython: language_level=3, cdivision=True
"""A quick player of Hearts and Jinx Hearts. It knows which cards are out, but not who has them.

The *queen* is the one costly card: QS, or the Jinx.
"""

from libc.stdint cimport uint64_t

from cardcore.bits cimport Mask, bit, bits_below, count_bits, highest_bit, lowest_bit
from cardcore.rules.trick cimport Tricks
from cardcore.rules.turn cimport PHASE_PASS, Turn
from cardcore.search.playing.choice cimport Choice, chosen, new_choice, weigh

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


cdef inline int count_below(Mask cards, int card) noexcept nogil:
    return count_bits(cards & bits_below(card))


cdef inline int high_card(const Table* table, Mask cards, Mask suit) noexcept nogil:
    """The highest that is not the queen and that no follower can drop her under."""
    cdef bint is_exposed = table.followers > 0 and table.theirs & suit & table.queen != 0
    cards = or_else(cards & ~table.queen, cards)
    return highest_bit(or_else(cards & (table.queen - 1), cards) if is_exposed else cards)


cdef inline int risk_of_winning(const Table* table, const Risk* risk, Mask suit) noexcept nogil:
    return risk.base + risk.per_point * table.points + (table.followers > 0) * (
        risk.not_last
        + risk.per_follower * table.followers
        + risk.per_card_out * count_bits(table.theirs & suit)
        + risk.queen_out * (table.theirs & table.queen != 0)
        + risk.hearts * (suit == table.hearts)
    )


cdef inline int merit_of_lead(const Table* table, const Leading* style, Mask suit) noexcept nogil:
    cdef Mask ours = table.legal & suit
    cdef Mask theirs = table.theirs & suit
    cdef int card = lowest_bit(or_else(ours & ~table.queen, ours))
    cdef int below = count_below(theirs, card)
    cdef int out = count_bits(theirs)
    cdef int merit = (
        style.per_card_below * below
        + style.per_card_out * out
        + style.per_card_held * count_bits(ours)
        + style.sure_to_win * (below == out)
        + style.sure_to_lose * (below == 0 and out > 0)
        + style.hearts * (suit == table.hearts)
    )
    if suit & table.queen & (ours | theirs):
        if ours & table.queen:
            merit += style.holds_queen
        else:
            merit += style.fears_queen if ours > table.queen else style.hunts_queen
        merit += style.risks_queen * (bit(card) >= table.queen)
    return merit


cdef inline int lead(
    const Table* table, const Leading* style, const Risk* risk, uint64_t noise
) noexcept nogil:
    cdef Choice choice = new_choice(noise)
    cdef Mask suit, ours
    cdef int index
    for index in range(4):
        suit = table.lowest_suit << index * table.suit_size
        if table.legal & suit:
            weigh(&choice, index, merit_of_lead(table, style, suit))
    suit = table.lowest_suit << chosen(&choice) * table.suit_size
    ours = table.legal & suit
    if risk_of_winning(table, risk, suit) + risk.on_lead < 0:
        return high_card(table, ours, suit)
    return lowest_bit(or_else(ours & ~table.queen, ours))


cdef inline int follow(
    const Table* table, const Tricks* tricks, const Risk* risk, uint64_t noise
) noexcept nogil:
    cdef Mask suit = tricks.suit_led
    cdef Mask under = table.legal & bits_below(tricks.winning_strength)
    cdef int low = lowest_bit(or_else(table.legal & ~table.queen, table.legal))
    cdef bint must_win = (under == 0) & (
        (table.followers == 0) | (table.theirs & suit < bit(low))
    )
    cdef bint dares = risk_of_winning(table, risk, suit) + <int>(noise & 15) < 0
    cdef int duck = highest_bit(or_else(under, bit(low)))
    cdef int card = high_card(table, table.legal, suit) if dares | must_win else duck
    return lowest_bit(table.queen) if under & table.queen else card


cdef inline int shed(const Table* table, const Shedding* style, uint64_t noise) noexcept nogil:
    cdef Choice choice = new_choice(noise)
    cdef Mask suit, ours, theirs
    cdef int index, card, below, merit
    for index in range(4):
        suit = table.lowest_suit << index * table.suit_size
        ours = table.legal & suit
        theirs = table.theirs & suit
        if not ours:
            continue
        card = highest_bit(ours & table.queen if ours & table.queen else ours)
        below = count_below(theirs, card)
        merit = (
            style.per_card_below * below
            + style.per_card_above * (count_bits(theirs) - below)
            + style.per_card_below_lowest * count_below(theirs, lowest_bit(ours))
            + style.per_card_held * count_bits(ours)
            + style.harmless * (below == 0)
            + style.hearts * (suit == table.hearts)
            + style.queen * (ours & table.queen != 0)
        )
        if theirs & table.queen:
            merit += style.over_queen if bit(card) > table.queen else style.under_queen
        weigh(&choice, card, merit)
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
