# cython: language_level=3, cdivision=True
"""Quinto in lanes. Points are counted in fives, so that they fit a byte.

The joker is card 0 and a suit by itself. Any other card is 16 * suit + rank, with the suits in the
order S, C, D, H and the ranks from 2 to 14. So the highest number wins a trick.
"""

from cardcore.base.bits cimport Mask, bit
from cardcore.base.deck cimport CLUBS, DIAMONDS, HEARTS, SPADES, SUIT_SIZE
from cardcore.base.vector cimport Lanes, Shorts, each, equal, flag, greater, is_value, smaller
from cardcore.games.quinto.position cimport (
    JOKER,
    JOKER_POINTS,
    NUM_TRICKS,
    PLAIN_TRICK_VALUE,
    PLAYERS,
    POINT_UNIT,
    QuintoPosition,
)
from cardcore.games.quinto.rules cimport tricks_of_team
from cardcore.parts.lanes.block cimport MAX_FACE_DOWN, Block, Layout
from cardcore.parts.lanes.rng cimport LaneRng, roll
from cardcore.parts.lanes.trick cimport (
    LaneTrick,
    award_trick,
    choose_places,
    lay_cards,
    open_trick,
    start_lane_tricks,
)
from cardcore.parts.turn cimport NOBODY, PHASE_DOUBLE

cdef enum:
    SUIT_STEP = 16
    LOWEST_RANK = 2
    ACE = 14

cdef struct QuintoTally:
    Lanes points[2]
    Lanes needed[2]
    Lanes odd_team_tricks
    Lanes goes_on  # flags that no team has reached the target


cdef inline Layout layout(int players) noexcept nogil:
    return Layout(PLAYERS, 5, bit(1) | bit(SUIT_STEP) | bit(2 * SUIT_STEP) | bit(3 * SUIT_STEP))


cdef inline int point_unit() noexcept nogil:
    return POINT_UNIT


cdef inline Mask renumbered(Mask cards) noexcept nogil:
    cdef Mask suits = (
        (cards & SPADES) >> 3 * SUIT_SIZE
        | (cards & CLUBS) << SUIT_STEP
        | (cards & DIAMONDS) << 2 * SUIT_STEP - SUIT_SIZE
        | (cards & HEARTS) << 3 * SUIT_STEP - 2 * SUIT_SIZE
    )
    return suits << LOWEST_RANK | cards >> JOKER


cdef inline Lanes trick_value(const QuintoPosition* position, LaneRng* rng) noexcept nogil:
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
        raises = is_value(roll(rng, each(1) - may_raise), 1)
        has_raised[turn & 1] |= raises
        value += value & raises
    return value


cdef inline void offer_joker(LaneTrick* trick, Lanes* offered) noexcept nogil:
    """Let its holder choose one place more, the one before the suit led."""
    cdef int seat
    for seat in range(PLAYERS):
        offered[seat] = trick.follows[seat] & is_value(trick.hands[seat][0], 0)
        trick.first_choice[seat] += offered[seat]
        trick.choices[seat] -= offered[seat]


cdef inline void take_up_joker(LaneTrick* trick, const Lanes* offered) noexcept nogil:
    """That place stands for place 0, where the joker is."""
    cdef int seat
    for seat in range(PLAYERS):
        trick.places[seat] &= ~(offered[seat] & equal(trick.places[seat], trick.first_choice[seat]))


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


cdef inline void score_trick(
    QuintoTally* tally, const LaneTrick* trick, Lanes quints
) noexcept nogil:
    cdef Lanes odd_team_won = trick.leads[1] | trick.leads[3]
    cdef int team
    quints &= tally.goes_on
    tally.points[0] += quints & ~odd_team_won
    tally.points[1] += quints & odd_team_won
    tally.odd_team_tricks -= odd_team_won
    for team in range(2):
        tally.goes_on &= greater(tally.needed[team], tally.points[team])


cdef inline void play_out(
    const QuintoPosition* position, Block* block, int players, LaneRng* rng, Lanes* scores
) noexcept nogil:
    """A lane whose deal is over plays on with the rest, and scores no more."""
    cdef bint fives = position.options.fives
    cdef bint free_joker = position.options.free_joker
    cdef Lanes value = trick_value(position, rng)
    cdef QuintoTally tally
    cdef Lanes offered[PLAYERS]
    cdef LaneTrick trick
    cdef int team
    start_lane_tricks(&trick, block, layout(PLAYERS), position.options.free_joker)
    for team in range(2):
        tally.points[team] = each(position.points[team] // POINT_UNIT)
        tally.needed[team] = each(position.needed[team] // POINT_UNIT)
    tally.odd_team_tricks = each(tricks_of_team(position, 1))
    tally.goes_on = flag(True)
    while trick.hand_size:
        open_trick(&trick, block, layout(PLAYERS), each(trick.hand_size), rng)
        if free_joker:
            offer_joker(&trick, offered)
        choose_places(&trick, layout(PLAYERS), rng)
        if free_joker:
            take_up_joker(&trick, offered)
        lay_cards(&trick, block, layout(PLAYERS))
        award_trick(&trick, layout(PLAYERS), any_suit_wins=True)
        score_trick(&tally, &trick, quints_in(trick.cards, PLAYERS, fives))
    score_trick(&tally, &trick, quints_in(block.face_down, block.face_down_size, fives))
    value &= tally.goes_on
    scores[0] = tally.points[0] + value * (each(NUM_TRICKS + 1) - tally.odd_team_tricks)
    scores[1] = tally.points[1] + value * tally.odd_team_tricks
    scores[2], scores[3] = scores[0], scores[1]
