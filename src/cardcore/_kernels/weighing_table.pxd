# cython: language_level=3
"""What the kernel `weighing` offers for one game. The call checks nothing."""

from cardcore.belief.sampler cimport Sampler, Verdict
from cardcore.games.position cimport AnyPosition

cdef struct Weighing:
    # `even` is the sampler of a deal that is not over, and `weights` has a row of finite numbers,
    # none negative, for each pile. Sets `weighted` if the verdict is FITS. IMPOSSIBLE means that
    # no world has any weight.
    Verdict (*weigh)(
        const AnyPosition* options, const Sampler* even, const double* weights, Sampler** weighted
    ) noexcept nogil
