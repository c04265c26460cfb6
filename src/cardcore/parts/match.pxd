# cython: language_level=3
"""What the ends of matches are made of. A set of seats has a bit for each."""

from libc.stdint cimport int32_t

from cardcore.base.bits cimport Mask, bit


cdef inline Mask leading_seats(const int32_t* totals, int players, int score_sign) noexcept nogil:
    """The seats that share the best total."""
    cdef int32_t best = totals[0]
    cdef Mask seats = 0
    cdef int seat
    for seat in range(1, players):
        best = max(best, totals[seat]) if score_sign > 0 else min(best, totals[seat])
    for seat in range(players):
        seats |= bit(seat) if totals[seat] == best else 0
    return seats


cdef inline bint reaches_target(const int32_t* totals, int players, int target) noexcept nogil:
    cdef int seat
    for seat in range(players):
        if totals[seat] >= target:
            return True
    return False
