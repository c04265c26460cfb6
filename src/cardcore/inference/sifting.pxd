# cython: language_level=3, cdivision=True
"""A source of worlds that also knows what cards go together, which weights for single cards cannot.

A world's *merit* is how likely the rivals' moves are in it, over the weight that it was drawn by.
Keeping worlds in proportion to their merit would be exact, but would keep very few. So all from a
*bar* up are kept, and the others in proportion.
"""

from cardcore.base.rng cimport Rng, random_fraction
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport World
from cardcore.inference.reading cimport Evidence, Inference, read_world, weight_of

cdef enum:
    # The bar is set so that one of about so many worlds is kept.
    DRAWS_PER_WORLD = 5
    # It comes from a sample, so it may be far too high.
    MOST_DRAWS = 8 * DRAWS_PER_WORLD

cdef struct Sifting:
    WorldSource source
    Inference inference
    const double* weights  # of the inference's sampler, a row for each seat
    int num_cards
    double bar


cdef inline double merit_of(
    const Sifting* sifting, const Evidence* evidence, int players
) noexcept nogil:
    cdef double merit = 1
    cdef int seat
    for seat in range(players):
        merit *= evidence.likelihoods[seat]
        merit /= weight_of(evidence.hands[seat], sifting.weights + seat * sifting.num_cards)
    return merit


cdef inline double highest_bar(const double* merits, int count) noexcept nogil:
    """The highest of these merits that would keep enough of their worlds."""
    cdef double bar = 0
    cdef double kept
    cdef int index, other
    for index in range(count):
        if merits[index] > bar:
            kept = 0
            for other in range(count):
                kept += min(merits[other], merits[index])
            if kept * <int>DRAWS_PER_WORLD >= count * merits[index]:
                bar = merits[index]
    return bar


cdef inline void draw_sifted(const WorldSource* source, Rng* rng, World* world) noexcept nogil:
    cdef const Sifting* sifting = <const Sifting*>source
    cdef Evidence evidence
    cdef double luck
    for _ in range(<int>MOST_DRAWS):
        read_world(&sifting.inference, rng, world, &evidence)
        luck = random_fraction(rng)
        if merit_of(sifting, &evidence, world.position.turn.players) >= luck * sifting.bar:
            break
