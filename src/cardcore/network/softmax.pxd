# cython: language_level=3, cdivision=True
"""The softmax of a policy's scores, in integers, so that every system draws the same moves.

Each move of group g has the weight w[g] = 2**24 * exp((score[g] - best score) / temperature), and
at least 1. Its probability is w[g] / sum(w[h] * size[h]).
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask, count_bits, nth_bit
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves, nth_move, pop_move
from cardcore.base.units cimport Longs, each_long, multiply_longs
from cardcore.parts.features.active cimport Groups

cdef enum:
    WEIGHT_BITS = 24
    EXPONENT_BITS = 16  # after the point
    SCALE_BITS = 20

# One world's weights, added up. Entry g has 256 * the weight of the moves before group g, plus
# their number. So one addition counts both.
cdef struct Softmax:
    uint64_t sums[MAX_MOVES + 1]


cdef inline uint64_t inverse_of(float temperature) noexcept nogil:
    """What turns a gap in scores into an exponent; or 0 for the best move alone."""
    if not temperature > 0:
        return 0
    # log2(e) * 2**(EXPONENT_BITS - 2 * FRACTION_BITS + SCALE_BITS)
    return <uint64_t>min(max(378193.85 / <double>temperature, 1.0), 4294967295.0)


cdef inline void find_exponents(
    const int32_t* scores, int count, uint64_t inverse_temperature, uint64_t* exponents
) noexcept nogil:
    """For one world. A weight will be 2**(WEIGHT_BITS - exponent)."""
    cdef int64_t best = scores[0]
    cdef int index
    for index in range(1, count):
        best = max(best, <int64_t>scores[index])
    for index in range(count):
        exponents[index] = min(
            (best - scores[index]) * inverse_temperature >> SCALE_BITS,
            <uint64_t>WEIGHT_BITS << EXPONENT_BITS,
        )


cdef inline void exponentiate(uint64_t* exponents, int count) noexcept nogil:
    """Replace each by its weight, in whole vectors. A cubic gives 2**-fraction within 0.02%."""
    cdef int bits = EXPONENT_BITS
    cdef Longs* values = <Longs*>exponents
    cdef Longs fraction, term
    while <uint64_t*>values < exponents + count:
        fraction = values[0] & each_long((1 << bits) - 1)
        term = each_long(3873000) - (multiply_longs(fraction, each_long(663000)) >> bits)
        term = each_long(11598608) - (multiply_longs(fraction, term) >> bits)
        term = each_long(1 << WEIGHT_BITS) - (multiply_longs(fraction, term) >> bits)
        values[0] = term >> (values[0] >> bits & each_long(31))
        values += 1


cdef inline size_t pop_group(Mask* legal, Mask* lowest) noexcept nogil:
    """Remove the first group of the moves below 64, and return its size. The later ones have 1."""
    cdef Mask before = legal[0]
    lowest[0] &= lowest[0] - 1
    legal[0] &= lowest[0] | -lowest[0]
    return count_bits(before ^ legal[0]) + (before == 0)


cdef inline void list_sizes(const Groups* groups, uint8_t* sizes) noexcept nogil:
    cdef Mask legal = groups.legal.words[0]
    cdef Mask lowest = groups.lowest
    cdef int index
    for index in range(groups.count):
        sizes[index] = pop_group(&legal, &lowest)


cdef inline int best_group(const uint64_t* weights, int count) noexcept nogil:
    """The first of the best."""
    cdef uint64_t best = 0
    cdef int index
    for index in range(count):
        best = max(best, weights[index] * 256 + 255 - index)
    return 255 - <uint8_t>best


cdef inline void add_up_weights(
    const Groups* groups, const uint64_t* weights, Softmax* softmax
) noexcept nogil:
    cdef Mask legal = groups.legal.words[0]
    cdef Mask lowest = groups.lowest
    cdef uint64_t total = 0
    cdef size_t index
    softmax.sums[0] = 0
    for index in range(<size_t>groups.count):
        total += (weights[index] * 256 + 1) * pop_group(&legal, &lowest)
        softmax.sums[index + 1] = total


cdef inline uint64_t total_weight(const Groups* groups, const Softmax* softmax) noexcept nogil:
    return softmax.sums[groups.count] >> 8


cdef inline uint8_t size_of_group(const Softmax* softmax, size_t group) noexcept nogil:
    return softmax.sums[group + 1] - softmax.sums[group]


cdef inline int move_in_group(const Groups* groups, int group, uint32_t random) noexcept nogil:
    cdef Mask legal = groups.legal.words[0]
    cdef Mask lowest = groups.lowest
    cdef size_t first = 0
    for _ in range(group):
        first += pop_group(&legal, &lowest)
    return nth_move(&groups.legal, first + (random * pop_group(&legal, &lowest) >> 32))


cdef inline int forced_move(const Groups* groups, uint32_t random) noexcept nogil:
    """A move of the only group."""
    return nth_move(&groups.legal, <uint64_t>random * count_moves(&groups.legal) >> 32)


cdef inline int draw_move(
    const Groups* groups, const Softmax* softmax, uint64_t random
) noexcept nogil:
    cdef uint64_t point = (random >> 32) * total_weight(groups, softmax) >> 24 | 255
    cdef size_t group = 0
    cdef size_t index, member
    for index in range(1, <size_t>groups.count):
        group += point >= softmax.sums[index]
    member = <uint64_t><uint32_t>random * size_of_group(softmax, group) >> 32
    return nth_move(&groups.legal, <uint8_t>softmax.sums[group] + member)


cdef inline int best_move(const Groups* groups, const uint64_t* weights) noexcept nogil:
    cdef int group = best_group(weights, groups.count)
    if group < count_bits(groups.lowest):
        return nth_bit(groups.lowest, group)
    return move_in_group(groups, group, 0)


cdef inline int list_moves(const Groups* groups, uint8_t* moves) noexcept nogil:
    cdef MoveSet legal = groups.legal
    cdef int count = count_moves(&legal)
    cdef int index
    for index in range(count):
        moves[index] = pop_move(&legal)
    return count


cdef inline void share_out(
    const Groups* groups, const float* by_group, float* by_move
) noexcept nogil:
    cdef Mask lowest = groups.lowest
    cdef Mask legal = groups.legal.words[0]
    cdef int group = -1
    cdef int index
    for index in range(count_moves(&groups.legal)):
        group += (legal & -legal & ~lowest) == 0
        by_move[index] = by_group[group]
        legal &= legal - 1
