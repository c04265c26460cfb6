"""Owns the memory of the table that counts and samples deals under constraints."""

import math

import numpy as np

cimport cython
from libc.stdint cimport uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from cardcore._bindings.arguments cimport Output, open_output
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.threads cimport run_in_chunks
from cardcore.base.bits cimport Mask, count_bits
from cardcore.base.choices cimport Wide
from cardcore.base.deck cimport MAX_CARDS
from cardcore.base.interrupt cimport check_interrupt
from cardcore.dealing.table cimport (
    COUNTS_AT,
    Constraint,
    DpEdge,
    Layer,
    Nodes,
    count_layer,
    expand_layer,
    most_edges,
)
from cardcore.dealing.vtable cimport DEALS_PER_BLOCK, Dealing, DealingJob

cdef enum:
    MAX_MEBIBYTES = 256

cdef const Dealing* kernel = <const Dealing*>kernel_vtable("dealing", 0)

cdef uint64_t binomials[(MAX_CARDS + 1) * (MAX_CARDS + 1)]
cdef int place
for place in range((MAX_CARDS + 1) * (MAX_CARDS + 1)):
    binomials[place] = math.comb(place // (MAX_CARDS + 1), place % (MAX_CARDS + 1))


@cython.final
@cython.internal
cdef class Memory:
    """Zeroed, and aligned for 128-bit numbers."""

    cdef Output owner
    cdef void* data

    def __cinit__(self, size_t size):
        array = np.zeros(size // 8 + 3, np.uint64)
        self.owner = open_output(array, array.shape, np.uint64)
        self.data = <char*>self.owner.data + (<size_t>self.owner.data & 8)


@cython.final
cdef class DealTable:
    """The deals that fit some constraints. Only _games/constraints.py may make one: it checks all.

    `sizes` has each pile's cards. `constraints` are (pile, set, allowed counts), with the last two
    as masks. `classes` are masks that share out the deck, in the order in which they are dealt.
    """

    cdef DealingJob sampling
    cdef list memory  # that the layers point into
    cdef readonly object count

    def __cinit__(self, list sizes not None, list constraints not None, list classes not None):
        columns = sorted({pile for pile, _, _ in constraints})
        rooms = [sizes[pile] for pile in columns]
        free = [pile for pile, size in enumerate(sizes) if size and pile not in columns]
        pool = sum([sizes[pile] for pile in free])
        if free:
            columns.append(free[0])
            rooms.append(pool)
        self.memory = []
        self.sampling.width, self.sampling.num_pooled = len(sizes), len(free[1:])
        for index, size in enumerate(sizes):
            self.sampling.sizes[index] = size
        for index, pile in enumerate(columns):
            self.sampling.columns[index] = pile
        cdef Layer* layers = self.make_layers(columns, constraints, classes)
        self.expand(layers, rooms, len(constraints))
        self.count = self.count_ways(layers)
        for index, pile in enumerate(free[1:]):
            self.sampling.pooled[index] = pile
            self.count *= math.comb(pool, sizes[pile])
            pool -= sizes[pile]

    def sample(self, Py_ssize_t n, uint64_t seed):
        """Return the masks of n deals. Row i depends on the seed and i alone."""
        if not self.count:
            raise ValueError("no deal fits all these constraints together")
        cdef DealingJob sampling = self.sampling
        cdef Output hands = open_output(None, (n, sampling.width), np.int64)
        sampling.seed, sampling.out = seed, <Mask*>hands.data
        run_in_chunks(kernel.sample_block, &sampling, n, DEALS_PER_BLOCK, 1)
        return hands.array

    cdef void* own(self, size_t size) except NULL:
        cdef Memory memory = Memory(size)
        self.memory.append(memory)
        return memory.data

    cdef Layer* make_layers(self, list columns, list constraints, list classes) except NULL:
        """A layer for each class and pile, with the constraints that it bears on."""
        cdef Layer* layers = <Layer*>self.own(len(classes) * len(columns) * sizeof(Layer))
        cdef Layer* layer = layers
        cdef Mask later = sum(classes)
        cdef Constraint* touched
        for cards in classes:
            later ^= <Mask>cards
            for pile, column in enumerate(columns):
                layer.pile, layer.piles = pile, len(columns)
                layer.new_class = 0 if pile else cards
                layer.new_class_size = count_bits(layer.new_class)
                layer.constraints = touched = <Constraint*>self.own(
                    len(constraints) * sizeof(Constraint)
                )
                for index, (its_pile, its_set, allowed) in enumerate(constraints):
                    if its_pile == column and its_set & cards:
                        touched[layer.num_constraints] = Constraint(
                            index, allowed, count_bits(<Mask>its_set & later)
                        )
                        layer.num_constraints += 1
                layer += 1
        self.sampling.layers, self.sampling.num_layers = layers, layer - layers
        return layers

    cdef int expand(self, Layer* layers, list rooms, int num_constraints) except -1:
        cdef int words = (COUNTS_AT + num_constraints + 7) // 8
        cdef size_t key_size = words * sizeof(uint64_t)
        cdef Memory keys = Memory(key_size), child_keys, slots, edges
        cdef Nodes nodes = Nodes(<uint64_t*>keys.data, words, 1, NULL, 0), children
        cdef size_t kept = 0, most, num_slots, size
        cdef Layer* layer
        cdef int index
        for index, room in enumerate(rooms):
            (<uint8_t*>keys.data)[index] = room
        for index in range(self.sampling.num_layers):
            check_interrupt()
            layer = &layers[index]
            most = most_edges(layer, &nodes)
            num_slots = 1 << (<object>(most + most // 2)).bit_length()
            kept += (nodes.count + 1) * sizeof(uint32_t)
            size = (nodes.count + most) * key_size + num_slots * sizeof(uint32_t)
            if kept + size + 2 * most * sizeof(DpEdge) > <size_t>MAX_MEBIBYTES << 20:
                raise ValueError(
                    f"the table for these constraints would pass its limit of {MAX_MEBIBYTES} MiB: "
                    "constrain fewer piles, or fewer sets that overlap"
                )
            child_keys, slots = Memory(most * key_size), Memory(num_slots * sizeof(uint32_t))
            edges = Memory(most * sizeof(DpEdge))
            children = Nodes(
                <uint64_t*>child_keys.data, words, 0, <uint32_t*>slots.data, num_slots - 1
            )
            layer.edges = <DpEdge*>edges.data
            layer.starts = <uint32_t*>self.own((nodes.count + 1) * sizeof(uint32_t))
            with nogil:
                expand_layer(layer, &nodes, &children)
            # The constraints may have ruled out most of the edges that there was room for.
            size = layer.starts[nodes.count] * sizeof(DpEdge)
            layer.edges = <DpEdge*>memcpy(self.own(size), edges.data, size)
            kept += size
            keys, nodes = child_keys, children
        return 0

    cdef object count_ways(self, Layer* layers):
        """After the last layer there is one node at most: no room, and every constraint met."""
        cdef Memory child_ways = Memory(sizeof(Wide)), ways
        cdef const uint32_t* child_starts = <uint32_t*>self.own(sizeof(uint32_t))
        cdef Layer* layer
        cdef int index
        (<Wide*>child_ways.data)[0] = 1
        for index in reversed(range(self.sampling.num_layers)):
            check_interrupt()
            layer = &layers[index]
            ways = Memory(layer.num_nodes * sizeof(Wide))
            with nogil:
                count_layer(
                    layer, binomials, child_starts, <Wide*>child_ways.data, <Wide*>ways.data
                )
            child_ways, child_starts = ways, layer.starts
        cdef Wide total = (<Wide*>child_ways.data)[0]
        return <object><uint64_t>(total >> 64) << 64 | <uint64_t>total
