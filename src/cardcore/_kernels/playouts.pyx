"""Random playouts in bulk: in vector lanes where a game has them, and else one at a time."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

cimport cardcore.games.rules as rules
from cardcore.base.deck cimport Deal
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, Rng, seed_rng
from cardcore.games.lane_playouts cimport (
    EACH_POSITION,
    ONE_POSITION,
    SHUFFLES,
    PlayoutRows,
    play_in_lanes,
)
from cardcore.games.position cimport AnyPosition, LaneGamePosition, Position
from cardcore.games.table cimport Playouts

ctypedef Playouts KernelTable


cdef void play_one_by_one(const Position* position, PlayoutRows rows) noexcept nogil:
    cdef const AnyPosition* positions = <const AnyPosition*>position
    cdef bint shuffles = rows.source == SHUFFLES
    cdef Position playout
    cdef Deal deal
    cdef Rng rng
    cdef uint64_t row
    memset(&deal, 0, sizeof(deal))
    for row in range(rows.count):
        seed_rng(&rng, rows.seed, FOR_SIMULATE if shuffles else FOR_PLAYOUTS, rows.first + row)
        playout = (<Position*>&positions[row if rows.source == EACH_POSITION else 0])[0]
        if shuffles:
            deal.number = rows.first + row
            rules.shuffle(&playout, &deal, &rng)
            rules.start(&playout, &deal)
        rules.play_out(&playout, &rng)
        rules.scores(&playout, rows.scores + row * rules.num_players(&playout))


cdef void play_rows(const Position* position, PlayoutRows rows) noexcept nogil:
    if Position not in LaneGamePosition:
        play_one_by_one(position, rows)
    elif rules.is_over(position):
        play_one_by_one(position, rows)
    # Each number of seats gets code of its own, with the loops over seats unrolled. Where a game
    # has only one, the compiler drops the rest.
    elif rules.num_players(position) == 2:
        play_in_lanes(position, 2, rows)
    elif rules.num_players(position) == 3:
        play_in_lanes(position, 3, rows)
    elif rules.num_players(position) == 4:
        play_in_lanes(position, 4, rows)
    elif rules.num_players(position) == 5:
        play_in_lanes(position, 5, rows)
    else:
        play_in_lanes(position, 6, rows)


cdef void from_position(
    const Position* position, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil:
    play_rows(position, PlayoutRows(ONE_POSITION, seed, first, count, scores))


cdef void from_each(
    const Position* positions, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil:
    if count:
        play_rows(positions, PlayoutRows(EACH_POSITION, seed, first, count, scores))


cdef void from_shuffles(
    const Position* options, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil:
    cdef Position undealt = options[0]
    cdef Deal no_hands
    if Position in LaneGamePosition:
        memset(&no_hands, 0, sizeof(no_hands))
        rules.start(&undealt, &no_hands)
    play_rows(&undealt, PlayoutRows(SHUFFLES, seed, first, count, scores))


include "instances/playouts.pxi"
