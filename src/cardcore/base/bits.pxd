# cython: language_level=3, cdivision=True
"""Sets of up to 64 things as the bits of one word."""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

ctypedef uint64_t Mask

cdef extern from "cardcore/base/cpu.h" nogil:
    # The other two may be used only if this says so.
    bint has_fast_pdep "cardcore_has_fast_pdep"() noexcept
    Mask pdep "cardcore_pdep"(Mask bits, Mask mask) noexcept
    Mask pext "cardcore_pext"(Mask word, Mask mask) noexcept

cdef extern from * nogil:
    """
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

    /* Each macro doubles the table, for one more bit that may be set. */
    #define CARDCORE_UP_TO_0(higher) higher, (higher) << 4
    #define CARDCORE_UP_TO_1(higher) CARDCORE_UP_TO_0(higher), CARDCORE_UP_TO_0((higher) << 4 | 1)
    #define CARDCORE_UP_TO_2(higher) CARDCORE_UP_TO_1(higher), CARDCORE_UP_TO_1((higher) << 4 | 2)
    #define CARDCORE_UP_TO_3(higher) CARDCORE_UP_TO_2(higher), CARDCORE_UP_TO_2((higher) << 4 | 3)
    #define CARDCORE_UP_TO_4(higher) CARDCORE_UP_TO_3(higher), CARDCORE_UP_TO_3((higher) << 4 | 4)
    #define CARDCORE_UP_TO_5(higher) CARDCORE_UP_TO_4(higher), CARDCORE_UP_TO_4((higher) << 4 | 5)
    #define CARDCORE_UP_TO_6(higher) CARDCORE_UP_TO_5(higher), CARDCORE_UP_TO_5((higher) << 4 | 6)
    #define CARDCORE_UP_TO_7(higher) CARDCORE_UP_TO_6(higher), CARDCORE_UP_TO_6((higher) << 4 | 7)
    static inline uint32_t cardcore_bits_of_byte(uint8_t byte) {
        static const uint32_t table[256] = {CARDCORE_UP_TO_7(0u)};
        return table[byte];
    }
    """
    const Mask EACH_BYTE "0x0101010101010101ULL"
    int count_bits "cardcore_count_bits"(Mask mask) noexcept
    # The indexes of a byte's set bits, one to a nibble, lowest first.
    uint32_t bits_of_byte "cardcore_bits_of_byte"(uint8_t byte) noexcept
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
    cdef int left = n - (so_far << 8 >> shift & 0xFF)
    return shift + (bits_of_byte(<uint8_t>(mask >> shift)) >> 4 * left & 7)


cdef inline Mask gather_bits(Mask word, Mask places) noexcept nogil:
    """The bits of `word` at `places`, closed up at the low end.

    Without pext, step s moves the bits whose count of gaps below has binary digit s. The method is
    the "compress" of Warren's Hacker's Delight.
    """
    cdef Mask gaps = ~places << 1
    cdef Mask odd_gaps, moving
    cdef int step, doubling
    if has_fast_pdep():
        return pext(word, places)
    word &= places
    for step in range(6):
        odd_gaps = gaps
        for doubling in range(6):
            odd_gaps ^= odd_gaps << (1 << doubling)
        moving = odd_gaps & places
        places = places ^ moving | moving >> (1 << step)
        word = word & ~moving | (word & moving) >> (1 << step)
        gaps &= ~odd_gaps
    return word
