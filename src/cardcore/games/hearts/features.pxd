# cython: language_level=3, cdivision=True
"""What a policy and its critic see of Hearts: the ducking game, with moons and the bonuses."""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, highest_bit
from cardcore.base.deck cimport HEARTS, SPADES, SUIT_SIZE, SUITS, TWOS
from cardcore.base.shorts cimport SHORT_LANES
from cardcore.base.vector cimport excess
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
    FeatureSet,
    Groups,
    MoveFeatures,
    ScoreSheet,
    SeatFeatures,
    is_under_way,
)
from cardcore.parts.features.card_lanes cimport (
    CardList,
    activate_hand,
    columns_of,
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
    cross5,
    each,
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
    UNSEEN,
    DuckingBlocks,
    Hand,
    Outlook,
    Stakes,
    cost_of,
    describe_cards,
    describe_outlook,
    describe_picks,
    hand_of,
    held_card,
    outlook_of,
    place_of,
    seats_waiting,
    steps_to_winner,
    voids_of,
)
from cardcore.parts.features.ducking_critic cimport (
    CriticBlocks,
    OpenTable,
    describe_open_seat,
    lay_open,
)
from cardcore.parts.features.match cimport coarse_lead, fine_lead, room_left
from cardcore.parts.features.tricks cimport (
    group_cards,
    nth_suit,
    seat_after,
    steps_to,
    unplayed_cards,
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


cdef inline unsigned takers_of_points(const HeartsPosition* position, int players) noexcept nogil:
    cdef unsigned takers = 0
    cdef int seat
    for seat in range(players):
        takers |= (position.points[seat] != 0) << seat
    return takers


cdef inline Feature shooter_for(
    const HeartsPosition* position, unsigned takers, int seat, int players
) noexcept nogil:
    cdef int step = steps_to(seat, highest_bit(takers | 1), players)
    cdef int shooter = min(ONESELF + step, NO_ONE - 1) * (takers != 0)
    cdef bint is_off = (takers & (takers - 1) != 0) | (position.options.moon == MOON_OFF)
    return Feature(max(shooter, NO_ONE * is_off), NUM_SHOOTERS)


cdef inline Feature points_taken(const HeartsPosition* position, int players) noexcept nogil:
    cdef int points = 0
    cdef int seat
    for seat in range(players):
        points += position.points[seat]
    return category(points, 27)


cdef inline Feature points_left(const HeartsPosition* position, int players) noexcept nogil:
    return category((position.all_points - points_taken(position, players).value + 1) // 2, 14)


cdef inline Feature size_of_bonus(int points) noexcept nogil:
    return category((2 - points) // 5, 5)


cdef inline int losers_in(Mask mine, Mask theirs) noexcept nogil:
    """About how many tricks of one suit a seat would lose if it led from the top."""
    cdef int masters = count_bits(mine >> highest_bit(theirs | 1))
    cdef int stoppers = count_bits(theirs & (mine | -mine))
    cdef int left_after_masters = max(count_bits(theirs) - 2 * masters, 0)
    return min(count_bits(mine) - masters, stoppers, left_after_masters)


cdef inline Feature moon_losers(Mask hand, Mask theirs) noexcept nogil:
    cdef int in_hearts = losers_in(hand & HEARTS, theirs & HEARTS)
    cdef int in_all = 0
    cdef Mask suit
    cdef int index
    for index in range(SUITS):
        suit = nth_suit(index, SUIT_SIZE)
        in_all += losers_in(hand & suit, theirs & suit)
    return cross(category(in_hearts, 4), category(in_all - in_hearts, 7))


cdef inline Feature top_heart(Mask hand, Mask theirs) noexcept nogil:
    """A high heart with enough small ones beside it stops a moon."""
    cdef int above = count_bits((theirs & HEARTS) >> highest_bit(hand & HEARTS | 1))
    return cross(category(above, 5), how_many(hand & HEARTS, 5))


cdef inline void describe_moons(
    RowList* rows, const HeartsPosition* position, const Stakes* stakes, const Outlook* outlook,
    unsigned takers, Feature shooter,
) noexcept nogil:
    cdef Feature stage = category(position.tricks.finished // 3, 4)
    cdef int suspect = highest_bit(takers | 1)
    activate(rows, MOON_POINTS, cross(shooter, points_taken(position, stakes.players)))
    if shooter.value <= ONESELF:
        activate(rows, OWN_MOON, cross3(
            Feature(shooter.value, 2), stage, moon_losers(outlook.hand, outlook.theirs)
        ))
    elif shooter.value < NO_ONE:
        activate(rows, MOON_STOPPER, cross(stage, top_heart(outlook.hand, outlook.theirs)))
        activate(rows, RIVAL_MOON, cross3(
            category(position.tricks.won[suspect], 9),
            category(position.tricks.finished - position.tricks.won[suspect], 7),
            category((position.points[suspect] + 2) // 4, 7),
        ))


cdef inline void describe_queen_signs(
    RowList* rows, const Stakes* stakes, const Outlook* outlook, const PublicFacts* facts
) noexcept nogil:
    """The spades that a seat has played, and what it passed, hint at who has the queen."""
    cdef Feature played
    cdef Mask spades
    cdef int step, block
    if outlook.penalty_place.value != UNSEEN or outlook.is_passing:
        return
    for step in range(1, stakes.players):
        spades = facts.played[seat_after(outlook.seat, step, stakes.players)] & SPADES
        played = cross(
            category(count_bits(spades) - 1, 4),
            Feature(<unsigned>(highest_bit(spades | TWOS) - 3 * SUIT_SIZE + 1) // 3, 5),
        )
        block = SPADES_PLAYED + (min(step, USUAL_PLAYERS - 1) - 1) * played.span
        activate_if(rows, spades != 0, block, played)
    if outlook.received:
        activate(rows, PICKS_RECEIVED, cross3(
            outlook.direction,
            how_many(outlook.received >> QUEEN_OF_SPADES, 3),
            how_many(outlook.received & HEARTS, 4),
        ))


cdef inline Race race_of(
    const HeartsPosition* position, const Stakes* stakes, const Outlook* outlook, ScoreSheet sheet
) noexcept nogil:
    cdef int winner = steps_to_winner(stakes, outlook, &position.tricks)
    cdef int step, seat, worst_rival
    cdef Race race
    for step in range(MOST_PLAYERS):
        seat = seat_after(outlook.seat, min(step, stakes.players), stakes.players)
        race.totals[step] = sheet.totals[seat] + position.points[seat]
    race.best_rival = worst_rival = race.totals[1]
    for step in range(2, stakes.players):
        race.best_rival = min(race.best_rival, race.totals[step])
        worst_rival = max(worst_rival, race.totals[step])
    race.lead = coarse_lead(race.best_rival - race.totals[0], QUEEN_POINTS)
    race.own_room = room_left(sheet.target - race.totals[0], QUEEN_POINTS)
    race.room = room_left(sheet.target - worst_rival, QUEEN_POINTS)
    race.stance = cross(race.lead, category(min(race.room.value, race.own_room.value), 5))
    race.victim = cross3(
        race.lead,
        category((race.totals[winner] - race.best_rival + 9) // 10 + 1 if winner else 0, 5),
        category(room_left(sheet.target - race.totals[winner], QUEEN_POINTS).value, 5),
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
    RowList* rows, const HeartsPosition* position, const Stakes* stakes, const Outlook* outlook,
    const PublicFacts* facts, Feature shooter,
) noexcept nogil:
    """What the features of the usual table cannot tell apart."""
    cdef Feature table = table_of(stakes)
    activate(rows, TABLE_TRICK, cross4(
        table,
        category(outlook.waiting, MOST_PLAYERS),
        category(steps_to_winner(stakes, outlook, &position.tricks), MOST_PLAYERS),
        outlook.task,
    ))
    activate(rows, TABLE_MOON, cross3(table, shooter, points_left(position, stakes.players)))
    activate(rows, TABLE_PASS, cross3(
        table, category(position.passing.offset, MOST_PLAYERS), outlook.penalty_place
    ))
    if stakes.players > USUAL_PLAYERS:
        activate(rows, FOURTH_VOIDS, voids_of(stakes, outlook, facts, USUAL_PLAYERS))


cdef inline void describe_choice(
    const HeartsPosition* position, const PublicFacts* facts, ScoreSheet sheet,
    const Groups* groups, MoveFeatures* active, bint has_extras,
) noexcept nogil:
    """The extras are the two bonuses, a match that is under way, and the other tables."""
    cdef const Tricks* tricks = &position.tricks
    cdef CardList listed
    list_cards(&listed, tricks.hands[position.turn.player])
    cdef Stakes stakes = stakes_of(position)
    if not has_extras:
        stakes.players = stakes.most_players = USUAL_PLAYERS
        stakes.prize = 0
    cdef DuckingBlocks blocks = ducking_blocks()
    cdef Outlook outlook = outlook_of(&stakes, &position.turn, tricks, &position.passing, facts)
    cdef unsigned takers = takers_of_points(position, stakes.players)
    cdef Feature shooter = shooter_for(position, takers, outlook.seat, stakes.players)
    cdef Feature jack = place_of(&outlook, tricks, stakes.prize)
    cdef int bonus_points = position.options.no_trick_bonus * has_extras
    cdef bint seeks_bonus = bonus_points and tricks.won[outlook.seat] == 0
    cdef Feature bonus = size_of_bonus(bonus_points)
    cdef bint is_match = has_extras and is_under_way(sheet, stakes.players)
    cdef bint is_other_table = has_extras and not is_usual_table(position)
    cdef Mask special = stakes.penalty | stakes.prize | stakes.deck & -stakes.deck
    cdef RowList shared = shared_rows(active)
    cdef RowList rows = own_rows(active, 0)
    cdef Race race = race_of(position, &stakes, &outlook, sheet)
    cdef Hand hand
    cdef int first
    describe_outlook(&shared, &blocks, &stakes, &outlook, tricks, facts, shooter)
    for first from 0 <= first < count_bits(outlook.hand) by SHORT_LANES:
        rows = own_rows(active, first)
        hand = hand_of(&stakes, &outlook, load_cards(&listed, first), special)
        activate_hand(
            &shared, blocks.hand, held_card(hand.card_type, &hand.standing),
            count_bits(outlook.hand) - first,
        )
        describe_cards(&rows, &blocks, &stakes, &outlook, &hand, shooter)
        if jack.value:
            activate(&rows, CARD_AND_JACK, cross5(
                for_all(jack),
                hand.wins,
                for_all(seats_waiting(&stakes, &outlook)),
                categories(excess(hand.card_type.value, each(4)), 4),
                categories(hand.standing.above, 4),
            ))
        if seeks_bonus:
            activate(&rows, CARD_AND_BONUS, cross4(
                for_all(bonus), hand.wins, for_all(outlook.task), categories(hand.standing.below, 6)
            ))
        if is_match:
            activate(&rows, CARD_AND_STANCE, cross(
                for_all(cross(race.stance, outlook.task)), categories(hand.card_type.value, 5)
            ))
            activate(&rows, CARD_AND_VICTIM, cross3(
                for_all(race.victim), hand.wins, cost_of(hand.card_type)
            ))
        describe_picks(&rows, &blocks, &outlook, &hand, outlook.direction)
        if is_other_table:
            activate(&rows, CARD_AT_TABLE, cross4(
                for_all(cross3(
                    seats_of(&stakes), category(outlook.waiting, MOST_PLAYERS), outlook.task
                )),
                hand.wins,
                categories(hand.card_type.value, 5),
                categories(hand.standing.below, 4),
            ))
    describe_moons(&shared, position, &stakes, &outlook, takers, shooter)
    describe_queen_signs(&shared, &stakes, &outlook, facts)
    activate(&shared, RULES, cross4(
        category(position.options.moon, 3),
        whether(position.hearts_broken | (not position.options.must_break_hearts)),
        whether(tricks.finished == 0 and position.options.clean_first_trick),
        outlook.task,
    ))
    if jack.value:
        activate(&shared, JACK_PLACE, cross(jack, size_of_bonus(position.options.jack_of_diamonds)))
    if seeks_bonus:
        activate(&shared, BONUS_STAGE, cross(bonus, category(tricks.finished, 13)))
    if is_match:
        describe_race(&shared, &race, stakes.players, sheet.target)
    if is_other_table:
        describe_table(&shared, position, &stakes, &outlook, facts, shooter)
    end_moves(active, shared, rows, columns_of(groups, outlook.hand))


cdef inline void describe_moves(
    const HeartsPosition* position, const PublicFacts* facts, ScoreSheet sheet,
    const Groups* groups, MoveFeatures* active,
) noexcept nogil:
    """Each call has a constant, so that plain play works out no extras."""
    cdef bint has_bonus = position.options.jack_of_diamonds or position.options.no_trick_bonus
    if has_bonus or not is_usual_table(position) or is_under_way(sheet, USUAL_PLAYERS):
        describe_choice(position, facts, sheet, groups, active, True)
    else:
        describe_choice(position, facts, sheet, groups, active, False)


cdef inline void describe_seats(
    const HeartsPosition* position, SeatFeatures* active
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef CriticBlocks blocks = critic_blocks()
    cdef Stakes stakes = stakes_of(position)
    cdef unsigned takers = takers_of_points(position, stakes.players)
    cdef Feature taken = points_taken(position, stakes.players)
    cdef RowList rows
    cdef OpenTable table
    cdef Feature shooter
    cdef Mask hand
    cdef int seat, who
    lay_open(&table, &stakes, &position.turn, tricks, &position.passing)
    for seat in range(stakes.players):
        rows = seat_rows(active, seat)
        activate(&rows, CRITIC_RULES, cross(
            category(position.options.moon, 3), size_of_bonus(position.options.jack_of_diamonds)
        ))
        hand = table.hands[seat]
        who = shooter_for(position, takers, seat, stakes.players).value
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
                moon_losers(hand, table.in_hands ^ hand),
            ))
        elif who < NO_ONE:
            activate(&rows, SEAT_MOON_STOPPER, top_heart(hand, table.in_hands ^ hand))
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
                table_of(&stakes), shooter, points_left(position, stakes.players)
            ))
        end_seat(active, seat, rows)
