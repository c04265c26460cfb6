# cython: language_level=3, cdivision=True
"""The playouts' player of Jinx Hearts. Its weights were tuned by self-play."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit
from cardcore.games.jinx.position cimport CLOVERS, HEARTS, SUIT_SIZE, JinxPosition
from cardcore.games.jinx.rules cimport points_in
from cardcore.parts.trick cimport cards_in_play
from cardcore.search.playing.ducking cimport Leading, Risk, Shedding, Table, duck


cdef inline Leading leading() noexcept nogil:
    return Leading(
        per_card_below=22,
        per_card_out=7,
        per_card_held=-14,
        sure_to_win=-188,
        sure_to_lose=56,
        hearts=-13,
        hunts_queen=170,
        fears_queen=-171,
        holds_queen=-36,
        risks_queen=-110,
    )


cdef inline Risk risk() noexcept nogil:
    return Risk(
        base=-36,
        per_point=129,
        not_last=135,
        per_follower=87,
        per_card_out=-56,
        queen_out=59,
        hearts=361,
        on_lead=-83,
    )


cdef inline Shedding discarding() noexcept nogil:
    return Shedding(
        per_card_below=47,
        per_card_above=13,
        per_card_below_lowest=49,
        per_card_held=-46,
        harmless=-221,
        hearts=21,
        queen=45,
        over_queen=-16,
        under_queen=-175,
    )


cdef inline Shedding passing() noexcept nogil:
    return Shedding(
        per_card_below=43,
        per_card_above=15,
        per_card_below_lowest=13,
        per_card_held=6,
        harmless=-69,
        hearts=-33,
        queen=-240,
        over_queen=-75,
        under_queen=-90,
    )


cdef inline int choose(const JinxPosition* position, Mask legal, uint64_t noise) noexcept nogil:
    cdef int players = position.turn.players
    cdef Mask known = position.tricks.on_table | position.tricks.hands[position.turn.player]
    cdef Table table = Table(
        legal=legal,
        theirs=(cards_in_play(&position.tricks, players) | position.tricks.face_down) & ~known,
        hearts=HEARTS,
        queen=bit(position.options.jinx),
        lowest_suit=CLOVERS,
        suit_size=SUIT_SIZE,
        points=points_in(position, position.tricks.on_table),
        followers=players - 1 - position.tricks.size,
    )
    return duck(
        &position.turn, &position.tricks, &table, leading(), risk(), discarding(), passing(), noise
    )
