# cython: language_level=3, cdivision=True
"""What a policy and its critic see of Jinx Hearts: the ducking game, for any number of seats."""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits
from cardcore.base.shorts cimport SHORT_LANES
from cardcore.games.jinx.position cimport (
    EXTRA_JINX,
    FEWEST_PLAYERS,
    HEARTS,
    MOST_PLAYERS,
    PICKS_PER_SEAT,
    SUIT_SIZE,
    SUIT_STARTS,
    JinxPosition,
)
from cardcore.games.jinx.rules cimport num_cards, points_in, sift
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.active cimport (
    FeatureSet,
    Groups,
    MoveFeatures,
    ScoreSheet,
    SeatFeatures,
)
from cardcore.parts.features.card_lanes cimport (
    CardList,
    activate_hand,
    columns_of,
    how_many_each,
    list_cards,
    load_cards,
)
from cardcore.parts.features.categorical cimport (
    Feature,
    RowList,
    activate,
    activate_if,
    categories,
    category,
    cross,
    cross3,
    cross4,
    end_moves,
    end_seat,
    for_all,
    how_many,
    own_rows,
    seat_rows,
    shared_rows,
    whether,
)
from cardcore.parts.features.ducking cimport (
    DuckingBlocks,
    Hand,
    Outlook,
    Stakes,
    describe_cards,
    describe_outlook,
    describe_picks,
    hand_of,
    held_card,
    outlook_of,
)
from cardcore.parts.features.ducking_critic cimport (
    CriticBlocks,
    OpenTable,
    describe_open_seat,
    lay_open,
)
from cardcore.parts.features.tricks cimport group_cards, steps_to, unplayed_cards
from cardcore.parts.trick cimport Tricks, deck_of, without_touching
from cardcore.parts.turn cimport PHASE_PASS

# The first row of each block of the policy's table. `ducking_blocks` has the others.
cdef enum:
    JINX_PLACE = 3742
    FIRST_TRICK = 3792
    CARD_AND_SEATS = 21116
    # Version 3, for a smaller deck or smaller hands.
    SHORT_DEAL = 25336
    CARD_IN_SHORT_DEAL = 26036
    POLICY_ROWS = 27956

# The same for the critic's table, with `critic_blocks`.
cdef enum:
    HEARTS_LEFT = 0
    SEAT_FACE_DOWN = 4857
    # Version 3.
    SEAT_IN_SHORT_DEAL = 4873
    CRITIC_ROWS = 5713


cdef inline DuckingBlocks ducking_blocks() noexcept nogil:
    return DuckingBlocks(
        stage=0,
        penalty_place=456,
        trick=936,
        penalty_guards=1536,
        winning_card=1806,
        voids=2190,
        suit_lengths=2270,
        hand=2774,
        card=3912,
        standing=4200,
        length=8072,
        own_lower=10760,
        cost=12104,
        threat=13004,
        safety=15596,
        pass_signs=17900,
        win_chance=19436,
        pick=24616,
    )


cdef inline CriticBlocks critic_blocks() noexcept nogil:
    return CriticBlocks(
        picks=65,
        stage=193,
        trick=529,
        suit_lengths=1969,
        hand=3889,
    )


cdef inline FeatureSet feature_set() noexcept nogil:
    return FeatureSet(
        version=3, policy_rows=POLICY_ROWS, critic_rows=CRITIC_ROWS, return_unit=6, pace=0
    )


cdef inline Stakes stakes_of(const JinxPosition* position) noexcept nogil:
    return Stakes(
        players=position.turn.players,
        most_players=MOST_PLAYERS,
        seat_span=MOST_PLAYERS,
        suit_size=SUIT_SIZE,
        picks=PICKS_PER_SEAT,
        deck=deck_of(&position.tricks),
        hearts=HEARTS,
        penalty=bit(position.options.jinx),
        prize=0,
    )


cdef inline Feature table_size(const JinxPosition* position) noexcept nogil:
    return category(position.turn.players - FEWEST_PLAYERS, MOST_PLAYERS - FEWEST_PLAYERS + 1)


cdef inline int num_face_down(const JinxPosition* position) noexcept nogil:
    return count_bits(deck_of(&position.tricks)) - position.turn.players * position.hand_size


cdef inline bint is_short_deal(const JinxPosition* position) noexcept nogil:
    """Whether the options leave cards out of the deck, or deal fewer than would go round."""
    return (
        deck_of(&position.tricks) != bits_below(num_cards(position))
        or num_face_down(position) >= position.turn.players
    )


cdef inline Feature share_face_down(const JinxPosition* position) noexcept nogil:
    """None, or up to one, two or three thirds of the deck."""
    cdef int cards = count_bits(deck_of(&position.tricks))
    cdef int thrice = 3 * num_face_down(position)
    return Feature((thrice > 0) + (thrice > cards) + (thrice > 2 * cards), 4)


cdef inline void group_moves(
    const JinxPosition* position, const PublicFacts* facts, Groups* groups
) noexcept nogil:
    cdef Stakes stakes = stakes_of(position)
    cdef Mask legal = sift(position, 0).moves
    cdef Mask live = unplayed_cards(facts, stakes.deck, MOST_PLAYERS) | position.tricks.on_table
    if position.turn.phase == PHASE_PASS:
        group_cards(groups, legal, legal)
    elif live & (HEARTS | stakes.penalty):
        group_cards(groups, legal, without_touching(legal, live, stakes.penalty, SUIT_STARTS))
    else:
        group_cards(groups, legal, legal & -legal)


cdef inline void describe_moves(
    const JinxPosition* position, const PublicFacts* facts, ScoreSheet sheet,
    const Groups* groups, MoveFeatures* active,
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef CardList listed
    list_cards(&listed, tricks.hands[position.turn.player])
    cdef DuckingBlocks blocks = ducking_blocks()
    cdef Stakes stakes = stakes_of(position)
    cdef Outlook outlook = outlook_of(&stakes, &position.turn, tricks, &position.passing, facts)
    cdef Feature seats = table_size(position)
    cdef bint is_short = is_short_deal(position)
    cdef RowList shared = shared_rows(active)
    cdef RowList rows = own_rows(active, 0)
    cdef Hand hand
    cdef int first
    describe_outlook(&shared, &blocks, &stakes, &outlook, tricks, facts, seats)
    for first from 0 <= first < count_bits(outlook.hand) by SHORT_LANES:
        rows = own_rows(active, first)
        hand = hand_of(&stakes, &outlook, load_cards(&listed, first), stakes.penalty)
        activate_hand(
            &shared, blocks.hand, held_card(hand.card_type, &hand.standing),
            count_bits(outlook.hand) - first,
        )
        describe_cards(&rows, &blocks, &stakes, &outlook, &hand, seats)
        activate(&rows, CARD_AND_SEATS, cross4(
            for_all(cross(seats, outlook.task)),
            categories(hand.card_type.value, 5),
            how_many_each(hand.mine ^ hand.cards.bit, 5),
            categories(hand.standing.below, 7),
        ))
        describe_picks(&rows, &blocks, &outlook, &hand, seats)
        if is_short:
            activate(&rows, CARD_IN_SHORT_DEAL, cross4(
                for_all(cross3(
                    share_face_down(position), category(tricks.finished, 3), outlook.task
                )),
                hand.wins,
                categories(hand.card_type.value, 5),
                categories(hand.standing.below, 4),
            ))
    activate(&shared, JINX_PLACE, cross3(
        seats, whether(position.options.jinx == EXTRA_JINX), outlook.penalty_place
    ))
    if tricks.finished == 0:
        activate(&shared, FIRST_TRICK, cross3(
            seats, outlook.task, category(steps_to(tricks.leader, outlook.seat, stakes.players), 6)
        ))
    if is_short:
        activate(&shared, SHORT_DEAL, cross4(
            seats, share_face_down(position), category(tricks.finished, 7), outlook.penalty_place
        ))
    end_moves(active, shared, rows, columns_of(groups, outlook.hand))


cdef inline void describe_seats(
    const JinxPosition* position, SeatFeatures* active
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef CriticBlocks blocks = critic_blocks()
    cdef Stakes stakes = stakes_of(position)
    cdef Feature seats = table_size(position)
    cdef int face_down = points_in(position, tricks.face_down)
    cdef RowList rows
    cdef OpenTable table
    cdef bint gets_them
    cdef int seat
    lay_open(&table, &stakes, &position.turn, tricks, &position.passing)
    for seat in range(stakes.players):
        rows = seat_rows(active, seat)
        activate(&rows, HEARTS_LEFT, cross(seats, how_many(table.in_hands & HEARTS, 13)))
        describe_open_seat(
            &rows, &blocks, &stakes, &table, &position.turn, tricks, &position.passing, seat, seats
        )
        gets_them = seat == (position.first_winner if tricks.finished else table.taker)
        activate_if(&rows, face_down and gets_them, SEAT_FACE_DOWN, cross(
            category(face_down, 8), whether(tricks.finished)
        ))
        if is_short_deal(position):
            activate(&rows, SEAT_IN_SHORT_DEAL, cross4(
                seats,
                how_many(table.hands[seat], 7),
                category(face_down, 12),
                whether(gets_them),
            ))
        end_seat(active, seat, rows)
