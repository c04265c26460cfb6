# cython: language_level=3, cdivision=True
"""A tree of information sets, and the simulations that walk it.

A node is one seat's choice as that seat sees it: the open moves since the root, and its own cards.
So nothing that a seat learns with one hand steers it with another. The others' picks and refusals
have no nodes, and are no part of the way to one.

A walk stops wherever it needs something from its caller, so that many can share a call of a model:

    begin_walk
    while descend, and not take_priors: (the caller finds the priors in the walk's world)
    back_up                             (the caller values the walk's world)

The floats meet only the four operations and square roots, so they are the same on every CPU.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from cardcore.base.bits cimport Mask, highest_bit
from cardcore.base.choices cimport Wide
from cardcore.base.deck cimport CLUBS, MAX_SEATS, SMALL_JOKER, SUIT_SIZE
from cardcore.base.moveset cimport MAX_LENGTH, MoveSet, count_moves, pop_move
from cardcore.base.rng cimport FOR_SEARCH, Rng, hash_in, seed_rng
from cardcore.belief.source cimport WorldSource
from cardcore.games.history cimport World
from cardcore.games.position cimport has_tricks
from cardcore.games.vtable cimport Rules
from cardcore.parts.turn cimport PHASE_FORK, PHASE_HOOK, PHASE_OVER, PHASE_PASS, Turn, pack
from cardcore.search.interfaces cimport Evaluator
from cardcore.policies.priors cimport Priors, draw_index

cdef extern from *:
    # The share of each prior that is spread evenly, so that no move is beyond the search's reach.
    const double DOUBT "0.1"
    # The default weight of exploring, as a share of the range of the values seen.
    const double EXPLORATION_BY_RANGE "0.5"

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
    uint16_t walks  # that have taken it, and are not yet backed up
    uint8_t move
    uint8_t is_solved  # its mean is what best play gives, in the only world there is

# Its edges follow it in memory.
cdef struct Node:
    uint64_t key
    uint64_t dealt  # with what cards the mover began, in the world that gave the priors
    uint32_t next_in_bucket
    int count

cdef struct Tree:
    const Rules* rules
    const WorldSource* source
    uint64_t seed
    double exploration  # in points; 0 to follow the range of the values
    int seat
    double worlds  # that fit the root's view
    bint hides_nothing
    Node* root
    int64_t nodes
    # Of the root seat's values.
    int64_t simulations
    double total, squares, least, most
    # The memory: a hash table's buckets, and then the nodes. A place in it is counted in words.
    uint32_t* buckets
    uint32_t bucket_mask
    size_t used, room
    # The latest world, which the next walk often shares, and the generator after drawing it.
    int64_t world_number
    World world
    Rng rng

cdef struct Step:
    Edge* edge
    int mover

# One simulation.
cdef struct Walk:
    Tree* tree
    World world
    MoveSet legal
    Rng rng
    uint64_t trail  # a hash of the open moves since the root
    uint64_t key  # of the choice at which it has stopped
    bint minds_others  # whether other seats have nodes
    bint has_grown  # by a node of another seat
    int length
    int solved_from  # after the move of this step, every choice was known to be the best
    Step steps[MAX_LENGTH]


cdef inline size_t bytes_for(int64_t simulations) noexcept nogil:
    return LEAST_BYTES + <size_t>simulations * BYTES_PER_SIMULATION


cdef inline void open_tree(
    Tree* tree, const Rules* rules, const WorldSource* source, int seat, uint64_t seed,
    void* memory, size_t size,
) noexcept nogil:
    """Use `size` bytes of the caller's, at least LEAST_BYTES. `plant_root` comes next."""
    cdef size_t buckets = <size_t>1 << highest_bit(size // BYTES_PER_BUCKET)
    memset(tree, 0, sizeof(Tree))
    tree.rules, tree.source, tree.seat, tree.seed = rules, source, seat, seed
    tree.least, tree.most = INFINITY, -INFINITY
    tree.world_number = -1
    tree.buckets = <uint32_t*>memset(memory, NO_NODE, buckets * sizeof(uint32_t))
    tree.bucket_mask = buckets - 1
    tree.used = buckets * sizeof(uint32_t) // WORD
    tree.room = min(size // WORD, <size_t><uint32_t>-1)


cdef inline Edge* edges_of(const Node* node) noexcept nogil:
    return <Edge*>(node + 1)


cdef inline Node* node_at(const Tree* tree, size_t place) noexcept nogil:
    return <Node*>(<char*>tree.buckets + WORD * place)


cdef inline Node* find_node(const Tree* tree, uint64_t key) noexcept nogil:
    cdef uint32_t place = tree.buckets[key & tree.bucket_mask]
    while place != NO_NODE:
        if node_at(tree, place).key == key:
            return node_at(tree, place)
        place = node_at(tree, place).next_in_bucket
    return NULL


cdef inline Node* add_node(
    Tree* tree, uint64_t key, uint64_t dealt, const Priors* priors
) noexcept nogil:
    """NULL if the tree is full."""
    cdef size_t words = (sizeof(Node) + priors.count * sizeof(Edge)) // WORD
    cdef uint32_t* bucket = &tree.buckets[key & tree.bucket_mask]
    cdef Node* node = node_at(tree, tree.used)
    cdef int index
    if tree.used + words > tree.room:
        return NULL
    node[0] = Node(key, dealt, bucket[0], priors.count)
    for index in range(priors.count):
        edges_of(node)[index] = Edge(0, 0, priors.chances[index], 0, priors.moves[index], False)
    bucket[0] = tree.used
    tree.used += words
    tree.nodes += 1
    return node


cdef inline void plant_root(Tree* tree, const Priors* priors) noexcept nogil:
    tree.root = add_node(tree, 0, 0, priors)


cdef inline void note_worlds(Tree* tree, const World* known, Wide count) noexcept nogil:
    """Tell the tree how many worlds fit. It can solve a root that has only one."""
    tree.worlds = count
    tree.hides_nothing = count == 1 and known.position.turn.phase != PHASE_PASS


cdef inline double mean_of(const Edge* edge) noexcept nogil:
    return edge.total / edge.visits


cdef inline double deviation_of(const Tree* tree) noexcept nogil:
    """The standard deviation of the root seat's values."""
    cdef double mean = tree.total / tree.simulations
    return sqrt(max(0.0, tree.squares / tree.simulations - mean * mean))


cdef inline Edge* best_edge(const Tree* tree, const Node* node) noexcept nogil:
    """Choose by PUCT. A move that has no visits is taken to be worth the node's mean."""
    cdef Edge* edges = edges_of(node)
    cdef Edge* chosen = edges
    cdef double even_share = DOUBT / node.count
    cdef double weight = tree.exploration
    cdef double best = -INFINITY
    cdef double total = 0
    cdef int64_t visits = 0
    cdef int64_t idle = 0
    cdef double bound
    cdef int index
    for index in range(node.count):
        total += edges[index].total
        visits += edges[index].visits
        idle += edges[index].visits if edges[index].is_solved else 0
    if weight == 0:
        # While all values are alike, any weight will do.
        weight = EXPLORATION_BY_RANGE * (tree.most - tree.least) if tree.most > tree.least else 1
    # A visit to a solved move teaches nothing, so such visits soon make way for the others.
    weight *= sqrt(visits + 1) + 0.5 * idle
    for index in range(node.count):
        bound = mean_of(&edges[index]) if edges[index].visits else total / max(visits, 1)
        if not edges[index].is_solved:
            bound += (
                weight * ((1 - DOUBT) * edges[index].prior + even_share)
                / (1 + edges[index].visits + edges[index].walks)
            )
        if bound > best:
            best, chosen = bound, &edges[index]
    return chosen


cdef inline uint64_t canonical_hand(const World* world, Mask cards) noexcept nogil:
    """Where moves name no suits, hands with the same ranks are the same."""
    # Each rank's count, in binary.
    cdef Mask ones = 0
    cdef Mask twos = 0
    cdef Mask fours = 0
    cdef Mask suit
    cdef int index
    if has_tricks(&world.position):
        return cards
    for index in range(4):
        suit = cards >> index * SUIT_SIZE & CLUBS
        fours |= twos & ones & suit
        twos ^= ones & suit
        ones ^= suit
    return ones | twos << SUIT_SIZE | fours << 2 * SUIT_SIZE | cards >> SMALL_JOKER << SMALL_JOKER


cdef inline uint64_t dealt_to_mover(const World* world) noexcept nogil:
    return canonical_hand(world, world.deal.hands[world.position.turn.player])


cdef inline bint is_unseen(int phase) noexcept nogil:
    """Whether the other seats may never learn of a choice in this phase."""
    return phase in (PHASE_PASS, PHASE_FORK, PHASE_HOOK)


cdef inline bint has_no_node(const Walk* walk) noexcept nogil:
    cdef const Turn* turn = &walk.world.position.turn
    return turn.player != walk.tree.seat and (not walk.minds_others or is_unseen(turn.phase))


cdef inline bint has_ended(const Walk* walk) noexcept nogil:
    return walk.world.position.turn.phase == PHASE_OVER


cdef inline void make_move(Walk* walk, int move) noexcept nogil:
    cdef Turn turn = walk.world.position.turn
    cdef int held = walk.world.facts.hand_sizes[turn.player]
    walk.tree.rules.advance(&walk.world, move, &walk.legal)
    # A seat that is asked shows itself only by laying cards down.
    if not is_unseen(turn.phase) or (
        turn.phase != PHASE_PASS and walk.world.facts.hand_sizes[turn.player] != held
    ):
        walk.trail = hash_in(walk.trail, pack(turn.player, move))


cdef inline void follow(Walk* walk, Edge* edge) noexcept nogil:
    walk.steps[walk.length] = Step(edge, walk.world.position.turn.player)
    walk.length += 1
    edge.walks += 1
    make_move(walk, edge.move)


cdef inline bint is_solved(const Node* node) noexcept nogil:
    cdef int index
    for index in range(node.count):
        if not edges_of(node)[index].is_solved:
            return False
    return True


cdef inline void choose_at(Walk* walk, const Node* node) noexcept nogil:
    if not is_solved(node):
        walk.solved_from = walk.length
    follow(walk, best_edge(walk.tree, node))


cdef inline void begin_walk(Walk* walk, Tree* tree, Edge* first) noexcept nogil:
    """Draw a world, and take an edge of the root.

    The nth walk of every edge has the same world and random numbers, so luck cancels between them.
    """
    if tree.world_number != first.visits + first.walks:
        tree.world_number = first.visits + first.walks
        seed_rng(&tree.rng, tree.seed, FOR_SEARCH, tree.world_number)
        tree.source.draw_world(tree.source, &tree.rng, &tree.world)
    walk.tree, walk.world, walk.rng = tree, tree.world, tree.rng
    walk.trail = 0
    # Among more worlds than this, no other seat would meet the same choice twice.
    walk.minds_others = tree.worlds <= (tree.simulations + 1.0) * (tree.simulations + 1.0)
    walk.has_grown = False
    walk.length = walk.solved_from = 0
    follow(walk, first)


cdef inline bint descend(Walk* walk) noexcept nogil:
    """Go on until the mover's priors are needed, and say so; or else to the end of the deal."""
    cdef const Turn* turn = &walk.world.position.turn
    cdef const Node* node
    cdef Mask hand
    while not has_ended(walk):
        if count_moves(&walk.legal) == 1:
            make_move(walk, pop_move(&walk.legal))
            continue
        if has_no_node(walk):
            return True
        hand = walk.tree.rules.pile(&walk.world.position, turn.player)
        walk.key = hash_in(
            hash_in(walk.trail, pack(turn.player, turn.phase)), canonical_hand(&walk.world, hand)
        )
        node = find_node(walk.tree, walk.key)
        # A seat that has passed other cards may play the same hand otherwise.
        if node == NULL or node.dealt != dealt_to_mover(&walk.world):
            return True
        choose_at(walk, node)
    return False


cdef inline bint take_priors(Walk* walk, const Priors* priors) noexcept nogil:
    """Answer `descend`, and say whether this is the leaf: a new choice of the root's seat.

    Another seat that meets a new choice draws its move. One such choice in a walk may get a node.
    """
    cdef bint is_own = walk.world.position.turn.player == walk.tree.seat
    cdef Node* node = NULL
    cdef int index
    if not has_no_node(walk):
        node = find_node(walk.tree, walk.key)
        if node != NULL:
            node.dealt = dealt_to_mover(&walk.world)
            for index in range(node.count):
                edges_of(node)[index].prior = priors.chances[index]
            choose_at(walk, node)
            return False
        if is_own or not walk.has_grown:
            node = add_node(walk.tree, walk.key, dealt_to_mover(&walk.world), priors)
            walk.has_grown = True
    walk.solved_from = walk.length
    if is_own:
        return True
    index = draw_index(priors, &walk.rng)
    if node == NULL:
        make_move(walk, priors.moves[index])
    else:
        follow(walk, &edges_of(node)[index])
    return False


cdef inline void back_up(Walk* walk, const float* values) noexcept nogil:
    """End a walk, with a value for each seat."""
    cdef Tree* tree = walk.tree
    cdef double own = values[tree.seat]
    cdef Edge* edge
    cdef double value
    cdef int step
    for step in range(walk.length):
        edge, value = walk.steps[step].edge, values[walk.steps[step].mover]
        edge.visits += 1
        edge.walks -= 1
        if tree.hides_nothing and step >= walk.solved_from:
            edge.is_solved = True
            edge.total = value * edge.visits
        elif edge.is_solved:
            # This walk set out before another solved the edge.
            edge.total *= <double>edge.visits / (edge.visits - 1)
        else:
            edge.total += value
    tree.simulations += 1
    tree.total += own
    tree.squares += own * own
    tree.least, tree.most = min(tree.least, own), max(tree.most, own)


cdef inline void back_up_returns(Walk* walk) noexcept nogil:
    """End a walk whose world is played out."""
    cdef double returns[MAX_SEATS]
    cdef float values[MAX_SEATS]
    cdef int seat
    walk.tree.rules.returns(&walk.world.position, returns)
    for seat in range(walk.world.position.turn.players):
        values[seat] = returns[seat]
    back_up(walk, values)


cdef inline void back_up_leaf(Walk* walk, const Evaluator* evaluator) noexcept nogil:
    cdef float values[MAX_SEATS]
    evaluator.value(&walk.world, evaluator, &walk.rng, values)
    back_up(walk, values)
