# cython: language_level=3
"""What stands in for the GIL in free-threaded Python. With a GIL it compiles to nothing.

`with cython.critical_section` would cost every build two changes of a reference count.
"""

cdef extern from *:
    """
    #ifdef Py_GIL_DISABLED
    #define CARDCORE_FREE_THREADED 1
    typedef PyCriticalSection cardcore_section;
    #define cardcore_lock PyCriticalSection_Begin
    #define cardcore_unlock PyCriticalSection_End
    #define cardcore_publish() __atomic_thread_fence(__ATOMIC_RELEASE)
    #define cardcore_try_claim(is_busy) (!__atomic_exchange_n(is_busy, 1, __ATOMIC_ACQUIRE))
    #else
    #define CARDCORE_FREE_THREADED 0
    typedef char cardcore_section;
    #define cardcore_lock(section, owner) ((void)(section))
    #define cardcore_unlock(section) ((void)0)
    #define cardcore_publish() ((void)0)
    #define cardcore_try_claim(is_busy) (*(is_busy) ? 0 : (*(is_busy) = 1))
    #endif

    static inline void cardcore_end_claim(int* is_busy) {
        cardcore_publish();
        __atomic_store_n(is_busy, 0, __ATOMIC_RELAXED);
    }
    """
    const bint FREE_THREADED "CARDCORE_FREE_THREADED"

    # Between these two, use no Python object: that may raise, or let other threads in.
    ctypedef struct Section "cardcore_section":
        pass
    void lock "cardcore_lock"(Section* section, object owner) noexcept
    void unlock "cardcore_unlock"(Section* section) noexcept

    # Other threads see the writes before this call no later than those after it.
    void publish "cardcore_publish"() noexcept

    # For an object that serves one long call at a time, and refuses others meanwhile.
    bint try_claim "cardcore_try_claim"(bint* is_busy) noexcept
    void end_claim "cardcore_end_claim"(bint* is_busy) noexcept
