# cython: language_level=3
"""What the kernel `learning` offers. It serves every game, so there is one vtable."""

from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t

from cardcore.base.rng cimport Rng
from cardcore.games.history cimport World
from cardcore.games.vtable cimport Rules
from cardcore.network.features_vtable cimport Network
from cardcore.network.self_play cimport Lesson, Workbench
from cardcore.network.shared_prefix cimport Playout
from cardcore.policies.priors cimport Priors

# Does one deal or example of a step of training, on a thread's own bench.
ctypedef void (*Task)(const Lesson* lesson, Workbench* bench, uint64_t number) noexcept nogil

# The rows of the policy and then the critic, with what the optimizer keeps for them.
cdef struct Tables:
    float* weights
    float* squares
    uint16_t* steps  # one for each row
    int32_t* gradients  # one whole table for each workbench
    size_t num_rows
    int num_gradients
    float rate

# The first four take any number of worlds of one game, under the same options, in any phases. No
# world's result depends on the others. `rngs` has a generator for each world, and a temperature
# of 0 means the best move.
cdef struct Learning:
    # At temperature 1. A finished deal has no moves.
    void (*probabilities)(
        const Network* policy, const World* const* worlds, int count, Priors* const* out
    ) noexcept nogil
    # One move for each world. None may be finished. At temperature 0, `rngs` may be NULL.
    void (*choose)(
        const Network* policy, const World* const* worlds, int count, float temperature, Rng* rngs,
        uint8_t* moves,
    ) noexcept nogil
    # Plays each world on, to its end or for `horizon` moves of any kind. A seat whose policy is
    # NULL plays uniformly. Unless `moves` is NULL, world i's moves go to `moves + i * MAX_LENGTH`,
    # and their number to `lengths[i]`.
    void (*play_out)(
        const Rules* rules, const Network* const* by_seat, World* const* worlds, int count,
        int horizon, float temperature, Rng* rngs, uint8_t* moves, int* lengths,
    ) noexcept nogil
    # Each seat's expected return, in rows of MAX_SEATS. The critic has learned only real choices,
    # so each world's forced moves are first made in a copy, as `choose` would at temperature 0.
    # A deal that is then over gives its returns.
    void (*values)(
        const Network* critic, const World* const* worlds, int count, float* out
    ) noexcept nogil
    # Shared-prefix rollouts at temperature 1. Writes each one's scores, and reorders them.
    void (*play_out_from)(
        const Network* policy, const World* world, Playout* playouts, int count
    ) noexcept nogil
    Task learn_from_deal
    Task play_as_pupil
    Task imitate_example
    # A job for threads, over `Tables`: steps some rows along their gradients, and clears those.
    void (*step_rows)(void* tables, uint64_t first, uint64_t count) noexcept nogil
