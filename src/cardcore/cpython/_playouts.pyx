"""Runs playouts for Python, at random or by a policy: arguments, the output array and threads."""

import numpy as np

from libc.stdint cimport int16_t, int64_t, uint64_t, uint8_t
from libc.string cimport memset

from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES, MoveSet
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, FOR_WORLDS, Rng, seed_rng
from cardcore.belief.source cimport WorldSource
from cardcore.cpython._arguments cimport Output, open_output, read_count, read_seed, read_threads
from cardcore.cpython._engine cimport Engine, checked_engine
from cardcore.cpython._network cimport chooser_of
from cardcore.cpython._threads cimport Job, run_in_chunks
from cardcore.games.history cimport History, World
from cardcore.games.table cimport PLAYOUT_BLOCK, PlayoutKernel
from cardcore.learn.dealing cimport deal_world
from cardcore.search.interfaces cimport Chooser

cdef extern from * nogil:
    int RELAXED "__ATOMIC_RELAXED"
    int64_t fetch_and_add "__atomic_fetch_add"(int64_t* total, int64_t amount, int order)

cdef enum:
    RANDOM_CHUNK = 64 * PLAYOUT_BLOCK
    POLICY_CHUNK = 16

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


cdef void play_by_policy(void* context, uint64_t first_row, uint64_t count) noexcept nogil:
    cdef const Run* run = <const Run*>context
    cdef World world
    cdef Rng rng
    cdef uint64_t row
    for row in range(first_row, first_row + count):
        seed_rng(&rng, run.seed, FOR_SIMULATE if run.shuffles else FOR_PLAYOUTS, run.first + row)
        if run.shuffles:
            deal_world(run.chooser.rules, &run.world.position, run.first + row, &rng, &world)
        else:
            world = run.world
        run.chooser.play_out(&world, &run.chooser, &rng)
        run.chooser.rules.scores(&world.position, run.scores + row * world.position.turn.players)


cdef object finish_run(Run* run, Engine engine, policy, n, seed, threads, out):
    cdef uint64_t count = read_count(n)
    cdef int thread_count = read_threads(threads)
    cdef Job job = play_at_random
    cdef uint64_t chunk = RANDOM_CHUNK
    run.seed = read_seed(seed)
    run.kernel = engine.playouts.from_shuffles if run.shuffles else engine.playouts.from_position
    if policy is not None:
        chooser_of(engine, policy, &run.chooser)
        job, chunk = play_by_policy, POLICY_CHUNK
    cdef Output scores = open_output(out, (count, engine.shape.players), np.int16)
    run.scores = <int16_t*>scores.data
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
        engine.rules.replay_noting(
            &run.world.position, &run.world.facts, &history.deal, history.moves, history.length
        )
    return finish_run(&run, engine, policy, n, seed, threads, out)


def simulate(game, n, seed=None, threads=1, out=None, *, policy=None):
    """Shuffle n deals, numbered 0 ... n - 1, and play each at random or by a policy's chances.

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


cdef int margin_after(
    const Chooser* chooser, const World* start, int move, uint64_t seed, uint64_t number
) noexcept nogil:
    """All moves share their random numbers."""
    cdef World world = start[0]
    cdef int16_t scores[MAX_SEATS]
    cdef MoveSet legal
    cdef Rng rng
    cdef int margin = 0
    cdef int seat
    seed_rng(&rng, seed, FOR_PLAYOUTS, number)
    chooser.rules.advance(&world, move, &legal)
    chooser.play_out(&world, chooser, &rng)
    chooser.rules.scores(&world.position, scores)
    for seat in range(world.position.turn.players):
        margin += scores[start.position.turn.player] - scores[seat]
    return margin


cdef void appraise_worlds(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef Appraisal* appraisal = <Appraisal*>context
    cdef World world
    cdef Rng rng
    cdef uint64_t number
    cdef int index, margin
    for number in range(first, first + count):
        seed_rng(&rng, appraisal.seed, FOR_WORLDS, number)
        appraisal.source.draw_world(appraisal.source, &rng, &world)
        for index in range(appraisal.num_moves):
            margin = margin_after(
                &appraisal.chooser, &world, appraisal.moves[index], appraisal.seed, number
            )
            fetch_and_add(&appraisal.margins[index], margin, RELAXED)


cdef dict evaluate_by_policy(
    Engine engine, const WorldSource* source, list moves, policy, uint64_t count, uint64_t seed,
    int threads,
):
    """The mover's mean return after each of its legal `moves`, over so many worlds."""
    cdef Appraisal appraisal
    cdef int index
    memset(&appraisal, 0, sizeof(appraisal))
    chooser_of(engine, policy, &appraisal.chooser)
    appraisal.source = source
    appraisal.seed = seed
    appraisal.num_moves = len(moves)
    for index in range(len(moves)):
        appraisal.moves[index] = moves[index]
    run_in_chunks(appraise_worlds, &appraisal, count if moves else 0, POLICY_CHUNK // 4, threads)
    return {
        moves[index]: <double>(engine.shape.score_sign * appraisal.margins[index])
        / (count * engine.shape.players)
        for index in range(len(moves))
    }
