"""Random playouts in bulk."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from cardcore.deck cimport Deal
from cardcore.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, Rng, seed_rng
from cardcore.rules cimport generic
from cardcore.rules.generic cimport AnyPosition, Position
from cardcore.table cimport Playouts, set_call

ctypedef Playouts KernelTable


cdef void finish(Position position, Rng* rng, uint64_t row, int16_t* scores) noexcept nogil:
    generic.play_out(&position, rng)
    generic.scores(&position, scores + row * generic.num_players(&position))


cdef void from_position(
    const Position* position, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil:
    cdef Rng rng
    cdef uint64_t row
    for row in range(count):
        seed_rng(&rng, seed, FOR_PLAYOUTS, first + row)
        finish((<Position*>position)[0], &rng, row, scores)


cdef void from_each(
    const Position* positions, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil:
    cdef Rng rng
    cdef uint64_t row
    for row in range(count):
        seed_rng(&rng, seed, FOR_PLAYOUTS, first + row)
        finish((<Position*>(<AnyPosition*>positions + row))[0], &rng, row, scores)


cdef void from_shuffles(
    const Position* options, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil:
    cdef Position position = options[0]
    cdef Deal deal
    cdef Rng rng
    cdef uint64_t row
    memset(&deal, 0, sizeof(deal))
    for row in range(count):
        deal.number = first + row
        seed_rng(&rng, seed, FOR_SIMULATE, deal.number)
        generic.shuffle(&position, &deal, &rng)
        generic.start(&position, &deal)
        finish(position, &rng, row, scores)


cdef void fill_table(Position* game, Playouts* table) noexcept:
    set_call(&table.from_position, <void*>from_position[Position])
    set_call(&table.from_shuffles, <void*>from_shuffles[Position])
    set_call(&table.from_each, <void*>from_each[Position])


include "each_game.pxi"
