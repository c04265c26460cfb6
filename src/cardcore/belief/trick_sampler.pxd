# cython: language_level=3, cdivision=True
"""The uniform sampler of the trick games: P(world) = 1 / N for the N worlds that fit a view.

A world fits if each pile has its size, and only cards that its seat's moves allow. N is a sum of
products of binomials, which counting.pxd lists, and placing.pxd draws a term by its size.

In these games a card is illegal only because of some one other card in the hand. So the rules
themselves are asked which cards a move rules out, and who holds the opening card.
"""

from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

cimport cardcore.belief.counting as counting
cimport cardcore.belief.placing as placing
cimport cardcore.games.rules as rules
from cardcore.base.bits cimport Mask, bit, count_bits, has_bit, pop_lowest_bit
from cardcore.base.choices cimport random_set_bit
from cardcore.base.deck cimport MAX_SEATS, Deal
from cardcore.base.moveset cimport moves_from_mask
from cardcore.base.rng cimport Rng
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.observe cimport hide_other_hands, set_known_picks, start_known_deal
from cardcore.belief.placing cimport Limits, Placing, confine
from cardcore.belief.sampler cimport (
    ENDS_DEAL,
    FITS,
    IMPOSSIBLE,
    MAX_PILES,
    OUT_OF_MEMORY,
    Sampler,
    Verdict,
    add_public_facts,
)
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition, TrickGamePosition, passing_in
from cardcore.parts.passing cimport Passing, picked_by
from cardcore.parts.setup cimport in_finished_tricks
from cardcore.parts.trick cimport Tricks, give_lead
from cardcore.parts.turn cimport NO_MOVE, PHASE_OVER, PHASE_PASS, PHASE_PLAY

cdef enum:
    # No deck has this card. In a hidden hand it stands for all that the hand still holds.
    UNSEEN_CARD = 63

cdef struct TrickSampler:
    Sampler base
    Placing placing
    History history  # with all that is hidden left blank, the picks among its moves too
    Mask played[MAX_SEATS]
    Mask received
    int seat


cdef inline void make_picks(
    TrickGamePosition* position, const InfoSet* info, Limits* limits
) noexcept nogil:
    cdef Passing* passing = passing_in(<AnyPosition*>position)
    cdef Mask passed
    set_known_picks(passing, info, position.turn.players)
    passed = picked_by(passing, info.seat)
    position.tricks.hands[info.seat] ^= passed | info.received
    if info.received:
        confine(limits, passed, (info.seat + passing.offset) % position.turn.players)
        position.turn.phase = PHASE_PLAY
        position.turn.player = position.tricks.leader
    else:
        position.turn.player = passing.made // passing.per_seat


cdef inline bint begin(
    TrickGamePosition* position, const InfoSet* info, Limits* limits
) noexcept nogil:
    """Take a started position to the first open move. False if the leader cannot be."""
    cdef Mask own
    cdef int pile, index
    limits.piles = position.turn.players + 1
    limits.cards = rules.shape(position).deck & ~in_finished_tricks(&info.setup)
    limits.sizes[limits.piles - 1] = count_bits(limits.cards)
    for pile in range(limits.piles):
        limits.possible[pile] = limits.cards
    for pile in range(limits.piles - 1):
        limits.sizes[pile] = info.dealt_sizes[pile]
        limits.sizes[limits.piles - 1] -= info.dealt_sizes[pile]
    for index in range(info.setup.trick_size):
        limits.sizes[(info.leader + index) % position.turn.players] += 1
        limits.sizes[limits.piles - 1] -= 1
    if position.turn.phase == PHASE_PASS:
        make_picks(position, info, limits)
    own = info.dealt if position.turn.phase == PHASE_PASS else position.tricks.hands[info.seat]
    limits.possible[info.seat] = own
    confine(limits, own, info.seat)
    if position.turn.phase == PHASE_PASS:
        return True
    if rules.opening_card(position) != NO_MOVE and position.tricks.finished == 0:
        confine(limits, bit(rules.opening_card(position)), info.leader)
        give_lead(&position.turn, &position.tricks, info.leader)
    return position.turn.player == info.leader


cdef inline bint allows(TrickGamePosition* position, Mask others, int card) noexcept nogil:
    """Whether the mover could play a card if it held these others too."""
    position.tricks.hands[position.turn.player] = others | bit(card)
    return has_bit(rules.sift(position, 0).moves, card)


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
    TrickGamePosition* position, const InfoSet* info, Limits* limits, Mask* played
) noexcept nogil:
    """Make the open moves, and narrow the limits by each. False if one cannot be.

    A set-up's trick comes first. Its cards were dealt to no hand, so `played` leaves them out.
    """
    cdef int in_trick = info.setup.trick_size
    cdef int index, move, mover
    for index in range(-in_trick, info.length):
        move = info.moves[index] if index >= 0 else info.setup.trick[in_trick + index]
        mover = info.movers[index] if index >= 0 else <uint8_t>position.turn.player
        if mover != position.turn.player or position.turn.phase == PHASE_PASS:
            return False
        if position.turn.phase == PHASE_PLAY:
            if not see_card(position, move, info.seat, limits):
                return False
            played[mover] |= bit(move) & ~info.setup.gone
        if not has_bit(rules.sift(position, 0).moves, move):
            return False
        if mover != info.seat and limits.sizes[mover]:
            position.tricks.hands[mover] |= bit(UNSEEN_CARD)
        rules.play(position, move)
    return True


cdef inline void make_position(
    const TrickSampler* sampler, const Mask* piles, Rng* rng, AnyPosition* position
) noexcept nogil:
    """Make the position with these piles. In the pass, that takes the picks made so far."""
    cdef Tricks* tricks = &position.trick_game.tricks
    cdef int players = sampler.history.position.turn.players
    cdef Passing* passing
    cdef int seat, index
    memcpy(position, &sampler.history.position, sizeof(AnyPosition))
    for seat in range(MAX_SEATS):
        tricks.hands[seat] = piles[seat] if seat < players else 0
    tricks.face_down = piles[players]
    if position.turn.phase != PHASE_PASS:
        return
    passing = passing_in(position)
    for index in range(passing.made):
        seat = index // passing.per_seat
        if seat != sampler.seat:
            passing.picks[index] = random_set_bit(rng, tricks.hands[seat])
        tricks.hands[seat] ^= bit(passing.picks[index])


cdef inline void undo_passes(
    const TrickSampler* sampler, Rng* rng, AnyPosition* position, Deal* deal
) noexcept nogil:
    """Draw the picks that the seat never saw, and give all picks back to their givers."""
    cdef Passing* passing = passing_in(position)
    cdef int players = position.turn.players
    cdef Mask after_pass[MAX_SEATS]
    cdef Mask pool, card
    cdef int giver, taker, index
    memcpy(after_pass, deal.hands, sizeof(after_pass))
    after_pass[sampler.seat] = sampler.received
    for giver in range(players):
        taker = giver + passing.offset - (players if giver + passing.offset >= players else 0)
        pool = after_pass[taker]
        for index in range(giver * passing.per_seat, (giver + 1) * passing.per_seat):
            if giver != sampler.seat:
                passing.picks[index] = random_set_bit(rng, pool)
            card = bit(passing.picks[index])
            pool ^= card
            deal.hands[taker] ^= card
            deal.hands[giver] ^= card


cdef inline void make_deal(
    const TrickSampler* sampler, const Mask* piles, Rng* rng, AnyPosition* position, Deal* deal
) noexcept nogil:
    """Make the position with all its picks, and the hands of a deal that leads to it."""
    cdef int seat
    make_position(sampler, piles, rng, position)
    for seat in range(position.turn.players):
        deal.hands[seat] = piles[seat] | sampler.played[seat]
    if sampler.received:
        undo_passes(sampler, rng, position, deal)


cdef inline void make_world(
    const TrickSampler* sampler, const Mask* piles, Rng* rng, World* world
) noexcept nogil:
    world.deal = sampler.history.deal
    make_deal(sampler, piles, rng, &world.position, &world.deal)
    add_public_facts(&sampler.base, world)


cdef inline void make_history(
    const TrickSampler* sampler, const Mask* piles, Rng* rng, History* history
) noexcept nogil:
    """Make the history that leads to these piles. The open moves need no replay."""
    cdef const Passing* passing
    memcpy(history, &sampler.history, sizeof(History))
    make_deal(sampler, piles, rng, &history.position, &history.deal)
    history.legal = moves_from_mask(rules.legal_cards(&history.position))
    passing = passing_in(&history.position)
    if passing != NULL:
        memcpy(history.moves, passing.picks, passing.made)


cdef inline void draw_piles(const Sampler* base, Rng* rng, Mask* piles) noexcept nogil:
    # A local generator cannot overlap the piles, so it can stay in registers.
    cdef Rng local = rng[0]
    placing.place_cards(&(<const TrickSampler*>base).placing, &local, piles)
    rng[0] = local


cdef inline void draw_position(const Sampler* base, Rng* rng, AnyPosition* position) noexcept nogil:
    cdef Mask piles[MAX_PILES]
    draw_piles(base, rng, piles)
    make_position(<const TrickSampler*>base, piles, rng, position)


cdef inline void draw_world(const Sampler* base, Rng* rng, World* world) noexcept nogil:
    cdef const TrickSampler* sampler = <const TrickSampler*>base
    cdef Mask piles[MAX_PILES]
    draw_piles(&sampler.base, rng, piles)
    make_world(sampler, piles, rng, world)


cdef inline void draw_history(const Sampler* base, Rng* rng, History* history) noexcept nogil:
    cdef Mask piles[MAX_PILES]
    draw_piles(base, rng, piles)
    make_history(<const TrickSampler*>base, piles, rng, history)


cdef inline bint complete(
    const Sampler* base, const Mask* piles, Rng* rng, History* history
) noexcept nogil:
    cdef const TrickSampler* sampler = <const TrickSampler*>base
    if not placing.is_within(&sampler.placing.limits, piles):
        return False
    make_history(sampler, piles, rng, history)
    return True


cdef inline bint rebuild(
    const Sampler* base, const Mask* dealt, const uint8_t* picks, History* history
) noexcept nogil:
    cdef const TrickSampler* sampler = <const TrickSampler*>base
    cdef const Passing* passing = passing_in(&sampler.history.position)
    cdef int players = sampler.history.position.turn.players
    cdef int per_seat = 0 if passing == NULL else passing.per_seat
    cdef Mask piles[MAX_PILES]
    cdef Mask misplaced = 0
    cdef Mask passed
    cdef int seat, taker, index
    memcpy(piles, dealt, sizeof(piles))
    for seat in range(players if per_seat else 0):
        taker = seat + passing.offset - (players if seat + passing.offset >= players else 0)
        passed = 0
        for index in range(seat * per_seat, (seat + 1) * per_seat):
            passed |= bit(picks[index])
        piles[seat] ^= passed
        piles[taker] ^= passed
    for seat in range(players + 1):
        piles[seat] ^= sampler.played[seat] if seat < players else 0
        misplaced |= piles[seat] & ~sampler.placing.limits.possible[seat]
    if misplaced or history == NULL:
        return not misplaced
    memcpy(history, &sampler.history, sizeof(History))
    make_position(sampler, piles, NULL, &history.position)
    memcpy(history.deal.hands, dealt, players * sizeof(Mask))
    if per_seat:
        memcpy(passing_in(&history.position).picks, picks, passing.made)
        memcpy(history.moves, picks, passing.made)
    history.legal = moves_from_mask(rules.legal_cards(&history.position))
    return True


cdef inline bint find_marginals(
    const Sampler* base, int num_cards, double* marginals
) noexcept nogil:
    return counting.find_marginals(&(<const TrickSampler*>base).placing, num_cards, marginals)


cdef inline void release(Sampler* base) noexcept nogil:
    counting.release_placing(&(<TrickSampler*>base).placing)
    free(base)


cdef inline Verdict deduce_constraints(
    const TrickGamePosition* options, const InfoSet* info, TrickSampler* sampler
) noexcept nogil:
    cdef History* history = &sampler.history
    cdef TrickGamePosition* position = <TrickGamePosition*>&history.position
    cdef Limits limits
    memcpy(position, options, sizeof(TrickGamePosition))
    start_known_deal(&history.deal, info)
    rules.start_before_trick(position, &history.deal)
    if not begin(position, info, &limits) or not follow(position, info, &limits, sampler.played):
        return IMPOSSIBLE
    if not counting.plan_placing(&sampler.placing, &limits):
        return OUT_OF_MEMORY
    if sampler.placing.count == 0:
        return IMPOSSIBLE
    hide_other_hands(&history.position, info)
    history.length = info.picks_made + info.length
    memcpy(history.moves + info.picks_made, info.moves, info.length)
    sampler.received = info.received
    sampler.seat = info.seat
    return ENDS_DEAL if position.turn.phase == PHASE_OVER else FITS


cdef inline Verdict prepare(
    const TrickGamePosition* options, const InfoSet* info, Sampler** prepared
) noexcept nogil:
    cdef TrickSampler* sampler = <TrickSampler*>calloc(1, sizeof(TrickSampler))
    cdef Verdict verdict
    if sampler == NULL:
        return OUT_OF_MEMORY
    verdict = deduce_constraints(options, info, sampler)
    if verdict != FITS:
        release(&sampler.base)
        return verdict
    sampler.base.draw_world = draw_world
    sampler.base.draw_position = draw_position
    sampler.base.draw_piles = draw_piles
    sampler.base.draw_history = draw_history
    sampler.base.complete = complete
    sampler.base.rebuild = rebuild
    sampler.base.find_marginals = find_marginals
    sampler.base.release = release
    sampler.base.count = sampler.placing.count
    prepared[0] = &sampler.base
    return FITS
