# cython: language_level=3
"""What the opaque types of cardcore.h hold."""

from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t, int8_t, uint64_t, uint8_t, uintptr_t

from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet
from cardcore.belief.sampler cimport Sampler
from cardcore.games.position cimport KIND_QUINTO, AnyPosition
from cardcore.games.vtable cimport Rules
from cardcore.network.features_vtable cimport Network

cdef enum:
    MOST_CARDS_PLAYED = 52
    ANY_KIND = -1

# What a trick game keeps beside its position.
cdef struct CardsPlayed:
    Mask legal
    uint64_t seed_of_picks
    uint8_t cards[MOST_CARDS_PLAYED]  # the first `length` are those played, in order
    uint8_t length
    uint8_t first_leader
    # If this seat drew the world, the picks that it never saw are blank. Else it is NOBODY.
    int8_t viewer

cdef union Play:
    CardsPlayed played
    MoveSet legal  # in a game without tricks

# All that a `World` has beyond the position follows from these: see replay.pxd.
cdef struct CompactHistory:
    Play play
    Mask gone
    int32_t totals[MAX_SEATS]
    int32_t target
    uint8_t dealer
    int8_t marked_seat

# What a cardcore_position holds.
cdef struct Slot:
    AnyPosition position  # first, so that it has the slot's address
    CompactHistory compact
    const void* mark  # the address of the table, which tells it from a buffer never filled in

# What a cardcore_sampler is.
cdef struct SamplerHandle:
    const void* mark  # its own address, which tells it from a copy that could outlive its owner
    const Sampler* sampler
    PyObject* owner
    CompactHistory compact  # of one world
    bint is_legal_known  # whether all worlds have those legal moves

# Options that a policy's critic has learned.
cdef struct CriticScope:
    uint64_t options  # their `hash_without_target`
    int64_t margin  # it serves while every total is more than this below the target

# What a cardcore_policy is.
cdef struct PolicyHandle:
    const void* mark  # the address of `networks`, which also tells it from a sampler
    const Network* networks[MAX_SEATS]  # the same for each seat, and NULL for uniform play
    float temperature
    const CriticScope* scopes
    int num_scopes
    PyObject* owner
    int kind  # of game, or ANY_KIND


cdef inline bint is_aligned(const void* pointer, size_t alignment) noexcept nogil:
    return pointer != NULL and <uintptr_t>pointer % alignment == 0


cdef inline bint is_sampler(const SamplerHandle* handle) noexcept nogil:
    return is_aligned(handle, 8) and handle.mark == <const void*>handle


cdef inline bint is_policy(const PolicyHandle* handle) noexcept nogil:
    return is_aligned(handle, 8) and handle.mark == <const void*>handle.networks


cdef inline uint64_t hash_without_target(const Rules* rules, AnyPosition position) noexcept nogil:
    if position.turn.kind == KIND_QUINTO:  # the one game whose positions hold it
        position.quinto.options.target = 0
    return rules.hash_options(&position)
