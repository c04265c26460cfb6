# cython: language_level=3, cdivision=True
"""What the solver knows of 4A4."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport bits_below, count_bits
from cardcore.games.four_a_four.holding cimport FORK, PASS, Holding, after_playing, held_at_least
from cardcore.games.four_a_four.position cimport PLAYERS, SETTLE_ALL, FourAFourPosition
from cardcore.games.four_a_four.rules cimport penalty_of
from cardcore.parts.bounds cimport Bounds, Key, append

cdef enum:
    PACKED_BITS = 41


cdef inline Bounds bounds(const FourAFourPosition* position, int hero, int goal) noexcept nogil:
    """No penalty ever rises, and all but one seat keep a card."""
    cdef int own = penalty_of(position, hero)
    cdef int others = -own
    cdef int least = -own
    cdef int seat
    for seat in range(PLAYERS):
        others += penalty_of(position, seat)
    if position.options.settlement == SETTLE_ALL:
        least = PLAYERS - 2 - (PLAYERS - 1) * own
    return Bounds(0, PLAYERS * least, PLAYERS * others, 0)


cdef inline uint64_t packed(Holding holding) noexcept nogil:
    """The three binary digits of each rank's count. The jokers need only one."""
    cdef uint64_t fours = held_at_least(holding, 4)
    cdef uint64_t twos = held_at_least(holding, 2)
    cdef uint64_t odd = held_at_least(holding, 1) ^ twos ^ held_at_least(holding, 3) ^ fours
    return append(append(fours, 13, twos ^ fours), 15, odd)


cdef inline Key key(const FourAFourPosition* position) noexcept nogil:
    cdef uint64_t last = packed(position.holdings[3])
    # The number of passes follows from the mover and the last to play.
    cdef uint64_t facts = append(position.to_beat, 2, position.last_player)
    cdef Key key
    facts = append(append(facts, 2, position.turn.player), 3, position.turn.phase)
    facts = append(facts, PLAYERS, position.has_played)
    key.words[0] = append(last & bits_below(21), PACKED_BITS, packed(position.holdings[0]))
    key.words[1] = append(last >> 21, PACKED_BITS, packed(position.holdings[1]))
    key.words[2] = append(facts, PACKED_BITS, packed(position.holdings[2]))
    return key


cdef inline int move_order(const FourAFourPosition* position, int hero, int move) noexcept nogil:
    """Shed many cards and whole ranks. A seat seldom gains by beating its own side."""
    cdef Holding before = position.holdings[position.turn.player]
    cdef Holding after
    if move == PASS:
        return 12 if position.turn.player != hero and position.last_player != hero else 0
    if move >= FORK:
        return 8
    after = after_playing(before, move)
    if after == 0:
        return 128
    return 2 * count_bits(before ^ after) + 3 * count_bits(held_at_least(before ^ after, 1))
