# cython: language_level=3, cdivision=True
"""What each game tells the solver about a position, and the key that the trick games share.

The *hero* is the seat solved for. A value is the hero's return times the number of seats.
"""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bits_below, count_bits, gather_bits, has_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.parts.passing cimport Passing, picked_by
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport PHASE_PASS, Turn

cdef struct Key:
    uint64_t words[3]

cdef struct Bounds:
    int banked  # the part of the value that the key leaves out
    int least  # bounds on the whole value, however the deal is played on
    int most


cdef inline uint64_t append(uint64_t facts, int width, uint64_t fact) noexcept nogil:
    return facts << width | fact


cdef inline int place_among(Mask cards, int card) noexcept nogil:
    """Count from 1 at the low end. A card that is not among them has place 0."""
    return count_bits(cards & bits_below(card + 1)) if has_bit(cards, card) else 0


cdef inline Key key_of_hands(
    const Turn* turn, const Tricks* tricks, const Passing* passing, int players, int suit_size,
    uint64_t facts,
) noexcept nogil:
    """Key a position between tricks by who holds the lowest card left, the next, and so on.

    So positions meet that differ only in which cards are gone. The game's own `facts`, of at most
    45 bits, must tell where its scoring cards lie. `passing` is read only during the pass.
    """
    cdef Mask held[MAX_SEATS]
    cdef Mask in_play = 0
    cdef Mask high_seats
    cdef Key key
    cdef int seat, suit
    for seat in range(MAX_SEATS):
        held[seat] = tricks.hands[seat] if seat < players else 0
    if turn.phase == PHASE_PASS:
        # The root fixes who held what, so a card's new owner tells that it was picked.
        for seat in range(players):
            held[(seat + passing.offset) % players] |= picked_by(passing, seat)
    for seat in range(MAX_SEATS):
        in_play |= held[seat]
    for suit in range(4):
        facts = append(facts, 4, count_bits(in_play >> suit * suit_size & bits_below(suit_size)))
    # Each card's seat takes three bits. With a seat 4 or 5 there are no more than 36 cards.
    key.words[0] = gather_bits(held[1] | held[3] | held[5], in_play)
    key.words[1] = gather_bits(held[2] | held[3], in_play)
    if players > 4:
        high_seats = gather_bits(held[4] | held[5], in_play)
        key.words[0] |= (high_seats & bits_below(18)) << 36
        key.words[1] |= high_seats >> 18 << 36
    key.words[0] |= <uint64_t>turn.phase << 60
    key.words[2] = append(facts, 3, turn.player)
    return key
