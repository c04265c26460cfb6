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
from cardcore.base.moveset cimport MAX_MOVES, MoveSet
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, FOR_WORLDS, Rng, seed_rng
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport History, World
from cardcore.games.vtable cimport PLAYOUT_BLOCK, PlayoutKernel, Rules
from cardcore.network.dealing cimport deal_world
from cardcore.network.shared_prefix cimport Playout
from cardcore.search.interfaces cimport Chooser

cdef extern from * nogil:
    int RELAXED "__ATOMIC_RELAXED"
    int64_t fetch_and_add "__atomic_fetch_add"(int64_t* total, int64_t amount, int order)

cdef enum:
    RANDOM_CHUNK = 64 * PLAYOUT_BLOCK
    POLICY_CHUNK = 16
    LARGEST_COMPANY = 256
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

cdef struct Appraisal:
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


cdef void play_by_policy(void* context, uint64_t first_row, uint64_t count) noexcept nogil:
    cdef const Run* run = <const Run*>context
    cdef World world
    cdef Rng rng
    cdef uint64_t row
    for row in range(first_row, first_row + count):
        begin_playout(run, row, &world, &rng)
        run.chooser.play_out(&world, &run.chooser, &rng)
        run.chooser.rules.scores(&world.position, run.scores + row * world.position.turn.players)


cdef void play_in_company(void* context, uint64_t first_row, uint64_t count) noexcept nogil:
    cdef const Run* run = <const Run*>context
    cdef Playout playouts[LARGEST_COMPANY]
    cdef World world = run.world
    cdef uint64_t index
    for index in range(count):
        seed_playout(run, first_row + index, &playouts[index].rng)
        playouts[index].scores = run.scores + (first_row + index) * world.position.turn.players
    learning_kernel().play_out_in_company(&world, &run.chooser, playouts, count)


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
            job = play_in_company
            chunk = min(count // thread_count + 1, <uint64_t>LARGEST_COMPANY)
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
    const Appraisal* appraisal, uint64_t number, World* world, Rng* rng
) noexcept nogil:
    """All moves share the world, and the random numbers for playing it out."""
    seed_rng(rng, appraisal.seed, FOR_WORLDS, number)
    appraisal.source.draw_world(appraisal.source, rng, world)
    seed_rng(rng, appraisal.seed, FOR_PLAYOUTS, number)


cdef int margin_of(const Rules* rules, const World* finished, int own) noexcept nogil:
    cdef int16_t scores[MAX_SEATS]
    cdef int margin = 0
    cdef int seat
    rules.scores(&finished.position, scores)
    for seat in range(finished.position.turn.players):
        margin += scores[own] - scores[seat]
    return margin


cdef void appraise_worlds(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef Appraisal* appraisal = <Appraisal*>context
    cdef const Chooser* chooser = &appraisal.chooser
    cdef World start, world
    cdef Rng shared, rng
    cdef MoveSet legal
    cdef uint64_t number
    cdef int index, margin
    for number in range(first, first + count):
        draw_numbered(appraisal, number, &start, &shared)
        for index in range(appraisal.num_moves):
            world, rng = start, shared
            chooser.rules.advance(&world, appraisal.moves[index], &legal)
            chooser.play_out(&world, chooser, &rng)
            margin = margin_of(chooser.rules, &world, start.position.turn.player)
            fetch_and_add(&appraisal.margins[index], margin, RELAXED)


cdef int appraise_by_model(Appraisal* appraisal, Engine engine, model, uint64_t count) except -1:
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
        while number < count and rows + appraisal.num_moves <= MODEL_CHUNK:
            draw_numbered(appraisal, number, &start, &shared)
            for index in range(appraisal.num_moves):
                worlds[rows], rngs[rows] = start, shared
                engine.rules.advance(&worlds[rows], appraisal.moves[index], &legal)
                rows += 1
            number += 1
        play_out_by_model(engine, model, worlds, rngs, rows)
        for row in range(rows):
            appraisal.margins[row % appraisal.num_moves] += margin_of(
                engine.rules, &worlds[row], start.position.turn.player
            )
    return 0


cdef dict evaluate_by_policy(
    Engine engine, const WorldSource* source, list moves, policy, uint64_t count, uint64_t seed,
    int threads,
):
    """The mover's mean return after each of its legal `moves`, over so many worlds."""
    cdef uint64_t drawn = count if moves else 0
    cdef Appraisal appraisal
    cdef int index
    memset(&appraisal, 0, sizeof(appraisal))
    appraisal.source = source
    appraisal.seed = seed
    appraisal.num_moves = len(moves)
    for index in range(len(moves)):
        appraisal.moves[index] = moves[index]
    if is_model(policy):
        appraise_by_model(&appraisal, engine, policy, drawn)
    else:
        chooser_of(engine, policy, &appraisal.chooser)
        run_in_chunks(appraise_worlds, &appraisal, drawn, POLICY_CHUNK // 4, threads)
    return {
        moves[index]: <double>(engine.shape.score_sign * appraisal.margins[index])
        / (count * engine.shape.players)
        for index in range(len(moves))
    }
