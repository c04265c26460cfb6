# cython: language_level=3, cdivision=True
"""Categorical features, their crosses, and the lists of the rows that they make active.

A feature takes one of `span` values. The cross of a and b has a value for each pair:
a.value * b.span + b.value. Each feature of a game owns a block of `span` rows in the network's
table, and makes the row `block + value` active. Saved policies freeze both blocks and spans.
"""

from libc.stdint cimport uint16_t
from libc.string cimport memcpy

from cardcore.base.bits cimport Mask, count_bits
from cardcore.base.vector cimport Shorts
from cardcore.parts.features.active cimport MOVE_COLUMNS, MoveFeatures, SeatFeatures

cdef extern from "cardcore/parts/features/intrinsics.h" nogil:
    size_t capped "cardcore_capped"(size_t count, size_t cap) noexcept  # for both up to 64
    # Unlike `each` of shorts.pxd, it lets the compiler fold a constant into its one use.
    Shorts each "shorts_plain"(int value) noexcept
    Shorts times "shorts_times"(Shorts a, int factor) noexcept
    Shorts smaller "shorts_smaller"(Shorts a, Shorts b) noexcept

cdef struct Feature:
    size_t value
    size_t span

# One feature of many positions or cards. See lanes.pxd.
cdef struct LaneFeature:
    Shorts value
    size_t span

ctypedef fused AnyFeature:
    Feature
    LaneFeature

# Where the next active row goes. As a local variable it stays in registers.
cdef struct RowList:
    uint16_t* next
    size_t stride


cdef inline Feature category(unsigned value, unsigned span) noexcept nogil:
    """The last value stands for all higher ones too, so no row can lie outside its block."""
    return Feature(min(value, span - 1), span)


cdef inline Feature how_many(Mask members, size_t span) noexcept nogil:
    return Feature(capped(<unsigned>count_bits(members), span - 1), span)


cdef inline Feature whether(bint condition) noexcept nogil:
    return Feature(condition != 0, 2)


cdef inline LaneFeature lane_feature(Shorts values, size_t span) noexcept nogil:
    """Cython cannot call a struct's name with a vector."""
    cdef LaneFeature feature
    feature.value = values
    feature.span = span
    return feature


cdef inline LaneFeature categories(Shorts values, size_t span) noexcept nogil:
    return lane_feature(smaller(values, each(span - 1)), span)


cdef inline LaneFeature which(Shorts flags) noexcept nogil:
    return lane_feature(flags >> 15, 2)


cdef inline LaneFeature for_all(Feature feature) noexcept nogil:
    return lane_feature(each(feature.value), feature.span)


cdef inline AnyFeature cross(AnyFeature a, AnyFeature b) noexcept nogil:
    if AnyFeature is Feature:
        a.value = a.value * b.span + b.value
    else:
        a.value = times(a.value, b.span) + b.value
    a.span *= b.span
    return a


cdef inline AnyFeature cross3(AnyFeature a, AnyFeature b, AnyFeature c) noexcept nogil:
    return cross(cross(a, b), c)


cdef inline AnyFeature cross4(
    AnyFeature a, AnyFeature b, AnyFeature c, AnyFeature d
) noexcept nogil:
    return cross(cross3(a, b, c), d)


cdef inline AnyFeature cross5(
    AnyFeature a, AnyFeature b, AnyFeature c, AnyFeature d, AnyFeature e
) noexcept nogil:
    return cross(cross4(a, b, c, d), e)


cdef inline void activate(RowList* rows, int block, AnyFeature feature) noexcept nogil:
    """A `LaneFeature` fills one column for each lane."""
    if AnyFeature is Feature:
        rows.next[0] = block + feature.value
    else:
        feature.value += each(block)
        memcpy(rows.next, &feature.value, sizeof(Shorts))
    rows.next += rows.stride


cdef inline void activate_if(
    RowList* rows, bint matters, int block, Feature feature
) noexcept nogil:
    """Without a branch, for a condition that is hard to predict."""
    rows.next[0] = block + feature.value
    rows.next += rows.stride * (matters != 0)


cdef inline RowList shared_rows(MoveFeatures* active, int position, int first) noexcept nogil:
    return RowList(&active.shared[position][first], 1)


cdef inline void end_shared(MoveFeatures* active, int position, RowList rows) noexcept nogil:
    active.num_shared[position] = rows.next - &active.shared[position][0]


cdef inline RowList own_rows(MoveFeatures* active, int column) noexcept nogil:
    return RowList(&active.own[0][column], MOVE_COLUMNS)


cdef inline void end_moves(MoveFeatures* active, RowList last, int column_step) noexcept nogil:
    """Every column must be as long as the last."""
    active.num_own = <size_t>(last.next - &active.own[0][0]) // <size_t>MOVE_COLUMNS
    active.column_step = column_step


cdef inline RowList seat_rows(SeatFeatures* active, int seat) noexcept nogil:
    return RowList(&active.rows[seat][0], 1)


cdef inline void end_seat(SeatFeatures* active, int seat, RowList rows) noexcept nogil:
    active.counts[seat] = rows.next - &active.rows[seat][0]
