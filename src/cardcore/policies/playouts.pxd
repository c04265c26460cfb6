# cython: language_level=3, cdivision=True
"""Playouts and expected returns of many worlds, under any profile of policies."""

from libc.math cimport pow
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free

from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH, MoveSet, count_moves, pop_move
from cardcore.base.rng cimport Rng
from cardcore.games.history cimport World
from cardcore.parts.turn cimport PHASE_OVER, end_deal
from cardcore.policies.priors cimport Priors, draw_index
from cardcore.policies.profile cimport NETWORK_BLOCK, Profile, Request, evaluate, scratch

# World i has generator i. Unless `moves` is NULL, its moves go to `moves + i * MAX_LENGTH`, and
# their number to `lengths[i]`.
cdef struct Rollouts:
    World** worlds
    Rng* rngs
    int count
    int horizon  # the most moves to make, of any kind
    float temperature
    uint8_t* moves
    int* lengths


cdef inline Rollouts to_the_end(
    World** worlds, Rng* rngs, int count, float temperature
) noexcept nogil:
    return Rollouts(worlds, rngs, count, MAX_LENGTH, temperature, NULL, NULL)


cdef inline Rollouts new_rollouts(
    Profile* profile, int count, size_t more, void** extra
) noexcept nogil:
    """Room for worlds and generators, and `more` bytes for each in `extra`, unless that is NULL.

    The caller frees `worlds`. Once the profile has failed, that is NULL and there are no rows.
    """
    cdef World** pointers = <World**>scratch(
        profile, count, sizeof(World*) + sizeof(Rng) + sizeof(World) + more
    )
    if pointers == NULL:
        return to_the_end(NULL, NULL, 0, 1)
    cdef Rng* rngs = <Rng*>(pointers + count)
    cdef World* worlds = <World*>(rngs + count)
    cdef int row
    for row in range(count):
        pointers[row] = &worlds[row]
    if extra != NULL:
        extra[0] = worlds + count
    return to_the_end(pointers, rngs, count, 1)


cdef inline int draw_move(Priors* priors, float temperature, Rng* rng) noexcept nogil:
    """At temperature 0 it is the first of the likeliest. The priors are overwritten."""
    cdef float total = 0
    cdef int best = 0
    cdef int index
    if temperature != 1:
        for index in range(priors.count):
            best = index if priors.chances[index] > priors.chances[best] else best
        if temperature == 0:
            return priors.moves[best]
        for index in range(priors.count):
            if index != best and priors.chances[index] > 0:
                priors.chances[index] = pow(
                    priors.chances[index] / priors.chances[best], 1.0 / temperature
                )
                total += priors.chances[index]
        priors.chances[best] = 1
        for index in range(priors.count):
            priors.chances[index] /= total + 1
    return priors.moves[draw_index(priors, rng)]


cdef inline void make_move(
    const Profile* profile, const Rollouts* rollouts, int64_t row, int move, int* lengths,
    MoveSet* legal,
) noexcept nogil:
    profile.rules.advance(rollouts.worlds[row], move, legal)
    if rollouts.moves != NULL:
        rollouts.moves[row * MAX_LENGTH + lengths[row]] = move
    lengths[row] += 1


cdef inline void play_out_with_models(Profile* profile, const Rollouts* rollouts) noexcept nogil:
    """All worlds move in step, and no model is asked about a forced move."""
    cdef Request* requests = <Request*>scratch(
        profile, rollouts.count, sizeof(Request) + sizeof(int)
    )
    if requests == NULL:
        return
    cdef int* lengths = rollouts.lengths or <int*>(requests + rollouts.count)
    cdef int going = rollouts.count
    cdef int index, waiting, move
    cdef MoveSet legal
    cdef int64_t row
    for index in range(going):
        lengths[index] = 0
        requests[index].owner = index
        requests[index].legal = profile.rules.legal_moves(&rollouts.worlds[index].position)
    while going and not profile.has_failed:
        waiting = 0
        for index in range(going):
            row, legal = requests[index].owner, requests[index].legal
            while lengths[row] < rollouts.horizon and count_moves(&legal) == 1:
                make_move(profile, rollouts, row, pop_move(&legal), lengths, &legal)
            if lengths[row] < rollouts.horizon and count_moves(&legal):
                requests[waiting].world, requests[waiting].legal = rollouts.worlds[row], legal
                requests[waiting].owner = row
                waiting += 1
        going = waiting
        evaluate(profile, requests, going)
        for index in range(going):
            row = requests[index].owner
            move = draw_move(&requests[index].priors, rollouts.temperature, &rollouts.rngs[row])
            make_move(profile, rollouts, row, move, lengths, &requests[index].legal)
    free(requests)


cdef inline void play_out(Profile* profile, const Rollouts* rollouts) noexcept nogil:
    if profile.call_model != NULL:
        play_out_with_models(profile, rollouts)
    else:
        profile.learning.play_out(
            profile.rules, profile.networks, rollouts.worlds, rollouts.count, rollouts.horizon,
            rollouts.temperature, rollouts.rngs, rollouts.moves, rollouts.lengths,
        )


cdef inline void write_returns(
    const Profile* profile, const World* finished, float* values
) noexcept nogil:
    cdef double returns[MAX_SEATS]
    cdef int seat
    profile.rules.returns(&finished.position, returns)
    for seat in range(profile.players):
        values[seat] = returns[seat]


cdef inline bint critic_fits(const World* world, int64_t critic_limit) noexcept nogil:
    """A critic serves only while every total is below its limit."""
    cdef int seat
    for seat in range(world.position.turn.players):
        if world.deal.totals[seat] >= critic_limit:
            return False
    return True


cdef inline void value_by_critic(
    const Profile* profile, World** worlds, int count, int64_t critic_limit, float* values,
    bint* is_valued,
) noexcept nogil:
    cdef const World* block[NETWORK_BLOCK]
    cdef int rows[NETWORK_BLOCK]
    cdef float found[NETWORK_BLOCK][MAX_SEATS]
    cdef int size = 0
    cdef int row, index, seat
    for row in range(count):
        is_valued[row] = critic_fits(worlds[row], critic_limit)
        if is_valued[row]:
            block[size], rows[size] = worlds[row], row
            size += 1
        if size == NETWORK_BLOCK or (size and row + 1 == count):
            profile.learning.values(profile.networks[0].critic, block, size, <float*>found)
            for index in range(size):
                for seat in range(profile.players):
                    values[rows[index] * MAX_SEATS + seat] = found[index][seat]
            size = 0


cdef inline void value_by_model(
    Profile* profile, World** worlds, int count, float* values, bint* is_valued
) noexcept nogil:
    cdef Request* requests = <Request*>scratch(profile, count, sizeof(Request))
    cdef MoveSet legal
    cdef int waiting = 0
    cdef int row, index, seat
    if requests == NULL:
        return
    for row in range(count):
        legal = profile.rules.legal_moves(&worlds[row].position)
        while count_moves(&legal) == 1:
            profile.rules.advance(worlds[row], pop_move(&legal), &legal)
        if worlds[row].position.turn.phase != PHASE_OVER:
            requests[waiting].world, requests[waiting].legal = worlds[row], legal
            requests[waiting].owner = row
            waiting += 1
    evaluate(profile, requests, waiting)
    for index in range(waiting):
        row = requests[index].owner
        is_valued[row] = requests[index].has_values
        for seat in range(profile.players):
            values[row * MAX_SEATS + seat] = requests[index].values[seat]
    free(requests)


cdef inline void find_values(
    Profile* profile, const Rollouts* rollouts, int64_t critic_limit, float* values
) noexcept nogil:
    """Write each seat's expected return, in rows of MAX_SEATS, by the one policy of all seats.

    That is its critic's or its model's value, and else the return of one of the rollouts.
    """
    cdef bint* is_valued = <bint*>scratch(profile, rollouts.count, sizeof(bint))
    cdef int unvalued = 0
    cdef int row
    if is_valued == NULL:
        return
    for row in range(rollouts.count):
        is_valued[row] = False
    if profile.networks[0] != NULL:
        value_by_critic(profile, rollouts.worlds, rollouts.count, critic_limit, values, is_valued)
    elif profile.models[0] != NULL:
        value_by_model(profile, rollouts.worlds, rollouts.count, values, is_valued)
    for row in range(rollouts.count):
        if is_valued[row]:
            # A finished world is not played out, and so keeps its row for errors to name.
            end_deal(&rollouts.worlds[row].position.turn)
        else:
            unvalued += 1
    if unvalued:
        play_out(profile, rollouts)
    for row in range(rollouts.count):
        if not is_valued[row]:
            write_returns(profile, rollouts.worlds[row], values + row * MAX_SEATS)
    free(is_valued)
