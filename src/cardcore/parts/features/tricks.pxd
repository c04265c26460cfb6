# cython: language_level=3, cdivision=True
"""What the features of all trick games use."""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits
from cardcore.base.moveset cimport moves_from_mask
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.active cimport Groups
from cardcore.parts.features.categorical cimport Feature
from cardcore.parts.trick cimport Tricks

cdef extern from * nogil:
    bint is_constant "__builtin_constant_p"(int value) noexcept

cdef enum Task:
    LEADING
    FOLLOWING
    DISCARDING
    BEFORE_PLAY
    NUM_TASKS


cdef inline Mask nth_suit(int index, int suit_size) noexcept nogil:
    return bits_below(suit_size) << index * suit_size


cdef inline Mask suit_around(unsigned card, unsigned suit_size) noexcept nogil:
    return nth_suit(card // suit_size, suit_size)


cdef inline int seat_after(int seat, int steps, int players) noexcept nogil:
    """For steps from 0 to `players`."""
    if is_constant(players) and players == 4:
        return (seat + steps) & 3
    return seat + steps - (players if seat + steps >= players else 0)


cdef inline int steps_to(int seat, int other, int players) noexcept nogil:
    if is_constant(players) and players == 4:
        return (other - seat) & 3
    return other - seat + (players if other < seat else 0)


cdef inline Mask unplayed_cards(const PublicFacts* facts, Mask deck, int most_seats) noexcept nogil:
    cdef int seat
    for seat in range(most_seats):
        deck &= ~facts.played[seat]
    return deck & ~facts.gone


cdef inline Feature task_of(const Tricks* tricks, Mask hand, bint is_playing) noexcept nogil:
    cdef int after_lead = DISCARDING - (hand & tricks.suit_led != 0)
    return Feature(after_lead * (tricks.size != 0) + BEFORE_PLAY * (not is_playing), NUM_TASKS)


cdef inline Mask four_bits_apart(int distance) noexcept nogil:
    return bit(0) | bit(distance) | bit(2 * distance) | bit(3 * distance)


cdef inline Mask void_marks(Mask lacks, int suit_size) noexcept nogil:
    """The lowest card of each of four suits that a seat has shown itself to lack wholly."""
    cdef Mask lowest = four_bits_apart(suit_size)
    cdef Mask highest = lowest << (suit_size - 1)
    # The addition carries into a suit's highest card only if all below it are lacking.
    return (((lacks & ~highest) + lowest) & lacks & highest) >> (suit_size - 1)


cdef inline unsigned void_suits(Mask lacks, int suit_size) noexcept nogil:
    """The same as the four lowest bits."""
    return void_marks(lacks, suit_size) * four_bits_apart(suit_size - 1) >> 3 * (suit_size - 1) & 15


cdef inline void group_cards(Groups* groups, Mask legal, Mask lowest) noexcept nogil:
    """Start a group at each card of `lowest`, which has the lowest legal card."""
    groups.legal = moves_from_mask(legal)
    groups.lowest = moves_from_mask(lowest)
    groups.count = count_bits(lowest)
