# cython: language_level=3, cdivision=True
"""What a move shows in Quinto. The marked seat is the one that redoubled."""

from cardcore.base.bits cimport Mask
from cardcore.games.quinto.position cimport JOKER, REDOUBLE, QuintoPosition
from cardcore.parts.facts cimport PublicFacts, suit_not_followed


cdef inline Mask shown_lacking(const QuintoPosition* position, int card) noexcept nogil:
    if card == JOKER and position.options.free_joker:
        return 0
    return suit_not_followed(&position.tricks, card)


cdef inline void record_call(PublicFacts* facts, int seat, int call) noexcept nogil:
    if call == REDOUBLE:
        facts.marked_seat = seat
