# cython: language_level=3, cdivision=True
"""The kinds of field in a tensor. Each call writes all of one field, and returns its end."""

from libc.stdint cimport int64_t, int8_t, uint32_t
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport Mask

cdef extern from "cardcore/parts/spread.h" nogil:
    # Writes each of 32 bits as a byte, the lowest first.
    void spread_bits "cardcore_spread_bits"(int8_t* out, uint32_t bits) noexcept

cdef enum:
    LARGEST_ENTRY = 127

# Who observes, among how many seats.
cdef struct Viewer:
    int seat
    int players


cdef inline int seat_at(Viewer viewer, int place) noexcept nogil:
    """The seat so many places to the viewer's left."""
    cdef int seat = viewer.seat + place
    return seat - viewer.players if seat >= viewer.players else seat


cdef inline int8_t* put_plane(int8_t* out, Mask bits, int width) noexcept nogil:
    """One entry for each of up to 64 bits. The halves overlap, so neither runs past the end."""
    cdef int8_t narrow[32]
    if width < 32:
        spread_bits(narrow, <uint32_t>bits)
        memcpy(out, narrow, width)
    else:
        spread_bits(out, <uint32_t>bits)
        spread_bits(out + width - 32, <uint32_t>(bits >> (width - 32)))
    return out + width


cdef inline int8_t* put_number(int8_t* out, int64_t number) noexcept nogil:
    out[0] = max(-LARGEST_ENTRY, min(number, <int64_t>LARGEST_ENTRY))
    return out + 1


cdef inline int8_t* put_choice(int8_t* out, int index, int width) noexcept nogil:
    """A one at `index` among zeros, or only zeros if it is negative."""
    memset(out, 0, <unsigned>width)
    out[max(index, 0)] = index >= 0
    return out + width


cdef inline int8_t* put_seat_if(int8_t* out, Viewer viewer, int seat, bint is_shown) noexcept nogil:
    """A one at the place of a seat, or only zeros."""
    cdef int place = seat - viewer.seat
    place += viewer.players if place < 0 else 0
    return put_choice(out, place if is_shown else -1, viewer.players)


cdef inline int8_t* put_seat(int8_t* out, Viewer viewer, int seat) noexcept nogil:
    """A one at the place of a seat, or only zeros for NOBODY."""
    return put_seat_if(out, viewer, seat, seat >= 0)
