# cython: language_level=3, cdivision=True
"""What a policy and its critic see of Quinto.

Neither sees the totals, since a policy that was taught them won no more matches.
"""

from cardcore.base.bits cimport (
    Mask,
    bit,
    bits_below,
    count_bits,
    has_bit,
    highest_bit,
    pop_lowest_bit,
)
from cardcore.base.deck cimport CLUBS, DIAMONDS, HEARTS, SPADES, SUIT_SIZE, SUITS, TWOS
from cardcore.games.quinto.position cimport (
    ACE,
    FIVE,
    FOUR,
    JOKER,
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
from cardcore.parts.features.match cimport ScoreSheet
from cardcore.parts.features.rows cimport (
    FeatureSet,
    Groups,
    Notes,
    Trait,
    cross,
    cross3,
    cross4,
    cross5,
    end_candidate,
    end_shared,
    how_many,
    note,
    note_if,
    note_one_of_many,
    skip,
    trait,
    whether,
)
from cardcore.parts.features.tricks cimport (
    MOST_AROUND,
    Standing,
    group_cards,
    nth_suit,
    standing_of,
    task_of,
    unplayed_cards,
    void_suits,
)
from cardcore.parts.trick cimport Tricks, without_touching
from cardcore.parts.turn cimport NOBODY, PHASE_PLAY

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
    unsigned voids[PLAYERS]  # counted from the mover
    int best  # the card that has the trick so far
    Trait task
    Trait place  # in the trick
    Trait joker


cdef inline FeatureSet feature_set() noexcept nogil:
    return FeatureSet(version=1, return_unit=30, pace=0)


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


cdef inline Trait role_of(const Roles* roles, int card) noexcept nogil:
    return trait(
        HALF * has_bit(roles.halves, card) + COMPLETES * has_bit(roles.completing, card)
        + WHOLE * has_bit(roles.whole, card),
        NUM_ROLES,
    )


cdef inline Trait suit_number(int card) noexcept nogil:
    """The joker and the calls make a fifth suit."""
    return trait(<unsigned>card // SUIT_SIZE, SUITS + 1)


cdef inline Trait worth_of(const QuintoPosition* position, Mask cards) noexcept nogil:
    return trait(quints_in(position, cards) // POINT_UNIT, 7)


cdef inline Trait doublings(const QuintoPosition* position) noexcept nogil:
    return trait(position.trick_value // (2 * PLAIN_TRICK_VALUE), 3)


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
    cdef int step
    outlook.hand = tricks.hands[position.turn.player]
    outlook.theirs = unseen_by_mover(position, facts)
    outlook.roles = roles_of(position, outlook.theirs)
    for step in range(PLAYERS):
        outlook.voids[step] = void_suits(facts.lacks[(position.turn.player + step) & 3], SUIT_SIZE)
    outlook.best = JOKER
    if tricks.winning_strength:
        outlook.best = tricks.cards[(tricks.winner - tricks.leader) & 3]
    outlook.task = task_of(tricks, outlook.hand, position.turn.phase == PHASE_PLAY)
    outlook.place = trait(tricks.size, PLAYERS)
    outlook.joker = trait(
        has_bit(outlook.hand, JOKER) + 2 * has_bit(tricks.on_table, JOKER)
        + 3 * has_bit(outlook.theirs, JOKER),
        4,
    )
    return outlook


cdef inline void note_cards(
    Notes* notes, Mask hand, Mask theirs, const Roles* roles
) noexcept nogil:
    cdef Standing standing
    cdef int card
    while hand:
        card = pop_lowest_bit(&hand)
        standing = standing_of(card, theirs, SUIT_SIZE)
        note_one_of_many(notes, cross4(
            suit_number(card),
            whether(role_of(roles, card).value),
            how_many(standing.below, MOST_AROUND),
            how_many(standing.above, MOST_AROUND),
        ))
    skip(notes, (SUITS + 1) * 2 * MOST_AROUND * MOST_AROUND)


cdef inline Trait dearest_half(Mask halves) noexcept nogil:
    """The highest suit among some halves of quints, from 1 for spades; or 0."""
    cdef int suit = 4 if halves & HEARTS else 3 if halves & DIAMONDS else 2 if halves & CLUBS else 1
    return trait(suit if halves else 0, 5)


cdef inline void note_outlook(
    Notes* notes, const QuintoPosition* position, const Outlook* outlook
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef int seat = position.turn.player
    cdef Trait winner = trait((tricks.winner - seat) & 3 if tricks.winning_strength else 0, PLAYERS)
    cdef int doubler = 0 if position.doubler == NOBODY else 1 + ((position.doubler - seat) & 3)
    cdef Trait stage = trait(tricks.finished, NUM_TRICKS)
    cdef Mask suit
    cdef int index
    note(notes, cross3(stage, outlook.place, outlook.task))
    note(notes, cross3(outlook.joker, stage, whether(position.options.free_joker)))
    note(notes, cross3(doublings(position), trait(doubler, 5), whether(position.options.fives)))
    note_if(notes, tricks.size, cross4(
        winner,
        outlook.place,
        worth_of(position, tricks.on_table),
        dearest_half(tricks.on_table & outlook.roles.halves),
    ))
    note_if(notes, tricks.size, cross4(
        winner,
        suit_number(tricks.cards[0]),
        suit_number(outlook.best),
        how_many(standing_of(outlook.best, outlook.theirs, SUIT_SIZE).above, 4),
    ))
    for index in range(1, PLAYERS):
        note(notes, trait(outlook.voids[index], 16))
    for index in range(SUITS):
        suit = nth_suit(index, SUIT_SIZE)
        note(notes, cross3(
            how_many(outlook.hand & suit, 8),
            how_many(outlook.theirs & suit, 14),
            trait(count_bits(outlook.theirs & outlook.roles.halves & suit) // 2, 3),
        ))
    note_cards(notes, outlook.hand, outlook.theirs, &outlook.roles)


cdef inline void note_move(
    Notes* notes, const QuintoPosition* position, const Outlook* outlook, int move
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef Standing standing = standing_of(move, outlook.theirs, SUIT_SIZE)
    cdef Mask mine = outlook.hand & standing.suit
    cdef bint wins = move < JOKER and strength_of(move) > tricks.winning_strength
    cdef int partner = position.turn.player ^ PARTNER
    cdef bint partner_has_it = tricks.winning_strength != 0 and tricks.winner == partner
    cdef int best = move if wins else outlook.best
    cdef Trait led = suit_number(tricks.cards[0] if tricks.size else move)
    cdef Trait suit = suit_number(move)
    cdef Trait role = role_of(&outlook.roles, move)
    cdef Trait use = cross(suit, outlook.task)
    cdef Trait length = trait(count_bits(mine) - 1, 7)
    # Who has the trick after the move: a rival, the partner, or the mover over either.
    cdef Trait holder = cross(whether(wins), whether(partner_has_it))
    cdef Trait beaters = how_many(standing_of(best, outlook.theirs, SUIT_SIZE).above, 4)
    cdef Trait left_in_led = trait(
        (count_bits(outlook.theirs & nth_suit(led.value, SUIT_SIZE)) + 1) // 2, 5
    )
    cdef unsigned voids = 0
    cdef int step
    for step in range(1, PLAYERS):
        voids |= (outlook.voids[step] >> led.value & (step + tricks.size < PLAYERS)) << (step - 1)
    note(notes, cross(trait(move, NUM_MOVES), outlook.task))
    note(notes, cross3(
        use, how_many(standing.below, MOST_AROUND), how_many(standing.above, MOST_AROUND)
    ))
    note(notes, cross3(use, length, how_many(outlook.theirs & standing.suit, 12)))
    note(notes, cross4(
        use,
        length,
        trait(count_bits(mine >> move) - 1, 4),
        how_many(mine & outlook.roles.halves, 3),
    ))
    note(notes, cross4(
        holder, outlook.place, worth_of(position, tricks.on_table | bit(move)), beaters
    ))
    note(notes, cross5(holder, outlook.place, role, suit, beaters))
    note(notes, cross5(holder, trait(voids, 8), led, left_in_led, whether(beaters.value)))
    note(notes, cross5(
        holder, outlook.place, outlook.joker, suit_number(best), whether(beaters.value)
    ))
    note(notes, cross4(
        use, whether(wins), trait(tricks.finished, NUM_TRICKS), whether(standing.above != 0)
    ))
    note_if(notes, move > JOKER, cross4(
        trait(move - JOKER - 1, 3),
        doublings(position),
        how_many(outlook.hand & HEARTS, 7),
        how_many(outlook.hand & (TWOS << ACE | TWOS << (ACE - 1)), 5),
    ))


cdef inline void describe_moves(
    const QuintoPosition* position, const PublicFacts* facts, ScoreSheet sheet,
    const Groups* groups, Notes* notes,
) noexcept nogil:
    cdef Outlook outlook = outlook_of(position, facts)
    cdef int index
    note_outlook(notes, position, &outlook)
    end_shared(notes)
    for index in range(groups.count):
        note_move(notes, position, &outlook, groups.lowest[index])
        end_candidate(notes)


cdef inline int greatest_strength(Mask cards) noexcept nogil:
    cards &= bits_below(JOKER)
    if cards == 0:
        return 0
    return strength_of(highest_bit(cards & ~SPADES if cards & ~SPADES else cards))


cdef inline void describe_seats(const QuintoPosition* position, Notes* notes) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef Mask in_hands = tricks.hands[0] | tricks.hands[1] | tricks.hands[2] | tricks.hands[3]
    cdef Trait stage = trait(tricks.finished, NUM_TRICKS)
    cdef Trait on_table = worth_of(position, tricks.on_table)
    cdef Trait in_cachette = worth_of(position, tricks.face_down)
    cdef Mask playable[PLAYERS]
    cdef Mask hand, suit, rivals
    cdef Roles roles
    cdef int strongest = tricks.winner
    cdef int strength = tricks.winning_strength
    cdef int seat, index
    for seat in range(PLAYERS):
        hand = tricks.hands[seat] if 0 < tricks.size <= (seat - tricks.leader) & 3 else 0
        playable[seat] = hand & tricks.suit_led if hand & tricks.suit_led else hand
        if greatest_strength(playable[seat]) > strength:
            strength = greatest_strength(playable[seat])
            strongest = seat
    note(notes, cross3(
        doublings(position), whether(position.options.free_joker), whether(position.options.fives)
    ))
    end_shared(notes)
    for seat in range(PLAYERS):
        hand = tricks.hands[seat]
        rivals = tricks.hands[seat ^ 1] | tricks.hands[seat ^ 3]
        roles = roles_of(position, in_hands ^ hand)
        note(notes, cross(doublings(position), trait(tricks.won[seat], NUM_TRICKS)))
        note(notes, cross4(
            stage, trait((seat - position.turn.player) & 3, PLAYERS), whether(tricks.size),
            whether(has_bit(hand, JOKER)),
        ))
        note(notes, cross3(
            trait(tricks.finished // 2, 6),
            in_cachette,
            whether(greatest_strength(hand) == greatest_strength(in_hands)),
        ))
        note_if(notes, tricks.size, cross5(
            whether(seat == tricks.winner),
            trait((seat - strongest) & 3, PLAYERS),
            on_table,
            dearest_half(playable[seat] & roles.completing),
            trait(has_bit(playable[seat], JOKER) + (playable[seat] != 0), 3),
        ))
        for index in range(SUITS):
            suit = nth_suit(index, SUIT_SIZE)
            note(notes, cross4(
                how_many(hand & suit, 7),
                trait(min(
                    count_bits(tricks.hands[seat ^ 1] & suit),
                    count_bits(tricks.hands[seat ^ 3] & suit),
                ), 4),
                how_many(tricks.hands[seat ^ PARTNER] & suit, 4),
                whether(hand & other_halves(tricks.hands[seat ^ PARTNER] & suit) != 0),
            ))
        note_cards(notes, hand, rivals, &roles)
        end_candidate(notes)
