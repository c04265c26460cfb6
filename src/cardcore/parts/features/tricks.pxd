# cython: language_level=3, cdivision=True
"""What the features of all trick games use."""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits
from cardcore.base.moveset cimport moves_from_mask
from cardcore.base.shorts cimport equal, where
from cardcore.base.vector cimport Shorts
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.active cimport Groups
from cardcore.parts.features.categorical cimport LaneFeature, each, lane_feature
from cardcore.parts.features.lanes cimport Column, four_numbers, sets, total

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


cdef inline LaneFeature task_of(Shorts is_playing, Shorts is_led, Shorts can_follow) noexcept nogil:
    """From three flags."""
    cdef Shorts in_play = is_led & (each(DISCARDING) + can_follow)
    return lane_feature(where(is_playing, in_play, each(BEFORE_PLAY)), NUM_TASKS)


cdef inline Mask four_bits_apart(int distance) noexcept nogil:
    return bit(0) | bit(distance) | bit(2 * distance) | bit(3 * distance)


cdef inline Shorts voids_in(const Column* lacks, int suit_size) noexcept nogil:
    """A flag for each suit that a seat has shown itself to lack wholly."""
    return equal(sets(lacks, suit_size), each(bits_below(suit_size)))


cdef inline LaneFeature void_suits(Shorts voids) noexcept nogil:
    return lane_feature(total(voids & four_numbers(1, 2, 4, 8)), 16)


cdef inline void group_cards(Groups* groups, Mask legal, Mask lowest) noexcept nogil:
    """Start a group at each card of `lowest`, which has the lowest legal card."""
    groups.legal = moves_from_mask(legal)
    groups.lowest = lowest
    groups.count = count_bits(lowest)
