# cython: language_level=3, cdivision=True
"""Quinto in lanes. Points are counted in fives, so that they fit a byte.

The joker is card 0 and a suit by itself. Any other card is 16 * suit + rank, with the suits in the
order S, C, D, H and the ranks from 2 to 14. So the highest number wins a trick.
"""

from cardcore.bits cimport Mask, bit
from cardcore.deck cimport CLUBS, DIAMONDS, HEARTS, SPADES, SUIT_SIZE
from cardcore.lanes.block cimport MAX_FACE_DOWN, Block, Layout
from cardcore.lanes.dice cimport Dice, roll
from cardcore.lanes.trick cimport (
    Table,
    award_trick,
    choose_places,
    lay_cards,
    open_trick,
    set_table,
)
from cardcore.lanes.vector cimport Lanes, Shorts, each, equal, flag, greater, is_value, smaller
from cardcore.rules.quinto cimport (
    JOKER,
    JOKER_POINTS,
    NUM_TRICKS,
    PLAIN_TRICK_VALUE,
    PLAYERS,
    QuintoPosition,
    tricks_of_team,
)
from cardcore.rules.turn cimport NOBODY, PHASE_DOUBLE

cdef enum:
    POINT_UNIT = 5
    SUIT_STEP = 16
    LOWEST_RANK = 2
    ACE = 14

cdef struct QuintoTally:
    Lanes points[2]
    Lanes needed[2]
    Lanes odd_team_tricks
    Lanes goes_on  # flags that no team has reached the target


cdef inline Layout layout() noexcept nogil:
    return Layout(PLAYERS, 5, bit(1) | bit(SUIT_STEP) | bit(2 * SUIT_STEP) | bit(3 * SUIT_STEP))


cdef inline Mask renumbered(Mask cards) noexcept nogil:
    cdef Mask suits = (
        (cards & SPADES) >> 3 * SUIT_SIZE
        | (cards & CLUBS) << SUIT_STEP
        | (cards & DIAMONDS) << 2 * SUIT_STEP - SUIT_SIZE
        | (cards & HEARTS) << 3 * SUIT_STEP - 2 * SUIT_SIZE
    )
    return suits << LOWEST_RANK | cards >> JOKER


cdef inline Lanes trick_value(const QuintoPosition* position, Dice* dice) noexcept nogil:
    """Make the calls that are left. Teams go by the order of speaking: the leader's is 0."""
    cdef int leader = position.tricks.leader
    cdef int spoken = (position.turn.player - leader + PLAYERS) % PLAYERS
    cdef Lanes value = each(position.trick_value // POINT_UNIT)
    cdef Lanes has_raised[2]
    cdef Lanes may_raise, raises
    cdef int turn
    if position.turn.phase != PHASE_DOUBLE:
        return value
    has_raised[0] = has_raised[1] = flag(False)
    if position.doubler != NOBODY:
        has_raised[(position.doubler ^ leader) & 1] = flag(True)
    if position.trick_value > 2 * PLAIN_TRICK_VALUE:
        return value
    for turn in range(spoken, PLAYERS):
        # One team doubles and only the other redoubles, so each may raise once.
        may_raise = ~has_raised[turn & 1]
        raises = is_value(roll(dice, each(1) - may_raise), 1)
        has_raised[turn & 1] |= raises
        value += value & raises
    return value


cdef inline void offer_joker(Table* table, Lanes* offered) noexcept nogil:
    """Let its holder choose one place more, the one before the suit led."""
    cdef int seat
    for seat in range(PLAYERS):
        offered[seat] = table.follows[seat] & is_value(table.hands[seat][0], 0)
        table.first_choice[seat] += offered[seat]
        table.choices[seat] -= offered[seat]


cdef inline void take_up_joker(Table* table, const Lanes* offered) noexcept nogil:
    """That place stands for place 0, where the joker is."""
    cdef int seat
    for seat in range(PLAYERS):
        table.places[seat] &= ~(offered[seat] & equal(table.places[seat], table.first_choice[seat]))


cdef inline Lanes quints_in(const Lanes* cards, int count, bint fives) noexcept nogil:
    # A three counts as its two and an ace as its four. Then a quint is two equal halves.
    cdef Lanes halves[MAX_FACE_DOWN]
    cdef Lanes points = each(0)
    cdef Lanes lowest = cards[0]
    cdef Lanes rank, suit, makes_quint
    cdef int index, earlier
    for index in range(count):
        rank = cards[index] & each(SUIT_STEP - 1)
        suit = <Lanes>(<Shorts>(cards[index] - rank) >> 4)
        halves[index] = cards[index] + is_value(rank, 3) - (is_value(rank, ACE) & each(ACE - 4))
        makes_quint = is_value(rank, 5) if fives else flag(False)
        for earlier in range(index):
            makes_quint |= equal(halves[index], halves[earlier])
        points += makes_quint & (suit + each(1))
        lowest = smaller(lowest, cards[index])
    return points + (is_value(lowest, 0) & each(JOKER_POINTS // POINT_UNIT))


cdef inline void score_trick(QuintoTally* tally, const Table* table, Lanes quints) noexcept nogil:
    cdef Lanes odd_team_won = table.leads[1] | table.leads[3]
    cdef int team
    quints &= tally.goes_on
    tally.points[0] += quints & ~odd_team_won
    tally.points[1] += quints & odd_team_won
    tally.odd_team_tricks -= odd_team_won
    for team in range(2):
        tally.goes_on &= greater(tally.needed[team], tally.points[team])


cdef inline void play_out(
    const QuintoPosition* position, Block* block, Dice* dice, Lanes* scores
) noexcept nogil:
    """A lane whose deal is over plays on with the rest, and scores no more."""
    cdef bint fives = position.options.fives
    cdef bint free_joker = position.options.free_joker
    cdef Lanes value = trick_value(position, dice)
    cdef QuintoTally tally
    cdef Lanes offered[PLAYERS]
    cdef Table table
    cdef int team
    set_table(&table, block, layout())
    for team in range(2):
        tally.points[team] = each(position.points[team] // POINT_UNIT)
        tally.needed[team] = each(position.needed[team] // POINT_UNIT)
    tally.odd_team_tricks = each(tricks_of_team(position, 1))
    tally.goes_on = flag(True)
    while table.hand_size:
        open_trick(&table, block, layout(), each(table.hand_size), dice)
        if free_joker:
            offer_joker(&table, offered)
        choose_places(&table, layout(), dice)
        if free_joker:
            take_up_joker(&table, offered)
        lay_cards(&table, block, layout())
        award_trick(&table, layout(), any_suit_wins=True)
        score_trick(&tally, &table, quints_in(table.cards, PLAYERS, fives))
    score_trick(&tally, &table, quints_in(block.face_down, block.face_down_size, fives))
    value &= tally.goes_on
    scores[0] = tally.points[0] + value * (each(NUM_TRICKS + 1) - tally.odd_team_tricks)
    scores[1] = tally.points[1] + value * tally.odd_team_tricks
    scores[2], scores[3] = scores[0], scores[1]
