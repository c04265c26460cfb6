# cython: language_level=3
"""What vector.pxd offers, for lanes of 16 bits. There are half as many, and a flag is 65,535."""

from libc.stdint cimport uint16_t, uint32_t

from cardcore.base.vector cimport Shorts, any_nonzero

cdef extern from "cardcore/base/shorts.h" nogil:
    enum: SHORT_LANES "(CARDCORE_LANES / 2)"

    Shorts each "shorts_all"(int value) noexcept
    Shorts equal "shorts_equal"(Shorts a, Shorts b) noexcept
    Shorts greater "shorts_greater"(Shorts a, Shorts b) noexcept  # for values below 32,768
    Shorts where "shorts_where"(Shorts flags, Shorts yes, Shorts no) noexcept
    Shorts larger "shorts_larger"(Shorts a, Shorts b) noexcept  # for values below 256
    Shorts count_bits "shorts_count_bits"(Shorts sets) noexcept
    uint32_t flagged_lanes "shorts_flagged"(Shorts flags) noexcept  # a bit for each lane

    # Has the compiler read the object again after this point. It would else keep what it has read
    # or written, in registers that it then spills, and store every vector twice.
    void keep_in_memory "cardcore_keep_in_memory"(const void* object) noexcept


cdef inline Shorts is_value(Shorts lanes, int value) noexcept nogil:
    return equal(lanes, each(value))


cdef inline Shorts below(Shorts lanes, int value) noexcept nogil:
    return greater(each(value), lanes)


cdef inline int get_lane(const Shorts* lanes, int lane) noexcept nogil:
    return (<const uint16_t*>lanes)[lane]


cdef inline void set_lane(Shorts* lanes, int lane, int value) noexcept nogil:
    (<uint16_t*>lanes)[lane] = value


cdef inline Shorts nth_member(Shorts sets, Shorts n, int most_members) noexcept nogil:
    """Each set's nth bit from the low end, as a set of one."""
    cdef int dropped
    for dropped in range(most_members - 1):
        # It is seldom that any lane needs more.
        if dropped == 7 and not any_nonzero(greater(n, each(dropped))):
            break
        # A flag is -1, and `x & (x - 1)` lacks the lowest bit of x.
        sets &= sets + greater(n, each(dropped))
    return sets & -sets
