# cython: language_level=3, cdivision=True
"""What the solver knows of Jinx Hearts."""

from cardcore.base.bits cimport Mask, bit, bits_below
from cardcore.games.jinx.position cimport CLOVERS, JINX_POINTS, SUIT_SIZE, JinxPosition
from cardcore.games.jinx.rules cimport final_points, num_cards, points_in, suit_of
from cardcore.parts.bounds cimport Bounds, Key, key_of_hands, place_among
from cardcore.parts.ducking cimport is_out_of_reach, order_of
from cardcore.parts.trick cimport cards_in_play
from cardcore.parts.turn cimport PHASE_PASS

cdef enum:
    ALL_POINTS = SUIT_SIZE + JINX_POINTS


cdef inline Bounds bounds(const JinxPosition* position, int hero) noexcept nogil:
    cdef int players = position.turn.players
    cdef int banked = ALL_POINTS - players * final_points(position, hero)
    cdef int points_left = ALL_POINTS
    if position.tricks.finished:
        points_left = points_in(position, cards_in_play(&position.tricks, players))
        if is_out_of_reach(&position.tricks, hero, players, CLOVERS, SUIT_SIZE):
            points_left = 0
    return Bounds(banked, banked - players * points_left, banked)


cdef inline Key key(const JinxPosition* position) noexcept nogil:
    """The number of cards left tells whether the face-down cards are still to be won."""
    cdef int players = position.turn.players
    cdef Mask in_play = cards_in_play(&position.tricks, players)
    if position.turn.phase == PHASE_PASS:
        in_play = bits_below(num_cards(position)) & ~position.tricks.face_down
    return key_of_hands(
        &position.turn,
        &position.tricks,
        &position.passing,
        players,
        SUIT_SIZE,
        place_among(in_play, position.options.jinx),
    )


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
