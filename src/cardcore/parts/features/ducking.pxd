# cython: language_level=3, cdivision=True
"""A policy's features in games where the highest card of the suit led takes unwanted points."""

from cardcore.base.bits cimport (
    Mask,
    bit,
    bits_below,
    count_bits,
    has_bit,
    highest_bit,
    lowest_bit,
    pop_lowest_bit,
)
from cardcore.base.deck cimport SUITS
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.rows cimport (
    Notes,
    Trait,
    cross,
    cross3,
    cross4,
    cross5,
    note,
    note_if,
    note_one_of_many,
    skip,
    trait,
    whether,
)
from cardcore.parts.features.tricks cimport (
    FOLLOWING,
    LEADING,
    MOST_AROUND,
    Standing,
    nth_suit,
    seat_after,
    standing_of,
    steps_to,
    task_of,
    unplayed_cards,
    void_marks,
    void_suits,
)
from cardcore.parts.passing cimport Passing
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport PHASE_PASS, Turn

cdef enum:
    CARD_SORTS = 8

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
    int suit_size
    int picks
    Mask deck
    Mask hearts  # a point each
    Mask penalty  # the card that costs many points
    Mask prize  # a card that is good to take, if there is one

# Three bits for each card: plain, a heart, and below, at or above a live penalty card or prize.
cdef struct Sorts:
    Mask ones
    Mask twos
    Mask fours

# What the mover knows.
cdef struct Outlook:
    int seat
    bint is_passing
    Mask hand
    Mask theirs  # the cards in other hands, or face down
    Mask passed  # the mover's picks that are not yet played
    Mask received
    Mask behind  # the cards that a seat yet to play to this trick may hold
    Sorts sorts
    int waiting  # how many seats play after the mover
    # These two have a number for each suit, at its lowest card.
    Mask voids_behind  # how many of those seats lack it
    Mask penalty_voids  # whether one that lacks it may hold the penalty card
    Trait task
    Trait direction
    Trait penalty_place
    Trait table_points


cdef inline Mask all_if(bint condition) noexcept nogil:
    """In place of a branch, which would often be mispredicted."""
    return -<Mask>condition


cdef inline Mask suit_around(Mask card, int suit_size) noexcept nogil:
    return nth_suit(<unsigned>lowest_bit(card) // <unsigned>suit_size, suit_size) if card else 0


cdef inline Sorts sorts_of(const Stakes* stakes, Mask live) noexcept nogil:
    cdef Mask penalty = stakes.penalty & live
    cdef Mask prize = stakes.prize & live
    cdef Mask penalty_suit = suit_around(stakes.penalty, stakes.suit_size) if penalty else 0
    cdef Mask prize_suit = suit_around(prize, stakes.suit_size)
    cdef Mask over_penalty = penalty_suit & -(penalty << 1)
    return Sorts(
        ones=stakes.hearts | penalty | (prize_suit ^ prize),
        twos=(penalty_suit ^ over_penalty) | (prize_suit & -prize),
        fours=over_penalty | prize_suit,
    )


cdef inline Trait sort_of(const Sorts* sorts, int card) noexcept nogil:
    cdef unsigned sort = (sorts.ones >> card & 1) | (sorts.twos >> card & 1) << 1
    return Trait(sort | (sorts.fours >> card & 1) << 2, CARD_SORTS)


cdef inline Mask all_picks_of(const Passing* passing, int seat, int picks) noexcept nogil:
    """As `picked_by`, with a loop that unrolls."""
    cdef Mask cards = 0
    cdef int index
    for index in range(picks):
        if seat * picks + index < passing.made:
            cards |= bit(passing.picks[seat * picks + index])
    return cards


cdef inline Trait place_of(const Outlook* outlook, const Tricks* tricks, Mask card) noexcept nogil:
    return Trait(
        IN_HAND * (outlook.hand & card != 0) + ON_TABLE * (tricks.on_table & card != 0)
        + UNSEEN * (outlook.theirs & ~outlook.passed & card != 0)
        + PASSED_ON * (outlook.passed & card != 0),
        NUM_PLACES,
    )


cdef inline void look_behind(
    Outlook* outlook, const Stakes* stakes, const Passing* passing, const PublicFacts* facts
) noexcept nogil:
    cdef Mask lacks, possible, voids, is_behind
    cdef int step
    outlook.behind = outlook.voids_behind = outlook.penalty_voids = 0
    for step in range(1, stakes.most_players):
        lacks = facts.lacks[seat_after(outlook.seat, min(step, stakes.players), stakes.players)]
        is_behind = all_if(step <= outlook.waiting)
        possible = outlook.theirs & ~lacks & ~(outlook.passed & all_if(step != passing.offset))
        voids = void_marks(lacks, stakes.suit_size) & is_behind
        outlook.behind |= possible & is_behind
        outlook.voids_behind += voids
        outlook.penalty_voids |= voids & all_if(possible & stakes.penalty != 0)


cdef inline Outlook outlook_of(
    const Stakes* stakes, const Turn* turn, const Tricks* tricks, const Passing* passing,
    const PublicFacts* facts,
) noexcept nogil:
    cdef Outlook outlook
    cdef Mask unplayed = unplayed_cards(facts, stakes.deck, stakes.players)
    cdef int giver = steps_to(passing.offset, turn.player, stakes.players)
    outlook.seat = turn.player
    outlook.is_passing = turn.phase == PHASE_PASS
    outlook.hand = tricks.hands[turn.player]
    outlook.theirs = unplayed & ~outlook.hand
    outlook.passed = all_picks_of(passing, turn.player, stakes.picks) & unplayed
    outlook.received = 0 if outlook.is_passing else all_picks_of(passing, giver, stakes.picks)
    outlook.sorts = sorts_of(stakes, unplayed | tricks.on_table)
    outlook.waiting = stakes.players - 1 - tricks.size
    outlook.task = task_of(tricks, outlook.hand, not outlook.is_passing)
    outlook.direction = trait(passing.offset, 4)
    outlook.penalty_place = place_of(&outlook, tricks, stakes.penalty)
    outlook.table_points = trait(
        4 if tricks.on_table & stakes.penalty
        else min(count_bits(tricks.on_table & stakes.hearts), 3),
        5,
    )
    look_behind(&outlook, stakes, passing, facts)
    return outlook


cdef inline Trait seats_waiting(const Stakes* stakes, const Outlook* outlook) noexcept nogil:
    return trait(outlook.waiting, stakes.most_players)


cdef inline bint takes_lead(const Outlook* outlook, const Tricks* tricks, int card) noexcept nogil:
    """Whether the card would be the best of the trick so far."""
    return (outlook.task.value == LEADING) | (
        (outlook.task.value == FOLLOWING) & (card >= tricks.winning_strength)
    )


cdef inline void note_cards(
    Notes* notes, Mask hand, Mask theirs, const Sorts* sorts, int suit_size
) noexcept nogil:
    cdef Standing standing
    cdef int card
    while hand:
        card = pop_lowest_bit(&hand)
        standing = standing_of(card, theirs, suit_size)
        note_one_of_many(notes, cross3(
            sort_of(sorts, card),
            trait(standing.below, MOST_AROUND),
            trait(standing.above, MOST_AROUND),
        ))
    skip(notes, CARD_SORTS * MOST_AROUND * MOST_AROUND)


cdef inline void note_outlook(
    Notes* notes, const Stakes* stakes, const Outlook* outlook, const Tricks* tricks,
    const PublicFacts* facts, Trait situation,
) noexcept nogil:
    """`situation` is what most changes the worth of a trick in the game at hand."""
    cdef Trait waiting = seats_waiting(stakes, outlook)
    cdef Trait task = outlook.task
    cdef int winner = steps_to(outlook.seat, tricks.winner, stakes.players) if tricks.size else 0
    cdef Mask suit = suit_around(stakes.penalty, stakes.suit_size)
    cdef Mask over_penalty = suit & -(stakes.penalty << 1)
    cdef int index
    note(notes, cross3(trait(count_bits(outlook.hand), 19), waiting, task))
    note(notes, cross4(outlook.penalty_place, outlook.direction, task, waiting))
    note(notes, cross4(situation, trait(winner, stakes.most_players), outlook.table_points, task))
    note(notes, cross4(
        outlook.penalty_place,
        trait(count_bits(outlook.hand & over_penalty), 3),
        trait(count_bits(outlook.theirs & over_penalty), 3),
        trait(count_bits(outlook.hand & suit & (stakes.penalty - 1)), 6),
    ))
    note_if(notes, tricks.size, cross3(
        sort_of(&outlook.sorts, (tricks.winning_strength - 1) & 63),
        trait(count_bits((outlook.behind & tricks.suit_led) >> tricks.winning_strength), 8),
        waiting,
    ))
    for index in range(1, stakes.most_players):
        suit = facts.lacks[seat_after(outlook.seat, min(index, stakes.players), stakes.players)]
        note_if(notes, index < stakes.players, trait(void_suits(suit, stakes.suit_size), 16))
    for index in range(SUITS):
        suit = nth_suit(index, stakes.suit_size)
        note(notes, cross(
            trait(count_bits(outlook.hand & suit), 9), trait(count_bits(outlook.theirs & suit), 14)
        ))
    note_cards(notes, outlook.hand, outlook.theirs, &outlook.sorts, stakes.suit_size)


cdef inline Trait penalty_threat(
    const Stakes* stakes, const Outlook* outlook, int lowest_of_led
) noexcept nogil:
    """Beyond its place: whether a seat behind may hold the penalty card, and may discard it."""
    cdef int may_hold = outlook.behind & stakes.penalty != 0
    cdef int may_discard = outlook.penalty_voids >> lowest_of_led & 1
    return Trait(outlook.penalty_place.value + 2 * (may_hold + may_discard), NUM_PLACES + 4)


cdef inline unsigned rank_of_lowest(Mask mine, Mask theirs) noexcept nogil:
    """From 1, among their cards; or 0 if there is none."""
    return (1 + count_bits(theirs & (mine - 1) & ~mine)) & all_if(mine != 0)


cdef inline Trait cost_of(const Stakes* stakes, int card) noexcept nogil:
    return trait(has_bit(stakes.hearts, card) + 2 * has_bit(stakes.penalty, card), 3)


cdef inline void note_card(
    Notes* notes, const Stakes* stakes, const Outlook* outlook, const Tricks* tricks, int card,
    Trait situation,
) noexcept nogil:
    cdef Standing standing = standing_of(card, outlook.theirs, stakes.suit_size)
    cdef Mask mine = outlook.hand & standing.suit
    cdef Mask theirs = outlook.theirs & standing.suit
    cdef Mask behind = outlook.behind & standing.suit
    cdef Mask kept = mine ^ bit(card)
    cdef int led = lowest_bit(tricks.suit_led | standing.suit & all_if(tricks.size == 0))
    cdef unsigned voids = outlook.voids_behind >> led & 7
    cdef Trait sort = sort_of(&outlook.sorts, card)
    cdef Trait use = cross(sort, outlook.task)
    cdef Trait length = trait(count_bits(mine) - 1, 7)
    cdef Trait waiting = seats_waiting(stakes, outlook)
    cdef Trait wins = whether(takes_lead(outlook, tricks, card))
    note(notes, cross(
        trait(card, SUITS * stakes.suit_size),
        trait(outlook.task.value + (outlook.direction.value - 1) * outlook.is_passing, 6),
    ))
    note(notes, cross3(use, trait(standing.below, MOST_AROUND), trait(standing.above, MOST_AROUND)))
    note(notes, cross3(use, length, trait(standing.below + standing.above, 12)))
    note(notes, cross3(use, length, trait(count_bits(mine & bits_below(card)), 6)))
    note(notes, cross5(wins, waiting, outlook.table_points, situation, cost_of(stakes, card)))
    note(notes, cross5(wins, waiting, penalty_threat(stakes, outlook, led), sort, trait(voids, 3)))
    # How safe the suit is once the card has gone.
    note(notes, cross3(
        use,
        trait(rank_of_lowest(kept, theirs), 8),
        trait(rank_of_lowest(kept & (kept - 1), theirs), 9),
    ))
    note(notes, cross5(
        use,
        trait(count_bits(theirs >> highest_bit(mine)), 4),
        trait(count_bits(outlook.passed & standing.suit), 3),
        whether(outlook.received & standing.suit != 0),
        whether(outlook.direction.value == 1),
    ))
    # How likely it is to take the trick.
    note(notes, cross4(
        trait((1 + outlook.waiting - voids) * wins.value, stakes.most_players + 1),
        trait(count_bits(behind >> card), 6),
        trait(count_bits(behind & bits_below(card)), 8),
        situation,
    ))
