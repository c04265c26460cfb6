"""Reads an argument called `policy` into a profile, and runs jobs with it."""

cimport cython
from libc.stdint cimport INT64_MIN, int64_t, uint64_t

from cardcore._bindings.engine cimport Engine
from cardcore._bindings.models cimport Model, call_model, open_model
from cardcore._bindings.network cimport CompiledPolicy, learning_kernel, network_of
from cardcore._bindings.threads cimport Job, run_in_chunks
from cardcore.policies.profile cimport NETWORK_BLOCK

from cardcore.errors import quote

cdef enum:
    # A job takes under 2 KiB for each.
    MOST_MODEL_ROWS = 1 << 16


@cython.final
cdef class Policies:
    """A policy for each seat, as compiled code takes it."""

    cdef int name_items(self, str noun, const int64_t* numbers) except -1:
        for each in self.by_seat:
            if type(each) is Model:
                (<Model>each).owner_noun, (<Model>each).owner_numbers = noun, numbers
        return 0

    cdef int run(
        self, Job job, void* context, uint64_t total, int threads, int chunk=NETWORK_BLOCK,
        int model_chunk=MOST_MODEL_ROWS,
    ) except -1:
        cdef uint64_t first = 0
        if self.profile.call_model == NULL:
            run_in_chunks(job, context, total, chunk, threads)
            return self.check()
        while first < total:
            for each in self.by_seat:
                if type(each) is Model:
                    (<Model>each).first_owner = first
            job(context, first, min(total - first, <uint64_t>model_chunk))
            self.check()
            first += model_chunk
        return 0

    cdef int check(self) except -1:
        if not self.profile.has_failed:
            return 0
        for each in self.by_seat:
            if type(each) is Model:
                (<Model>each).raise_error()
        raise MemoryError("there is no room for the policy's work")

    cdef int64_t critic_limit(self) except? -1:
        if self.profile.networks[0] == NULL:
            return INT64_MIN
        return self.by_seat[0]._critic_limit(self.engine)


cdef bint is_uniform(object policy) except -1:
    return policy is None or (isinstance(policy, str) and policy == "uniform")


cdef object checked(Engine game, object policy, str name):
    if isinstance(policy, CompiledPolicy):
        return policy
    if policy is not None and is_uniform(policy):
        return None
    if not callable(policy):
        raise TypeError(
            f'{name} must be a cardcore.Policy, a model or "uniform", not {quote(policy)}'
        )
    return open_model(game, policy)


cdef Policies policies_of(Engine game, list by_seat):
    cdef Policies policies = Policies.__new__(Policies)
    cdef int seat
    policies.engine, policies.by_seat = game, by_seat
    policies.profile.rules, policies.profile.learning = game.rules, learning_kernel()
    policies.profile.players = game.shape.players
    for seat, each in enumerate(by_seat):
        if type(each) is Model:
            policies.profile.models[seat], policies.profile.call_model = <void*>each, call_model
        elif each is not None:
            policies.profile.networks[seat] = network_of(game, each)
    return policies


cdef Policies read_policy(Engine game, object policy):
    return policies_of(game, [checked(game, policy, "policy")] * game.shape.players)


cdef Policies read_policies(Engine game, object policy):
    if not isinstance(policy, (list, tuple)):
        return read_policy(game, policy)
    cdef list given = list(policy[:game.shape.players + 1])
    if len(given) != game.shape.players:
        raise ValueError(
            f"a list of policies must have one for each of the {game.shape.players} seats, "
            f"not {len(policy):,}"
        )
    # A model that has several seats is called once for them all.
    cdef dict read = {}
    for seat, each in enumerate(given):
        if id(each) not in read:
            read[id(each)] = checked(game, each, f"the policy of seat {seat}")
    return policies_of(game, [read[id(each)] for each in given])
