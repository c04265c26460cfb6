"""Runs playouts for Python, at random or by a policy or a model: arguments, output and threads."""

import numpy as np

from libc.stdint cimport int16_t, int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cardcore._bindings.arguments cimport Output, open_output, read_count, read_seed, read_threads
from cardcore._bindings.engine cimport Engine, checked_engine
from cardcore._bindings.models cimport is_model, play_out_by_model, reserve
from cardcore._bindings.network cimport chooser_of, learning_kernel
from cardcore._bindings.threads cimport Job, run_in_chunks
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH, MAX_MOVES, MoveSet
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, FOR_WORLDS, Rng, seed_rng
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport History, World
from cardcore.games.vtable cimport PLAYOUT_BLOCK, PlayoutKernel, Rules
from cardcore.network.dealing cimport deal_world
from cardcore.network.features_vtable cimport Network
from cardcore.network.shared_prefix cimport Playout
from cardcore.search.interfaces cimport Chooser

cdef extern from * nogil:
    int RELAXED "__ATOMIC_RELAXED"
    int64_t fetch_and_add "__atomic_fetch_add"(int64_t* total, int64_t amount, int order)

cdef enum:
    RANDOM_CHUNK = 64 * PLAYOUT_BLOCK
    POLICY_CHUNK = 64
    MOST_SHARING = 256  # playouts from one state that share their first moves
    MODEL_CHUNK = 2048

# It has its own copy of the world, since another thread may play on while the GIL is free.
cdef struct Run:
    World world
    PlayoutKernel kernel  # for random play
    Chooser chooser
    bint shuffles
    uint64_t seed
    uint64_t first
    int16_t* scores

cdef struct ActionValues:
    const WorldSource* source
    Chooser chooser
    uint64_t seed
    int num_moves
    uint8_t moves[MAX_MOVES]
    # For each of `moves`, the sum over worlds of players * (the mover's score) - (all scores).
    int64_t margins[MAX_MOVES]


cdef void play_at_random(void* context, uint64_t row, uint64_t count) noexcept nogil:
    cdef const Run* run = <const Run*>context
    cdef int16_t* scores = run.scores + row * run.world.position.turn.players
    run.kernel(&run.world.position, run.seed, run.first + row, count, scores)


cdef inline void seed_playout(const Run* run, uint64_t row, Rng* rng) noexcept nogil:
    seed_rng(rng, run.seed, FOR_SIMULATE if run.shuffles else FOR_PLAYOUTS, run.first + row)


cdef inline void begin_playout(const Run* run, uint64_t row, World* world, Rng* rng) noexcept nogil:
    seed_playout(run, row, rng)
    if run.shuffles:
        deal_world(run.chooser.rules, &run.world.position, run.first + row, rng, world)
    else:
        world[0] = run.world


cdef void finish_worlds(const Chooser* chooser, World* worlds, Rng* rngs, int count) noexcept nogil:
    """At most POLICY_CHUNK."""
    cdef const Network* by_seat[MAX_SEATS]
    cdef World* rows[POLICY_CHUNK]
    cdef int index
    for index in range(MAX_SEATS):
        by_seat[index] = chooser.network
    for index in range(count):
        rows[index] = &worlds[index]
    learning_kernel().play_out(chooser.rules, by_seat, rows, count, MAX_LENGTH, 1, rngs, NULL, NULL)


cdef void play_by_policy(void* context, uint64_t first_row, uint64_t count) noexcept nogil:
    cdef const Run* run = <const Run*>context
    cdef int players = run.world.position.turn.players
    cdef int16_t* scores = run.scores + first_row * players
    cdef World worlds[POLICY_CHUNK]
    cdef Rng rngs[POLICY_CHUNK]
    cdef uint64_t index
    for index in range(count):
        begin_playout(run, first_row + index, &worlds[index], &rngs[index])
    finish_worlds(&run.chooser, worlds, rngs, count)
    for index in range(count):
        run.chooser.rules.scores(&worlds[index].position, scores + index * players)


cdef void play_with_shared_prefix(void* context, uint64_t first_row, uint64_t count) noexcept nogil:
    cdef const Run* run = <const Run*>context
    cdef Playout playouts[MOST_SHARING]
    cdef int players = run.world.position.turn.players
    cdef uint64_t index
    for index in range(count):
        seed_playout(run, first_row + index, &playouts[index].rng)
        playouts[index].scores = run.scores + (first_row + index) * players
    learning_kernel().play_out_from(run.chooser.network, &run.world, playouts, count)


cdef int play_by_model(const Run* run, Engine engine, model, uint64_t count) except -1:
    """The scores are written at the end, so that a model that fails leaves them as they were."""
    cdef int players = engine.shape.players
    cdef Output found = open_output(None, (count, players), np.int16)
    cdef Output world_memory = reserve(min(count, <uint64_t>MODEL_CHUNK), sizeof(World))
    cdef Output rng_memory = reserve(min(count, <uint64_t>MODEL_CHUNK), sizeof(Rng))
    cdef World* worlds = <World*>world_memory.data
    cdef Rng* rngs = <Rng*>rng_memory.data
    cdef int16_t* scores = <int16_t*>found.data
    cdef uint64_t first = 0
    cdef int rows, row
    while first < count:
        rows = min(count - first, <uint64_t>MODEL_CHUNK)
        for row in range(rows):
            begin_playout(run, first + row, &worlds[row], &rngs[row])
        play_out_by_model(engine, model, worlds, rngs, rows)
        for row in range(rows):
            engine.rules.scores(&worlds[row].position, scores + (first + row) * players)
        first += rows
    memcpy(run.scores, scores, found.buffer.len)
    return 0


cdef object finish_run(Run* run, Engine engine, policy, n, seed, threads, out):
    cdef uint64_t count = read_count(n)
    cdef int thread_count = read_threads(threads)
    cdef bint has_model = is_model(policy)
    cdef Job job = play_at_random
    cdef uint64_t chunk = RANDOM_CHUNK
    run.seed = read_seed(seed)
    run.kernel = engine.playouts.from_shuffles if run.shuffles else engine.playouts.from_position
    if policy is not None:
        chooser_of(engine, None if has_model else policy, &run.chooser)
        job, chunk = play_by_policy, POLICY_CHUNK
        if not run.shuffles:
            job = play_with_shared_prefix
            chunk = min(count // thread_count + 1, <uint64_t>MOST_SHARING)
    cdef Output scores = open_output(out, (count, engine.shape.players), np.int16)
    run.scores = <int16_t*>scores.data
    if has_model:
        play_by_model(run, engine, policy, count)
    else:
        run_in_chunks(job, run, count, chunk, thread_count)
    return scores.array


cdef object play_out_from(Engine engine, const History* history, policy, n, seed, threads, out):
    cdef Run run
    run.world.position = history.position
    run.shuffles = False
    run.first = 0
    if policy is not None:
        run.world.deal = history.deal
        run.world.target = engine.match_target
        engine.rules.replay_with_facts(
            &run.world.position, &run.world.facts, &history.deal, history.moves, history.length
        )
    return finish_run(&run, engine, policy, n, seed, threads, out)


def simulate(game, n, seed=None, threads=1, out=None, *, policy=None):
    """Shuffle n deals, numbered 0 ... n - 1, and play each at random, or by a policy or a model.

    Return their scores as an int16 array of shape (n, players): `out`, if that is given. A seed
    gives the same scores with any number of threads, but not the shuffles of `game.deal`.
    """
    return simulate_from(game, 0, n, seed, threads, out, policy=policy)


def simulate_from(game, first, n, seed=None, threads=1, out=None, *, policy=None):
    """Return rows first ... first + n - 1 of a longer `simulate`, to run it in chunks."""
    cdef Engine engine = checked_engine(game)
    cdef Run run
    run.world.position = engine.blank
    run.shuffles = True
    run.first = read_count(first)
    if run.first % PLAYOUT_BLOCK:
        raise ValueError(f"first must be a multiple of {PLAYOUT_BLOCK}, not {run.first}")
    return finish_run(&run, engine, policy, n, seed, threads, out)


cdef inline void draw_numbered(
    const ActionValues* values, uint64_t number, World* world, Rng* rng
) noexcept nogil:
    """All moves share the world, and the random numbers for playing it out."""
    seed_rng(rng, values.seed, FOR_WORLDS, number)
    values.source.draw_world(values.source, rng, world)
    seed_rng(rng, values.seed, FOR_PLAYOUTS, number)


cdef int margin_of(const Rules* rules, const World* finished, int own) noexcept nogil:
    cdef int16_t scores[MAX_SEATS]
    cdef int margin = 0
    cdef int seat
    rules.scores(&finished.position, scores)
    for seat in range(finished.position.turn.players):
        margin += scores[own] - scores[seat]
    return margin


cdef void evaluate_worlds(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef ActionValues* values = <ActionValues*>context
    cdef const Chooser* chooser = &values.chooser
    cdef uint64_t end = (first + count) * values.num_moves
    cdef uint64_t playout = first * values.num_moves
    cdef World worlds[POLICY_CHUNK]
    cdef Rng rngs[POLICY_CHUNK]
    cdef int indexes[POLICY_CHUNK]
    cdef World start
    cdef Rng shared
    cdef MoveSet legal
    cdef int rows, row, margin
    while playout < end:
        rows = min(end - playout, <uint64_t>POLICY_CHUNK)
        for row in range(rows):
            indexes[row] = playout % values.num_moves
            if indexes[row] == 0:
                draw_numbered(values, playout // values.num_moves, &start, &shared)
            worlds[row], rngs[row] = start, shared
            chooser.rules.advance(&worlds[row], values.moves[indexes[row]], &legal)
            playout += 1
        finish_worlds(chooser, worlds, rngs, rows)
        for row in range(rows):
            margin = margin_of(chooser.rules, &worlds[row], start.position.turn.player)
            fetch_and_add(&values.margins[indexes[row]], margin, RELAXED)


cdef int evaluate_by_model(ActionValues* values, Engine engine, model, uint64_t count) except -1:
    cdef Output world_memory = reserve(MODEL_CHUNK, sizeof(World))
    cdef Output rng_memory = reserve(MODEL_CHUNK, sizeof(Rng))
    cdef World* worlds = <World*>world_memory.data
    cdef Rng* rngs = <Rng*>rng_memory.data
    cdef uint64_t number = 0
    cdef World start
    cdef Rng shared
    cdef MoveSet legal
    cdef int rows, row, index
    while number < count:
        rows = 0
        while number < count and rows + values.num_moves <= MODEL_CHUNK:
            draw_numbered(values, number, &start, &shared)
            for index in range(values.num_moves):
                worlds[rows], rngs[rows] = start, shared
                engine.rules.advance(&worlds[rows], values.moves[index], &legal)
                rows += 1
            number += 1
        play_out_by_model(engine, model, worlds, rngs, rows)
        for row in range(rows):
            values.margins[row % values.num_moves] += margin_of(
                engine.rules, &worlds[row], start.position.turn.player
            )
    return 0


cdef dict evaluate_by_policy(
    Engine engine, const WorldSource* source, list moves, policy, uint64_t count, uint64_t seed,
    int threads,
):
    """The mover's mean return after each of its legal `moves`, over so many worlds."""
    cdef uint64_t drawn = count if moves else 0
    cdef ActionValues values
    cdef int index
    memset(&values, 0, sizeof(values))
    values.source = source
    values.seed = seed
    values.num_moves = len(moves)
    for index in range(len(moves)):
        values.moves[index] = moves[index]
    if is_model(policy):
        evaluate_by_model(&values, engine, policy, drawn)
    else:
        chooser_of(engine, policy, &values.chooser)
        run_in_chunks(evaluate_worlds, &values, drawn, POLICY_CHUNK // 4, threads)
    return {
        moves[index]: <double>(engine.shape.score_sign * values.margins[index])
        / (count * engine.shape.players)
        for index in range(len(moves))
    }
