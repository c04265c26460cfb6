# cython: language_level=3, cdivision=True
"""Hearts in lanes. The suits run C, D, S, H, so that a lead without hearts is one range."""

from cardcore.base.bits cimport Mask, bit
from cardcore.base.compiler cimport unlikely
from cardcore.base.deck cimport CLUBS, DIAMONDS, HEARTS, SPADES, SUIT_SIZE
from cardcore.base.vector cimport (
    Lanes,
    Shorts,
    add_if_greater,
    any_nonzero,
    at_least,
    each,
    flag,
    greater,
    is_value,
    raise_where,
    where,
)
from cardcore.games.hearts.position cimport (
    JACK_OF_DIAMONDS,
    LEFT_RIGHT_ACROSS,
    MOON_OFF,
    MOON_OTHERS,
    MOST_PLAYERS,
    QUEEN_OF_SPADES,
    QUEEN_POINTS,
    HeartsOptions,
    HeartsPosition,
)
from cardcore.games.hearts.rules cimport offset_of_pass, opening_card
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
    CLUB_SUIT = 0
    SPADE_SUIT = 2
    QUEEN = QUEEN_OF_SPADES - SUIT_SIZE
    LOWEST_HEART = 3 * SUIT_SIZE

cdef struct HeartsTally:
    Lanes points[MOST_PLAYERS]
    # The rest are flags.
    Lanes took_jack[MOST_PLAYERS]
    Lanes took_trick[MOST_PLAYERS]
    Lanes may_lead_hearts


cdef inline Layout layout(int players) noexcept nogil:
    return Layout(players, 4, bit(SUIT_SIZE) | bit(2 * SUIT_SIZE) | bit(LOWEST_HEART))


cdef inline Mask renumbered(Mask cards) noexcept nogil:
    cdef Mask swapped = (cards & SPADES) >> SUIT_SIZE | (cards & HEARTS) << SUIT_SIZE
    return cards & (CLUBS | DIAMONDS) | swapped


cdef inline Lanes pass_offset(const HeartsPosition* position, const Block* block) noexcept nogil:
    """`offset_of_pass` in each lane."""
    cdef int players = position.turn.players
    cdef int own = 0
    cdef Lanes nth
    while offset_of_pass(position.options.pass_order, own, players) != position.passing.offset:
        own += 1
    nth = each(own) + block.deals_later
    nth -= at_least(nth, players) & each(players)
    if position.options.pass_order != LEFT_RIGHT_ACROSS:
        return nth
    return where(is_value(nth, 2), each(players - 1), nth + at_least(nth, 3))


cdef inline Lanes lead_choices(
    const LaneTrick* trick, const HeartsPosition* position, int players, Lanes may_lead_hearts
) noexcept nogil:
    cdef const HeartsOptions* options = &position.options
    cdef Lanes others = of_leader(trick, layout(players), trick.suit_ends[<int>SPADE_SUIT])
    cdef Lanes lowest_is_queen
    cdef int seat
    if unlikely(trick.hand_size == position.hand_size):
        if options.open_any_club:
            return of_leader(trick, layout(players), trick.suit_ends[<int>CLUB_SUIT])
        return each(1)
    if options.hearts_before_queen:
        for seat in range(players):
            lowest_is_queen = is_value(trick.hands[seat][0], QUEEN)
            may_lead_hearts |= trick.leads[seat] & lowest_is_queen & is_value(others, 1)
    return raise_where(may_lead_hearts | is_value(others, 0), each(trick.hand_size), others)


cdef inline bint lacks_clubs_anywhere(const Block* block, int players) noexcept nogil:
    cdef Lanes lacks_clubs = flag(False)
    cdef int seat
    for seat in range(players):
        lacks_clubs |= is_value(block.suit_ends[<int>CLUB_SUIT][seat], 0)
    return any_nonzero(<Shorts>lacks_clubs)


cdef inline void keep_points_off(
    LaneTrick* trick, const Block* block, int players, Lanes* skipped_places
) noexcept nogil:
    """A seat with no club chooses among the places before its hearts, and skips the queen's."""
    cdef Lanes harmless[MOST_PLAYERS]
    cdef Lanes queen_place[MOST_PLAYERS]
    cdef Lanes has_queen[MOST_PLAYERS]
    cdef Lanes is_bound
    cdef Py_ssize_t seat, place
    for seat in range(players):
        queen_place[seat], has_queen[seat] = each(0), flag(False)
    for place in range(block.hand_size):
        for seat in range(players):
            queen_place[seat] -= greater(each(QUEEN), block.hands[seat][place])
            has_queen[seat] |= is_value(block.hands[seat][place], QUEEN)
    for seat in range(players):
        harmless[seat] = block.suit_ends[<int>SPADE_SUIT][seat] + has_queen[seat]
        has_queen[seat] &= at_least(harmless[seat], 1)
        skipped_places[seat] = where(has_queen[seat], queen_place[seat], each(block.hand_size))
    for seat in range(players):
        is_bound = ~trick.follows[seat] & at_least(harmless[seat], 1)
        trick.choices[seat] = where(is_bound, harmless[seat], trick.choices[seat])


cdef inline void score_trick(
    HeartsTally* tally, const LaneTrick* trick, const HeartsOptions* options, int players
) noexcept nogil:
    cdef Lanes hearts = each(0)
    cdef Lanes has_queen = flag(False)
    cdef Lanes has_jack = flag(False)
    cdef Lanes points
    cdef int seat
    for seat in range(players):
        add_if_greater(trick.cards[seat], each(LOWEST_HEART - 1), &hearts, 1)
        has_queen |= is_value(trick.cards[seat], QUEEN)
    points = hearts + (has_queen & each(QUEEN_POINTS))
    tally.may_lead_hearts |= at_least(points if options.queen_breaks_hearts else hearts, 1)
    for seat in range(players):
        tally.points[seat] += trick.leads[seat] & points
    if options.jack_of_diamonds or options.no_trick_bonus:
        for seat in range(players):
            has_jack |= is_value(trick.cards[seat], JACK_OF_DIAMONDS)
        for seat in range(players):
            tally.took_jack[seat] |= trick.leads[seat] & has_jack
            tally.took_trick[seat] |= trick.leads[seat]


cdef inline void score_deal(
    const HeartsTally* tally, const HeartsPosition* position, int players, Lanes* scores
) noexcept nogil:
    cdef const HeartsOptions* options = &position.options
    cdef Lanes is_moon = flag(False)
    cdef Lanes moon_points = each(position.all_points if options.moon == MOON_OTHERS else 0)
    cdef Lanes bonus
    cdef int seat
    if options.moon != MOON_OFF:
        for seat in range(players):
            is_moon |= is_value(tally.points[seat], position.all_points)
    for seat in range(players):
        bonus = ~tally.took_trick[seat] & each(options.no_trick_bonus)
        scores[seat] = where(is_moon, moon_points - tally.points[seat], tally.points[seat] + bonus)
        scores[seat] += tally.took_jack[seat] & each(options.jack_of_diamonds)


cdef inline void play_out(
    const HeartsPosition* position, Block* block, int players, LaneRng* rng, Lanes* scores
) noexcept nogil:
    cdef const HeartsOptions* options = &position.options
    cdef Lanes skipped_places[MOST_PLAYERS]
    cdef HeartsTally tally
    cdef LaneTrick trick
    cdef Lanes choices
    cdef bint is_first_trick = position.tricks.finished == 0
    cdef bint bars_points = (
        options.clean_first_trick and is_first_trick and lacks_clubs_anywhere(block, players)
    )
    cdef int seat
    start_lane_tricks(&trick, block, layout(players), options.hearts_before_queen)
    tally.may_lead_hearts = flag(position.hearts_broken or not options.must_break_hearts)
    for seat in range(players):
        tally.points[seat] = each(position.points[seat])
        tally.took_jack[seat] = flag(position.jack_taker == seat)
        tally.took_trick[seat] = flag(position.tricks.won[seat])
        if is_first_trick:
            trick.leads[seat] = is_value(block.hands[seat][0], opening_card(position))
    while trick.hand_size:
        choices = lead_choices(&trick, position, players, tally.may_lead_hearts)
        open_trick(&trick, block, layout(players), choices, rng)
        if unlikely(bars_points):
            keep_points_off(&trick, block, players, skipped_places)
        choose_places(&trick, layout(players), rng)
        if unlikely(bars_points):
            bars_points = False
            for seat in range(players):
                trick.places[seat] -= ~greater(skipped_places[seat], trick.places[seat])
        lay_cards(&trick, block, layout(players))
        award_trick(&trick, layout(players), any_suit_wins=False)
        score_trick(&tally, &trick, options, players)
    score_deal(&tally, position, players, scores)
