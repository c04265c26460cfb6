# cython: language_level=3, cdivision=True
"""Reads the other seats' moves: which cards make a policy likelier to have made them.

Each rival's moves get a likelihood in some sampled worlds. Its weights for the exact sampler are
then scaled until it holds each card as often as it does in those worlds, counted by likelihood.
Few worlds count at first, so this is done in rounds, each with worlds drawn by the weights so far.

A rival may play otherwise, so it is read in three styles at once, and no move rules a world out.
Only arithmetic and square roots are used, which give the same bits on every CPU.
"""

from libc.math cimport sqrt, sqrtf
from libc.stdint cimport uint8_t

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit, pop_lowest_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves
from cardcore.base.rng cimport Rng
from cardcore.belief.sampler cimport Sampler, add_public_facts
from cardcore.games.history cimport History, World
from cardcore.inference.hidden_passes cimport draw_hidden_pick
from cardcore.parts.turn cimport PHASE_PASS
from cardcore.search.interfaces cimport Chooser

# The numbers here were chosen by how well they foretell the true cards of Hearts, and the true
# values of moves, with the policy and with `heuristic` as rivals.
cdef enum:
    # As many worlds' worth of evidence that a card makes no difference.
    CAUTION = 10

# How likely a rival's moves are, if it plays in each style.
cdef struct Styles:
    double keen  # by the policy, at the chooser's temperature
    double loose  # at eight times that
    double aimless  # by even chances

cdef struct Inference:
    const Sampler* sampler
    Chooser chooser
    int seat
    Mask received
    bint redoes_passes  # those between other seats
    Mask may_hold[MAX_SEATS]  # for that: all that a seat can have held after the pass

# What one world says of each seat.
cdef struct Evidence:
    Mask hands[MAX_SEATS]  # as the sampler drew them, before any pass was redone
    double likelihoods[MAX_SEATS]
    double share  # of the draws that the world would get under a seat's weights as they change


cdef inline Styles styles_for_sifting() noexcept nogil:
    return Styles(keen=0.25, loose=0.55, aimless=0.2)


cdef inline double in_any_style(const Styles* styles) noexcept nogil:
    return styles.keen + styles.loose + styles.aimless


cdef inline double softened(double number) noexcept nogil:
    """To the power of 3/4."""
    return sqrt(number * sqrt(number))


cdef inline int count_in_move(
    const Inference* inference, const World* world, int move, Mask alike, Styles* styles
) noexcept nogil:
    """Count in the chance of a move, or of any of the cards `alike`. Return the likeliest."""
    cdef uint8_t moves[MAX_MOVES]
    cdef float chances[MAX_MOVES]
    cdef int count = inference.chooser.move_probabilities(world, &inference.chooser, moves, chances)
    cdef double even = <double>max(count_bits(alike), 1) / count
    cdef double chance = 0
    cdef double loose_odds = 0
    cdef double all_loose_odds = 0
    cdef double greatest = -1
    cdef double odds
    cdef int likeliest = move
    cdef int index
    for index in range(count):
        odds = sqrtf(sqrtf(sqrtf(chances[index])))
        all_loose_odds += odds
        if has_bit(alike, moves[index]) if alike else moves[index] == move:
            chance += chances[index]
            loose_odds += odds
            if chances[index] > greatest:
                greatest, likeliest = chances[index], moves[index]
    styles.keen *= 0.995 * chance + 0.005 * even
    styles.loose *= 0.9 * loose_odds / all_loose_odds + 0.1 * even
    styles.aimless *= even
    return likeliest


cdef inline int read_world(
    const Inference* inference, Rng* rng, World* world, Evidence* evidence
) noexcept nogil:
    """Draw a world and replay it. Return how many moves were weighed."""
    cdef Styles styles[MAX_SEATS]
    cdef double pass_fits[MAX_SEATS]
    cdef History history
    cdef MoveSet legal
    cdef Mask unpicked = inference.received
    cdef int weighed = 0
    cdef int index, move, seat
    cdef bint is_read
    inference.sampler.draw_history(inference.sampler, rng, &history)
    add_public_facts(inference.sampler, world)
    world.position, world.deal = history.position, history.deal
    inference.chooser.rules.replay_with_facts(&world.position, &world.facts, &world.deal, NULL, 0)
    legal = inference.chooser.rules.legal_moves(&world.position)
    for seat in range(MAX_SEATS):
        styles[seat] = styles_for_sifting()
        pass_fits[seat] = 1
    for index in range(history.length):
        move, seat = history.moves[index], world.position.turn.player
        # Of the picks only those that the seat got are known, and not their order.
        if world.position.turn.phase == PHASE_PASS:
            is_read = has_bit(inference.received, move)
            if inference.redoes_passes and not is_read and seat != inference.seat:
                move = draw_hidden_pick(
                    world, &inference.chooser, inference.may_hold, rng, &pass_fits[seat]
                )
                weighed += 1
        else:
            is_read = seat != inference.seat and count_moves(&legal) > 1
        if is_read:
            move = count_in_move(inference, world, move, unpicked, &styles[seat])
            unpicked &= ~bit(move & 63)
            weighed += 1
        inference.chooser.rules.advance(world, move, &legal)
    for seat in range(world.position.turn.players):
        evidence.hands[seat] = inference.chooser.rules.pile(&history.position, seat)
        evidence.likelihoods[seat] = in_any_style(&styles[seat])
        # One draw of the picks says little, so no pass counts in full.
        evidence.likelihoods[seat] *= softened(0.13 + 0.87 * pass_fits[seat])
    return weighed


cdef inline double weight_of(Mask hand, const double* weights) noexcept nogil:
    cdef double weight = 1
    while hand:
        weight *= weights[pop_lowest_bit(&hand)]
    return weight


cdef inline double discount_draws(
    Evidence* worlds, int count, int seat, const double* weights
) noexcept nogil:
    """Take the weights out of the likelihoods, and scale those to a mean of 1.

    Return their mean square, which is by how much fewer worlds count than there are.
    """
    cdef double total = 0
    cdef double squares = 0
    cdef int index
    for index in range(count):
        worlds[index].likelihoods[seat] /= weight_of(worlds[index].hands[seat], weights)
        total += worlds[index].likelihoods[seat]
    for index in range(count):
        worlds[index].likelihoods[seat] *= count / total
        squares += worlds[index].likelihoods[seat] * worlds[index].likelihoods[seat]
    return squares / count


cdef inline double refit_card(
    Evidence* worlds, int count, int seat, int card, double caution
) noexcept nogil:
    """Return the factor for the card's weight, and apply it to the shares."""
    cdef double wanted[2]  # without the card, and with it
    cdef double drawn[2]
    cdef double factors[2]
    cdef int index, holds
    wanted[0] = wanted[1] = drawn[0] = drawn[1] = 0
    for index in range(count):
        holds = has_bit(worlds[index].hands[seat], card)
        wanted[holds] += worlds[index].likelihoods[seat] + caution / count
        drawn[holds] += worlds[index].share
    factors[0] = 1
    # The bounds keep a whole hand's product of weights within a double.
    factors[1] = min(max(wanted[1] * drawn[0] / (wanted[0] * drawn[1]), 0.01), 100.0)
    for index in range(count):
        worlds[index].share *= factors[has_bit(worlds[index].hands[seat], card)]
    return factors[1]


cdef inline void refit_seat(Evidence* worlds, int count, int seat, double* weights) noexcept nogil:
    """Improve the seat's weights for its cards, by which these worlds were drawn."""
    cdef double caution = CAUTION * softened(discount_draws(worlds, count, seat, weights))
    cdef Mask sometimes = 0
    cdef int index, card
    for index in range(count):
        sometimes |= worlds[index].hands[seat] ^ worlds[0].hands[seat]
        worlds[index].share = 1
    while sometimes:
        card = pop_lowest_bit(&sometimes)
        weights[card] *= refit_card(worlds, count, seat, card, caution)
