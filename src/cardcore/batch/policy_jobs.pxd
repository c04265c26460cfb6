# cython: language_level=3, cdivision=True
"""The jobs that apply policies to a batch's rows. Each does entries first ... first + count - 1."""

from libc.math cimport INFINITY, logf
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from cardcore.base.bits cimport bits_below
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH
from cardcore.base.rng cimport FOR_PLAYOUTS, seed_rng
from cardcore.batch.choice cimport FOR_VALUES, seed_row
from cardcore.batch.vtable cimport BatchCall, Row, row_number
from cardcore.games.history cimport History, World
from cardcore.inference.likelihood cimport Scored, Scoring, find_log_likelihoods
from cardcore.parts.turn cimport PHASE_OVER
from cardcore.policies.playouts cimport Rollouts, find_values, new_rollouts, play_out
from cardcore.policies.priors cimport Priors
from cardcore.policies.profile cimport Profile, Request, evaluate, scratch

cdef struct PolicyCall:
    const BatchCall* batch
    Profile* profile
    void* out
    int num_moves
    double temperature
    int64_t critic_limit
    # For `play_rows_out`.
    int horizon
    uint64_t seed
    const int64_t* streams  # NULL for the rows' numbers


cdef inline Row* row_at(const PolicyCall* call, uint64_t entry) noexcept nogil:
    return &call.batch.rows[row_number(call.batch.chosen, entry)]


cdef inline Rollouts copy_rows(
    const PolicyCall* call, uint64_t first, uint64_t count, size_t more, void** extra
) noexcept nogil:
    """`new_rollouts`, with the rows as its worlds."""
    cdef Rollouts copies = new_rollouts(call.profile, count, more, extra)
    cdef const Row* row
    cdef World* world
    cdef int index
    for index in range(copies.count):
        row, world = row_at(call, first + index), copies.worlds[index]
        world.position, world.facts = row.history.position, row.facts
        world.deal, world.target = row.history.deal, call.batch.target
    return copies


cdef inline void write_logits(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const PolicyCall* call = <const PolicyCall*>context
    cdef float* out = <float*>call.out + first * call.num_moves
    cdef Request* requests = NULL
    cdef Rollouts copies = copy_rows(call, first, count, sizeof(Request), <void**>&requests)
    cdef const Priors* priors
    cdef int waiting = 0
    cdef int64_t row
    cdef int index
    for row in range(copies.count):
        if copies.worlds[row].position.turn.phase != PHASE_OVER:
            requests[waiting].world, requests[waiting].owner = copies.worlds[row], row
            requests[waiting].legal = row_at(call, first + row).history.legal
            waiting += 1
    evaluate(call.profile, requests, waiting)
    for row in range(<int64_t>count * call.num_moves):
        out[row] = -INFINITY
    for row in range(waiting):
        priors = &requests[row].priors
        for index in range(priors.count):
            out[requests[row].owner * call.num_moves + priors.moves[index]] = logf(
                priors.chances[index]
            )
    free(copies.worlds)


cdef inline void write_values(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const PolicyCall* call = <const PolicyCall*>context
    cdef int players = call.profile.players
    cdef float* values = NULL
    cdef Rollouts copies = copy_rows(call, first, count, MAX_SEATS * sizeof(float), <void**>&values)
    cdef const History* history
    cdef int row, seat
    for row in range(copies.count):
        history = &row_at(call, first + row).history
        seed_row(
            &copies.rngs[row], call.batch.seed, row_number(call.batch.chosen, first + row),
            FOR_VALUES + history.length, history.deal.number,
        )
    find_values(call.profile, &copies, call.critic_limit, values)
    for row in range(0 if call.profile.has_failed else copies.count):
        history = &row_at(call, first + row).history
        for seat in range(players):
            (<double*>call.out)[(first + row) * players + seat] = values[row * MAX_SEATS + seat]
        if history.position.turn.phase == PHASE_OVER:  # exactly, and not as floats
            call.profile.rules.returns(
                &history.position, <double*>call.out + (first + row) * players
            )
    free(copies.worlds)


cdef inline void write_log_likelihoods(
    void* context, uint64_t first, uint64_t count
) noexcept nogil:
    cdef const PolicyCall* call = <const PolicyCall*>context
    cdef int players = call.profile.players
    cdef Scoring scoring = Scoring(NULL, call.temperature, -INFINITY, call.batch.target)
    cdef Scored* deals = <Scored*>scratch(call.profile, count, sizeof(Scored))
    cdef uint64_t row
    if deals == NULL:
        return
    for row in range(count):
        deals[row] = Scored(
            &row_at(call, first + row).history, bits_below(players),
            <double*>call.out + (first + row) * players,
        )
    find_log_likelihoods(call.profile, &scoring, deals, count)
    free(deals)


cdef inline void play_rows_out(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const PolicyCall* call = <const PolicyCall*>context
    cdef int* lengths = NULL
    cdef Rollouts rollouts = copy_rows(
        call, first, count, sizeof(int) + MAX_LENGTH, <void**>&lengths
    )
    cdef uint64_t stream
    cdef Row* row
    cdef int index
    if rollouts.worlds == NULL:
        return
    rollouts.horizon, rollouts.temperature = call.horizon, call.temperature
    rollouts.lengths, rollouts.moves = lengths, <uint8_t*>(lengths + count)
    for index in range(rollouts.count):
        if call.streams == NULL:
            stream = row_number(call.batch.chosen, first + index)
        else:
            stream = call.streams[first + index]
        seed_rng(&rollouts.rngs[index], call.seed, FOR_PLAYOUTS, stream)
    play_out(call.profile, &rollouts)
    for index in range(0 if call.profile.has_failed else rollouts.count):
        row = row_at(call, first + index)
        row.history.position = rollouts.worlds[index].position
        row.facts = rollouts.worlds[index].facts
        row.history.legal = call.profile.rules.legal_moves(&row.history.position)
        memcpy(
            row.history.moves + row.history.length, rollouts.moves + index * MAX_LENGTH,
            lengths[index],
        )
        row.history.length += lengths[index]
    free(rollouts.worlds)
