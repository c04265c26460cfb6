# cython: language_level=3
"""What the kernel `observe` offers for one game: `<const Observer*>kernel_table("observe", kind)`.

The calls check nothing.
"""

from libc.stdint cimport int8_t, uint8_t

from cardcore.deck cimport Deal
from cardcore.observe.trail cimport Trail
from cardcore.rules.generic cimport AnyPosition

cdef struct Observer:
    # Makes the trail of a true deal, all hands known, after legal moves. The position gives only
    # the options. Deals that look alike to everyone give the same bytes.
    void (*trace)(
        const AnyPosition* options, const Deal* deal, const uint8_t* moves, int count, Trail* trail
    ) noexcept nogil
    # The number of entries in a tensor. The position gives only the options.
    int (*size)(const AnyPosition* options) noexcept nogil
    # Writes all entries of a seat's tensor. No other seat may be being asked to fork or hook.
    # Until the deal is over, other seats' hands (dealt and held), all picks and the face-down
    # cards are not read, and may be blank; `deal.hands[seat]` is read. Once it is over, the
    # position must be whole, since the scores follow from it. `target` is `target_of(game)`.
    void (*write)(
        const AnyPosition* position, const Trail* trail, const Deal* deal, int target, int seat,
        int8_t* out,
    ) noexcept nogil


cdef inline int target_of(object game) except -1:
    """The total that ends a match, or 0 if there is none. Hearts' position does not hold it."""
    return getattr(game, "target", 0)
