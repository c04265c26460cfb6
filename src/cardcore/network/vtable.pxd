# cython: language_level=3
"""What learning.pyx offers. It serves every game, so there is one table."""

from libc.stdint cimport int32_t, uint16_t, uint64_t

from cardcore.base.rng cimport Rng
from cardcore.games.history cimport World
from cardcore.network.self_play cimport Lesson, Workbench
from cardcore.network.shared_prefix cimport Playout
from cardcore.search.interfaces cimport Chooser, Evaluator

# The rows of the policy and then the critic, with what the optimizer keeps for them.
cdef struct Tables:
    float* weights
    float* squares
    uint16_t* steps  # one for each row
    int32_t* gradients  # one whole table for each workbench
    size_t num_rows
    int num_gradients
    float rate

cdef struct Learning:
    Chooser chooser  # with its functions alone
    # For an evaluator whose chooser is a policy's.
    void (*value_by_critic)(
        World* world, const Evaluator* evaluator, Rng* rng, float* values
    ) noexcept nogil
    void (*play_out_in_company)(
        World* world, const Chooser* chooser, Playout* playouts, int count
    ) noexcept nogil
    void (*learn_from_deal)(const Lesson* lesson, Workbench* bench, uint64_t number) noexcept nogil
    # A job for threads, over `Tables`: steps some rows along their gradients, and clears those.
    void (*step_rows)(void* tables, uint64_t first, uint64_t count) noexcept nogil
