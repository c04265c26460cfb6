# `nth_bit` without a branch on every CPU path. Where there is no pdep, that function loops, and the
# end of its loop is mispredicted when the bit is chosen at random.

from libc.stdint cimport uint8_t

from cardcore.bits cimport Mask, count_bits, lowest_bit, nth_bit

cdef extern from *:
    """
    #ifdef __BMI2__
    #define CARDCORE_HAS_PDEP 1
    #else
    #define CARDCORE_HAS_PDEP 0
    #endif
    """
    const bint HAS_PDEP "CARDCORE_HAS_PDEP"
    const Mask EACH_BYTE "0x0101010101010101ULL"

cdef uint8_t nth_bit_of_byte[256][8]


cdef void fill_nth_bit_of_byte() noexcept:
    cdef int byte, n
    for byte in range(256):
        for n in range(count_bits(byte)):
            nth_bit_of_byte[byte][n] = nth_bit(byte, n)


fill_nth_bit_of_byte()


cdef inline int select_bit(Mask mask, int n) noexcept nogil:
    if HAS_PDEP:
        return nth_bit(mask, n)
    cdef Mask in_pairs = mask - (mask >> 1 & 0x55 * EACH_BYTE)
    cdef Mask in_nibbles = (in_pairs & 0x33 * EACH_BYTE) + (in_pairs >> 2 & 0x33 * EACH_BYTE)
    # Each byte counts the bits in it and in all lower bytes.
    cdef Mask so_far = ((in_nibbles + (in_nibbles >> 4)) & 0x0F * EACH_BYTE) * EACH_BYTE
    # A byte's top bit is set if its count is above n.
    cdef Mask is_past = (so_far + (0x7F - n) * EACH_BYTE) & 0x80 * EACH_BYTE
    cdef int shift = lowest_bit(is_past) - 7
    return shift + nth_bit_of_byte[mask >> shift & 0xFF][n - (so_far << 8 >> shift & 0xFF)]
