# cython: language_level=3, cdivision=True
"""The sampler of a deal that is over, whose only world is the true one."""

from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy

from cardcore.cpython._public_state cimport Course
from cardcore.bits cimport Mask
from cardcore.infer.sampler cimport MAX_PILES, Sampler, set_chance
from cardcore.rng cimport Rng
from cardcore.rules cimport generic
from cardcore.rules.generic cimport AnyPosition, Position

cdef struct FinishedSampler:
    Sampler base
    Course course
    Mask piles[MAX_PILES]
    int num_piles


cdef inline void draw_position(const Sampler* base, Rng* rng, AnyPosition* position) noexcept nogil:
    memcpy(position, &(<const FinishedSampler*>base).course.position, sizeof(AnyPosition))


cdef inline void draw_piles(const Sampler* base, Rng* rng, Mask* piles) noexcept nogil:
    cdef const FinishedSampler* sampler = <const FinishedSampler*>base
    memcpy(piles, sampler.piles, sampler.num_piles * sizeof(Mask))


cdef inline void draw_course(const Sampler* base, Rng* rng, Course* course) noexcept nogil:
    memcpy(course, &(<const FinishedSampler*>base).course, sizeof(Course))


cdef inline bint complete(
    const Sampler* base, const Mask* piles, Rng* rng, Course* course
) noexcept nogil:
    cdef const FinishedSampler* sampler = <const FinishedSampler*>base
    draw_course(base, rng, course)
    return memcmp(piles, sampler.piles, sampler.num_piles * sizeof(Mask)) == 0


cdef inline bint find_chances(const Sampler* base, int num_cards, double* chances) noexcept nogil:
    cdef const FinishedSampler* sampler = <const FinishedSampler*>base
    cdef int pile
    for pile in range(sampler.num_piles):
        set_chance(chances + pile * num_cards, sampler.piles[pile], 1)
    return True


cdef inline void release(Sampler* base) noexcept nogil:
    free(base)


cdef inline Sampler* prepare(const Position* position, const Course* course) noexcept nogil:
    cdef FinishedSampler* sampler = <FinishedSampler*>malloc(sizeof(FinishedSampler))
    cdef int pile
    if sampler == NULL:
        return NULL
    sampler.base = Sampler(
        draw_position, draw_piles, draw_course, complete, find_chances, release, 1
    )
    memcpy(&sampler.course, course, sizeof(Course))
    sampler.num_piles = generic.num_players(position) + 1
    for pile in range(sampler.num_piles):
        sampler.piles[pile] = generic.pile(position, pile)
    return &sampler.base
