"""Each game's features behind function pointers."""

cimport cardcore.games.features as features
from cardcore.games.facts cimport play_with_facts
from cardcore.games.position cimport Position
from cardcore.games.rules cimport is_over
from cardcore.network.features_vtable cimport Features
from cardcore.parts.facts cimport PublicFacts
from cardcore.parts.features.active cimport Groups

ctypedef Features KernelVTable


cdef bint play_and_group(
    Position* position, PublicFacts* facts, int move, Groups* groups
) noexcept nogil:
    play_with_facts(position, facts, move)
    if is_over(position):
        return False
    features.group_moves(position, facts, groups)
    return True
