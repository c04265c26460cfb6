# cython: language_level=3, cdivision=True
"""The tree of an information-set search, in two arrays of a fixed size.

A node has an edge for every move of the game, so an edge is found without a search. One sequence
of moves can leave different seats to move in different worlds, so an edge leads to a chain of
nodes, one for each *situation*.
"""

from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from cardcore.base.bits cimport highest_bit

cdef enum:
    # The root is node 0, and is no node's child.
    NO_NODE = 0

cdef struct Edge:
    int64_t total  # of the mover's values
    int64_t visits
    int64_t offers  # how often the move was legal when the node was reached
    int32_t child

cdef struct Node:
    int32_t situation
    int32_t sibling

cdef struct Tree:
    Node* nodes
    Edge* edges
    int num_moves
    int size
    int capacity


cdef inline bint open_tree(
    Tree* tree, int num_moves, int64_t most_nodes, int64_t most_bytes
) noexcept nogil:
    """Make a tree with a root, and say whether there was memory for it."""
    cdef int64_t node_bytes = sizeof(Node) + num_moves * sizeof(Edge)
    tree.num_moves = num_moves
    tree.size = 0
    tree.capacity = max(1, min(most_nodes, most_bytes // node_bytes))
    tree.nodes = <Node*>malloc(tree.capacity * sizeof(Node))
    tree.edges = <Edge*>malloc(<size_t>tree.capacity * num_moves * sizeof(Edge))
    if tree.nodes == NULL or tree.edges == NULL:
        return False
    add_node(tree, 0, NO_NODE)
    return True


cdef inline void close_tree(Tree* tree) noexcept nogil:
    free(tree.nodes)
    free(tree.edges)


cdef inline Edge* edges_of(const Tree* tree, int node) noexcept nogil:
    return tree.edges + <size_t>node * tree.num_moves


cdef inline int add_node(Tree* tree, int situation, int sibling) noexcept nogil:
    tree.nodes[tree.size] = Node(situation, sibling)
    memset(edges_of(tree, tree.size), 0, tree.num_moves * sizeof(Edge))
    tree.size += 1
    return tree.size - 1


cdef inline int node_after(Tree* tree, Edge* edge, int situation, bint may_grow) noexcept nogil:
    """Find the edge's node for a situation, or add it if there is room. Else NO_NODE."""
    cdef int node = edge.child
    while node != NO_NODE and tree.nodes[node].situation != situation:
        node = tree.nodes[node].sibling
    if node == NO_NODE and may_grow and tree.size < tree.capacity:
        node = edge.child = add_node(tree, situation, edge.child)
    return node


cdef inline float upper_bound(const Edge* edge, float spread) noexcept nogil:
    """UCB1 for an edge that was visited.

    No product is added to anything, and there is no call for a logarithm, so that neither fused
    multiply-adds nor the C library can change the result.
    """
    cdef float visits = edge.visits
    cdef float doubt = sqrtf(spread * spread * (1 + highest_bit(edge.offers)) / visits)
    return <float>edge.total / visits + doubt
