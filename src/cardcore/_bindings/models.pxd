"""The user's model, for compiled code."""

cimport cython

from cardcore._bindings.arguments cimport Output
from cardcore._bindings.engine cimport Engine
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MoveSet
from cardcore.base.rng cimport Rng
from cardcore.games.history cimport World
from cardcore.search.priors cimport Priors

# An evaluation request: one row of a call of the model.
cdef struct Request:
    const World* world  # unfinished. The model sees it only as its mover does
    MoveSet legal
    Py_ssize_t owner  # the caller's own number for it
    # The answer.
    Priors priors
    float values[MAX_SEATS]  # by absolute seat, if the model gave any


# One caller's use of a model. Threads cannot share it.
@cython.final
cdef class Model:
    cdef object function
    cdef Engine engine
    cdef str owner_noun  # what errors call an owner, or None if its number would mean nothing
    cdef Output memory
    cdef Request* requests
    cdef bint gave_values  # in its last answer

    # Calls the model on the first `count` requests, if there are any, and checks all that it says.
    cdef int evaluate(self, Py_ssize_t count) except -1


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
