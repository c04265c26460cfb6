# cython: language_level=3, cdivision=True
"""How a match stands, for features that read the totals."""

from libc.stdint cimport int32_t

from cardcore.parts.features.rows cimport Trait

cdef struct ScoreSheet:
    const int32_t* totals  # from before the deal
    int target


cdef inline bint is_under_way(ScoreSheet sheet, int players) noexcept nogil:
    """Until someone has scored, a policy plays for the deal's returns."""
    cdef int32_t scored = 0
    cdef int seat
    for seat in range(players):
        scored |= sheet.totals[seat]
    return scored != 0 and sheet.target != 0


# In these, `swing` is as many points as often change hands at once.
cdef inline Trait coarse_lead(int lead, int swing) noexcept nogil:
    return Trait((lead > -swing) + (lead > 0) + (lead > swing), 4)


cdef inline Trait fine_lead(int lead, int swing) noexcept nogil:
    cdef int size = (abs(lead) > swing // 3) + (abs(lead) > swing) + (abs(lead) > 2 * swing)
    return Trait(4 + size if lead > 0 else 3 - size, 8)


cdef inline Trait room_left(int points, int swing) noexcept nogil:
    """How far a total is below the target."""
    return Trait(
        (points > 0) + (points > swing // 3) + (points > swing) + (points > 2 * swing)
        + (points > 4 * swing),
        6,
    )
