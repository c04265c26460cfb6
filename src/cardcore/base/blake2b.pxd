# cython: language_level=3, cdivision=True
"""BLAKE2b (RFC 7693) of two words, for loops that cannot call `hashlib`."""

from libc.stdint cimport uint64_t

from cardcore.base.rng cimport rotate_left


cdef inline void quarter_round(
    uint64_t* state, int a, int b, int c, int d, uint64_t first, uint64_t second
) noexcept nogil:
    state[a] += state[b] + first
    state[d] = rotate_left(state[d] ^ state[a], 32)
    state[c] += state[d]
    state[b] = rotate_left(state[b] ^ state[c], 40)
    state[a] += state[b] + second
    state[d] = rotate_left(state[d] ^ state[a], 48)
    state[c] += state[d]
    state[b] = rotate_left(state[b] ^ state[c], 1)


cdef inline uint64_t blake2b_of_pair(uint64_t first, uint64_t second) noexcept nogil:
    """The 8-byte digest of the 16 bytes, with all words little-endian."""
    cdef uint64_t[8] initial = [
        0x6A09E667F3BCC908ULL, 0xBB67AE8584CAA73BULL, 0x3C6EF372FE94F82BULL, 0xA54FF53A5F1D36F1ULL,
        0x510E527FADE682D1ULL, 0x9B05688C2B3E6C1FULL, 0x1F83D9ABFB41BD6BULL, 0x5BE0CD19137E2179ULL,
    ]
    # Where each round's permutation puts the two words. The rest of the block is zeros.
    cdef int[12] first_at = [0, 10, 3, 13, 1, 4, 8, 9, 6, 15, 0, 10]
    cdef int[12] second_at = [1, 8, 13, 3, 9, 14, 2, 5, 12, 6, 1, 8]
    cdef uint64_t parameters = 0x01010008  # 8 bytes out, no key, no tree
    cdef uint64_t state[16]
    cdef uint64_t block[16]
    cdef int index, turn
    for index in range(16):
        state[index] = initial[index & 7]
        block[index] = 0
    state[0] ^= parameters
    state[12] ^= 16  # bytes in
    state[14] = ~state[14]  # the last block
    for turn in range(12):
        block[first_at[turn]] = first
        block[second_at[turn]] = second
        quarter_round(state, 0, 4, 8, 12, block[0], block[1])
        quarter_round(state, 1, 5, 9, 13, block[2], block[3])
        quarter_round(state, 2, 6, 10, 14, block[4], block[5])
        quarter_round(state, 3, 7, 11, 15, block[6], block[7])
        quarter_round(state, 0, 5, 10, 15, block[8], block[9])
        quarter_round(state, 1, 6, 11, 12, block[10], block[11])
        quarter_round(state, 2, 7, 8, 13, block[12], block[13])
        quarter_round(state, 3, 4, 9, 14, block[14], block[15])
        block[first_at[turn]] = block[second_at[turn]] = 0
    return initial[0] ^ parameters ^ state[0] ^ state[8]
