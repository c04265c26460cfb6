# cython: language_level=3, cdivision=True
"""What every sampler offers.

A sampler never changes once it is prepared, so any number of threads may draw from it at once,
each with an `Rng` of its own. An `Rng` in a given state draws the same world on every CPU path.
"""

from libc.stdint cimport uint8_t

from cardcore.base.bits cimport Mask, pop_lowest_bit
from cardcore.base.choices cimport Wide
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.rng cimport Rng
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition
from cardcore.parts.facts cimport PublicFacts

cdef enum:
    # The hands, and after them the face-down cards.
    MAX_PILES = MAX_SEATS + 1
    # Bulk calls give each run of so many worlds a random stream of its own.
    WORLD_BLOCK = 256

# The first member of each kind of sampler.
cdef struct Sampler:
    # Fills in a whole world. Its mover is the view's: a seat that was being asked has declined.
    void (*draw_world)(const Sampler* sampler, Rng* rng, World* world) noexcept nogil
    # Each of these three also draws a world uniformly. Past the pass, a drawn position
    # leaves the picks that the seat never saw blank, since no rule reads them.
    void (*draw_position)(const Sampler* sampler, Rng* rng, AnyPosition* position) noexcept nogil
    void (*draw_piles)(const Sampler* sampler, Rng* rng, Mask* piles) noexcept nogil
    void (*draw_history)(const Sampler* sampler, Rng* rng, History* history) noexcept nogil
    # Draws among the worlds with these piles, and says whether there is any.
    bint (*complete)(
        const Sampler* sampler, const Mask* piles, Rng* rng, History* history
    ) noexcept nogil
    # Says whether these piles as dealt and these picks fit the view, and if so makes their history,
    # unless that is NULL. They must be a world's with some of the other seats' cards swapped, in a
    # deal that is past its pass and not over. A weighted sampler lacks this call.
    bint (*rebuild)(
        const Sampler* sampler, const Mask* dealt, const uint8_t* picks, History* history
    ) noexcept nogil
    # Writes, in a zeroed row of `num_cards` for each pile, the chance that it holds each card.
    # False means that memory ran out.
    bint (*find_marginals)(const Sampler* sampler, int num_cards, double* marginals) noexcept nogil
    void (*release)(Sampler* sampler) noexcept nogil
    Wide count  # of worlds
    # These are the same in all worlds. The view that adopts the sampler fills them in.
    PublicFacts facts
    int target

cdef enum Verdict:
    FITS
    IMPOSSIBLE
    ENDS_DEAL  # the moves are possible, but nothing is hidden after them
    OUT_OF_MEMORY


cdef inline void set_marginal(double* row, Mask cards, double chance) noexcept nogil:
    while cards:
        row[pop_lowest_bit(&cards)] = chance


cdef inline void add_public_facts(const Sampler* sampler, World* world) noexcept nogil:
    world.facts = sampler.facts
    world.target = sampler.target
