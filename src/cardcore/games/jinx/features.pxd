# cython: language_level=3, cdivision=True
"""What a policy and its critic see of Jinx Hearts: the ducking game, for any number of seats."""

from cardcore.base.bits cimport Mask, bit, bits_below, count_bits
from cardcore.base.vector cimport Shorts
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
from cardcore.parts.features.active cimport Decision, FeatureSet, Groups, MoveFeatures, SeatFeatures
from cardcore.parts.features.categorical cimport (
    Feature,
    LaneFeature,
    RowList,
    activate,
    activate_if,
    categories,
    category,
    cross,
    cross3,
    cross4,
    cross5,
    end_seat,
    for_all,
    how_many,
    seat_rows,
    whether,
)
from cardcore.parts.features.ducking cimport (
    Candidates,
    DuckingBlocks,
    Inputs,
    Outlook,
    Stakes,
    candidates_of,
    describe_cards,
    describe_outlook,
    describe_picks,
    end_gathering,
    find_outlook,
    gather,
    start_gathering,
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
    end_positions,
    fill_quads,
    how_many_each,
    is_zero,
    num_vectors,
    numbers,
    rows_of_vector,
    share,
    share_where,
)
from cardcore.parts.features.tricks cimport group_cards, steps_to, unplayed_cards
from cardcore.parts.trick cimport Tricks, deck_of, without_touching
from cardcore.parts.turn cimport PHASE_PASS

# The first row of each block of the policy's table. `ducking_blocks` has the others.
cdef enum:
    JINX_PLACE = 3742
    FIRST_TRICK = 3792
    CARD_AND_SEATS = 21116
    # Version 3, for a smaller deck or smaller hands.
    SHORT_DEAL = 25336
    CARD_IN_SHORT_DEAL = 26036
    POLICY_ROWS = 27956

# The same for the critic's table, with `critic_blocks`.
cdef enum:
    HEARTS_LEFT = 0
    SEAT_FACE_DOWN = 4857
    # Version 3.
    SEAT_IN_SHORT_DEAL = 4873
    CRITIC_ROWS = 5713


cdef inline DuckingBlocks ducking_blocks() noexcept nogil:
    return DuckingBlocks(
        stage=0,
        penalty_place=456,
        trick=936,
        penalty_guards=1536,
        winning_card=1806,
        voids=2190,
        suit_lengths=2270,
        hand=2774,
        card=3912,
        standing=4200,
        length=8072,
        own_lower=10760,
        cost=12104,
        threat=13004,
        safety=15596,
        pass_signs=17900,
        win_chance=19436,
        pick=24616,
    )


cdef inline CriticBlocks critic_blocks() noexcept nogil:
    return CriticBlocks(
        picks=65,
        stage=193,
        trick=529,
        suit_lengths=1969,
        hand=3889,
    )


cdef inline FeatureSet feature_set() noexcept nogil:
    return FeatureSet(
        version=3, policy_rows=POLICY_ROWS, critic_rows=CRITIC_ROWS, return_unit=6, pace=0
    )


cdef inline Stakes stakes_of(const JinxPosition* position) noexcept nogil:
    return Stakes(
        players=position.turn.players,
        most_players=MOST_PLAYERS,
        seat_span=MOST_PLAYERS,
        suit_size=SUIT_SIZE,
        picks=PICKS_PER_SEAT,
        deck=deck_of(&position.tricks),
        hearts=HEARTS,
        penalty=bit(position.options.jinx),
        prize=0,
    )


cdef inline Feature table_size(const JinxPosition* position) noexcept nogil:
    return category(position.turn.players - FEWEST_PLAYERS, MOST_PLAYERS - FEWEST_PLAYERS + 1)


cdef inline int num_face_down(const JinxPosition* position) noexcept nogil:
    return count_bits(deck_of(&position.tricks)) - position.turn.players * position.hand_size


cdef inline bint is_short_deal(const JinxPosition* position) noexcept nogil:
    """Whether the options leave cards out of the deck, or deal fewer than would go round."""
    return (
        deck_of(&position.tricks) != bits_below(num_cards(position))
        or num_face_down(position) >= position.turn.players
    )


cdef inline Feature part_face_down(const JinxPosition* position) noexcept nogil:
    """None, or up to one, two or three thirds of the deck."""
    cdef int cards = count_bits(deck_of(&position.tricks))
    cdef int thrice = 3 * num_face_down(position)
    return Feature((thrice > 0) + (thrice > cards) + (thrice > 2 * cards), 4)


cdef inline void group_moves(
    const JinxPosition* position, const PublicFacts* facts, Groups* groups
) noexcept nogil:
    cdef Stakes stakes = stakes_of(position)
    cdef Mask legal = sift(position, 0).moves
    cdef Mask live = unplayed_cards(facts, stakes.deck, MOST_PLAYERS) | position.tricks.on_table
    if position.turn.phase == PHASE_PASS:
        group_cards(groups, legal, legal)
    elif live & (HEARTS | stakes.penalty):
        group_cards(groups, legal, without_touching(legal, live, stakes.penalty, SUIT_STARTS))
    else:
        group_cards(groups, legal, legal & -legal)


cdef inline int describe_moves(
    const JinxPosition* options, const Decision* decisions, int count, MoveFeatures* active
) noexcept nogil:
    cdef DuckingBlocks blocks = ducking_blocks()
    cdef Stakes stakes = stakes_of(options)
    cdef LaneFeature seats = for_all(table_size(options))
    cdef bint is_short = is_short_deal(options)
    cdef SharedRows shared = SharedRows(active, 0, count == 1)
    cdef RowList rows = rows_of_vector(active, 0)
    cdef const JinxPosition* position
    cdef Column after_leader
    cdef Inputs inputs
    cdef Outlook outlook
    cdef Candidates moves
    cdef int index
    count = min(count, <int>QUADS)
    start_gathering(&inputs)
    for index in range(count):
        position = <const JinxPosition*>decisions[index].position
        gather(&inputs, index, &stakes, &decisions[index], &position.passing, stakes.penalty)
        after_leader.of[index] = steps_to(
            position.tricks.leader, position.turn.player, stakes.players
        )
    end_gathering(&inputs, count)
    fill_quads(&after_leader, &after_leader + 1, count)
    find_outlook(&outlook, &stakes, &inputs)
    cdef Shorts finished = numbers(&inputs.finished)
    describe_outlook(&shared, &blocks, &stakes, &inputs, &outlook, seats)
    share(&shared, JINX_PLACE, cross3(
        seats, for_all(whether(options.options.jinx == EXTRA_JINX)), outlook.penalty_place
    ))
    share_where(&shared, is_zero(finished), FIRST_TRICK, cross3(
        seats, outlook.task, categories(numbers(&after_leader), 6)
    ))
    if is_short:
        share(&shared, SHORT_DEAL, cross4(
            seats, for_all(part_face_down(options)), categories(finished, 7), outlook.penalty_place
        ))
    for index in range(num_vectors(&inputs.candidates)):
        rows = rows_of_vector(active, index)
        moves = candidates_of(&stakes, &inputs, &outlook, index)
        describe_cards(&rows, &blocks, &stakes, &outlook, &moves, seats)
        activate(&rows, CARD_AND_SEATS, cross5(
            seats,
            outlook.task,
            categories(moves.card_type.value, 5),
            how_many_each(moves.mine ^ moves.cards.bit, 5),
            categories(moves.standing.below, 7),
        ))
        if inputs.any_passing:
            describe_picks(&rows, active, &blocks, &outlook, &moves, seats)
        if is_short:
            activate(&rows, CARD_IN_SHORT_DEAL, cross4(
                cross3(for_all(part_face_down(options)), categories(finished, 3), outlook.task),
                moves.wins,
                categories(moves.card_type.value, 5),
                categories(moves.standing.below, 4),
            ))
    end_positions(&shared, rows)
    return count


cdef inline void describe_seats(
    const JinxPosition* position, SeatFeatures* active
) noexcept nogil:
    cdef const Tricks* tricks = &position.tricks
    cdef CriticBlocks blocks = critic_blocks()
    cdef Stakes stakes = stakes_of(position)
    cdef Feature seats = table_size(position)
    cdef int face_down = points_in(position, tricks.face_down)
    cdef RowList rows
    cdef OpenTable table
    cdef bint gets_them
    cdef int seat
    lay_open(&table, &stakes, &position.turn, tricks, &position.passing)
    for seat in range(stakes.players):
        rows = seat_rows(active, seat)
        activate(&rows, HEARTS_LEFT, cross(seats, how_many(table.in_hands & HEARTS, 13)))
        describe_open_seat(
            &rows, &blocks, &stakes, &table, &position.turn, tricks, &position.passing, seat, seats
        )
        gets_them = seat == (position.first_winner if tricks.finished else table.taker)
        activate_if(&rows, face_down and gets_them, SEAT_FACE_DOWN, cross(
            category(face_down, 8), whether(tricks.finished)
        ))
        if is_short_deal(position):
            activate(&rows, SEAT_IN_SHORT_DEAL, cross4(
                seats,
                how_many(table.hands[seat], 7),
                category(face_down, 12),
                whether(gets_them),
            ))
        end_seat(active, seat, rows)
