# cython: language_level=3, cdivision=True
"""What a policy and its critic see of Quinto.

Neither sees the totals, since a policy that was taught them won no more matches.
"""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit, highest_bit
from cardcore.base.deck cimport HEARTS, SPADES, SUITS, SUIT_SIZE, TWOS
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
from cardcore.parts.features.active cimport Decision, FeatureSet, Groups, MoveFeatures, SeatFeatures
from cardcore.parts.features.categorical cimport (
    Feature,
    LaneFeature,
    RowList,
    activate,
    categories,
    category,
    cross,
    cross3,
    cross4,
    cross5,
    each,
    end_seat,
    for_all,
    how_many,
    lane_feature,
    seat_rows,
    times,
    whether,
    which,
)
from cardcore.parts.features.lanes cimport (
    MOST_AROUND,
    QUADS,
    CardColumns,
    CardList,
    Cards,
    Column,
    SharedRows,
    Standing,
    activate_lanes,
    activate_where,
    by_suit,
    cards_in_lanes,
    cards_of,
    divided,
    each_bit,
    each_quad,
    end_positions,
    fill_quads,
    first_lane,
    four_numbers,
    how_many_each,
    how_many_in_all,
    is_zero,
    list_cards,
    list_fours,
    load,
    num_vectors,
    numbers,
    pick,
    repeat,
    rows_of_vector,
    same_set,
    sets,
    share,
    share_by_suit,
    share_cards,
    share_where,
    standing_of,
    total,
    up_to_highest,
)
from cardcore.parts.features.tricks cimport (
    group_cards,
    nth_suit,
    task_of,
    unplayed_cards,
    void_suits,
    voids_in,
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

# What the movers know, as it is gathered. All before `held` are columns.
cdef struct Inputs:
    Column hand
    Column lowest  # of each group
    Column theirs
    Column halves
    Column completing
    Column on_table
    Column lacks[PLAYERS - 1]  # from the seat to the left on
    Column is_playing
    Column size  # of the trick
    Column led  # the card
    Column best  # the card that has the trick so far, or else the joker
    Column strength  # of that card
    Column winner  # counted from the mover, if a card has the trick
    Column worth  # of the quints on the table
    Column finished  # tricks
    Column doublings
    Column doubler  # 1 more than its steps from the mover, or 0
    CardColumns held
    CardColumns candidates

# A set of cards in lanes. The joker and the calls make a fifth suit.
cdef struct FiveSuits:
    Shorts four
    Shorts fifth

# The same in lanes, with what follows from it.
cdef struct Outlook:
    FiveSuits hand
    FiveSuits theirs  # the cards in other hands, or in the cachette
    Shorts halves
    Shorts completing
    Shorts fives  # those that count
    Shorts is_led
    Shorts voids[PLAYERS - 1]
    Shorts voids_behind  # for each suit, a bit for each seat yet to play that lacks it
    LaneFeature task
    LaneFeature place  # in the trick
    LaneFeature stage
    LaneFeature joker
    LaneFeature winner
    LaneFeature worth
    LaneFeature doublings
    LaneFeature led  # the suit
    LaneFeature best  # the suit of the card that has the trick so far
    LaneFeature beaters  # of that card, in its suit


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


cdef inline void gather(Inputs* inputs, int at, const Decision* decision) noexcept nogil:
    cdef const QuintoPosition* position = <const QuintoPosition*>decision.position
    cdef const Tricks* tricks = &position.tricks
    cdef int seat = position.turn.player
    cdef Mask theirs = unseen_by_mover(position, decision.facts)
    cdef Roles roles = roles_of(position, theirs)
    cdef int best = tricks.cards[(tricks.winner - tricks.leader) & 3]
    cdef int step
    inputs.hand.of[at] = tricks.hands[seat]
    inputs.lowest.of[at] = decision.groups.lowest
    inputs.theirs.of[at] = theirs
    inputs.halves.of[at] = roles.halves
    inputs.completing.of[at] = roles.completing
    inputs.on_table.of[at] = tricks.on_table
    for step in range(1, PLAYERS):
        inputs.lacks[step - 1].of[at] = decision.facts.lacks[(seat + step) & 3]
    inputs.is_playing.of[at] = -(position.turn.phase == PHASE_PLAY)
    inputs.size.of[at] = tricks.size
    inputs.led.of[at] = tricks.cards[0]
    inputs.best.of[at] = best if tricks.winning_strength else <int>JOKER
    inputs.strength.of[at] = tricks.winning_strength
    inputs.winner.of[at] = (tricks.winner - seat) & 3
    inputs.worth.of[at] = worth_of(position, tricks.on_table).value
    inputs.finished.of[at] = tricks.finished
    inputs.doublings.of[at] = doublings(position).value
    inputs.doubler.of[at] = 0 if position.doubler == NOBODY else 1 + ((position.doubler - seat) & 3)


cdef inline FiveSuits five_suits(Shorts masks) noexcept nogil:
    cdef FiveSuits cards
    cards.four = by_suit(masks, SUIT_SIZE)
    cards.fifth = repeat(masks, 3) >> (JOKER - 48)
    return cards


cdef inline Shorts is_ordinary(Shorts suit) noexcept nogil:
    return greater(each(SUITS), suit)


cdef inline Shorts in_suit(const FiveSuits* cards, Shorts suit) noexcept nogil:
    return where(is_ordinary(suit), pick(cards.four, suit), cards.fifth)


cdef inline Shorts is_among(const Cards* cards, Shorts members) noexcept nogil:
    """For a set without the joker."""
    return equal(pick(members, cards.suit) & cards.bit, cards.bit) & is_ordinary(cards.suit)


cdef inline LaneFeature suit_number(Shorts suit) noexcept nogil:
    return lane_feature(suit, SUITS + 1)


cdef inline Shorts suit_order(Shorts suit) noexcept nogil:
    """From 0 for spades, as in `strength_of`. A quint is worth one more, in POINT_UNITs."""
    return (suit + each(1)) & each(3)


cdef inline LaneFeature dearest_half(Shorts halves) noexcept nogil:
    """The highest suit among some halves of quints, from 1 for spades; or 0."""
    cdef Shorts ranks = each_bit(suit_order(four_numbers(0, 1, 2, 3)))
    return lane_feature(count_each(up_to_highest(total(ranks & ~is_zero(halves)))), 5)


cdef inline void find_outlook(
    Outlook* outlook, const QuintoPosition* options, const Inputs* inputs
) noexcept nogil:
    cdef Shorts size = numbers(&inputs.size)
    cdef Cards best = cards_in_lanes(numbers(&inputs.best), SUIT_SIZE)
    cdef Shorts led = divided(numbers(&inputs.led), SUIT_SIZE)
    cdef int step
    outlook.hand = five_suits(load(&inputs.hand))
    outlook.theirs = five_suits(load(&inputs.theirs))
    outlook.halves = sets(&inputs.halves, SUIT_SIZE)
    outlook.completing = sets(&inputs.completing, SUIT_SIZE)
    outlook.fives = same_set(roles_of(options, 0).whole, SUIT_SIZE)
    outlook.is_led = greater(size, each(0))
    outlook.voids_behind = each(0)
    for step in range(1, PLAYERS):
        outlook.voids[step - 1] = voids_in(&inputs.lacks[step - 1], SUIT_SIZE)
        outlook.voids_behind |= (
            outlook.voids[step - 1] & greater(each(PLAYERS - step), size) & each(1 << (step - 1))
        )
    # Any card follows the joker.
    outlook.task = task_of(
        numbers(&inputs.is_playing),
        outlook.is_led,
        ~(is_zero(pick(outlook.hand.four, led)) & is_ordinary(led)),
    )
    outlook.place = lane_feature(size, PLAYERS)
    outlook.stage = categories(numbers(&inputs.finished), NUM_TRICKS)
    outlook.joker = lane_feature(
        outlook.hand.fifth + times(five_suits(load(&inputs.on_table)).fifth, 2)
        + times(outlook.theirs.fifth, 3),
        4,
    )
    outlook.winner = lane_feature(numbers(&inputs.winner) & is_ordinary(best.suit), PLAYERS)
    outlook.worth = lane_feature(numbers(&inputs.worth), 7)
    outlook.doublings = lane_feature(numbers(&inputs.doublings), 3)
    outlook.led = suit_number(led)
    outlook.best = suit_number(best.suit)
    outlook.beaters = how_many_each(in_suit(&outlook.theirs, best.suit) & -best.bit, 4)


cdef inline LaneFeature held_card(
    const Cards* cards, const FiveSuits* theirs, Shorts of_quints
) noexcept nogil:
    cdef Standing standing = standing_of(cards, in_suit(theirs, cards.suit))
    return cross4(
        suit_number(cards.suit),
        which(is_among(cards, of_quints) | ~is_ordinary(cards.suit)),
        categories(standing.below, MOST_AROUND),
        categories(standing.above, MOST_AROUND),
    )


cdef inline void describe_outlook(
    SharedRows* shared, const QuintoPosition* options, const Inputs* inputs, const Outlook* outlook
) noexcept nogil:
    cdef Shorts of_quints = outlook.halves | outlook.completing | outlook.fives
    cdef LaneFeature voids
    cdef Cards cards
    cdef int index
    share(shared, STAGE, cross3(outlook.stage, outlook.place, outlook.task))
    share(shared, JOKER_PLACE, cross3(
        outlook.joker, outlook.stage, for_all(whether(options.options.free_joker))
    ))
    share(shared, RULES, cross3(
        outlook.doublings,
        categories(numbers(&inputs.doubler), 5),
        for_all(whether(options.options.fives)),
    ))
    share_where(shared, outlook.is_led, TRICK_WORTH, cross4(
        outlook.winner,
        outlook.place,
        outlook.worth,
        dearest_half(sets(&inputs.on_table, SUIT_SIZE) & outlook.halves),
    ))
    share_where(shared, outlook.is_led, TRICK_SUITS, cross4(
        outlook.winner, outlook.led, outlook.best, outlook.beaters
    ))
    for index in range(PLAYERS - 1):
        voids = void_suits(outlook.voids[index])
        share(shared, VOIDS + index * voids.span, voids)
    share_by_suit(shared, SUIT_LENGTHS, cross3(
        how_many_each(outlook.hand.four, 8),
        how_many_each(outlook.theirs.four, 14),
        categories(count_each(outlook.theirs.four & outlook.halves) >> 1, 3),
    ))
    for index in range(num_vectors(&inputs.held)):
        cards = cards_of(&inputs.held, index, SUIT_SIZE)
        share_cards(
            shared, &inputs.held, index, HAND, held_card(&cards, &outlook.theirs, of_quints)
        )


cdef inline LaneFeature role_of(const Cards* cards, const Outlook* outlook) noexcept nogil:
    return lane_feature(
        is_among(cards, outlook.halves | outlook.fives) & each(HALF)
        | is_among(cards, outlook.completing | outlook.fives) & each(COMPLETES)
        | equal(cards.card, each(JOKER)) & each(WHOLE),
        NUM_ROLES,
    )


cdef inline void describe_cards(
    RowList* rows, const Inputs* inputs, const Outlook* outlook, const Cards* cards
) noexcept nogil:
    """The calls count as cards here."""
    cdef Standing standing = standing_of(cards, in_suit(&outlook.theirs, cards.suit))
    cdef Shorts mine = in_suit(&outlook.hand, cards.suit)
    cdef Shorts has_suit = is_ordinary(cards.suit)
    cdef Shorts strength = (
        cards.card + times(suit_order(cards.suit) - cards.suit, SUIT_SIZE) + each(1)
    )
    cdef Shorts wins = has_suit & greater(strength, numbers(&inputs.strength))
    cdef Shorts led = where(outlook.is_led, outlook.led.value, cards.suit)
    cdef LaneFeature suit = suit_number(cards.suit)
    cdef LaneFeature role = role_of(cards, outlook)
    cdef LaneFeature use = cross(suit, outlook.task)
    cdef LaneFeature length = categories(count_each(mine) - each(1), 7)
    # Who has the trick after the move: a rival, the partner, or the mover over either.
    cdef LaneFeature holder = cross(which(wins), which(equal(outlook.winner.value, each(PARTNER))))
    cdef LaneFeature beaters = categories(where(wins, standing.above, outlook.beaters.value), 4)
    cdef LaneFeature can_be_beaten = categories(beaters.value, 2)
    cdef Shorts quint = greater(role.value, each(HALF)) & where(
        has_suit, suit_order(cards.suit) + each(1), each(JOKER_POINTS // POINT_UNIT)
    )
    activate(rows, MOVE, cross(lane_feature(cards.card, NUM_MOVES), outlook.task))
    activate(rows, STANDING, cross3(
        use, categories(standing.below, MOST_AROUND), categories(standing.above, MOST_AROUND)
    ))
    activate(rows, LENGTH, cross3(use, length, categories(standing.length, 12)))
    activate(rows, OWN_HIGHER, cross4(
        use,
        length,
        categories(count_each(mine & -cards.bit) - each(1), 4),
        how_many_each(mine & pick(outlook.halves, cards.suit) & has_suit, 3),
    ))
    activate(rows, WORTH, cross4(
        holder, outlook.place, categories(outlook.worth.value + quint, 7), beaters
    ))
    activate(rows, ROLE, cross5(holder, outlook.place, role, suit, beaters))
    activate(rows, RUFF_RISK, cross5(
        holder,
        lane_feature(pick(outlook.voids_behind, led) & is_ordinary(led), 8),
        suit_number(led),
        categories((count_each(in_suit(&outlook.theirs, led)) + each(1)) >> 1, 5),
        can_be_beaten,
    ))
    activate(rows, JOKER_RISK, cross5(
        holder,
        outlook.place,
        outlook.joker,
        suit_number(where(wins, cards.suit, outlook.best.value)),
        can_be_beaten,
    ))
    activate(rows, TIMING, cross4(use, which(wins), outlook.stage, categories(standing.above, 2)))


cdef inline int describe_moves(
    const QuintoPosition* options, const Decision* decisions, int count, MoveFeatures* active
) noexcept nogil:
    cdef Shorts aces_and_kings = same_set(TWOS << ACE | TWOS << (ACE - 1), SUIT_SIZE)
    cdef SharedRows shared = SharedRows(active, 0, count == 1)
    cdef RowList rows = rows_of_vector(active, 0)
    cdef bint any_call = False
    cdef Inputs inputs
    cdef Outlook outlook
    cdef Cards cards
    cdef int index
    count = min(count, <int>QUADS)
    for index in range(count):
        gather(&inputs, index, &decisions[index])
        any_call |= not inputs.is_playing.of[index]
    list_fours(&inputs.held, &inputs.hand, count)
    list_fours(&inputs.candidates, &inputs.lowest, count)
    fill_quads(&inputs.hand, <Column*>&inputs.held, count)
    find_outlook(&outlook, options, &inputs)
    describe_outlook(&shared, options, &inputs, &outlook)
    for index in range(num_vectors(&inputs.candidates)):
        rows = rows_of_vector(active, index)
        cards = cards_of(&inputs.candidates, index, SUIT_SIZE)
        describe_cards(&rows, &inputs, &outlook, &cards)
        if any_call:
            activate_where(&rows, active, ~numbers(&inputs.is_playing), CALL, cross4(
                categories(cards.card - each(JOKER + 1), 3),
                outlook.doublings,
                how_many_in_all(outlook.hand.four & same_set(HEARTS, SUIT_SIZE), 7),
                how_many_in_all(outlook.hand.four & aces_and_kings, 5),
            ))
    end_positions(&shared, rows)
    return count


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
    cdef LaneFeature held
    cdef FiveSuits theirs
    cdef Shorts of_quints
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
                first_lane(dearest_half(same_set(playable[seat] & roles.completing, SUIT_SIZE))),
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
        theirs = five_suits(each_quad(rivals))
        of_quints = same_set(roles.halves | roles.completing | roles.whole, SUIT_SIZE)
        for index from 0 <= index < count_bits(hand) by SHORT_LANES:
            cards = cards_in_lanes(load(&listed[seat].cards[index]), SUIT_SIZE)
            held = held_card(&cards, &theirs, of_quints)
            activate_lanes(&rows, held.value + each(SEAT_HAND), count_bits(hand) - index)
        end_seat(active, seat, rows)
