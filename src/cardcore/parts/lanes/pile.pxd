# cython: language_level=3, cdivision=True
"""Piles of cards in lanes: `pile[place]` holds each lane's card at that place, lowest first.

A pile has the same size in every lane, and its owner keeps that size.
"""

from cardcore.base.bits cimport Mask, pop_lowest_bit
from cardcore.base.vector cimport (
    Lanes,
    add_if_greater,
    each,
    larger,
    lower_if_greater,
    raise_if_greater,
    smaller,
)
from cardcore.parts.lanes.rng cimport LaneRng, roll


cdef inline void fill_pile(Lanes* pile, Mask cards) noexcept nogil:
    """Give every lane the same cards."""
    while cards:
        pile[0] = each(pop_lowest_bit(&cards))
        pile += 1


cdef inline Lanes count_below(const Lanes* pile, int size, int card) noexcept nogil:
    """How many cards are lower than this one. That is its place, where the pile has it."""
    cdef Lanes count = each(0)
    cdef Py_ssize_t place
    for place in range(size):
        add_if_greater(each(card), pile[place], &count, 1)
    return count


cdef inline Lanes close_gap(const Lanes* slot, Lanes gap, Lanes here, Lanes* taken) noexcept nogil:
    """Return the card for the slot at place `here` once the card at `gap` is taken out.

    Over all slots in order, `taken` climbs from the pile's lowest card to that card.
    """
    taken[0] = raise_if_greater(gap, here, slot[1], taken[0])
    return lower_if_greater(gap, here, slot[0], slot[1])


cdef inline Lanes take_any_card(Lanes* pile, int size, LaneRng* rng) noexcept nogil:
    cdef Lanes chosen = roll(rng, each(size))
    cdef Lanes taken = pile[0]
    cdef Lanes here = each(0)
    cdef Py_ssize_t place
    for place in range(size - 1):
        pile[place] = close_gap(&pile[place], chosen, here, &taken)
        here += each(1)
    return taken


cdef inline void insert_card(Lanes* pile, int size, Lanes card) noexcept nogil:
    cdef Lanes held
    cdef Py_ssize_t place
    for place in range(size):
        held = pile[place]
        pile[place] = smaller(held, card)
        card = larger(held, card)
    pile[size] = card
