# cython: language_level=3, cdivision=True
"""The softmax of a policy's scores, in integers, so that every system draws the same moves.

Each move of group g has the weight w[g] = 2**24 * exp((score[g] - best score) / temperature), and
at least 1. Its probability is w[g] / sum(w[h] * size[h]).
"""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask, count_bits, nth_bit
from cardcore.base.moveset cimport MAX_MOVES, MOVE_WORDS, MoveSet, count_moves, nth_move, pop_move
from cardcore.base.units cimport WORDS, Words, each_word, scaled_words, smaller_words
from cardcore.parts.features.active cimport Groups

cdef enum:
    WEIGHT_BITS = 24
    EXPONENT_BITS = 16  # after the point
    SCALE_BITS = 20

cdef struct Temperature:
    uint32_t inverse  # turns a gap in scores into an exponent; 0 for the best move alone
    uint32_t widest_gap  # from which on the weight is 1

# One world's.
cdef struct Softmax:
    uint32_t total  # the weight of all moves
    uint32_t ends[MAX_MOVES]  # that of the groups up to each
    uint8_t sizes[MAX_MOVES]


cdef inline Temperature temperature_of(float temperature) noexcept nogil:
    if not temperature > 0:
        return Temperature(0, 0)
    # log2(e) * 2**(EXPONENT_BITS - 2 * FRACTION_BITS + SCALE_BITS)
    cdef uint32_t inverse = <uint32_t>min(max(378193.85 / <double>temperature, 1.0), 4294967295.0)
    cdef uint64_t widest = (<uint64_t>WEIGHT_BITS << EXPONENT_BITS + SCALE_BITS) // inverse + 1
    return Temperature(inverse, min(widest, <uint64_t>UINT32_MAX))


cdef inline void measure_gaps(int32_t* scores, int count) noexcept nogil:
    """Replace each of one world's scores by its distance from the best, which is unsigned."""
    cdef int32_t best = scores[0]
    cdef int index
    for index in range(1, count):
        best = max(best, scores[index])
    for index in range(count):
        scores[index] = <uint32_t>best - <uint32_t>scores[index]


cdef inline void weigh_gaps(int32_t* gaps, int count, Temperature temperature) noexcept nogil:
    """Replace each by its weight, in whole vectors. A cubic gives 2**-fraction within 0.02%."""
    cdef Words exponent, fraction, term
    cdef int index
    for index from 0 <= index < count by WORDS:
        exponent = scaled_words(
            smaller_words((<Words*>(gaps + index))[0], each_word(temperature.widest_gap)),
            each_word(temperature.inverse),
            SCALE_BITS,
        )
        fraction = exponent & each_word((1 << EXPONENT_BITS) - 1)
        term = each_word(3873000) - scaled_words(fraction, each_word(663000), EXPONENT_BITS)
        term = each_word(11598608) - scaled_words(fraction, term, EXPONENT_BITS)
        term = each_word(1 << WEIGHT_BITS) - scaled_words(fraction, term, EXPONENT_BITS)
        term = (term >> (exponent >> <int>EXPONENT_BITS))
        (<Words*>(gaps + index))[0] = term + each_word(1) - smaller_words(term, each_word(1))


cdef inline int pop_group(Mask* legal, Mask* lowest) noexcept nogil:
    """Remove the first group of one word, and return its size."""
    cdef Mask before = legal[0]
    lowest[0] &= lowest[0] - 1
    legal[0] &= lowest[0] | -lowest[0]
    return count_bits(before ^ legal[0])


cdef inline void list_sizes(const Groups* groups, uint8_t* sizes) noexcept nogil:
    cdef Mask legal, lowest
    cdef int word
    for word in range(MOVE_WORDS):
        legal, lowest = groups.legal.words[word], groups.lowest.words[word]
        while lowest:
            sizes[0] = pop_group(&legal, &lowest)
            sizes += 1


cdef inline int best_group(const int32_t* scores, int count) noexcept nogil:
    """The first of the best."""
    cdef int64_t best = -(<int64_t>1 << 62)
    cdef int index
    for index in range(count):
        best = max(best, <int64_t>scores[index] * 256 + 255 - index)
    return 255 - <uint8_t>best


cdef inline void add_up_weights(
    const Groups* groups, const int32_t* weights, Softmax* softmax
) noexcept nogil:
    cdef uint32_t total = 0
    cdef size_t index = 0
    cdef Mask legal, lowest
    cdef int word, size
    for word in range(MOVE_WORDS):
        legal, lowest = groups.legal.words[word], groups.lowest.words[word]
        while lowest:
            size = pop_group(&legal, &lowest)
            total += <uint32_t>weights[index] * size
            softmax.sizes[index], softmax.ends[index] = size, total
            index += 1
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
    cdef uint32_t point = (random >> 32) * softmax.total >> 32
    cdef int group = 0
    cdef int index
    for index in range(groups.count - 1):
        group += point >= softmax.ends[index]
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
