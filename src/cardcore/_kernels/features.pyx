"""Each game's features behind function pointers."""

cimport cardcore.games.features as features
from cardcore.games.facts cimport play_noting
from cardcore.games.position cimport Position
from cardcore.games.rules cimport is_over
from cardcore.learn.table cimport Features
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.rows cimport Groups

ctypedef Features KernelTable


cdef bint play_and_group(
    Position* position, PublicFacts* facts, int move, Groups* groups
) noexcept nogil:
    play_noting(position, facts, move)
    if is_over(position):
        return False
    features.group_moves(position, facts, groups)
    return True


include "instances/features.pxi"
