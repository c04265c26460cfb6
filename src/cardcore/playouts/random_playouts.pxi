"""Random playouts in bulk: in vector lanes where a game has them, and else one at a time."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

cimport cardcore.games.rules as rules
from cardcore.base.bits cimport Mask, bit, bits_below, has_bit, pop_lowest_bit
from cardcore.base.deck cimport Deal
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, Rng, seed_rng
from cardcore.base.shorts cimport SHORT_LANES, flagged_lanes, get_lane
from cardcore.games.lane_moves cimport (
    AnyLanes,
    MoveLanePosition,
    finish_from_lane,
    load_lane,
    play_random_moves,
)
from cardcore.games.position cimport AnyPosition, LaneGamePosition, Position
from cardcore.games.vtable cimport Playouts
from cardcore.parts.lanes.row_rngs cimport RowRngs, draw_fractions, load_rng
from cardcore.playouts.lane_playouts cimport (
    EACH_POSITION,
    ONE_POSITION,
    SHUFFLES,
    PlayoutRows,
    play_in_lanes,
)

ctypedef Playouts KernelVTable

# To be worth playing move by move in lanes.
cdef enum:
    FEWEST_ROWS = 6


cdef void start_row(
    const Position* position, const PlayoutRows* rows, uint64_t row, Position* playout, Rng* rng
) noexcept nogil:
    cdef const AnyPosition* positions = <const AnyPosition*>position
    cdef bint shuffles = rows.source == SHUFFLES
    cdef Rng local  # so that it can stay in registers
    cdef Deal deal
    seed_rng(&local, rows.seed, FOR_SIMULATE if shuffles else FOR_PLAYOUTS, rows.first + row)
    playout[0] = (<Position*>&positions[row if rows.source == EACH_POSITION else 0])[0]
    if shuffles:
        memset(&deal, 0, sizeof(deal))
        deal.number = rows.first + row
        rules.shuffle(playout, &deal, &local)
        rules.start(playout, &deal)
    rng[0] = local


cdef void play_row(const Position* position, const PlayoutRows* rows, uint64_t row) noexcept nogil:
    cdef Position playout
    cdef Rng rng
    start_row(position, rows, row, &playout, &rng)
    rules.play_out(&playout, &rng)
    rules.scores(&playout, rows.scores + row * rules.num_players(&playout))


cdef void play_one_by_one(const Position* position, PlayoutRows rows) noexcept nogil:
    cdef uint64_t row
    for row in range(rows.count):
        play_row(position, &rows, row)


cdef void play_move_by_move(const MoveLanePosition* position, PlayoutRows rows) noexcept nogil:
    """The same rows as one by one. A lane whose deal ends takes the next row."""
    cdef MoveLanePosition playouts[SHORT_LANES]
    cdef uint64_t row_in[SHORT_LANES]
    cdef int players = rules.num_players(position)
    cdef Mask free_lanes = bits_below(SHORT_LANES)
    cdef Mask busy_lanes = 0
    cdef uint64_t next_row = 0
    cdef AnyLanes lanes
    cdef RowRngs rngs
    cdef Rng rng
    cdef int lane
    memset(&lanes, 0, sizeof(lanes))
    memset(&rngs, 0, sizeof(rngs))
    while True:
        while free_lanes:
            lane = pop_lowest_bit(&free_lanes)
            if get_lane(&rngs.doubts, lane):
                play_row(position, &rows, row_in[lane])
            elif has_bit(busy_lanes, lane):
                finish_from_lane(&playouts[lane], &lanes, lane)
                rules.scores(&playouts[lane], rows.scores + row_in[lane] * players)
            busy_lanes &= ~bit(lane)
            if next_row < rows.count:
                start_row(position, &rows, next_row, &playouts[lane], &rng)
                load_lane(&playouts[lane], &lanes, lane)
                load_rng(&rngs, lane, &rng)
                row_in[lane] = next_row
                busy_lanes |= bit(lane)
                next_row += 1
        if not busy_lanes:
            return
        draw_fractions(&rngs)
        free_lanes = busy_lanes & flagged_lanes(play_random_moves(position, &lanes, &rngs))


cdef void play_rows(const Position* position, PlayoutRows rows) noexcept nogil:
    if Position in MoveLanePosition:
        if rules.is_over(position) or rows.count < FEWEST_ROWS:
            play_one_by_one(position, rows)
        else:
            play_move_by_move(position, rows)
    elif Position not in LaneGamePosition:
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
