# cython: language_level=3, cdivision=True
"""A policy's features in games where the highest card of the suit led takes unwanted points."""

from cardcore.base.bits cimport Mask, bit, lowest_bit
from cardcore.base.deck cimport SUITS
from cardcore.base.shorts cimport count_bits as count_each, equal, get_lane, greater
from cardcore.base.vector cimport Shorts
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.card_lanes cimport (
    MOST_AROUND,
    Cards,
    Standing,
    cards_in_lanes,
    how_many_each,
    in_suit,
    is_zero,
    lower_cards,
    standing_of,
    up_to_highest,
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
    for_all,
    how_many,
    whether,
    which,
)
from cardcore.parts.features.tricks cimport (
    FOLLOWING,
    four_bits_apart,
    nth_suit,
    seat_after,
    steps_to,
    suit_around,
    task_of,
    unplayed_cards,
    void_marks,
    void_suits,
)
from cardcore.parts.passing cimport Passing
from cardcore.parts.trick cimport Tricks, without_touching
from cardcore.parts.turn cimport PHASE_PASS, Turn

cdef enum CardType:
    PLAIN_CARD = 0
    HEART = 1
    # The types next to these two are the cards below and above, while that card is in play.
    PENALTY_CARD = 3
    PRIZE_CARD = 6
    NUM_CARD_TYPES = 8

# Where a seat knows a card to be.
cdef enum Place:
    GONE
    IN_HAND
    ON_TABLE
    UNSEEN
    PASSED_ON
    NUM_PLACES

# What such games differ in.
cdef struct Stakes:
    int players
    int most_players
    int seat_span  # of the features that count seats. At a larger table the last ones are alike.
    int suit_size
    int picks
    Mask deck
    Mask hearts  # a point each
    Mask penalty  # the card that costs many points
    Mask prize  # a card that is good to take, if there is one

# The first row of each feature's block, which differs between the games.
cdef struct DuckingBlocks:
    int stage
    int penalty_place
    int trick
    int penalty_guards
    int winning_card
    int voids  # one block for each other seat
    int suit_lengths  # one block for each suit
    int hand
    # Those of a candidate.
    int card
    int standing
    int length
    int own_lower
    int cost
    int threat
    int safety
    int pass_signs
    int win_chance
    int pick

# What the mover knows.
cdef struct Outlook:
    int seat
    bint is_passing
    Mask hand
    Mask theirs  # the cards in other hands, or face down
    Mask live  # those, the hand and the trick in play
    Mask passed  # the mover's picks that are not yet played
    Mask received
    Mask behind  # the cards that a seat yet to play to this trick may hold
    int waiting  # how many seats play after the mover
    unsigned to_beat  # the lowest card that would be the best of the trick so far
    # Four bits at each suit's lowest card, about the suit that the trick has once a card of that
    # suit is played: how many waiting seats lack it, plus 8 if one may hold the penalty card.
    Mask voids_behind
    Feature task
    Feature direction
    Feature penalty_place
    Feature table_points

# The mover's cards, as many as fill the lanes.
cdef struct Hand:
    Cards cards
    Standing standing
    Shorts mine  # in each card's suit
    CardFeature card_type
    CardFeature wins  # whether the card would be the best of the trick so far
    CardFeature place_in_run  # in a pass


cdef inline Mask all_if(bint condition) noexcept nogil:
    """In place of a branch, which would often be mispredicted."""
    return -<Mask>condition


cdef inline Shorts types_around(
    const Cards* cards, Mask special, Mask live, int card_type
) noexcept nogil:
    cdef unsigned card = lowest_bit(special)
    cdef int suit = card // cards.suit_size | all_if(not special & live)
    return equal(cards.suit, each(suit)) & (
        each(card_type) + greater(each(card), cards.card) - greater(cards.card, each(card))
    )


cdef inline CardFeature types_of(
    const Cards* cards, const Stakes* stakes, Mask live
) noexcept nogil:
    cdef Shorts types = equal(cards.suit, each(lowest_bit(stakes.hearts) // stakes.suit_size)) >> 15
    types |= types_around(cards, stakes.penalty, live, PENALTY_CARD)
    if stakes.prize:
        types |= types_around(cards, stakes.prize, live, PRIZE_CARD)
    return card_feature(types, NUM_CARD_TYPES)


cdef inline Feature type_of(int card, const Stakes* stakes, Mask live) noexcept nogil:
    cdef Cards cards = cards_in_lanes(each(card), stakes.suit_size, False)
    cdef Shorts types = types_of(&cards, stakes, live).value
    return Feature(get_lane(&types, 0), NUM_CARD_TYPES)


cdef inline CardFeature held_card(CardFeature card_type, const Standing* standing) noexcept nogil:
    return cross3(
        card_type, categories(standing.below, MOST_AROUND), categories(standing.above, MOST_AROUND)
    )


cdef inline Mask all_picks_of(const Passing* passing, int seat, int picks) noexcept nogil:
    """As `picked_by`, with a loop that unrolls."""
    cdef Mask cards = 0
    cdef int index
    for index in range(picks):
        if seat * picks + index < passing.made:
            cards |= bit(passing.picks[seat * picks + index])
    return cards


cdef inline Feature place_of(
    const Outlook* outlook, const Tricks* tricks, Mask card
) noexcept nogil:
    return Feature(
        IN_HAND * (outlook.hand & card != 0) + ON_TABLE * (tricks.on_table & card != 0)
        + UNSEEN * (outlook.theirs & ~outlook.passed & card != 0)
        + PASSED_ON * (outlook.passed & card != 0),
        NUM_PLACES,
    )


cdef inline void look_behind(
    Outlook* outlook, const Stakes* stakes, const Tricks* tricks, const Passing* passing,
    const PublicFacts* facts,
) noexcept nogil:
    cdef Mask penalty_voids = 0
    cdef Mask lacks, possible, voids
    cdef int step
    outlook.behind = outlook.voids_behind = 0
    for step in range(1, outlook.waiting + 1):
        lacks = facts.lacks[seat_after(outlook.seat, step, stakes.players)]
        possible = outlook.theirs & ~lacks & ~(outlook.passed & all_if(step != passing.offset))
        voids = void_marks(lacks, stakes.suit_size)
        outlook.behind |= possible
        outlook.voids_behind += voids
        penalty_voids |= voids & all_if(possible & stakes.penalty != 0)
    outlook.voids_behind += 8 * penalty_voids
    if tricks.size:
        outlook.voids_behind = (
            (outlook.voids_behind >> lowest_bit(tricks.suit_led) & 15)
            * four_bits_apart(stakes.suit_size)
        )


cdef inline Outlook outlook_of(
    const Stakes* stakes, const Turn* turn, const Tricks* tricks, const Passing* passing,
    const PublicFacts* facts,
) noexcept nogil:
    cdef Outlook outlook
    cdef Mask unplayed = unplayed_cards(facts, stakes.deck, stakes.most_players)
    cdef int giver = steps_to(passing.offset, turn.player, stakes.players)
    outlook.seat = turn.player
    outlook.is_passing = turn.phase == PHASE_PASS
    outlook.hand = tricks.hands[turn.player]
    outlook.theirs = unplayed & ~outlook.hand
    outlook.live = unplayed | tricks.on_table
    outlook.passed = outlook.received = 0
    if passing.made:
        outlook.passed = all_picks_of(passing, turn.player, stakes.picks) & unplayed
        outlook.received = 0 if outlook.is_passing else all_picks_of(passing, giver, stakes.picks)
    outlook.waiting = stakes.players - 1 - tricks.size
    outlook.task = task_of(tricks, outlook.hand, not outlook.is_passing)
    outlook.direction = category(passing.offset, 4)
    outlook.penalty_place = place_of(&outlook, tricks, stakes.penalty)
    outlook.table_points = category(
        how_many(tricks.on_table & stakes.hearts, 4).value
        + 4 * (tricks.on_table & stakes.penalty != 0),
        5,
    )
    outlook.to_beat = tricks.winning_strength | 64 * (outlook.task.value > FOLLOWING)
    look_behind(&outlook, stakes, tricks, passing, facts)
    return outlook


cdef inline Feature seats_waiting(const Stakes* stakes, const Outlook* outlook) noexcept nogil:
    return category(outlook.waiting, stakes.seat_span)


cdef inline int steps_to_winner(
    const Stakes* stakes, const Outlook* outlook, const Tricks* tricks
) noexcept nogil:
    return steps_to(outlook.seat, tricks.winner, stakes.players) if tricks.size else 0


cdef inline Feature voids_of(
    const Stakes* stakes, const Outlook* outlook, const PublicFacts* facts, int step
) noexcept nogil:
    cdef Mask lacks = facts.lacks[seat_after(outlook.seat, step, stakes.players)]
    return Feature(void_suits(lacks, stakes.suit_size), 16)


cdef inline void describe_outlook(
    RowList* rows, const DuckingBlocks* blocks, const Stakes* stakes, const Outlook* outlook,
    const Tricks* tricks, const PublicFacts* facts, Feature situation,
) noexcept nogil:
    """`situation` is what most changes the worth of a trick in the game at hand."""
    cdef Feature waiting = seats_waiting(stakes, outlook)
    cdef Feature task = outlook.task
    cdef Feature winner = category(steps_to_winner(stakes, outlook, tricks), stakes.seat_span)
    cdef Mask suit = suit_around(lowest_bit(stakes.penalty), stakes.suit_size)
    cdef Mask over_penalty = suit & -(stakes.penalty << 1)
    cdef Feature feature
    cdef int index
    activate(rows, blocks.stage, cross3(how_many(outlook.hand, 19), waiting, task))
    activate(rows, blocks.penalty_place, cross4(
        outlook.penalty_place, outlook.direction, task, waiting
    ))
    activate(rows, blocks.trick, cross4(situation, winner, outlook.table_points, task))
    activate(rows, blocks.penalty_guards, cross4(
        outlook.penalty_place,
        how_many(outlook.hand & over_penalty, 3),
        how_many(outlook.theirs & over_penalty, 3),
        how_many(outlook.hand & suit & (stakes.penalty - 1), 6),
    ))
    if tricks.size:
        activate(rows, blocks.winning_card, cross3(
            type_of(tricks.winning_strength - 1, stakes, outlook.live),
            how_many((outlook.behind & tricks.suit_led) >> tricks.winning_strength, 8),
            waiting,
        ))
    for index in range(1, stakes.seat_span):
        if index < stakes.players:
            feature = voids_of(stakes, outlook, facts, index)
            activate(rows, blocks.voids + (index - 1) * feature.span, feature)
    for index in range(SUITS):
        suit = nth_suit(index, stakes.suit_size)
        feature = cross(how_many(outlook.hand & suit, 9), how_many(outlook.theirs & suit, 14))
        activate(rows, blocks.suit_lengths + index * feature.span, feature)


cdef inline void join_runs(Hand* hand, Mask firsts) noexcept nogil:
    """In a pass, let the lowest of each run of touching cards stand for all of the run.

    Only `place_in_run` tells them apart, since the card that is kept may duck under the other.
    """
    cdef Shorts starts = in_suit(&hand.cards, firsts)
    cdef Shorts up_to_card = hand.cards.bit + hand.cards.bit - each(1)
    cdef Shorts up_to_first = up_to_highest(starts & up_to_card)
    cdef Shorts higher = hand.mine & ~up_to_card
    hand.place_in_run = cross(
        how_many_each(hand.mine & up_to_card & ~up_to_first, 3),
        which(~is_zero(higher & -higher & ~starts)),
    )
    hand.cards.card -= count_each(up_to_card & ~up_to_first)
    hand.cards.bit = up_to_first ^ up_to_first >> 1


cdef inline Hand hand_of(
    const Stakes* stakes, const Outlook* outlook, Shorts card, Mask special
) noexcept nogil:
    """In a pass, the `special` cards touch no others."""
    cdef Hand hand
    hand.cards = cards_in_lanes(card, stakes.suit_size, False)
    hand.mine = in_suit(&hand.cards, outlook.hand)
    hand.standing = standing_of(&hand.cards, outlook.theirs)
    hand.card_type = types_of(&hand.cards, stakes, outlook.live)
    hand.wins = which(greater(card, each(outlook.to_beat - 1)))
    hand.place_in_run = card_feature(each(0), 6)
    if outlook.is_passing:
        join_runs(&hand, without_touching(
            outlook.hand, stakes.deck, special, four_bits_apart(stakes.suit_size)
        ))
    return hand


cdef inline CardFeature rank_of_lowest(Shorts mine, Shorts theirs, size_t span) noexcept nogil:
    """From 1, among their cards; or 0 if there is none."""
    return how_many_each((mine ^ (mine - each(1))) & (mine | theirs) & ~is_zero(mine), span)


cdef inline CardFeature cost_of(CardFeature card_type) noexcept nogil:
    """1 for a heart, and 2 for the penalty card."""
    cdef Shorts is_penalty = equal(card_type.value, each(PENALTY_CARD))
    return card_feature(-equal(card_type.value, each(HEART)) - is_penalty - is_penalty, 3)


cdef inline void describe_cards(
    RowList* rows, const DuckingBlocks* blocks, const Stakes* stakes, const Outlook* outlook,
    const Hand* hand, Feature situation,
) noexcept nogil:
    cdef const Cards* cards = &hand.cards
    cdef Shorts theirs = hand.standing.theirs
    cdef Shorts kept = hand.mine ^ cards.bit
    cdef Shorts behind = in_suit(cards, outlook.behind)
    cdef Shorts voids = in_suit(cards, outlook.voids_behind)
    cdef Feature waiting = seats_waiting(stakes, outlook)
    cdef CardFeature use = cross(hand.card_type, for_all(outlook.task))
    cdef CardFeature length = how_many_each(kept, 7)
    # Beyond its place: whether a seat behind may hold the penalty card, and may discard it.
    cdef CardFeature threat = card_feature(
        each(outlook.penalty_place.value + 2 * (outlook.behind & stakes.penalty != 0))
        + (voids >> 3 << 1),
        NUM_PLACES + 4,
    )
    cdef int task_or_pass = outlook.task.value + (outlook.direction.value - 1) * outlook.is_passing
    voids &= each(7)
    activate(rows, blocks.card, cross(
        card_feature(cards.card, SUITS * stakes.suit_size),
        for_all(category(task_or_pass, 6)),
    ))
    activate(rows, blocks.standing, held_card(use, &hand.standing))
    activate(rows, blocks.length, cross3(use, length, categories(hand.standing.length, 12)))
    activate(rows, blocks.own_lower, cross3(
        use, length, how_many_each(lower_cards(cards, hand.mine), 6)
    ))
    activate(rows, blocks.cost, cross3(
        hand.wins,
        for_all(cross3(waiting, outlook.table_points, situation)),
        cost_of(hand.card_type),
    ))
    activate(rows, blocks.threat, cross5(
        hand.wins, for_all(waiting), threat, hand.card_type, categories(voids, 3)
    ))
    # How safe the suit is once the card has gone.
    activate(rows, blocks.safety, cross3(
        use, rank_of_lowest(kept, theirs, 8), rank_of_lowest(kept & (kept - each(1)), theirs, 9)
    ))
    activate(rows, blocks.pass_signs, cross5(
        use,
        how_many_each(theirs & ~up_to_highest(hand.mine), 4),
        how_many_each(in_suit(cards, outlook.passed), 3),
        which(~is_zero(in_suit(cards, outlook.received))),
        for_all(whether(outlook.direction.value == 1)),
    ))
    activate(rows, blocks.win_chance, cross4(
        categories((each(1 + outlook.waiting) - voids) & -hand.wins.value, stakes.seat_span + 1),
        how_many_each(behind ^ lower_cards(cards, behind), 6),
        how_many_each(lower_cards(cards, behind), 8),
        for_all(situation),
    ))


cdef inline void describe_picks(
    RowList* rows, const DuckingBlocks* blocks, const Outlook* outlook, const Hand* hand,
    Feature situation,
) noexcept nogil:
    if outlook.is_passing:
        activate(rows, blocks.pick, cross4(
            for_all(situation),
            hand.card_type,
            hand.place_in_run,
            for_all(how_many(outlook.passed, 3)),
        ))
