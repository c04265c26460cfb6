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

    #ifdef __BMI2__
    /* AMD's CPUs before Zen 3 have pdep, but take hundreds of cycles over it. */
    #define cardcore_has_fast_pdep() \\
        __builtin_expect(!__builtin_cpu_is("amdfam17h") && !__builtin_cpu_is("amdfam15h"), 1)
    #define cardcore_pdep _pdep_u64
    #else
    #define cardcore_has_fast_pdep() 0
    #define cardcore_pdep(bits, mask) (mask)
    #endif
    """
    const Mask EACH_BYTE "0x0101010101010101ULL"
    int count_bits "cardcore_count_bits"(Mask mask) noexcept
    bint has_fast_pdep "cardcore_has_fast_pdep"() noexcept
    Mask pdep "cardcore_pdep"(Mask bits, Mask mask) noexcept
    # These need a mask that is not empty.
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


cdef inline int first_byte_above(Mask counts, int n) noexcept nogil:
    """The first of eight rising counts, one to a byte, that is above n."""
    return lowest_bit((counts + (0x7F - n) * EACH_BYTE) & 0x80 * EACH_BYTE) >> 3


cdef inline int nth_bit(Mask mask, int n) noexcept nogil:
    """Count from 0 at the low end. A loop would be mispredicted, as n is mostly random."""
    if has_fast_pdep():
        return lowest_bit(pdep(bit(n), mask))
    cdef Mask in_pairs = mask - (mask >> 1 & 0x55 * EACH_BYTE)
    cdef Mask in_nibbles = (in_pairs & 0x33 * EACH_BYTE) + (in_pairs >> 2 & 0x33 * EACH_BYTE)
    # The product makes each byte the sum of itself and all lower bytes.
    cdef Mask so_far = ((in_nibbles + (in_nibbles >> 4)) & 0x0F * EACH_BYTE) * EACH_BYTE
    cdef int shift = 8 * first_byte_above(so_far, n)
    # The same again within that byte, with its bits spread one to a byte.
    cdef Mask spread = (mask >> shift & 0xFF) * EACH_BYTE & 0x8040201008040201ULL
    cdef Mask in_byte = ((spread + 0x7F * EACH_BYTE) >> 7 & EACH_BYTE) * EACH_BYTE
    return shift + first_byte_above(in_byte, n - (so_far << 8 >> shift & 0xFF))
