# cython: language_level=3, cdivision=True
"""The tensor of Jinx Hearts. Its layout, in docs/observations.md, is frozen."""

from libc.stdint cimport int16_t, int8_t

from cardcore.base.deck cimport Deal
from cardcore.games.jinx.position cimport MOST_CARDS, MOST_PLAYERS, JinxPosition
from cardcore.games.jinx.rules cimport scores
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.tensor cimport put_passed_cards, put_scores, put_trick_play
from cardcore.parts.tensor_fields cimport Viewer, put_plane, put_seat


cdef inline int8_t* write_tensor(
    int8_t* out, Viewer viewer, const JinxPosition* position, const PublicFacts* facts,
    const Deal* deal, int target,
) noexcept nogil:
    cdef int16_t points[MOST_PLAYERS]
    out = put_plane(out, position.tricks.hands[viewer.seat], MOST_CARDS)
    out = put_passed_cards(out, viewer.seat, &position.tricks, facts, deal, MOST_CARDS)
    out = put_trick_play(out, viewer, &position.turn, &position.tricks, facts, deal, MOST_CARDS, 1)
    scores(position, points)
    out = put_scores(out, viewer, points, 1)
    return put_seat(out, viewer, position.first_winner)
