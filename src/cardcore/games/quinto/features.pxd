# cython: language_level=3, cdivision=True
"""What a policy and its critic see of Quinto.

Neither sees the totals, since a policy that was taught them won no more matches.
"""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit, highest_bit
from cardcore.base.deck cimport CLUBS, DIAMONDS, HEARTS, SPADES, SUIT_SIZE, SUITS, TWOS
from cardcore.base.shorts cimport SHORT_LANES, count_bits as count_each, equal, greater, where
from cardcore.base.vector cimport Shorts
from cardcore.games.quinto.position cimport (
    ACE,
    FIVE,
    FOUR,
    JOKER,
    JOKER_POINTS,
    NUM_MOVES,
    NUM_TRICKS,
    PLAIN_TRICK_VALUE,
    PLAYERS,
    POINT_UNIT,
    THREE,
    QuintoPosition,
)
from cardcore.games.quinto.rules cimport num_cards, quints_in, sift, strength_of
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.active cimport (
    FeatureSet,
    Groups,
    MoveFeatures,
    ScoreSheet,
    SeatFeatures,
)
from cardcore.parts.features.card_lanes cimport (
    MOST_AROUND,
    CardList,
    Cards,
    Standing,
    activate_hand,
    cards_in_lanes,
    columns_of,
    how_many_each,
    in_suit,
    is_among,
    list_cards,
    load_cards,
    lower_cards,
    standing_of,
)
from cardcore.parts.features.categorical cimport (
    CardFeature,
    Feature,
    RowList,
    activate,
    card_feature,
    categories,
    category,
    cross,
    cross3,
    cross4,
    cross5,
    each,
    end_moves,
    end_seat,
    for_all,
    how_many,
    own_rows,
    seat_rows,
    shared_rows,
    times,
    whether,
    which,
)
from cardcore.parts.features.tricks cimport (
    group_cards,
    nth_suit,
    suit_around,
    task_of,
    unplayed_cards,
    void_marks,
    void_suits,
)
from cardcore.parts.trick cimport Tricks, without_touching
from cardcore.parts.turn cimport NOBODY, PHASE_PLAY

# The first row of each block of the policy's table.
cdef enum:
    STAGE = 0
    JOKER_PLACE = 192
    RULES = 288
    TRICK_WORTH = 318
    TRICK_SUITS = 878
    VOIDS = 1278
    SUIT_LENGTHS = 1326
    HAND = 2670
    # Those of a candidate.
    MOVE = 3880
    STANDING = 4104
    LENGTH = 6524
    OWN_HIGHER = 8204
    WORTH = 9884
    ROLE = 10332
    RUFF_RISK = 11612
    JOKER_RISK = 13212
    TIMING = 13852
    CALL = 14812
    POLICY_ROWS = 15127

# The same for the critic's table.
cdef enum:
    CRITIC_RULES = 0
    SEAT_TRICKS = 12
    SEAT_STAGE = 48
    SEAT_CACHETTE = 240
    SEAT_TRICK = 324
    SEAT_SUIT_LENGTHS = 1164
    SEAT_HAND = 2060
    CRITIC_ROWS = 3270

cdef enum:
    PARTNER = 2

# What a card can do for a quint.
cdef enum Role:
    PLAIN
    HALF  # the other half is still to come
    COMPLETES  # the other half is on the table
    WHOLE  # the joker, or a five that counts
    NUM_ROLES

cdef struct Roles:
    Mask halves
    Mask completing
    Mask whole

# What the mover knows.
cdef struct Outlook:
    Mask hand
    Mask theirs  # the cards in other hands, or in the cachette
    Roles roles
    # At each suit's lowest card, a bit for each seat yet to play that lacks the suit.
    Mask voids_behind
    int best  # the card that has the trick so far
    Feature beaters  # of that card, in its suit
    Feature task
    Feature place  # in the trick
    Feature joker


cdef inline FeatureSet feature_set() noexcept nogil:
    return FeatureSet(
        version=1, policy_rows=POLICY_ROWS, critic_rows=CRITIC_ROWS, return_unit=30, pace=0
    )


cdef inline Mask other_halves(Mask cards) noexcept nogil:
    return (
        (cards & TWOS) << THREE | (cards >> THREE) & TWOS
        | (cards & (TWOS << FOUR)) << (ACE - FOUR) | (cards >> (ACE - FOUR)) & (TWOS << FOUR)
    )


cdef inline Roles roles_of(const QuintoPosition* position, Mask theirs) noexcept nogil:
    return Roles(
        halves=other_halves(theirs & ~bit(JOKER)),
        completing=other_halves(position.tricks.on_table & ~bit(JOKER)),
        whole=bit(JOKER) | (TWOS << FIVE if position.options.fives else 0),
    )


cdef inline Feature suit_number(int card) noexcept nogil:
    """The joker and the calls make a fifth suit."""
    return category(<unsigned>card // SUIT_SIZE, SUITS + 1)


cdef inline Feature worth_of(const QuintoPosition* position, Mask cards) noexcept nogil:
    return category(quints_in(position, cards) // POINT_UNIT, 7)


cdef inline Feature doublings(const QuintoPosition* position) noexcept nogil:
    return category(position.trick_value // (2 * PLAIN_TRICK_VALUE), 3)


cdef inline Mask unseen_by_mover(
    const QuintoPosition* position, const PublicFacts* facts
) noexcept nogil:
    cdef Mask unplayed = unplayed_cards(facts, bits_below(num_cards(position)), PLAYERS)
    return unplayed & ~position.tricks.hands[position.turn.player]


cdef inline void group_moves(
    const QuintoPosition* position, const PublicFacts* facts, Groups* groups
) noexcept nogil:
    cdef Mask legal = sift(position, 0).moves
    cdef Mask theirs = unseen_by_mover(position, facts)
    cdef Mask live = theirs | position.tricks.on_table | position.tricks.hands[position.turn.player]
    cdef Roles roles = roles_of(position, theirs)
    cdef Mask special = roles.halves | roles.completing | roles.whole | ~bits_below(JOKER)
    group_cards(groups, legal, without_touching(legal, live, special, TWOS))


cdef inline Outlook outlook_of(
    const QuintoPosition* position, const PublicFacts* facts
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef Outlook outlook
    cdef Mask lacks
    cdef int step
    outlook.hand = tricks.hands[position.turn.player]
    outlook.theirs = unseen_by_mover(position, facts)
    outlook.roles = roles_of(position, outlook.theirs)
    outlook.voids_behind = 0
    for step in range(1, PLAYERS - tricks.size):
        lacks = facts.lacks[(position.turn.player + step) & 3]
        outlook.voids_behind |= void_marks(lacks, SUIT_SIZE) << (step - 1)
    outlook.best = JOKER
    if tricks.winning_strength:
        outlook.best = tricks.cards[(tricks.winner - tricks.leader) & 3]
    outlook.beaters = how_many(
        (outlook.theirs & suit_around(outlook.best, SUIT_SIZE)) >> outlook.best, 4
    )
    outlook.task = task_of(tricks, outlook.hand, position.turn.phase == PHASE_PLAY)
    outlook.place = category(tricks.size, PLAYERS)
    outlook.joker = category(
        has_bit(outlook.hand, JOKER) + 2 * has_bit(tricks.on_table, JOKER)
        + 3 * has_bit(outlook.theirs, JOKER),
        4,
    )
    return outlook


cdef inline CardFeature held_card(
    const Cards* cards, const Standing* standing, const Roles* roles
) noexcept nogil:
    return cross4(
        card_feature(cards.suit, SUITS + 1),
        which(is_among(cards, roles.halves | roles.completing | roles.whole)),
        categories(standing.below, MOST_AROUND),
        categories(standing.above, MOST_AROUND),
    )


cdef inline Feature dearest_half(Mask halves) noexcept nogil:
    """The highest suit among some halves of quints, from 1 for spades; or 0."""
    cdef int suit = 4 if halves & HEARTS else 3 if halves & DIAMONDS else 2 if halves & CLUBS else 1
    return category(suit if halves else 0, 5)


cdef inline void describe_outlook(
    RowList* rows, const QuintoPosition* position, const PublicFacts* facts, const Outlook* outlook
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef int seat = position.turn.player
    cdef Feature winner = Feature(((tricks.winner - seat) & 3) * (tricks.winning_strength != 0), 4)
    cdef int doubler = 0 if position.doubler == NOBODY else 1 + ((position.doubler - seat) & 3)
    cdef Feature stage = category(tricks.finished, NUM_TRICKS)
    cdef Feature feature
    cdef Mask suit
    cdef int index
    activate(rows, STAGE, cross3(stage, outlook.place, outlook.task))
    activate(rows, JOKER_PLACE, cross3(outlook.joker, stage, whether(position.options.free_joker)))
    activate(rows, RULES, cross3(
        doublings(position), category(doubler, 5), whether(position.options.fives)
    ))
    if tricks.size:
        activate(rows, TRICK_WORTH, cross4(
            winner,
            outlook.place,
            worth_of(position, tricks.on_table),
            dearest_half(tricks.on_table & outlook.roles.halves),
        ))
        activate(rows, TRICK_SUITS, cross4(
            winner, suit_number(tricks.cards[0]), suit_number(outlook.best), outlook.beaters
        ))
    for index in range(1, PLAYERS):
        feature = Feature(void_suits(facts.lacks[(seat + index) & 3], SUIT_SIZE), 16)
        activate(rows, VOIDS + (index - 1) * feature.span, feature)
    for index in range(SUITS):
        suit = nth_suit(index, SUIT_SIZE)
        feature = cross3(
            how_many(outlook.hand & suit, 8),
            how_many(outlook.theirs & suit, 14),
            # A suit has four halves.
            Feature(<unsigned>count_bits(outlook.theirs & outlook.roles.halves & suit) // 2, 3),
        )
        activate(rows, SUIT_LENGTHS + index * feature.span, feature)


cdef inline CardFeature roles_in_lanes(const Cards* cards, const Roles* roles) noexcept nogil:
    return card_feature(
        is_among(cards, roles.halves | roles.whole) & each(HALF)
        | is_among(cards, roles.completing | roles.whole) & each(COMPLETES),
        NUM_ROLES,
    )


cdef inline void describe_cards(
    RowList* rows, const QuintoPosition* position, const Outlook* outlook, const Cards* cards,
    const Standing* standing,
) noexcept nogil:
    """The calls count as cards here."""
    cdef const Tricks* tricks = &position.tricks
    cdef Shorts mine = in_suit(cards, outlook.hand)
    cdef Shorts is_card = greater(each(JOKER), cards.card)
    # From 0 for spades, in the order of `strength_of`.
    cdef Shorts suit_order = (cards.suit + each(1)) & each(3)
    cdef Shorts strength = cards.card + times(suit_order - cards.suit, SUIT_SIZE) + each(1)
    cdef Shorts wins = is_card & greater(strength, each(tricks.winning_strength))
    cdef bint partner_has_it = (
        (tricks.winning_strength != 0) & (tricks.winner == position.turn.player ^ PARTNER)
    )
    cdef CardFeature suit = card_feature(cards.suit, SUITS + 1)
    cdef CardFeature role = roles_in_lanes(cards, &outlook.roles)
    cdef CardFeature use = cross(suit, for_all(outlook.task))
    cdef CardFeature length = categories(count_each(mine) - each(1), 7)
    # Who has the trick after the move: a rival, the partner, or the mover over either.
    cdef CardFeature holder = cross(which(wins), for_all(whether(partner_has_it)))
    cdef CardFeature holder_and_place = cross(holder, for_all(outlook.place))
    cdef CardFeature beaters = categories(
        where(wins, standing.above, each(outlook.beaters.value)), 4
    )
    cdef CardFeature can_be_beaten = categories(beaters.value, 2)
    # The quint that the card makes, in the units of `worth_of`.
    cdef Shorts quint = greater(role.value, each(HALF)) & where(
        is_card, suit_order + each(1), each(JOKER_POINTS // POINT_UNIT)
    )
    cdef Cards led = cards[0]
    if tricks.size:
        led.suit = each(suit_number(tricks.cards[0]).value)
    activate(rows, MOVE, cross(card_feature(cards.card, NUM_MOVES), for_all(outlook.task)))
    activate(rows, STANDING, cross3(
        use, categories(standing.below, MOST_AROUND), categories(standing.above, MOST_AROUND)
    ))
    activate(rows, LENGTH, cross3(use, length, categories(standing.length, 12)))
    activate(rows, OWN_HIGHER, cross4(
        use,
        length,
        categories(count_each(mine ^ lower_cards(cards, mine)) - each(1), 4),
        how_many_each(in_suit(cards, outlook.hand & outlook.roles.halves), 3),
    ))
    activate(rows, WORTH, cross3(
        holder_and_place,
        categories(each(worth_of(position, tricks.on_table).value) + quint, 7),
        beaters,
    ))
    activate(rows, ROLE, cross4(holder_and_place, role, suit, beaters))
    activate(rows, RUFF_RISK, cross5(
        holder,
        card_feature(in_suit(&led, outlook.voids_behind), 8),
        card_feature(led.suit, SUITS + 1),
        categories((count_each(in_suit(&led, outlook.theirs)) + each(1)) >> 1, 5),
        can_be_beaten,
    ))
    activate(rows, JOKER_RISK, cross4(
        holder_and_place,
        for_all(outlook.joker),
        card_feature(where(wins, cards.suit, each(suit_number(outlook.best).value)), SUITS + 1),
        can_be_beaten,
    ))
    activate(rows, TIMING, cross4(
        use,
        which(wins),
        for_all(category(tricks.finished, NUM_TRICKS)),
        categories(standing.above, 2),
    ))
    if position.turn.phase != PHASE_PLAY:
        activate(rows, CALL, cross(
            categories(cards.card - each(JOKER + 1), 3),
            for_all(cross3(
                doublings(position),
                how_many(outlook.hand & HEARTS, 7),
                how_many(outlook.hand & (TWOS << ACE | TWOS << (ACE - 1)), 5),
            )),
        ))


cdef inline void describe_moves(
    const QuintoPosition* position, const PublicFacts* facts, ScoreSheet sheet,
    const Groups* groups, MoveFeatures* active,
) noexcept nogil:
    cdef Mask hand_and_calls = position.tricks.hands[position.turn.player] | groups.legal.words[0]
    cdef CardList listed
    list_cards(&listed, hand_and_calls)
    cdef Outlook outlook = outlook_of(position, facts)
    cdef RowList shared = shared_rows(active)
    cdef RowList rows = own_rows(active, 0)
    cdef Standing standing
    cdef Cards cards
    cdef int first
    describe_outlook(&shared, position, facts, &outlook)
    for first from 0 <= first < count_bits(hand_and_calls) by SHORT_LANES:
        rows = own_rows(active, first)
        cards = cards_in_lanes(load_cards(&listed, first), SUIT_SIZE, True)
        standing = standing_of(&cards, outlook.theirs)
        activate_hand(
            &shared, HAND, held_card(&cards, &standing, &outlook.roles),
            count_bits(outlook.hand) - first,
        )
        describe_cards(&rows, position, &outlook, &cards, &standing)
    end_moves(active, shared, rows, columns_of(groups, hand_and_calls))


cdef inline int greatest_strength(Mask cards) noexcept nogil:
    cards &= bits_below(JOKER)
    if cards == 0:
        return 0
    return strength_of(highest_bit(cards & ~SPADES if cards & ~SPADES else cards))


cdef inline void describe_seats(
    const QuintoPosition* position, SeatFeatures* active
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef Mask in_hands = tricks.hands[0] | tricks.hands[1] | tricks.hands[2] | tricks.hands[3]
    cdef Feature stage = category(tricks.finished, NUM_TRICKS)
    cdef Feature on_table = worth_of(position, tricks.on_table)
    cdef Feature in_cachette = worth_of(position, tricks.face_down)
    cdef Mask playable[PLAYERS]
    cdef Mask hand, suit, rivals
    cdef CardList listed[PLAYERS]
    cdef RowList rows
    cdef Standing standing
    cdef Feature feature
    cdef Cards cards
    cdef Roles roles
    cdef int strongest = tricks.winner
    cdef int strength = tricks.winning_strength
    cdef int seat, index
    for seat in range(PLAYERS):
        list_cards(&listed[seat], tricks.hands[seat])
        hand = tricks.hands[seat] if 0 < tricks.size <= (seat - tricks.leader) & 3 else 0
        playable[seat] = hand & tricks.suit_led if hand & tricks.suit_led else hand
        if greatest_strength(playable[seat]) > strength:
            strength = greatest_strength(playable[seat])
            strongest = seat
    for seat in range(PLAYERS):
        rows = seat_rows(active, seat)
        activate(&rows, CRITIC_RULES, cross3(
            doublings(position),
            whether(position.options.free_joker),
            whether(position.options.fives),
        ))
        hand = tricks.hands[seat]
        rivals = tricks.hands[seat ^ 1] | tricks.hands[seat ^ 3]
        roles = roles_of(position, in_hands ^ hand)
        activate(&rows, SEAT_TRICKS, cross(
            doublings(position), category(tricks.won[seat], NUM_TRICKS)
        ))
        activate(&rows, SEAT_STAGE, cross4(
            stage, category((seat - position.turn.player) & 3, PLAYERS), whether(tricks.size),
            whether(has_bit(hand, JOKER)),
        ))
        activate(&rows, SEAT_CACHETTE, cross3(
            category(tricks.finished // 2, 6),
            in_cachette,
            whether(greatest_strength(hand) == greatest_strength(in_hands)),
        ))
        if tricks.size:
            activate(&rows, SEAT_TRICK, cross5(
                whether(seat == tricks.winner),
                category((seat - strongest) & 3, PLAYERS),
                on_table,
                dearest_half(playable[seat] & roles.completing),
                category(has_bit(playable[seat], JOKER) + (playable[seat] != 0), 3),
            ))
        for index in range(SUITS):
            suit = nth_suit(index, SUIT_SIZE)
            feature = cross4(
                how_many(hand & suit, 7),
                category(min(
                    count_bits(tricks.hands[seat ^ 1] & suit),
                    count_bits(tricks.hands[seat ^ 3] & suit),
                ), 4),
                how_many(tricks.hands[seat ^ PARTNER] & suit, 4),
                whether(hand & other_halves(tricks.hands[seat ^ PARTNER] & suit) != 0),
            )
            activate(&rows, SEAT_SUIT_LENGTHS + index * feature.span, feature)
        for index from 0 <= index < count_bits(hand) by SHORT_LANES:
            cards = cards_in_lanes(load_cards(&listed[seat], index), SUIT_SIZE, True)
            standing = standing_of(&cards, rivals)
            activate_hand(
                &rows, SEAT_HAND, held_card(&cards, &standing, &roles), count_bits(hand) - index
            )
        end_seat(active, seat, rows)
