# cython: language_level=3, cdivision=True
"""The sampler of a deal that is over, when all cards are known: P(the true world) = 1."""

from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy

cimport cardcore.games.rules as rules
from cardcore.base.bits cimport Mask
from cardcore.base.rng cimport Rng
from cardcore.belief.sampler cimport MAX_PILES, Sampler, add_public_facts, set_marginal
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition, Position

cdef struct FinishedSampler:
    Sampler base
    History history
    Mask piles[MAX_PILES]
    int num_piles


cdef inline void draw_position(const Sampler* base, Rng* rng, AnyPosition* position) noexcept nogil:
    memcpy(position, &(<const FinishedSampler*>base).history.position, sizeof(AnyPosition))


cdef inline void draw_world(const Sampler* base, Rng* rng, World* world) noexcept nogil:
    cdef const FinishedSampler* sampler = <const FinishedSampler*>base
    world.position = sampler.history.position
    world.deal = sampler.history.deal
    add_public_facts(&sampler.base, world)


cdef inline void draw_piles(const Sampler* base, Rng* rng, Mask* piles) noexcept nogil:
    cdef const FinishedSampler* sampler = <const FinishedSampler*>base
    memcpy(piles, sampler.piles, sampler.num_piles * sizeof(Mask))


cdef inline void draw_history(const Sampler* base, Rng* rng, History* history) noexcept nogil:
    memcpy(history, &(<const FinishedSampler*>base).history, sizeof(History))


cdef inline bint complete(
    const Sampler* base, const Mask* piles, Rng* rng, History* history
) noexcept nogil:
    cdef const FinishedSampler* sampler = <const FinishedSampler*>base
    draw_history(base, rng, history)
    return memcmp(piles, sampler.piles, sampler.num_piles * sizeof(Mask)) == 0


cdef inline bint find_marginals(
    const Sampler* base, int num_cards, double* marginals
) noexcept nogil:
    cdef const FinishedSampler* sampler = <const FinishedSampler*>base
    cdef int pile
    for pile in range(sampler.num_piles):
        set_marginal(marginals + pile * num_cards, sampler.piles[pile], 1)
    return True


cdef inline void release(Sampler* base) noexcept nogil:
    free(base)


cdef inline Sampler* prepare(const Position* position, const History* history) noexcept nogil:
    cdef FinishedSampler* sampler = <FinishedSampler*>malloc(sizeof(FinishedSampler))
    cdef int pile
    if sampler == NULL:
        return NULL
    sampler.base.draw_world = draw_world
    sampler.base.draw_position = draw_position
    sampler.base.draw_piles = draw_piles
    sampler.base.draw_history = draw_history
    sampler.base.complete = complete
    sampler.base.find_marginals = find_marginals
    sampler.base.release = release
    sampler.base.count = 1
    memcpy(&sampler.history, history, sizeof(History))
    sampler.num_piles = rules.num_players(position) + 1
    for pile in range(sampler.num_piles):
        sampler.piles[pile] = rules.pile(position, pile)
    return &sampler.base
