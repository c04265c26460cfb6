"""Runs the search without a tree, for Python."""

import numpy as np

cimport cython
from libc.math cimport lrint
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memset

from cardcore._bindings.arguments cimport Output, open_output, read_int, read_seed
from cardcore._bindings.engine cimport read_move
from cardcore._bindings.models cimport Model, open_model, play_out_by_model, reserve
from cardcore._bindings.network cimport CompiledPolicy, chooser_of, learning_kernel
from cardcore._bindings.reading cimport Reading, read_quota
from cardcore._bindings.sharing cimport end_claim, try_claim
from cardcore._bindings.solver cimport solve_moves
from cardcore._bindings.state cimport list_of_moves
from cardcore._bindings.view cimport View, Worlds, believed_worlds
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES, MoveSet, count_moves, has_move
from cardcore.base.rng cimport FOR_PLAYOUTS, FOR_SEARCH, Rng, random_word, seed_rng
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport World
from cardcore.inference.repicking cimport Repicking, repicking_source
from cardcore.inference.swapping cimport Swapping
from cardcore.parts.turn cimport PHASE_PASS
from cardcore.search.interfaces cimport Chooser, Evaluator, playout_evaluator
from cardcore.policies.priors cimport Priors
from cardcore.search.quota cimport Quota, count_simulation, has_spent, read_clock
from cardcore.search.touching cimport merge_touching

cdef enum:
    # Values are added up in so many groups of worlds, whose spread gives their error.
    GROUPS = 32
    MODEL_ROWS = 2048


@cython.final
cdef class FlatSearch:
    """Tries a view's moves in shared worlds, and adds up the viewer's values by group.

    A value is a return times the number of seats, so that sums are exact. With a `horizon` above 0,
    a policy's critic judges a playout after so many moves, and its values are rounded. Calls that
    take a count and nanoseconds stop at whichever comes first, and 0 nanoseconds are no limit. One
    thread uses one search. `beliefs` is None, a callable that gives weights, or a `Reading`.
    """

    cdef View view
    cdef Worlds worlds
    cdef Reading reading  # or None
    cdef object policy  # keeps the chooser's network alive
    cdef object model  # which plays out in place of the chooser, or None
    cdef Chooser chooser
    cdef float temperature  # of the playouts
    cdef int horizon
    cdef Repicking repicking
    cdef Swapping swapping
    cdef const WorldSource* source
    cdef Rng first_rng, rng
    cdef Output sums
    cdef bint is_busy
    cdef readonly int64_t drawn  # worlds so far. World i is in group i % GROUPS

    def __cinit__(self, View view not None, seed, policy, beliefs, float temperature, int horizon):
        if count_moves(&view.so_far.legal) == 0:
            raise ValueError("the view has no move to search for")
        seed_rng(&self.rng, read_seed(seed), FOR_SEARCH, view.key())
        self.first_rng = self.rng
        self.view = view
        self.policy = policy
        self.model = None if isinstance(policy, CompiledPolicy) else policy
        chooser_of(view.engine, policy if self.model is None else None, &self.chooser)
        self.temperature = temperature
        self.horizon = horizon if self.chooser.network != NULL else 0
        if isinstance(beliefs, Reading):
            self.reading = beliefs
            if self.reading.view is not view:
                raise ValueError("the reading is of another view")
            self.worlds, self.source = self.reading.worlds, self.reading.open_source(&self.swapping)
        else:
            self.worlds = believed_worlds(view, beliefs)
            self.source = &self.worlds.sampler.source
        if view.so_far.position.turn.phase == PHASE_PASS:
            self.repicking = repicking_source(self.source, &self.chooser)
            self.source = &self.repicking.source
        shape = view.engine.shape.num_moves, <int>GROUPS
        self.sums = open_output(np.zeros(shape, np.int64), shape, np.int64)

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
            priors.count = self.chooser.move_probabilities(
                &world, &self.chooser, priors.moves, priors.chances
            )
        else:
            model = open_model(self.view.engine, self.model, 1)
            model.requests.world, model.requests.legal = &world, self.view.so_far.legal
            model.evaluate(1)
            priors = model.requests.priors
        merge_touching(self.chooser.rules, &world, &priors)
        return {priors.moves[index]: priors.chances[index] for index in range(priors.count)}

    def totals(self):
        """Return the sums of values so far, of shape (num_moves, groups)."""
        return self.sums.array.copy()

    def play_out(self, moves, playouts, nanoseconds):
        """Play each move out in one new world after another. A world is always finished."""
        cdef Quota quota = read_quota(playouts, nanoseconds)
        cdef Chooser chooser = self.chooser
        cdef Evaluator evaluator = playout_evaluator(&chooser)
        cdef bytes tried = self.read_moves(moves)
        cdef const uint8_t* listed = tried
        cdef int count = len(tried)
        chooser.temperature = self.temperature
        if self.horizon:
            evaluator = Evaluator(learning_kernel().value_by_critic, &chooser, self.horizon)
        self.claim()
        try:
            while quota.done == 0 or not has_spent(&quota, 1, 1):
                if self.model is not None:
                    self.try_by_model(listed, count, &quota)
                    continue
                with nogil:
                    self.try_by_evaluator(&evaluator, listed, count, &quota)
        finally:
            end_claim(&self.is_busy)

    def solve_world(self, max_nodes):
        """Add the solver's values in one more world, and return the nodes that it took."""
        cdef int values[MAX_MOVES]
        cdef World world
        cdef int move
        limit = read_int(max_nodes, "max_nodes", 0, INT64_MAX)
        self.claim()
        try:
            with nogil:
                self.draw(&world)
            nodes = solve_moves(&world.position, self.view.info.seat, limit, values).nodes
            for move in list_of_moves(self.view.so_far.legal):
                self.add_value(move, self.drawn - 1, values[move])
        except BaseException:
            self.drawn -= 1
            raise
        finally:
            end_claim(&self.is_busy)
        return nodes

    def forget(self):
        """Start again, as if no world had been drawn."""
        self.claim()
        memset(self.sums.data, 0, self.sums.buffer.len)
        self.drawn = self.swapping.drawn = 0
        self.rng = self.first_rng
        end_claim(&self.is_busy)

    cdef int claim(self) except -1:
        if not try_claim(&self.is_busy):
            raise RuntimeError("this search is in use by another call")
        return 0

    cdef bytes read_moves(self, object moves):
        ids = [read_move(self.view.engine, move) for move in moves]
        if not ids or not all([has_move(&self.view.so_far.legal, move) for move in ids]):
            raise ValueError("there must be moves to try, and all must be legal")
        return bytes(ids)

    cdef void draw(self, World* world) noexcept nogil:
        self.source.draw_world(self.source, &self.rng, world)
        self.drawn += 1

    cdef void add_value(self, int move, int64_t world, int64_t value) noexcept nogil:
        (<int64_t*>self.sums.data)[move * GROUPS + world % GROUPS] += value

    cdef void begin_playouts(self, World* world, Rng* rng) noexcept nogil:
        """All moves share a world and its random numbers, so that luck cancels out between them."""
        self.draw(world)
        seed_rng(rng, random_word(&self.rng), FOR_PLAYOUTS, 0)

    cdef int try_by_evaluator(
        self, const Evaluator* evaluator, const uint8_t* moves, int count, Quota* quota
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
                count_simulation(quota)
            if has_spent(quota, 1, 1):
                return 0

    cdef int try_by_model(self, const uint8_t* moves, int count, Quota* quota) except -1:
        """Try one batch of worlds. Batches start small where the quota is a time."""
        cdef int players = self.view.so_far.position.turn.players
        cdef int64_t left = quota.simulations - quota.done
        cdef int64_t wanted = quota.done + 1 if quota.nanoseconds else left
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
            count_simulation(quota)
        read_clock(quota)
        return 0
