# cython: language_level=3, cdivision=True
"""A set of move ids. Trick games use the first word alone."""

from cardcore.base.bits cimport Mask, count_bits, has_bit, nth_bit, pop_lowest_bit

cdef enum:
    MOVE_WORDS = 3
    MAX_MOVES = 139
    MAX_LENGTH = 227  # of a deal, in moves

cdef struct MoveSet:
    Mask words[MOVE_WORDS]

# In C to be sure that it is inlined, since with a constant `first` it comes down to a shift or two.
# A loop over all words has no store at a computed index, so the set can stay in registers.
cdef extern from * nogil:
    """
    #include <stdint.h>

    static inline __attribute__((always_inline)) void cardcore_add_bits(
        uint64_t* words, int count, int first, uint64_t members
    ) {
        for (int word = 0; word < count; word++) {
            int shift = first - 64 * word;
            if (0 <= shift && shift < 64) words[word] |= members << shift;
            else if (-64 < shift && shift < 0) words[word] |= members >> -shift;
        }
    }
    #define cardcore_add_moves(moves, first, members) \\
        cardcore_add_bits((moves)->words, sizeof((moves)->words) / 8, first, members)
    """
    # Adds move `first + i` for each bit i of `members`.
    void add_moves "cardcore_add_moves"(MoveSet* moves, int first, Mask members) noexcept


cdef inline MoveSet moves_from_mask(Mask mask) noexcept nogil:
    cdef MoveSet moves
    moves.words[0] = mask
    moves.words[1] = 0
    moves.words[2] = 0
    return moves


cdef inline bint has_move(const MoveSet* moves, int move) noexcept nogil:
    return has_bit(moves.words[move >> 6], move & 63)


cdef inline int count_moves(const MoveSet* moves) noexcept nogil:
    return count_bits(moves.words[0]) + count_bits(moves.words[1]) + count_bits(moves.words[2])


cdef inline int nth_move(const MoveSet* moves, int n) noexcept nogil:
    cdef int in_first = count_bits(moves.words[0])
    cdef int in_second
    if n < in_first:
        return nth_bit(moves.words[0], n)
    in_second = count_bits(moves.words[1])
    if n < in_first + in_second:
        return 64 + nth_bit(moves.words[1], n - in_first)
    return 128 + nth_bit(moves.words[2], n - in_first - in_second)


cdef inline int pop_move(MoveSet* moves) noexcept nogil:
    """Remove and return the lowest move, or -1 if there is none."""
    cdef int word
    for word in range(MOVE_WORDS):
        if moves.words[word]:
            return 64 * word + pop_lowest_bit(&moves.words[word])
    return -1
