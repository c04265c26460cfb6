# cython: language_level=3, cdivision=True
"""What the solver knows of Hearts."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit
from cardcore.base.deck cimport HEARTS, SUIT_SIZE, suit_of
from cardcore.games.hearts.position cimport (
    JACK_OF_DIAMONDS,
    MOON_OFF,
    QUEEN_OF_SPADES,
    QUEEN_POINTS,
    USUAL_PLAYERS,
    HeartsPosition,
)
from cardcore.games.hearts.rules cimport points_in
from cardcore.parts.bounds cimport Bounds, Key, append, key_of_lengths, whereabouts
from cardcore.parts.ducking cimport Penalties, order_of, points_at_risk
from cardcore.parts.trick cimport Tricks, cards_in_play
from cardcore.parts.turn cimport NOBODY


cdef inline Mask possible_shooters(const HeartsPosition* position, int players) noexcept nogil:
    cdef Mask with_points = 0
    cdef int seat
    for seat in range(players):
        with_points |= <Mask>(position.points[seat] != 0) << seat
    if position.options.moon == MOON_OFF or with_points & (with_points - 1):
        return 0
    return with_points if with_points else bit(players) - 1


cdef inline int suit_size() noexcept nogil:
    return SUIT_SIZE


cdef inline bint is_ducking() noexcept nogil:
    return True


cdef inline Mask special_cards(const HeartsPosition* position) noexcept nogil:
    cdef Mask jack = bit(JACK_OF_DIAMONDS) if position.options.jack_of_diamonds else 0
    return bit(QUEEN_OF_SPADES) | jack


cdef inline Bounds bounds_among(
    const HeartsPosition* position, int players, int hero, int goal
) noexcept nogil:
    cdef Mask shooters = possible_shooters(position, players)
    # Both ways of scoring the moon put the shooter `all_points` ahead of each other seat.
    cdef int own_moon = (players - 1) * position.all_points
    cdef int others_moon = -position.all_points
    # A bonus is worth its size `players - 1` times to its taker, and costs each other seat once.
    cdef int jack = -position.options.jack_of_diamonds
    cdef int bonus = -position.options.no_trick_bonus
    cdef int banked = position.all_points - players * position.points[hero]
    cdef int ducking = banked  # the least that the hero gets if it takes no more points
    cdef int jack_value = (players - 1) * jack if position.jack_taker == hero else -jack
    cdef Bounds found = Bounds(banked, banked, banked, 0)
    cdef int seat, allowed
    if bonus:
        for seat in range(players):
            if position.tricks.won[seat] == 0:
                if seat == hero:
                    found.most += (players - 1) * bonus
                else:
                    ducking -= bonus
    allowed = ducking + jack_value - goal
    if allowed < 0 or (shooters & ~bit(hero) and goal > others_moon + jack_value):
        allowed = -players
    found.least = ducking - players * points_at_risk(
        &position.tricks, position.turn.player, hero, players, SUIT_SIZE,
        Penalties(HEARTS, QUEEN_OF_SPADES, QUEEN_POINTS), allowed // players, &found.win_ranks,
    )
    if shooters & bit(hero):
        found.most = max(found.most, own_moon)
    if shooters & ~bit(hero):
        found.least = min(found.least, others_moon)
    if position.jack_taker == hero:
        found.banked += players * jack
    found.least += jack_value
    found.most += (players - 1) * jack if position.jack_taker == NOBODY else jack_value
    return found


cdef inline Bounds bounds(const HeartsPosition* position, int hero, int goal) noexcept nogil:
    """Here and below, the usual table gets code of its own, with the loops over seats unrolled."""
    if position.turn.players == USUAL_PLAYERS:
        return bounds_among(position, USUAL_PLAYERS, hero, goal)
    return bounds_among(position, position.turn.players, hero, goal)


cdef inline Key key_among(
    const HeartsPosition* position, int players, bint is_relaxed
) noexcept nogil:
    """A seat that can still shoot has all the points that are gone, so the key tells them."""
    cdef const Tricks* tricks = &position.tricks
    cdef uint64_t facts = append(possible_shooters(position, players), 1, position.hearts_broken)
    cdef int seat
    facts = append(facts, 7, whereabouts(tricks, players, QUEEN_OF_SPADES, SUIT_SIZE, is_relaxed))
    if position.options.jack_of_diamonds:
        facts = append(
            facts, 7, whereabouts(tricks, players, JACK_OF_DIAMONDS, SUIT_SIZE, is_relaxed)
        )
    if position.options.no_trick_bonus:
        for seat in range(players):
            facts = append(facts, 1, tricks.won[seat] == 0)
    return key_of_lengths(&position.turn, tricks, players, SUIT_SIZE, append(facts, 1, is_relaxed))


cdef inline Key ducking_key(const HeartsPosition* position, bint is_relaxed) noexcept nogil:
    if position.turn.players == USUAL_PLAYERS:
        return key_among(position, USUAL_PLAYERS, is_relaxed)
    return key_among(position, position.turn.players, is_relaxed)


cdef inline Key key(const HeartsPosition* position) noexcept nogil:
    return ducking_key(position, False)


cdef inline Key relaxed_key(const HeartsPosition* position) noexcept nogil:
    return ducking_key(position, True)


cdef inline int order_among(
    const HeartsPosition* position, int players, int hero, int card
) noexcept nogil:
    return order_of(
        &position.tricks,
        position.turn.player,
        hero,
        players,
        cards_in_play(&position.tricks, players),
        card,
        suit_of(card),
        points_in(bit(card)),
    )


cdef inline int move_order(const HeartsPosition* position, int hero, int card) noexcept nogil:
    if position.turn.players == USUAL_PLAYERS:
        return order_among(position, USUAL_PLAYERS, hero, card)
    return order_among(position, position.turn.players, hero, card)
