# cython: language_level=3, cdivision=True
"""What a policy and its critic see of Jinx Hearts: the ducking game, for any number of seats."""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits
from cardcore.games.jinx.position cimport (
    EXTRA_JINX,
    FEWEST_PLAYERS,
    HEARTS,
    MOST_PLAYERS,
    PICKS_PER_SEAT,
    SUIT_SIZE,
    SUIT_STARTS,
    JinxPosition,
)
from cardcore.games.jinx.rules cimport num_cards, points_in, sift
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.ducking cimport (
    Outlook,
    Sorts,
    Stakes,
    first_of_run,
    note_card,
    note_outlook,
    note_pick,
    outlook_of,
    sort_of,
)
from cardcore.parts.features.ducking_critic cimport OpenTable, lay_open, note_open_seat
from cardcore.parts.features.match cimport ScoreSheet
from cardcore.parts.features.rows cimport (
    FeatureSet,
    Groups,
    Notes,
    Trait,
    cross,
    cross3,
    cross4,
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
    standing_of,
    steps_to,
    unplayed_cards,
)
from cardcore.parts.trick cimport Tricks, without_touching
from cardcore.parts.turn cimport PHASE_PASS


cdef inline FeatureSet feature_set() noexcept nogil:
    return FeatureSet(version=2, return_unit=6, pace=0)


cdef inline Stakes stakes_of(const JinxPosition* position) noexcept nogil:
    return Stakes(
        players=position.turn.players,
        most_players=MOST_PLAYERS,
        suit_size=SUIT_SIZE,
        picks=PICKS_PER_SEAT,
        deck=bits_below(num_cards(position)),
        hearts=HEARTS,
        penalty=bit(position.options.jinx),
        prize=0,
    )


cdef inline Trait table_size(const JinxPosition* position) noexcept nogil:
    return trait(position.turn.players - FEWEST_PLAYERS, MOST_PLAYERS - FEWEST_PLAYERS + 1)


cdef inline void group_moves(
    const JinxPosition* position, const PublicFacts* facts, Groups* groups
) noexcept nogil:
    cdef Stakes stakes = stakes_of(position)
    cdef Mask legal = sift(position, 0).moves
    cdef Mask live = unplayed_cards(facts, stakes.deck, stakes.players) | position.tricks.on_table
    if position.turn.phase == PHASE_PASS:
        group_cards(groups, legal, legal)
    elif live & (HEARTS | stakes.penalty):
        group_cards(groups, legal, without_touching(legal, live, stakes.penalty, SUIT_STARTS))
    else:
        group_cards(groups, legal, legal & -legal)


cdef inline void describe_moves(
    const JinxPosition* position, const PublicFacts* facts, ScoreSheet sheet,
    const Groups* groups, Notes* notes,
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef Stakes stakes = stakes_of(position)
    cdef Sorts sorts
    cdef Outlook outlook = outlook_of(
        &stakes, &position.turn, tricks, &position.passing, facts, &sorts
    )
    cdef Trait seats = table_size(position)
    cdef Mask firsts = without_touching(outlook.hand, stakes.deck, stakes.penalty, SUIT_STARTS)
    cdef Standing standing
    cdef int index, card
    note_outlook(notes, &stakes, &outlook, tricks, facts, seats)
    note(notes, cross3(seats, whether(position.options.jinx == EXTRA_JINX), outlook.penalty_place))
    note_if(notes, tricks.finished == 0, cross3(
        seats, outlook.task, trait(steps_to(tricks.leader, outlook.seat, stakes.players), 6)
    ))
    end_shared(notes)
    for index in range(groups.count):
        card = first_of_run(&outlook, firsts, groups.lowest[index])
        standing = standing_of(card, outlook.theirs, SUIT_SIZE)
        note_card(notes, &stakes, &outlook, card, seats)
        note(notes, cross4(
            cross(seats, outlook.task),
            trait(sort_of(outlook.sorts, card).value, 5),
            trait(count_bits(outlook.hand & standing.suit) - 1, 5),
            how_many(standing.below, 7),
        ))
        note_pick(notes, &outlook, firsts, groups.lowest[index], seats)
        end_candidate(notes)


cdef inline void describe_seats(const JinxPosition* position, Notes* notes) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef Stakes stakes = stakes_of(position)
    cdef Trait seats = table_size(position)
    cdef int face_down = points_in(position, tricks.face_down)
    cdef OpenTable table
    cdef int seat
    lay_open(&table, &stakes, &position.turn, tricks, &position.passing)
    note(notes, cross(seats, how_many(table.in_hands & HEARTS, 13)))
    end_shared(notes)
    for seat in range(stakes.players):
        note_open_seat(
            notes, &stakes, &table, &position.turn, tricks, &position.passing, seat, seats
        )
        note_if(
            notes,
            face_down and seat == (position.first_winner if tricks.finished else table.taker),
            cross(trait(face_down, 8), whether(tricks.finished)),
        )
        end_candidate(notes)
