"""Random playouts in bulk: the trick games in vector lanes, and 4A4 one at a time."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from cardcore.deck cimport Deal
from cardcore.lanes.run cimport EACH_POSITION, ONE_POSITION, SHUFFLES, Rows, play_in_lanes
from cardcore.rules cimport generic
from cardcore.rules.generic cimport AnyPosition, Position, TrickGamePosition
from cardcore.rules.jinx cimport JinxPosition
from cardcore.table cimport Playouts, set_call

ctypedef Playouts KernelTable

include "scalar_playouts.pxi"


cdef void play_rows(const Position* position, Rows rows) noexcept nogil:
    if Position not in TrickGamePosition:
        play_one_by_one(position, rows)
    elif generic.is_over(position):
        play_one_by_one(position, rows)
    elif Position is not JinxPosition:
        play_in_lanes(position, generic.num_players(position), rows)
    # Each number of seats gets code of its own, with the loops over seats unrolled.
    elif position.turn.players == 2:
        play_in_lanes(position, 2, rows)
    elif position.turn.players == 3:
        play_in_lanes(position, 3, rows)
    elif position.turn.players == 4:
        play_in_lanes(position, 4, rows)
    elif position.turn.players == 5:
        play_in_lanes(position, 5, rows)
    else:
        play_in_lanes(position, 6, rows)


cdef void from_position(
    const Position* position, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil:
    play_rows(position, Rows(ONE_POSITION, seed, first, count, scores))


cdef void from_each(
    const Position* positions, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil:
    if count:
        play_rows(positions, Rows(EACH_POSITION, seed, first, count, scores))


cdef void from_shuffles(
    const Position* options, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil:
    cdef Position undealt = options[0]
    cdef Deal no_hands
    if Position in TrickGamePosition:
        memset(&no_hands, 0, sizeof(no_hands))
        generic.start(&undealt, &no_hands)
    play_rows(&undealt, Rows(SHUFFLES, seed, first, count, scores))


cdef void fill_table(Position* game, Playouts* table) noexcept:
    set_call(&table.from_position, <void*>from_position[Position])
    set_call(&table.from_shuffles, <void*>from_shuffles[Position])
    set_call(&table.from_each, <void*>from_each[Position])


include "each_game.pxi"
include "playout_probes.pxi"
