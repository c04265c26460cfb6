# cython: language_level=3
"""What one game, compiled for one CPU path, offers the classes.

The calls check nothing. Those of `Rules` mean what they do in rules/generic.pxd.
"""

from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t

from cardcore.bits cimport Mask
from cardcore.deck cimport Deal
from cardcore.moveset cimport MoveSet
from cardcore.rng cimport Rng
from cardcore.rules.generic cimport AnyPosition
from cardcore.rules.turn cimport Refusal, Shape

cdef struct Rules:
    bint (*configure)(AnyPosition* position, const int32_t* options) noexcept nogil
    Shape (*shape)(const AnyPosition* position) noexcept nogil
    void (*shuffle)(const AnyPosition* position, Deal* deal, Rng* rng) noexcept nogil
    Mask (*pile)(const AnyPosition* position, int index) noexcept nogil
    MoveSet (*legal_moves)(const AnyPosition* position) noexcept nogil
    MoveSet (*distinct_moves)(const AnyPosition* position) noexcept nogil
    Refusal (*refusal)(const AnyPosition* position, int move) noexcept nogil
    void (*scores)(const AnyPosition* position, int16_t* out) noexcept nogil
    void (*returns)(const AnyPosition* position, double* out) noexcept nogil
    uint64_t (*key)(const AnyPosition* position) noexcept nogil
    # Makes a legal move, and lists the legal moves after it.
    void (*play)(AnyPosition* position, int move, MoveSet* legal) noexcept nogil
    # Starts the deal and makes legal moves. Notes who made each, unless `seats` is NULL.
    void (*replay)(
        AnyPosition* position, const Deal* deal, const uint8_t* moves, int count, uint8_t* seats
    ) noexcept nogil
    # Fails only on Ctrl-C.
    int (*perft)(const AnyPosition* position, int depth, uint64_t* leaves) except -1 nogil

cdef enum:
    # The `first` of a call for playouts is a multiple of this, the widest vector's lanes.
    PLAYOUT_BLOCK = 64

# Writes the final scores of playouts first ... first + count - 1 to `count` rows of `scores`.
# A row depends on the position, the seed and the playout's number alone.
ctypedef void (*PlayoutKernel)(
    const AnyPosition* position, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil

cdef struct Playouts:
    # Every playout starts from the one position.
    PlayoutKernel from_position
    # Playout i is a fresh shuffle of deal number i. The position gives only the options.
    PlayoutKernel from_shuffles
    # Each row starts from its own position, of `count`. They are unfinished positions that some
    # seat cannot tell apart, or what one move makes of such positions.
    PlayoutKernel from_each


cdef inline void set_call(void* slot, void* function) noexcept nogil:
    """Put a function over one game's position in a slot that takes the union of them all."""
    (<void**>slot)[0] = function
