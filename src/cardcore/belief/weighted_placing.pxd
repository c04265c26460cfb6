# cython: language_level=3, cdivision=True
"""Puts cards in piles of given sizes, each way as likely as the product of its weights.

The cards go one at a time, from the lowest. A *point* says how much room each pile has left, and
so also which card is next. It is numbered with one digit for each pile, and points that differ only
in the last digit make a *row*. A point's *total* is the amount of all ways to go on from it. The
totals give the chance of each pile at each point, so a draw is one descent from the top to point 0.
"""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from cardcore.base.bits cimport Mask, bits_below
from cardcore.base.deck cimport MAX_CARDS, MAX_SEATS
from cardcore.base.rng cimport Rng, random_word
from cardcore.belief.weighted cimport fraction, nothing, plus, times, unit

cdef enum:
    # The other hands and the face-down cards.
    MAX_OPEN_PILES = MAX_SEATS
    # A descent rounds each chance to so many bits.
    CHANCE_BITS = 30

# An amount for each pile and card. A card's number is how many are left when it is next.
cdef struct Amounts:
    double of[MAX_OPEN_PILES][MAX_CARDS + 1]

cdef struct DpTable:
    Mask cards
    int num_cards
    int num_piles  # at least 1
    int num_points
    int sizes[MAX_OPEN_PILES]
    int strides[MAX_OPEN_PILES]

cdef struct PointRow:
    int start
    int cards_left  # at its first point
    int digits[MAX_OPEN_PILES]

cdef struct Descent:
    int64_t point
    Mask rest
    Mask up_to[MAX_OPEN_PILES]  # the cards that went to a pile or an earlier one


cdef inline void number_points(DpTable* dp) noexcept nogil:
    cdef int pile
    dp.num_points = 1
    for pile in range(dp.num_piles - 1, -1, -1):
        dp.strides[pile] = dp.num_points
        dp.num_points *= dp.sizes[pile] + 1


cdef inline void next_row(const DpTable* dp, PointRow* row) noexcept nogil:
    cdef int pile = dp.num_piles - 2
    row.start += dp.sizes[pile + 1] + 1
    while pile >= 0 and row.digits[pile] == dp.sizes[pile]:
        row.cards_left -= row.digits[pile]
        row.digits[pile] = 0
        pile -= 1
    if pile >= 0:
        row.digits[pile] += 1
        row.cards_left += 1


cdef inline void fill_totals(
    const DpTable* dp, const Amounts* weights, bint logs, double* totals, int32_t* thresholds
) noexcept nogil:
    """Fill `thresholds` too, unless it is NULL.

    For each pile but the last it has, for each point, the chance of that pile or an earlier one.
    """
    cdef int last = dp.num_piles - 1
    cdef int width = dp.sizes[last] + 1
    cdef double earlier[MAX_OPEN_PILES][MAX_CARDS + 1]  # the part of a total from earlier piles
    cdef const double* weight
    cdef const double* after
    cdef int32_t* threshold
    cdef double* total
    cdef double running
    cdef PointRow row
    cdef Py_ssize_t pile, room
    memset(&row, 0, sizeof(PointRow))
    for room in range(width):
        earlier[0][room] = nothing(logs)
    while row.start < dp.num_points:
        total = totals + row.start
        for pile in range(last):
            if row.digits[pile] == 0:
                for room in range(width):
                    earlier[pile + 1][room] = earlier[pile][room]
                continue
            weight = &weights.of[pile][row.cards_left]
            after = total - dp.strides[pile]
            for room in range(width):
                earlier[pile + 1][room] = plus(
                    earlier[pile][room], times(weight[room], after[room], logs), logs
                )
        weight = &weights.of[last][row.cards_left]
        running = earlier[last][0] if row.start else unit(logs)
        total[0] = running
        for room in range(1, width):
            running = plus(earlier[last][room], times(weight[room], running, logs), logs)
            total[room] = running
        for pile in range(last if thresholds != NULL else 0):
            threshold = thresholds + pile * dp.num_points + row.start
            for room in range(width):
                threshold[room] = <int32_t>(
                    fraction(earlier[pile + 1][room], total[room], logs) * (1 << CHANCE_BITS) + 0.5
                )
        next_row(dp, &row)


cdef inline void find_amounts(
    const DpTable* dp, const Amounts* weights, bint logs, double* scratch, Amounts* found
) noexcept nogil:
    """Add up the ways that put each card in each pile. Needs two doubles for each point."""
    cdef int last = dp.num_piles - 1
    cdef double* onward = scratch
    # The ways to reach a point are the ways on from the opposite one, with the cards reversed.
    cdef double* so_far = scratch + dp.num_points
    cdef const double* before
    cdef const double* after
    cdef double* amount
    cdef Amounts backwards
    cdef PointRow row
    cdef Py_ssize_t pile, card, room
    for pile in range(dp.num_piles):
        for card in range(1, dp.num_cards + 1):
            backwards.of[pile][card] = weights.of[pile][dp.num_cards + 1 - card]
            found.of[pile][card] = nothing(logs)
    fill_totals(dp, weights, logs, onward, NULL)
    fill_totals(dp, &backwards, logs, so_far, NULL)
    memset(&row, 0, sizeof(PointRow))
    while row.start < dp.num_points:
        before = so_far + dp.num_points - 1 - row.start
        for pile in range(dp.num_piles):
            if pile == last or row.digits[pile]:
                amount = &found.of[pile][row.cards_left]
                after = onward + row.start - dp.strides[pile]
                for room in range(pile == last, dp.sizes[last] + 1):
                    amount[room] = plus(amount[room], times(before[-room], after[room], logs), logs)
        next_row(dp, &row)
    for pile in range(dp.num_piles):
        for card in range(1, dp.num_cards + 1):
            found.of[pile][card] = times(found.of[pile][card], weights.of[pile][card], logs)


cdef inline void place_next_card(
    const DpTable* dp, const int32_t* thresholds, int num_piles, int64_t chance,
    Descent* descent,
) noexcept nogil:
    """With no branch, since the pile is as hard to predict as can be."""
    cdef Mask card = descent.rest & -descent.rest
    cdef int64_t point = descent.point - 1
    cdef int64_t is_up_to
    cdef int pile
    for pile in range(num_piles - 1):
        is_up_to = (chance - (thresholds + pile * dp.num_points)[descent.point]) >> 63
        descent.up_to[pile] |= card & is_up_to
        point -= (dp.strides[pile] - dp.strides[pile + 1]) & is_up_to
    descent.point = point
    descent.rest ^= card


cdef inline void descend(
    const DpTable* dp, const int32_t* thresholds, int num_piles, Rng* rng, Mask* piles
) noexcept nogil:
    cdef Rng local = rng[0]
    cdef Mask earlier = 0
    cdef uint64_t word
    cdef Descent descent
    cdef int pile
    descent.point = dp.num_points - 1
    descent.rest = dp.cards
    for pile in range(num_piles - 1):
        descent.up_to[pile] = 0
    while descent.rest:
        word = random_word(&local)
        place_next_card(dp, thresholds, num_piles, word >> (64 - CHANCE_BITS), &descent)
        if descent.rest:
            word &= bits_below(CHANCE_BITS)
            place_next_card(dp, thresholds, num_piles, word, &descent)
    rng[0] = local
    for pile in range(num_piles - 1):
        piles[pile] = descent.up_to[pile] ^ earlier
        earlier = descent.up_to[pile]
    piles[num_piles - 1] = dp.cards ^ earlier


cdef inline void place_cards(
    const DpTable* dp, const int32_t* thresholds, Rng* rng, Mask* piles
) noexcept nogil:
    # With a constant number of piles, a descent stays in registers.
    if dp.num_piles == 3:
        descend(dp, thresholds, 3, rng, piles)
    elif dp.num_piles == 4:
        descend(dp, thresholds, 4, rng, piles)
    else:
        descend(dp, thresholds, dp.num_piles, rng, piles)
