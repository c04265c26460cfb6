# cython: language_level=3, cdivision=True
"""What a game's features and the network hand each other.

Each value of each categorical feature has a row in the network's table. A *candidate* is what the
network scores: a group of moves for a policy, and a seat for a critic.
"""

from libc.stdint cimport int32_t, uint16_t

from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet

cdef enum:
    MOST_SHARED = 96  # active features that all candidates share, with room for a whole vector
    MOST_OWN = 16  # of one group of moves
    MOVE_COLUMNS = 144  # MAX_MOVES, in whole vectors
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

# The legal moves, cut into runs that the mover has no reason to tell apart. A run lies within
# one word of the set.
cdef struct Groups:
    MoveSet legal
    MoveSet lowest  # of each run
    int count

# The active rows for a policy. Each candidate has a column of `own`.
cdef struct MoveFeatures:
    uint16_t own[MOST_OWN][MOVE_COLUMNS]
    uint16_t shared[MOST_SHARED]
    MoveSet columns  # those that are candidates, in order
    int num_shared
    int num_own

# The active rows for a critic.
cdef struct SeatFeatures:
    uint16_t rows[MAX_SEATS][SEAT_ROWS]
    int counts[MAX_SEATS]


cdef inline bint is_under_way(ScoreSheet sheet, int players) noexcept nogil:
    """Until someone has scored, a policy plays for the deal's returns and not for the match."""
    cdef int32_t scored = 0
    cdef int seat
    for seat in range(players):
        scored |= sheet.totals[seat]
    return sheet.target != 0 and scored != 0
