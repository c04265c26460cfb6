# cython: language_level=3, cdivision=True
"""Passing cards before the play."""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memset

from cardcore.base.bits cimport Mask, bit
from cardcore.base.rng cimport hash_in
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport PHASE_PASS, PHASE_PLAY, Turn, left_of

cdef enum:
    MAX_PICKS = 15
    MAX_PICKS_PER_SEAT = 3

cdef struct Passing:
    uint8_t picks[MAX_PICKS]  # the first `made`, seat 0's first
    uint8_t made
    uint8_t per_seat  # 0 in a deal with no pass
    uint8_t offset  # seat s passes to seat s + offset; 0 in a deal with no pass


cdef inline void start_passing(
    Turn* turn, Passing* passing, int per_seat, int offset
) noexcept nogil:
    memset(passing, 0, sizeof(Passing))
    passing.per_seat = per_seat if offset else 0
    passing.offset = offset
    turn.phase = PHASE_PASS if offset else PHASE_PLAY
    turn.player = 0


cdef inline Mask picked_by(const Passing* passing, int seat) noexcept nogil:
    cdef Mask cards = 0
    cdef int index
    for index in range(seat * passing.per_seat, min(passing.made, (seat + 1) * passing.per_seat)):
        cards |= bit(passing.picks[index])
    return cards


cdef inline int giver_to(const Passing* passing, int seat, int players) noexcept nogil:
    return (seat + players - passing.offset) % players


cdef inline bint pick_card(
    Turn* turn, Tricks* tricks, Passing* passing, int card, int per_seat, int players
) noexcept nogil:
    """Set the mover's card aside. After the last pick, deliver all of them and say so."""
    cdef int seat, taker, pick
    tricks.hands[turn.player] ^= bit(card)
    passing.picks[passing.made] = card
    passing.made += 1
    if passing.made < per_seat * players:
        turn.player = passing.made // per_seat
        return False
    taker = passing.offset
    for seat in range(players):
        for pick in range(per_seat):
            tricks.hands[taker] |= bit(passing.picks[seat * per_seat + pick])
        taker = left_of(taker, players)
    turn.phase = PHASE_PLAY
    return True


cdef inline uint64_t hash_picks(
    uint64_t digest, const Turn* turn, const Passing* passing
) noexcept nogil:
    cdef int seat
    if turn.phase != PHASE_PASS:
        return digest
    for seat in range(turn.players):
        digest = hash_in(digest, picked_by(passing, seat))
    return hash_in(digest, passing.offset)
