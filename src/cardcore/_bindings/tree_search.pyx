"""Searches from many roots at once, and asks the user's model about all their leaves together."""

import numpy as np

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint64_t

from cardcore._bindings.arguments cimport Output, open_output, read_int, read_seed, read_threads
from cardcore._bindings.batch_input cimport is_same_game, read_temperature
from cardcore._bindings.engine cimport Engine, checked_engine
from cardcore._bindings.models cimport (
    Model,
    is_model,
    open_model,
    play_out_by_model,
    reserve,
)
from cardcore._bindings.network cimport chooser_of
from cardcore._bindings.threads cimport run_in_chunks
from cardcore._bindings.view cimport View, Worlds, believed_worlds, fill_known_world
from cardcore.base.moveset cimport count_moves
from cardcore.base.prefetch cimport prefetch
from cardcore.base.rng cimport Rng, hash_in
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport World
from cardcore.games.position cimport has_tricks
from cardcore.policies.profile cimport Request
from cardcore.search.interfaces cimport Chooser, Evaluator, playout_evaluator
from cardcore.search.sequential_halving cimport (
    Halving,
    begin_halving,
    chosen_move,
    next_edge,
    write_targets,
)
from cardcore.search.tree cimport (
    Edge,
    Tree,
    Walk,
    back_up,
    back_up_leaf,
    back_up_returns,
    begin_walk,
    bytes_for,
    descend,
    edges_of,
    mean_of,
    note_worlds,
    open_tree,
    plant_root,
    take_priors,
)

from cardcore.errors import quote

MOST_SIMULATIONS = 10**7

cdef enum:
    # All that a search takes. Besides its tree, a root has its walk, its question and its results.
    MOST_GIBIBYTES = 4
    BYTES_BESIDE_TREE = 12288
    # What 4A4's samplers take at most. A trick game's even one is small, and its view keeps it.
    RANK_SAMPLER_BYTES = 53248
    RANK_WEIGHTS_BYTES = 24576
    BYTES_BESIDE_LATTICE = 8192
    ROOTS_PER_CHUNK = 32
    FETCHED_BUCKETS = 64
    FETCHED_EDGES = 6
    # A root whose simulations need no model must still come up for Ctrl-C.
    SIMULATIONS_PER_TURN = 256

cdef enum Stage:
    BETWEEN_WALKS
    WANTS_PRIORS
    WANTS_PLAYOUT
    FINISHED

cdef struct Searcher:
    Stage stage
    const Request* answer  # to what it wanted
    Tree tree
    Walk walk
    Halving halving

# What the threads share.
cdef struct Forest:
    Searcher* searchers
    Py_ssize_t* active  # the roots that can go on
    uint64_t num_active
    bint has_values  # whether the answers do
    const Evaluator* evaluator  # for leaves that have none, or NULL if a model plays them out


cdef Stage go_on(const Forest* forest, Searcher* searcher) noexcept nogil:
    """Search until something is wanted."""
    cdef Walk* walk = &searcher.walk
    cdef Edge* first
    if searcher.stage == WANTS_PRIORS:
        if not take_priors(walk, &searcher.answer.priors):
            if descend(walk):
                return WANTS_PRIORS
            back_up_returns(walk)
        elif forest.has_values:
            back_up(walk, searcher.answer.values)
        elif forest.evaluator != NULL:
            back_up_leaf(walk, forest.evaluator)
        else:
            return WANTS_PLAYOUT
    for _ in range(SIMULATIONS_PER_TURN):
        first = next_edge(&searcher.halving)
        if first == NULL:
            return FINISHED
        begin_walk(walk, &searcher.tree, first)
        if descend(walk):
            return WANTS_PRIORS
        back_up_returns(walk)
    return BETWEEN_WALKS


cdef inline void fetch_searcher(const Searcher* searcher) noexcept nogil:
    prefetch(searcher, &searcher.tree.world)
    prefetch(&searcher.walk, &searcher.walk.steps[1])


cdef inline void fetch_its_data(const Searcher* searcher) noexcept nogil:
    """A choice of the root's seat is a leaf as a rule, and then the next walk begins."""
    cdef const Tree* tree = &searcher.tree
    prefetch(&searcher.answer.priors, &searcher.answer.priors.chances[1])
    prefetch(tree.buckets, tree.buckets + min(tree.bucket_mask, FETCHED_BUCKETS))
    if searcher.walk.world.position.turn.player == tree.seat:
        prefetch(&tree.world, tree + 1)
        prefetch(&searcher.halving, searcher.halving.order)
        prefetch(searcher.answer.values, searcher.answer + 1)
        prefetch(tree.root, edges_of(tree.root) + FETCHED_EDGES)


cdef void search_chunk(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const Forest* forest = <const Forest*>context
    cdef Searcher* searcher
    cdef uint64_t index
    for index in range(first, first + count):
        # Hundreds of roots take turns, so each has left the cache by its next.
        if index + 2 < forest.num_active:
            fetch_searcher(&forest.searchers[forest.active[index + 2]])
        if index + 1 < first + count:
            fetch_its_data(&forest.searchers[forest.active[index + 1]])
        searcher = &forest.searchers[forest.active[index]]
        searcher.stage = go_on(forest, searcher)


@cython.final
@cython.internal
cdef class Search:
    """One call's roots, and the memory of their trees."""

    cdef Engine engine
    cdef Model model
    cdef object policy
    cdef Chooser chooser
    cdef Evaluator evaluator
    cdef Forest forest
    cdef Py_ssize_t size
    cdef list owners  # of all that the forest points to

    cdef void* memory_for(self, size_t each) except NULL:
        cdef Output memory = reserve(self.size, each)
        self.owners.append(memory)
        return memory.data

    cdef int open_roots(
        self, list views, uint64_t seed, streams, int64_t budget, beliefs
    ) except -1:
        # In one block, which is then large enough to get the system's huge pages.
        cdef Searcher* searchers = <Searcher*>self.memory_for(sizeof(Searcher) + bytes_for(budget))
        cdef char* trees = <char*>(searchers + self.size)
        cdef const WorldSource* source = NULL
        cdef dict repeats = {}
        cdef Searcher* searcher
        cdef Worlds worlds = None
        cdef View view
        cdef Py_ssize_t root
        self.forest.searchers = searchers
        self.forest.active = <Py_ssize_t*>self.memory_for(sizeof(Py_ssize_t))
        for root, view in enumerate(views):
            PyErr_CheckSignals()
            if budget:
                try:
                    worlds = believed_worlds(view, beliefs)
                except Exception as error:
                    error.add_note(f"cardcore was applying the beliefs to root {root}")
                    raise
                self.owners.append(worlds)
                source = &worlds.sampler.source
            # A root's luck depends on no other root, except that twins do not share theirs.
            key = view.key()
            repeats[key] = repeats.get(key, 0) + 1
            stream = repeats[key] if streams is None else streams[root]
            searcher = &self.forest.searchers[root]
            open_tree(
                &searcher.tree, self.engine.rules, source, view.info.seat,
                hash_in(hash_in(seed, key), stream), trees + root * bytes_for(budget),
                bytes_for(budget),
            )
            fill_known_world(view, &searcher.walk.world)
            if budget:
                note_worlds(&searcher.tree, &searcher.walk.world, worlds.sampler.count)
            searcher.walk.legal = view.so_far.legal
            self.pose(root, root)
        return 0

    cdef inline void pose(self, Py_ssize_t root, Py_ssize_t row) noexcept:
        cdef Searcher* searcher = &self.forest.searchers[root]
        cdef Request* question = &self.model.requests[row]
        question.world, question.legal = &searcher.walk.world, searcher.walk.legal
        question.owner = root
        searcher.answer = question

    cdef int begin(self, int64_t budget, double temperature) except -1:
        cdef Searcher* searcher
        cdef Py_ssize_t root
        self.model.evaluate(self.size)
        for root in range(self.size):
            searcher = &self.forest.searchers[root]
            plant_root(&searcher.tree, &searcher.answer.priors)
            begin_halving(&searcher.halving, &searcher.tree, budget, temperature)
            searcher.stage = BETWEEN_WALKS
            self.forest.active[root] = root
        return 0

    cdef int run(self, int threads) except -1:
        cdef Py_ssize_t* active = self.forest.active
        cdef Py_ssize_t count = self.size
        cdef Py_ssize_t index, still_active, rows
        cdef Stage stage
        while count:
            self.forest.num_active = count
            run_in_chunks(search_chunk, &self.forest, count, ROOTS_PER_CHUNK, threads)
            still_active = rows = 0
            for index in range(count):
                stage = self.forest.searchers[active[index]].stage
                if stage == WANTS_PRIORS:
                    self.pose(active[index], rows)
                    rows += 1
                if stage == WANTS_PRIORS or stage == BETWEEN_WALKS:
                    active[still_active] = active[index]
                    still_active += 1
            self.model.evaluate(rows)
            self.forest.has_values = self.model.gave_values
            count = still_active or self.play_out_leaves()
        return 0

    cdef Py_ssize_t play_out_leaves(self) except -1:
        """Serve the roots that wait for a model's playout, and return how many can now go on."""
        cdef Searcher* searchers = self.forest.searchers
        cdef Py_ssize_t* active = self.forest.active
        cdef Py_ssize_t count = 0
        cdef Py_ssize_t index
        for index in range(self.size):
            if searchers[index].stage == WANTS_PLAYOUT:
                active[count] = index
                count += 1
        if count == 0:
            return 0
        cdef Output worlds = reserve(count, sizeof(World))
        cdef Output rngs = reserve(count, sizeof(Rng))
        for index in range(count):
            (<World*>worlds.data)[index] = searchers[active[index]].walk.world
            (<Rng*>rngs.data)[index] = searchers[active[index]].walk.rng
        play_out_by_model(self.engine, self.policy, <World*>worlds.data, <Rng*>rngs.data, count)
        for index in range(count):
            searchers[active[index]].walk.world = (<World*>worlds.data)[index]
            back_up_returns(&searchers[active[index]].walk)
            searchers[active[index]].stage = BETWEEN_WALKS
        return count

    cdef tuple results(self):
        cdef int width = self.engine.shape.num_moves
        cdef tuple shape = (self.size, width)
        cdef Output moves = open_output(None, (self.size,), np.int64)
        cdef Output visits = open_output(np.zeros(shape, np.int64), shape, np.int64)
        cdef Output values = open_output(np.full(shape, NAN), shape, np.float64)
        cdef Output targets = open_output(np.zeros(shape), shape, np.float64)
        cdef const Searcher* searcher
        cdef const Edge* edge
        cdef Py_ssize_t root
        cdef int index
        for root in range(self.size):
            searcher = &self.forest.searchers[root]
            (<int64_t*>moves.data)[root] = chosen_move(&searcher.halving)
            write_targets(&searcher.halving, <double*>targets.data + root * width)
            for index in range(searcher.tree.root.count):
                edge = &edges_of(searcher.tree.root)[index]
                if edge.visits:
                    (<int64_t*>visits.data)[root * width + edge.move] = edge.visits
                    (<double*>values.data)[root * width + edge.move] = mean_of(edge)
        return moves.array, visits.array, values.array, targets.array


cdef int64_t bytes_of_samplers(Engine game, bint has_beliefs) except -1:
    """The most that a root's worlds take."""
    if not has_tricks(&game.blank):
        return RANK_SAMPLER_BYTES + (RANK_WEIGHTS_BYTES if has_beliefs else 0)
    if not has_beliefs:
        return 0
    # The lattice is largest before the first card, and has a threshold between each two piles.
    others = game.players - 1
    face_down = game._deck_mask.bit_count() - game.players * game._hand_size
    points = (game._hand_size + 1) ** others * (face_down + 1)
    return BYTES_BESIDE_LATTICE + points * (others - (face_down == 0)) * sizeof(int32_t)


cpdef int64_t most_roots(object game, object simulations, bint has_beliefs) except -1:
    """Return how many roots one search has room for."""
    cdef int64_t budget = read_int(simulations, "simulations", 0, MOST_SIMULATIONS)
    cdef int64_t beside = BYTES_BESIDE_TREE + bytes_of_samplers(checked_engine(game), has_beliefs)
    return (<int64_t>MOST_GIBIBYTES << 30) // (bytes_for(budget) + beside)


def check_room(game, count, simulations, has_beliefs):
    """Raise `ValueError` if one search has no room for so many roots."""
    room = most_roots(game, simulations, has_beliefs)
    if count > room:
        raise ValueError(
            f"a search takes at most {MOST_GIBIBYTES} GiB of memory, which at {simulations:,} "
            f"simulations{' with beliefs' if has_beliefs else ''} is a limit of {room:,} "
            f"roots, not {count:,}"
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


def search(roots, model, simulations, seed, beliefs, threads, policy, temperature, streams=None):
    """Return moves, visits, values and targets. With no simulations they are the model's own."""
    cdef list views = list(roots)
    cdef Search search = Search.__new__(Search)
    cdef int64_t budget = read_int(simulations, "simulations", 0, MOST_SIMULATIONS)
    cdef int thread_count = read_threads(threads)
    cdef double noise = read_temperature(temperature)
    search.engine, search.size, search.owners = game_of(views), len(views), []
    check_room(search.engine, search.size, budget, beliefs is not None)
    search.model = open_model(search.engine, model, search.size, "root")
    search.policy = policy
    if not is_model(policy):
        chooser_of(search.engine, policy, &search.chooser)
        search.evaluator = playout_evaluator(&search.chooser)
        search.forest.evaluator = &search.evaluator
    search.open_roots(views, read_seed(seed), streams, budget, beliefs)
    search.begin(budget, noise)
    search.run(thread_count)
    return search.results()
