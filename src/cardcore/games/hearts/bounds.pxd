# cython: language_level=3, cdivision=True
"""What the solver knows of Hearts."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit
from cardcore.base.deck cimport CLUBS, SUIT_SIZE, suit_of
from cardcore.games.hearts.position cimport (
    ALL_POINTS,
    JACK_OF_DIAMONDS,
    MOON_OFF,
    NUM_CARDS,
    PLAYERS,
    QUEEN_OF_SPADES,
    HeartsPosition,
)
from cardcore.games.hearts.rules cimport points_in
from cardcore.parts.bounds cimport Bounds, Key, append, key_of_hands, place_among
from cardcore.parts.ducking cimport is_out_of_reach, order_of
from cardcore.parts.trick cimport cards_in_play
from cardcore.parts.turn cimport NOBODY, PHASE_PASS

cdef enum:
    # Both ways of scoring the moon put the shooter 26 points ahead of each other seat.
    OWN_MOON = (PLAYERS - 1) * ALL_POINTS
    OTHERS_MOON = -ALL_POINTS


cdef inline Mask possible_shooters(const HeartsPosition* position) noexcept nogil:
    cdef Mask with_points = 0
    cdef int seat
    for seat in range(PLAYERS):
        with_points |= <Mask>(position.points[seat] != 0) << seat
    if position.options.moon == MOON_OFF or with_points & (with_points - 1):
        return 0
    return with_points if with_points else bit(PLAYERS) - 1


cdef inline Bounds bounds(const HeartsPosition* position, int hero) noexcept nogil:
    cdef Mask shooters = possible_shooters(position)
    cdef bint can_win_tricks = position.turn.phase == PHASE_PASS or not is_out_of_reach(
        &position.tricks, hero, PLAYERS, CLUBS, SUIT_SIZE
    )
    # A bonus is worth its size three times to the seat that gets it, and costs each other once.
    cdef int jack = -position.options.jack_of_diamonds
    cdef int bonus = -position.options.no_trick_bonus
    cdef int banked = ALL_POINTS - PLAYERS * position.points[hero]
    cdef int least = banked
    cdef int most = banked
    cdef int points_left = ALL_POINTS
    cdef int seat
    for seat in range(PLAYERS):
        points_left -= position.points[seat]
        if bonus and position.tricks.won[seat] == 0:
            if seat == hero:
                most += (PLAYERS - 1) * bonus
            else:
                least -= bonus
    if can_win_tricks:
        least -= PLAYERS * points_left
    if shooters & bit(hero) and (can_win_tricks or points_left == 0):
        most = max(most, <int>OWN_MOON)
    if shooters & ~bit(hero):
        least = min(least, <int>OTHERS_MOON)
    if position.jack_taker == hero:
        return Bounds(banked + PLAYERS * jack, least + 3 * jack, most + 3 * jack)
    if position.jack_taker == NOBODY and can_win_tricks:
        return Bounds(banked, least - jack, most + 3 * jack)
    return Bounds(banked, least - jack, most - jack)


cdef inline Key key(const HeartsPosition* position) noexcept nogil:
    """A seat that can still shoot has all the points that are gone, so the key tells them."""
    cdef Mask in_play = cards_in_play(&position.tricks, PLAYERS)
    cdef uint64_t facts
    cdef int seat
    if position.turn.phase == PHASE_PASS:
        in_play = bit(NUM_CARDS) - 1
    facts = append(possible_shooters(position), 6, place_among(in_play, QUEEN_OF_SPADES))
    facts = append(facts, 1, position.hearts_broken)
    if position.options.jack_of_diamonds:
        facts = append(facts, 6, place_among(in_play, JACK_OF_DIAMONDS))
    if position.options.no_trick_bonus:
        for seat in range(PLAYERS):
            facts = append(facts, 1, position.tricks.won[seat] == 0)
    return key_of_hands(
        &position.turn, &position.tricks, &position.passing, PLAYERS, SUIT_SIZE, facts
    )


cdef inline int move_order(const HeartsPosition* position, int hero, int card) noexcept nogil:
    return order_of(
        &position.tricks,
        position.turn.player,
        hero,
        PLAYERS,
        cards_in_play(&position.tricks, PLAYERS),
        card,
        suit_of(card),
        points_in(bit(card)),
    )
