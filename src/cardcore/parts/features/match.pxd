# cython: language_level=3, cdivision=True
"""How a match stands, for features that read the totals."""

from cardcore.parts.features.categorical cimport Feature


# In these, `swing` is as many points as often change hands at once.
cdef inline Feature coarse_lead(int lead, int swing) noexcept nogil:
    return Feature((lead > -swing) + (lead > 0) + (lead > swing), 4)


cdef inline Feature fine_lead(int lead, int swing) noexcept nogil:
    cdef int size = (abs(lead) > swing // 3) + (abs(lead) > swing) + (abs(lead) > 2 * swing)
    return Feature(4 + size if lead > 0 else 3 - size, 8)


cdef inline Feature room_left(int points, int swing) noexcept nogil:
    """How far a total is below the target."""
    return Feature(
        (points > 0) + (points > swing // 3) + (points > swing) + (points > 2 * swing)
        + (points > 4 * swing),
        6,
    )
