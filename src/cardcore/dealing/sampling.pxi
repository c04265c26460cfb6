"""Samples deals from a counted table, with no rejection.

A deal walks from the root, takes each edge with probability C(m, k) * ways(child) / ways(node), and
gives the layer's pile k of the class's m cards at random. So every deal has probability
1 / ways(root). A block of deals goes through each layer together, so that their loads overlap.
"""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from cardcore.base.bits cimport Mask, count_bits, has_fast_pdep, highest_bit, pdep
from cardcore.base.choices cimport random_subset
from cardcore.base.compiler cimport prefetch
from cardcore.base.deck cimport SUIT_SIZE
from cardcore.base.rng cimport FOR_DEAL, Rng, hash_in, random_below, random_fraction, seed_rng
from cardcore.dealing.table cimport DpEdge, Layer
from cardcore.dealing.vtable cimport DEALS_PER_BLOCK, Dealing, DealingJob

# One deal on its way through the layers.
cdef struct Path:
    Rng rng
    Mask left  # of the class
    uint32_t first_edge  # of its node


# subsets[k] has the masks of k bits in ascending order, so the first C(m, k) are those of m places.
cdef uint16_t subsets[SUIT_SIZE + 1][1716]  # C(13, 6)
cdef uint16_t num_subsets[SUIT_SIZE + 1][SUIT_SIZE + 1]  # by k and m


cdef void list_subsets() noexcept:
    cdef int subset, size, places
    for subset in range(1 << SUIT_SIZE):
        size = count_bits(subset)
        subsets[size][num_subsets[size][<int>SUIT_SIZE]] = subset
        for places in range(highest_bit(2 * subset + 1), SUIT_SIZE + 1):
            num_subsets[size][places] += 1


list_subsets()


cdef inline Mask random_cards(Rng* rng, Mask cards, int size, int wanted) noexcept nogil:
    """A table serves up to a suit's cards. The loop in `random_subset` is often mispredicted."""
    if size > SUIT_SIZE:
        return random_subset(rng, cards, wanted)
    cdef Mask subset = subsets[wanted][random_below(rng, num_subsets[wanted][size])]
    cdef Mask chosen = 0
    if has_fast_pdep():
        return pdep(subset, cards)
    while subset:
        chosen |= cards & -cards & -(subset & 1)
        cards &= cards - 1
        subset >>= 1
    return chosen


cdef inline Mask take_edge(const Layer* layer, Path* path) noexcept nogil:
    """Return the cards that go to the layer's pile."""
    cdef const DpEdge* edge = &layer.edges[path.first_edge]
    cdef int step = layer.search_step
    cdef double fraction = random_fraction(&path.rng) if step else 0
    cdef Mask cards
    # A binary search without branches, in as many steps for each node of the layer.
    while step:
        edge += step & -<int>(edge[min(step - 1, <int>edge.after)].cumulative <= fraction)
        step >>= 1
    path.first_edge = edge.child
    path.left |= layer.new_class
    cards = random_cards(&path.rng, path.left, edge.left, edge.taken)
    path.left ^= cards
    return cards


cdef void sample_block(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const DealingJob* sampling = <const DealingJob*>context
    cdef int width = sampling.width
    cdef Mask* out = sampling.out + first * width
    cdef Path paths[DEALS_PER_BLOCK]
    cdef Layer layer
    cdef const DpEdge* ahead
    cdef Mask* piles
    cdef Mask* pool = out + sampling.columns[sampling.layers.piles - 1]
    cdef uint64_t row
    cdef int index, size
    memset(out, 0, count * width * sizeof(Mask))
    for row in range(count):
        # The hash keeps these streams apart from those of `game.deal`.
        seed_rng(&paths[row].rng, hash_in(sampling.seed, 0), FOR_DEAL, first + row)
        paths[row].left = paths[row].first_edge = 0
    for index in range(sampling.num_layers):
        layer = sampling.layers[index]
        piles = out + sampling.columns[layer.pile]
        for row in range(count):
            ahead = &layer.edges[paths[min(row + 16, count - 1)].first_edge]
            prefetch(ahead, ahead + 1)
            piles[row * width] |= take_edge(&layer, &paths[row])
    for index in range(sampling.num_pooled):
        piles, size = out + sampling.pooled[index], sampling.sizes[sampling.pooled[index]]
        for row in range(count):
            piles[row * width] = random_subset(&paths[row].rng, pool[row * width], size)
            pool[row * width] ^= piles[row * width]


cdef Dealing dealing = Dealing(sample_block)


def vtable(int kind):
    """Return a capsule that points to the one table."""
    return PyCapsule_New(&dealing, NULL, NULL)
