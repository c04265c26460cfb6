# cython: language_level=3
"""What one game, compiled for one CPU path, offers to code that serves all games.

The calls check nothing. Those without a comment mean what they do in rules.pxd.in.
"""

from libc.stdint cimport int16_t, int32_t, int64_t, int8_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport Deal
from cardcore.base.moveset cimport MoveSet
from cardcore.base.rng cimport Rng
from cardcore.games.history cimport World
from cardcore.games.position cimport AnyPosition
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.turn cimport Detail, Refusal, Shape

cdef struct Rules:
    bint (*configure)(AnyPosition* position, const int64_t* options) noexcept nogil
    Shape (*shape)(const AnyPosition* position) noexcept nogil
    void (*shuffle)(const AnyPosition* position, Deal* deal, Rng* rng) noexcept nogil
    Mask (*pile)(const AnyPosition* position, int index) noexcept nogil
    MoveSet (*legal_moves)(const AnyPosition* position) noexcept nogil
    MoveSet (*distinct_moves)(const AnyPosition* position) noexcept nogil
    Refusal (*refusal)(const AnyPosition* position, int move) noexcept nogil
    bint (*beats)(const AnyPosition* options, int move, int other) noexcept nogil
    int (*detail)(const AnyPosition* position, Detail which) noexcept nogil
    void (*play_out)(AnyPosition* position, Rng* rng) noexcept nogil
    void (*scores)(const AnyPosition* position, int16_t* out) noexcept nogil
    void (*returns)(const AnyPosition* position, double* out) noexcept nogil
    Mask (*winners)(const AnyPosition* options, const int32_t* totals, int target) noexcept nogil
    uint64_t (*hash_options)(const AnyPosition* position) noexcept nogil
    uint64_t (*key)(const AnyPosition* position) noexcept nogil
    # Makes a legal move, and lists the legal moves after it.
    void (*play)(AnyPosition* position, int move, MoveSet* legal) noexcept nogil
    # The same in a world, which keeps its facts.
    void (*advance)(World* world, int move, MoveSet* legal) noexcept nogil
    # Starts the deal and makes legal moves. Writes who made each, unless `seats` is NULL.
    void (*replay)(
        AnyPosition* position, const Deal* deal, const uint8_t* moves, int count, uint8_t* seats
    ) noexcept nogil
    # The same, with the facts.
    void (*replay_with_facts)(
        AnyPosition* position, PublicFacts* facts, const Deal* deal, const uint8_t* moves, int count
    ) noexcept nogil
    # Makes at least `least` of `count` legal moves, and goes on until one of `seats` has a choice.
    # Returns how many it made. If that is not all, it lists the legal moves.
    int (*replay_to_choice)(
        World* world, const uint8_t* moves, int least, int count, Mask seats, MoveSet* legal
    ) noexcept nogil
    # Fails only on Ctrl-C.
    int (*perft)(const AnyPosition* position, int depth, uint64_t* leaves) except -1 nogil
    int (*tensor_size)(const AnyPosition* options) noexcept nogil
    # See tensor.pxd.in.
    int8_t* (*write_tensor)(
        const AnyPosition* position, const PublicFacts* facts, const Deal* deal, int target,
        int seat, int8_t* out,
    ) noexcept nogil

cdef enum:
    # The `first` of a call for playouts is a multiple of this, the widest vector's lanes.
    PLAYOUT_BLOCK = 64

# Writes the final scores of playouts first ... first + count - 1 to `count` rows of `scores`.
# A row depends on the position, the seed and the playout's number alone.
ctypedef void (*PlayoutKernel)(
    const AnyPosition* position, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
) noexcept nogil

# Three of those, with uniformly random moves.
cdef struct Playouts:
    # Every playout starts from the one position.
    void (*from_position)(
        const AnyPosition* position, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
    ) noexcept nogil
    # Playout i is a fresh shuffle of deal number i.
    void (*from_shuffles)(
        const AnyPosition* options, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
    ) noexcept nogil
    # Each row starts from its own position, of `count`. They are unfinished positions that some
    # seat cannot tell apart, or what one move makes of such positions.
    void (*from_each)(
        const AnyPosition* positions, uint64_t seed, uint64_t first, uint64_t count, int16_t* scores
    ) noexcept nogil
