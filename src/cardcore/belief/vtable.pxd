# cython: language_level=3
"""What the kernel `worlds` offers for one game. The calls check nothing."""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from cardcore.base.moveset cimport MAX_MOVES
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.sampler cimport Sampler, Verdict
from cardcore.games.history cimport History
from cardcore.games.position cimport AnyPosition
from cardcore.games.vtable cimport PlayoutKernel
from cardcore.parts.facts cimport PublicFacts

# One call of `evaluate`, which threads share.
cdef struct Evaluation:
    const Sampler* sampler
    PlayoutKernel play_out_each
    uint64_t seed
    int seat
    int num_moves
    uint8_t moves[MAX_MOVES]
    # For each of `moves`, the sum over worlds of players * (the seat's score) - (all scores).
    int64_t margins[MAX_MOVES]

cdef struct Sampling:
    # See belief/observe.pxd.
    void (*observe)(
        const AnyPosition* position, const History* truth, int seat, InfoSet* info, History* seen,
        PublicFacts* facts,
    ) noexcept nogil
    # Sets `sampler` if the verdict is FITS. The info's seats and moves must be in range and its
    # cards and picks must add up, but its moves need not be legal.
    Verdict (*prepare)(
        const AnyPosition* options, const InfoSet* info, Sampler** sampler
    ) noexcept nogil
    # The sampler of a deal that is over, or NULL if memory ran out.
    Sampler* (*prepare_finished)(const AnyPosition* position, const History* history) noexcept nogil
    # `uniform` is the sampler of a deal that is not over, and `weights` has a row for each pile,
    # finite and not negative. Sets `weighted` if the verdict is FITS. IMPOSSIBLE means that
    # no world has any weight.
    Verdict (*weigh)(
        const AnyPosition* options, const Sampler* uniform, const double* weights,
        Sampler** weighted
    ) noexcept nogil
    # Adds worlds first ... first + count - 1, at most one block, to the margins.
    void (*evaluate)(
        const AnyPosition* seen, Evaluation* evaluation, uint64_t first, int count
    ) noexcept nogil
