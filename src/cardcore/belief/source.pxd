# cython: language_level=3
"""Where a search gets its worlds."""

from cardcore.base.rng cimport Rng
from cardcore.games.history cimport World

# The first member of each kind of source.
cdef struct WorldSource:
    # Fills in a whole world. Its mover is the view's: a seat that was being asked has declined.
    void (*draw_world)(const WorldSource* source, Rng* rng, World* world) noexcept nogil
