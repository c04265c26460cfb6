"""A view, for compiled code.

`view.info.seat` is the viewer. `view.so_far` has the position and the deal with all that is hidden
left blank, and the viewer's legal moves (none unless it is to move).
"""

cimport cython

from cardcore._bindings.engine cimport Engine
from cardcore._bindings.public_state cimport PublicState
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.sampler cimport Sampler
from cardcore.belief.vtable cimport Sampling
from cardcore.games.history cimport History, World
from cardcore.parts.facts cimport PublicFacts


@cython.final
@cython.no_gc
cdef class View(PublicState):
    cdef InfoSet info
    cdef PublicFacts facts
    cdef Sampler* sampler  # NULL until `sampler_of` is first called


# The worlds that fit a view, each as likely as the caller believes.
@cython.final
@cython.no_gc
cdef class Worlds:
    # Valid while this object lives. It never changes, so threads can share it without the GIL.
    cdef const Sampler* sampler
    cdef View view
    cdef Sampler* weighted  # owned, or NULL if the view's own sampler serves


cdef const Sampling* sampling_of(Engine game) noexcept
# What a seat, which must be in range, knows of a deal.
cdef View new_view(Engine game, const History* history, int seat)
# It is valid while the view lives, and never changes, so threads can share it without the GIL.
cdef const Sampler* sampler_of(View view) except NULL
# Makes the view the owner of a sampler that was prepared from what it knows.
cdef void adopt_sampler(View view, Sampler* sampler) noexcept
# These check what they are given. None means that all worlds are equally likely.
cdef Worlds worlds_of(View view, object weights)
# `beliefs` is a callable from a view to weights.
cdef Worlds believed_worlds(View view, object beliefs)


cdef inline void fill_known_world(View view, World* world) noexcept:
    """The world with all that is hidden left blank."""
    world.position = view.so_far.position
    world.facts = view.facts
    world.deal = view.so_far.deal
    world.target = view.engine.match_target
