"""Runs playouts for Python, at random or by a policy or a model: arguments, output and threads."""

import numpy as np

from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.stdlib cimport free

from cardcore._bindings.arguments cimport Output, open_output, read_count, read_seed, read_threads
from cardcore._bindings.engine cimport Engine, checked_engine
from cardcore._bindings.policies cimport Policies, is_uniform, read_policy
from cardcore._bindings.threads cimport run_in_chunks
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, Rng, seed_rng
from cardcore.games.history cimport History, World
from cardcore.games.vtable cimport PLAYOUT_BLOCK, PlayoutKernel
from cardcore.network.dealing cimport deal_world
from cardcore.network.shared_prefix cimport Playout
from cardcore.policies.playouts cimport Rollouts, new_rollouts, play_out
from cardcore.policies.profile cimport NETWORK_BLOCK, Profile

cdef enum:
    RANDOM_CHUNK = 64 * PLAYOUT_BLOCK
    MOST_SHARING = 256  # playouts from one state that share their first moves
    MODEL_CHUNK = 2048

# It has its own copy of the world, since another thread may play on while the GIL is free.
cdef struct PlayoutJob:
    World world
    PlayoutKernel kernel  # for random play
    Profile* profile  # for any other
    bint shuffles
    uint64_t seed
    uint64_t first
    int16_t* scores


cdef void play_at_random(void* context, uint64_t row, uint64_t count) noexcept nogil:
    cdef const PlayoutJob* run = <const PlayoutJob*>context
    cdef int16_t* scores = run.scores + row * run.world.position.turn.players
    run.kernel(&run.world.position, run.seed, run.first + row, count, scores)


cdef inline void seed_playout(const PlayoutJob* run, uint64_t row, Rng* rng) noexcept nogil:
    seed_rng(rng, run.seed, FOR_SIMULATE if run.shuffles else FOR_PLAYOUTS, run.first + row)


cdef void play_by_policy(void* context, uint64_t first_row, uint64_t count) noexcept nogil:
    cdef const PlayoutJob* run = <const PlayoutJob*>context
    cdef Rollouts rollouts = new_rollouts(run.profile, count, 0, NULL)
    cdef uint64_t row
    cdef int index
    for index in range(rollouts.count):
        row = first_row + index
        seed_playout(run, row, &rollouts.rngs[index])
        if run.shuffles:
            deal_world(
                run.profile.rules, &run.world.position, run.first + row, &rollouts.rngs[index],
                rollouts.worlds[index],
            )
        else:
            rollouts.worlds[index][0] = run.world
    play_out(run.profile, &rollouts)
    for index in range(rollouts.count):
        run.profile.rules.scores(
            &rollouts.worlds[index].position, run.scores + (first_row + index) * run.profile.players
        )
    free(rollouts.worlds)


cdef void play_with_shared_prefix(void* context, uint64_t first_row, uint64_t count) noexcept nogil:
    cdef const PlayoutJob* run = <const PlayoutJob*>context
    cdef Playout playouts[MOST_SHARING]
    cdef uint64_t index
    for index in range(count):
        seed_playout(run, first_row + index, &playouts[index].rng)
        playouts[index].scores = run.scores + (first_row + index) * run.profile.players
    run.profile.learning.play_out_from(run.profile.networks[0], &run.world, playouts, count)


cdef object finish_run(PlayoutJob* run, Engine engine, policy, n, seed, threads, out):
    cdef uint64_t count = read_count(n)
    cdef int thread_count = read_threads(threads)
    cdef Policies policies = None if is_uniform(policy) else read_policy(engine, policy)
    run.seed = read_seed(seed)
    cdef Output scores = open_output(out, (count, engine.shape.players), np.int16)
    cdef Output found
    run.scores = <int16_t*>scores.data
    run.kernel = engine.playouts.from_shuffles if run.shuffles else engine.playouts.from_position
    run.profile = NULL if policies is None else &policies.profile
    if policies is None:
        run_in_chunks(play_at_random, run, count, RANDOM_CHUNK, thread_count)
    elif run.profile.call_model != NULL:
        # A model that fails leaves the caller's array as it was.
        found = open_output(None, (count, engine.shape.players), np.int16)
        run.scores = <int16_t*>found.data
        policies.run(play_by_policy, run, count, 1, NETWORK_BLOCK, MODEL_CHUNK)
        np.asarray(scores.array)[...] = found.array
    elif run.shuffles:
        policies.run(play_by_policy, run, count, thread_count)
    else:
        sharing = min(count // thread_count + 1, <uint64_t>MOST_SHARING)
        policies.run(play_with_shared_prefix, run, count, thread_count, sharing)
    return scores.array


cdef object play_out_from(Engine engine, const History* history, policy, n, seed, threads, out):
    cdef PlayoutJob run
    run.world.position = history.position
    run.shuffles = False
    run.first = 0
    if not is_uniform(policy):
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
    cdef PlayoutJob run
    run.world.position = engine.blank
    run.shuffles = True
    run.first = read_count(first)
    if run.first % PLAYOUT_BLOCK:
        raise ValueError(f"first must be a multiple of {PLAYOUT_BLOCK}, not {run.first}")
    return finish_run(&run, engine, policy, n, seed, threads, out)


cdef enum:
    LOWEST = -32768
    VALUES = 65536

LOWEST_SCORE = LOWEST
SCORE_VALUES = VALUES


def count_scores(scores not None, counts not None):
    """Add 1 to `counts[seat, score - LOWEST_SCORE]` for each score of a (deals, seats) array.

    NumPy's bincount would take a good part of the time that playing the deals takes.
    """
    cdef Py_ssize_t deals, seats, deal, seat
    deals, seats = np.shape(scores)
    cdef Output source = open_output(scores, (deals, seats), np.int16)
    cdef Output target = open_output(counts, (seats, VALUES), np.int64)
    cdef const int16_t* score = <const int16_t*>source.data
    cdef int64_t* count_of = <int64_t*>target.data - LOWEST
    if seats == 0:
        return
    with nogil:
        for deal in range(deals):
            for seat in range(seats):
                count_of[seat * VALUES + score[deal * seats + seat]] += 1
