# Ends every kernel that offers a table of calls for each game. The kernel defines the struct
# `KernelTable` and the fused function `fill_table(Position* game, KernelTable* table)`.

from cpython.pycapsule cimport PyCapsule_New

from cardcore.rules cimport turn
from cardcore.rules.four_a_four cimport FourAFourPosition
from cardcore.rules.hearts cimport HeartsPosition
from cardcore.rules.jinx cimport JinxPosition
from cardcore.rules.quinto cimport QuintoPosition

cdef KernelTable tables[turn.NUM_KINDS]

fill_table(<HeartsPosition*>NULL, &tables[<int>turn.KIND_HEARTS])
fill_table(<JinxPosition*>NULL, &tables[<int>turn.KIND_JINX])
fill_table(<QuintoPosition*>NULL, &tables[<int>turn.KIND_QUINTO])
fill_table(<FourAFourPosition*>NULL, &tables[<int>turn.KIND_FOUR_A_FOUR])


def table(int kind):
    """Return a capsule that points to one game's table."""
    if not 0 <= kind < turn.NUM_KINDS:
        raise ValueError(f"there is no game of kind {kind}")
    return PyCapsule_New(&tables[kind], NULL, NULL)
