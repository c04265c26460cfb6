# cython: language_level=3, cdivision=True
"""Cuts what one seat knows out of a whole deal."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport Mask, count_bits, pop_lowest_bit
from cardcore.base.deck cimport Deal, is_given
from cardcore.belief.info_set cimport InfoSet
from cardcore.games.facts cimport hide_hands, play_with_facts, start_with_facts
from cardcore.games.history cimport History
from cardcore.games.position cimport AnyPosition, Position, TrickGamePosition, passing_in
from cardcore.games.rules cimport declining_move, is_over, legal_moves, num_players, play
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.passing cimport MAX_PICKS, Passing, giver_to, picked_by
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport NOBODY, PHASE_PASS, asks_another


cdef inline void start_known_deal(Deal* deal, const InfoSet* info) noexcept nogil:
    memset(deal, 0, sizeof(Deal))
    deal.hands[info.seat] = info.dealt
    deal.number = info.number
    memcpy(deal.totals, info.totals, sizeof(deal.totals))
    deal.setup = info.setup


cdef inline void set_known_picks(Passing* passing, const InfoSet* info, int players) noexcept nogil:
    """Leave only the seat's own picks and, from low to high, the cards that it got."""
    cdef uint8_t* incoming = passing.picks
    cdef Mask received = info.received
    incoming += passing.per_seat * giver_to(passing, info.seat, players)
    memset(passing.picks, 0, MAX_PICKS)
    memcpy(passing.picks + passing.per_seat * info.seat, info.passed, info.num_passed)
    passing.made = info.picks_made
    while received:
        incoming[0] = pop_lowest_bit(&received)
        incoming += 1


cdef inline void observe_picks(const AnyPosition* position, InfoSet* info) noexcept nogil:
    cdef const Passing* passing = passing_in(position)
    if passing == NULL:
        return
    info.picks_made = passing.made
    info.num_passed = count_bits(picked_by(passing, info.seat))
    memcpy(info.passed, passing.picks + passing.per_seat * info.seat, info.num_passed)
    if position.turn.phase != PHASE_PASS:
        info.received = picked_by(passing, giver_to(passing, info.seat, position.turn.players))


cdef inline void observe_moves(
    Position position, const History* truth, InfoSet* info, PublicFacts* facts
) noexcept nogil:
    cdef PublicFacts gathered
    cdef int length = 0
    cdef int index, move
    cdef bint is_secret
    start_with_facts(&position, &gathered, &truth.deal)
    for index in range(truth.length):
        move = truth.moves[index]
        if Position in TrickGamePosition:
            is_secret = position.turn.phase == PHASE_PASS
        else:
            is_secret = asks_another(&position.turn, info.seat)
            is_secret &= move == declining_move(&position)
        if not is_secret:
            info.moves[length] = move
            info.movers[length] = position.turn.player
            length += 1
        if facts == NULL:
            play(&position, move)
        else:
            play_with_facts(&position, &gathered, move)
    if facts != NULL:
        facts[0] = gathered
    info.length = length
    if is_given(&truth.deal.setup):
        info.setup = truth.deal.setup
        info.leader = info.setup.leader
    elif position.turn.phase == PHASE_PASS:
        info.leader = NOBODY
    else:
        info.leader = info.movers[0] if length else position.turn.player


cdef inline void hide_other_hands(AnyPosition* position, const InfoSet* info) noexcept nogil:
    cdef Tricks* tricks = &position.trick_game.tricks
    cdef Passing* passing = passing_in(position)
    cdef Mask hand = tricks.hands[info.seat]
    memset(tricks.hands, 0, sizeof(tricks.hands))
    tricks.hands[info.seat] = hand
    tricks.face_down = 0
    if passing != NULL:
        set_known_picks(passing, info, position.turn.players)


cdef inline void observe(
    const Position* position, const History* truth, int seat, InfoSet* info, History* seen,
    PublicFacts* facts,
) noexcept nogil:
    """Fill in a zeroed `info` and `seen` from `truth`, whose position is `position`.

    `seen` gets the position and the deal with all that is hidden left blank, and no moves. Once
    the deal is over it is `truth` itself. `facts` may be NULL.
    """
    cdef int other
    info.seat = seat
    info.number = truth.deal.number
    info.dealt = truth.deal.hands[seat]
    memcpy(info.totals, truth.deal.totals, sizeof(info.totals))
    for other in range(num_players(position)):
        info.dealt_sizes[other] = count_bits(truth.deal.hands[other])
    observe_picks(&truth.position, info)
    observe_moves((<Position*>position)[0], truth, info, facts)
    if is_over(position):
        memcpy(seen, truth, sizeof(History))
        return
    start_known_deal(&seen.deal, info)
    memcpy(&seen.position, position, sizeof(Position))
    if Position in TrickGamePosition:
        hide_other_hands(&seen.position, info)
    else:
        if asks_another(&position.turn, seat):
            play(<Position*>&seen.position, declining_move(position))
        hide_hands(<Position*>&seen.position, seat)
    if seen.position.turn.player == seat:
        seen.legal = legal_moves(<Position*>&seen.position)
