# cython: language_level=3, cdivision=True
"""From the masks of positions to the piles of a block."""

from libc.stdint cimport uint64_t, uint8_t

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, lowest_bit, pop_lowest_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.vector cimport LANES, Lanes, each, flag, is_value
from cardcore.games.lanes cimport renumbered, unfinished_pass
from cardcore.games.position cimport AnyPosition, LaneGamePosition
from cardcore.games.rules cimport shape
from cardcore.parts.lanes.block cimport NO_CARD, Block, Layout
from cardcore.parts.lanes.pile cimport fill_pile
from cardcore.parts.passing cimport MAX_PICKS_PER_SEAT, Passing, picked_by
from cardcore.parts.turn cimport Shape


cdef inline Mask laid_card(const Block* block, int seat) noexcept nogil:
    return 0 if block.laid[seat] == NO_CARD else bit(block.laid[seat])


cdef inline void load_turn(
    Block* block, Layout layout, const LaneGamePosition* position
) noexcept nogil:
    """Set all but the piles: what is the same in positions that a seat cannot tell apart."""
    cdef Shape sizes = shape(position)
    cdef int seat, order
    block.hand_size = sizes.hand_size - position.tricks.finished
    block.face_down_size = count_bits(sizes.deck) - layout.players * sizes.hand_size
    block.is_mid_trick = position.tricks.size > 0
    block.deals_later = each(0)
    for seat in range(layout.players):
        block.leads[seat] = flag(seat == position.tricks.leader)
        order = (seat + layout.players - position.tricks.leader) % layout.players
        block.laid[seat] = NO_CARD
        if order < position.tricks.size:
            block.laid[seat] = lowest_bit(renumbered(position, bit(position.tricks.cards[order])))


cdef inline void load_everywhere(
    Block* block, Layout layout, const LaneGamePosition* position
) noexcept nogil:
    """Put one position's piles in every lane."""
    cdef const Passing* passing = unfinished_pass(position)
    cdef Mask hand
    cdef int seat
    fill_pile(block.face_down, renumbered(position, position.tricks.face_down))
    for seat in range(layout.players):
        hand = renumbered(position, position.tricks.hands[seat]) | laid_card(block, seat)
        fill_pile(block.hands[seat], hand)
        if passing != NULL:
            fill_pile(block.picks[seat], renumbered(position, picked_by(passing, seat)))


cdef inline void fill_lane(Lanes* pile, int lane, Mask cards) noexcept nogil:
    while cards:
        (<uint8_t*>pile)[lane] = pop_lowest_bit(&cards)
        pile += 1


cdef inline void load_picks(
    Block* block, Layout layout, const LaneGamePosition* position, int lane
) noexcept nogil:
    cdef const Passing* passing = unfinished_pass(position)
    cdef int seat
    for seat in range(layout.players):
        fill_lane(block.picks[seat], lane, renumbered(position, picked_by(passing, seat)))


cdef inline void load_lanes(
    Block* block, Layout layout, const LaneGamePosition* first, int count
) noexcept nogil:
    """Put the piles of each of an array of `AnyPosition` in a lane."""
    cdef bint is_passing = unfinished_pass(first) != NULL
    cdef Py_ssize_t hand_size = block.hand_size
    cdef const LaneGamePosition* position
    cdef Mask additions[MAX_SEATS]
    cdef Mask hands[MAX_SEATS]
    cdef Py_ssize_t lane, seat, place
    for seat in range(layout.players):
        # Where picks have left a hand short, bits above all cards fill the unused places.
        additions[seat] = ~bits_below(64 - MAX_PICKS_PER_SEAT) if is_passing else 0
        additions[seat] |= laid_card(block, seat)
    for lane in range(count):
        position = <const LaneGamePosition*>(<const AnyPosition*>first + lane)
        for seat in range(layout.players):
            hands[seat] = renumbered(position, position.tricks.hands[seat]) | additions[seat]
        # All seats in one loop, so that the CPU works on several masks at once.
        for place in range(hand_size):
            for seat in range(layout.players):
                (<uint8_t*>&block.hands[seat][place])[lane] = pop_lowest_bit(&hands[seat])
        fill_lane(block.face_down, lane, renumbered(position, position.tricks.face_down))
        if is_passing:
            load_picks(block, layout, position, lane)


cdef inline void number_deals(
    Block* block, Layout layout, int first_leader, uint64_t first_number
) noexcept nogil:
    """Make the lanes consecutive deals. `first_leader` leads in deal 0."""
    cdef unsigned number = first_number % <unsigned>layout.players
    cdef int lane, later
    for lane in range(LANES):
        (<uint8_t*>&block.deals_later)[lane] = (number + lane) % <unsigned>layout.players
    for later in range(layout.players):
        block.leads[(first_leader + later) % layout.players] = is_value(block.deals_later, later)
