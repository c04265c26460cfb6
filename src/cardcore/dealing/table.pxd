# cython: language_level=3, cdivision=True
"""Counts the deals that fit some constraints, by dynamic programming over a layered graph.

Cards that lie in the same constrained sets are alike, and make a *class*. A *layer* decides how
many cards of one class go to one pile. A *node* is all that later layers depend on: each pile's
room, the cards left in the class, and each constraint's count so far. An edge takes k of the m
cards that are left, so

    ways(node) = sum over its edges of C(m, k) * ways(child).

`expand_layer` makes the edges from the first layer to the last, and `count_layer` the ways from the
last to the first. No count passes the number of all deals, which is below 2**110.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcmp, memcpy

from cardcore.base.bits cimport Mask, bits_below, highest_bit
from cardcore.base.choices cimport Wide
from cardcore.base.deck cimport MAX_CARDS, MAX_SEATS
from cardcore.base.rng cimport hash_in

cdef enum:
    # A node is a key of bytes: the piles' room, the cards left in the class, and then the counts.
    LEFT_AT = MAX_SEATS + 1
    COUNTS_AT = LEFT_AT + 1
    # The count of a constraint that can no longer fail. Such nodes merge.
    SATISFIED = 255

# A constraint on a layer's pile whose set holds the layer's class.
cdef struct Constraint:
    int64_t index
    Mask allowed  # bit k says that the pile may have k cards of the set
    int64_t later  # how many cards of the set are in later classes

cdef struct DpEdge:
    double cumulative  # the probability of this edge and the earlier ones of its node
    uint32_t child  # its number, and after `count_layer` the place of its first edge
    uint8_t taken
    uint8_t left
    uint8_t after  # how many edges of its node come after it

cdef struct Layer:
    int pile
    Mask new_class  # its cards, if this is the class's first layer, and else 0
    int new_class_size
    const Constraint* constraints
    int num_constraints
    int piles
    DpEdge* edges
    uint32_t* starts  # node i has the edges from starts[i] up to starts[i + 1]
    uint32_t num_nodes
    int search_step  # the highest power of two that is below some node's number of edges, or 0

# The nodes of one layer, with a hash table that finds them by their keys.
cdef struct Nodes:
    uint64_t* keys
    int words  # in a key
    uint32_t count
    uint32_t* slots  # a node's number plus 1, or 0
    uint64_t slot_mask


cdef inline int cards_left(const Layer* layer, const uint8_t* key) noexcept nogil:
    return layer.new_class_size or key[LEFT_AT]


cdef inline (int, int) range_taken(const Layer* layer, const uint8_t* key) noexcept nogil:
    """From the least to one past the most: the later piles must have room for the rest."""
    cdef int left = cards_left(layer, key)
    cdef int least = left
    cdef int pile
    for pile in range(layer.pile + 1, layer.piles):
        least -= key[pile]
    return max(least, 0), min(left, <int>key[layer.pile]) + 1


cdef inline uint64_t most_edges(const Layer* layer, const Nodes* nodes) noexcept nogil:
    cdef uint64_t total = 0
    cdef uint64_t node
    cdef int least, end
    for node in range(nodes.count):
        least, end = range_taken(layer, <const uint8_t*>(nodes.keys + node * nodes.words))
        total += end - least
    return total


cdef inline bint take_cards(const Layer* layer, uint8_t* key, int taken) noexcept nogil:
    """Turn a node's key into its child's, and say whether each constraint can still hold."""
    cdef const Constraint* constraint
    cdef uint8_t* count
    cdef Mask reachable, allowed
    cdef int index
    key[LEFT_AT] = cards_left(layer, key) - taken
    key[layer.pile] -= taken
    for index in range(layer.num_constraints):
        constraint = &layer.constraints[index]
        count = &key[COUNTS_AT + constraint.index]
        if count[0] != SATISFIED:
            count[0] += taken
            reachable = bits_below(min(constraint.later, <int64_t>key[layer.pile]) + 1)
            allowed = constraint.allowed >> count[0] & reachable
            if allowed == 0:
                return False
            if allowed == reachable:
                count[0] = SATISFIED
    return True


cdef inline uint32_t find_or_add(Nodes* nodes, const uint64_t* key) noexcept nogil:
    """The key lies where the next new node's belongs."""
    cdef uint64_t slot = 0
    cdef uint64_t node
    cdef int word
    for word in range(nodes.words):
        slot = hash_in(slot, key[word])
    while nodes.slots[slot & nodes.slot_mask]:
        node = nodes.slots[slot & nodes.slot_mask] - 1
        if memcmp(nodes.keys + node * nodes.words, key, nodes.words * sizeof(uint64_t)) == 0:
            return node
        slot += 1
    nodes.count += 1
    nodes.slots[slot & nodes.slot_mask] = nodes.count
    return nodes.count - 1


cdef inline void expand_layer(Layer* layer, const Nodes* nodes, Nodes* children) noexcept nogil:
    """The layer needs room for `most_edges` edges, and `children` for as many nodes."""
    cdef uint32_t count = 0
    cdef const uint8_t* key
    cdef uint64_t* child
    cdef uint64_t node
    cdef int least, end, taken
    for node in range(nodes.count):
        layer.starts[node] = count
        key = <const uint8_t*>(nodes.keys + node * nodes.words)
        least, end = range_taken(layer, key)
        for taken in range(least, end):
            child = children.keys + <uint64_t>children.count * nodes.words
            memcpy(child, key, nodes.words * sizeof(uint64_t))
            if take_cards(layer, <uint8_t*>child, taken):
                layer.edges[count] = DpEdge(
                    0, find_or_add(children, child), taken, cards_left(layer, key), 0
                )
                count += 1
    layer.starts[nodes.count] = count
    layer.num_nodes = nodes.count


cdef inline void count_layer(
    Layer* layer, const uint64_t* binomials, const uint32_t* child_starts, const Wide* child_ways,
    Wide* ways,
) noexcept nogil:
    """`binomials` has C(m, k) at m * (MAX_CARDS + 1) + k."""
    cdef DpEdge* edge
    cdef uint32_t node, index
    cdef Wide total
    for node in range(layer.num_nodes):
        total = 0
        for index in range(layer.starts[node], layer.starts[node + 1]):
            edge = &layer.edges[index]
            total += binomials[edge.left * (MAX_CARDS + 1) + edge.taken] * child_ways[edge.child]
            edge.cumulative = <double>total
            edge.child = child_starts[edge.child]
            edge.after = layer.starts[node + 1] - 1 - index
            if edge.after:
                layer.search_step = max(layer.search_step, 1 << highest_bit(edge.after))
        ways[node] = total
        # The last edge that has any ways gets exactly 1, so a draw never passes it.
        for index in range(layer.starts[node], layer.starts[node + 1]):
            layer.edges[index].cumulative /= max(<double>total, 1.0)
