"""Observation tensors behind function pointers, for views."""

from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memset

from cardcore.deck cimport Deal
from cardcore.observe.table cimport Observer
from cardcore.observe.tensor cimport write_tensor
from cardcore.observe.trail cimport Trail, replay_with_trail
from cardcore.rules.generic cimport Position
from cardcore.table cimport set_call

ctypedef Observer KernelTable

cdef enum:
    ROOM_FOR_ANY_TENSOR = 2048


cdef void trace(
    const Position* options, const Deal* deal, const uint8_t* moves, int count, Trail* trail
) noexcept nogil:
    cdef Position position = options[0]
    replay_with_trail(&position, trail, deal, moves, count)


cdef void write(
    const Position* position, const Trail* trail, const Deal* deal, int target, int seat,
    int8_t* out,
) noexcept nogil:
    write_tensor(position, trail, deal, target, seat, out)


cdef int size(const Position* options) noexcept nogil:
    """Measure a tensor, so that the layout is written down only once."""
    cdef int8_t scratch[ROOM_FOR_ANY_TENSOR]
    cdef Position position = options[0]
    cdef Deal deal
    cdef Trail trail
    memset(&deal, 0, sizeof(deal))
    replay_with_trail(&position, &trail, &deal, NULL, 0)
    return write_tensor(&position, &trail, &deal, 0, 0, scratch) - scratch


cdef void fill_table(Position* game, Observer* table) noexcept:
    set_call(&table.trace, <void*>trace[Position])
    set_call(&table.size, <void*>size[Position])
    set_call(&table.write, <void*>write[Position])


include "each_game.pxi"
