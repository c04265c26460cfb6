# cython: language_level=3, cdivision=True
"""What the weighted samplers share.

An *amount* is a sum of products of weights. Amounts are first tried as plain doubles, with the
weights scaled to at most 1, so that none overflows. If the total then comes out so small that what
underflowed could matter, the work is done again with `logs` set, and each amount as its logarithm.
"""

from libc.math cimport INFINITY, exp, log, log1p
from libc.stdlib cimport free

from cardcore.base.bits cimport Mask
from cardcore.base.rng cimport Rng
from cardcore.belief.sampler cimport Sampler
from cardcore.games.history cimport History

# The first member of each kind, which is one block of memory.
cdef struct WeightedSampler:
    Sampler base
    const Sampler* uniform  # the view's own, which must outlive this
    bint logs


cdef inline double nothing(bint logs) noexcept nogil:
    return -INFINITY if logs else 0


cdef inline double unit(bint logs) noexcept nogil:
    return 0 if logs else 1


cdef inline double scaled(double weight, double largest, bint logs) noexcept nogil:
    if weight == 0:
        return nothing(logs)
    return log(weight) - log(largest) if logs else weight / largest


cdef inline double times(double one, double other, bint logs) noexcept nogil:
    return one + other if logs else one * other


cdef inline double plus(double one, double other, bint logs) noexcept nogil:
    if not logs:
        return one + other
    if min(one, other) == -INFINITY:
        return max(one, other)
    return max(one, other) + log1p(exp(min(one, other) - max(one, other)))


cdef inline double fraction(double part, double whole, bint logs) noexcept nogil:
    """A plain number, which is exactly 0 or 1 if the part is nothing or the whole."""
    if logs:
        return 0 if part == -INFINITY else exp(part - whole)
    return part / (whole if whole != 0 else 1)


cdef inline bint is_enough(double total, bint logs) noexcept nogil:
    """Fewer than 1e40 products can each have lost less than 1e-307."""
    return total > (-INFINITY if logs else 1e-200)


cdef inline bint complete(
    const Sampler* base, const Mask* piles, Rng* rng, History* history
) noexcept nogil:
    """Worlds with the same piles have the same weight."""
    cdef const Sampler* uniform = (<const WeightedSampler*>base).uniform
    return uniform.complete(uniform, piles, rng, history)


cdef inline void release(Sampler* base) noexcept nogil:
    free(base)


cdef inline void start_weighted(WeightedSampler* sampler, const Sampler* uniform) noexcept nogil:
    """The caller sets the calls that draw, and `find_marginals`."""
    sampler.base = uniform[0]
    sampler.base.complete = complete
    sampler.base.rebuild = NULL
    sampler.base.release = release
    sampler.uniform = uniform
