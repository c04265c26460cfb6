# cython: language_level=3
"""The C compiler's built-ins: branch hints, static checks, prefetching and atomic counters."""

from libc.stdint cimport uint64_t

cdef extern from * nogil:
    """
    #include <stdint.h>
    #define cardcore_must_hold(condition) do { _Static_assert(condition, #condition); } while (0)
    #define cardcore_fetch_and_add(counter, amount) \\
        __atomic_fetch_add((uint64_t*)(counter), amount, __ATOMIC_RELAXED)
    #define cardcore_load_counter(counter) __atomic_load_n(counter, __ATOMIC_RELAXED)

    static inline void cardcore_prefetch(const void* start, const void* end) {
        for (const char* line = (const char*)start; line < (const char*)end; line += 64) {
            __builtin_prefetch(line);
            /* Without this, gcc removes the loop as one that does nothing. */
            __asm__ volatile("");
        }
    }
    """
    # Cython's own C defines these two.
    bint likely(bint condition) noexcept
    bint unlikely(bint condition) noexcept
    void unreachable "__builtin_unreachable"() noexcept
    # Stops the build unless a constant condition is true.
    void must_hold "cardcore_must_hold"(bint condition) noexcept
    void prefetch "cardcore_prefetch"(const void* start, const void* end) noexcept
    # The counter has 64 bits, with or without a sign. Neither call orders other memory.
    uint64_t fetch_and_add "cardcore_fetch_and_add"(void* counter, uint64_t amount) noexcept
    uint64_t load_counter "cardcore_load_counter"(uint64_t* counter) noexcept
