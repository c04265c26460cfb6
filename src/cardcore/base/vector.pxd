# cython: language_level=3
"""Vectors with one lane for each playout. docs/lanes.md explains the method.

Cython is told that the vectors are integers, so it hands their operators to C, which applies them
lane by lane. Comparisons are the exception: use the functions. They give *flags*: 255 for yes and
0 for no. As 255 is -1, subtracting a flag counts it.
"""

cdef extern from "cardcore/base/vector.h" nogil:
    enum: LANES "CARDCORE_LANES"

    ctypedef unsigned long long Lanes "lanes_u8"  # a byte in each lane
    ctypedef unsigned long long Shorts "lanes_u16"  # 16 bits for every two lanes
    ctypedef unsigned long long Words "lanes_u64"  # 64 bits for every eight lanes

    Lanes each "lanes_all"(int value) noexcept
    Lanes equal "lanes_equal"(Lanes a, Lanes b) noexcept
    Lanes greater "lanes_greater"(Lanes a, Lanes b) noexcept  # for bytes below 128
    Lanes where "lanes_where"(Lanes flags, Lanes yes, Lanes no) noexcept
    # The same as `where`, and quicker, for values of a known order.
    Lanes raise_where "lanes_raise_where"(Lanes flags, Lanes higher, Lanes lower) noexcept
    # That and its opposite, with the flags `greater(a, b)`.
    Lanes raise_if_greater "lanes_raise_if_greater"(
        Lanes a, Lanes b, Lanes higher, Lanes lower
    ) noexcept
    Lanes lower_if_greater "lanes_lower_if_greater"(
        Lanes a, Lanes b, Lanes lower, Lanes higher
    ) noexcept
    # Adds `one`, which is 1 or -1, in the lanes that `greater(a, b)` flags.
    void add_if_greater "lanes_add_if_greater"(Lanes a, Lanes b, Lanes* total, int one) noexcept
    Lanes larger "lanes_larger"(Lanes a, Lanes b) noexcept
    Lanes smaller "lanes_smaller"(Lanes a, Lanes b) noexcept
    # Each lane's entry of a table that is repeated in every 16 bytes. Only some paths are quick.
    Lanes look_up "lanes_look_up"(Lanes table, Lanes index) noexcept
    enum: LOOKUPS_PAY "CARDCORE_LOOKUPS_PAY"

    Shorts multiply_high "lanes_multiply_high"(Shorts a, Shorts b) noexcept  # a * b >> 16
    Shorts excess "lanes_excess"(Shorts a, Shorts b) noexcept  # max(a - b, 0)
    bint any_nonzero "lanes_any"(Shorts a) noexcept


cdef inline Lanes flag(bint condition) noexcept nogil:
    """The same flag in every lane."""
    return each(-1 if condition else 0)


cdef inline Lanes is_value(Lanes lanes, int value) noexcept nogil:
    return equal(lanes, each(value))


cdef inline Lanes at_least(Lanes lanes, int value) noexcept nogil:
    return greater(lanes, each(value - 1))
