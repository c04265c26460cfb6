# cython: language_level=3, cdivision=True
"""The softmax of a policy's scores, in integers, so that every system draws the same moves.

Each move of group g has the weight w[g] = 2**24 * exp((score[g] - best score) / temperature), and
at least 1. Its probability is w[g] / sum(w[h] * size[h]).
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask, count_bits, nth_bit
from cardcore.base.moveset cimport MAX_MOVES, MOVE_WORDS, MoveSet, count_moves, nth_move, pop_move
from cardcore.parts.features.active cimport Groups

cdef enum:
    WEIGHT_BITS = 24
    EXPONENT_BITS = 16  # after the point

cdef struct Softmax:
    uint32_t total  # over all moves
    uint32_t weights[MAX_MOVES]  # of one move of each group
    uint8_t sizes[MAX_MOVES]


cdef inline uint64_t inverse_of(float temperature) noexcept nogil:
    """1 / temperature in the units that `softmax_of` takes; or 0 for the best move alone."""
    if not temperature > 0:
        return 0
    # log2(e) * 2**(EXPONENT_BITS - 2 * FRACTION_BITS + 20)
    return <uint64_t>min(max(378193.85 / <double>temperature, 1.0), 4294967295.0)


cdef inline uint32_t weight_of(uint64_t exponent) noexcept nogil:
    """2**(WEIGHT_BITS - exponent), within 0.02%, by a cubic over the fraction."""
    cdef uint64_t fraction = exponent & ((1 << EXPONENT_BITS) - 1)
    cdef uint64_t term = 3873000 - (fraction * 663000 >> EXPONENT_BITS)
    term = 11598608 - (fraction * term >> EXPONENT_BITS)
    term = (1 << WEIGHT_BITS) - (fraction * term >> EXPONENT_BITS)
    return max(term >> min(exponent >> EXPONENT_BITS, <uint64_t>WEIGHT_BITS), <uint64_t>1)


cdef inline void list_sizes(const Groups* groups, uint8_t* sizes) noexcept nogil:
    cdef Mask legal, lowest, higher
    cdef int word
    for word in range(MOVE_WORDS):
        legal, lowest = groups.legal.words[word], groups.lowest.words[word]
        while lowest:
            lowest &= lowest - 1
            higher = legal & (lowest | -lowest)
            sizes[0] = count_bits(legal ^ higher)
            sizes += 1
            legal = higher


cdef inline int best_group(const int32_t* scores, int count) noexcept nogil:
    """The first of the best."""
    cdef int64_t best = -(<int64_t>1 << 62)
    cdef int index
    for index in range(count):
        best = max(best, <int64_t>scores[index] * 256 + 255 - index)
    return 255 - <uint8_t>best


cdef inline void softmax_of(
    const Groups* groups, const int32_t* scores, uint64_t inverse_temperature, Softmax* softmax
) noexcept nogil:
    cdef int count = groups.count
    cdef int64_t best = scores[0]
    cdef uint32_t total = 0
    cdef int index
    list_sizes(groups, softmax.sizes)
    for index in range(1, count):
        best = max(best, scores[index])
    for index in range(count):
        softmax.weights[index] = weight_of((best - scores[index]) * inverse_temperature >> 20)
        total += softmax.weights[index] * softmax.sizes[index]
    softmax.total = total


cdef inline int move_in_group(
    const Groups* groups, int group, int size, uint32_t random
) noexcept nogil:
    cdef int lowest = nth_move(&groups.lowest, group)
    cdef int member = <uint64_t>random * size >> 32
    return lowest + nth_bit(groups.legal.words[lowest >> 6] >> (lowest & 63), member)


cdef inline int forced_move(const Groups* groups, uint32_t random) noexcept nogil:
    """A move of the only group."""
    return nth_move(&groups.legal, <uint64_t>random * count_moves(&groups.legal) >> 32)


cdef inline int draw_move(
    const Groups* groups, const Softmax* softmax, uint64_t random
) noexcept nogil:
    cdef int64_t left = (random >> 32) * softmax.total >> 32
    cdef int group = 0
    cdef int index
    for index in range(groups.count):
        left -= softmax.weights[index] * softmax.sizes[index]
        group += left >= 0
    return move_in_group(groups, group, softmax.sizes[group], <uint32_t>random)


cdef inline int best_move(const Groups* groups, const int32_t* scores) noexcept nogil:
    return nth_move(&groups.lowest, best_group(scores, groups.count))


cdef inline int list_moves(const Groups* groups, uint8_t* moves) noexcept nogil:
    cdef MoveSet legal = groups.legal
    cdef int count = count_moves(&legal)
    cdef int index
    for index in range(count):
        moves[index] = pop_move(&legal)
    return count


cdef inline void share_out(
    const Groups* groups, const Softmax* softmax, const float* by_group, float* by_move
) noexcept nogil:
    cdef int index
    for index in range(groups.count):
        for _ in range(softmax.sizes[index]):
            by_move[0] = by_group[index]
            by_move += 1
