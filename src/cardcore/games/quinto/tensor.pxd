# cython: language_level=3, cdivision=True
"""The tensor of Quinto. Its layout, in docs/observations.md, is frozen."""

from libc.stdint cimport int16_t, int8_t

from cardcore.base.deck cimport Deal
from cardcore.games.quinto.position cimport MOST_CARDS, MOST_PLAYERS, POINT_UNIT, QuintoPosition
from cardcore.games.quinto.rules cimport scores
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.tensor cimport put_scores, put_to_target, put_trick_play
from cardcore.parts.tensor_fields cimport Viewer, put_number, put_plane, put_seat


cdef inline int8_t* write_tensor(
    int8_t* out, Viewer viewer, const QuintoPosition* position, const PublicFacts* facts,
    const Deal* deal, int target,
) noexcept nogil:
    cdef int16_t points[MOST_PLAYERS]
    out = put_plane(out, position.tricks.hands[viewer.seat], MOST_CARDS)
    out = put_trick_play(
        out, viewer, &position.turn, &position.tricks, facts, deal, MOST_CARDS, POINT_UNIT
    )
    scores(position, points)
    out = put_scores(out, viewer, points, POINT_UNIT)
    out = put_to_target(out, viewer, deal, target, POINT_UNIT)
    out = put_seat(out, viewer, position.doubler)
    out = put_seat(out, viewer, facts.marked_seat)
    return put_number(out, position.trick_value // POINT_UNIT)
