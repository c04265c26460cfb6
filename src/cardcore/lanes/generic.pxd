# cython: language_level=3, cdivision=True
"""One name for what each game's lanes offer, as rules/generic.pxd has for the masks."""

# With `from cardcore.lanes cimport hearts`, Cython would mix that file up with rules/hearts.pxd.
cimport cardcore.lanes.hearts as hearts
cimport cardcore.lanes.jinx as jinx
cimport cardcore.lanes.quinto as quinto
from cardcore.bits cimport Mask
from cardcore.lanes.block cimport Block, Layout
from cardcore.lanes.dice cimport Dice
from cardcore.lanes.vector cimport Lanes, each
from cardcore.rules.generic cimport TrickGamePosition
from cardcore.rules.hearts cimport HeartsPosition
from cardcore.rules.jinx cimport JinxPosition
from cardcore.rules.passing cimport Passing
from cardcore.rules.quinto cimport QuintoPosition
from cardcore.rules.turn cimport PHASE_PASS


cdef inline Layout layout_of(const TrickGamePosition* position, int players) noexcept nogil:
    if TrickGamePosition is HeartsPosition:
        return hearts.layout()
    elif TrickGamePosition is JinxPosition:
        return jinx.layout(players)
    else:
        return quinto.layout()


cdef inline Mask renumbered(const TrickGamePosition* position, Mask cards) noexcept nogil:
    """The same cards, as the lanes number them."""
    if TrickGamePosition is HeartsPosition:
        return hearts.renumbered(cards)
    elif TrickGamePosition is JinxPosition:
        return jinx.renumbered(cards)
    else:
        return quinto.renumbered(cards)


cdef inline const Passing* unfinished_pass(const TrickGamePosition* position) noexcept nogil:
    if TrickGamePosition is QuintoPosition:
        return NULL
    else:
        return &position.passing if position.turn.phase == PHASE_PASS else NULL


cdef inline Lanes pass_offset(const TrickGamePosition* position, const Block* block) noexcept nogil:
    """How many seats to the left each lane passes."""
    if TrickGamePosition is HeartsPosition:
        return hearts.pass_offset(position, block)
    elif TrickGamePosition is JinxPosition:
        return each(position.passing.offset)
    else:
        return each(0)


cdef inline int point_unit(const TrickGamePosition* position) noexcept nogil:
    """What 1 stands for in the lanes' scores."""
    if TrickGamePosition is QuintoPosition:
        return quinto.POINT_UNIT
    else:
        return 1


cdef inline void play_out(
    const TrickGamePosition* position, Block* block, int players, Dice* dice, Lanes* scores
) noexcept nogil:
    """Finish each lane's deal, after any pass. The position gives only what all seats know."""
    if TrickGamePosition is HeartsPosition:
        hearts.play_out(position, block, dice, scores)
    elif TrickGamePosition is JinxPosition:
        jinx.play_out(position, block, players, dice, scores)
    else:
        quinto.play_out(position, block, dice, scores)
