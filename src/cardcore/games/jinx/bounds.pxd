# cython: language_level=3, cdivision=True
"""What the solver knows of Jinx Hearts."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit
from cardcore.games.jinx.position cimport JINX_POINTS, SUIT_SIZE, JinxPosition
from cardcore.games.jinx.rules cimport final_points, points_in, suit_of
from cardcore.parts.bounds cimport Bounds, Key, key_of_lengths, whereabouts
from cardcore.parts.ducking cimport can_duck_all, order_of
from cardcore.parts.trick cimport Tricks, cards_in_play

cdef enum:
    ALL_POINTS = SUIT_SIZE + JINX_POINTS


cdef inline int suit_size() noexcept nogil:
    return SUIT_SIZE


cdef inline Mask special_cards(const JinxPosition* position) noexcept nogil:
    return bit(position.options.jinx)


cdef inline Bounds bounds(const JinxPosition* position, int hero, int goal) noexcept nogil:
    cdef int players = position.turn.players
    cdef int banked = ALL_POINTS - players * final_points(position, hero)
    cdef Mask in_play = cards_in_play(&position.tricks, players)
    cdef Bounds found = Bounds(banked, banked - players * ALL_POINTS, banked, 0)
    if position.tricks.finished:
        found.least = banked - players * points_in(position, in_play)
        if found.least < goal <= banked:
            if can_duck_all(&position.tricks, hero, in_play, SUIT_SIZE, &found.pinned):
                found.least = banked
    return found


cdef inline Key key(const JinxPosition* position) noexcept nogil:
    """The number of cards left tells whether the face-down cards are still to be won."""
    cdef const Tricks* tricks = &position.tricks
    cdef int players = position.turn.players
    cdef Mask in_play = cards_in_play(tricks, players)
    cdef uint64_t facts = whereabouts(tricks, players, in_play, position.options.jinx, SUIT_SIZE)
    return key_of_lengths(&position.turn, tricks, players, SUIT_SIZE, facts)


cdef inline int move_order(const JinxPosition* position, int hero, int card) noexcept nogil:
    return order_of(
        &position.tricks,
        position.turn.player,
        hero,
        position.turn.players,
        cards_in_play(&position.tricks, position.turn.players),
        card,
        suit_of(card),
        points_in(position, bit(card)),
    )
