# cython: language_level=3, cdivision=True
"""What all trick games make of a set-up."""

from cardcore.base.bits cimport Mask, bit
from cardcore.base.deck cimport Setup
from cardcore.parts.trick cimport Tricks, give_lead
from cardcore.parts.turn cimport PHASE_PLAY, Turn, left_of


cdef inline Mask in_finished_tricks(const Setup* setup) noexcept nogil:
    cdef Mask cards = setup.gone
    cdef int index
    for index in range(setup.trick_size):
        cards ^= bit(setup.trick[index])
    return cards


cdef inline void set_up_tricks(Turn* turn, Tricks* tricks, const Setup* setup) noexcept nogil:
    """Go to the start of the trick in play, whose cards are put back in the hands."""
    cdef int seat, index
    tricks.face_down &= ~setup.gone
    for seat in range(turn.players):
        tricks.won[seat] = setup.won[seat]
        tricks.finished += setup.won[seat]
    seat = setup.leader
    for index in range(setup.trick_size):
        tricks.hands[seat] |= bit(setup.trick[index])
        seat = left_of(seat, turn.players)
    turn.phase = PHASE_PLAY
    give_lead(turn, tricks, setup.leader)
