# cython: language_level=3, cdivision=True
"""What a move shows in 4A4. The marked seat led first, and so was dealt 3H."""

from cardcore.base.bits cimport count_bits
from cardcore.games.four_a_four.holding cimport (
    PASS,
    Holding,
    held_at_least,
    holding_less,
    holding_of,
    with_one_more,
)
from cardcore.games.four_a_four.position cimport PLAYERS, FourAFourPosition
from cardcore.games.four_a_four.rules cimport play
from cardcore.parts.facts cimport PublicFacts


cdef inline void record_start(const FourAFourPosition* position, PublicFacts* facts) noexcept nogil:
    facts.marked_seat = position.turn.player


cdef inline void play_with_facts(
    FourAFourPosition* position, PublicFacts* facts, int move
) noexcept nogil:
    cdef int seat = position.turn.player
    cdef Holding before = position.holdings[seat]
    cdef Holding played
    cdef int copies
    play(position, move)
    if move == PASS:
        return
    facts.hand_sizes[seat] = count_bits(position.holdings[seat])
    played = facts.played[seat]
    # Each bit that the holding has lost is one card.
    for copies in range(1, 5):
        played = with_one_more(played, held_at_least(before ^ position.holdings[seat], copies))
    facts.played[seat] = played


cdef inline void recall_seat(
    const FourAFourPosition* position, PublicFacts* facts, int seat
) noexcept nogil:
    """Work out what `play_with_facts` would have recorded of a seat, from the position alone."""
    facts.hand_sizes[seat] = count_bits(position.holdings[seat])
    facts.played[seat] = holding_less(holding_of(position.dealt[seat]), position.holdings[seat])


cdef inline void hide_hands(FourAFourPosition* position, int viewer) noexcept nogil:
    cdef int other
    for other in range(PLAYERS):
        if other != viewer:
            position.holdings[other] = 0
            position.dealt[other] = 0
