# cython: language_level=3, cdivision=True
"""What every sampler offers, and the table through which the worlds kernel makes one.

A sampler never changes once it is prepared, so any number of threads may draw from it at once,
each with an `Rng` of its own. An `Rng` in a given state draws the same world on every CPU path.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from cardcore.cpython._public_state cimport Course
from cardcore.bits cimport Mask, pop_lowest_bit
from cardcore.deck cimport MAX_SEATS
from cardcore.infer.choices cimport Wide
from cardcore.infer.sight cimport Sight
from cardcore.moveset cimport MAX_MOVES
from cardcore.rng cimport Rng
from cardcore.rules.generic cimport AnyPosition
from cardcore.table cimport PlayoutKernel

cdef enum:
    # The hands, and after them the face-down cards.
    MAX_PILES = MAX_SEATS + 1
    # Bulk calls give each run of so many worlds a random stream of its own.
    WORLD_BLOCK = 256

# The first member of each kind of sampler.
cdef struct Sampler:
    # Each of the three draws a world uniformly. Past the pass, a drawn position leaves the picks
    # that the seat never saw blank, since no rule reads them; a course has them.
    void (*draw_position)(const Sampler* sampler, Rng* rng, AnyPosition* position) noexcept nogil
    void (*draw_piles)(const Sampler* sampler, Rng* rng, Mask* piles) noexcept nogil
    void (*draw_course)(const Sampler* sampler, Rng* rng, Course* course) noexcept nogil
    # Draws among the worlds with these piles, and says whether there is any.
    bint (*complete)(
        const Sampler* sampler, const Mask* piles, Rng* rng, Course* course
    ) noexcept nogil
    # Writes, in a zeroed row of `num_cards` for each pile, the chance that it holds each card.
    # False means that memory ran out.
    bint (*find_chances)(const Sampler* sampler, int num_cards, double* chances) noexcept nogil
    void (*release)(Sampler* sampler) noexcept nogil
    Wide count  # of worlds

cdef enum Verdict:
    FITS
    IMPOSSIBLE
    ENDS_DEAL  # the moves are possible, but nothing is hidden after them
    OUT_OF_MEMORY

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

cdef struct Worlds:
    # See infer/sight.pxd.
    void (*look)(
        const AnyPosition* position, const Course* truth, int seat, Sight* sight, Course* seen
    ) noexcept nogil
    # Sets `sampler` if the verdict is FITS. The sight's seats and moves must be in range and its
    # cards and picks must add up, but its moves need not be legal.
    Verdict (*prepare)(
        const AnyPosition* options, const Sight* sight, Sampler** sampler
    ) noexcept nogil
    # The sampler of a deal that is over, or NULL if memory ran out.
    Sampler* (*prepare_finished)(const AnyPosition* position, const Course* course) noexcept nogil
    # Adds worlds first ... first + count - 1, at most one block, to the margins.
    void (*evaluate)(
        const AnyPosition* seen, Evaluation* evaluation, uint64_t first, int count
    ) noexcept nogil


cdef inline void set_chance(double* row, Mask cards, double chance) noexcept nogil:
    while cards:
        row[pop_lowest_bit(&cards)] = chance
