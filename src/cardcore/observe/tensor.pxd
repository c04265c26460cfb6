# cython: language_level=3, cdivision=True
"""One seat's observation as int8 entries. The layout, in docs/observations.md, is frozen.

Of the hidden things, only the viewer's hand and its hand as dealt are read until the deal is over.
"""

from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t

from cardcore.bits cimport Mask, bits_below
from cardcore.deck cimport MAX_SEATS, Deal, dealer_of
from cardcore.observe.fields cimport (
    Viewer,
    put_choice,
    put_number,
    put_plane,
    put_seat,
    put_seat_if,
    seat_at,
)
from cardcore.observe.trail cimport Trail, holding_less
from cardcore.rules cimport four_a_four, generic, hearts, holding, jinx, quinto
from cardcore.rules.four_a_four cimport FourAFourPosition
from cardcore.rules.generic cimport Position, TrickGamePosition
from cardcore.rules.hearts cimport HeartsPosition
from cardcore.rules.holding cimport Holding, after_playing, held_at_least, holding_of
from cardcore.rules.jinx cimport JinxPosition
from cardcore.rules.quinto cimport QuintoPosition
from cardcore.rules.turn cimport PHASE_OVER, PHASE_PASS

cdef enum:
    NUM_PHASES = 6
    # All of Quinto's points are multiples of this, and are given in such units to fit a byte.
    QUINTO_UNIT = 5
    SUITED_RANKS = 13
    COMBINATION_KINDS = 8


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


cdef inline int8_t* put_table(
    int8_t* out, Viewer viewer, const Position* position, const Trail* trail, const Deal* deal,
    int unit,
) noexcept nogil:
    """The fields that all games have."""
    cdef int64_t own_total = deal.totals[viewer.seat]
    cdef int place
    out = put_choice(out, position.turn.phase, NUM_PHASES)
    out = put_seat(out, viewer, position.turn.player)
    out = put_seat(out, viewer, dealer_of(deal, viewer.players))
    out = put_counts(out, viewer, trail.hand_sizes)
    for place in range(viewer.players):
        out = put_number(out, in_units(deal.totals[seat_at(viewer, place)] - own_total, unit))
    return out


cdef inline int8_t* put_trick_game(
    int8_t* out, Viewer viewer, const TrickGamePosition* position, const Trail* trail,
    const Deal* deal, int width, int unit,
) noexcept nogil:
    """The fields that the trick games start with."""
    cdef Mask hand = position.tricks.hands[viewer.seat]
    cdef Mask held = hand | trail.played[viewer.seat]
    cdef bint has_leader = position.turn.phase != PHASE_PASS and position.turn.phase != PHASE_OVER
    cdef int16_t scores[MAX_SEATS]
    cdef int place
    out = put_plane(out, hand, width)
    if TrickGamePosition is not QuintoPosition:
        out = put_plane(out, deal.hands[viewer.seat] & ~held, width)
        out = put_plane(out, held & ~deal.hands[viewer.seat], width)
    out = put_planes(out, viewer, trail.played, bits_below(width), width)
    out = put_planes(out, viewer, trail.played, position.tricks.on_table, width)
    out = put_planes(out, viewer, trail.lacks, bits_below(width), width)
    out = put_table(out, viewer, position, trail, deal, unit)
    out = put_seat_if(out, viewer, position.tricks.leader, has_leader)
    out = put_seat_if(out, viewer, position.tricks.winner, position.tricks.winning_strength != 0)
    out = put_counts(out, viewer, position.tricks.won)
    generic.scores(position, scores)
    for place in range(viewer.players):
        out[place] = scores[seat_at(viewer, place)] // unit
    return out + viewer.players


cdef inline int8_t* put_holding(int8_t* out, Holding cards) noexcept nogil:
    """The ranks held at least once, twice, three and four times. Jokers are only in the first."""
    cdef Mask bits = held_at_least(cards, 1)
    cdef int copies
    for copies in range(2, 5):
        bits |= held_at_least(cards, copies) << (holding.NUM_RANKS + SUITED_RANKS * (copies - 2))
    return put_plane(out, bits, four_a_four.NUM_CARDS)


cdef inline int kind_of_combination(int move) noexcept nogil:
    """Count from 0 for a single. `pass` is -1."""
    return (
        (move >= holding.FIRST_SINGLE) + (move >= holding.FIRST_PAIR)
        + (move >= holding.FIRST_DRAGON) + (move >= holding.FIRST_DOUBLE_DRAGON)
        + (move >= holding.FIRST_SMALL_BOMB) + (move >= holding.FIRST_BIG_BOMB)
        + (move >= holding.BOTH_JOKERS) + (move >= holding.ROCKET) - 1
    )


cdef inline int8_t* put_four_a_four(
    int8_t* out, Viewer viewer, const FourAFourPosition* position, const Trail* trail,
    const Deal* deal,
) noexcept nogil:
    cdef bint is_over = position.turn.phase == PHASE_OVER
    cdef int to_beat = four_a_four.NOTHING if is_over else position.to_beat
    cdef bint is_lead = position.to_beat == four_a_four.NOTHING
    cdef Holding deck = holding_of(bits_below(four_a_four.NUM_CARDS))
    cdef Holding unseen = holding_less(deck, position.holdings[viewer.seat])
    cdef Holding on_table = 0
    cdef int place
    if to_beat != four_a_four.NOTHING:
        on_table = holding_less(deck, after_playing(deck, to_beat))
    out = put_holding(out, position.holdings[viewer.seat])
    for place in range(viewer.players):
        out = put_holding(out, trail.played[seat_at(viewer, place)])
        unseen = holding_less(unseen, trail.played[place])
    out = put_holding(out, unseen)
    out = put_holding(out, on_table)
    out = put_table(out, viewer, position, trail, deal, 1)
    out = put_choice(out, kind_of_combination(to_beat), COMBINATION_KINDS)
    out = put_seat_if(out, viewer, position.last_player, not is_lead)
    out = put_number(out, position.passes)
    out = put_seat(out, viewer, trail.opener)
    for place in range(viewer.players):
        out[place] = four_a_four.penalty_of(position, seat_at(viewer, place)) if is_over else 0
    return out + viewer.players


cdef inline int8_t* write_tensor(
    const Position* position, const Trail* trail, const Deal* deal, int target, int seat,
    int8_t* out,
) noexcept nogil:
    """Write every entry of a seat's tensor, and return its end."""
    cdef Viewer viewer = Viewer(seat, generic.num_players(position))
    if Position is HeartsPosition:
        out = put_trick_game(out, viewer, position, trail, deal, hearts.NUM_CARDS, 1)
        out = put_to_target(out, viewer, deal, target, 1)
        out = put_choice(out, position.passing.offset, viewer.players)
        out = put_counts(out, viewer, position.points)
        return put_number(out, position.hearts_broken)
    elif Position is JinxPosition:
        out = put_trick_game(out, viewer, position, trail, deal, jinx.EXTRA_JINX + 1, 1)
        return put_seat(out, viewer, position.first_winner)
    elif Position is QuintoPosition:
        out = put_trick_game(out, viewer, position, trail, deal, quinto.JOKER + 1, QUINTO_UNIT)
        out = put_to_target(out, viewer, deal, position.options.target, QUINTO_UNIT)
        out = put_seat(out, viewer, position.doubler)
        out = put_seat(out, viewer, trail.redoubler)
        return put_number(out, position.trick_value // QUINTO_UNIT)
    else:
        return put_four_a_four(out, viewer, position, trail, deal)
