# cython: language_level=3, cdivision=True
"""A tree of information sets, and its simulations, which select by PUCT.

A node is one seat's choice as that seat sees it: the open moves since the root, and its own cards.
So nothing that a seat learns with one hand steers it with another. The others' picks and refusals
have no nodes, and are no part of the way to one.

A simulation stops wherever it needs priors, so that many can share a call of a model. Until it is
backed up, it is a virtual visit of its edges, which steers the others elsewhere.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from cardcore.base.bits cimport highest_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH, MoveSet, count_moves, pop_move
from cardcore.base.rng cimport Rng, hash_in
from cardcore.games.hands cimport canonical_hand
from cardcore.games.history cimport World
from cardcore.games.vtable cimport Rules
from cardcore.parts.turn cimport PHASE_FORK, PHASE_HOOK, PHASE_OVER, PHASE_PASS, Turn, pack
from cardcore.policies.priors cimport Priors, draw_index
from cardcore.search.params cimport SearchParams

cdef enum:
    # A simulation adds at most two nodes. If they take more than this, the tree fills up early.
    BYTES_PER_SIMULATION = 384
    # Enough for the root, however many moves it has.
    LEAST_BYTES = 4096
    BYTES_PER_BUCKET = 256
    WORD = 8
    NO_NODE = 0

cdef struct Edge:
    double total  # of the mover's values
    int64_t visits
    float prior
    uint16_t virtual_visits
    uint8_t move
    uint8_t mover

# Its edges follow it in memory.
cdef struct Node:
    uint64_t key
    uint64_t dealt  # with what cards the mover began, in the world that gave the priors
    uint32_t next_in_bucket
    int count

cdef struct Tree:
    const Rules* rules
    const SearchParams* params
    int64_t number  # which a model's error names
    int seat
    double worlds  # that fit the root's view
    Node* root
    int64_t nodes
    # Of the root seat's values.
    int64_t simulations
    double total, squares, least, most
    # The memory: a hash table's buckets, and then the nodes. A place in it is counted in words.
    uint32_t* buckets
    uint32_t bucket_mask
    size_t used, room

cdef struct Simulation:
    World world  # first, so that a pointer to it is one to the simulation
    Tree* tree
    MoveSet legal
    Rng rng
    uint64_t history  # a hash of the open moves since the root
    uint64_t key  # of the choice at which it has stopped
    bint others_have_nodes
    bint has_expanded  # a node of another seat
    bint has_values
    float values[MAX_SEATS]
    int length
    uint32_t path[MAX_LENGTH]  # the places of its edges


cdef inline size_t bytes_for(int64_t simulations) noexcept nogil:
    return LEAST_BYTES + <size_t>simulations * BYTES_PER_SIMULATION


cdef inline void open_tree(Tree* tree, void* memory, size_t size) noexcept nogil:
    """Use `size` bytes of the caller's, at least LEAST_BYTES. The caller sets the first fields."""
    cdef size_t buckets = <size_t>1 << highest_bit(size // BYTES_PER_BUCKET)
    memset(tree, 0, sizeof(Tree))
    tree.least, tree.most = INFINITY, -INFINITY
    tree.buckets = <uint32_t*>memset(memory, NO_NODE, buckets * sizeof(uint32_t))
    tree.bucket_mask = buckets - 1
    tree.used = buckets * sizeof(uint32_t) // WORD
    tree.room = min(size // WORD, <size_t><uint32_t>-1)


cdef inline Edge* edges_of(const Node* node) noexcept nogil:
    return <Edge*>(node + 1)


cdef inline void* at_place(const Tree* tree, size_t place) noexcept nogil:
    return <char*>tree.buckets + WORD * place


cdef inline Node* find_node(const Tree* tree, uint64_t key) noexcept nogil:
    cdef uint32_t place = tree.buckets[key & tree.bucket_mask]
    cdef Node* node
    while place != NO_NODE:
        node = <Node*>at_place(tree, place)
        if node.key == key:
            return node
        place = node.next_in_bucket
    return NULL


cdef inline uint64_t dealt_to_mover(const World* world) noexcept nogil:
    return canonical_hand(&world.position, world.deal.hands[world.position.turn.player])


cdef inline Node* add_node(
    Tree* tree, uint64_t key, const World* world, const Priors* priors
) noexcept nogil:
    """NULL if the tree is full."""
    cdef size_t words = (sizeof(Node) + priors.count * sizeof(Edge)) // WORD
    cdef uint32_t* bucket = &tree.buckets[key & tree.bucket_mask]
    cdef Node* node = <Node*>at_place(tree, tree.used)
    cdef int mover = world.position.turn.player
    cdef int index
    if tree.used + words > tree.room:
        return NULL
    node[0] = Node(key, dealt_to_mover(world), bucket[0], priors.count)
    for index in range(priors.count):
        edges_of(node)[index] = Edge(0, 0, priors.chances[index], 0, priors.moves[index], mover)
    bucket[0] = tree.used
    tree.used += words
    tree.nodes += 1
    return node


cdef inline double mean_of(const Edge* edge) noexcept nogil:
    return edge.total / edge.visits


cdef inline int64_t all_visits(const Edge* edge) noexcept nogil:
    return edge.visits + edge.virtual_visits


cdef inline Edge* select_edge(const Tree* tree, const Node* node) noexcept nogil:
    """The most of q + c * prior * sqrt(N + 1) / (n + 1). An unvisited move has the node's q."""
    cdef Edge* edges = edges_of(node)
    cdef double weight = tree.params.exploration
    cdef double spread = tree.most - tree.least
    cdef double best = -INFINITY
    cdef double total = 0
    cdef int64_t visits = 0
    cdef int64_t virtual_visits = 0
    cdef double bound, count, tries
    cdef Edge* chosen = edges
    cdef Edge* edge
    cdef int index
    for index in range(node.count):
        total += edges[index].total
        visits += edges[index].visits
        virtual_visits += edges[index].virtual_visits
    if weight == 0:
        # While all values are alike, any weight will do.
        weight = tree.params.exploration_by_range * spread if spread > 0 else 1
    weight *= sqrt(visits + virtual_visits + 1)
    cdef double by_prior = weight * (1 - tree.params.prior_noise)
    cdef double evenly = weight * tree.params.prior_noise / node.count
    for index in range(node.count):
        edge = &edges[index]
        # q is total / visits, and the two terms share one division.
        count, tries = edge.visits or max(visits, 1), 1 + all_visits(edge)
        bound = (edge.total if edge.visits else total) * tries
        bound = (bound + (by_prior * edge.prior + evenly) * count) / (count * tries)
        if bound > best:
            best, chosen = bound, edge
    return chosen


cdef inline bint is_unseen(int phase) noexcept nogil:
    """Whether the other seats may never learn of a choice in this phase."""
    return phase in (PHASE_PASS, PHASE_FORK, PHASE_HOOK)


cdef inline bint has_no_node(const Simulation* sim) noexcept nogil:
    cdef const Turn* turn = &sim.world.position.turn
    return turn.player != sim.tree.seat and (not sim.others_have_nodes or is_unseen(turn.phase))


cdef inline void make_move(Simulation* sim, int move) noexcept nogil:
    cdef Turn turn = sim.world.position.turn
    cdef int held = sim.world.facts.hand_sizes[turn.player]
    sim.tree.rules.advance(&sim.world, move, &sim.legal)
    # A seat that is asked shows itself only by laying cards down.
    if not is_unseen(turn.phase) or (
        turn.phase != PHASE_PASS and sim.world.facts.hand_sizes[turn.player] != held
    ):
        sim.history = hash_in(sim.history, pack(turn.player, move))


cdef inline void take_edge(Simulation* sim, Edge* edge) noexcept nogil:
    sim.path[sim.length] = (<char*>edge - <char*>sim.tree.buckets) // WORD
    sim.length += 1
    edge.virtual_visits += 1


cdef inline void follow(Simulation* sim, Edge* edge) noexcept nogil:
    take_edge(sim, edge)
    make_move(sim, edge.move)


cdef inline void begin_simulation(Simulation* sim, Tree* tree, Edge* first) noexcept nogil:
    """The caller gives it a world and a generator, and makes the edge's move."""
    sim.tree = tree
    sim.history = sim.length = 0
    sim.has_expanded = sim.has_values = False
    # Among more worlds than this, no other seat would meet the same choice twice.
    sim.others_have_nodes = tree.worlds <= (tree.simulations + 1.0) * (tree.simulations + 1.0)
    take_edge(sim, first)


cdef inline Edge* edge_at(const Simulation* sim, int step) noexcept nogil:
    return <Edge*>at_place(sim.tree, sim.path[step])


cdef inline bint descend(Simulation* sim) noexcept nogil:
    """Go on until the mover's priors are needed, and say so; or else to the end of the deal."""
    cdef const Turn* turn = &sim.world.position.turn
    cdef const Node* node
    cdef uint64_t hand
    while turn.phase != PHASE_OVER:
        if count_moves(&sim.legal) == 1:
            make_move(sim, pop_move(&sim.legal))
            continue
        if has_no_node(sim):
            return True
        hand = sim.tree.rules.pile(&sim.world.position, turn.player)
        hand = canonical_hand(&sim.world.position, hand)
        sim.key = hash_in(hash_in(sim.history, pack(turn.player, turn.phase)), hand)
        node = find_node(sim.tree, sim.key)
        # A seat that has passed other cards may play the same hand otherwise.
        if node == NULL or node.dealt != dealt_to_mover(&sim.world):
            return True
        follow(sim, select_edge(sim.tree, node))
    return False


cdef inline bint take_priors(Simulation* sim, const Priors* priors) noexcept nogil:
    """Answer `descend`, and say whether this is the leaf: a new choice of the root's seat.

    Another seat that meets a new choice draws its move. One such choice on the way may get a node.
    """
    cdef bint is_own = sim.world.position.turn.player == sim.tree.seat
    cdef Node* node = NULL
    cdef int index
    if not has_no_node(sim):
        node = find_node(sim.tree, sim.key)
        if node != NULL:
            node.dealt = dealt_to_mover(&sim.world)
            for index in range(node.count):
                edges_of(node)[index].prior = priors.chances[index]
            follow(sim, select_edge(sim.tree, node))
            return False
        if is_own or not sim.has_expanded:
            node = add_node(sim.tree, sim.key, &sim.world, priors)
            sim.has_expanded = True
    if is_own:
        return True
    index = draw_index(priors, &sim.rng)
    if node == NULL:
        make_move(sim, priors.moves[index])
    else:
        follow(sim, &edges_of(node)[index])
    return False


cdef inline void back_up(const Simulation* sim) noexcept nogil:
    cdef Tree* tree = sim.tree
    cdef double own = sim.values[tree.seat]
    cdef Edge* edge
    cdef int step
    for step in range(sim.length):
        edge = edge_at(sim, step)
        edge.visits += 1
        edge.virtual_visits -= 1
        edge.total += sim.values[edge.mover]
    tree.simulations += 1
    tree.total += own
    tree.squares += own * own
    tree.least, tree.most = min(tree.least, own), max(tree.most, own)
