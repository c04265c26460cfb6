"""The compiled base of `Policy`: its weights, checked against the game's features."""

import numpy as np

cimport cython
from libc.stdint cimport int16_t

from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.engine cimport Engine, checked_engine
from cardcore._bindings.sharing cimport publish
from cardcore.base.units cimport FRACTION_BITS, HEAD_ROWS, HIDDEN, WIDTH
from cardcore.network.vtable cimport Learning
from cardcore.network.forward cimport set_weights
from cardcore.network.features_vtable cimport Features, Network
from cardcore.parts.features.active cimport FeatureSet

from cardcore.errors import quote

WEIGHT_SCALE = 1 << FRACTION_BITS
SECOND_LAYER = HIDDEN

cdef enum:
    CACHE_LINE = 64
    HUGE_PAGE = 2 << 20

cdef const Learning* learning = <const Learning*>kernel_vtable("learning", 0)


cdef const Learning* learning_kernel() noexcept nogil:
    return learning


cdef void* address_of(object array) except NULL:
    return <void*><size_t>array.__array_interface__["data"][0]


cdef object aligned_zeros(tuple shape, object dtype):
    """Rows are read at random, so they should share few pages and straddle no cache line."""
    cdef size_t size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    cdef size_t unit = HUGE_PAGE if size > HUGE_PAGE // 8 else CACHE_LINE
    # NumPy asks the system for huge pages from 4 MiB on.
    room = np.empty((size + 2 * unit - 1) // unit * unit, np.uint8)
    cdef size_t start = -<size_t>address_of(room) % unit
    room[start:start + size] = 0
    return room[start:start + size].view(dtype).reshape(shape)


cdef const Features* features_of(Engine engine) except NULL:
    return <const Features*>kernel_vtable("features", engine.blank.turn.kind)


def layout_of(game):
    """Return the version of a game's features, and the shapes of a policy and its critic."""
    cdef Engine engine = checked_engine(game)
    cdef FeatureSet features = features_of(engine).feature_set(&engine.blank)
    return (
        features.version,
        (HEAD_ROWS + features.policy_rows, WIDTH),
        (HEAD_ROWS + features.critic_rows, WIDTH),
    )


cdef Network* new_network(Engine engine, object weights, tuple shape, list arrays) except NULL:
    """Append a copy of the weights to `arrays`, and then the network's memory."""
    if weights.shape != shape or weights.dtype != np.int16:
        raise ValueError(f"the weights must be int16 of shape {shape}")
    table = aligned_zeros((len(weights) + 1, WIDTH), np.int16)[:-1]
    memory = aligned_zeros((sizeof(Network),), np.uint8)
    arrays += table, memory
    table[:] = weights
    table.flags.writeable = False
    cdef Network* network = <Network*>address_of(memory)
    network.rules = engine.rules
    network.features = features_of(engine)
    set_weights(network, <const int16_t*>address_of(table), len(table))
    return network


cdef class CompiledPolicy:
    """What the compiled code needs of a policy. `cardcore.Policy` adds the rest."""

    def _set_weights(self, game, weights, critic):
        """Copy the weights in, once."""
        cdef Engine engine = checked_engine(game)
        _, shape, critic_shape = layout_of(game)
        cdef list arrays = []
        cdef Network* network = new_network(engine, weights, shape, arrays)
        network.critic = new_network(engine, critic, critic_shape, arrays)
        with cython.critical_section(self):
            if self.arrays is not None:
                raise TypeError("a policy cannot be changed")
            self.arrays = arrays
        self._weights, _, self._critic, _ = arrays
        self.network = network
        publish()
        self.engine = engine

    def _check_game(self, game):
        """Raise `ValueError` unless the policy is for this game."""
        network_of(checked_engine(game), self)


cdef const Network* network_of(Engine engine, object policy) except NULL:
    if not isinstance(policy, CompiledPolicy):
        raise TypeError(f"policy must be a cardcore.Policy, not {quote(policy)}")
    cdef CompiledPolicy compiled = <CompiledPolicy>policy
    if compiled.engine is None:
        raise TypeError("this policy has no weights: use Policy.default, Policy.load or train")
    if compiled.engine.blank.turn.kind != engine.blank.turn.kind:
        raise ValueError(f"this policy plays {compiled.engine.title}, not {engine.title}")
    return compiled.network
