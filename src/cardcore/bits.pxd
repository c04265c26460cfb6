# cython: language_level=3, cdivision=True
"""Sets of up to 64 things as the bits of one word."""

from libc.stdint cimport uint64_t

ctypedef uint64_t Mask

cdef extern from * nogil:
    """
    #ifdef __BMI2__
    #include <immintrin.h>
    #endif

    static inline int cardcore_count_bits(uint64_t mask) {
    #if defined(__x86_64__) && !defined(__POPCNT__)
        /* Here the builtin would be a library call. */
        mask -= mask >> 1 & 0x5555555555555555ULL;
        mask = (mask & 0x3333333333333333ULL) + (mask >> 2 & 0x3333333333333333ULL);
        return (int)(((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56);
    #else
        return __builtin_popcountll(mask);
    #endif
    }

    static inline int cardcore_nth_bit(uint64_t mask, int n) {
    #ifdef __BMI2__
        /* AMD's CPUs before Zen 3 have pdep, but take hundreds of cycles over it. */
        if (__builtin_expect(!__builtin_cpu_is("amdfam17h") && !__builtin_cpu_is("amdfam15h"), 1))
            return __builtin_ctzll(_pdep_u64(1ULL << n, mask));
    #endif
        while (n--) mask &= mask - 1;
        return __builtin_ctzll(mask);
    }
    """
    int count_bits "cardcore_count_bits"(Mask mask) noexcept
    # The rest need a mask that holds the bit asked for. `n` counts from 0 at the low end.
    int nth_bit "cardcore_nth_bit"(Mask mask, int n) noexcept
    int lowest_bit "__builtin_ctzll"(Mask mask) noexcept
    int leading_zeros "__builtin_clzll"(Mask mask) noexcept


cdef inline Mask bit(int index) noexcept nogil:
    return (<Mask>1) << index


cdef inline Mask bits_below(int index) noexcept nogil:
    return bit(index) - 1


cdef inline bint has_bit(Mask mask, int index) noexcept nogil:
    return (mask >> index) & 1


cdef inline int highest_bit(Mask mask) noexcept nogil:
    return 63 - leading_zeros(mask)


cdef inline int pop_lowest_bit(Mask* mask) noexcept nogil:
    cdef int index = lowest_bit(mask[0])
    mask[0] &= mask[0] - 1
    return index
