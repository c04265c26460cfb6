# cython: language_level=3, cdivision=True
"""The tensor of 4A4. Its layout, in docs/observations.md, is frozen."""

from libc.stdint cimport int8_t

from cardcore.base.bits cimport Mask, bits_below
from cardcore.base.deck cimport Deal
from cardcore.games.four_a_four.holding cimport (
    BOTH_JOKERS,
    FIRST_BIG_BOMB,
    FIRST_DOUBLE_DRAGON,
    FIRST_DRAGON,
    FIRST_PAIR,
    FIRST_SINGLE,
    FIRST_SMALL_BOMB,
    NUM_RANKS,
    ROCKET,
    Holding,
    after_playing,
    all_copies_of,
    held_at_least,
    holding_less,
    holding_of,
)
from cardcore.games.four_a_four.position cimport NOTHING, NUM_CARDS, FourAFourPosition
from cardcore.games.four_a_four.rules cimport penalty_of
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.tensor cimport put_common_fields
from cardcore.parts.tensor_fields cimport (
    Viewer,
    put_choice,
    put_number,
    put_plane,
    put_seat,
    put_seat_if,
    seat_at,
)
from cardcore.parts.turn cimport PHASE_OVER

cdef enum:
    SUITED_RANKS = 13
    COMBINATION_KINDS = 8


cdef inline int8_t* put_holding(int8_t* out, Holding cards) noexcept nogil:
    """The ranks held at least once, twice, three and four times. Jokers are only in the first."""
    cdef Mask bits = held_at_least(cards, 1)
    cdef int copies
    for copies in range(2, 5):
        bits |= held_at_least(cards, copies) << (NUM_RANKS + SUITED_RANKS * (copies - 2))
    return put_plane(out, bits, NUM_CARDS)


cdef inline Holding rest_of_deck(Holding cards) noexcept nogil:
    """A rank is left at least n times unless it is held at least 5 - n times."""
    cdef Mask suited = bits_below(SUITED_RANKS)
    cdef Mask every_other = 0x0000FFFF0000FFFFULL
    cdef Holding turned = cards << 32 | cards >> 32
    turned = (turned & every_other) << 16 | (turned >> 16 & every_other)
    return ~turned & all_copies_of(suited) | ~cards & (bits_below(NUM_RANKS) ^ suited)


cdef inline int kind_of_combination(int move) noexcept nogil:
    """Count from 0 for a single. `pass` is -1."""
    return (
        (move >= FIRST_SINGLE) + (move >= FIRST_PAIR)
        + (move >= FIRST_DRAGON) + (move >= FIRST_DOUBLE_DRAGON)
        + (move >= FIRST_SMALL_BOMB) + (move >= FIRST_BIG_BOMB)
        + (move >= BOTH_JOKERS) + (move >= ROCKET) - 1
    )


cdef inline int8_t* write_tensor(
    int8_t* out, Viewer viewer, const FourAFourPosition* position, const PublicFacts* facts,
    const Deal* deal, int target,
) noexcept nogil:
    cdef bint is_over = position.turn.phase == PHASE_OVER
    cdef int to_beat = NOTHING if is_over else position.to_beat
    cdef bint is_lead = position.to_beat == NOTHING
    cdef Holding deck = holding_of(bits_below(NUM_CARDS))
    cdef Holding unseen = rest_of_deck(position.holdings[viewer.seat])
    cdef Holding on_table = 0
    cdef int place
    if facts.gone:
        unseen = holding_less(unseen, facts.gone)
    if to_beat != NOTHING:
        on_table = rest_of_deck(after_playing(deck, to_beat))
    out = put_holding(out, position.holdings[viewer.seat])
    for place in range(viewer.players):
        out = put_holding(out, facts.played[seat_at(viewer, place)])
        unseen = holding_less(unseen, facts.played[place])
    out = put_holding(out, unseen)
    out = put_holding(out, on_table)
    out = put_common_fields(out, viewer, &position.turn, facts, deal, 1)
    out = put_choice(out, kind_of_combination(to_beat), COMBINATION_KINDS)
    out = put_seat_if(out, viewer, position.last_player, not is_lead)
    out = put_number(out, position.passes)
    out = put_seat(out, viewer, facts.marked_seat)
    for place in range(viewer.players):
        out[place] = penalty_of(position, seat_at(viewer, place)) if is_over else 0
    return out + viewer.players
