# cython: language_level=3, cdivision=True
"""A critic's features in the games of ducking.pxd. It sees every hand."""

from cardcore.base.bits cimport Mask, count_bits, highest_bit, lowest_bit
from cardcore.base.deck cimport MAX_SEATS, SUITS
from cardcore.base.shorts cimport SHORT_LANES, count_bits as count_each, equal, larger, where
from cardcore.base.vector cimport Shorts
from cardcore.parts.features.categorical cimport (
    Feature,
    LaneFeature,
    RowList,
    activate,
    categories,
    category,
    cross,
    cross4,
    cross5,
    each,
    for_all,
    how_many,
    smaller,
    whether,
)
from cardcore.parts.features.ducking cimport (
    LiveSuits,
    Stakes,
    all_picks_of,
    held_card,
    live_suits,
    types_of,
)
from cardcore.parts.features.lanes cimport (
    CardList,
    Cards,
    Standing,
    activate_lanes,
    cards_in_lanes,
    list_cards,
    load,
    pick,
    rows_by_suit,
    same_set,
    standing_of,
)
from cardcore.parts.features.tricks cimport seat_after, steps_to
from cardcore.parts.passing cimport Passing
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport NOBODY, PHASE_PASS, Turn

# What a seat can do about the trick in play.
cdef enum Prospect:
    NOT_LED_YET
    HAS_PLAYED
    IS_VOID
    MUST_DUCK
    MAY_DUCK
    MUST_OVERTAKE
    NUM_PROSPECTS

# The first row of each feature's block, which differs between the games.
cdef struct CriticBlocks:
    int picks
    int stage
    int trick
    int suit_lengths  # one block for each suit
    int hand

cdef struct OpenTable:
    Mask hands[MAX_SEATS]  # with the picks so far delivered
    Mask in_hands
    CardList listed[MAX_SEATS]
    int prospects[MAX_SEATS]
    int taker  # of the trick, if each seat plays as low as it can; or NOBODY
    Feature penalty_risk  # the card stays out of the trick, may fall on it, or is in it
    # In lanes.
    Shorts unplayed
    Shorts lengths[MAX_SEATS]
    Shorts fewest  # the length of the shortest holding in each suit
    Shorts next_fewest
    LiveSuits live


cdef inline void foresee_trick(
    OpenTable* table, const Stakes* stakes, const Tricks* tricks
) noexcept nogil:
    cdef int best = tricks.winning_strength - 1
    cdef int forced = best
    cdef int risk = 2 * (tricks.on_table & stakes.penalty != 0)
    cdef Mask following
    cdef int step, seat
    table.taker = tricks.winner if tricks.size else NOBODY
    for step in range(stakes.players):
        seat = seat_after(tricks.leader, step, stakes.players)
        following = table.hands[seat] & tricks.suit_led
        if step < tricks.size or tricks.size == 0:
            table.prospects[seat] = HAS_PLAYED if tricks.size else NOT_LED_YET
        elif following == 0:
            table.prospects[seat] = IS_VOID
            risk |= table.hands[seat] & stakes.penalty != 0
        else:
            table.prospects[seat] = (
                MUST_DUCK + (highest_bit(following) > best) + (lowest_bit(following) > best)
            )
            risk |= following & stakes.penalty != 0 and (
                following == stakes.penalty or lowest_bit(stakes.penalty) < forced
            )
            if lowest_bit(following) > forced:
                forced = lowest_bit(following)
                table.taker = seat
    table.penalty_risk = category(risk, 3)


cdef inline void lay_open(
    OpenTable* table, const Stakes* stakes, const Turn* turn, const Tricks* tricks,
    const Passing* passing,
) noexcept nogil:
    cdef Shorts length
    cdef int seat
    table.in_hands = 0
    for seat in range(stakes.players):
        table.hands[seat] = tricks.hands[seat]
        if turn.phase == PHASE_PASS:
            table.hands[seat] |= all_picks_of(
                passing, steps_to(passing.offset, seat, stakes.players), stakes.picks
            )
        table.in_hands |= table.hands[seat]
        list_cards(&table.listed[seat], table.hands[seat])
    table.unplayed = same_set(table.in_hands, stakes.suit_size)
    table.live = live_suits(stakes, same_set(table.in_hands | tricks.on_table, stakes.suit_size))
    table.fewest = table.next_fewest = each(stakes.suit_size)
    for seat in range(stakes.players):
        table.lengths[seat] = length = count_each(same_set(table.hands[seat], stakes.suit_size))
        table.next_fewest = smaller(table.next_fewest, larger(length, table.fewest))
        table.fewest = smaller(table.fewest, length)
    foresee_trick(table, stakes, tricks)


cdef inline int picks_left(
    const Stakes* stakes, const Turn* turn, const Passing* passing, int seat
) noexcept nogil:
    if turn.phase != PHASE_PASS:
        return 0
    return min(max((seat + 1) * stakes.picks - passing.made, 0), stakes.picks)


cdef inline void describe_open_seat(
    RowList* rows, const CriticBlocks* blocks, const Stakes* stakes, const OpenTable* table,
    const Turn* turn, const Tricks* tricks, const Passing* passing, int seat, Feature situation,
) noexcept nogil:
    cdef Mask hand = table.hands[seat]
    cdef int giver = steps_to(passing.offset, seat, stakes.players)
    cdef int steps = steps_to(turn.player, seat, stakes.players)
    cdef Feature turns_away = category(steps, stakes.seat_span)
    cdef Feature prospect = cross(
        category(table.prospects[seat], NUM_PROSPECTS), whether(seat == table.taker)
    )
    cdef Feature hearts = how_many(tricks.on_table & stakes.hearts, 4)
    cdef Feature holds_penalty = whether(hand & stakes.penalty != 0)
    cdef Shorts theirs = table.unplayed ^ same_set(hand, stakes.suit_size)
    cdef Shorts length = table.lengths[seat]
    cdef Standing standing
    cdef LaneFeature held
    cdef Cards cards
    cdef int index
    activate(rows, blocks.picks, cross4(
        category(picks_left(stakes, turn, passing, seat), 4),
        category(picks_left(stakes, turn, passing, giver), 4),
        category(passing.offset, 4),
        holds_penalty,
    ))
    activate(rows, blocks.stage, cross4(
        how_many(hand, 14), turns_away, whether(tricks.size), holds_penalty
    ))
    activate(rows, blocks.trick, cross5(
        prospect, hearts, table.penalty_risk, holds_penalty, situation
    ))
    activate_lanes(rows, rows_by_suit(blocks.suit_lengths, cross4(
        categories(length, 8),
        categories(where(equal(length, table.fewest), table.next_fewest, table.fewest), 4),
        categories((count_each(theirs) + each(1)) >> 1, 5),
        for_all(Feature(holds_penalty.value + (table.in_hands & stakes.penalty != 0), 3)),
    )), SUITS)
    for index from 0 <= index < count_bits(hand) by SHORT_LANES:
        cards = cards_in_lanes(load(&table.listed[seat].cards[index]), stakes.suit_size)
        standing = standing_of(&cards, pick(theirs, cards.suit))
        held = held_card(types_of(&cards, stakes, &table.live), &standing)
        activate_lanes(rows, held.value + each(blocks.hand), count_bits(hand) - index)
