# cython: language_level=3, cdivision=True
"""What every seat has seen of a deal and the position has forgotten."""

from libc.stdint cimport int8_t, uint8_t

from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport MAX_SEATS
from cardcore.parts.trick cimport Tricks

cdef struct PublicFacts:
    Mask played[MAX_SEATS]  # cards, or ranks in a game whose moves name no suits
    Mask lacks[MAX_SEATS]  # trick games: the cards that a seat's play shows it not to hold
    Mask gone  # like `played`: all that was played before a deal that starts from a position
    uint8_t hand_sizes[MAX_SEATS]
    int8_t marked_seat  # one that the game's own facts.pxd singles out, or NOBODY


cdef inline Mask suit_not_followed(const Tricks* tricks, int card) noexcept nogil:
    """The suit led, if the card is of another. Else no cards."""
    return tricks.suit_led & (((tricks.suit_led >> card) & 1) - 1)
