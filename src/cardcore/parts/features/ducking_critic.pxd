# cython: language_level=3, cdivision=True
"""A critic's features in the games of ducking.pxd. It sees every hand."""

from cardcore.base.bits cimport Mask, count_bits, highest_bit, lowest_bit
from cardcore.base.deck cimport MAX_SEATS, SUITS
from cardcore.base.shorts cimport SHORT_LANES
from cardcore.parts.features.card_lanes cimport (
    CardList,
    Cards,
    Standing,
    activate_hand,
    cards_in_lanes,
    list_cards,
    load_cards,
    standing_of,
)
from cardcore.parts.features.categorical cimport (
    Feature,
    RowList,
    activate,
    category,
    cross,
    cross4,
    cross5,
    how_many,
    whether,
)
from cardcore.parts.features.ducking cimport Stakes, all_picks_of, held_card, types_of
from cardcore.parts.features.tricks cimport nth_suit, seat_after, steps_to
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
    int fewest[SUITS]  # the length of the shortest holding in each suit
    int next_fewest[SUITS]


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
    cdef int seat, index, length
    table.in_hands = 0
    for seat in range(stakes.players):
        table.hands[seat] = tricks.hands[seat]
        if turn.phase == PHASE_PASS:
            table.hands[seat] |= all_picks_of(
                passing, steps_to(passing.offset, seat, stakes.players), stakes.picks
            )
        table.in_hands |= table.hands[seat]
        list_cards(&table.listed[seat], table.hands[seat])
    for index in range(SUITS):
        table.fewest[index] = table.next_fewest[index] = stakes.suit_size
        for seat in range(stakes.players):
            length = count_bits(table.hands[seat] & nth_suit(index, stakes.suit_size))
            table.next_fewest[index] = min(
                table.next_fewest[index], max(length, table.fewest[index])
            )
            table.fewest[index] = min(table.fewest[index], length)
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
    cdef Feature feature
    cdef Standing standing
    cdef Cards cards
    cdef Mask suit
    cdef int index, length, rivals_fewest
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
    for index in range(SUITS):
        suit = nth_suit(index, stakes.suit_size)
        length = count_bits(hand & suit)
        rivals_fewest = table.fewest[index]
        if length == rivals_fewest:
            rivals_fewest = table.next_fewest[index]
        feature = cross4(
            category(length, 8),
            category(rivals_fewest, 4),
            category((count_bits(table.in_hands & suit) - length + 1) // 2, 5),
            category(holds_penalty.value + (table.in_hands & stakes.penalty != 0), 3),
        )
        activate(rows, blocks.suit_lengths + index * feature.span, feature)
    for index from 0 <= index < count_bits(hand) by SHORT_LANES:
        cards = cards_in_lanes(load_cards(&table.listed[seat], index), stakes.suit_size, False)
        standing = standing_of(&cards, table.in_hands ^ hand)
        activate_hand(
            rows,
            blocks.hand,
            held_card(types_of(&cards, stakes, table.in_hands | tricks.on_table), &standing),
            count_bits(hand) - index,
        )
