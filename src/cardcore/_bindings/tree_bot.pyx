"""The search of the bot `ismcts`: one tree, with a policy's chances as priors and its playouts."""

from libc.stdint cimport int64_t

from cardcore._bindings.arguments cimport Output, read_int, read_seed
from cardcore._bindings.engine cimport Engine
from cardcore._bindings.models cimport (
    Model,
    is_model,
    open_model,
    play_out_by_model,
    reserve,
)
from cardcore._bindings.network cimport chooser_of
from cardcore._bindings.view cimport View, Worlds, believed_worlds
from cardcore.base.moveset cimport count_moves
from cardcore.base.rng cimport FOR_WORLDS, Rng, hash_in, seed_rng
from cardcore.games.history cimport World
from cardcore.inference.repicking cimport Repicking, repicking_source
from cardcore.parts.turn cimport PHASE_PASS
from cardcore.policies.profile cimport Request
from cardcore.search.interfaces cimport Chooser, Evaluator, playout_evaluator
from cardcore.policies.priors cimport Priors
from cardcore.search.quota cimport Quota, count_simulation, has_spent, read_clock, start_quota
from cardcore.search.touching cimport merge_touching
from cardcore.search.tree cimport (
    LEAST_BYTES,
    Edge,
    Tree,
    Walk,
    back_up_leaf,
    back_up_returns,
    begin_walk,
    best_edge,
    bytes_for,
    descend,
    edges_of,
    mean_of,
    note_worlds,
    open_tree,
    plant_root,
    take_priors,
)

from cardcore._basics.arguments import MAX_COUNT

cdef enum:
    # After n simulations every move of the root has had about sqrt(n / this) of them.
    SPARSENESS_OF_CHECKS = 9
    # A model is asked about so many simulations together, once the tree has had as many.
    MOST_WALKS = 128
    FEWEST_WALKS = 8

cdef struct Party:
    Walk walks[MOST_WALKS]
    World worlds[MOST_WALKS]
    Rng rngs[MOST_WALKS]


cdef void weigh(const Chooser* chooser, const World* world, Priors* priors) noexcept nogil:
    priors.count = chooser.move_probabilities(world, chooser, priors.moves, priors.chances)
    merge_touching(chooser.rules, world, priors)


cdef Edge* first_edge(const Tree* tree) noexcept nogil:
    """A move that the policy scorns may be the only one that saves the deal, so all are checked."""
    cdef Edge* edges = edges_of(tree.root)
    cdef int64_t tries
    cdef int index
    for index in range(tree.root.count):
        tries = edges[index].visits + edges[index].walks + 1
        if <double>SPARSENESS_OF_CHECKS * tries * tries <= tree.simulations:
            return &edges[index]
    return best_edge(tree, tree.root)


cdef int search_by_chooser(
    Tree* tree, const World* start, const Chooser* chooser, Quota* quota
) except -1 nogil:
    cdef Evaluator evaluator = playout_evaluator(chooser)
    cdef Priors priors
    cdef Walk walk
    weigh(chooser, start, &priors)
    plant_root(tree, &priors)
    while True:
        begin_walk(&walk, tree, first_edge(tree))
        while descend(&walk):
            weigh(chooser, &walk.world, &priors)
            if take_priors(&walk, &priors):
                break
        back_up_leaf(&walk, &evaluator)
        count_simulation(quota)
        if has_spent(quota, 1, 1):
            return 0


cdef int reach_leaves(Model model, Walk* walks, int count) except -1:
    cdef Request* requests = model.requests
    cdef int row, asking
    cdef Walk* walk
    for row in range(count):
        requests[row].owner = row
    while count:
        asking = 0
        for row in range(count):
            walk = &walks[requests[row].owner]
            if descend(walk):
                requests[asking].owner = walk - walks
                requests[asking].world, requests[asking].legal = &walk.world, walk.legal
                asking += 1
        model.evaluate(asking)
        count = 0
        for row in range(asking):
            walk = &walks[requests[row].owner]
            merge_touching(walk.tree.rules, &walk.world, &requests[row].priors)
            if not take_priors(walk, &requests[row].priors):
                requests[count].owner = walk - walks
                count += 1
    return 0


cdef int search_by_model(
    Tree* tree, const World* start, Engine engine, object function, Quota* quota
) except -1:
    cdef Model model = open_model(engine, function, MOST_WALKS)
    cdef Output memory = reserve(1, sizeof(Party))
    cdef Walk* walks = (<Party*>memory.data).walks
    cdef World* worlds = (<Party*>memory.data).worlds
    cdef Rng* rngs = (<Party*>memory.data).rngs
    cdef int count, index
    model.requests.world, model.requests.legal = start, tree.rules.legal_moves(&start.position)
    model.evaluate(1)
    merge_touching(tree.rules, start, &model.requests.priors)
    plant_root(tree, &model.requests.priors)
    while True:
        count = min(max(quota.done, FEWEST_WALKS), MOST_WALKS, quota.simulations - quota.done)
        for index in range(count):
            begin_walk(&walks[index], tree, first_edge(tree))
        reach_leaves(model, walks, count)
        for index in range(count):
            worlds[index], rngs[index] = walks[index].world, walks[index].rng
        play_out_by_model(engine, function, worlds, rngs, count)
        for index in range(count):
            walks[index].world = worlds[index]
            back_up_returns(&walks[index])
            count_simulation(quota)
        read_clock(quota)
        if has_spent(quota, 1, 1):
            return 0


def search(
    View view not None, seed, simulations, nanoseconds, double exploration, max_bytes, policy=None,
    beliefs=None,
):
    """Return a dict from each move tried to its visits and mean return, and the tree's nodes."""
    cdef Quota quota = start_quota(
        read_int(simulations, "simulations", 1, MAX_COUNT),
        read_int(nanoseconds, "nanoseconds", 0, 10**15),
    )
    cdef size_t size = max(read_int(max_bytes, "max_bytes", 0, 2**40), LEAST_BYTES)
    cdef bint has_model = is_model(policy)
    cdef Chooser chooser
    cdef Repicking repicking
    cdef const Edge* edge
    cdef World start
    cdef Tree tree
    cdef Rng rng
    cdef int index
    if count_moves(&view.so_far.legal) == 0:
        raise ValueError("the view has no move to search for")
    chooser_of(view.engine, None if has_model else policy, &chooser)
    cdef Worlds worlds = believed_worlds(view, beliefs)
    # There is room for every node to have many moves.
    size = min(size, 4 * bytes_for(quota.simulations))
    cdef Output memory = reserve(1, size)
    open_tree(
        &tree, view.engine.rules, &worlds.sampler.source, view.info.seat,
        hash_in(read_seed(seed), view.key()), memory.data, size,
    )
    tree.exploration = exploration
    if view.so_far.position.turn.phase == PHASE_PASS:
        repicking = repicking_source(tree.source, &chooser)
        tree.source = &repicking.source
    seed_rng(&rng, tree.seed, FOR_WORLDS, 0)
    tree.source.draw_world(tree.source, &rng, &start)
    note_worlds(&tree, &start, worlds.sampler.count)
    if has_model:
        search_by_model(&tree, &start, view.engine, policy, &quota)
    else:
        with nogil:
            search_by_chooser(&tree, &start, &chooser, &quota)
    found = {}
    for index in range(tree.root.count):
        edge = &edges_of(tree.root)[index]
        if edge.visits:
            found[edge.move] = edge.visits, mean_of(edge)
    return found, tree.nodes
