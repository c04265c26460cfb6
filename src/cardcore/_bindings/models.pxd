"""The user's model, for compiled code."""

cimport cython
from libc.stdint cimport int64_t

from cardcore._bindings.arguments cimport Output
from cardcore._bindings.engine cimport Engine
from cardcore.base.bits cimport Mask
from cardcore.policies.profile cimport Request


# One caller's use of a model. Threads cannot share it.
@cython.final
cdef class Model:
    cdef object function
    cdef Engine engine
    cdef str owner_noun  # what errors call an owner, or None if its number would mean nothing
    cdef int64_t first_owner  # is added to a request's owner
    cdef const int64_t* owner_numbers  # which then looks its number up here, unless this is NULL
    cdef int64_t deadline  # from which a call raises `OutOfTime`, or 0 for none
    cdef object error  # that `call_model` caught

    # Raises the error that `call_model` caught, if there is one.
    cdef int raise_error(self) except -1


# The `ModelCall` of policies/profile.pxd, for a `Model`.
cdef bint call_model(void* model, Request* requests, int count, Mask seats) noexcept nogil
cdef Model open_model(Engine engine, object function)
# Aligned memory that lasts as long as the result. It is not cleared.
cdef Output reserve(Py_ssize_t count, size_t size)
