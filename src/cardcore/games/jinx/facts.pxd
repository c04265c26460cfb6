# cython: language_level=3, cdivision=True
"""What a play shows in Jinx Hearts."""

from cardcore.base.bits cimport Mask, bits_below, has_bit
from cardcore.games.jinx.position cimport HEARTS, JinxPosition
from cardcore.games.jinx.rules cimport num_cards
from cardcore.parts.facts cimport suit_not_followed


cdef inline Mask shown_lacking(const JinxPosition* position, int card) noexcept nogil:
    if position.tricks.size == 0 and position.tricks.finished == 0 and has_bit(HEARTS, card):
        return bits_below(num_cards(position)) & ~HEARTS
    return suit_not_followed(&position.tricks, card) & bits_below(num_cards(position))
