"""A view, for compiled code. To search without the GIL:

    cdef const Sampler* sampler = sampler_of(view)    # with the GIL, once
    with nogil:
        draw_world(sampler, &rng, &position)          # as often as wanted

The sampler is valid while the view lives, and never changes, so threads can share it if each has
its own `Rng`. infer/sampler.pxd lists what else it can draw.

`view.sight.seat` is the viewer. `view.course` has the position and the deal with all that is
hidden left blank, and the viewer's legal moves (none unless it is to move).
"""

cimport cython

from cardcore.cpython._engine cimport Engine
from cardcore.cpython._public_state cimport Course, PublicState
from cardcore.infer.sampler cimport Sampler
from cardcore.infer.sight cimport Sight
from cardcore.observe.trail cimport Trail
from cardcore.rng cimport Rng
from cardcore.rules.generic cimport AnyPosition


@cython.final
@cython.no_gc
cdef class View(PublicState):
    cdef Sight sight
    cdef Trail trail
    cdef Sampler* sampler  # NULL until `sampler_of` is first called


# What a seat, which must be in range, knows of a deal.
cdef View new_view(Engine game, const Course* course, int seat)
cdef const Sampler* sampler_of(View view) except NULL


cdef inline void draw_world(const Sampler* sampler, Rng* rng, AnyPosition* position) noexcept nogil:
    """Fill `position` with a uniform draw from the worlds that fit, ready for the rules.

    Its mover is the view's: a seat that was being asked to fork or hook has declined.
    """
    sampler.draw_position(sampler, rng, position)
