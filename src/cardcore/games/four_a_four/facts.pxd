# cython: language_level=3, cdivision=True
"""What a move shows in 4A4. The noted seat led first, and so was dealt 3H."""

from cardcore.base.bits cimport count_bits
from cardcore.games.four_a_four.holding cimport PASS, holding_less, holding_of
from cardcore.games.four_a_four.position cimport PLAYERS, FourAFourPosition
from cardcore.parts.facts cimport PublicFacts


cdef inline void note_start(const FourAFourPosition* position, PublicFacts* facts) noexcept nogil:
    facts.noted_seat = position.turn.player


cdef inline void note_move(
    const FourAFourPosition* after, PublicFacts* facts, int seat, int move
) noexcept nogil:
    if move != PASS:
        facts.hand_sizes[seat] = count_bits(after.holdings[seat])
        facts.played[seat] = holding_less(holding_of(after.dealt[seat]), after.holdings[seat])


cdef inline void hide_hands(FourAFourPosition* position, int viewer) noexcept nogil:
    cdef int other
    for other in range(PLAYERS):
        if other != viewer:
            position.holdings[other] = 0
            position.dealt[other] = 0
