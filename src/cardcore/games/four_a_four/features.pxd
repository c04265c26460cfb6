# cython: language_level=3, cdivision=True
"""What a policy and its critic see of 4A4. A move is known mostly by the plan that it leaves."""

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
from cardcore.base.moveset cimport MOVE_WORDS, MoveSet, count_moves, pop_move
from cardcore.games.four_a_four.holding cimport (
    FIRST_BIG_BOMB,
    FIRST_DOUBLE_DRAGON,
    FIRST_DRAGON,
    FIRST_PAIR,
    FIRST_SINGLE,
    FIRST_SMALL_BOMB,
    FORK,
    HOOK,
    NUM_MOVES,
    NUM_RANKS,
    PASS,
    RANK_ACE,
    Holding,
    after_playing,
    all_copies_of,
    combinations_in,
    has_both_jokers,
    has_rocket,
    held_at_least,
    holding_less,
    holding_of,
    without,
)
from cardcore.games.four_a_four.plan cimport RANK_JACK, Plan, plan_for, turns_in
from cardcore.games.four_a_four.position cimport NOTHING, NUM_CARDS, PLAYERS, FourAFourPosition
from cardcore.games.four_a_four.rules cimport legal_moves
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.active cimport Decision, FeatureSet, Groups, MoveFeatures, SeatFeatures
from cardcore.parts.features.categorical cimport (
    Feature,
    RowList,
    activate,
    capped,
    category,
    cross,
    cross3,
    cross4,
    cross5,
    end_moves,
    end_seat,
    end_shared,
    how_many,
    own_rows,
    seat_rows,
    shared_rows,
    whether,
)
from cardcore.parts.turn cimport PHASE_PLAY

# The first row of each block of the policy's table.
cdef enum:
    RULES = 0
    TO_BEAT = 48
    OWN_PROSPECTS = 187
    SEATS = 259
    HIGH_CARDS = 739
    THEIR_BOMBS = 814
    RANKS = 886
    # Those of a candidate.
    MOVE = 1261
    PLAN_COST = 1539
    BEATERS = 1863
    PROSPECTS = 2619
    WEAK_PARTS = 3123
    CARDS_LEFT = 3603
    DANGER = 4359
    ANSWER = 6303
    COPIES = 8247
    REENTRY = 9147
    PENALTY = 10119
    EXTREMES = 10215
    POLICY_ROWS = 10575

# The same for the critic's table.
cdef enum:
    CRITIC_RULES = 0
    SEAT_PROSPECTS = 4
    SEAT_WEAK_PARTS = 76
    SEAT_COST = 316
    SEAT_PENALTY = 508
    SEAT_TURN = 868
    SEAT_RANKS = 2212
    CRITIC_ROWS = 2587

cdef enum Form:
    FORM_PASS
    FORM_SINGLE
    FORM_PAIR
    FORM_DRAGON
    FORM_DOUBLE_DRAGON
    FORM_SMALL_BOMB
    FORM_GREATER_BOMB
    FORM_FORK
    FORM_HOOK
    NUM_FORMS

# What the mover knows.
cdef struct Outlook:
    Holding holding
    Holding theirs
    Plan plan
    Feature leads
    Feature fewest  # cards in a rival's hand
    Feature danger  # that, and the cards of the next seat
    Feature last_seat
    Feature to_beat  # its form, the seat that played it, and that seat's cards
    bint has_played


cdef inline FeatureSet feature_set() noexcept nogil:
    return FeatureSet(
        version=1, policy_rows=POLICY_ROWS, critic_rows=CRITIC_ROWS, return_unit=20, pace=0
    )


cdef inline void group_moves(
    const FourAFourPosition* position, const PublicFacts* facts, Groups* groups
) noexcept nogil:
    groups.legal = legal_moves(position)
    groups.lowest = groups.legal.words[0]
    groups.count = count_moves(&groups.legal)


cdef inline Feature form_of(int move) noexcept nogil:
    return Feature(
        (move >= FIRST_SINGLE) + (move >= FIRST_PAIR) + (move >= FIRST_DRAGON)
        + (move >= FIRST_DOUBLE_DRAGON) + (move >= FIRST_SMALL_BOMB) + (move >= FIRST_BIG_BOMB)
        + (move >= FORK) + (move >= HOOK),
        NUM_FORMS,
    )


cdef inline Feature roughly(int count) noexcept nogil:
    """0, 1, 2, 3 or 4, 5 to 8, or more."""
    # One hexadecimal digit for each count, from the right.
    return Feature(<Mask>0x5444433210 >> 4 * capped(count, 9) & 7, 6)


cdef inline Feature copies_of(Holding holding, int rank) noexcept nogil:
    return how_many(holding & all_copies_of(bit(rank)), 5)


cdef inline int cards_above(Holding holding, int rank) noexcept nogil:
    return count_bits(holding & all_copies_of(bits_below(NUM_RANKS) & -bit(rank + 1)))


cdef inline bint doubles_penalty(Holding holding) noexcept nogil:
    return has_rocket(holding) | has_both_jokers(holding)


cdef inline Feature prospects_of(const Plan* plan, Holding theirs) noexcept nogil:
    """The combinations that give up the lead, and those that keep it against all but bombs."""
    cdef int bombs = count_bits(plan.bombs) + plan.rockets
    cdef int masters = (
        count_bits(plan.singles >> highest_bit(held_at_least(theirs, 1) | 1))
        + count_bits(plan.pairs >> highest_bit(held_at_least(theirs, 2) | 1))
    )
    return cross3(
        category(turns_in(plan) - masters - bombs, 8), category(masters, 3), category(bombs, 3)
    )


cdef inline Feature weak_parts(const Plan* plan) noexcept nogil:
    return cross4(
        how_many(plan.singles & bits_below(RANK_JACK), 5),
        how_many(plan.pairs & bits_below(RANK_JACK), 4),
        how_many((plan.singles | plan.pairs) >> (RANK_ACE + 1), 4),
        category(plan.dragons, 3),
    )


cdef inline void describe_ranks(
    RowList* rows, int block, Holding holding, Holding theirs
) noexcept nogil:
    cdef Mask ranks = held_at_least(holding, 1)
    cdef int rank
    while ranks:
        rank = pop_lowest_bit(&ranks)
        activate(rows, block, cross3(
            category(rank, NUM_RANKS), copies_of(holding, rank), copies_of(theirs, rank)
        ))


cdef inline Outlook outlook_of(
    const FourAFourPosition* position, const PublicFacts* facts
) noexcept nogil:
    cdef int seat = position.turn.player
    cdef int fewest = NUM_CARDS
    cdef Outlook outlook
    cdef int step
    outlook.holding = position.holdings[seat]
    outlook.theirs = holding_less(holding_of(bits_below(NUM_CARDS)), outlook.holding)
    for step in range(PLAYERS):
        outlook.theirs = holding_less(outlook.theirs, facts.played[step])
    if facts.gone:
        outlook.theirs = holding_less(outlook.theirs, facts.gone)
    for step in range(1, PLAYERS):
        fewest = min(fewest, facts.hand_sizes[(seat + step) & 3])
    outlook.plan = plan_for(outlook.holding)
    outlook.leads = whether(position.to_beat == NOTHING)
    outlook.fewest = roughly(fewest)
    outlook.danger = cross(outlook.fewest, roughly(facts.hand_sizes[(seat + 1) & 3]))
    outlook.last_seat = category((position.last_player - seat) & 3, PLAYERS)
    outlook.to_beat = cross3(
        form_of(position.to_beat),
        outlook.last_seat,
        roughly(facts.hand_sizes[position.last_player]),
    )
    outlook.has_played = has_bit(position.has_played, seat)
    return outlook


cdef inline void describe_outlook(
    RowList* rows, const FourAFourPosition* position, const PublicFacts* facts,
    const Outlook* outlook,
) noexcept nogil:
    cdef Holding theirs = outlook.theirs
    cdef Feature feature
    cdef int step, seat
    activate(rows, RULES, cross4(
        category(position.options.settlement, 2),
        whether(position.options.forks),
        category(position.turn.phase - PHASE_PLAY, 3),
        outlook.last_seat,
    ))
    activate(rows, TO_BEAT, category(position.to_beat, NUM_MOVES))
    activate(rows, OWN_PROSPECTS, prospects_of(&outlook.plan, theirs))
    for step in range(PLAYERS):
        seat = (position.turn.player + step) & 3
        feature = cross3(
            category(facts.hand_sizes[seat], 15),
            whether(has_bit(position.has_played, seat)),
            category(cards_above(facts.played[seat], RANK_ACE), 4),
        )
        activate(rows, SEATS + step * feature.span, feature)
    activate(rows, HIGH_CARDS, cross3(
        category(cards_above(theirs, RANK_ACE + 2), 3),
        copies_of(theirs, RANK_ACE + 2),
        copies_of(theirs, RANK_ACE + 1),
    ))
    activate(rows, THEIR_BOMBS, cross3(
        how_many(held_at_least(theirs, 3), 9),
        how_many(held_at_least(theirs, 4), 4),
        whether(has_rocket(theirs)),
    ))
    describe_ranks(rows, RANKS, outlook.holding, theirs)


cdef inline Holding holding_after(const FourAFourPosition* position, int move) noexcept nogil:
    cdef Holding holding = position.holdings[position.turn.player]
    if move >= FORK:
        return without(holding, bit(position.to_beat - FIRST_SINGLE), 2 if move == FORK else 1)
    return holding if move == PASS else after_playing(holding, move)


cdef inline void describe_move(
    RowList* rows, const FourAFourPosition* position, const Outlook* outlook, int move
) noexcept nogil:
    cdef Holding after = holding_after(position, move)
    cdef Holding gone = outlook.holding ^ after
    cdef Holding theirs = outlook.theirs
    cdef int top = highest_bit((gone | gone >> 16 | gone >> 32 | gone >> 48) & 0xFFFF | 1)
    cdef Plan plan = outlook.plan if move == PASS else plan_for(after)
    cdef Feature form = form_of(move)
    cdef Feature use = cross(form, outlook.leads)
    cdef int copies = min(max(count_bits(gone & all_copies_of(bit(top))), 1), 4)
    cdef Holding rivals = theirs if copies == 1 else held_at_least(theirs, copies)
    cdef Feature beaters = roughly(cards_above(rivals, top))
    cdef Feature turns = category(turns_in(&plan), 7)
    cdef Feature prospects = prospects_of(&plan, theirs)
    cdef Mask like_it = plan.pairs if form.value == FORM_PAIR else plan.singles
    cdef Mask forkable = held_at_least(after, 2) & held_at_least(theirs, 1)
    activate(rows, MOVE, cross(category(move, NUM_MOVES), outlook.leads))
    activate(rows, PLAN_COST, cross(use, category(max(plan.cost - outlook.plan.cost + 5, 0), 18)))
    activate(rows, BEATERS, cross3(use, beaters, turns))
    activate(rows, PROSPECTS, cross(prospects, category(beaters.value if move != PASS else 6, 7)))
    activate(rows, WEAK_PARTS, cross(weak_parts(&plan), whether(move == PASS)))
    activate(rows, CARDS_LEFT, cross3(form, how_many(after, 14), outlook.fewest))
    activate(rows, DANGER, cross3(use, outlook.danger, Feature(beaters.value // 2, 3)))
    activate(rows, ANSWER, cross(form, outlook.to_beat))
    activate(rows, COPIES, cross4(
        use, copies_of(after, top), copies_of(theirs, top), whether(position.options.forks)
    ))
    # Whether it keeps a combination of the same form to win the lead back with.
    activate(rows, REENTRY, cross4(
        use,
        how_many(like_it & bits_below(top), 3),
        how_many(like_it >> top, 3),
        roughly(cards_above(theirs, highest_bit(like_it | 1))),
    ))
    activate(rows, PENALTY, cross4(
        whether(doubles_penalty(after)),
        whether((move != PASS) | outlook.has_played),
        outlook.fewest,
        category(count_bits(forkable) * position.options.forks, 4),
    ))
    activate(rows, EXTREMES, cross3(
        category(highest_bit(held_at_least(after, 1) | 1), NUM_RANKS),
        category(lowest_bit(plan.singles | bit(NUM_RANKS)) // 2, 8),
        category(turns.value // 2, 3),
    ))


cdef inline int describe_moves(
    const FourAFourPosition* options, const Decision* decisions, int count, MoveFeatures* active
) noexcept nogil:
    """One position at a time, since plans do not fit in lanes."""
    cdef const FourAFourPosition* position = <const FourAFourPosition*>decisions.position
    cdef Outlook outlook = outlook_of(position, decisions.facts)
    cdef RowList rows = shared_rows(active, 0, 0)
    cdef MoveSet moves = decisions.groups.legal
    cdef int index
    describe_outlook(&rows, position, decisions.facts, &outlook)
    end_shared(active, 0, rows)
    for index in range(decisions.groups.count):
        rows = own_rows(active, index)
        describe_move(&rows, position, &outlook, pop_move(&moves))
    end_moves(active, rows, 4)
    return 1


cdef inline Feature best_answer(const FourAFourPosition* position, int seat) noexcept nogil:
    """The seat cannot beat the last combination, can with a bomb alone, or can without one."""
    cdef MoveSet moves = combinations_in(position.holdings[seat], position.to_beat >= FIRST_DRAGON)
    cdef int word, move
    for word in range(MOVE_WORDS):
        moves.words[word] &= position.answers.words[word]
    move = pop_move(&moves)
    return category(0 if move < 0 else 1 if move >= FIRST_SMALL_BOMB else 2, 3)


cdef inline void describe_seats(
    const FourAFourPosition* position, SeatFeatures* active
) noexcept nogil:
    cdef RowList rows
    cdef Plan plans[PLAYERS]
    cdef Holding holding, theirs
    cdef int form_to_beat = (
        form_of(position.to_beat).value if position.turn.phase == PHASE_PLAY else 6
    )
    cdef int seat, step, other, least_cost, fewest_turns
    for seat in range(PLAYERS):
        plans[seat] = plan_for(position.holdings[seat])
    for seat in range(PLAYERS):
        rows = seat_rows(active, seat)
        activate(&rows, CRITIC_RULES, cross(
            category(position.options.settlement, 2), whether(position.options.forks)
        ))
        holding = position.holdings[seat]
        theirs = 0  # the most that any one rival has of each rank
        least_cost = fewest_turns = NUM_CARDS
        for step in range(1, PLAYERS):
            other = (seat + step) & 3
            theirs |= position.holdings[other]
            least_cost = min(least_cost, plans[other].cost)
            fewest_turns = min(fewest_turns, turns_in(&plans[other]))
        activate(&rows, SEAT_PROSPECTS, prospects_of(&plans[seat], theirs))
        activate(&rows, SEAT_WEAK_PARTS, weak_parts(&plans[seat]))
        activate(&rows, SEAT_COST, cross(
            category(max(plans[seat].cost + 4, 0) // 2, 16),
            category(max(least_cost + 4, 0) // 2, 12),
        ))
        activate(&rows, SEAT_PENALTY, cross4(
            how_many(holding, 15),
            whether(doubles_penalty(holding)),
            whether(has_bit(position.has_played, seat)),
            category(fewest_turns, 6),
        ))
        activate(&rows, SEAT_TURN, cross5(
            category((seat - position.turn.player) & 3, PLAYERS),
            category((seat - position.last_player) & 3, PLAYERS),
            best_answer(position, seat),
            category(form_to_beat, 7),
            category(turns_in(&plans[seat]) - 1, 4),
        ))
        describe_ranks(&rows, SEAT_RANKS, holding, theirs)
        end_seat(active, seat, rows)
