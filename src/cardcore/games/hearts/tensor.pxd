# cython: language_level=3, cdivision=True
"""The tensor of Hearts. Its layout, in docs/observations.md, is frozen."""

from libc.stdint cimport int16_t, int8_t

from cardcore.base.deck cimport Deal
from cardcore.games.hearts.position cimport MOST_CARDS, MOST_PLAYERS, USUAL_PLAYERS, HeartsPosition
from cardcore.games.hearts.rules cimport scores_among
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.tensor cimport (
    put_counts,
    put_passed_cards,
    put_scores,
    put_to_target,
    put_trick_play,
)
from cardcore.parts.tensor_fields cimport Viewer, put_choice, put_number, put_plane


cdef inline int8_t* put_fields(
    int8_t* out, Viewer viewer, const HeartsPosition* position, const PublicFacts* facts,
    const Deal* deal, int target,
) noexcept nogil:
    cdef int16_t points[MOST_PLAYERS]
    out = put_plane(out, position.tricks.hands[viewer.seat], MOST_CARDS)
    out = put_passed_cards(out, viewer.seat, &position.tricks, facts, deal, MOST_CARDS)
    out = put_trick_play(out, viewer, &position.turn, &position.tricks, facts, deal, MOST_CARDS, 1)
    scores_among(position, viewer.players, points)
    out = put_scores(out, viewer, points, 1)
    out = put_to_target(out, viewer, deal, target, 1)
    out = put_choice(out, position.passing.offset, viewer.players)
    out = put_counts(out, viewer, position.points)
    return put_number(out, position.hearts_broken)


cdef inline int8_t* write_tensor(
    int8_t* out, Viewer viewer, const HeartsPosition* position, const PublicFacts* facts,
    const Deal* deal, int target,
) noexcept nogil:
    """The usual table gets code of its own, with the loops over seats unrolled."""
    if viewer.players == USUAL_PLAYERS:
        return put_fields(out, Viewer(viewer.seat, USUAL_PLAYERS), position, facts, deal, target)
    return put_fields(out, viewer, position, facts, deal, target)
