# cython: language_level=3, cdivision=True
"""One trick in every lane: `open_trick`, `choose_places`, `lay_cards` and `award_trick`.

Once the suit is led, no follower's choices depend on another's, so all seats move at once. A game
bends the rule of following suit by changing the `Table` between the steps.
"""

from cardcore.deck cimport MAX_SEATS
from cardcore.lanes.block cimport MAX_SUITS, NO_CARD, Block, Hand, Layout
from cardcore.lanes.dice cimport Dice, roll, roll_several
from cardcore.lanes.pile cimport close_gap
from cardcore.lanes.vector cimport (
    Lanes,
    each,
    equal,
    flag,
    greater,
    larger,
    lower_where,
    raise_where,
    rarely,
    where,
)

# What the tricks change. The compiler keeps it out of memory as long as every loop that indexes
# it unrolls, so such a loop should have no loop over places inside it.
cdef struct Table:
    Hand* hands
    int hand_size
    bint is_mid_trick
    Lanes suit_ends[MAX_SUITS - 1][MAX_SEATS]
    Lanes leads[MAX_SEATS]
    # The rest are of the trick in play.
    Lanes lead_place
    Lanes follows[MAX_SEATS]  # flags the seats that hold the suit led
    Lanes first_choice[MAX_SEATS]  # a follower chooses among `choices` places from this one on
    Lanes choices[MAX_SEATS]
    Lanes places[MAX_SEATS]
    Lanes cards[MAX_SEATS]


cdef inline void set_table(Table* table, Block* block, Layout layout) noexcept nogil:
    cdef int seat, suit
    table.hands = block.hands
    table.hand_size = block.hand_size
    table.is_mid_trick = block.is_mid_trick
    for seat in range(layout.players):
        table.leads[seat] = block.leads[seat]
        for suit in range(layout.suits - 1):
            table.suit_ends[suit][seat] = block.suit_ends[suit][seat]


cdef inline Lanes of_leader(const Table* table, Layout layout, const Lanes* by_seat) noexcept nogil:
    cdef Lanes value = by_seat[0]
    cdef int seat
    for seat in range(1, layout.players):
        value = where(table.leads[seat], by_seat[seat], value)
    return value


cdef inline void open_trick(
    Table* table, const Block* block, Layout layout, Lanes lead_choices, Dice* dice
) noexcept nogil:
    """Lead one of the leader's first `lead_choices` cards, and find what each seat may play."""
    cdef Lanes size = each(table.hand_size)
    cdef Lanes is_past[MAX_SUITS - 1]  # flags that the suit led comes after this one
    cdef Lanes start, end, next_end
    cdef int seat, suit
    if rarely(table.is_mid_trick):
        table.lead_place = of_leader(table, layout, block.laid_places)
    elif table.hand_size > 1:
        table.lead_place = roll(dice, lead_choices)
    else:
        table.lead_place = each(0)
    for suit in range(layout.suits - 1):
        end = of_leader(table, layout, table.suit_ends[suit])
        is_past[suit] = greater(table.lead_place + each(1), end)
    for seat in range(layout.players):
        start, end = each(0), table.suit_ends[0][seat]
        for suit in range(layout.suits - 1):
            next_end = table.suit_ends[suit + 1][seat] if suit + 2 < layout.suits else size
            start = raise_where(is_past[suit], table.suit_ends[suit][seat], start)
            end = raise_where(is_past[suit], next_end, end)
        table.follows[seat] = greater(end, start)
        table.first_choice[seat] = table.follows[seat] & start
        table.choices[seat] = lower_where(table.follows[seat], end - start, size)


cdef inline void choose_places(Table* table, Layout layout, Dice* dice) noexcept nogil:
    """Draw each follower's card. The leader needs no roll, so the last seat gets that one."""
    cdef int last = layout.players - 1
    cdef Lanes bounds[MAX_SEATS]
    cdef Lanes rolls[MAX_SEATS]
    cdef int seat
    for seat in range(last):
        bounds[seat] = where(table.leads[seat], table.choices[last], table.choices[seat])
        rolls[seat] = each(0)
    if table.hand_size > 1:
        roll_several(dice, bounds, last, rolls)
    rolls[last] = rolls[0]
    for seat in range(1, last):
        rolls[last] = where(table.leads[seat], rolls[seat], rolls[last])
    for seat in range(layout.players):
        table.places[seat] = table.first_choice[seat] + rolls[seat]


cdef inline void lay_cards(Table* table, Block* block, Layout layout) noexcept nogil:
    """Move the chosen cards from the hands to the trick."""
    cdef Lanes here = each(0)
    cdef Py_ssize_t seat, suit, place
    for seat in range(layout.players):
        table.places[seat] = where(table.leads[seat], table.lead_place, table.places[seat])
    if rarely(table.is_mid_trick):
        table.is_mid_trick = False
        for seat in range(layout.players):
            if block.laid[seat] != NO_CARD:
                table.places[seat] = block.laid_places[seat]
    for seat in range(layout.players):
        table.cards[seat] = table.hands[seat][0]
        for suit in range(layout.suits - 1):
            table.suit_ends[suit][seat] += greater(table.suit_ends[suit][seat], table.places[seat])
    table.hand_size -= 1
    for place in range(table.hand_size):
        for seat in range(layout.players):
            block.later_hands[seat][place] = close_gap(
                &table.hands[seat][place], greater(table.places[seat], here), &table.cards[seat]
            )
        here += each(1)
    table.hands = block.later_hands


cdef inline void award_trick(Table* table, Layout layout, bint any_suit_wins) noexcept nogil:
    """Give the lead to the highest card: of the suit led, or of all."""
    cdef Lanes best = each(0)
    cdef int seat
    for seat in range(layout.players):
        best = larger(best, table.cards[seat] & (table.follows[seat] | flag(any_suit_wins)))
    for seat in range(layout.players):
        table.leads[seat] = equal(table.cards[seat], best)
