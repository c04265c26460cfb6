# cython: language_level=3, cdivision=True
"""Playouts of a trick game, block by block."""

from libc.stdint cimport int16_t, int8_t, uint64_t
from libc.string cimport memset

from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, Purpose
from cardcore.base.vector cimport LANES, Lanes
from cardcore.games.lanes cimport (
    layout_of,
    pass_offset,
    play_out,
    point_unit,
    renumbered,
    unfinished_pass,
)
from cardcore.games.position cimport AnyPosition, LaneGamePosition
from cardcore.parts.lanes.block cimport (
    Block,
    Layout,
    deal_cards,
    index_hands,
    pass_cards,
    tabulate_hands,
)
from cardcore.parts.lanes.rng cimport LaneRng, seed_lanes
from cardcore.playouts.lane_loading cimport load_everywhere, load_lanes, load_turn, number_deals

# Where the cards of each row come from.
cdef enum Source:
    ONE_POSITION
    EACH_POSITION  # of an array of AnyPosition
    SHUFFLES  # the position is the start of deal 0, with all cards face down

cdef struct PlayoutRows:
    Source source
    uint64_t seed
    uint64_t first
    uint64_t count
    int16_t* scores


cdef inline void write_scores(
    const Lanes* by_seat, int players, int unit, int rows, int16_t* out
) noexcept nogil:
    cdef const int8_t* scores = <const int8_t*>by_seat
    cdef Py_ssize_t lane, seat
    for lane in range(rows):
        for seat in range(players):
            out[lane * players + seat] = unit * scores[seat * LANES + lane]


cdef inline void play_in_lanes(
    const LaneGamePosition* position, int players, PlayoutRows rows
) noexcept nogil:
    """The position is unfinished. Lanes past the last row play what they happen to hold."""
    cdef Layout layout = layout_of(position, players)
    cdef const AnyPosition* positions = <const AnyPosition*>position
    cdef Purpose purpose = FOR_SIMULATE if rows.source == SHUFFLES else FOR_PLAYOUTS
    cdef bint must_pass = unfinished_pass(position) != NULL
    cdef Block block
    cdef LaneRng rng
    cdef Lanes scores[MAX_SEATS]
    cdef uint64_t row = 0
    cdef int used
    memset(&block, 0, sizeof(Block) - sizeof(block.face_down))
    load_turn(&block, layout, position)
    memset(block.face_down, 0, block.face_down_size * sizeof(Lanes))
    while row < rows.count:
        used = min(rows.count - row, <uint64_t>LANES)
        seed_lanes(&rng, rows.seed, purpose, rows.first + row)
        if row == 0 or rows.source != ONE_POSITION or must_pass:
            if rows.source == ONE_POSITION:
                load_everywhere(&block, layout, position)
            elif rows.source == EACH_POSITION:
                load_lanes(&block, layout, <LaneGamePosition*>&positions[row], used)
            else:
                number_deals(&block, layout, position.tricks.leader, rows.first + row)
                deal_cards(&block, layout, renumbered(position, position.tricks.face_down), &rng)
            if must_pass:
                pass_cards(
                    &block, layout, unfinished_pass(position), pass_offset(position, &block), &rng
                )
            elif rows.source == ONE_POSITION and rows.count > LANES:
                tabulate_hands(&block, layout)
            index_hands(&block, layout)
        play_out(position, &block, players, &rng, scores)
        write_scores(scores, players, point_unit(position), used, rows.scores + row * players)
        row += used
