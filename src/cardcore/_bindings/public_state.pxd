cimport cython
from cpython.object cimport PyObject

from cardcore._bindings.engine cimport Engine
from cardcore.games.history cimport History
from cardcore.parts.passing cimport Passing


@cython.no_gc
cdef class PublicState:
    cdef Engine engine
    # State's `is_over`: True or False, borrowed. It is here since the freelist needs a State to be
    # no larger than a PublicState.
    cdef PyObject* over_slot
    cdef History so_far


cdef extern from *:
    """
    #ifdef Py_GIL_DISABLED
    static inline void* cardcore_copy_locked(void* owner, void* to, const void* from, size_t size) {
        Py_BEGIN_CRITICAL_SECTION(owner);
        memcpy(to, from, size);
        Py_END_CRITICAL_SECTION();
        return to;
    }
    #define cardcore_snapshot(table) ((__typeof__(&(table)->so_far))cardcore_copy_locked( \\
        table, __builtin_alloca(sizeof (table)->so_far), &(table)->so_far, sizeof (table)->so_far))
    #else
    #define cardcore_snapshot(table) (&(table)->so_far)
    #endif
    """
    # How to read all but the deal of a state that another thread may play in. Under the GIL it is
    # the state's own history, so be done with it before any Python code runs. Without one it is a
    # copy on the caller's stack, so do not return it, or take it in a loop.
    const History* snapshot "cardcore_snapshot"(PublicState table) noexcept


cdef const Passing* passing_of(Engine game, const History* history, str member) except NULL
