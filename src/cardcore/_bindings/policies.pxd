cimport cython
from libc.stdint cimport int64_t, uint64_t

from cardcore._bindings.engine cimport Engine
from cardcore._bindings.threads cimport Job
from cardcore.policies.profile cimport Profile


# One call's policy for each seat. While it lives, `profile` is valid.
@cython.final
cdef class Policies:
    cdef Profile profile
    cdef Engine engine
    cdef list by_seat  # each a policy, a `Model` or None

    # Says what errors call the items of a job: "row", say, and their numbers if not 0, 1, 2 ...
    cdef int name_items(self, str noun, const int64_t* numbers) except -1
    # Does a job in chunks: on threads, or with a model on this thread and in far larger ones.
    cdef int run(
        self, Job job, void* context, uint64_t total, int threads, int chunk=*, int model_chunk=*
    ) except -1
    # Raises what made the profile fail, if anything did.
    cdef int check(self) except -1
    # The totals below which the critic of seat 0's policy serves.
    cdef int64_t critic_limit(self) except? -1


# Whether it is "uniform", or None, which means that where a policy is optional.
cdef bint is_uniform(object policy) except -1
# `policy` is a `Policy`, a model or "uniform".
cdef Policies read_policy(Engine game, object policy)
# It may also be a list of those, with one for each seat.
cdef Policies read_policies(Engine game, object policy)
