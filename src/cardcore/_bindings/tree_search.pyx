"""The tree search of `cardcore.search`, `from_model` and `ismcts`, from many roots at once."""

import numpy as np

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint64_t

from cardcore._bindings.arguments cimport Output, open_output, read_int, read_seed, read_threads
from cardcore._bindings.batch_input cimport is_same_game, read_temperature
from cardcore._bindings.engine cimport Engine, checked_engine
from cardcore._bindings.models cimport Model, reserve
from cardcore._bindings.policies cimport Policies, read_policy
from cardcore._bindings.state cimport State
from cardcore._bindings.threads cimport run_in_chunks
from cardcore._bindings.view cimport View, Worlds, believed_worlds, fill_known_world
from cardcore.base.clock cimport clock_now
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport count_moves
from cardcore.base.rng cimport Rng, hash_in
from cardcore.games.history cimport World
from cardcore.games.position cimport has_tricks
from cardcore.parts.turn cimport PHASE_PASS
from cardcore.policies.profile cimport NETWORK_BLOCK, Request, evaluate
from cardcore.search.params cimport GUMBEL, PUCT, SearchParams, default_params
from cardcore.search.root_rules cimport Root, open_root, solve_root, write_targets
from cardcore.search.tree cimport (
    LEAST_BYTES,
    Edge,
    Simulation,
    Tree,
    bytes_for,
    edges_of,
    mean_of,
    open_tree,
)
from cardcore.search.waves cimport (
    Searcher,
    Wave,
    back_up_wave,
    draw_world,
    play_leaves_out,
    plays_uniformly,
    select_leaves,
)

from cardcore._basics.arguments import MAX_COUNT
from cardcore._bindings.batch import Batch
from cardcore._bindings.models import OutOfTime
from cardcore.errors import quote

MOST_SIMULATIONS = 10**7

cdef enum:
    # All that a search takes. Besides its tree, a root has its simulations and its results.
    MOST_GIBIBYTES = 4
    BYTES_BESIDE_TREE = 12288
    # What 4A4's samplers take at most. A trick game's uniform one is small, and its view has it.
    RANK_SAMPLER_BYTES = 53248
    RANK_WEIGHTS_BYTES = 24576
    BYTES_BESIDE_DP_TABLE = 8192
    # Roots are searched in groups, whose waves together have about this many simulations.
    LEAST_ROWS = 2048
    MOST_ROWS = 1 << 16
    # What the user's sampler is asked for. Further simulations use the same worlds again.
    FIRST_GIVEN_WORLDS = 16
    MOST_GIVEN_WORLDS = 4096
    # Native waves come up for Ctrl-C after so many.
    WAVES_PER_TURN = 32
    NANOSECONDS_PER_LEAF = 1000  # of the time limit, that max^n may take


cdef inline bint is_late(const SearchParams* params) noexcept nogil:
    return params.deadline and clock_now() >= params.deadline


cdef void run_native_waves(void* context, uint64_t first, uint64_t count) noexcept nogil:
    """A job over searchers. It leaves the group's size above 0 if there is more to do."""
    cdef Wave* group = <Wave*>context
    cdef const SearchParams* params = group.searchers.root.tree.params
    cdef size_t skipped = first * params.most_wave
    cdef Wave wave = Wave(
        group.guide, group.rollout_policy, group.redraws_picks, group.critic_limit,
        group.searchers + first, count, 0, group.sims + skipped, group.requests + skipped,
        group.worlds + skipped, group.rngs + skipped, group.values + skipped * MAX_SEATS,
    )
    for _ in range(WAVES_PER_TURN):
        play_leaves_out(&wave, 0, select_leaves(&wave))
        back_up_wave(&wave)
        if wave.size == 0 or is_late(params):
            return
    group.size = 1


@cython.final
@cython.internal
cdef class Search:
    """One call's settings, and the memory that one group of roots after another uses."""

    cdef Engine engine
    cdef SearchParams params
    cdef Policies guide, rollout_policy
    cdef bint has_policy  # whether the caller named the rollout policy
    cdef object model, beliefs, sampler
    cdef uint64_t seed
    cdef int threads
    cdef Wave wave
    cdef char* trees
    cdef size_t tree_size
    cdef Output memory
    cdef list owners  # of the group's worlds

    cdef int prepare(self, model, policy, Py_ssize_t most_roots) except -1:
        cdef Py_ssize_t rows = most_roots * self.params.most_wave
        cdef Wave* wave = &self.wave
        self.model, self.has_policy = model, policy is not None
        self.guide = read_policy(self.engine, model)
        if policy is None:
            policy = "uniform" if self.guide.profile.call_model != NULL else model
        self.rollout_policy = read_policy(self.engine, policy)
        wave.guide, wave.rollout_policy = &self.guide.profile, &self.rollout_policy.profile
        if self.params.uses_values and wave.guide.networks[0] != NULL:
            wave.critic_limit = self.guide.critic_limit()
            self.params.c_visit = self.params.c_visit_of_policy
        # In one block, which is then large enough to get the system's huge pages.
        each = sizeof(Simulation) + sizeof(Request) + sizeof(World*) + sizeof(Rng)
        each = (each + MAX_SEATS * sizeof(float)) * self.params.most_wave
        self.memory = reserve(most_roots, sizeof(Searcher) + self.tree_size + each)
        wave.searchers = <Searcher*>self.memory.data
        self.trees = <char*>(wave.searchers + most_roots)
        wave.sims = <Simulation*>(self.trees + most_roots * self.tree_size)
        wave.requests = <Request*>(wave.sims + rows)
        wave.worlds = <World**>(wave.requests + rows)
        wave.rngs = <Rng*>(wave.worlds + rows)
        wave.values = <float*>(wave.rngs + rows)
        return 0

    cdef list sampled_states(self, Searcher* searcher, View view, int count, uint64_t seed):
        number = searcher.root.tree.number
        try:
            given = self.sampler(view, count, seed)
        except Exception as error:
            error.add_note(f"cardcore was calling the sampler for root {number}")
            raise
        try:
            batch = Batch.from_worlds(view, given, seed)
            if len(batch) != count:
                raise ValueError(f"it was asked for {count:,}, and gave {len(batch):,}")
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"the sampler's worlds for root {number}: {error}") from None
        searcher.has_given_picks = isinstance(given, Batch)
        return [batch.state(row) for row in range(count)]

    cdef int ask_sampler(self, Searcher* searcher, View view) except -1:
        """Under a time limit it asks for twice as many again, until a fifth of the time is gone."""
        cdef int most = min(self.params.simulations, <int64_t>MOST_GIVEN_WORLDS)
        cdef int64_t start = clock_now()
        cdef list states = []
        cdef State state
        while not states or (
            len(states) < most and 5 * (clock_now() - start) < self.params.deadline - start
        ):
            count = max(len(states), FIRST_GIVEN_WORLDS) if self.params.deadline else most
            seed = hash_in(searcher.seed, len(states)) >> 1
            states += self.sampled_states(searcher, view, count, seed)
        cdef Output memory = reserve(len(states), sizeof(World))
        cdef World* world = <World*>memory.data
        self.owners.append(memory)
        searcher.given, searcher.num_given = world, len(states)
        for state in states:
            world.position, world.deal = state.so_far.position, state.so_far.deal
            world.target = self.engine.match_target
            self.engine.rules.replay_with_facts(
                &world.position, &world.facts, &world.deal, state.so_far.moves, state.so_far.length
            )
            world += 1
        return 0

    cdef int open_searcher(self, int index, View view, Py_ssize_t number, uint64_t luck) except -1:
        """Also ask for the root's priors."""
        cdef Searcher* searcher = &self.wave.searchers[index]
        cdef Simulation* start = &self.wave.sims[index]
        cdef Request* request = &self.wave.requests[index]
        cdef Tree* tree = &searcher.root.tree
        cdef Worlds worlds
        open_tree(tree, self.trees + index * self.tree_size, self.tree_size)
        tree.rules, tree.params = self.engine.rules, &self.params
        tree.number, tree.seat = number, view.info.seat
        searcher.seed, searcher.viewer = hash_in(hash_in(self.seed, view.key()), luck), &view.info
        searcher.num_given, searcher.has_given_picks = 0, False
        request.world, request.legal, request.owner = &start.world, view.so_far.legal, number
        if self.params.simulations == 0:
            fill_known_world(view, &start.world)
            return 0
        try:
            worlds = believed_worlds(view, self.beliefs)
        except Exception as error:
            error.add_note(f"cardcore was applying the beliefs to root {number}")
            raise
        self.owners.append(worlds)
        searcher.sampler, tree.worlds = worlds.sampler, worlds.sampler.count
        if self.sampler is not None:
            self.ask_sampler(searcher, view)
        draw_world(searcher, 0, &start.world, &start.rng)
        return 0

    cdef int open_group(self, list views, list streams, Py_ssize_t first) except -1:
        cdef Wave* wave = &self.wave
        cdef const World* world
        cdef Root* root
        cdef int index
        self.owners, wave.num_searchers, wave.redraws_picks = [], len(views), False
        for index in range(wave.num_searchers):
            PyErr_CheckSignals()
            self.open_searcher(index, views[index], first + index, streams[index])
        evaluate(wave.guide, wave.requests, wave.num_searchers)
        self.guide.check()
        if wave.requests.has_values and not self.has_policy:
            # Nothing is played out, so the model makes the picks.
            self.rollout_policy = read_policy(self.engine, self.model)
            wave.rollout_policy = &self.rollout_policy.profile
        for index in range(wave.num_searchers):
            root, world = &wave.searchers[index].root, &wave.sims[index].world
            open_root(root, world, &wave.requests[index].priors, wave.searchers[index].seed)
            if world.position.turn.phase == PHASE_PASS:
                wave.redraws_picks = not plays_uniformly(wave.rollout_policy)
            elif root.tree.worlds == 1:
                PyErr_CheckSignals()
                with nogil:
                    solve_root(root, world)
        return 0

    cdef int run(self) except -1:
        cdef Wave* wave = &self.wave
        cdef bint has_model = wave.guide.call_model or wave.rollout_policy.call_model
        cdef int playouts, chunk = max(1, NETWORK_BLOCK // self.params.most_wave)
        wave.size = self.params.simulations > 0
        while wave.size:
            if has_model:
                PyErr_CheckSignals()
                with nogil:
                    playouts = select_leaves(wave)
                self.guide.check()
                self.rollout_policy.run(play_leaves_out, wave, playouts, self.threads)
                back_up_wave(wave)
            else:
                wave.size = 0
                run_in_chunks(run_native_waves, wave, wave.num_searchers, chunk, self.threads)
                PyErr_CheckSignals()
            self.rollout_policy.check()
            if is_late(&self.params):
                break
        return 0


cdef int64_t bytes_of_samplers(Engine game, bint has_beliefs) except -1:
    """The most that a root's worlds take."""
    if not has_tricks(&game.blank):
        return RANK_SAMPLER_BYTES + (RANK_WEIGHTS_BYTES if has_beliefs else 0)
    if not has_beliefs:
        return 0
    # The DP table is largest before the first card, and has a threshold between each two piles.
    others = game.players - 1
    face_down = game._deck_mask.bit_count() - game.players * game._hand_size
    points = (game._hand_size + 1) ** others * (face_down + 1)
    return BYTES_BESIDE_DP_TABLE + points * (others - (face_down == 0)) * sizeof(int32_t)


cpdef int64_t most_roots(game, simulations, bint has_beliefs, bint has_sampler) except -1:
    """Return how many roots one search has room for."""
    cdef int64_t budget = read_int(simulations, "simulations", 0, MOST_SIMULATIONS)
    cdef int64_t beside = BYTES_BESIDE_TREE + bytes_of_samplers(checked_engine(game), has_beliefs)
    beside += has_sampler * min(budget, <int64_t>MOST_GIVEN_WORLDS) * sizeof(World)
    return (<int64_t>MOST_GIBIBYTES << 30) // (bytes_for(budget) + beside)


def check_room(game, count, simulations, has_beliefs, has_sampler):
    """Raise `ValueError` if one search has no room for so many roots."""
    room = most_roots(game, simulations, has_beliefs, has_sampler)
    if count > room:
        worlds = " with beliefs" if has_beliefs else " with a sampler" if has_sampler else ""
        raise ValueError(
            f"a search takes at most {MOST_GIBIBYTES} GiB of memory, which at {simulations:,} "
            f"simulations{worlds} is a limit of {room:,} roots, not {count:,}"
        )


def checked_temperature(temperature):
    """Return a temperature as a float."""
    return read_temperature(temperature)


cdef Engine game_of(list views):
    cdef Engine engine = None
    cdef View view
    if not views:
        raise ValueError("roots is empty: there must be a view to search from")
    for root, given in enumerate(views):
        if not isinstance(given, View):
            raise TypeError(
                f"root {root} must be a View, such as state.view(state.player), not {quote(given)}"
            )
        view = given
        if root == 0:
            engine = view.engine
        elif not is_same_game(view.engine, engine):
            raise ValueError(f"root {root} is of {view.engine!r}, and root 0 of {engine!r}")
        if count_moves(&view.so_far.legal) == 0:
            why = f"it is seat {view.seat}'s view, and seat {view.player} is to move"
            raise ValueError(
                f"root {root} has no move to make: {'the deal is over' if view.is_over else why}"
            )
    return engine


def search(
    list views, model, simulations, seed, beliefs, sampler, threads, policy, temperature,
    streams=None,
):
    """Return moves, visits, values and targets. With no simulations they are the model's own."""
    cdef Search search = Search.__new__(Search)
    cdef int64_t budget = read_int(simulations, "simulations", 0, MOST_SIMULATIONS)
    cdef Py_ssize_t size = len(views)
    cdef Py_ssize_t row, first = 0
    cdef const Root* root
    cdef const Edge* edge
    cdef int index
    search.params, search.tree_size = default_params(GUMBEL, budget), bytes_for(budget)
    search.threads, search.params.temperature = read_threads(threads), read_temperature(temperature)
    search.engine, search.seed = game_of(views), read_seed(seed)
    search.beliefs, search.sampler = beliefs, sampler
    check_room(search.engine, size, budget, beliefs is not None, sampler is not None)
    cdef Py_ssize_t rows = min(max(4 * size, LEAST_ROWS * search.threads), <Py_ssize_t>MOST_ROWS)
    cdef Py_ssize_t group = min(size, rows // search.params.most_wave)
    search.prepare(model, policy, group)
    search.guide.name_items("root", NULL)
    if streams is None:
        # A root's luck depends on no other root, except that twins do not share theirs.
        repeats, streams = {}, []
        for view in views:
            key = view.key()
            repeats[key] = repeats.get(key, 0) + 1
            streams.append(repeats[key])
    cdef int width = search.engine.shape.num_moves
    cdef tuple shape = (size, width)
    cdef Output moves = open_output(None, (size,), np.int64)
    cdef Output visits = open_output(np.zeros(shape, np.int64), shape, np.int64)
    cdef Output values = open_output(np.full(shape, NAN), shape, np.float64)
    cdef Output targets = open_output(np.zeros(shape), shape, np.float64)
    while first < size:
        search.open_group(views[first:first + group], streams[first:first + group], first)
        search.run()
        for row in range(first, first + search.wave.num_searchers):
            root = &search.wave.searchers[row - first].root
            (<int64_t*>moves.data)[row] = edges_of(root.tree.root)[root.order[0]].move
            write_targets(root, <double*>targets.data + row * width)
            for index in range(root.tree.root.count):
                edge = &edges_of(root.tree.root)[index]
                if edge.visits:
                    (<int64_t*>visits.data)[row * width + edge.move] = edge.visits
                    (<double*>values.data)[row * width + edge.move] = mean_of(edge)
        first += group
    return moves.array, visits.array, values.array, targets.array


def ismcts(
    View view not None, seed, simulations, nanoseconds, double exploration, max_bytes,
    policy="uniform", beliefs=None, sampler=None,
):
    """Return a dict from each move tried to its visits and mean return, and the tree's nodes.

    If the time ends before any simulation does, the dict has the policy's move alone.
    """
    cdef Search search = Search.__new__(Search)
    cdef SearchParams* params = &search.params
    cdef int64_t time = read_int(nanoseconds, "nanoseconds", 0, 10**15)
    params[0] = default_params(PUCT, read_int(simulations, "simulations", 1, MAX_COUNT))
    params.exploration = exploration
    if time:
        params.deadline = clock_now() + time
        params.exhaustive_leaves = min(params.exhaustive_leaves, time // NANOSECONDS_PER_LEAF)
    size = max(read_int(max_bytes, "max_bytes", 0, 2**40), LEAST_BYTES)
    # There is room for every node to have many moves.
    search.tree_size = min(size // 8 * 8, 4 * bytes_for(params.simulations))
    search.engine, search.seed, search.threads = game_of([view]), read_seed(seed), 1
    search.beliefs, search.sampler = beliefs, sampler
    search.prepare(policy, policy, 1)
    search.open_group([view], [0], 0)
    for model in search.guide.by_seat[0], search.rollout_policy.by_seat[0]:
        if type(model) is Model:
            (<Model>model).deadline = params.deadline
    try:
        search.run()
    except OutOfTime:
        pass
    cdef const Root* root = &search.wave.searchers.root
    cdef const Edge* edges = edges_of(root.tree.root)
    found = {}
    for index in range(root.tree.root.count):
        if edges[index].visits:
            found[edges[index].move] = edges[index].visits, mean_of(&edges[index])
    return found or {edges[root.order[0]].move: (0, NAN)}, root.tree.nodes
