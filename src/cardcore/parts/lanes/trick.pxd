# cython: language_level=3, cdivision=True
"""One trick in every lane: `open_trick`, `choose_places`, `lay_cards` and `award_trick`.

Once the suit is led, no follower's choices depend on another's, so all seats move at once. A game
bends the rule of following suit by changing the `LaneTrick` between the steps.
"""

from cardcore.base.compiler cimport unlikely
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.vector cimport (
    Lanes,
    add_if_greater,
    each,
    equal,
    flag,
    greater,
    larger,
    look_up,
    lower_if_greater,
    raise_if_greater,
    where,
)
from cardcore.parts.lanes.block cimport (
    MAX_SUITS,
    NO_CARD,
    SHORT_LIST,
    Block,
    Hand,
    Layout,
    tables_can_pay,
)
from cardcore.parts.lanes.pile cimport close_gap
from cardcore.parts.lanes.rng cimport LaneRng, roll, roll_several

# What the tricks change. The compiler keeps it out of memory as long as every loop that indexes
# it unrolls, so such a loop should have no loop over places inside it.
cdef struct LaneTrick:
    Hand* hands  # not kept up while it `uses_tables`
    bint uses_tables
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


cdef inline void start_lane_tricks(
    LaneTrick* trick, Block* block, Layout layout, bint reads_hands
) noexcept nogil:
    """`reads_hands` says whether the game will look into `trick.hands`."""
    cdef int seat, suit
    trick.hands = block.hands
    trick.uses_tables = block.has_tables and not reads_hands
    trick.hand_size = block.hand_size
    trick.is_mid_trick = block.is_mid_trick
    for seat in range(layout.players):
        trick.leads[seat] = block.leads[seat]
        for suit in range(layout.suits - 1):
            trick.suit_ends[suit][seat] = block.suit_ends[suit][seat]


cdef inline Lanes of_leader(
    const LaneTrick* trick, Layout layout, const Lanes* by_seat
) noexcept nogil:
    cdef Lanes value = by_seat[0]
    cdef int seat
    for seat in range(1, layout.players):
        value = where(trick.leads[seat], by_seat[seat], value)
    return value


cdef inline void open_trick(
    LaneTrick* trick, const Block* block, Layout layout, Lanes lead_choices, LaneRng* rng
) noexcept nogil:
    """Lead one of the leader's first `lead_choices` cards, and find what each seat may play."""
    cdef Lanes size = each(trick.hand_size)
    cdef Lanes leaders_ends[MAX_SUITS - 1]
    cdef Lanes past_lead, start, end, next_end
    cdef int seat, suit
    if unlikely(trick.is_mid_trick):
        trick.lead_place = of_leader(trick, layout, block.laid_places)
    elif trick.hand_size > 1:
        trick.lead_place = roll(rng, lead_choices)
    else:
        trick.lead_place = each(0)
    past_lead = trick.lead_place + each(1)
    for suit in range(layout.suits - 1):
        leaders_ends[suit] = of_leader(trick, layout, trick.suit_ends[suit])
    for seat in range(layout.players):
        start, end = each(0), trick.suit_ends[0][seat]
        for suit in range(layout.suits - 1):
            next_end = trick.suit_ends[suit + 1][seat] if suit + 2 < layout.suits else size
            start = raise_if_greater(
                past_lead, leaders_ends[suit], trick.suit_ends[suit][seat], start
            )
            end = raise_if_greater(past_lead, leaders_ends[suit], next_end, end)
        trick.follows[seat] = greater(end, start)
        trick.first_choice[seat] = trick.follows[seat] & start
        trick.choices[seat] = lower_if_greater(end, start, end - start, size)


cdef inline void choose_places(LaneTrick* trick, Layout layout, LaneRng* rng) noexcept nogil:
    """Draw each follower's card. The leader needs no roll, so the last seat gets that one."""
    cdef int last = layout.players - 1
    cdef Lanes bounds[MAX_SEATS]
    cdef Lanes rolls[MAX_SEATS]
    cdef int seat
    for seat in range(last):
        bounds[seat] = where(trick.leads[seat], trick.choices[last], trick.choices[seat])
        rolls[seat] = each(0)
    if trick.hand_size > 1:
        roll_several(rng, bounds, last, rolls)
    rolls[last] = rolls[0]
    for seat in range(1, last):
        rolls[last] = where(trick.leads[seat], rolls[seat], rolls[last])
    for seat in range(layout.players):
        trick.places[seat] = trick.first_choice[seat] + rolls[seat]


cdef inline void take_from_lists(LaneTrick* trick, Block* block, Layout layout) noexcept nogil:
    cdef Lanes here = each(0)
    cdef Py_ssize_t seat, place
    for seat in range(layout.players):
        trick.cards[seat] = trick.hands[seat][0]
    for place in range(trick.hand_size):
        for seat in range(layout.players):
            block.later_hands[seat][place] = close_gap(
                &trick.hands[seat][place], trick.places[seat], here, &trick.cards[seat]
            )
        here += each(1)
    trick.hands = block.later_hands


cdef inline void list_hands(Block* block, Layout layout) noexcept nogil:
    """Find all the cards that are left as `take_from_tables` would, and go on with lists."""
    cdef Lanes places[SHORT_LIST]
    cdef Py_ssize_t seat, place, earlier
    for seat in range(layout.players):
        for place in range(SHORT_LIST):
            places[place] = each(place)
        for earlier in range(SHORT_LIST, block.hand_size):
            for place in range(SHORT_LIST):
                add_if_greater(places[place], block.gaps[earlier][seat], &places[place], 1)
        for place in range(SHORT_LIST):
            block.later_hands[seat][place] = look_up(block.hand_tables[seat], places[place])


cdef inline void take_from_tables(LaneTrick* trick, Block* block, Layout layout) noexcept nogil:
    """Put the earlier cards back, the latest first, to find the place that a card had at first."""
    cdef Py_ssize_t seat, earlier
    for seat in range(layout.players):
        block.gaps[trick.hand_size][seat] = trick.places[seat] - each(1)
    for earlier in range(trick.hand_size + 1, block.hand_size):
        for seat in range(layout.players):
            add_if_greater(trick.places[seat], block.gaps[earlier][seat], &trick.places[seat], 1)
    for seat in range(layout.players):
        trick.cards[seat] = look_up(block.hand_tables[seat], trick.places[seat])
    if trick.hand_size == SHORT_LIST:
        list_hands(block, layout)
        trick.hands = block.later_hands
        trick.uses_tables = False


cdef inline void lay_cards(LaneTrick* trick, Block* block, Layout layout) noexcept nogil:
    """Move the chosen cards from the hands to the trick."""
    cdef Py_ssize_t seat, suit
    for seat in range(layout.players):
        trick.places[seat] = where(trick.leads[seat], trick.lead_place, trick.places[seat])
    if unlikely(trick.is_mid_trick):
        trick.is_mid_trick = False
        for seat in range(layout.players):
            if block.laid[seat] != NO_CARD:
                trick.places[seat] = block.laid_places[seat]
    for seat in range(layout.players):
        for suit in range(layout.suits - 1):
            add_if_greater(
                trick.suit_ends[suit][seat], trick.places[seat], &trick.suit_ends[suit][seat], -1
            )
    trick.hand_size -= 1
    if tables_can_pay(layout) and trick.uses_tables:
        take_from_tables(trick, block, layout)
    else:
        take_from_lists(trick, block, layout)


cdef inline void award_trick(LaneTrick* trick, Layout layout, bint any_suit_wins) noexcept nogil:
    """Give the lead to the highest card: of the suit led, or of all."""
    cdef Lanes best = each(0)
    cdef int seat
    for seat in range(layout.players):
        best = larger(best, trick.cards[seat] & (trick.follows[seat] | flag(any_suit_wins)))
    for seat in range(layout.players):
        trick.leads[seat] = equal(trick.cards[seat], best)
