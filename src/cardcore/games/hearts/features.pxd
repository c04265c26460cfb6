# cython: language_level=3, cdivision=True
"""What a policy and its critic see of Hearts: the ducking game, with moons and the bonuses."""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, highest_bit
from cardcore.base.deck cimport HEARTS, SPADES, SUIT_SIZE, SUITS, TWOS
from cardcore.games.hearts.position cimport (
    JACK_OF_DIAMONDS,
    MOON_OFF,
    NUM_CARDS,
    PICKS_PER_SEAT,
    QUEEN_OF_SPADES,
    QUEEN_POINTS,
    TWO_OF_CLUBS,
    USUAL_PLAYERS as PLAYERS,
    HeartsPosition,
)
from cardcore.games.hearts.rules cimport sift
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.ducking cimport (
    UNSEEN,
    Outlook,
    Sorts,
    Stakes,
    cost_of,
    first_of_run,
    note_card,
    note_outlook,
    note_pick,
    outlook_of,
    place_of,
    seats_waiting,
    sort_of,
    takes_lead,
)
from cardcore.parts.features.ducking_critic cimport OpenTable, lay_open, note_open_seat
from cardcore.parts.features.match cimport (
    ScoreSheet,
    coarse_lead,
    fine_lead,
    is_under_way,
    room_left,
)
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
    trait,
    whether,
)
from cardcore.parts.features.tricks cimport (
    Standing,
    group_cards,
    nth_suit,
    standing_of,
    unplayed_cards,
)
from cardcore.parts.trick cimport Tricks, without_touching
from cardcore.parts.turn cimport PHASE_PASS

# Who can still shoot the moon. The values between are the other seats, counted from the left.
cdef enum Shooter:
    ANYONE = 0
    ONESELF = 1
    NO_ONE = 5
    NUM_SHOOTERS = 6

# How the match stands for the mover, with the points of this deal so far.
cdef struct Race:
    Trait stance  # its lead over the best rival, and how near the end is
    Trait victim  # the same for the rival that has the trick so far


cdef inline FeatureSet feature_set() noexcept nogil:
    return FeatureSet(version=2, return_unit=10, pace=7)


cdef inline Stakes stakes_of(const HeartsPosition* position) noexcept nogil:
    return Stakes(
        players=PLAYERS,
        most_players=PLAYERS,
        suit_size=SUIT_SIZE,
        picks=PICKS_PER_SEAT,
        deck=bits_below(NUM_CARDS),
        hearts=HEARTS,
        penalty=bit(QUEEN_OF_SPADES),
        prize=bit(JACK_OF_DIAMONDS) if position.options.jack_of_diamonds else 0,
    )


cdef inline void group_moves(
    const HeartsPosition* position, const PublicFacts* facts, Groups* groups
) noexcept nogil:
    cdef Stakes stakes = stakes_of(position)
    cdef Mask legal = sift(position, 0).moves
    cdef Mask live = unplayed_cards(facts, stakes.deck, PLAYERS) | position.tricks.on_table
    cdef Mask special = stakes.penalty | stakes.prize
    if position.turn.phase == PHASE_PASS:
        group_cards(groups, legal, legal)
    elif live & (HEARTS | special) or position.options.no_trick_bonus:
        group_cards(groups, legal, without_touching(legal, live, special, TWOS))
    else:
        group_cards(groups, legal, legal & -legal)


cdef inline Trait shooter_for(const HeartsPosition* position, int seat) noexcept nogil:
    cdef unsigned takers = 0
    cdef int step
    for step in range(PLAYERS):
        takers |= (position.points[(seat + step) & 3] != 0) << step
    if takers & (takers - 1) or position.options.moon == MOON_OFF:
        return Trait(NO_ONE, NUM_SHOOTERS)
    return Trait(highest_bit(2 * takers + 1), NUM_SHOOTERS)


cdef inline Trait points_taken(const HeartsPosition* position) noexcept nogil:
    return trait(
        position.points[0] + position.points[1] + position.points[2] + position.points[3], 27
    )


cdef inline Trait size_of_bonus(int points) noexcept nogil:
    return trait((2 - points) // 5, 5)


cdef inline int losers_in(Mask mine, Mask theirs) noexcept nogil:
    """About how many tricks of one suit a seat would lose if it led from the top."""
    cdef int masters = count_bits(mine >> highest_bit(theirs | 1))
    cdef int stoppers = count_bits(theirs & (mine | -mine))
    cdef int left_after_masters = max(count_bits(theirs) - 2 * masters, 0)
    return min(count_bits(mine) - masters, stoppers, left_after_masters)


cdef inline Trait moon_losers(Mask hand, Mask theirs) noexcept nogil:
    cdef int in_hearts = losers_in(hand & HEARTS, theirs & HEARTS)
    cdef int in_all = 0
    cdef Mask suit
    cdef int index
    for index in range(SUITS):
        suit = nth_suit(index, SUIT_SIZE)
        in_all += losers_in(hand & suit, theirs & suit)
    return cross(trait(in_hearts, 4), trait(in_all - in_hearts, 7))


cdef inline Trait top_heart(Mask hand, Mask theirs) noexcept nogil:
    """A high heart with enough small ones beside it stops a moon."""
    cdef int above = count_bits((theirs & HEARTS) >> highest_bit(hand & HEARTS | 1))
    return cross(trait(above, 5), how_many(hand & HEARTS, 5))


cdef inline void note_moons(
    Notes* notes, const HeartsPosition* position, const Outlook* outlook, Trait shooter
) noexcept nogil:
    cdef Trait stage = trait(position.tricks.finished // 3, 4)
    cdef int suspect = (outlook.seat + shooter.value - ONESELF) & 3
    cdef bint is_rival = ONESELF < shooter.value < NO_ONE
    note(notes, cross(shooter, points_taken(position)))
    note_if(notes, shooter.value <= ONESELF, cross3(
        trait(shooter.value, 2), stage, moon_losers(outlook.hand, outlook.theirs)
    ))
    note_if(notes, is_rival, cross(stage, top_heart(outlook.hand, outlook.theirs)))
    note_if(notes, is_rival, cross3(
        trait(position.tricks.won[suspect], 9),
        trait(position.tricks.finished - position.tricks.won[suspect], 7),
        trait((position.points[suspect] + 2) // 4, 7),
    ))


cdef inline void note_queen_signs(
    Notes* notes, const Outlook* outlook, const PublicFacts* facts
) noexcept nogil:
    """The spades that a seat has played, and what it passed, hint at who has the queen."""
    cdef bint is_sought = outlook.penalty_place.value == UNSEEN and not outlook.is_passing
    cdef Mask spades
    cdef int step
    for step in range(1, PLAYERS):
        spades = facts.played[(outlook.seat + step) & 3] & SPADES
        note_if(notes, is_sought and spades != 0, cross(
            trait(count_bits(spades) - 1, 4),
            trait((highest_bit(spades | TWOS) - 3 * SUIT_SIZE + 1) // 3, 5),
        ))
    note_if(notes, is_sought and outlook.received != 0, cross3(
        outlook.direction,
        how_many(outlook.received >> QUEEN_OF_SPADES, 3),
        how_many(outlook.received & HEARTS, 4),
    ))


cdef inline Race note_match(
    Notes* notes, const HeartsPosition* position, ScoreSheet sheet, bint is_on
) noexcept nogil:
    cdef int seat = position.turn.player
    cdef int winner = (position.tricks.winner - seat) & 3 if is_on and position.tricks.size else 0
    cdef int totals[PLAYERS]
    cdef int step, other
    for step in range(PLAYERS):
        other = (seat + step) & 3
        totals[step] = sheet.totals[other] + position.points[other] if is_on else 0
    cdef int best_rival = min(totals[1], totals[2], totals[3])
    cdef int worst_rival = max(totals[1], totals[2], totals[3])
    cdef Trait lead = coarse_lead(best_rival - totals[0], QUEEN_POINTS)
    cdef Trait own_room = room_left(sheet.target - totals[0], QUEEN_POINTS)
    cdef Trait room = room_left(sheet.target - worst_rival, QUEEN_POINTS)
    cdef Trait victim = cross3(
        lead,
        trait((totals[winner] - best_rival + 9) // 10 + 1 if winner else 0, 5),
        trait(room_left(sheet.target - totals[winner], QUEEN_POINTS).value, 5),
    )
    note_if(notes, is_on, cross(fine_lead(best_rival - totals[0], QUEEN_POINTS), room))
    note_if(notes, is_on, cross(lead, own_room))
    note_if(notes, is_on, victim)
    for step in range(1, PLAYERS):
        note_if(notes, is_on, cross3(
            coarse_lead(totals[step] - totals[0], QUEEN_POINTS),
            whether(totals[step] == best_rival),
            whether(sheet.target - totals[step] <= QUEEN_POINTS),
        ))
    return Race(stance=cross(lead, trait(min(room.value, own_room.value), 5)), victim=victim)


cdef inline void note_moves(
    Notes* notes, const HeartsPosition* position, const PublicFacts* facts, ScoreSheet sheet,
    const Groups* groups, bint has_extras,
) noexcept nogil:
    """The extras are the pass, the two bonuses and a match that is under way."""
    cdef const Tricks* tricks = &position.tricks
    cdef Stakes stakes = stakes_of(position)
    stakes.prize *= has_extras
    cdef Sorts sorts
    cdef Outlook outlook = outlook_of(
        &stakes, &position.turn, tricks, &position.passing, facts, &sorts
    )
    cdef Trait shooter = shooter_for(position, outlook.seat)
    cdef Trait jack = place_of(&outlook, tricks, stakes.prize)
    cdef int bonus_points = position.options.no_trick_bonus * has_extras
    cdef bint seeks_bonus = bonus_points and tricks.won[outlook.seat] == 0
    cdef Trait bonus = size_of_bonus(bonus_points)
    cdef bint may_lead_hearts = position.hearts_broken or not position.options.must_break_hearts
    cdef bint is_match = has_extras and is_under_way(sheet, PLAYERS)
    cdef Mask special = stakes.penalty | stakes.prize | bit(TWO_OF_CLUBS)
    cdef Mask firsts = without_touching(outlook.hand, stakes.deck, special, TWOS)
    cdef Standing standing
    cdef Trait wins, sort
    cdef int index, card
    note_outlook(notes, &stakes, &outlook, tricks, facts, shooter)
    note_moons(notes, position, &outlook, shooter)
    note_queen_signs(notes, &outlook, facts)
    note(notes, cross4(
        trait(position.options.moon, 3),
        whether(may_lead_hearts),
        whether(tricks.finished == 0 and position.options.clean_first_trick),
        outlook.task,
    ))
    note_if(notes, jack.value, cross(jack, size_of_bonus(position.options.jack_of_diamonds)))
    note_if(notes, seeks_bonus, cross(bonus, trait(tricks.finished, 13)))
    cdef Race race = note_match(notes, position, sheet, is_match)
    end_shared(notes)
    for index in range(groups.count):
        card = first_of_run(&outlook, firsts, groups.lowest[index])
        standing = standing_of(card, outlook.theirs, SUIT_SIZE)
        wins = takes_lead(&outlook, card)
        sort = sort_of(outlook.sorts, card)
        note_card(notes, &stakes, &outlook, card, shooter)
        note_if(notes, jack.value, cross5(
            jack,
            wins,
            seats_waiting(&stakes, &outlook),
            trait(max(<int>sort.value - 4, 0), 4),
            how_many(standing.above, 4),
        ))
        note_if(notes, seeks_bonus, cross4(bonus, wins, outlook.task, how_many(standing.below, 6)))
        note_if(notes, is_match, cross3(race.stance, outlook.task, trait(sort.value, 5)))
        note_if(notes, is_match, cross3(race.victim, wins, cost_of(sort)))
        note_pick(notes, &outlook, firsts, groups.lowest[index], outlook.direction)
        end_candidate(notes)


cdef inline void describe_moves(
    const HeartsPosition* position, const PublicFacts* facts, ScoreSheet sheet,
    const Groups* groups, Notes* notes,
) noexcept nogil:
    """Each call has a constant, so that plain play works out no extras."""
    cdef bint has_bonus = position.options.jack_of_diamonds or position.options.no_trick_bonus
    if has_bonus or position.turn.phase == PHASE_PASS or is_under_way(sheet, PLAYERS):
        note_moves(notes, position, facts, sheet, groups, True)
    else:
        note_moves(notes, position, facts, sheet, groups, False)


cdef inline void describe_seats(const HeartsPosition* position, Notes* notes) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef Stakes stakes = stakes_of(position)
    cdef OpenTable table
    cdef Trait shooter
    cdef Mask hand
    cdef int seat, who
    lay_open(&table, &stakes, &position.turn, tricks, &position.passing)
    note(notes, cross(
        trait(position.options.moon, 3), size_of_bonus(position.options.jack_of_diamonds)
    ))
    end_shared(notes)
    for seat in range(PLAYERS):
        hand = table.hands[seat]
        who = shooter_for(position, seat).value
        shooter = trait(min(who, ONESELF + 1) + (who == NO_ONE), 4)
        note_open_seat(
            notes, &stakes, &table, &position.turn, tricks, &position.passing, seat, shooter
        )
        note(notes, cross(shooter, points_taken(position)))
        note_if(notes, who <= ONESELF, cross4(
            trait(who, 2),
            trait(tricks.finished // 3, 4),
            whether(seat == (table.taker if tricks.size else position.turn.player)),
            moon_losers(hand, table.in_hands ^ hand),
        ))
        note_if(notes, shooter.value == ONESELF + 1, top_heart(hand, table.in_hands ^ hand))
        note_if(notes, tricks.on_table & stakes.prize != 0, cross(
            trait(table.prospects[seat], 6), whether(seat == tricks.winner)
        ))
        note_if(notes, position.options.no_trick_bonus and tricks.won[seat] == 0, cross3(
            size_of_bonus(position.options.no_trick_bonus),
            trait(tricks.finished, 13),
            whether(seat == table.taker),
        ))
        end_candidate(notes)
