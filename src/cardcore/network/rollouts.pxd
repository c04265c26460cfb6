# cython: language_level=3, cdivision=True
"""Chooses moves in many worlds at once, and plays them out in lockstep.

Worlds that move together are mostly at the same point of a trick, so the CPU predicts the branches
of their rules and features. Each world draws from its own generator, as it would have alone.
"""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask, bit, count_bits, pop_lowest_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH, MoveSet, count_moves, nth_move
from cardcore.base.rng cimport Rng, random_below, random_word
from cardcore.games.history cimport World
from cardcore.games.vtable cimport Rules
from cardcore.network.features_vtable cimport Features, Network, decision_in
from cardcore.network.forward cimport MOST_SCORES, weigh_moves
from cardcore.network.softmax cimport Softmax, add_up_weights, best_move, draw_move, forced_move
from cardcore.parts.features.active cimport Decision, Groups
from cardcore.parts.turn cimport PHASE_OVER

cdef enum:
    CHUNK = 64  # worlds in lockstep, with one bit of a mask for each
    MOST_SORTED = 15


cdef inline int uniform_move(const MoveSet* legal, Rng* rng) noexcept nogil:
    return nth_move(legal, random_below(rng, count_moves(legal)))


cdef inline int sort_by_groups(
    const Groups* groups, const uint8_t* rows, int count, uint8_t* ordered
) noexcept nogil:
    """Put rows with as many groups together, so that the CPU predicts the loops over groups.

    Return how many rows have a forced move. They come first.
    """
    cdef Mask buckets[MOST_SORTED + 1]
    cdef Mask filled = 0
    cdef Mask bucket
    cdef int index, size
    if count == 1:
        ordered[0] = rows[0]
        return groups[rows[0]].count == 1
    for size in range(MOST_SORTED + 1):
        buckets[size] = 0
    for index in range(count):
        size = min(groups[rows[index]].count, <int>MOST_SORTED)
        buckets[size] |= bit(rows[index])
        filled |= bit(size)
    while filled:
        bucket = buckets[pop_lowest_bit(&filled)]
        while bucket:
            ordered[0] = pop_lowest_bit(&bucket)
            ordered += 1
    return count_bits(buckets[1])


cdef inline void choose_in_rows(
    const Network* policy, const World* const* worlds, const Groups* groups, const uint8_t* listed,
    int count, uint64_t inverse_temperature, Rng* rngs, uint8_t* moves,
) noexcept nogil:
    """For some rows of a chunk. A forced move takes a random number too, so that playouts with
    common random numbers stay in step. The best move takes none.
    """
    cdef uint64_t all_weights[MOST_SCORES]
    cdef const uint64_t* weights = all_weights
    cdef uint8_t rows[CHUNK]
    cdef int forced = sort_by_groups(groups, listed, count, rows)
    cdef int scored = forced
    cdef Decision decisions[CHUNK]
    cdef Softmax softmax
    cdef int index, row
    for index in range(forced):
        row = rows[index]
        moves[row] = forced_move(
            &groups[row], <uint32_t>random_word(&rngs[row]) if inverse_temperature else 0
        )
    for index in range(forced, count):
        decisions[index] = decision_in(worlds[rows[index]], &groups[rows[index]])
    for index in range(forced, count):
        if index == scored:
            scored += weigh_moves(
                policy, decisions + index, count - index, inverse_temperature, all_weights
            )
            weights = all_weights
        row = rows[index]
        if inverse_temperature:
            add_up_weights(&groups[row], weights, &softmax)
            moves[row] = draw_move(&groups[row], &softmax, random_word(&rngs[row]))
        else:
            moves[row] = best_move(&groups[row], weights)
        weights += groups[row].count


cdef inline int group_unfinished(
    const Features* features, const World* const* worlds, int count, Groups* groups, uint8_t* rows
) noexcept nogil:
    """List the rows whose deals go on, group their moves, and return how many they are."""
    cdef int found = 0
    cdef int row
    for row in range(count):
        if worlds[row].position.turn.phase != PHASE_OVER:
            features.group_moves(&worlds[row].position, &worlds[row].facts, &groups[row])
            rows[found] = row
            found += 1
    return found


cdef inline int list_policies(
    const Network* const* by_seat, int players, const Network** policies
) noexcept nogil:
    """Each once, in the order of the seats. NULL is uniform play."""
    cdef int count = 0
    cdef int seat, index
    for seat in range(players):
        policies[count] = by_seat[seat]
        index = 0
        while policies[index] != by_seat[seat]:
            index += 1
        count += index == count
    return count


cdef inline void play_out_chunk(
    const Features* features, const Network* const* by_seat, World* const* worlds, int count,
    int horizon, uint64_t inverse_temperature, Rng* rngs, uint8_t* histories, int* lengths,
) noexcept nogil:
    cdef const Network* policies[MAX_SEATS]
    cdef int num_policies = list_policies(by_seat, worlds[0].position.turn.players, policies)
    cdef Groups groups[CHUNK]
    cdef uint8_t live[CHUNK]
    cdef uint8_t own[CHUNK]
    cdef uint8_t moves[CHUNK]
    cdef const uint8_t* rows = live
    cdef int length = 0
    cdef int num_rows, which, index, row
    cdef int num_live = group_unfinished(features, <const World* const*>worlds, count, groups, live)
    while num_live and length < horizon:
        num_rows = num_live
        for which in range(num_policies):
            if num_policies > 1:
                rows, num_rows = own, 0
                for index in range(num_live):
                    own[num_rows] = row = live[index]
                    num_rows += by_seat[worlds[row].position.turn.player] == policies[which]
            if policies[which] != NULL:
                choose_in_rows(
                    policies[which], <const World* const*>worlds, groups, rows, num_rows,
                    inverse_temperature, rngs, moves,
                )
            else:
                for index in range(num_rows):
                    row = rows[index]
                    moves[row] = uniform_move(&groups[row].legal, &rngs[row])
        num_rows, num_live = num_live, 0
        for index in range(num_rows):
            live[num_live] = row = live[index]
            num_live += features.play_and_group(
                &worlds[row].position, &worlds[row].facts, moves[row], &groups[row]
            )
            if histories != NULL:
                histories[row * MAX_LENGTH + length] = moves[row]
                lengths[row] = length + 1
        length += 1


cdef inline int play_out_uniformly(
    const Rules* rules, World* world, int horizon, Rng* rng, uint8_t* history
) noexcept nogil:
    """For a table with no policy, and so no features. Return the number of moves."""
    cdef MoveSet legal = rules.legal_moves(&world.position)
    cdef int length = 0
    cdef int move
    while length < horizon and world.position.turn.phase != PHASE_OVER:
        move = uniform_move(&legal, rng)
        rules.advance(world, move, &legal)
        if history != NULL:
            history[length] = move
        length += 1
    return length


cdef inline void play_out(
    const Rules* rules, const Network* const* by_seat, World* const* worlds, int count,
    int horizon, uint64_t inverse_temperature, Rng* rngs, uint8_t* histories, int* lengths,
) noexcept nogil:
    """See `Learning.play_out`."""
    cdef const Features* features = NULL
    cdef uint8_t* history = NULL
    cdef int size, seat, row, length
    for seat in range(worlds[0].position.turn.players if count else 0):
        if by_seat[seat] != NULL:
            features = by_seat[seat].features
    for row in range(count):
        length = 0
        if histories != NULL:
            history = histories + <size_t>row * MAX_LENGTH
        if features == NULL:
            length = play_out_uniformly(rules, worlds[row], horizon, &rngs[row], history)
        if histories != NULL:
            lengths[row] = length
    while count and features != NULL:
        size = min(count, <int>CHUNK)
        play_out_chunk(
            features, by_seat, worlds, size, horizon, inverse_temperature, rngs, histories, lengths
        )
        count, worlds, rngs = count - size, worlds + size, rngs + size
        if histories != NULL:
            histories, lengths = histories + size * MAX_LENGTH, lengths + size


cdef inline void play_out_by(
    const Network* policy, World* const* worlds, int count, int horizon,
    uint64_t inverse_temperature, Rng* rngs,
) noexcept nogil:
    """With one policy in every seat."""
    cdef const Network* by_seat[MAX_SEATS]
    cdef int seat
    for seat in range(MAX_SEATS):
        by_seat[seat] = policy
    play_out(policy.rules, by_seat, worlds, count, horizon, inverse_temperature, rngs, NULL, NULL)


cdef inline bint play_forced_moves(const Features* features, World* world) noexcept nogil:
    """Say whether the deal goes on. Of a group, the lowest move is played."""
    cdef Groups groups
    cdef int move
    if world.position.turn.phase == PHASE_OVER:
        return False
    features.group_moves(&world.position, &world.facts, &groups)
    while groups.count == 1:
        move = forced_move(&groups, 0)
        if not features.play_and_group(&world.position, &world.facts, move, &groups):
            return False
    return True
