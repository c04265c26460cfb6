# cython: language_level=3, cdivision=True
"""Reads the other seats' moves: weighs each world by how likely a policy is to have made them.

A rival may play otherwise, so no move rules a world out. Each chance is mixed with an even one,
and each rival may be a stranger whose moves are all even. Once a rival's moves fit the policy
badly in most worlds, that second reading outweighs the first.
"""

from libc.stdint cimport int64_t, uint8_t

from cardcore.base.bits cimport Mask, bit, count_bits, has_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH, MAX_MOVES, MoveSet, count_moves
from cardcore.base.rng cimport Rng, random_word
from cardcore.belief.sampler cimport Sampler, add_public_facts
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport History, World
from cardcore.parts.turn cimport PHASE_PASS
from cardcore.search.interfaces cimport Chooser

cdef extern from *:
    const double SLIP "0.05"  # the share of each chance that is spread evenly
    const double STRANGER "0.05"  # the chance, beforehand, that a rival's moves are all even

cdef enum:
    STRATA = 32

# Worlds with weights, in the random order in which they were found. It draws by the weights, within
# one of `STRATA` runs of equal weight. So results by stratum show the pool's own error too.
cdef struct Pool:
    WorldSource source
    World* worlds
    double* weight_so_far  # of each world and all before it
    int size
    int stratum
    double squared_weights

cdef struct Reader:
    const Sampler* sampler
    Chooser chooser
    int seat
    Mask received
    int64_t tried  # worlds, with those that were dropped
    int64_t weighed  # moves
    double weights_after[MAX_LENGTH]  # the sum, over the worlds tried, after so many moves

# How likely one rival's moves are so far.
cdef struct Likelihood:
    double by_policy
    double by_chance


cdef inline double random_fraction(Rng* rng) noexcept nogil:
    return <double>(random_word(rng) >> 11) / <double>bit(53)


cdef inline void draw_from_pool(const WorldSource* source, Rng* rng, World* world) noexcept nogil:
    cdef const Pool* pool = <const Pool*>source
    cdef double total = pool.weight_so_far[pool.size - 1]
    cdef double point = (pool.stratum + random_fraction(rng)) / <int>STRATA * total
    cdef int low = 0
    cdef int high = pool.size - 1
    cdef int middle
    while low < high:
        middle = (low + high) >> 1
        if pool.weight_so_far[middle] > point:
            high = middle
        else:
            low = middle + 1
    world[0] = pool.worlds[low]


cdef inline double effective_size(const Pool* pool) noexcept nogil:
    """How many equally likely worlds would tell as much."""
    cdef double total = pool.weight_so_far[pool.size - 1] if pool.size else 0
    return total * total / pool.squared_weights if pool.size else 0


cdef inline int read_move(
    Reader* reader, const World* world, int move, Mask alike, Likelihood* likelihood
) noexcept nogil:
    """Count in the chance of a move, or of any of the cards `alike`. Return the likeliest."""
    cdef uint8_t moves[MAX_MOVES]
    cdef float chances[MAX_MOVES]
    cdef int count = reader.chooser.weigh_moves(world, &reader.chooser, moves, chances)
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
    likelihood.by_policy *= (1 - SLIP) * chance + SLIP * even
    likelihood.by_chance *= even
    reader.weighed += 1
    return likeliest


cdef inline double mixed(Likelihood likelihood) noexcept nogil:
    return (1 - STRANGER) * likelihood.by_policy + STRANGER * likelihood.by_chance


cdef inline double read_world(Reader* reader, Rng* rng, World* world) noexcept nogil:
    """Draw a world and replay it, and return its weight.

    A world that falls below the mean weight is dropped with a matching chance, or else raised to
    the mean. That leaves every expectation as it is, and saves reading unlikely worlds to the end.
    """
    cdef Likelihood likelihoods[MAX_SEATS]
    cdef History history
    cdef MoveSet legal
    cdef Mask unpicked = reader.received
    cdef double weight = 1
    cdef double mean
    cdef int index, move, mover
    cdef bint is_read
    reader.sampler.draw_history(reader.sampler, rng, &history)
    add_public_facts(reader.sampler, world)
    world.position, world.deal = history.position, history.deal
    reader.chooser.rules.replay_noting(&world.position, &world.facts, &world.deal, NULL, 0)
    legal = reader.chooser.rules.legal_moves(&world.position)
    reader.tried += 1
    for mover in range(MAX_SEATS):
        likelihoods[mover] = Likelihood(1, 1)
    for index in range(history.length):
        move, mover = history.moves[index], world.position.turn.player
        # Of the picks only those that the seat got are known, and not their order.
        if world.position.turn.phase == PHASE_PASS:
            is_read = has_bit(reader.received, move)
        else:
            is_read = mover != reader.seat and count_moves(&legal) > 1
        if is_read:
            weight /= mixed(likelihoods[mover])
            move = read_move(reader, world, move, unpicked, &likelihoods[mover])
            weight *= mixed(likelihoods[mover])
            if unpicked:
                unpicked ^= bit(move)
        reader.weights_after[index] += weight
        mean = reader.weights_after[index] / reader.tried
        if is_read and weight < mean:
            if random_fraction(rng) * mean >= weight:
                return 0
            weight = mean
        reader.chooser.rules.advance(world, move, &legal)
    return weight


cdef inline void add_world(Pool* pool, Reader* reader, Rng* rng) noexcept nogil:
    """Try one more world, in a pool that has room for it."""
    cdef double weight = read_world(reader, rng, &pool.worlds[pool.size])
    if weight > 0:
        pool.squared_weights += weight * weight
        pool.weight_so_far[pool.size] = weight
        if pool.size:
            pool.weight_so_far[pool.size] += pool.weight_so_far[pool.size - 1]
        pool.size += 1
