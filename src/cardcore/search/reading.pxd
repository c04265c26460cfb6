# cython: language_level=3, cdivision=True
"""Reads the other seats' moves: which cards make a policy likelier to have made them.

Each rival's moves get a likelihood in some sampled worlds, and its logarithm is fitted by a sum
over the rival's cards. That gives weights for the exact sampler. Weighting the worlds themselves
would leave, by the middle of a deal, only a handful that count.

A rival may play otherwise, so no move rules a world out. Each chance is mixed with an even one,
and each rival may be a stranger whose moves are all even. Once a rival's moves fit the policy
badly in most worlds, that second reading outweighs the first.
"""

from libc.math cimport floor, frexp, ldexp
from libc.stdint cimport uint8_t

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit, pop_lowest_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves
from cardcore.base.rng cimport Rng
from cardcore.belief.sampler cimport Sampler, add_public_facts
from cardcore.games.history cimport History, World
from cardcore.parts.turn cimport PHASE_PASS
from cardcore.search.interfaces cimport Chooser

cdef enum:
    SWEEPS = 3

cdef struct Inference:
    const Sampler* sampler
    Chooser chooser
    int seat
    Mask received
    double slip  # the share of each chance that is spread evenly
    double stranger  # the chance, beforehand, that a rival's moves are all even
    double caution  # as many worlds' worth of evidence that a card makes no difference

# What one world says of each seat.
cdef struct Evidence:
    Mask hands[MAX_SEATS]
    double fits[MAX_SEATS]  # the logarithm, to base 2, of the likelihood of its moves

# How likely one rival's moves are so far.
cdef struct Likelihood:
    double by_policy
    double by_chance


# The C library's versions need not give the same bits on every CPU. These are within a percent.
cdef inline double rough_log2(double number) noexcept nogil:
    cdef int exponent
    cdef double part = 2 * frexp(number, &exponent) - 1
    return exponent - 1 + part * (4 - part) / 3


cdef inline double rough_exp2(double power) noexcept nogil:
    cdef double part = power - floor(power)
    return ldexp(1 + part * (2 + part) / 3, <int>floor(power))


cdef inline int count_in_move(
    const Inference* inference, const World* world, int move, Mask alike, Likelihood* likelihood
) noexcept nogil:
    """Count in the chance of a move, or of any of the cards `alike`. Return the likeliest."""
    cdef uint8_t moves[MAX_MOVES]
    cdef float chances[MAX_MOVES]
    cdef int count = inference.chooser.weigh_moves(world, &inference.chooser, moves, chances)
    cdef double even = <double>max(count_bits(alike), 1) / count
    cdef double chance = 0
    cdef double greatest = -1
    cdef int likeliest = move
    cdef int index
    for index in range(count):
        if has_bit(alike, moves[index]) if alike else moves[index] == move:
            chance += chances[index]
            if chances[index] > greatest:
                greatest, likeliest = chances[index], moves[index]
    likelihood.by_policy *= (1 - inference.slip) * chance + inference.slip * even
    likelihood.by_chance *= even
    return likeliest


cdef inline int read_world(
    const Inference* inference, Rng* rng, Evidence* evidence
) noexcept nogil:
    """Draw a world and replay it. Return how many moves were weighed."""
    cdef Likelihood likelihoods[MAX_SEATS]
    cdef History history
    cdef World world
    cdef MoveSet legal
    cdef Mask unpicked = inference.received
    cdef int weighed = 0
    cdef int index, move, seat
    cdef bint is_read
    inference.sampler.draw_history(inference.sampler, rng, &history)
    add_public_facts(inference.sampler, &world)
    world.position, world.deal = history.position, history.deal
    inference.chooser.rules.replay_noting(&world.position, &world.facts, &world.deal, NULL, 0)
    legal = inference.chooser.rules.legal_moves(&world.position)
    for seat in range(MAX_SEATS):
        likelihoods[seat] = Likelihood(1, 1)
    for index in range(history.length):
        move, seat = history.moves[index], world.position.turn.player
        # Of the picks only those that the seat got are known, and not their order.
        if world.position.turn.phase == PHASE_PASS:
            is_read = has_bit(inference.received, move)
        else:
            is_read = seat != inference.seat and count_moves(&legal) > 1
        if is_read:
            move = count_in_move(inference, &world, move, unpicked, &likelihoods[seat])
            unpicked &= ~bit(move & 63)
            weighed += 1
        inference.chooser.rules.advance(&world, move, &legal)
    for seat in range(world.position.turn.players):
        evidence.hands[seat] = inference.chooser.rules.pile(&history.position, seat)
        evidence.fits[seat] = rough_log2(
            (1 - inference.stranger) * likelihoods[seat].by_policy
            + inference.stranger * likelihoods[seat].by_chance
        )
    return weighed


cdef inline double refit_card(
    Evidence* worlds, int count, int seat, int card, double effect, double caution
) noexcept nogil:
    """One step of ridge regression. The fits hold what the effects so far leave unexplained."""
    cdef double with_card = 0
    cdef double total = 0
    cdef int holding = 0
    cdef int index
    for index in range(count):
        holding += has_bit(worlds[index].hands[seat], card)
        with_card += has_bit(worlds[index].hands[seat], card) * worlds[index].fits[seat]
        total += worlds[index].fits[seat]
    cdef double spread = <double>holding * (count - holding) / count
    cdef double lead = with_card - total * holding / count
    cdef double change = (lead - caution * effect) / (spread + caution)
    for index in range(count):
        worlds[index].fits[seat] -= has_bit(worlds[index].hands[seat], card) * change
    return effect + change


cdef inline void fit_seat(
    const Inference* inference, Evidence* worlds, int count, int seat, double* weights,
    int num_cards,
) noexcept nogil:
    """Write the seat's weight for each card, and use up its fits."""
    cdef Mask sometimes = 0
    cdef Mask cards
    cdef int index, card
    for index in range(count):
        sometimes |= worlds[index].hands[seat] ^ worlds[0].hands[seat]
    for card in range(num_cards):
        weights[card] = 0
    for _ in range(SWEEPS):
        cards = sometimes
        while cards:
            card = pop_lowest_bit(&cards)
            weights[card] = refit_card(worlds, count, seat, card, weights[card], inference.caution)
    for card in range(num_cards):
        weights[card] = rough_exp2(weights[card])
