# cython: language_level=3, cdivision=True
"""The playouts' player of Hearts. Its weights were tuned by self-play."""

from libc.stdint cimport uint64_t

from cardcore.bits cimport Mask, bit
from cardcore.deck cimport CLUBS, HEARTS, SUIT_SIZE
from cardcore.rules.hearts cimport PLAYERS, QUEEN_OF_SPADES, HeartsPosition, points_in
from cardcore.rules.trick cimport cards_in_play
from cardcore.search.playing.ducking cimport Leading, Risk, Shedding, Table, duck


cdef inline Leading leading() noexcept nogil:
    return Leading(
        per_card_below=-1,
        per_card_out=14,
        per_card_held=-8,
        sure_to_win=-176,
        sure_to_lose=59,
        hearts=14,
        hunts_queen=122,
        fears_queen=-148,
        holds_queen=-227,
        risks_queen=-31,
    )


cdef inline Risk risk() noexcept nogil:
    return Risk(
        base=-66,
        per_point=99,
        not_last=89,
        per_follower=41,
        per_card_out=-43,
        queen_out=142,
        hearts=238,
        on_lead=77,
    )


cdef inline Shedding discarding() noexcept nogil:
    return Shedding(
        per_card_below=24,
        per_card_above=-16,
        per_card_below_lowest=37,
        per_card_held=-43,
        harmless=-176,
        hearts=87,
        queen=430,
        over_queen=261,
        under_queen=-172,
    )


cdef inline Shedding passing() noexcept nogil:
    return Shedding(
        per_card_below=22,
        per_card_above=2,
        per_card_below_lowest=12,
        per_card_held=-7,
        harmless=26,
        hearts=18,
        queen=73,
        over_queen=-3,
        under_queen=-211,
    )


cdef inline int choose(const HeartsPosition* position, Mask legal, uint64_t noise) noexcept nogil:
    cdef int players = PLAYERS
    cdef Mask known = position.tricks.on_table | position.tricks.hands[position.turn.player]
    cdef Table table = Table(
        legal=legal,
        theirs=cards_in_play(&position.tricks, players) & ~known,
        hearts=HEARTS,
        queen=bit(QUEEN_OF_SPADES),
        lowest_suit=CLUBS,
        suit_size=SUIT_SIZE,
        points=points_in(position.tricks.on_table),
        followers=players - 1 - position.tricks.size,
    )
    return duck(
        &position.turn, &position.tricks, &table, leading(), risk(), discarding(), passing(), noise
    )
