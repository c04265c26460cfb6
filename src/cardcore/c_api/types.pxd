# cython: language_level=3
"""What the opaque types of cardcore.h hold."""

from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int8_t, uint64_t, uint8_t, uintptr_t

from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet
from cardcore.belief.sampler cimport Sampler
from cardcore.games.position cimport AnyPosition
from cardcore.search.interfaces cimport Chooser

cdef enum:
    TRAIL_ROOM = 52
    ANY_KIND = -1

# What a trick game keeps beside its position.
cdef struct CardsPlayed:
    Mask legal
    uint64_t seed_of_picks
    uint8_t cards[TRAIL_ROOM]  # the first `length` are those played, in order
    uint8_t length
    uint8_t first_leader
    # If this seat drew the world, the picks that it never saw are blank. Else it is NOBODY.
    int8_t viewer

cdef union Play:
    CardsPlayed played
    MoveSet legal  # in a game without tricks

# All that a `World` has beyond the position follows from these: see capi_recall.pxd.
cdef struct Notes:
    Play play
    Mask gone
    int32_t totals[MAX_SEATS]
    int32_t target
    uint8_t dealer
    int8_t noted_seat

# What a cardcore_position holds.
cdef struct Slot:
    AnyPosition position  # first, so that it has the slot's address
    Notes notes
    const void* mark  # the address of the table, which tells it from a buffer never filled in

# What a cardcore_sampler is.
cdef struct SamplerHandle:
    const void* mark  # its own address, which tells it from a copy that could outlive its owner
    const Sampler* sampler
    PyObject* owner
    Notes notes  # of one world
    bint is_legal_known  # whether all worlds have those legal moves

# What a cardcore_policy is.
cdef struct PolicyHandle:
    const void* mark  # the address of `chooser`, which also tells it from a sampler
    Chooser chooser  # but for its `rules`
    PyObject* owner
    int kind  # of game, or ANY_KIND


cdef inline bint is_aligned(const void* pointer, size_t alignment) noexcept nogil:
    return pointer != NULL and <uintptr_t>pointer % alignment == 0


cdef inline bint is_sampler(const SamplerHandle* handle) noexcept nogil:
    return is_aligned(handle, 8) and handle.mark == <const void*>handle


cdef inline bint is_policy(const PolicyHandle* handle) noexcept nogil:
    return is_aligned(handle, 8) and handle.mark == <const void*>&handle.chooser
