# cython: language_level=3, cdivision=True
"""A policy's features in games where the highest card of the suit led takes unwanted points."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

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
    capped,
    cross,
    cross3,
    cross4,
    cross5,
    how_many,
    note,
    note_if,
    note_one_of_many,
    skip,
    trait,
    whether,
)
from cardcore.parts.features.tricks cimport (
    FOLLOWING,
    MOST_AROUND,
    Standing,
    four_bits_apart,
    nth_suit,
    seat_after,
    standing_of,
    steps_to,
    suit_around,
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

# 0 is plain and 1 a heart. 2 to 4 are below, at and above a live penalty card, and 5 to 7 a prize.
cdef struct Sorts:
    uint8_t of_card[64]

cdef extern from *:
    const char* PENALTY_RAMP r'"\2\2\2\2\2\2\2\2\2\2\2\2\3\4\4\4\4\4\4\4\4\4\4\4\4"'
    const char* PRIZE_RAMP r'"\5\5\5\5\5\5\5\5\5\5\5\5\6\7\7\7\7\7\7\7\7\7\7\7\7"'

# What the mover knows.
cdef struct Outlook:
    int seat
    bint is_passing
    Mask hand
    Mask theirs  # the cards in other hands, or face down
    Mask passed  # the mover's picks that are not yet played
    Mask received
    Mask behind  # the cards that a seat yet to play to this trick may hold
    const Sorts* sorts
    int waiting  # how many seats play after the mover
    unsigned to_beat  # the lowest card that would be the best of the trick so far
    # These two have a number at each suit's lowest card. It is about the suit that the trick has
    # once a card of that suit is played.
    Mask voids_behind  # how many of the waiting seats lack it
    Mask penalty_voids  # whether one that lacks it may hold the penalty card
    Trait task
    Trait direction
    Trait penalty_place
    Trait table_points


cdef inline Mask all_if(bint condition) noexcept nogil:
    """In place of a branch, which would often be mispredicted."""
    return -<Mask>condition


cdef inline void sort_suit(Sorts* sorts, Mask card, const char* ramp, int suit_size) noexcept nogil:
    """`ramp` has the sort of the card in its middle, and of twelve cards on either side."""
    cdef int first = lowest_bit(suit_around(lowest_bit(card), suit_size))
    memcpy(&sorts.of_card[first], ramp + 12 + first - lowest_bit(card), suit_size)


cdef inline void sort_cards(Sorts* sorts, const Stakes* stakes, Mask live) noexcept nogil:
    memset(sorts, 0, sizeof(Sorts))
    memset(&sorts.of_card[lowest_bit(stakes.hearts)], 1, stakes.suit_size)
    if stakes.penalty & live:
        sort_suit(sorts, stakes.penalty, PENALTY_RAMP, stakes.suit_size)
    if stakes.prize & live:
        sort_suit(sorts, stakes.prize, PRIZE_RAMP, stakes.suit_size)


cdef inline Trait sort_of(const Sorts* sorts, unsigned card) noexcept nogil:
    return Trait(sorts.of_card[card], CARD_SORTS)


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
    Outlook* outlook, const Stakes* stakes, const Tricks* tricks, const Passing* passing,
    const PublicFacts* facts,
) noexcept nogil:
    cdef Mask each_suit = four_bits_apart(stakes.suit_size)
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
    if tricks.size:
        outlook.voids_behind = (outlook.voids_behind >> lowest_bit(tricks.suit_led) & 7) * each_suit
        outlook.penalty_voids = all_if(outlook.penalty_voids & tricks.suit_led != 0)


cdef inline Outlook outlook_of(
    const Stakes* stakes, const Turn* turn, const Tricks* tricks, const Passing* passing,
    const PublicFacts* facts, Sorts* sorts,
) noexcept nogil:
    cdef Outlook outlook
    cdef Mask unplayed = unplayed_cards(facts, stakes.deck, stakes.players)
    cdef int giver = steps_to(passing.offset, turn.player, stakes.players)
    outlook.seat = turn.player
    outlook.is_passing = turn.phase == PHASE_PASS
    outlook.hand = tricks.hands[turn.player]
    outlook.theirs = unplayed & ~outlook.hand
    outlook.passed = outlook.received = 0
    if passing.made:
        outlook.passed = all_picks_of(passing, turn.player, stakes.picks) & unplayed
        outlook.received = 0 if outlook.is_passing else all_picks_of(passing, giver, stakes.picks)
    sort_cards(sorts, stakes, unplayed | tricks.on_table)
    outlook.sorts = sorts
    outlook.waiting = stakes.players - 1 - tricks.size
    outlook.task = task_of(tricks, outlook.hand, not outlook.is_passing)
    outlook.direction = trait(passing.offset, 4)
    outlook.penalty_place = place_of(&outlook, tricks, stakes.penalty)
    outlook.table_points = trait(
        4 if tricks.on_table & stakes.penalty
        else min(count_bits(tricks.on_table & stakes.hearts), 3),
        5,
    )
    outlook.to_beat = tricks.winning_strength | 64 * (outlook.task.value > FOLLOWING)
    look_behind(&outlook, stakes, tricks, passing, facts)
    return outlook


cdef inline Trait seats_waiting(const Stakes* stakes, const Outlook* outlook) noexcept nogil:
    return trait(outlook.waiting, stakes.most_players)


cdef inline Trait takes_lead(const Outlook* outlook, unsigned card) noexcept nogil:
    return whether(card >= outlook.to_beat)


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
            how_many(standing.below, MOST_AROUND),
            how_many(standing.above, MOST_AROUND),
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
    cdef Mask suit = suit_around(lowest_bit(stakes.penalty), stakes.suit_size)
    cdef Mask over_penalty = suit & -(stakes.penalty << 1)
    cdef int index
    note(notes, cross3(how_many(outlook.hand, 19), waiting, task))
    note(notes, cross4(outlook.penalty_place, outlook.direction, task, waiting))
    note(notes, cross4(situation, trait(winner, stakes.most_players), outlook.table_points, task))
    note(notes, cross4(
        outlook.penalty_place,
        how_many(outlook.hand & over_penalty, 3),
        how_many(outlook.theirs & over_penalty, 3),
        how_many(outlook.hand & suit & (stakes.penalty - 1), 6),
    ))
    note_if(notes, tricks.size, cross3(
        sort_of(outlook.sorts, (tricks.winning_strength - 1) & 63),
        how_many((outlook.behind & tricks.suit_led) >> tricks.winning_strength, 8),
        waiting,
    ))
    for index in range(1, stakes.most_players):
        suit = facts.lacks[seat_after(outlook.seat, min(index, stakes.players), stakes.players)]
        note_if(notes, index < stakes.players, trait(void_suits(suit, stakes.suit_size), 16))
    for index in range(SUITS):
        suit = nth_suit(index, stakes.suit_size)
        note(notes, cross(
            how_many(outlook.hand & suit, 9), how_many(outlook.theirs & suit, 14)
        ))
    note_cards(notes, outlook.hand, outlook.theirs, outlook.sorts, stakes.suit_size)


cdef inline Trait penalty_threat(
    const Stakes* stakes, const Outlook* outlook, Mask suit
) noexcept nogil:
    """Beyond its place: whether a seat behind may hold the penalty card, and may discard it."""
    cdef size_t may_hold = outlook.behind & stakes.penalty != 0
    cdef size_t may_discard = outlook.penalty_voids & suit != 0
    return Trait(outlook.penalty_place.value + 2 * (may_hold + may_discard), NUM_PLACES + 4)


cdef inline Trait rank_of_lowest(Mask mine, Mask theirs, size_t span) noexcept nogil:
    """From 1, among their cards; or 0 if there is none."""
    return how_many((mine ^ (mine - 1)) & (mine | theirs) & all_if(mine != 0), span)


cdef inline Trait cost_of(Trait sort) noexcept nogil:
    """1 for a heart, and 2 for the penalty card."""
    return Trait(<size_t>0b10_00_01_00 >> 2 * sort.value & 3, 3)


cdef inline void note_card(
    Notes* notes, const Stakes* stakes, const Outlook* outlook, unsigned card, Trait situation
) noexcept nogil:
    cdef Standing standing = standing_of(card, outlook.theirs, stakes.suit_size)
    cdef Mask mine = outlook.hand & standing.suit
    cdef Mask theirs = outlook.theirs & standing.suit
    cdef Mask behind = outlook.behind & standing.suit
    cdef Mask kept = mine ^ bit(card)
    cdef size_t voids = outlook.voids_behind >> lowest_bit(standing.suit) & 7
    cdef Trait sort = sort_of(outlook.sorts, card)
    cdef Trait use = cross(sort, outlook.task)
    cdef Trait length = how_many(kept, 7)
    cdef Trait waiting = seats_waiting(stakes, outlook)
    cdef Trait wins = takes_lead(outlook, card)
    cdef Trait threat = penalty_threat(stakes, outlook, standing.suit)
    note(notes, cross(
        Trait(card, SUITS * stakes.suit_size),
        trait(outlook.task.value + (outlook.direction.value - 1) * outlook.is_passing, 6),
    ))
    note(notes, cross3(
        use, how_many(standing.below, MOST_AROUND), how_many(standing.above, MOST_AROUND)
    ))
    note(notes, cross3(use, length, how_many(theirs, 12)))
    note(notes, cross3(use, length, how_many(mine & bits_below(card), 6)))
    note(notes, cross5(wins, waiting, outlook.table_points, situation, cost_of(sort)))
    note(notes, cross5(wins, waiting, threat, sort, Trait(capped(voids, 2), 3)))
    # How safe the suit is once the card has gone.
    note(notes, cross3(
        use, rank_of_lowest(kept, theirs, 8), rank_of_lowest(kept & (kept - 1), theirs, 9)
    ))
    note(notes, cross5(
        use,
        how_many(theirs >> highest_bit(mine), 4),
        how_many(outlook.passed & standing.suit, 3),
        whether(outlook.received & standing.suit != 0),
        whether(outlook.direction.value == 1),
    ))
    # How likely it is to take the trick.
    note(notes, cross4(
        Trait((1 + outlook.waiting - voids) & -wins.value, stakes.most_players + 1),
        how_many(behind >> card, 6),
        how_many(behind & bits_below(card), 8),
        situation,
    ))


cdef inline unsigned first_of_run(
    const Outlook* outlook, Mask firsts, unsigned move
) noexcept nogil:
    """The card that stands for a pick in all features but `note_pick`, or else the move itself.

    `firsts` has the lowest of each run of touching cards in a pass.
    """
    return highest_bit(firsts & bits_below(move + 1)) if outlook.is_passing else move


cdef inline void note_pick(
    Notes* notes, const Outlook* outlook, Mask firsts, unsigned move, Trait situation
) noexcept nogil:
    """Of two touching cards it matters which is passed, since the other may then duck under it."""
    note_if(notes, outlook.is_passing, cross5(
        situation,
        sort_of(outlook.sorts, move),
        trait(move - first_of_run(outlook, firsts, move), 3),
        whether(has_bit(outlook.hand & ~firsts, move + 1)),
        how_many(outlook.passed, 3),
    ))
