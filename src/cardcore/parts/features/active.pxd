# cython: language_level=3, cdivision=True
"""What a game's features and the network hand each other.

Each value of each categorical feature has a row in the network's table. A *candidate* is what the
network scores: a group of moves for a policy, and a seat for a critic.
"""

from libc.stdint cimport int32_t, uint16_t

from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet
from cardcore.parts.facts cimport PublicFacts

cdef enum:
    MOST_POSITIONS = 8  # that are described at once
    MOST_SHARED = 96  # active features that a position's moves share, with room for a whole vector
    MOST_OWN = 16  # of one group of moves
    MOVE_COLUMNS = 160  # for MAX_MOVES of one position, or a whole hand of each
    SEAT_ROWS = 64  # the most of one seat, with room for a whole vector

cdef struct FeatureSet:
    int version
    int policy_rows
    int critic_rows
    int return_unit  # in points: about the spread of a seat's returns
    int pace  # about a seat's mean score in a deal, or 0 if its features ignore the totals

cdef struct ScoreSheet:
    const int32_t* totals  # from before the deal
    int target

# The legal moves, cut into runs that the mover has no reason to tell apart. Moves from 64 on
# are each a run of their own.
cdef struct Groups:
    MoveSet legal
    Mask lowest  # of each run below 64
    int count

# A position whose mover has a choice.
cdef struct Decision:
    const void* position
    const PublicFacts* facts
    const Groups* groups
    ScoreSheet sheet

# A policy's active rows in some positions. Each group of moves has a column of `own`.
cdef struct MoveFeatures:
    uint16_t own[MOST_OWN][MOVE_COLUMNS]
    uint16_t shared[MOST_POSITIONS][MOST_SHARED]
    int num_shared[MOST_POSITIONS]
    int num_own
    int column_step  # see `column_of`
    int zero_row  # one past the table, for a feature that only some of the positions have

# The active rows for a critic.
cdef struct SeatFeatures:
    uint16_t rows[MAX_SEATS][SEAT_ROWS]
    int counts[MAX_SEATS]


cdef inline size_t column_of(
    const MoveFeatures* active, size_t position, size_t group
) noexcept nogil:
    """A position's groups lie side by side in fours."""
    return (group >> 2) * active.column_step + 4 * position + (group & 3)


cdef inline bint is_under_way(ScoreSheet sheet, int players) noexcept nogil:
    """Until someone has scored, a policy plays for the deal's returns and not for the match."""
    cdef int32_t scored = 0
    cdef int seat
    if sheet.target:
        for seat in range(players):
            scored |= sheet.totals[seat]
    return scored != 0
