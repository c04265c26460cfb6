# cython: language_level=3, cdivision=True
"""The runs of fields that the games' tensors share."""

from libc.stdint cimport int16_t, int64_t, int8_t, uint8_t

from cardcore.base.bits cimport Mask, bits_below
from cardcore.base.deck cimport Deal, dealer_of
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.tensor_fields cimport (
    Viewer,
    put_choice,
    put_number,
    put_plane,
    put_seat,
    put_seat_if,
    seat_at,
)
from cardcore.parts.trick cimport Tricks, deck_of
from cardcore.parts.turn cimport PHASE_OVER, PHASE_PASS, TENSOR_PHASES, Turn


cdef inline int8_t* put_counts(int8_t* out, Viewer viewer, const uint8_t* counts) noexcept nogil:
    cdef int place
    for place in range(viewer.players):
        out[place] = counts[seat_at(viewer, place)]
    return out + viewer.players


cdef inline int8_t* put_planes(
    int8_t* out, Viewer viewer, const Mask* by_seat, Mask kept, int width
) noexcept nogil:
    cdef int place
    for place in range(viewer.players):
        out = put_plane(out, by_seat[seat_at(viewer, place)] & kept, width)
    return out


cdef inline int64_t in_units(int64_t points, int unit) noexcept nogil:
    """Round away from zero, so that only nothing becomes 0."""
    return (points + (unit - 1 if points > 0 else 1 - unit)) // unit


cdef inline int8_t* put_to_target(
    int8_t* out, Viewer viewer, const Deal* deal, int64_t target, int unit
) noexcept nogil:
    cdef int place
    for place in range(viewer.players):
        out = put_number(out, in_units(target - deal.totals[seat_at(viewer, place)], unit))
    return out


cdef inline int8_t* put_common_fields(
    int8_t* out, Viewer viewer, const Turn* turn, const PublicFacts* facts, const Deal* deal,
    int unit,
) noexcept nogil:
    """The fields that all games have."""
    cdef int64_t own_total = deal.totals[viewer.seat]
    cdef int place
    out = put_choice(out, turn.phase, TENSOR_PHASES)
    out = put_seat(out, viewer, turn.player)
    out = put_seat(out, viewer, dealer_of(deal, viewer.players))
    out = put_counts(out, viewer, facts.hand_sizes)
    for place in range(viewer.players):
        out = put_number(out, in_units(deal.totals[seat_at(viewer, place)] - own_total, unit))
    return out


cdef inline int8_t* put_passed_cards(
    int8_t* out, int seat, const Tricks* tricks, const PublicFacts* facts, const Deal* deal,
    int width,
) noexcept nogil:
    """What a seat has given, and what it has got."""
    cdef Mask held = tricks.hands[seat] | facts.played[seat]
    out = put_plane(out, deal.hands[seat] & ~held, width)
    return put_plane(out, held & ~(deal.hands[seat] | facts.gone), width)


cdef inline int8_t* put_trick_play(
    int8_t* out, Viewer viewer, const Turn* turn, const Tricks* tricks, const PublicFacts* facts,
    const Deal* deal, int width, int unit,
) noexcept nogil:
    """What all seats have seen of the tricks, with the common fields among it."""
    cdef bint has_leader = turn.phase != PHASE_PASS and turn.phase != PHASE_OVER
    out = put_planes(out, viewer, facts.played, bits_below(width), width)
    out = put_planes(out, viewer, facts.played, tricks.on_table, width)
    out = put_planes(out, viewer, facts.lacks, deck_of(tricks), width)
    out = put_common_fields(out, viewer, turn, facts, deal, unit)
    out = put_seat_if(out, viewer, tricks.leader, has_leader)
    out = put_seat_if(out, viewer, tricks.winner, tricks.winning_strength != 0)
    return put_counts(out, viewer, tricks.won)


cdef inline int8_t* put_scores(
    int8_t* out, Viewer viewer, const int16_t* scores, int unit
) noexcept nogil:
    cdef int place
    for place in range(viewer.players):
        out[place] = scores[seat_at(viewer, place)] // unit
    return out + viewer.players
