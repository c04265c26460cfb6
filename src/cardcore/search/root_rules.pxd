# cython: language_level=3, cdivision=True
"""How a root shares its simulations among its moves, and which move it then makes.

GUMBEL is sequential halving among the best moves by logit + noise + sigma(q), after Danihelka,
Guez, Schrittwieser and Silver, "Policy improvement by planning with Gumbel". Values are noisy here,
so q is in their standard deviations, and compares only moves that were tried in the same worlds.

PUCT selects as the tree does, and makes the most visited move. So that luck does not overrule the
policy, no move gets as many visits as the leader, which has the best posterior mean:
(n * q + pseudo_count * prior_penalty * logit) / (n + pseudo_count), with q from the root's mean.
"""

from libc.math cimport INFINITY, exp, log, sqrt
from libc.stdint cimport int64_t, uint64_t, uint8_t

from cardcore.base.bits cimport highest_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_MOVES
from cardcore.base.rng cimport FOR_PLAYOUTS, Rng, random_word, seed_rng
from cardcore.games.history cimport World
from cardcore.policies.priors cimport Priors
from cardcore.search.maxn cimport maxn
from cardcore.search.params cimport GUMBEL, SearchParams
from cardcore.search.touching cimport merge_touching
from cardcore.search.tree cimport (
    Edge,
    Tree,
    add_node,
    all_visits,
    edges_of,
    mean_of,
    select_edge,
)

cdef struct Root:
    Tree tree
    int64_t budget  # the simulations to make in all
    int64_t turn, turns  # in this round of halving
    int64_t rival_visits  # for PUCT: the most that any move but the leader has
    int num_left  # in the halving
    uint8_t order[MAX_MOVES]  # the edges, from the best. Those that are left come first
    double logits[MAX_MOVES]  # with their noise
    double sigmas[MAX_MOVES]


cdef inline double gumbel(Rng* rng) noexcept nogil:
    return -log(-log(((random_word(rng) >> 12) + 0.5) / 2.0 ** 52))


cdef inline double deviation_of(const Tree* tree) noexcept nogil:
    """The standard deviation of the root seat's values, but never 0."""
    cdef double mean = tree.total / tree.simulations
    return sqrt(max(0.0, tree.squares / tree.simulations - mean * mean)) + 1e-6


cdef inline double score_of(const Root* root, int edge) noexcept nogil:
    return root.logits[edge] + root.sigmas[edge]


cdef inline void sort_by_score(Root* root, int count) noexcept nogil:
    cdef int index, place, edge
    for index in range(1, count):
        edge = root.order[index]
        place = index
        while place and score_of(root, root.order[place - 1]) < score_of(root, edge):
            root.order[place] = root.order[place - 1]
            place -= 1
        root.order[place] = edge


cdef inline void open_root(
    Root* root, const World* world, Priors* priors, uint64_t seed
) noexcept nogil:
    """With no simulations, the move is a draw from the softmax at the temperature."""
    cdef Tree* tree = &root.tree
    cdef const SearchParams* params = tree.params
    cdef int64_t budget = params.simulations
    # If not all of some equal moves can be tried, the lowest have no better claim than the rest.
    cdef double noise = min(max(params.temperature, 1e-9 if budget else 0), 1e9)
    cdef int index, best = 0, possible = 0
    cdef Rng rng
    seed_rng(&rng, seed, FOR_PLAYOUTS, 0)
    for index in range(priors.count):
        root.order[index], root.sigmas[index], root.logits[index] = index, 0, -INFINITY
        if priors.chances[index] > 0:
            root.logits[index] = log(priors.chances[index]) + noise * gumbel(&rng)
            possible += 1
    sort_by_score(root, priors.count)
    cdef int best_move = priors.moves[root.order[0]]
    if params.merges_touching:
        merge_touching(tree.rules, world, priors)
    tree.root = add_node(tree, 0, world, priors)
    cdef double evenly = params.prior_noise / (1 - params.prior_noise) / priors.count
    root.budget, root.turn, root.turns = budget, 0, 0
    root.num_left = min(possible, max(1 + (budget > 1), budget // params.simulations_per_candidate))
    if params.root_rule != GUMBEL:
        # The policy's own move leads at first, even if merged moves together are likelier.
        while best + 1 < priors.count and priors.moves[best + 1] <= best_move:
            best += 1
        for index in range(priors.count):
            root.order[index] = index
            root.logits[index] = min(
                log((priors.chances[index] + evenly) / (priors.chances[best] + evenly)),
                0 if index == best else -1e-6,
            )
        sort_by_score(root, priors.count)


cdef inline void solve_root(Root* root, const World* world) noexcept nogil:
    """If max^n can value every move, make that the result: a visit each, and the best the rest."""
    cdef Tree* tree = &root.tree
    cdef Edge* edges = edges_of(tree.root)
    cdef int64_t leaves_left = tree.params.exhaustive_leaves
    cdef double returns[MAX_MOVES][MAX_SEATS]
    cdef double best = -INFINITY
    cdef int index, edge, count = 0
    while count < tree.root.count and root.logits[root.order[count]] > -INFINITY:
        edge = root.order[count]
        if not maxn(tree.rules, world.position, edges[edge].move, &leaves_left, returns[edge]):
            return
        best = max(best, returns[edge][tree.seat])
        count += 1
    for index in range(count):
        edge = root.order[index]
        root.sigmas[edge] = 0 if returns[edge][tree.seat] == best else -INFINITY
    sort_by_score(root, count)
    root.budget = tree.simulations = count + 1 if tree.params.deadline else root.budget
    count = min(count, root.budget)
    for index in range(count):
        edge = root.order[index]
        edges[edge].visits = 1 if index else root.budget - count + 1
        edges[edge].total = edges[edge].visits * returns[edge][tree.seat]


cdef inline void halve(Root* root) noexcept nogil:
    """Judge the moves that are left against each other. Together they keep the sigma they had."""
    cdef const SearchParams* params = root.tree.params
    cdef const Edge* edges = edges_of(root.tree.root)
    cdef double weights = 0, value = 0, sigma = 0
    cdef double scale = params.c_scale * (params.c_visit + edges[root.order[0]].visits)
    cdef int index, edge
    scale /= deviation_of(&root.tree)
    for index in range(root.num_left):
        edge = root.order[index]
        weights += edges[edge].prior
        value += edges[edge].prior * mean_of(&edges[edge])
        sigma += edges[edge].prior * root.sigmas[edge]
    for index in range(root.num_left):
        edge = root.order[index]
        root.sigmas[edge] = sigma / weights + scale * (mean_of(&edges[edge]) - value / weights)
    sort_by_score(root, root.num_left)
    root.num_left = (root.num_left + 1) // 2


cdef inline void find_leader(Root* root) noexcept nogil:
    cdef const Tree* tree = &root.tree
    cdef const Edge* edges = edges_of(tree.root)
    cdef double weight = tree.params.pseudo_count
    cdef double mean = tree.total / tree.simulations
    cdef double penalty = weight * tree.params.prior_penalty * deviation_of(tree)
    cdef double posterior, best = -INFINITY
    cdef int index
    for index in range(tree.root.count):
        posterior = edges[index].total - edges[index].visits * mean + penalty * root.logits[index]
        posterior /= edges[index].visits + weight
        if posterior > best:
            best, root.order[0] = posterior, index
    root.rival_visits = 0
    for index in range(tree.root.count):
        if index != root.order[0]:
            root.rival_visits = max(root.rival_visits, edges[index].visits)


cdef inline int plan_wave(Root* root) noexcept nogil:
    """How many simulations come next, once all before are backed up. 0 ends the search."""
    cdef const SearchParams* params = root.tree.params
    cdef int64_t left = root.budget - root.tree.simulations
    cdef int rounds
    if params.root_rule != GUMBEL:
        root.rival_visits = 0
        if root.tree.simulations and left:
            find_leader(root)
    else:
        if root.turn == root.turns:
            if root.turns:
                halve(root)
            # What is left is shared evenly among the rounds to come.
            rounds = 1 + highest_bit((root.num_left - 1) | 1)
            root.turn, root.turns = 0, max(1, left // (rounds * root.num_left)) * root.num_left
            root.turns = left if rounds == 1 else min(left, root.turns)
        left = root.turns - root.turn
    return min(max(root.tree.simulations, params.least_wave), params.most_wave, left)


cdef inline Edge* next_edge(Root* root) noexcept nogil:
    cdef const Tree* tree = &root.tree
    cdef Edge* edges = edges_of(tree.root)
    if tree.params.root_rule == GUMBEL:
        root.turn += 1
        return edges + root.order[(root.turn - 1) % root.num_left]
    cdef Edge* leader = edges + root.order[0]
    cdef Edge* edge = edges
    cdef int64_t forced = <int64_t>(tree.params.forced_visits * sqrt(tree.simulations))
    # A move that the policy scorns may be the only one that saves the deal, so all are tried.
    while edge != edges + tree.root.count and all_visits(edge) >= forced:
        edge += 1
    if edge == edges + tree.root.count:
        edge = select_edge(tree, tree.root)
    if edge == leader or max(root.rival_visits, all_visits(edge) + 1) >= all_visits(leader):
        return leader
    root.rival_visits = max(root.rival_visits, all_visits(edge) + 1)
    return edge


cdef inline void write_targets(const Root* root, double* by_move) noexcept nogil:
    """softmax(logits + sigma(q)), without the noise. Illegal moves' entries are left alone."""
    cdef const Edge* edges = edges_of(root.tree.root)
    cdef double top = -INFINITY
    cdef double total = 0
    cdef int index
    for index in range(root.tree.root.count):
        by_move[edges[index].move] = log(edges[index].prior) + root.sigmas[index]
        top = max(top, by_move[edges[index].move])
    for index in range(root.tree.root.count):
        by_move[edges[index].move] = exp(by_move[edges[index].move] - top)
        total += by_move[edges[index].move]
    for index in range(root.tree.root.count):
        by_move[edges[index].move] /= total
