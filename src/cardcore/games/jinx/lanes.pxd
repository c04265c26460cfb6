# cython: language_level=3, cdivision=True
"""Jinx Hearts in lanes. The extra Jinx is card 0, so that a lead without hearts is one range."""

from cardcore.base.bits cimport Mask, bit, bits_below, lowest_bit
from cardcore.base.compiler cimport unlikely
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.vector cimport Lanes, at_least, each, flag, is_value, where
from cardcore.games.jinx.position cimport EXTRA_JINX, JINX_POINTS, SUIT_SIZE, JinxPosition
from cardcore.parts.lanes.block cimport Block, Layout
from cardcore.parts.lanes.rng cimport LaneRng
from cardcore.parts.lanes.trick cimport (
    LaneTrick,
    award_trick,
    choose_places,
    lay_cards,
    of_leader,
    open_trick,
    start_lane_tricks,
)

cdef enum:
    DIAMOND_SUIT = 2
    LOWEST_HEART = 1 + 2 * SUIT_SIZE


cdef inline Layout layout(int players) noexcept nogil:
    return Layout(players, 4, bit(1) | bit(1 + SUIT_SIZE) | bit(LOWEST_HEART))


cdef inline Mask renumbered(Mask cards) noexcept nogil:
    return (cards & bits_below(EXTRA_JINX)) << 1 | cards >> EXTRA_JINX


cdef inline Lanes points_in(const Lanes* cards, int count, int jinx) noexcept nogil:
    cdef Lanes hearts = each(0)
    cdef Lanes has_jinx = flag(False)
    cdef int index
    for index in range(count):
        hearts -= at_least(cards[index], LOWEST_HEART)
        has_jinx |= is_value(cards[index], jinx)
    return hearts + (has_jinx & each(JINX_POINTS))


cdef inline Lanes first_lead_choices(const LaneTrick* trick, int players) noexcept nogil:
    cdef Lanes others = of_leader(trick, layout(players), trick.suit_ends[<int>DIAMOND_SUIT])
    return where(is_value(others, 0), each(trick.hand_size), others)


cdef inline void play_out(
    const JinxPosition* position, Block* block, int players, LaneRng* rng, Lanes* scores
) noexcept nogil:
    cdef int jinx = lowest_bit(renumbered(bit(position.options.jinx)))
    cdef Lanes face_down_points = points_in(block.face_down, block.face_down_size, jinx)
    cdef bint is_first_trick = position.tricks.finished == 0
    cdef Lanes tally[MAX_SEATS]
    cdef LaneTrick trick
    cdef Lanes lead_choices, points
    cdef int seat
    start_lane_tricks(&trick, block, layout(players), reads_hands=False)
    for seat in range(players):
        tally[seat] = each(position.points[seat])
        tally[seat] += flag(position.first_winner == seat) & face_down_points
    while trick.hand_size:
        lead_choices = each(trick.hand_size)
        if unlikely(is_first_trick):
            lead_choices = first_lead_choices(&trick, players)
        open_trick(&trick, block, layout(players), lead_choices, rng)
        choose_places(&trick, layout(players), rng)
        lay_cards(&trick, block, layout(players))
        award_trick(&trick, layout(players), any_suit_wins=False)
        points = points_in(trick.cards, players, jinx)
        if unlikely(is_first_trick):
            points += face_down_points
            is_first_trick = False
        for seat in range(players):
            tally[seat] += trick.leads[seat] & points
    for seat in range(players):
        scores[seat] = tally[seat]
