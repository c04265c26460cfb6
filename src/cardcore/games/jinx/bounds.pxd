# cython: language_level=3, cdivision=True
"""What the solver knows of Jinx Hearts."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit
from cardcore.games.jinx.position cimport HEARTS, JINX_POINTS, SUIT_SIZE, JinxPosition
from cardcore.games.jinx.rules cimport final_points, points_in, suit_of
from cardcore.parts.bounds cimport Bounds, Key, append, key_of_lengths, whereabouts
from cardcore.parts.ducking cimport Penalties, order_of, points_at_risk
from cardcore.parts.trick cimport Tricks, cards_in_play


cdef inline int suit_size() noexcept nogil:
    return SUIT_SIZE


cdef inline bint is_ducking() noexcept nogil:
    return True


cdef inline Mask special_cards(const JinxPosition* position) noexcept nogil:
    return bit(position.options.jinx)


cdef inline Bounds bounds(const JinxPosition* position, int hero, int goal) noexcept nogil:
    cdef int players = position.turn.players
    cdef int banked = position.all_points - players * final_points(position, hero)
    cdef Bounds found = Bounds(banked, banked - players * position.all_points, banked, 0)
    if position.tricks.finished and goal <= banked:
        found.least = banked - players * points_at_risk(
            &position.tricks, position.turn.player, hero, players, SUIT_SIZE,
            Penalties(HEARTS, position.options.jinx, JINX_POINTS), (banked - goal) // players,
            &found.win_ranks,
        )
    return found


cdef inline Key ducking_key(const JinxPosition* position, bint is_relaxed) noexcept nogil:
    """The number of cards left tells whether the face-down cards are still to be won."""
    cdef const Tricks* tricks = &position.tricks
    cdef int players = position.turn.players
    cdef uint64_t jinx = whereabouts(tricks, players, position.options.jinx, SUIT_SIZE, is_relaxed)
    return key_of_lengths(&position.turn, tricks, players, SUIT_SIZE, append(jinx, 1, is_relaxed))


cdef inline Key key(const JinxPosition* position) noexcept nogil:
    return ducking_key(position, False)


cdef inline Key relaxed_key(const JinxPosition* position) noexcept nogil:
    return ducking_key(position, True)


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
