# cython: language_level=3, cdivision=True
"""A policy's features in games where the highest card of the suit led takes unwanted points."""

from cardcore.base.bits cimport Mask, bit, lowest_bit
from cardcore.base.deck cimport MAX_SEATS, SUITS
from cardcore.base.shorts cimport count_bits as count_each, equal, greater, where
from cardcore.base.vector cimport Shorts
from cardcore.parts.features.active cimport Decision, MoveFeatures
from cardcore.parts.features.categorical cimport (
    LaneFeature,
    RowList,
    activate,
    categories,
    cross,
    cross3,
    cross4,
    cross5,
    each,
    lane_feature,
    which,
)
from cardcore.parts.features.lanes cimport (
    MOST_AROUND,
    NO_CARD,
    CardColumns,
    Cards,
    Column,
    SharedRows,
    Standing,
    activate_where,
    cards_in_lanes,
    cards_of,
    fill_quads,
    how_many_each,
    how_many_in_all,
    is_zero,
    list_fours,
    lower_cards,
    meet,
    num_vectors,
    numbers,
    pick,
    repeat,
    same_set,
    sets,
    share,
    share_by_suit,
    share_cards,
    share_where,
    standing_of,
    up_to_highest,
)
from cardcore.parts.features.tricks cimport (
    FOLLOWING,
    four_bits_apart,
    seat_after,
    steps_to,
    suit_around,
    task_of,
    unplayed_cards,
    void_suits,
    voids_in,
)
from cardcore.parts.passing cimport Passing
from cardcore.parts.trick cimport TrickPosition, Tricks, without_touching
from cardcore.parts.turn cimport PHASE_PASS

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

# What the movers know, as it is gathered. All before `held` are columns.
cdef struct Inputs:
    Column hand
    Column lowest  # of each group
    Column unplayed
    Column on_table
    Column passed
    Column received
    Column run_starts  # in a pass, the lowest of each run of touching cards; else the hand
    Column lacks[MAX_SEATS - 1]  # from the seat to the left on
    Column is_passing
    Column direction
    Column size  # of the trick
    Column winner  # counted from the mover; 0 before the lead
    Column strength  # of the winning card
    Column finished  # tricks
    CardColumns held
    CardColumns candidates
    # Whether any position has these.
    bint any_passing
    bint any_picks
    bint any_led

# The suits of the penalty card and the prize. Once one has been taken, its number is no suit's.
cdef struct LiveSuits:
    Shorts penalty
    Shorts prize

# The same in lanes, with what follows from it.
cdef struct Outlook:
    Shorts hand
    Shorts theirs  # the cards in other hands, or face down
    Shorts on_table
    Shorts passed  # the mover's picks that are not yet played
    Shorts received
    Shorts behind  # the cards that a seat yet to play to this trick may hold
    Shorts is_passing
    Shorts is_led
    Shorts waiting  # how many seats play after the mover
    Shorts to_beat  # a higher card would be the best of the trick so far
    Shorts voids[MAX_SEATS - 1]
    # For each suit, about the suit that the trick has once a card of that suit is played: how many
    # waiting seats lack it, plus 8 if one of those may hold the penalty card.
    Shorts voids_behind
    Cards winning
    LiveSuits live
    LaneFeature task
    LaneFeature direction
    LaneFeature penalty_place
    LaneFeature table_points

# One vector of candidates.
cdef struct Candidates:
    Cards cards
    Standing standing
    Shorts mine  # in each card's suit
    LaneFeature card_type
    LaneFeature wins  # whether the card would be the best of the trick so far
    LaneFeature place_in_run  # in a pass


cdef inline int suit_of_lowest(Mask cards, const Stakes* stakes) noexcept nogil:
    return <unsigned>lowest_bit(cards) // stakes.suit_size


cdef inline Shorts has(Shorts cards, Mask card, const Stakes* stakes) noexcept nogil:
    return meet(cards, same_set(card, stakes.suit_size))


cdef inline Shorts suit_if_live(const Stakes* stakes, Mask card, Shorts live) noexcept nogil:
    return each(suit_of_lowest(card, stakes)) | ~has(live, card, stakes)


cdef inline LiveSuits live_suits(const Stakes* stakes, Shorts live) noexcept nogil:
    cdef LiveSuits suits
    suits.penalty = suit_if_live(stakes, stakes.penalty, live)
    suits.prize = suit_if_live(stakes, stakes.prize, live) if stakes.prize else each(-1)
    return suits


cdef inline Shorts types_around(
    const Cards* cards, Mask special, Shorts suit, int card_type
) noexcept nogil:
    cdef Shorts card = each(lowest_bit(special))
    return equal(cards.suit, suit) & (
        each(card_type) + greater(card, cards.card) - greater(cards.card, card)
    )


cdef inline LaneFeature types_of(
    const Cards* cards, const Stakes* stakes, const LiveSuits* live
) noexcept nogil:
    cdef Shorts types = equal(cards.suit, each(suit_of_lowest(stakes.hearts, stakes))) & each(HEART)
    types |= types_around(cards, stakes.penalty, live.penalty, PENALTY_CARD)
    if stakes.prize:
        types |= types_around(cards, stakes.prize, live.prize, PRIZE_CARD)
    return lane_feature(types, NUM_CARD_TYPES)


cdef inline LaneFeature held_card(LaneFeature card_type, const Standing* standing) noexcept nogil:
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


cdef inline void start_gathering(Inputs* inputs) noexcept nogil:
    inputs.any_passing = inputs.any_picks = inputs.any_led = False


cdef inline void gather(
    Inputs* inputs, int at, const Stakes* stakes, const Decision* decision, const Passing* passing,
    Mask special,
) noexcept nogil:
    """In a pass, the `special` cards touch no others."""
    cdef const TrickPosition* position = <const TrickPosition*>decision.position
    cdef const Tricks* tricks = &position.tricks
    cdef int seat = position.turn.player
    cdef Mask hand = tricks.hands[seat]
    cdef int step, giver
    inputs.hand.of[at] = inputs.run_starts.of[at] = hand
    inputs.lowest.of[at] = decision.groups.lowest
    inputs.unplayed.of[at] = unplayed_cards(decision.facts, stakes.deck, stakes.most_players)
    inputs.on_table.of[at] = tricks.on_table
    for step in range(1, stakes.players):
        inputs.lacks[step - 1].of[at] = decision.facts.lacks[seat_after(seat, step, stakes.players)]
    inputs.direction.of[at] = passing.offset
    inputs.size.of[at] = tricks.size
    inputs.winner.of[at] = steps_to(seat, tricks.winner, stakes.players)
    inputs.strength.of[at] = tricks.winning_strength
    inputs.finished.of[at] = tricks.finished
    inputs.any_led |= tricks.size
    inputs.is_passing.of[at] = inputs.passed.of[at] = inputs.received.of[at] = 0
    if passing.per_seat:
        inputs.any_picks = True
        inputs.passed.of[at] = all_picks_of(passing, seat, stakes.picks)
        if position.turn.phase == PHASE_PASS:
            inputs.any_passing = True
            inputs.is_passing.of[at] = 0xFFFF
            inputs.run_starts.of[at] = without_touching(
                hand, stakes.deck, special, four_bits_apart(stakes.suit_size)
            )
        else:
            giver = steps_to(passing.offset, seat, stakes.players)
            inputs.received.of[at] = all_picks_of(passing, giver, stakes.picks)


cdef inline void end_gathering(Inputs* inputs, int count) noexcept nogil:
    list_fours(&inputs.held, &inputs.hand, count)
    list_fours(&inputs.candidates, &inputs.lowest, count)
    fill_quads(&inputs.hand, <Column*>&inputs.held, count)


cdef inline LaneFeature place_of(
    const Stakes* stakes, const Outlook* outlook, Mask card
) noexcept nogil:
    return lane_feature(
        (
            has(outlook.hand, card, stakes) & each(IN_HAND)
            | has(outlook.on_table, card, stakes) & each(ON_TABLE)
            | has(outlook.theirs, card, stakes) & each(UNSEEN)
        ) + (has(outlook.passed, card, stakes) & each(PASSED_ON - UNSEEN)),
        NUM_PLACES,
    )


cdef inline void look_behind(
    Outlook* outlook, const Stakes* stakes, const Inputs* inputs
) noexcept nogil:
    cdef Shorts penalty_voids = each(0)
    cdef Shorts is_behind, possible, voids
    cdef int step
    outlook.behind = outlook.voids_behind = each(0)
    for step in range(1, stakes.players):
        is_behind = greater(outlook.waiting, each(step - 1))
        possible = outlook.theirs & ~sets(&inputs.lacks[step - 1], stakes.suit_size) & is_behind
        if inputs.any_picks:
            possible &= ~outlook.passed | equal(numbers(&inputs.direction), each(step))
        outlook.voids[step - 1] = voids = voids_in(&inputs.lacks[step - 1], stakes.suit_size)
        outlook.behind |= possible
        outlook.voids_behind -= voids & is_behind
        penalty_voids |= voids & has(possible, stakes.penalty, stakes)
    voids = outlook.voids_behind | penalty_voids & each(8)
    outlook.voids_behind = where(outlook.is_led, pick(voids, outlook.winning.suit), voids)


cdef inline void find_outlook(
    Outlook* outlook, const Stakes* stakes, const Inputs* inputs
) noexcept nogil:
    cdef Shorts unplayed = sets(&inputs.unplayed, stakes.suit_size)
    cdef Shorts size = numbers(&inputs.size)
    cdef Shorts hearts
    outlook.hand = sets(&inputs.hand, stakes.suit_size)
    outlook.theirs = unplayed & ~outlook.hand
    outlook.on_table = sets(&inputs.on_table, stakes.suit_size)
    outlook.passed = outlook.received = outlook.is_passing = each(0)
    if inputs.any_picks:
        outlook.passed = sets(&inputs.passed, stakes.suit_size) & unplayed
        outlook.received = sets(&inputs.received, stakes.suit_size)
        outlook.is_passing = numbers(&inputs.is_passing)
    outlook.live = live_suits(stakes, unplayed | outlook.on_table)
    outlook.is_led = greater(size, each(0))
    outlook.waiting = each(stakes.players - 1) - size
    outlook.winning = cards_in_lanes(numbers(&inputs.strength) - each(1), stakes.suit_size)
    outlook.task = task_of(
        ~outlook.is_passing, outlook.is_led, ~is_zero(pick(outlook.hand, outlook.winning.suit))
    )
    outlook.to_beat = where(
        greater(outlook.task.value, each(FOLLOWING)), each(NO_CARD), outlook.winning.card
    )
    outlook.direction = categories(numbers(&inputs.direction), 4)
    outlook.penalty_place = place_of(stakes, outlook, stakes.penalty)
    hearts = repeat(how_many_each(outlook.on_table, 4).value, suit_of_lowest(stakes.hearts, stakes))
    outlook.table_points = categories(hearts | has(outlook.on_table, stakes.penalty, stakes), 5)
    look_behind(outlook, stakes, inputs)


cdef inline LaneFeature seats_waiting(const Stakes* stakes, const Outlook* outlook) noexcept nogil:
    return categories(outlook.waiting, stakes.seat_span)


cdef inline Shorts steps_to_winner(const Outlook* outlook, const Inputs* inputs) noexcept nogil:
    return numbers(&inputs.winner) & outlook.is_led


cdef inline void describe_outlook(
    SharedRows* shared, const DuckingBlocks* blocks, const Stakes* stakes, const Inputs* inputs,
    const Outlook* outlook, LaneFeature situation,
) noexcept nogil:
    """`situation` is what most changes the worth of a trick in the game at hand."""
    cdef LaneFeature waiting = seats_waiting(stakes, outlook)
    cdef LaneFeature winner = categories(steps_to_winner(outlook, inputs), stakes.seat_span)
    cdef LaneFeature task = outlook.task
    cdef Mask suit = suit_around(lowest_bit(stakes.penalty), stakes.suit_size)
    cdef Shorts over_penalty = same_set(suit & -(stakes.penalty << 1), stakes.suit_size)
    cdef Shorts under_penalty = same_set(suit & (stakes.penalty - 1), stakes.suit_size)
    cdef LaneFeature voids
    cdef Standing standing
    cdef Cards cards
    cdef int index
    share(shared, blocks.stage, cross3(how_many_in_all(outlook.hand, 19), waiting, task))
    share(shared, blocks.penalty_place, cross4(
        outlook.penalty_place, outlook.direction, task, waiting
    ))
    share(shared, blocks.trick, cross4(situation, winner, outlook.table_points, task))
    share(shared, blocks.penalty_guards, cross4(
        outlook.penalty_place,
        how_many_in_all(outlook.hand & over_penalty, 3),
        how_many_in_all(outlook.theirs & over_penalty, 3),
        how_many_in_all(outlook.hand & under_penalty, 6),
    ))
    if inputs.any_led:
        share_where(shared, outlook.is_led, blocks.winning_card, cross3(
            types_of(&outlook.winning, stakes, &outlook.live),
            how_many_each(pick(outlook.behind, outlook.winning.suit) & -outlook.winning.bit, 8),
            waiting,
        ))
    for index in range(min(stakes.players, stakes.seat_span) - 1):
        voids = void_suits(outlook.voids[index])
        share(shared, blocks.voids + index * voids.span, voids)
    share_by_suit(shared, blocks.suit_lengths, cross(
        how_many_each(outlook.hand, 9), how_many_each(outlook.theirs, 14)
    ))
    for index in range(num_vectors(&inputs.held)):
        cards = cards_of(&inputs.held, index, stakes.suit_size)
        standing = standing_of(&cards, pick(outlook.theirs, cards.suit))
        share_cards(
            shared, &inputs.held, index, blocks.hand,
            held_card(types_of(&cards, stakes, &outlook.live), &standing),
        )


cdef inline void join_runs(Candidates* moves, Shorts run_starts) noexcept nogil:
    """In a pass, let the lowest of each run of touching cards stand for all of the run.

    Only `place_in_run` tells them apart, since the card that is kept may duck under the other.
    """
    cdef Shorts starts = pick(run_starts, moves.cards.suit)
    cdef Shorts up_to_card = moves.cards.bit + moves.cards.bit - each(1)
    cdef Shorts up_to_start = up_to_highest(starts & up_to_card)
    cdef Shorts higher = moves.mine & ~up_to_card
    moves.place_in_run = cross(
        how_many_each(moves.mine & up_to_card & ~up_to_start, 3),
        which(~is_zero(higher & -higher & ~starts)),
    )
    moves.cards.card -= count_each(up_to_card & ~up_to_start)
    moves.cards.bit = up_to_start ^ up_to_start >> 1


cdef inline Candidates candidates_of(
    const Stakes* stakes, const Inputs* inputs, const Outlook* outlook, int index
) noexcept nogil:
    cdef Candidates moves
    moves.cards = cards_of(&inputs.candidates, index, stakes.suit_size)
    moves.mine = pick(outlook.hand, moves.cards.suit)
    moves.standing = standing_of(&moves.cards, pick(outlook.theirs, moves.cards.suit))
    moves.card_type = types_of(&moves.cards, stakes, &outlook.live)
    moves.wins = which(greater(moves.cards.card, outlook.to_beat))
    moves.place_in_run = lane_feature(each(0), 6)
    if inputs.any_passing:
        join_runs(&moves, sets(&inputs.run_starts, stakes.suit_size))
    return moves


cdef inline LaneFeature rank_of_lowest(Shorts mine, Shorts theirs, size_t span) noexcept nogil:
    """From 1, among their cards; or 0 if there is none."""
    return how_many_each((mine ^ (mine - each(1))) & (mine | theirs) & ~is_zero(mine), span)


cdef inline LaneFeature cost_of(LaneFeature card_type) noexcept nogil:
    """1 for a heart, and 2 for the penalty card."""
    cdef Shorts is_penalty = equal(card_type.value, each(PENALTY_CARD))
    return lane_feature(-equal(card_type.value, each(HEART)) - is_penalty - is_penalty, 3)


cdef inline void describe_cards(
    RowList* rows, const DuckingBlocks* blocks, const Stakes* stakes, const Outlook* outlook,
    const Candidates* moves, LaneFeature situation,
) noexcept nogil:
    cdef const Cards* cards = &moves.cards
    cdef Shorts theirs = moves.standing.theirs
    cdef Shorts kept = moves.mine ^ cards.bit
    cdef Shorts behind = pick(outlook.behind, cards.suit)
    cdef Shorts voids = pick(outlook.voids_behind, cards.suit)
    cdef Shorts direction = outlook.direction.value
    cdef LaneFeature waiting = seats_waiting(stakes, outlook)
    cdef LaneFeature use = cross(moves.card_type, outlook.task)
    cdef LaneFeature length = how_many_each(kept, 7)
    # Beyond its place: whether a seat behind may hold the penalty card, and may discard it.
    cdef Shorts dangers = (voids >> 3) - has(outlook.behind, stakes.penalty, stakes)
    cdef LaneFeature threat = lane_feature(
        outlook.penalty_place.value + dangers + dangers, NUM_PLACES + 4
    )
    voids &= each(7)
    activate(rows, blocks.card, cross(
        lane_feature(cards.card, SUITS * stakes.suit_size),
        lane_feature(outlook.task.value + ((direction - each(1)) & outlook.is_passing), 6),
    ))
    activate(rows, blocks.standing, held_card(use, &moves.standing))
    activate(rows, blocks.length, cross3(use, length, categories(moves.standing.length, 12)))
    activate(rows, blocks.own_lower, cross3(
        use, length, how_many_each(lower_cards(cards, moves.mine), 6)
    ))
    activate(rows, blocks.cost, cross5(
        moves.wins, waiting, outlook.table_points, situation, cost_of(moves.card_type)
    ))
    activate(rows, blocks.threat, cross5(
        moves.wins, waiting, threat, moves.card_type, categories(voids, 3)
    ))
    # How safe the suit is once the card has gone.
    activate(rows, blocks.safety, cross3(
        use, rank_of_lowest(kept, theirs, 8), rank_of_lowest(kept & (kept - each(1)), theirs, 9)
    ))
    activate(rows, blocks.pass_signs, cross5(
        use,
        how_many_each(theirs & ~up_to_highest(moves.mine), 4),
        how_many_each(pick(outlook.passed, cards.suit), 3),
        categories(pick(outlook.received, cards.suit), 2),
        which(equal(direction, each(1))),
    ))
    activate(rows, blocks.win_chance, cross4(
        categories((outlook.waiting + each(1) - voids) & -moves.wins.value, stakes.seat_span + 1),
        how_many_each(behind & -cards.bit, 6),
        how_many_each(lower_cards(cards, behind), 8),
        situation,
    ))


cdef inline void describe_picks(
    RowList* rows, const MoveFeatures* active, const DuckingBlocks* blocks, const Outlook* outlook,
    const Candidates* moves, LaneFeature situation,
) noexcept nogil:
    activate_where(rows, active, outlook.is_passing, blocks.pick, cross4(
        situation, moves.card_type, moves.place_in_run, how_many_in_all(outlook.passed, 3)
    ))
