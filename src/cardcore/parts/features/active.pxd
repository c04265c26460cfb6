# cython: language_level=3, cdivision=True
"""What a game's features and the network hand each other.

Each value of each categorical feature has a row in the network's table. A *candidate* is what the
network scores: a group of moves for a policy, and a seat for a critic.
"""

from libc.stdint cimport int32_t, uint16_t, uint8_t

from cardcore.base.moveset cimport MAX_MOVES, MoveSet

cdef enum:
    MOST_SHARED = 96  # active features that all candidates share, with room for a whole vector
    MOST_OWN = 16  # of one group of moves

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

# The rows of one position's active features. Those of single candidates are a strided matrix:
# row k of column c is `own[c * column_stride + k * row_stride]`, for k below `lengths[c]`.
cdef struct ActiveFeatures:
    MoveSet columns  # those that are candidates, in order
    int num_shared
    int column_stride
    int row_stride
    uint16_t shared[MOST_SHARED]
    uint8_t lengths[MAX_MOVES]
    uint16_t own[MAX_MOVES * MOST_OWN]


cdef inline const uint16_t* column_of(const ActiveFeatures* active, int column) noexcept nogil:
    return &active.own[column * active.column_stride]


cdef inline bint is_under_way(ScoreSheet sheet, int players) noexcept nogil:
    """Until someone has scored, a policy plays for the deal's returns and not for the match."""
    cdef int32_t scored = 0
    cdef int seat
    for seat in range(players):
        scored |= sheet.totals[seat]
    return sheet.target != 0 and scored != 0
