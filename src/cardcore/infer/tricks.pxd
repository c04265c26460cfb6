# cython: language_level=3, cdivision=True
"""The sampler of the three trick games: from a seat's sight to limits on the piles, and back.

In these games a card is illegal only because of some one other card in the hand. So the rules
themselves are asked which cards a move rules out, and only the holder of 2C is restated here.
"""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from cardcore.cpython._public_state cimport Course
from cardcore.bits cimport Mask, bit, bits_below, count_bits, has_bit, pop_lowest_bit
from cardcore.deck cimport MAX_SEATS
from cardcore.infer cimport counting, placing
from cardcore.infer.choices cimport random_card
from cardcore.infer.placing cimport Limits, Placing, confine
from cardcore.infer.sampler cimport (
    ENDS_DEAL,
    FITS,
    IMPOSSIBLE,
    MAX_PILES,
    OUT_OF_MEMORY,
    Sampler,
    Verdict,
)
from cardcore.infer.sight cimport (
    Sight,
    hide_other_hands,
    passing_in,
    set_known_picks,
    start_known_deal,
)
from cardcore.moveset cimport moves_from_mask
from cardcore.rng cimport Rng
from cardcore.rules cimport generic
from cardcore.rules.generic cimport AnyPosition, TrickGamePosition
from cardcore.rules.hearts cimport TWO_OF_CLUBS, HeartsPosition
from cardcore.rules.passing cimport Passing, picked_by
from cardcore.rules.trick cimport Tricks, give_lead
from cardcore.rules.turn cimport KIND_HEARTS, KIND_JINX, PHASE_OVER, PHASE_PASS, PHASE_PLAY

cdef enum:
    # No deck has this card. In a hidden hand it stands for all that the hand still holds.
    UNSEEN_CARD = 63

cdef struct TrickSampler:
    Sampler base
    Placing placing
    Course course  # with all that is hidden left blank, the picks among its moves too
    Mask played[MAX_SEATS]
    Mask received
    int seat


cdef inline void make_picks(
    TrickGamePosition* position, const Sight* sight, Limits* limits
) noexcept nogil:
    cdef Passing* passing = passing_in(<AnyPosition*>position)
    cdef Mask passed
    set_known_picks(passing, sight, position.turn.players)
    passed = picked_by(passing, sight.seat)
    position.tricks.hands[sight.seat] ^= passed | sight.received
    if sight.received:
        confine(limits, passed, (sight.seat + passing.offset) % position.turn.players)
        position.turn.phase = PHASE_PLAY
        position.turn.player = position.tricks.leader
    else:
        position.turn.player = passing.made // passing.per_seat


cdef inline bint begin(
    TrickGamePosition* position, const Sight* sight, Limits* limits
) noexcept nogil:
    """Take a started position to the first open move. False if the leader cannot be."""
    cdef Mask own
    cdef int pile
    limits.piles = position.turn.players + 1
    limits.cards = bits_below(generic.shape(position).num_cards)
    limits.sizes[limits.piles - 1] = count_bits(limits.cards)
    for pile in range(limits.piles):
        limits.possible[pile] = limits.cards
    for pile in range(limits.piles - 1):
        limits.sizes[pile] = sight.dealt_sizes[pile]
        limits.sizes[limits.piles - 1] -= sight.dealt_sizes[pile]
    if position.turn.phase == PHASE_PASS:
        make_picks(position, sight, limits)
    own = sight.dealt if position.turn.phase == PHASE_PASS else position.tricks.hands[sight.seat]
    limits.possible[sight.seat] = own
    confine(limits, own, sight.seat)
    if position.turn.phase == PHASE_PASS:
        return True
    if TrickGamePosition is HeartsPosition:
        confine(limits, bit(TWO_OF_CLUBS), sight.leader)
        give_lead(&position.turn, &position.tricks, sight.leader)
    return position.turn.player == sight.leader


cdef inline bint allows(TrickGamePosition* position, Mask others, int card) noexcept nogil:
    """Whether the mover could play a card if it held these others too."""
    position.tricks.hands[position.turn.player] = others | bit(card)
    return has_bit(generic.sift(position, 0).moves, card)


cdef inline Mask cards_allowing(
    TrickGamePosition* position, Mask possible, int card
) noexcept nogil:
    """Those of the possible cards that the mover may have held when it played `card`."""
    cdef Mask untried = 0 if allows(position, possible, card) else possible
    cdef Mask other
    while untried:
        other = bit(pop_lowest_bit(&untried))
        if not allows(position, other, card):
            possible ^= other
    return possible


cdef inline bint see_card(
    TrickGamePosition* position, int card, int viewer, Limits* limits
) noexcept nogil:
    """Narrow the limits by a card that is about to be played. False if it cannot be."""
    cdef int mover = position.turn.player
    cdef int pile
    if not has_bit(limits.possible[mover], card):
        return False
    limits.sizes[mover] -= 1
    limits.cards ^= bit(card)
    for pile in range(limits.piles):
        limits.possible[pile] &= limits.cards
    if mover != viewer:
        limits.possible[mover] = cards_allowing(position, limits.possible[mover], card)
        position.tricks.hands[mover] = bit(card)
    return True


cdef inline bint follow(
    TrickGamePosition* position, const Sight* sight, Limits* limits, Mask* played
) noexcept nogil:
    """Make the open moves, and narrow the limits by each. False if one cannot be."""
    cdef int index, move, mover
    for index in range(sight.length):
        move = sight.moves[index]
        mover = sight.movers[index]
        if mover != position.turn.player or position.turn.phase == PHASE_PASS:
            return False
        if position.turn.phase == PHASE_PLAY:
            if not see_card(position, move, sight.seat, limits):
                return False
            played[mover] |= bit(move)
        if not has_bit(generic.sift(position, 0).moves, move):
            return False
        if mover != sight.seat and limits.sizes[mover]:
            position.tricks.hands[mover] |= bit(UNSEEN_CARD)
        generic.play(position, move)
    return True


cdef inline void lay_out(
    const TrickSampler* sampler, const Mask* piles, Rng* rng, AnyPosition* position
) noexcept nogil:
    """Make the position with these piles. In the pass, that takes the picks made so far."""
    cdef Tricks* tricks = &position.trick_game.tricks
    cdef int players = sampler.course.position.turn.players
    cdef Passing* passing
    cdef int seat, index
    memcpy(position, &sampler.course.position, sizeof(AnyPosition))
    for seat in range(MAX_SEATS):
        tricks.hands[seat] = piles[seat] if seat < players else 0
    tricks.face_down = piles[players]
    if position.turn.phase != PHASE_PASS:
        return
    passing = passing_in(position)
    for index in range(passing.made):
        seat = index // passing.per_seat
        if seat != sampler.seat:
            passing.picks[index] = random_card(rng, tricks.hands[seat])
        tricks.hands[seat] ^= bit(passing.picks[index])


cdef inline void undo_passes(const TrickSampler* sampler, Rng* rng, Course* course) noexcept nogil:
    """Draw the picks that the seat never saw, and give all picks back to their givers."""
    cdef Passing* passing = passing_in(&course.position)
    cdef int players = course.position.turn.players
    cdef Mask after_pass[MAX_SEATS]
    cdef Mask pool, card
    cdef int giver, taker, index
    memcpy(after_pass, course.deal.hands, sizeof(after_pass))
    after_pass[sampler.seat] = sampler.received
    for giver in range(players):
        taker = giver + passing.offset - (players if giver + passing.offset >= players else 0)
        pool = after_pass[taker]
        for index in range(giver * passing.per_seat, (giver + 1) * passing.per_seat):
            if giver != sampler.seat:
                passing.picks[index] = random_card(rng, pool)
            card = bit(passing.picks[index])
            pool ^= card
            course.deal.hands[taker] ^= card
            course.deal.hands[giver] ^= card


cdef inline Mask legal_in(const AnyPosition* position) noexcept nogil:
    if position.turn.kind == KIND_HEARTS:
        return generic.sift(&position.hearts, 0).moves
    if position.turn.kind == KIND_JINX:
        return generic.sift(&position.jinx, 0).moves
    return generic.sift(&position.quinto, 0).moves


cdef inline void retrace(
    const TrickSampler* sampler, const Mask* piles, Rng* rng, Course* course
) noexcept nogil:
    """Make the course that leads to these piles. The open moves need no replay."""
    cdef const Passing* passing
    cdef int seat
    memcpy(course, &sampler.course, sizeof(Course))
    lay_out(sampler, piles, rng, &course.position)
    course.legal = moves_from_mask(legal_in(&course.position))
    for seat in range(course.position.turn.players):
        course.deal.hands[seat] = piles[seat] | sampler.played[seat]
    if sampler.received:
        undo_passes(sampler, rng, course)
    passing = passing_in(&course.position)
    if passing != NULL:
        memcpy(course.moves, passing.picks, passing.made)


cdef inline void draw_piles(const Sampler* base, Rng* rng, Mask* piles) noexcept nogil:
    # A local generator cannot overlap the piles, so it can stay in registers.
    cdef Rng local = rng[0]
    placing.place_cards(&(<const TrickSampler*>base).placing, &local, piles)
    rng[0] = local


cdef inline void draw_position(const Sampler* base, Rng* rng, AnyPosition* position) noexcept nogil:
    cdef Mask piles[MAX_PILES]
    draw_piles(base, rng, piles)
    lay_out(<const TrickSampler*>base, piles, rng, position)


cdef inline void draw_course(const Sampler* base, Rng* rng, Course* course) noexcept nogil:
    cdef Mask piles[MAX_PILES]
    draw_piles(base, rng, piles)
    retrace(<const TrickSampler*>base, piles, rng, course)


cdef inline bint complete(
    const Sampler* base, const Mask* piles, Rng* rng, Course* course
) noexcept nogil:
    cdef const TrickSampler* sampler = <const TrickSampler*>base
    if not placing.is_within(&sampler.placing.limits, piles):
        return False
    retrace(sampler, piles, rng, course)
    return True


cdef inline bint find_chances(const Sampler* base, int num_cards, double* chances) noexcept nogil:
    return counting.find_chances(&(<const TrickSampler*>base).placing, num_cards, chances)


cdef inline void release(Sampler* base) noexcept nogil:
    counting.release_placing(&(<TrickSampler*>base).placing)
    free(base)


cdef inline Verdict study(
    const TrickGamePosition* options, const Sight* sight, TrickSampler* sampler
) noexcept nogil:
    cdef Course* course = &sampler.course
    cdef TrickGamePosition* position = <TrickGamePosition*>&course.position
    cdef Limits limits
    memcpy(position, options, sizeof(TrickGamePosition))
    start_known_deal(&course.deal, sight)
    generic.start(position, &course.deal)
    if not begin(position, sight, &limits) or not follow(position, sight, &limits, sampler.played):
        return IMPOSSIBLE
    if not counting.plan_placing(&sampler.placing, &limits):
        return OUT_OF_MEMORY
    if sampler.placing.count == 0:
        return IMPOSSIBLE
    hide_other_hands(&course.position, sight)
    course.length = sight.picks_made + sight.length
    memcpy(course.moves + sight.picks_made, sight.moves, sight.length)
    sampler.received = sight.received
    sampler.seat = sight.seat
    return ENDS_DEAL if position.turn.phase == PHASE_OVER else FITS


cdef inline Verdict prepare(
    const TrickGamePosition* options, const Sight* sight, Sampler** prepared
) noexcept nogil:
    cdef TrickSampler* sampler = <TrickSampler*>calloc(1, sizeof(TrickSampler))
    cdef Verdict verdict
    if sampler == NULL:
        return OUT_OF_MEMORY
    verdict = study(options, sight, sampler)
    if verdict != FITS:
        release(&sampler.base)
        return verdict
    sampler.base = Sampler(
        draw_position, draw_piles, draw_course, complete, find_chances, release,
        sampler.placing.count,
    )
    prepared[0] = &sampler.base
    return FITS
