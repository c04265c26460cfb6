# cython: language_level=3, cdivision=True
"""What a play shows in Hearts."""

from cardcore.base.bits cimport Mask, bit, bits_below, has_bit
from cardcore.base.deck cimport HEARTS
from cardcore.games.hearts.position cimport NUM_CARDS, QUEEN_OF_SPADES, HeartsPosition
from cardcore.games.hearts.rules cimport point_cards
from cardcore.parts.facts cimport suit_not_followed


cdef inline Mask beyond_void(const HeartsPosition* position, int card) noexcept nogil:
    cdef Mask plain_cards = bits_below(NUM_CARDS) & ~point_cards()
    if position.tricks.size:
        if position.tricks.finished == 0 and position.options.clean_first_trick:
            return 0 if has_bit(plain_cards, card) else plain_cards
    elif position.options.must_break_hearts and not position.hearts_broken:
        if has_bit(HEARTS, card):
            if position.options.hearts_before_queen:
                return plain_cards
            return plain_cards | bit(QUEEN_OF_SPADES)
    return 0


cdef inline Mask shown_lacking(const HeartsPosition* position, int card) noexcept nogil:
    return suit_not_followed(&position.tricks, card) | beyond_void(position, card)
