"""The user's model, for compiled code."""

cimport cython
from libc.stdint cimport int64_t

from cardcore._bindings.arguments cimport Output
from cardcore._bindings.engine cimport Engine
from cardcore.base.bits cimport Mask
from cardcore.base.rng cimport Rng
from cardcore.games.history cimport World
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
    cdef Output memory
    cdef Request* requests
    cdef bint gave_values  # in its last answer

    # Calls the model on the first `count` requests, if there are any, and checks all that it says.
    cdef int evaluate(self, Py_ssize_t count) except -1
    # Raises the error that `call_model` caught, if there is one.
    cdef int raise_error(self) except -1


# The `ModelCall` of policies/profile.pxd, for a `Model`.
cdef bint call_model(void* model, Request* requests, int count, Mask seats) noexcept nogil
# Whether an argument called `policy` is a model. False means that `chooser_of` takes it.
cdef bint is_model(object policy) except -1
cdef Model open_model(Engine engine, object function, Py_ssize_t most_rows, str owner_noun=*)
# Finishes each deal, with every move drawn by the model's policy and that world's own generator.
# All worlds go to the model together, so a few thousand at a time are best. Some may be over.
cdef int play_out_by_model(
    Engine engine, object function, World* worlds, Rng* rngs, Py_ssize_t count
) except -1
# Aligned memory that lasts as long as the result. It is not cleared.
cdef Output reserve(Py_ssize_t count, size_t size)
