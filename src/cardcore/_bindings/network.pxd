from cardcore._bindings.engine cimport Engine
from cardcore.network.vtable cimport Learning
from cardcore.network.features_vtable cimport Network


cdef class CompiledPolicy:
    cdef Network* network
    cdef Engine engine  # the game, under any options; None until the weights are set
    cdef list arrays  # they own the networks and their tables
    cdef readonly object _weights, _critic


# The network of a `CompiledPolicy`, which must be for this game.
cdef const Network* network_of(Engine engine, object policy) except NULL
cdef const Learning* learning_kernel() noexcept nogil
cdef object aligned_zeros(tuple shape, object dtype)
cdef void* address_of(object array) except NULL
