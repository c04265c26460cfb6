# cython: language_level=3, cdivision=True
"""What a policy and its critic see of Hearts: the ducking game, with moons and the bonuses."""

from libc.stdint cimport uint16_t

from cardcore.base.bits cimport EACH_BYTE, Mask, bit, bits_below, count_bits, lowest_bit
from cardcore.base.deck cimport HEARTS, SPADES, SUIT_SIZE, TWOS
from cardcore.base.shorts cimport count_bits as count_each, equal, greater, where
from cardcore.base.vector cimport Shorts, excess
from cardcore.games.hearts.position cimport (
    FEWEST_PLAYERS,
    JACK_OF_DIAMONDS,
    MOON_OFF,
    MOST_PLAYERS,
    NUM_CARDS,
    PICKS_PER_SEAT,
    QUEEN_OF_SPADES,
    QUEEN_POINTS,
    USUAL_PLAYERS,
    HeartsPosition,
)
from cardcore.games.hearts.rules cimport sift
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.active cimport (
    MOST_POSITIONS,
    Decision,
    FeatureSet,
    Groups,
    MoveFeatures,
    SeatFeatures,
    is_under_way,
)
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
    end_shared,
    for_all,
    how_many,
    lane_feature,
    seat_rows,
    shared_rows,
    smaller,
    whether,
)
from cardcore.parts.features.ducking cimport (
    UNSEEN,
    Candidates,
    DuckingBlocks,
    Inputs,
    Outlook,
    Stakes,
    candidates_of,
    cost_of,
    describe_cards,
    describe_outlook,
    describe_picks,
    end_gathering,
    find_outlook,
    gather,
    place_of,
    seats_waiting,
    start_gathering,
    steps_to_winner,
)
from cardcore.parts.features.ducking_critic cimport (
    CriticBlocks,
    OpenTable,
    describe_open_seat,
    lay_open,
)
from cardcore.parts.features.lanes cimport (
    QUADS,
    Column,
    SharedRows,
    activate_where,
    divided,
    end_positions,
    fill_quads,
    first_lane,
    four_numbers,
    how_many_each,
    how_many_in_all,
    is_empty,
    is_zero,
    load,
    num_vectors,
    numbers,
    repeat,
    rows_of_vector,
    rows_where,
    same_set,
    share,
    share_rows,
    share_where,
    total,
    up_to_highest,
)
from cardcore.parts.features.match cimport coarse_lead, fine_lead, room_left
from cardcore.parts.features.tricks cimport (
    group_cards,
    seat_after,
    steps_to,
    unplayed_cards,
    void_suits,
)
from cardcore.parts.trick cimport Tricks, deck_of, without_touching
from cardcore.parts.turn cimport PHASE_PASS

# The first row of each block of the policy's table. `ducking_blocks` has the others.
cdef enum:
    MOON_POINTS = 3150
    OWN_MOON = 3312
    MOON_STOPPER = 3536
    RIVAL_MOON = 3636
    SPADES_PLAYED = 4077
    PICKS_RECEIVED = 4137
    RULES = 4185
    JACK_PLACE = 4233
    BONUS_STAGE = 4258
    MATCH_LEAD = 4323
    MATCH_ROOM = 4371
    MATCH_VICTIM = 4395
    MATCH_RIVALS = 4495
    CARD_AND_JACK = 20487
    CARD_AND_BONUS = 21127
    CARD_AND_STANCE = 21367
    CARD_AND_VICTIM = 21767
    # Version 3, for any table but four seats with 52 cards.
    TABLE_TRICK = 22943
    TABLE_MOON = 23543
    TABLE_PASS = 24047
    FOURTH_VOIDS = 24197
    CARD_AT_TABLE = 24213
    POLICY_ROWS = 26613

# The same for the critic's table, with `critic_blocks`.
cdef enum:
    CRITIC_RULES = 0
    SEAT_MOON_POINTS = 4407
    SEAT_OWN_MOON = 4515
    SEAT_MOON_STOPPER = 4963
    SEAT_JACK = 4988
    SEAT_BONUS = 5000
    # Version 3.
    SEAT_AT_TABLE = 5130
    SEAT_TABLE_MOON = 6210
    CRITIC_ROWS = 6546

# Who can still shoot the moon. The values between are the other seats, counted from the left.
cdef enum Shooter:
    ANYONE = 0
    ONESELF = 1
    NO_ONE = 5
    NUM_SHOOTERS = 6

cdef enum:
    HEART_SUIT = 2

# What is gathered beside the `Inputs` of every ducking game.
cdef struct HeartsInputs:
    Column shooter
    Column points_taken
    Column suspect_points  # of the only seat that has points
    Column suspect_tricks
    Column spades_played  # by each rival, in a lane of its own
    Column hearts_broken
    # The extras.
    Column has_no_trick
    Column is_match
    Column stance
    Column victim

# How the match stands for the mover, with the points of this deal so far.
cdef struct Race:
    int totals[MOST_PLAYERS]  # counted from the mover
    int best_rival
    Feature lead
    Feature own_room
    Feature room  # of the rival with the highest total
    Feature stance  # its lead over the best rival, and how near the end is
    Feature victim  # the same for the rival that has the trick so far


cdef inline DuckingBlocks ducking_blocks() noexcept nogil:
    return DuckingBlocks(
        stage=0,
        penalty_place=304,
        trick=624,
        penalty_guards=1104,
        winning_card=1374,
        voids=1630,
        suit_lengths=1678,
        hand=2182,
        card=4543,
        standing=4855,
        length=8727,
        own_lower=11415,
        cost=12759,
        threat=13479,
        safety=15207,
        pass_signs=17511,
        win_chance=19047,
        pick=22367,
    )


cdef inline CriticBlocks critic_blocks() noexcept nogil:
    return CriticBlocks(
        picks=15,
        stage=143,
        trick=367,
        suit_lengths=1519,
        hand=3439,
    )


cdef inline FeatureSet feature_set() noexcept nogil:
    return FeatureSet(
        version=3, policy_rows=POLICY_ROWS, critic_rows=CRITIC_ROWS, return_unit=10, pace=7
    )


cdef inline Stakes stakes_of(const HeartsPosition* position) noexcept nogil:
    return Stakes(
        players=position.turn.players,
        most_players=MOST_PLAYERS,
        seat_span=USUAL_PLAYERS,
        suit_size=SUIT_SIZE,
        picks=PICKS_PER_SEAT,
        deck=deck_of(&position.tricks),
        hearts=HEARTS,
        penalty=bit(QUEEN_OF_SPADES),
        prize=bit(JACK_OF_DIAMONDS) if position.options.jack_of_diamonds else 0,
    )


cdef inline bint is_usual_table(const HeartsPosition* position) noexcept nogil:
    """Only four seats can share all 52 cards."""
    return deck_of(&position.tricks) == bits_below(NUM_CARDS)


cdef inline Feature seats_of(const Stakes* stakes) noexcept nogil:
    return category(stakes.players - FEWEST_PLAYERS, MOST_PLAYERS - FEWEST_PLAYERS + 1)


cdef inline Feature table_of(const Stakes* stakes) noexcept nogil:
    """The number of seats, and whether the deck is small."""
    return cross(seats_of(stakes), whether(count_bits(stakes.deck) < 40))


cdef inline void group_moves(
    const HeartsPosition* position, const PublicFacts* facts, Groups* groups
) noexcept nogil:
    cdef Stakes stakes = stakes_of(position)
    cdef Mask legal = sift(position, 0).moves
    cdef Mask live = unplayed_cards(facts, stakes.deck, MOST_PLAYERS) | position.tricks.on_table
    cdef Mask special = stakes.penalty | stakes.prize
    if position.turn.phase == PHASE_PASS:
        group_cards(groups, legal, legal)
    elif live & (HEARTS | special) or position.options.no_trick_bonus:
        group_cards(groups, legal, without_touching(legal, live, special, TWOS))
    else:
        group_cards(groups, legal, legal & -legal)


cdef inline Mask points_by_byte(const HeartsPosition* position) noexcept nogil:
    """Seats that are not at the table have none."""
    cdef Mask points = 0
    cdef int seat
    for seat in range(MOST_PLAYERS):
        points |= <Mask>position.points[seat] << 8 * seat
    return points


cdef inline Mask takers_of(Mask points) noexcept nogil:
    """The top bit of the byte of each seat that has points."""
    return (points + 0x7F * EACH_BYTE) & 0x80 * EACH_BYTE


cdef inline int first_taker(Mask points) noexcept nogil:
    """Or any seat, if there is none."""
    return lowest_bit(takers_of(points) | bit(8 * MOST_PLAYERS - 1)) >> 3


cdef inline int points_taken(Mask points) noexcept nogil:
    return points * EACH_BYTE >> 56


cdef inline int shooter_for(
    const HeartsPosition* position, Mask points, int seat, int players
) noexcept nogil:
    cdef Mask takers = takers_of(points)
    cdef int shooter = min(ONESELF + steps_to(seat, first_taker(points), players), NO_ONE - 1)
    cdef bint is_off = (takers & (takers - 1) != 0) | (position.options.moon == MOON_OFF)
    return max(shooter * (takers != 0), NO_ONE * is_off)


cdef inline Feature size_of_bonus(int points) noexcept nogil:
    return category((2 - points) // 5, 5)


cdef inline LaneFeature points_left(const HeartsPosition* options, Shorts taken) noexcept nogil:
    return categories((each(options.all_points + 1) - taken) >> 1, 14)


cdef inline LaneFeature moon_losers(Shorts hand, Shorts theirs) noexcept nogil:
    """About how many tricks a seat would lose by leading from the top: in hearts, and else."""
    cdef Shorts masters = count_each(hand & ~up_to_highest(theirs))
    cdef Shorts stoppers = count_each(theirs & (hand | -hand))
    cdef Shorts left_after_masters = excess(count_each(theirs), masters + masters)
    cdef Shorts losers = smaller(smaller(count_each(hand) - masters, stoppers), left_after_masters)
    cdef Shorts in_hearts = repeat(losers, HEART_SUIT)
    return cross(categories(in_hearts, 4), categories(total(losers) - in_hearts, 7))


cdef inline LaneFeature top_heart(Shorts hand, Shorts theirs) noexcept nogil:
    """A high heart with enough small ones beside it stops a moon."""
    cdef LaneFeature in_each = cross(
        how_many_each(theirs & ~up_to_highest(hand), 5), how_many_each(hand, 5)
    )
    return lane_feature(repeat(in_each.value, HEART_SUIT), in_each.span)


cdef inline void describe_moons(
    SharedRows* shared, const Inputs* inputs, const HeartsInputs* more, const Outlook* outlook,
    LaneFeature shooter,
) noexcept nogil:
    cdef Shorts finished = numbers(&inputs.finished)
    cdef Shorts won = numbers(&more.suspect_tricks)
    cdef LaneFeature stage = categories(divided(finished, 3), 4)
    cdef Shorts is_own = greater(each(ONESELF + 1), shooter.value)
    cdef Shorts is_open = greater(each(NO_ONE), shooter.value)
    cdef LaneFeature own_moon = cross3(
        lane_feature(shooter.value, 2), stage, moon_losers(outlook.hand, outlook.theirs)
    )
    cdef LaneFeature stopper = cross(stage, top_heart(outlook.hand, outlook.theirs))
    share(shared, MOON_POINTS, cross(shooter, categories(numbers(&more.points_taken), 27)))
    share_rows(shared, where(
        is_own,
        own_moon.value + each(OWN_MOON),
        rows_where(shared.active, is_open, MOON_STOPPER, stopper),
    ), 1)
    share_where(shared, is_open & ~is_own, RIVAL_MOON, cross3(
        categories(won, 9),
        categories(finished - won, 7),
        categories((numbers(&more.suspect_points) + each(2)) >> 2, 7),
    ))


cdef inline void describe_queen_signs(
    SharedRows* shared, const Stakes* stakes, const Inputs* inputs, const HeartsInputs* more,
    const Outlook* outlook,
) noexcept nogil:
    """The spades that a seat has played, and what it passed, hint at who has the queen."""
    cdef Shorts is_sought = equal(outlook.penalty_place.value, each(UNSEEN)) & ~outlook.is_passing
    cdef Shorts spades = load(&more.spades_played)
    cdef LaneFeature played = cross(
        categories(count_each(spades) - each(1), 4),
        lane_feature(divided(count_each(up_to_highest(spades)), 3), 5),
    )
    # A fourth rival has the third one's block.
    played.value += four_numbers(0, played.span, 2 * played.span, 2 * played.span)
    share_rows(
        shared,
        rows_where(shared.active, is_sought & ~is_zero(spades), SPADES_PLAYED, played),
        stakes.players - 1,
    )
    if inputs.any_picks:
        share_where(shared, is_sought & ~is_empty(outlook.received), PICKS_RECEIVED, cross3(
            outlook.direction,
            how_many_in_all(outlook.received & same_set(-stakes.penalty, SUIT_SIZE), 3),
            how_many_in_all(outlook.received & same_set(HEARTS, SUIT_SIZE), 4),
        ))


cdef inline Race race_of(const Decision* decision, int players) noexcept nogil:
    cdef const HeartsPosition* position = <const HeartsPosition*>decision.position
    cdef const Tricks* tricks = &position.tricks
    cdef int winner = steps_to(position.turn.player, tricks.winner, players) if tricks.size else 0
    cdef int target = decision.sheet.target
    cdef int step, seat, worst_rival
    cdef Race race
    for step in range(MOST_PLAYERS):
        seat = seat_after(position.turn.player, min(step, players), players)
        race.totals[step] = decision.sheet.totals[seat] + position.points[seat]
    race.best_rival = worst_rival = race.totals[1]
    for step in range(2, players):
        race.best_rival = min(race.best_rival, race.totals[step])
        worst_rival = max(worst_rival, race.totals[step])
    race.lead = coarse_lead(race.best_rival - race.totals[0], QUEEN_POINTS)
    race.own_room = room_left(target - race.totals[0], QUEEN_POINTS)
    race.room = room_left(target - worst_rival, QUEEN_POINTS)
    race.stance = cross(race.lead, category(min(race.room.value, race.own_room.value), 5))
    race.victim = cross3(
        race.lead,
        category((race.totals[winner] - race.best_rival + 9) // 10 + 1 if winner else 0, 5),
        category(room_left(target - race.totals[winner], QUEEN_POINTS).value, 5),
    )
    return race


cdef inline void describe_race(
    RowList* rows, const Race* race, int players, int target
) noexcept nogil:
    cdef Feature rival
    cdef int step
    activate(rows, MATCH_LEAD, cross(
        fine_lead(race.best_rival - race.totals[0], QUEEN_POINTS), race.room
    ))
    activate(rows, MATCH_ROOM, cross(race.lead, race.own_room))
    activate(rows, MATCH_VICTIM, race.victim)
    for step in range(1, players):
        rival = cross3(
            coarse_lead(race.totals[step] - race.totals[0], QUEEN_POINTS),
            whether(race.totals[step] == race.best_rival),
            whether(target - race.totals[step] <= QUEEN_POINTS),
        )
        activate(rows, MATCH_RIVALS + (min(step, USUAL_PLAYERS - 1) - 1) * rival.span, rival)


cdef inline void describe_table(
    SharedRows* shared, const HeartsPosition* options, const Stakes* stakes, const Inputs* inputs,
    const HeartsInputs* more, const Outlook* outlook, LaneFeature shooter,
) noexcept nogil:
    """What the features of the usual table cannot tell apart."""
    cdef LaneFeature table = for_all(table_of(stakes))
    share(shared, TABLE_TRICK, cross4(
        table,
        categories(outlook.waiting, MOST_PLAYERS),
        categories(steps_to_winner(outlook, inputs), MOST_PLAYERS),
        outlook.task,
    ))
    share(shared, TABLE_MOON, cross3(
        table, shooter, points_left(options, numbers(&more.points_taken))
    ))
    share(shared, TABLE_PASS, cross3(
        table, categories(numbers(&inputs.direction), MOST_PLAYERS), outlook.penalty_place
    ))
    if stakes.players > USUAL_PLAYERS:
        share(shared, FOURTH_VOIDS, void_suits(outlook.voids[USUAL_PLAYERS - 1]))


cdef inline void gather_more(
    HeartsInputs* more, int at, const Decision* decision, int players
) noexcept nogil:
    cdef const HeartsPosition* position = <const HeartsPosition*>decision.position
    cdef Mask points = points_by_byte(position)
    cdef int seat = position.turn.player
    cdef int step
    more.shooter.of[at] = shooter_for(position, points, seat, players)
    more.points_taken.of[at] = points_taken(points)
    more.suspect_points.of[at] = position.points[first_taker(points)]
    more.suspect_tricks.of[at] = position.tricks.won[first_taker(points)]
    more.hearts_broken.of[at] = position.hearts_broken
    for step in range(1, players):
        (<uint16_t*>&more.spades_played.of[at])[step - 1] = (
            decision.facts.played[seat_after(seat, step, players)] >> lowest_bit(SPADES)
        )


cdef inline void describe_decisions(
    const HeartsPosition* options, const Decision* decisions, int count, MoveFeatures* active,
    bint any_match, bint has_extras,
) noexcept nogil:
    """The extras are the two bonuses, a match that is under way, and the other tables."""
    cdef Stakes stakes = stakes_of(options)
    if not has_extras:
        stakes.players = stakes.most_players = USUAL_PLAYERS
        stakes.prize = 0
    cdef Mask special = stakes.penalty | stakes.prize | stakes.deck & -stakes.deck
    cdef int bonus_points = options.options.no_trick_bonus * has_extras
    cdef bint is_other_table = has_extras and not is_usual_table(options)
    cdef DuckingBlocks blocks = ducking_blocks()
    cdef SharedRows shared = SharedRows(active, 0, count == 1)
    cdef RowList rows = rows_of_vector(active, 0)
    cdef const HeartsPosition* position
    cdef Race races[MOST_POSITIONS]
    cdef HeartsInputs more
    cdef Inputs inputs
    cdef Outlook outlook
    cdef Candidates moves
    cdef int index
    start_gathering(&inputs)
    for index in range(count):
        position = <const HeartsPosition*>decisions[index].position
        gather(&inputs, index, &stakes, &decisions[index], &position.passing, special)
        gather_more(&more, index, &decisions[index], stakes.players)
        if bonus_points:
            more.has_no_trick.of[index] = -(position.tricks.won[position.turn.player] == 0)
        if any_match:
            races[index] = race_of(&decisions[index], stakes.players)
            more.is_match.of[index] = -is_under_way(decisions[index].sheet, stakes.players)
            more.stance.of[index] = races[index].stance.value
            more.victim.of[index] = races[index].victim.value
    end_gathering(&inputs, count)
    fill_quads(&more.shooter, <Column*>(&more + 1) if has_extras else &more.has_no_trick, count)
    find_outlook(&outlook, &stakes, &inputs)
    cdef LaneFeature shooter = lane_feature(numbers(&more.shooter), NUM_SHOOTERS)
    cdef LaneFeature jack = place_of(&stakes, &outlook, stakes.prize)
    cdef LaneFeature bonus = for_all(size_of_bonus(bonus_points))
    describe_outlook(&shared, &blocks, &stakes, &inputs, &outlook, shooter)
    describe_moons(&shared, &inputs, &more, &outlook, shooter)
    describe_queen_signs(&shared, &stakes, &inputs, &more, &outlook)
    share(&shared, RULES, cross4(
        for_all(category(options.options.moon, 3)),
        categories(numbers(&more.hearts_broken) | each(not options.options.must_break_hearts), 2),
        lane_feature(
            is_zero(numbers(&inputs.finished)) & each(options.options.clean_first_trick), 2
        ),
        outlook.task,
    ))
    if stakes.prize:
        share_where(&shared, ~is_zero(jack.value), JACK_PLACE, cross(
            jack, for_all(size_of_bonus(options.options.jack_of_diamonds))
        ))
    if bonus_points:
        share_where(&shared, numbers(&more.has_no_trick), BONUS_STAGE, cross(
            bonus, categories(numbers(&inputs.finished), 13)
        ))
    if is_other_table:
        describe_table(&shared, options, &stakes, &inputs, &more, &outlook, shooter)
    for index in range(num_vectors(&inputs.candidates)):
        rows = rows_of_vector(active, index)
        moves = candidates_of(&stakes, &inputs, &outlook, index)
        describe_cards(&rows, &blocks, &stakes, &outlook, &moves, shooter)
        if stakes.prize:
            activate_where(&rows, active, ~is_zero(jack.value), CARD_AND_JACK, cross5(
                jack,
                moves.wins,
                seats_waiting(&stakes, &outlook),
                categories(excess(moves.card_type.value, each(4)), 4),
                categories(moves.standing.above, 4),
            ))
        if bonus_points:
            activate_where(&rows, active, numbers(&more.has_no_trick), CARD_AND_BONUS, cross4(
                bonus, moves.wins, outlook.task, categories(moves.standing.below, 6)
            ))
        if any_match:
            activate_where(&rows, active, numbers(&more.is_match), CARD_AND_STANCE, cross3(
                lane_feature(numbers(&more.stance), races[0].stance.span),
                outlook.task,
                categories(moves.card_type.value, 5),
            ))
            activate_where(&rows, active, numbers(&more.is_match), CARD_AND_VICTIM, cross3(
                lane_feature(numbers(&more.victim), races[0].victim.span),
                moves.wins,
                cost_of(moves.card_type),
            ))
        if inputs.any_passing:
            describe_picks(&rows, active, &blocks, &outlook, &moves, outlook.direction)
        if is_other_table:
            activate(&rows, CARD_AT_TABLE, cross4(
                cross3(
                    for_all(seats_of(&stakes)),
                    categories(outlook.waiting, MOST_PLAYERS),
                    outlook.task,
                ),
                moves.wins,
                categories(moves.card_type.value, 5),
                categories(moves.standing.below, 4),
            ))
    end_positions(&shared, rows)
    for index in range(count if any_match else 0):
        if more.is_match.of[index]:
            rows = shared_rows(active, index, shared.count)
            describe_race(&rows, &races[index], stakes.players, decisions[index].sheet.target)
            end_shared(active, index, rows)


cdef inline int describe_moves(
    const HeartsPosition* options, const Decision* decisions, int count, MoveFeatures* active
) noexcept nogil:
    """Each call has a constant, so that plain play works out no extras."""
    cdef bint has_bonus = options.options.jack_of_diamonds or options.options.no_trick_bonus
    cdef bint any_match = False
    cdef int index
    count = min(count, <int>QUADS)
    for index in range(count):
        any_match |= is_under_way(decisions[index].sheet, options.turn.players)
    if has_bonus or any_match or not is_usual_table(options):
        describe_decisions(options, decisions, count, active, any_match, True)
    else:
        describe_decisions(options, decisions, count, active, False, False)
    return count


cdef inline void describe_seats(
    const HeartsPosition* position, SeatFeatures* active
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef CriticBlocks blocks = critic_blocks()
    cdef Stakes stakes = stakes_of(position)
    cdef Mask points = points_by_byte(position)
    cdef Feature taken = category(points_taken(points), 27)
    cdef RowList rows
    cdef OpenTable table
    cdef Feature shooter
    cdef Shorts mine, theirs
    cdef Mask hand
    cdef int seat, who
    lay_open(&table, &stakes, &position.turn, tricks, &position.passing)
    for seat in range(stakes.players):
        rows = seat_rows(active, seat)
        activate(&rows, CRITIC_RULES, cross(
            category(position.options.moon, 3), size_of_bonus(position.options.jack_of_diamonds)
        ))
        hand = table.hands[seat]
        mine, theirs = same_set(hand, SUIT_SIZE), same_set(table.in_hands ^ hand, SUIT_SIZE)
        who = shooter_for(position, points, seat, stakes.players)
        shooter = category(min(who, ONESELF + 1) + (who == NO_ONE), 4)
        describe_open_seat(
            &rows, &blocks, &stakes, &table, &position.turn, tricks, &position.passing, seat,
            shooter,
        )
        activate(&rows, SEAT_MOON_POINTS, cross(shooter, taken))
        if who <= ONESELF:
            activate(&rows, SEAT_OWN_MOON, cross4(
                category(who, 2),
                category(tricks.finished // 3, 4),
                whether(seat == (table.taker if tricks.size else position.turn.player)),
                first_lane(moon_losers(mine, theirs)),
            ))
        elif who < NO_ONE:
            activate(&rows, SEAT_MOON_STOPPER, first_lane(top_heart(mine, theirs)))
        if tricks.on_table & stakes.prize:
            activate(&rows, SEAT_JACK, cross(
                category(table.prospects[seat], 6), whether(seat == tricks.winner)
            ))
        if position.options.no_trick_bonus and tricks.won[seat] == 0:
            activate(&rows, SEAT_BONUS, cross3(
                size_of_bonus(position.options.no_trick_bonus),
                category(tricks.finished, 13),
                whether(seat == table.taker),
            ))
        if not is_usual_table(position):
            activate(&rows, SEAT_AT_TABLE, cross4(
                table_of(&stakes),
                category(steps_to(position.turn.player, seat, stakes.players), MOST_PLAYERS),
                how_many(hand, 18),
                whether(hand & stakes.penalty != 0),
            ))
            activate(&rows, SEAT_TABLE_MOON, cross3(
                table_of(&stakes), shooter, first_lane(points_left(position, each(taken.value)))
            ))
        end_seat(active, seat, rows)
