# cython: language_level=3, cdivision=True
"""The cards of a block of playouts, one in each lane, and how they are dealt and passed.

Each game numbers its cards for the lanes in its own way, with every suit in one run.
"""

from libc.stdint cimport int8_t, uint8_t

from cardcore.base.bits cimport Mask, count_bits, pop_lowest_bit
from cardcore.base.deck cimport MAX_CARDS, MAX_SEATS
from cardcore.base.vector cimport LANES, LOOKUPS_PAY, Lanes, each, is_value, where
from cardcore.parts.lanes.pile cimport count_below, fill_pile, insert_card, take_any_card
from cardcore.parts.lanes.rng cimport LaneRng
from cardcore.parts.passing cimport MAX_PICKS_PER_SEAT, Passing

cdef enum:
    MAX_HAND = 18
    MAX_SUITS = 5
    MAX_FACE_DOWN = 35
    NO_CARD = -1
    TABLE_SIZE = 16
    SHORT_LIST = 5  # from here on, lists are quicker than tables

# Passed by value, so that the compiler sees constants.
cdef struct Layout:
    int players
    int suits
    Mask later_suits  # the lowest card of each suit but the first

ctypedef Lanes Hand[MAX_HAND]

# Where the playouts start. The tricks change only `later_hands`, so a block can be played again.
cdef struct Block:
    # The cards of an unfinished trick are back in the hands, so all hands have one size.
    Hand hands[MAX_SEATS]
    Hand later_hands[MAX_SEATS]
    Lanes picks[MAX_SEATS][MAX_PICKS_PER_SEAT]  # these are out of the hands
    Lanes suit_ends[MAX_SUITS - 1][MAX_SEATS]  # the place where the next suit starts
    Lanes leads[MAX_SEATS]  # flags the leader
    Lanes deals_later  # than the position's own deal, modulo the seats
    Lanes laid_places[MAX_SEATS]
    # Where all lanes have the same hands, each hand is also a table for `look_up`.
    Lanes hand_tables[MAX_SEATS]
    Lanes gaps[TABLE_SIZE][MAX_SEATS]  # for each trick, the place before that of the card played
    bint has_tables
    int8_t laid[MAX_SEATS]  # each seat's card in the unfinished trick, or NO_CARD
    bint is_mid_trick
    int hand_size  # with the picks
    int face_down_size
    Lanes face_down[MAX_FACE_DOWN]  # last, so that only those in use need clearing


cdef inline void index_hands(Block* block, Layout layout) noexcept nogil:
    """Find the places of the suits and of the laid cards."""
    cdef int suit, seat, card
    for suit in range(layout.suits - 1):
        card = pop_lowest_bit(&layout.later_suits)
        for seat in range(layout.players):
            block.suit_ends[suit][seat] = count_below(block.hands[seat], block.hand_size, card)
    for seat in range(layout.players):
        card = block.laid[seat]
        if card != NO_CARD:
            block.laid_places[seat] = count_below(block.hands[seat], block.hand_size, card)


cdef inline bint tables_can_pay(Layout layout) noexcept nogil:
    """Known at compile time. More seats have hands that are too short."""
    return LOOKUPS_PAY and layout.players <= 4


cdef inline void tabulate_hands(Block* block, Layout layout) noexcept nogil:
    """For a block whose lanes all have the same hands."""
    cdef int seat, index
    block.has_tables = tables_can_pay(layout) and SHORT_LIST < block.hand_size <= TABLE_SIZE
    for seat in range(layout.players if block.has_tables else 0):
        for index in range(LANES):
            (<uint8_t*>&block.hand_tables[seat])[index] = (
                <uint8_t*>&block.hands[seat][index % TABLE_SIZE]
            )[0]


cdef inline void deal_cards(Block* block, Layout layout, Mask cards, LaneRng* rng) noexcept nogil:
    """Draw the face-down cards and the hands from the deck. The last hand is what is left."""
    cdef Lanes deck[MAX_CARDS]
    cdef int left = count_bits(cards)
    cdef int seat, place
    fill_pile(deck, cards)
    for place in range(block.face_down_size):
        insert_card(block.face_down, place, take_any_card(deck, left, rng))
        left -= 1
    for seat in range(layout.players - 1):
        for place in range(block.hand_size):
            insert_card(block.hands[seat], place, take_any_card(deck, left, rng))
            left -= 1
    for place in range(block.hand_size):
        block.hands[layout.players - 1][place] = deck[place]


cdef inline int picks_made(const Passing* passing, int seat) noexcept nogil:
    return min(max(passing.made - seat * passing.per_seat, 0), <int>passing.per_seat)


cdef inline void pass_cards(
    Block* block, Layout layout, const Passing* passing, Lanes offset, LaneRng* rng
) noexcept nogil:
    """Make the missing picks and deliver all. With an offset of 0 a seat gets its own back."""
    cdef int kept = block.hand_size - passing.per_seat
    cdef int seat, pick, distance, giver
    cdef Lanes card
    for seat in range(layout.players):
        for pick in range(picks_made(passing, seat), passing.per_seat):
            block.picks[seat][pick] = take_any_card(block.hands[seat], block.hand_size - pick, rng)
    for seat in range(layout.players):
        for pick in range(passing.per_seat):
            card = each(0)
            for distance in range(layout.players):
                giver = (seat + layout.players - distance) % layout.players
                card = where(is_value(offset, distance), block.picks[giver][pick], card)
            insert_card(block.hands[seat], kept + pick, card)
