# cython: language_level=3
"""A batch's rows, and what the kernel `batch` does with them. The calls check nothing."""

from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t

from cardcore.base.deck cimport MAX_SEATS
from cardcore.games.history cimport History
from cardcore.games.position cimport AnyPosition
from cardcore.network.features_vtable cimport Network
from cardcore.network.vtable cimport Learning
from cardcore.parts.facts cimport PublicFacts

# To tell a match whose totals sink for ever, as `MatchProgress` in _games/match.py does.
cdef struct MatchProgress:
    int32_t highs[MAX_SEATS]
    int32_t stalled_deals  # since a total last reached a new high

cdef struct Row:
    PublicFacts facts
    History history
    MatchProgress progress

cdef enum PlayerKind:
    CALLER
    IN_PYTHON
    POLICY
    UNIFORM

# Who makes a move.
cdef struct Player:
    PlayerKind kind
    const Learning* learning  # for a policy, like the next two
    const Network* network
    float temperature
    uint64_t seed  # of the bot "random"

# What `choose` writes in place of a move.
cdef enum:
    DEAL_OVER = -1
    LEFT_TO_PYTHON = -2
    LOGIT_IS_NAN = -3
    LOGIT_IS_INFINITE = -4
    NO_FINITE_LOGIT = -5
    LEFT_TO_NETWORK = -6  # until enough rows wait for it

# The batch, and the arrays of the call in hand, which have an entry for each chosen row.
cdef struct BatchCall:
    AnyPosition options
    Row* rows
    uint64_t seed
    uint64_t choices  # calls of `choose` so far
    int target
    int tensor_size
    bint auto_reset
    bint matches
    bint skip_forced
    bint makes_moves  # for opponents, or forced ones
    Player players[MAX_SEATS]
    const int64_t* chosen  # NULL for all rows
    void* out
    const int64_t* moves
    uint8_t* done  # NULL except in a step
    const int64_t* seats  # NULL for the movers
    const Player* player  # for `choose`, which without one reads the logits
    const void* logits  # NULL for all alike
    bint has_doubles
    double temperature

# Entries first ... first + count - 1 of a call.
cdef struct Span:
    uint64_t first
    uint64_t count

ctypedef void (*RowJob)(
    const AnyPosition* options, const BatchCall* batch, Span span
) noexcept nogil

cdef struct RowJobs:
    # Row i gets deal number i.
    void (*deal)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    # Works out the rest of rows that have only their deal and moves.
    void (*replay)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    # Plays on to the next move that is the caller's or Python's to make. So do the next three.
    void (*advance)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*reset)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    # Makes legal `moves`, and writes the returns (doubles) to `out`, and `done`.
    void (*step)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    # Makes the legal move that Python chose for one entry.
    void (*resume)(
        const AnyPosition* options, const BatchCall* batch, uint64_t entry, int64_t move
    ) noexcept nogil
    # These write `out`, as the members of Batch with their names describe it.
    void (*players)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*legal)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*observe)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*hands)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*keys)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*scores)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*totals)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*choose)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil


cdef inline uint64_t row_number(const int64_t* chosen, uint64_t entry) noexcept nogil:
    return entry if chosen == NULL else <uint64_t>chosen[entry]
