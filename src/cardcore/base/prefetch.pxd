# cython: language_level=3
"""Asks for memory before it is needed."""

cdef extern from * nogil:
    """
    static inline void cardcore_prefetch(const void* start, const void* end) {
        for (const char* line = (const char*)start; line < (const char*)end; line += 64) {
            __builtin_prefetch(line);
            /* Without this, gcc removes the loop as one that does nothing. */
            __asm__ volatile("");
        }
    }
    """
    void prefetch "cardcore_prefetch"(const void* start, const void* end) noexcept
