# cython: language_level=3
"""The sizes of the network, and vectors of its units.

Cython is told that the vectors are numbers, so it hands their operators to C.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

cdef extern from "cardcore/base/units.h" nogil:
    enum: WORDS "UNITS_WORDS"  # 32-bit values in a vector

    ctypedef unsigned long long Shorts "units_u16"
    ctypedef unsigned long long Words "units_u32"
    ctypedef unsigned long long Longs "units_u64"
    ctypedef float Floats "units_f32"
    ctypedef float Sums "units_sums"  # partial sums of floats

    Words each_word "units_each_word"(uint32_t word) noexcept
    Shorts add_in_order "units_add_in_order"(Shorts sum, Shorts a) noexcept
    Shorts positive_shorts "units_positive_shorts"(Shorts a) noexcept  # max(a, 0)
    # Adds to each word the products of its two signed shorts in `a` and in `b`.
    Words add_dot_pairs "units_add_dot_pairs"(Words sum, Shorts a, Shorts b) noexcept
    # max(a, 0) >> shift, in the low short of each word.
    Shorts positive_narrowed "units_positive_narrowed"(Words a, int shift) noexcept
    Longs each_long "units_each_long"(uint64_t value) noexcept
    Longs multiply_longs "units_multiply_longs"(Longs a, Longs b) noexcept  # both below 2**32
    void total_four "units_total_four"(Words a, Words b, Words c, Words d, int32_t* out) noexcept
    bint any_word "units_any_word"(Words a) noexcept

    Floats each_float "units_each_float"(float value) noexcept
    Floats where_positive "units_where_positive"(Floats test, Floats value) noexcept  # else 0
    unsigned positive_bits "units_positive_bits"(Floats a) noexcept
    Sums no_sums "units_no_sums"() noexcept
    Sums add_floats "units_add_floats"(Sums sums, Floats a) noexcept
    float total_sums "units_total_sums"(Sums sums) noexcept
    Floats square_root "units_square_root"(Floats a) noexcept
    Words to_words "units_to_words"(Floats a) noexcept
    Floats to_floats "units_to_floats"(Words a) noexcept

# A network is one table of rows of WIDTH weights. Its head comes first, and then the features.
cdef enum:
    WIDTH = 32  # units of the first layer
    HIDDEN = 16  # units of the second, each with one row of the head
    DIRECT_ROW = HIDDEN  # from the first layer straight to the score
    LAST_ROW = HIDDEN + 1  # the second layer's biases, and then its weights in the score
    HEAD_ROWS = HIDDEN + 2
    FRACTION_BITS = 9  # of a weight that is stored as an integer

# How many vectors make a layer.
cdef extern from *:
    enum: WIDTH_IN_SHORTS "(16 / UNITS_WORDS)"
    enum: WIDTH_IN_WORDS "(32 / UNITS_WORDS)"
    enum: HIDDEN_IN_WORDS "(16 / UNITS_WORDS)"
