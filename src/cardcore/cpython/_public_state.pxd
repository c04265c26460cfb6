cimport cython
from cpython.object cimport PyObject

from cardcore.cpython._engine cimport Engine
from cardcore.games.history cimport History
from cardcore.parts.passing cimport Passing


@cython.no_gc
cdef class PublicState:
    cdef Engine engine
    # State's `is_over`: True or False, borrowed. It is here since the freelist needs a State to be
    # no larger than a PublicState.
    cdef PyObject* over_slot
    cdef History so_far


cdef const Passing* passing_of(PublicState public, str member) except NULL
