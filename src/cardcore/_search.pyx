"""Runs the solver, and the search without a tree, for Python."""

import numpy as np

cimport cython
from libc.math cimport lrint
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from cardcore._cpu cimport kernel_table
from cardcore._kernels.solver_table cimport Solution, Solving
from cardcore._state cimport State, list_of_moves
from cardcore._view cimport View, Worlds, believed_worlds
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves, has_move
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SEARCH, Rng, random_word, seed_rng
from cardcore.belief.source cimport WorldSource
from cardcore.cpython._arguments cimport Output, open_output, read_int, read_seed
from cardcore.cpython._engine cimport read_move, read_seat
from cardcore.cpython._models cimport Model, open_model, play_out_by_model, reserve
from cardcore.cpython._network cimport CompiledPolicy, chooser_of
from cardcore.games.history cimport World
from cardcore.games.position cimport AnyPosition
from cardcore.parts.turn cimport PHASE_PASS
from cardcore.search.budget cimport Budget, count_simulation, has_spent, read_clock, start_budget
from cardcore.search.interfaces cimport Chooser, Evaluator, playout_evaluator
from cardcore.search.priors cimport Priors
from cardcore.search.reading cimport STRATA, Pool, Reader, add_world, draw_from_pool, effective_size
from cardcore.search.repicking cimport Repicking, repicking_source
from cardcore.search.touching cimport merge_touching

cdef enum:
    POOL_SIZE = 1 << 14
    MODEL_ROWS = 2048


def solve(State state not None, seat, max_nodes):
    """Return the seat's value, the value of each legal move, and the nodes searched."""
    cdef int hero = read_seat(state.engine, seat)
    cdef Solution solution
    solution.max_nodes = read_int(max_nodes, "max_nodes", 0, INT64_MAX)
    cdef AnyPosition position = state.so_far.position
    cdef MoveSet legal = state.so_far.legal
    cdef const Solving* kernel = <const Solving*>kernel_table("solver", position.turn.kind)
    cdef double players = position.turn.players
    cdef int move
    with nogil:
        kernel.solve(&position, hero, &solution)
    move_values = {
        move: solution.move_values[move] / players
        for move in range(MAX_MOVES)
        if has_move(&legal, move)
    }
    return solution.value / players, move_values, solution.nodes


cdef Budget read_budget(object count, object nanoseconds) except *:
    return start_budget(
        read_int(count, "a count", 1, 2**62), read_int(nanoseconds, "nanoseconds", 0, 2**62)
    )


@cython.final
cdef class FlatSearch:
    """Tries a view's moves in shared worlds, and adds up the viewer's values by stratum.

    A value is a return times the number of seats, so that sums are exact. Calls that take a count
    and nanoseconds stop at whichever comes first, and 0 nanoseconds are no limit. One thread uses
    one search.
    """

    cdef View view
    cdef Worlds worlds
    cdef object policy  # keeps the chooser's network alive
    cdef object model  # which plays out in place of the chooser, or None
    cdef Chooser chooser
    cdef float temperature  # of the playouts
    cdef Pool pool
    cdef Repicking repicking
    cdef const WorldSource* source
    cdef Rng rng
    cdef Output sums
    cdef bint is_busy
    cdef readonly int64_t drawn  # worlds so far. World i is in stratum i % STRATA

    def __cinit__(self, View view not None, seed, policy, beliefs, float temperature):
        if count_moves(&view.so_far.legal) == 0:
            raise ValueError("the view has no move to search for")
        seed_rng(&self.rng, read_seed(seed), FOR_SEARCH, view.key())
        self.view = view
        self.policy = policy
        self.model = None if isinstance(policy, CompiledPolicy) else policy
        chooser_of(view.engine, policy if self.model is None else None, &self.chooser)
        self.temperature = temperature
        self.worlds = believed_worlds(view, beliefs)
        self.source = &self.worlds.sampler.source
        if view.so_far.position.turn.phase == PHASE_PASS:
            self.repicking = repicking_source(self.source, &self.chooser)
            self.source = &self.repicking.source
        shape = view.engine.shape.num_moves, <int>STRATA
        self.sums = open_output(np.zeros(shape, np.int64), shape, np.int64)

    def __dealloc__(self):
        free(self.pool.worlds)
        free(self.pool.weight_so_far)

    def chances(self):
        """Return a dict from each move to the policy's chance for it.

        Of moves that are the same in every world it has the lowest, with the chances of all.
        """
        cdef Priors priors
        cdef Model model
        cdef World world
        cdef Rng rng = self.rng
        self.worlds.sampler.source.draw_world(&self.worlds.sampler.source, &rng, &world)
        if self.model is None:
            priors.count = self.chooser.weigh_moves(
                &world, &self.chooser, priors.moves, priors.chances
            )
        else:
            model = open_model(self.view.engine, self.model, 1)
            model.questions.world, model.questions.legal = &world, self.view.so_far.legal
            model.answer(1)
            priors = model.questions.priors
        merge_touching(self.chooser.rules, &world, &priors)
        return {priors.moves[index]: priors.chances[index] for index in range(priors.count)}

    def totals(self):
        """Return the sums of values so far, of shape (num_moves, strata)."""
        return self.sums.array.copy()

    def read(self, policy, float temperature, choices, nanoseconds, double enough):
        """Weigh the worlds by the others' moves, until they are worth `enough` even ones."""
        cdef Budget budget = read_budget(choices, nanoseconds)
        cdef Reader reader
        memset(&reader, 0, sizeof(reader))
        chooser_of(self.view.engine, policy, &reader.chooser)
        reader.chooser.temperature = temperature
        reader.sampler = self.worlds.sampler
        reader.seat = self.view.info.seat
        reader.received = self.view.info.received
        self.claim()
        try:
            if self.pool.worlds == NULL:
                self.pool.worlds = <World*>malloc(POOL_SIZE * sizeof(World))
            if self.pool.weight_so_far == NULL:
                self.pool.weight_so_far = <double*>malloc(POOL_SIZE * sizeof(double))
            if self.pool.worlds == NULL or self.pool.weight_so_far == NULL:
                raise MemoryError("there is no memory for a pool of worlds")
            with nogil:
                fill_pool(&self.pool, &reader, &self.rng, &budget, enough)
        finally:
            self.is_busy = False
        if self.pool.size:
            self.pool.source.draw_world = draw_from_pool
            self.source = &self.pool.source

    def play_out(self, moves, playouts, nanoseconds):
        """Play each move out in one new world after another. A world is always finished."""
        cdef Budget budget = read_budget(playouts, nanoseconds)
        cdef Chooser chooser = self.chooser
        cdef Evaluator evaluator = playout_evaluator(&chooser)
        cdef bytes tried = self.read_moves(moves)
        cdef const uint8_t* listed = tried
        cdef int count = len(tried)
        chooser.temperature = self.temperature
        self.claim()
        try:
            while budget.done == 0 or not has_spent(&budget, 1, 1):
                if self.model is not None:
                    self.try_by_model(listed, count, &budget)
                    continue
                with nogil:
                    self.try_by_evaluator(&evaluator, listed, count, &budget)
        finally:
            self.is_busy = False

    def solve_world(self, max_nodes):
        """Add the solver's values in one more world, and return the nodes that it took."""
        cdef int kind = self.view.so_far.position.turn.kind
        cdef const Solving* kernel = <const Solving*>kernel_table("solver", kind)
        cdef Solution solution
        cdef World world
        cdef int move
        solution.max_nodes = read_int(max_nodes, "max_nodes", 0, INT64_MAX)
        self.claim()
        try:
            with nogil:
                self.draw(&world)
                kernel.solve(&world.position, self.view.info.seat, &solution)
        except BaseException:
            self.drawn -= 1
            raise
        finally:
            self.is_busy = False
        for move in list_of_moves(self.view.so_far.legal):
            self.add_value(move, self.drawn - 1, solution.move_values[move])
        return solution.nodes

    def forget(self):
        """Drop the values so far."""
        self.sums.array.fill(0)
        self.drawn = 0

    cdef int claim(self) except -1:
        if self.is_busy:
            raise RuntimeError("this search is in use by another call")
        self.is_busy = True
        return 0

    cdef bytes read_moves(self, object moves):
        ids = [read_move(self.view.engine, move) for move in moves]
        if not ids or not all([has_move(&self.view.so_far.legal, move) for move in ids]):
            raise ValueError("there must be moves to try, and all must be legal")
        return bytes(ids)

    cdef void draw(self, World* world) noexcept nogil:
        self.pool.stratum = self.drawn % STRATA
        self.source.draw_world(self.source, &self.rng, world)
        self.drawn += 1

    cdef void add_value(self, int move, int64_t world, int64_t value) noexcept nogil:
        (<int64_t*>self.sums.data)[move * STRATA + world % STRATA] += value

    cdef void begin_playouts(self, World* world, Rng* rng) noexcept nogil:
        """All moves share a world and its random numbers, so that luck cancels out between them."""
        self.draw(world)
        seed_rng(rng, random_word(&self.rng), FOR_PLAYOUTS, 0)

    cdef int try_by_evaluator(
        self, const Evaluator* evaluator, const uint8_t* moves, int count, Budget* budget
    ) except -1 nogil:
        cdef int players = self.view.so_far.position.turn.players
        cdef float returns[MAX_SEATS]
        cdef World world, after
        cdef Rng shared, rng
        cdef MoveSet legal
        cdef int index
        while True:
            self.begin_playouts(&world, &shared)
            for index in range(count):
                after, rng = world, shared
                self.chooser.rules.advance(&after, moves[index], &legal)
                evaluator.value(&after, evaluator, &rng, returns)
                self.add_value(
                    moves[index], self.drawn - 1, lrint(returns[self.view.info.seat] * players)
                )
                count_simulation(budget)
            if has_spent(budget, 1, 1):
                return 0

    cdef int try_by_model(self, const uint8_t* moves, int count, Budget* budget) except -1:
        """Try one batch of worlds. Batches start small where the budget is a time."""
        cdef int players = self.view.so_far.position.turn.players
        cdef int64_t left = budget.simulations - budget.done
        cdef int64_t wanted = budget.done + 1 if budget.nanoseconds else left
        cdef int rows = (min(wanted, <int64_t>MODEL_ROWS) + count - 1) // count * count
        cdef Output world_memory = reserve(rows, sizeof(World))
        cdef Output rng_memory = reserve(rows, sizeof(Rng))
        cdef World* worlds = <World*>world_memory.data
        cdef Rng* rngs = <Rng*>rng_memory.data
        cdef int64_t first = self.drawn
        cdef double returns[MAX_SEATS]
        cdef MoveSet legal
        cdef int row
        for row in range(rows):
            if row % count == 0:
                self.begin_playouts(&worlds[row], &rngs[row])
            else:
                worlds[row], rngs[row] = worlds[row - 1], rngs[row - 1]
        for row in range(rows):
            self.chooser.rules.advance(&worlds[row], moves[row % count], &legal)
        play_out_by_model(self.view.engine, self.model, worlds, rngs, rows)
        for row in range(rows):
            self.chooser.rules.returns(&worlds[row].position, returns)
            self.add_value(
                moves[row % count], first + row // count,
                lrint(returns[self.view.info.seat] * players),
            )
            count_simulation(budget)
        read_clock(budget)
        return 0


cdef int fill_pool(
    Pool* pool, Reader* reader, Rng* rng, Budget* budget, double enough
) except -1 nogil:
    """Each world and each move that is weighed counts as a simulation."""
    while pool.size < POOL_SIZE and effective_size(pool) < enough:
        add_world(pool, reader, rng)
        while budget.done < reader.tried + reader.weighed:
            count_simulation(budget)
        if has_spent(budget, 1, 1):
            break
    return 0
